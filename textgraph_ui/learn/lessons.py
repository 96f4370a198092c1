"""The lessons. Their one question: why does a bag of words fail, and how do messages mend it?"""

from collections.abc import Callable
from dataclasses import dataclass

from textgraph_core.builders import builder_of
from textgraph_core.models import DEFAULT_MODEL, LABEL_GRAPH_MODEL, LESSON_MODEL, entry_of
from textgraph_core.runs.records import RunInfo
from textgraph_core.translation import Phrase, tr
from textgraph_ui.learn import (
    bag,
    corpus,
    messages,
    order,
    over_smoothing,
    pdgcn,
    reach,
    readout,
    real_data,
)
from textgraph_ui.learn.context import Context, Question


@dataclass(frozen=True)
class Lesson:
    tab: str
    title: str
    idea: str
    draw: Callable[[Context], Question | None]
    model: str = DEFAULT_MODEL  # the model that suits it best
    needs_reach: bool = False  # a graph with a window or k
    needs_length: bool = False  # a sentence of more than a few words

    @property
    def need(self) -> str:
        return tr("a run of {title} or a model like it", title=entry_of(self.model).title)

    def suits(self, run: RunInfo) -> bool:
        if entry_of(run.model).family is not entry_of(self.model).family:
            return False
        has_reach = "graph" in run.settings and builder_of(str(run.settings["graph"])).reach
        return run.settings["edges"] == "real" and bool(has_reach or not self.needs_reach)


LESSONS = {
    "graph": Lesson(
        Phrase("Graph", context="a lesson"),
        Phrase("Why a bag of words fails."),
        Phrase(
            "A bag keeps a text's words and loses their order. A graph makes each word a node, "
            "and keeps their neighbours as edges."
        ),
        bag.show,
    ),
    "message": Lesson(
        Phrase("Messages", context="a lesson"),
        Phrase("Message passing."),
        Phrase(
            "Each node has a state, a short list of numbers. In a round it aggregates its "
            "neighbours' states and updates its own."
        ),
        messages.show,
        LESSON_MODEL,
    ),
    "readout": Lesson(
        Phrase("Readout"),
        Phrase("The readout."),
        Phrase(
            "The new states are pooled into one vector. That is a bag again, but of words that "
            "have heard their neighbours."
        ),
        readout.show,
        LESSON_MODEL,
    ),
    "field": Lesson(
        Phrase("Reach"),
        Phrase("The receptive field."),
        Phrase(
            "“not” can only turn a word that its message reaches. After one round a node has "
            "heard its neighbours; after two, theirs too."
        ),
        reach.show,
        needs_length=True,
    ),
    "blur": Lesson(
        Phrase("Over-smoothing"),
        Phrase("Over-smoothing."),
        Phrase(
            "So why not link everything? The more neighbours two nodes share, the more alike "
            "their states become. Drag the slider."
        ),
        over_smoothing.show,
        needs_reach=True,
        needs_length=True,
    ),
    "pdgcn": Lesson(
        "PDGCN",
        Phrase("Another use for a graph."),
        Phrase(
            "PDGCN, a GCN over probability distributions, links words to the labels that they "
            "occur under. Words with like labels then share what they learn."
        ),
        pdgcn.show,
        LABEL_GRAPH_MODEL,
    ),
    "corpus": Lesson(
        Phrase("Corpus"),
        Phrase("A corpus graph, or one for each document."),
        Phrase(
            "TextGCN puts all documents and words into one graph. Later models build a small one "
            "for each text."
        ),
        corpus.show,
    ),
    "real": Lesson(
        Phrase("Real data"),
        Phrase("When does a graph help?"),
        Phrase("The puzzles were made to need one. Real tasks may or may not."),
        real_data.show,
    ),
    "order": Lesson(
        Phrase("Order"),
        Phrase("What a CNN or an LSTM sees."),
        Phrase(
            "A window graph keeps which words are neighbours. Sequence models read them in order."
        ),
        order.show,
    ),
}
