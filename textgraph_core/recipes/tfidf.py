"""The baseline's recipe. It has no source, and so only the tuned one."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from textgraph_core.figures import listed
from textgraph_core.recipes.training import ModelSettings

USUAL_PASSES = 1000  # of the solver over the texts, at most


class SVMChoice(NamedTuple):
    pieces: bool
    bigrams: bool
    strength: float  # C

    def __str__(self) -> str:
        features = ["words", *["bigrams"] * self.bigrams, *["character n-grams"] * self.pieces]
        return f"{listed(features)}, C = {self.strength:g}"


SVM_CHOICES = [SVMChoice(*c) for c in product((False, True), (False, True), (1.0, 0.3, 3.0))]


@dataclass(frozen=True, kw_only=True)
class TfidfSettings(ModelSettings):
    min_documents: int = 1
