"""The datasets that ship with the app, each in English and in Chinese."""

from dataclasses import dataclass
from pathlib import Path

import regex

from textgraph_core.text.tokens import written_forms
from textgraph_core.translation import Phrase, current_language

WRITTEN = Phrase("Model-written and model-labelled for this app. The events are fictional.")
GENERATED = Phrase(
    "Generated from model-written patterns and word lists. The labels follow by rule."
)


@dataclass(frozen=True)
class Sample:
    kind: str  # "news", "reviews" or a puzzle's name; each kind comes in both languages
    language: str
    name: str
    sentence: str  # what a page shows until the user types or picks a text
    task: str = ""  # a puzzle's question, and what to try

    @property
    def is_generated(self) -> bool:
        return self.kind != "news"

    @property
    def credit(self) -> str:
        return GENERATED if self.is_generated else WRITTEN


_NEGATION = Phrase("Which word is the negated one? Try cutting all edges.")
_DISTANCE = Phrase(
    "Is the food good? Some word must hear both “food” and its verdict. Drag the window."
)
_ORDER = Phrase("Who does it to whom? Try turning Directed off.")
SAMPLES = {
    "sample-reviews": Sample("reviews", "en", "Sample reviews", "The film was not good"),
    "sample-reviews-zh": Sample("reviews", "zh", "Sample reviews in Chinese", "这部电影不精彩"),
    "puzzle-negation": Sample(
        "negation",
        "en",
        "Puzzle: negation",
        "The plot was good and the music was not bad",
        _NEGATION,
    ),
    "puzzle-negation-zh": Sample(
        "negation", "zh", "Puzzle: negation, Chinese", "剧情很精彩，而且音乐不糟糕", _NEGATION
    ),
    "puzzle-distance": Sample(
        "distance",
        "en",
        "Puzzle: distance",
        "Tonight the food was honestly quite good, we thought. Here our service seemed again "
        "rather bad, friends said.",
        _DISTANCE,
    ),
    "puzzle-distance-zh": Sample(
        "distance",
        "zh",
        "Puzzle: distance, Chinese",
        "今天这里饭菜看来确实非常出色，大家公认。昨天店里服务感觉其实相当糟糕，朋友认为。",
        _DISTANCE,
    ),
    "puzzle-order": Sample(
        "order", "en", "Puzzle: order", "Yesterday dogs chased farmers outside", _ORDER
    ),
    "puzzle-order-zh": Sample(
        "order", "zh", "Puzzle: order, Chinese", "昨天，小狗追赶农民，据说", _ORDER
    ),
    "sample-news": Sample(
        "news", "en", "Sample news", "The club did not pay the bank, so its striker may be sold"
    ),
    "sample-chinese": Sample(
        "news", "zh", "Sample news in Chinese", "俱乐部没有还清银行贷款，主力球员可能被出售"
    ),
}
NEWS = "sample-news"
SAMPLE_LANGUAGES = frozenset(sample.language for sample in SAMPLES.values())
# The same for the catalogue's sets whose runs ship without their documents.
_SENTENCES = {
    "r8": "The bank did not raise its interest rate as oil prices fell",
    "trec": "What city has the largest airport",
}


def sample_id(kind: str, language: str) -> str:
    return next(key for key, one in SAMPLES.items() if (one.kind, one.language) == (kind, language))


def readers_sample(kind: str = "reviews") -> str:
    """The one in the reader's language, or else the English one."""
    return sample_id(kind, current_language() if current_language() in SAMPLE_LANGUAGES else "en")


def sentence_for(dataset_id: str) -> str | None:
    return SAMPLES[dataset_id].sentence if dataset_id in SAMPLES else _SENTENCES.get(dataset_id)


def sample_file(news_id: str) -> Path:
    return Path(__file__).with_name(f"{news_id}.tsv")


def language_of(text: str) -> str | None:
    """The samples' language in whose script most of the words of `text` are written."""
    words = [form for form in written_forms(text) if not form.isdigit()]
    for language, script in (("zh", r"\p{Han}"), ("en", r"\p{Latin}")):
        if 2 * sum(bool(regex.search(script, word)) for word in words) > len(words):
            return language
    return None
