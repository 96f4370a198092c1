"""The settings that the models with one graph per document share."""

from dataclasses import dataclass

from textgraph_core.builders.settings import GraphSettings
from textgraph_core.recipes.word_models import WordModelSettings
from textgraph_core.settings import Group, option


@dataclass(frozen=True, kw_only=True)
class GraphModelSettings(WordModelSettings, GraphSettings):
    edge_dropout: float = option(
        0.0, Group.REGULARISATION, "The share of messages dropped in training.", bounds=(0, 0.95)
    )

    @property
    def vector_source(self) -> str | None:
        """A kNN graph by meaning needs vectors even where the nodes start at random."""
        by_meaning = self.applies("similarity") and self.similarity == "meaning"
        return super().vector_source or ("auto" if by_meaning and not self.encoder_name else None)
