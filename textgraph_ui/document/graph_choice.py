"""Which graph of a text is shown: the run's own, the window graph, the kNN graph, or those two."""

from dataclasses import dataclass, replace

from textgraph_core.analysis.model_view import graph_settings, own_reach
from textgraph_core.builders.settings import MAX_REACH
from textgraph_core.models.base import Edits
from textgraph_core.models.classifier import Classifier
from textgraph_core.translation import Phrase, tr
from textgraph_ui import state, widgets

OWN, BOTH = "own", "both"
KINDS = {"window": Phrase("Window"), "knn": "kNN"}


@dataclass(frozen=True)
class GraphChoice:
    kind: str  # one of KINDS, or OWN
    slider: str  # its value's name in the URL

    @property
    def reach(self) -> int | None:
        return state.get_number(self.slider)

    def slide(self, reach: int) -> None:
        state.put(**{self.slider: reach})

    def edits(self, classifier: Classifier, text: str, others: Edits) -> Edits:
        """`others`, and wherever this graph differs from the one that `classifier` builds."""
        edits = replace(others, graph=None if self.kind == own_kind(classifier) else self.kind)
        settings = graph_settings(classifier, edits)
        if self.reach is None or settings is None or settings.reach is None:
            return replace(edits, reach=None)
        reach = min(max(self.reach, settings.reach.lowest), MAX_REACH)
        return replace(
            edits, reach=None if reach == own_reach(classifier, settings, text, edits) else reach
        )


def own_kind(classifier: Classifier) -> str:
    settings = graph_settings(classifier)
    is_listed = settings and settings.edges == "real" and settings.graph in KINDS
    return settings.graph if settings and is_listed else OWN


def shown(classifier: Classifier) -> list[GraphChoice]:
    chosen = _chosen(classifier)
    return [_choice(classifier, kind) for kind in (KINDS if chosen == BOTH else [chosen])]


def explained(classifier: Classifier) -> GraphChoice:
    """The one that is shown, or the run's own where two are."""
    chosen = _chosen(classifier)
    return _choice(classifier, own_kind(classifier) if chosen == BOTH else chosen)


def switch(classifier: Classifier) -> None:
    widgets.switch("graph", _captions(classifier), own_kind(classifier))


def _captions(classifier: Classifier) -> dict[str, str]:
    return (
        ({OWN: tr("Its own")} if own_kind(classifier) == OWN else {}) | KINDS | {BOTH: tr("Both")}
    )


def _chosen(classifier: Classifier) -> str:
    return state.get_choice("graph", [own_kind(classifier), *_captions(classifier)])


def _choice(classifier: Classifier, kind: str) -> GraphChoice:
    return GraphChoice(kind, "reach" if kind == own_kind(classifier) else f"{kind}_reach")
