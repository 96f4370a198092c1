"""An explanation's own check: do its top words matter more than random ones?"""

from dataclasses import dataclass

import numpy as np

from textgraph_core.analysis.attribution import Explanation
from textgraph_core.figures import counted, percent
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.models.classifier import Predictor
from textgraph_core.translation import Phrase, sentences

TOP_WORDS = 5
DRAWS = 10
STEADY = 0.02
# Very long documents get fewer random draws, to stay within this many tokens.
TOKEN_BUDGET, ENCODER_BUDGET = 20_000, 1500


@dataclass(frozen=True)
class Check:
    words: int  # how many were removed
    probability: float  # of the predicted label, with all words
    top_fall: float
    random_fall: float  # the mean over several draws

    def describe(self) -> str:
        top, random = self.probability - self.top_fall, self.probability - self.random_fall
        fall = Phrase(
            "{share} becomes {without_top} without the top {words}, and {without_random} without "
            "{count} at random.",
            share=percent(self.probability),
            without_top=percent(top),
            words=counted(self.words, "word"),
            without_random=percent(random),
            count=self.words,
        )
        return sentences(fall, Phrase("No few words decide this one.") * (self.top_fall < STEADY))


def check(
    predictor: Predictor, text: str, explanation: Explanation, edits: Edits = NO_EDITS
) -> Check | None:
    """None for a text too short to leave anything after the removal."""
    words = list(explanation.words)
    count = min(TOP_WORDS, len(words) // 2)
    if not count:
        return None
    corpus = predictor.split([text])
    rng = np.random.default_rng(len(text))
    budget = ENCODER_BUDGET if predictor.has_encoder else TOKEN_BUDGET
    draws = max(1, min(DRAWS, budget // len(corpus.tokens)))
    random = [
        [words[i] for i in rng.choice(len(words), count, replace=False)] for _ in range(draws)
    ]
    after = predictor.probabilities(corpus.variants([words[:count], *random]), edits)
    before = explanation.probabilities[explanation.label]
    falls = before - after[:, predictor.labels.index(explanation.label)]
    return Check(count, before, float(falls[0]), float(falls[1:].mean()))
