"""The baseline's recipe. It has no source, and so only the tuned one."""

from dataclasses import dataclass
from typing import NamedTuple

from textgraph_core.figures import listed
from textgraph_core.recipes.training import ModelSettings
from textgraph_core.translation import Phrase

USUAL_PASSES = 1000  # of the solver over the texts, at most
WORDS_BESIDE_GRAMS = 0.6  # the length of a document's words, where its character n-grams have 1
MOST_CHARACTERS = 8_000_000  # of training text. Beyond that, its n-grams would take gigabytes.


class SVMChoice(NamedTuple):
    bigrams: bool
    characters: bool
    strength: float  # C

    def __str__(self) -> str:
        # These are stored in English, and translated when a run is shown.
        features = [
            Phrase("words"),
            Phrase("bigrams") * self.bigrams,
            Phrase("character n-grams") * self.characters,
        ]
        return f"{listed(list(filter(None, features)))}, C = {self.strength:g}"


SVM_CHOICES = [
    *(SVMChoice(bigrams, False, c) for bigrams in (False, True) for c in (1.0, 0.3, 3.0)),
    *(SVMChoice(False, True, c) for c in (0.5, 0.2, 1.5)),
]


@dataclass(frozen=True, kw_only=True)
class TfidfSettings(ModelSettings):
    min_documents: int = 1
