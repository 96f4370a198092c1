"""The registry of models, with their captions. A model's own module, and so torch, loads late."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from importlib import import_module
from typing import TYPE_CHECKING

from textgraph_core.errors import TextGraphError
from textgraph_core.models.run_names import shown_run_name
from textgraph_core.recipes import Recipe
from textgraph_core.recipes.document_graphs import GraphModelSettings
from textgraph_core.recipes.ensemble import EnsembleSettings
from textgraph_core.recipes.knn_sgc import KnnSGCSettings
from textgraph_core.recipes.pdgcn import PDGCNSettings
from textgraph_core.recipes.sequences import (
    CNNSettings,
    FastTextSettings,
    LSTMSettings,
    TransformerSettings,
)
from textgraph_core.recipes.tensorgcn import TensorGCNSettings
from textgraph_core.recipes.textgcn import TextGCNSettings
from textgraph_core.recipes.texting import TextINGSettings
from textgraph_core.recipes.textlevel import TextLevelSettings
from textgraph_core.recipes.tfidf import TfidfSettings
from textgraph_core.recipes.training import ModelSettings
from textgraph_core.recipes.window_gcn import WindowGCNSettings
from textgraph_core.translation import Phrase
from textgraph_core.translation.terms import term

if TYPE_CHECKING:
    from textgraph_core.models.base import AnyModel


class Family(Enum):
    """A model's kind of graph. The value says what `edges` none and shuffled take away."""

    DOCUMENT_GRAPH = Phrase(
        "No edges: no word hears another, but every word still reaches the readout, weighted by "
        "its place in the text. Shuffled: the same shape of graph over the wrong words."
    )
    LABEL_GRAPH = Phrase(
        "No edges: A = I, so no word hears a label or another word, but a document still sums its "
        "words' scores. Shuffled: each word gets another word's edges."
    )
    CORPUS_GRAPH = Phrase(
        "Both controls keep every document–word edge, so this tests the word–word edges alone. "
        "No edges removes those; shuffled joins the wrong words."
    )
    NO_GRAPH = ""


@dataclass(frozen=True)
class Entry:
    title: str
    path: str  # of the class, as module.Class in this package
    settings: type[ModelSettings] = GraphModelSettings
    family: Family = Family.DOCUMENT_GRAPH
    source: str = Phrase("your own model")  # completes "title, ..."
    summary: str = ""
    source_kind: str = "paper"  # or "blog"
    # Under the picture of a text, for a model with no graph of its own for it.
    reads: str = ""

    @property
    def has_paper_recipe(self) -> bool:
        return bool(self.settings.PAPER)

    @property
    def group(self) -> str:
        if self.settings is EnsembleSettings:
            return Phrase("Several models")
        named = {
            Family.DOCUMENT_GRAPH: Phrase("A graph for each document"),
            Family.NO_GRAPH: Phrase("No graph"),
        }
        return named.get(self.family, Phrase("One graph for the corpus"))

    def recipe_name(self, recipe: Recipe) -> str:
        return term(self.source_kind if recipe == "paper" else recipe)

    def model_class(self) -> "type[AnyModel]":
        module, _, name = self.path.partition(".")
        return vars(import_module(f"{__name__}.{module}"))[name]


MODELS = {
    "textlevel": Entry(
        "TextLevelGNN",
        "textlevel.TextLevelGNN",
        TextLevelSettings,
        source=Phrase("after the 2019 paper"),
        summary=Phrase(
            "Each word keeps the strongest signal from its neighbours, weighted by word pair."
        ),
    ),
    "texting": Entry(
        "TextING",
        "texting.TextING",
        TextINGSettings,
        source=Phrase("after the 2020 paper"),
        summary=Phrase(
            "Words update each other through a gated unit; attention picks those that count."
        ),
    ),
    "pdgcn": Entry(
        "PDGCN",
        "pdgcn.PDGCN",
        PDGCNSettings,
        Family.LABEL_GRAPH,
        source=Phrase("after the label-word paper"),
        summary=Phrase(
            "Links words to labels by how often they meet; a prediction sums word scores."
        ),
    ),
    "window-gcn": Entry(
        "Window-GCN",
        "window_gcn.WindowGCN",
        WindowGCNSettings,
        source=Phrase("after the TextLevelGNN blog"),
        summary=Phrase(
            "Two plain graph convolutions over the window graph, then a mean over the nodes."
        ),
        source_kind="blog",
    ),
    "knn-sgc": Entry(
        "kNN-SGC",
        "knn_sgc.KnnSGC",
        KnnSGCSettings,
        source=Phrase("after the TextING blog"),
        summary=Phrase(
            "Each word passes its state to its most similar words, louder if it stands out."
        ),
        source_kind="blog",
    ),
    "gcn": Entry(
        "GCN",
        "gcn.GCN",
        source=Phrase("the lessons' one-layer model"),
        summary=Phrase(
            "A graph convolutional network: each word sums itself and its neighbours, once."
        ),
    ),
    "textgcn": Entry(
        "TextGCN",
        "textgcn.TextGCN",
        TextGCNSettings,
        Family.CORPUS_GRAPH,
        source=Phrase("after the corpus-graph paper"),
        summary=Phrase(
            "One graph holds every word and document. New text is folded in through its words."
        ),
    ),
    "tensorgcn": Entry(
        "TensorGCN",
        "tensorgcn.TensorGCN",
        TensorGCNSettings,
        Family.CORPUS_GRAPH,
        source=Phrase("after the three-graph paper"),
        summary=Phrase(
            "Three TextGCN graphs, whose words are linked by nearness, meaning and syntax."
        ),
        reads=Phrase(
            "TensorGCN reads a bag of words. Its three word–word graphs shaped those words in "
            "training."
        ),
    ),
    "cnn": Entry(
        "CNN",
        "cnn.CNN",
        CNNSettings,
        Family.NO_GRAPH,
        source=Phrase("after Kim's paper"),
        summary=Phrase(
            "Filters slide over a few words at a time, and each keeps its strongest match."
        ),
        reads=Phrase("CNN sees the linked words in one filter, each in its own place."),
    ),
    "lstm": Entry(
        "LSTM",
        "lstm.LSTM",
        LSTMSettings,
        Family.NO_GRAPH,
        source=Phrase("in one direction or both"),
        summary=Phrase("Reads the words in turn, and carries a memory from each to the next."),
        reads=Phrase("LSTM hands its memory along this chain, so a word can reach any other."),
    ),
    "fasttext": Entry(
        "fastText",
        "fasttext.FastText",
        FastTextSettings,
        Family.NO_GRAPH,
        source=Phrase("after the 2017 paper"),
        summary=Phrase(
            "Averages the vectors of a text's words and of its pairs of neighbouring words."
        ),
        reads=Phrase(
            "fastText reads a bag of words and bigrams. An arrow is a bigram that it knows."
        ),
    ),
    "transformer": Entry(
        "Transformer",
        "transformer.Transformer",
        TransformerSettings,
        Family.NO_GRAPH,
        source=Phrase("small, and trained from nothing"),
        summary=Phrase(
            "Every word attends to every other in its passage, with weights that they decide."
        ),
        reads=Phrase(
            "Transformer links all words. Arrows come from the two that each attends to most."
        ),
    ),
    "tfidf": Entry(
        "TF-IDF",
        "tfidf.TfidfBaseline",
        TfidfSettings,
        Family.NO_GRAPH,
        source=Phrase("the baseline without a graph"),
        summary=Phrase(
            "Weighted word counts and a linear classifier: the score that a graph has to beat."
        ),
    ),
    "ensemble": Entry(
        Phrase("Ensemble"),
        "ensemble.Ensemble",
        EnsembleSettings,
        Family.NO_GRAPH,
        source=Phrase("a vote of several models"),
        summary=Phrase(
            "Averages the answers of TextLevelGNN, TextING and PDGCN, or of runs you pick."
        ),
    ),
}
MAIN_MODELS = ("textlevel", "texting", "pdgcn")
DEFAULT_MODEL = "texting"
LESSON_MODEL = "gcn"
LABEL_GRAPH_MODEL = "pdgcn"
BASELINE = "tfidf"


def entry_of(name: str) -> Entry:
    if name not in MODELS:
        raise TextGraphError(
            "There is no model {name!r}. Choose from: {names}.", name=name, names=", ".join(MODELS)
        )
    return MODELS[name]


def model_groups(names: Iterable[str] = MODELS) -> dict[str, list[str]]:
    """For pickers, by their headings. The main models lead."""
    main = Phrase("The main models")
    groups: dict[str, list[str]] = {main: []}
    for name in names:
        groups.setdefault(main if name in MAIN_MODELS else MODELS[name].group, []).append(name)
    return {heading: members for heading, members in groups.items() if members}


def with_recipe(name: str, model: str, recipe: Recipe) -> str:
    """Such as "TextING (tuned)". No run is named to a user without its recipe."""
    if model not in MODELS:
        return f"{name} ({recipe})"
    recipe_name = MODELS[model].recipe_name(recipe)
    return Phrase("{name} ({recipe})", name=name_of_run(name, model), recipe=recipe_name)


def name_of_run(name: str, model: str) -> str:
    entry = MODELS.get(model)
    return shown_run_name(name, entry.title, entry.settings) if entry else name
