"""The runs that ship, and how each is trained."""

from collections.abc import Iterator

from textgraph_core.data.samples import SAMPLES
from textgraph_core.models.run_names import BAG_OF_WORDS
from textgraph_core.runs.records import Request, Value
from textgraph_core.translation import Phrase, clauses

Settings = dict[str, Value]
# Small and undisturbed, so that a puzzle trains again in a second or two.
SMALL: Settings = {
    "width": 24,
    "vectors": "corpus",
    "epochs": 10,
    "gentle_start": False,  # with it, ten epochs are too few to learn to pass a message on
    "learning_rate": 0.02,
    "dropout": 0.0,
    "word_dropout": 0.0,
    "vector_dropout": 0.0,
}
# Every word counts alike, wherever it stands. Dropping a word could drop a "not".
PLAIN: Settings = {"readout": "mean", "emphasis": False, "word_dropout": 0.0}
# With strong decay, "good" itself turns when "not" arrives. Otherwise it only fades.
FOR_REVIEWS: Settings = {**PLAIN, "width": 32, "dropout": 0.5, "weight_decay": 1.5}
FOUR_WIDE: Settings = {
    **PLAIN,
    "width": 4,
    "epochs": 40,
    "learning_rate": 0.01,
    "weight_decay": 0.5,
    "dropout": 0.0,
    "vector_dropout": 0.05,
}
# For the lesson on order. No word weights give a word's place away.
TINY: Settings = {
    "vectors": "random",
    "width": 8,
    "epochs": 20,
    "learning_rate": 0.02,
    "word_learning_rate": 0.02,
    "pieces": "off",
    "emphasis": False,
    "dropout": 0.0,
    "word_dropout": 0.0,
}


SMALL_TEXTING = clauses("TextING", Phrase("small"))


def _defaults(*models: str) -> dict[str, Request]:
    return {model: Request(model=model) for model in models}


def _small(changes: Settings, name: str = SMALL_TEXTING) -> Request:
    return Request(model="texting", name=name, settings=SMALL | changes)


# By a sample's kind or a catalogue's name, then by the end of the run's id.
RUNS: dict[str, dict[str, Request]] = {
    "reviews": {
        **_defaults("tfidf", "pdgcn"),
        "gcn": Request(model="gcn", name=clauses("GCN", Phrase("four wide")), settings=FOUR_WIDE),
        "texting": Request(model="texting", name=SMALL_TEXTING, settings=FOR_REVIEWS),
    },
    "negation": {
        **_defaults("tfidf"),
        "bag": _small({"edges": "none", "emphasis": False}, BAG_OF_WORDS),
        "texting": _small({}),
    },
    # With one round the narrowest window must fail, and a student can mend that with more.
    "distance": {**_defaults("tfidf"), "texting": _small({**PLAIN, "window": 5, "steps": 1})},
    "order": {
        **_defaults("tfidf"),
        "texting": _small({"directed": True}),
        "window-gcn": Request(
            model="window-gcn", name="Window-GCN, small", settings=TINY | {"readout": "mean"}
        ),
        "cnn": Request(
            model="cnn",
            name="CNN, small",
            settings=TINY | {"readout": "max", "filter_width": 3, "filters": 4},
        ),
        "lstm": Request(
            model="lstm",
            name="LSTM, small",
            settings=TINY | {"readout": "last", "bidirectional": False, "memory": 8},
        ),
    },
    "news": _defaults("tfidf", "knn-sgc", "window-gcn", "pdgcn", "textlevel", "texting"),
    "r8": _defaults("pdgcn", "texting"),
    "trec": _defaults("texting"),
}
# Chosen so that the opening sentence's last word turns, and its answer with one cut edge.
SEEDS = {"sample-reviews-gcn": 34, "sample-reviews-texting": 1, "sample-reviews-zh-texting": 1}


def planned_runs() -> Iterator[tuple[str, str, Request]]:
    """(the dataset's id, the run's id, how to train it)"""
    kinds = {key: sample.kind for key, sample in SAMPLES.items()} | {"r8": "r8", "trec": "trec"}
    for dataset_id, kind in kinds.items():
        for end, request in RUNS[kind].items():
            run_id = f"{dataset_id}-{end}"
            fixed = {"device": "cpu", "seed": SEEDS.get(run_id, 0)}
            yield dataset_id, run_id, request.model_copy(update=fixed)
