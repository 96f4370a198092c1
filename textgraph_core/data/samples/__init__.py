"""The two sample sets: model-written and model-labelled, about no real events."""

from pathlib import Path

import regex

from textgraph_core.text.tokens import written_forms

ENGLISH, CHINESE = "sample-news", "sample-chinese"
NAMES = {ENGLISH: "Sample news", CHINESE: "Sample news in Chinese"}
CREDIT = "Model-written and model-labelled for this app. The events are fictional."
# What a page shows until the user types or picks a text.
SENTENCES = {
    ENGLISH: "The club did not pay the bank, so its striker may be sold",
    CHINESE: "俱乐部没有还清银行贷款，主力球员可能被出售",
    "r8": "The bank did not raise its interest rate as oil prices fell",
}


def sample_file(sample_id: str) -> Path:
    return Path(__file__).with_name(f"{sample_id}.tsv")


def sample_for(text: str) -> str | None:
    """The sample in whose script most of the words of `text` are written."""
    words = [form for form in written_forms(text) if not form.isdigit()]
    for sample, script in ((CHINESE, r"\p{Han}"), (ENGLISH, r"\p{Latin}")):
        if 2 * sum(bool(regex.search(script, word)) for word in words) > len(words):
            return sample
    return None
