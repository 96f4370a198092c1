"""The scikit-learn face of the library."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from textgraph_core.analysis.attribution import Explanation, explain
from textgraph_core.analysis.model_view import word_graph
from textgraph_core.arrays import Floats
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import complete_split
from textgraph_core.errors import TextGraphError
from textgraph_core.models import DEFAULT_MODEL
from textgraph_core.pictures.graphs import document_graph
from textgraph_core.runs.records import Request, Value, new_id
from textgraph_core.runs.reproduce import changed_settings, starts_from_paper
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.training import train


class _Shown:
    """Lets a graph show itself in a notebook. One that is derived from it does not."""

    subject: tuple[str, Run] | None = None

    def _repr_html_(self) -> str | None:
        return document_graph(*self.subject)._repr_html_() if self.subject else None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "subject": None}  # or a pickle would hold the whole model


class _ShownGraph(_Shown, nx.Graph):  # type: ignore[type-arg]
    pass


class _ShownDiGraph(_Shown, nx.DiGraph):  # type: ignore[type-arg]
    pass


class GraphTextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classify raw strings with any model of the registry.

    A tenth of the training texts is held out to choose the best epoch and to calibrate. Where that
    is under 200 texts, calibration also cross-validates.

    Parameters
    ----------
    model : the model's name, such as "textlevel", "texting" or "pdgcn".
    window, k, epochs : the settings of those names; None keeps the model's default.
    settings : any other settings, by name.
    paper : start from the source's own recipe, not from the tuned one.
    calibrate : False skips that cross-validation, which changes no predicted label of one model.
    random_state : the seed, or a NumPy RandomState to draw it from; None draws from NumPy's own.
    device : "auto", "cpu", "cuda" or "mps". Prediction always runs on the CPU.

    Attributes
    ----------
    classes_ : the labels, in the order of `predict_proba`'s columns.
    run_ : the trained run.
    """

    def __init__(
        self,
        model: str = DEFAULT_MODEL,
        *,
        window: int | None = None,
        k: int | None = None,
        epochs: int | None = None,
        settings: Mapping[str, Value] | None = None,
        paper: bool = False,
        calibrate: bool = True,
        random_state: int | np.random.RandomState | None = 0,
        device: str = "auto",
    ) -> None:
        self.model = model
        self.window = window
        self.k = k
        self.epochs = epochs
        self.settings = settings
        self.paper = paper
        self.calibrate = calibrate
        self.random_state = random_state
        self.device = device

    def fit(self, X: Iterable[str], y: ArrayLike) -> Self:
        texts, targets = _as_texts(X), column_or_1d(y)
        check_consistent_length(texts, targets)
        if pd.isna(targets).any() or "" in targets.tolist():
            raise TextGraphError("Some labels are missing. Leave those texts out.")
        check_classification_targets(targets)
        frame = pd.DataFrame({"text": texts, "label": list(map(str, targets)), "split": "train"})
        frame["split"] = complete_split(frame, with_test=False)
        named = {"window": self.window, "k": self.k, "epochs": self.epochs}
        settings = {
            **(self.settings or {}),
            **{n: value for n, value in named.items() if value is not None},
        }
        plain = {
            name: np.asarray(value).item() for name, value in settings.items()
        }  # a grid's NumPy numbers
        request = Request(
            model=self.model,
            settings=plain,
            paper=self.paper,
            calibrate=self.calibrate,
            seed=_seed(self.random_state),
            device=self.device,
        )
        self.dataset_: Dataset | None = Dataset.create("From Python", frame)
        self.run_ = train(self.dataset_, request)
        self.classes_ = np.unique(targets)
        self.run_.info.classes = self.classes_.tolist()
        return self

    def predict_proba(self, X: Iterable[str]) -> Floats:
        check_is_fitted(self)
        labels = self.run_.predictor.labels
        columns = [labels.index(str(label)) for label in self.classes_]
        probabilities = self.run_.predictor.probabilities(_as_texts(X))[:, columns].astype(float)
        return probabilities / probabilities.sum(axis=1, keepdims=True)

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def explain(self, text: str) -> Explanation:
        """Each word's and edge's push towards the predicted label, against the runner-up."""
        check_is_fitted(self)
        return explain(self.run_.predictor, text)

    def graph(self, text: str) -> "nx.Graph[str]":
        """The graph that the model gets for `text`, by word. For a bag of words it has no edges.

        A directed graph is a DiGraph, and a typed edge has a `relation`.
        """
        check_is_fitted(self)
        plain = word_graph(self.run_.predictor.lead, text).to_networkx()
        shown = (_ShownDiGraph if plain.is_directed() else _ShownGraph)(plain)
        shown.subject = (text, self.run_)
        return shown

    def save(self, folder: str | PathLike[str] | None = None) -> str:
        """Save into a new `folder`, or with the texts into the workspace, where the app finds it.

        Returns what `load` takes.
        """
        check_is_fitted(self)
        if folder is not None:
            self.run_.save(Path(folder))
            return str(folder)
        workspace = Workspace()
        if self.dataset_:
            workspace.add_dataset(self.dataset_)
        self.run_.info.id = new_id(self.run_.info.model)
        workspace.add_run(self.run_)
        return self.run_.info.id

    @classmethod
    def load(cls, run: str | PathLike[str]) -> Self:
        """Open a run by its id in the workspace, or by its folder."""
        loaded: Run = Workspace().open_run(run)
        info = loaded.info
        estimator = cls(
            info.model,
            settings=changed_settings(info),
            paper=starts_from_paper(info),
            random_state=info.seed,
        )
        estimator.run_, estimator.dataset_ = loaded, None
        estimator.classes_ = np.array(sorted(info.classes or info.labels))
        return estimator

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _seed(random_state: int | np.random.RandomState | None) -> int:
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


def _as_texts(X: Iterable[str]) -> list[str]:
    if isinstance(X, str):
        raise TextGraphError("Give a list of texts, not one string.")
    cells = np.asarray(X if hasattr(X, "shape") else list(X), dtype=object)
    if cells.ndim != 1 and cells.shape[1:] != (1,):
        raise TextGraphError("Give one column of texts.")
    texts = cells.ravel().tolist()
    for place, text in enumerate(texts):
        if not isinstance(text, str):
            raise TextGraphError("Item {place} is {text!r}, not a string.", place=place, text=text)
    return texts
