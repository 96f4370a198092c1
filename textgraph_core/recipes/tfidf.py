"""The baseline's recipe. It has no source, and so only the tuned one."""

from dataclasses import dataclass
from typing import NamedTuple

from textgraph_core.recipes.training import ModelSettings

USUAL_PASSES = 1000  # of the solver over the texts, at most


class SVMChoice(NamedTuple):
    bigrams: bool
    strength: float  # C

    def __str__(self) -> str:
        return f"{'words and bigrams' if self.bigrams else 'words'}, C = {self.strength:g}"


SVM_CHOICES = [SVMChoice(bigrams, c) for bigrams in (False, True) for c in (1.0, 0.3, 3.0)]


@dataclass(frozen=True, kw_only=True)
class TfidfSettings(ModelSettings):
    min_documents: int = 1
