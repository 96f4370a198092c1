"""From texts and labels to a calibrated classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import torch

from textgraph_core.arrays import Ints
from textgraph_core.data.dataset import Dataset
from textgraph_core.errors import TextGraphError
from textgraph_core.models import model_class
from textgraph_core.models.base import Model, ModelSettings, Shape, TrainingData
from textgraph_core.models.classifier import Classifier
from textgraph_core.runs.records import Epoch
from textgraph_core.runs.weights import as_stored
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vector_sources import choose_vectors, coverage
from textgraph_core.text.vocabulary import Vocabulary, default_min_documents
from textgraph_core.trainers import calibration
from textgraph_core.trainers.checkpoints import Checkpoints
from textgraph_core.trainers.loop import Validation, train_model
from textgraph_core.trainers.monitor import Monitor


@dataclass(frozen=True)
class Fitted:
    classifier: Classifier
    history: list[Epoch] = field(default_factory=list)
    best_epoch: int = 0
    device: str = ""
    vectors: str = ""


def fit_classifier(
    name: str,
    settings: ModelSettings,
    dataset: Dataset,
    *,
    seed: int,
    device: str,
    monitor: Monitor,
    checkpoints: Checkpoints,
) -> Fitted:
    classifier, data, validation = set_up(name, settings, dataset, seed=seed, monitor=monitor)
    model, vectors = classifier.model, classifier.vectors
    monitor.stage("Building graphs")
    history, best, choice = train_model(
        model, data, validation, seed=seed, device=device, monitor=monitor, checkpoints=checkpoints
    )

    # From here on the model is exactly what a saved run holds.
    model.restore(as_stored(model.exported()))
    held_out = len(validation.targets)
    if held_out >= calibration.MIN_DOCUMENTS:
        logits = classifier.logits(validation.documents)
        classifier.temperature = calibration.fit_temperature(
            logits, torch.from_numpy(validation.targets)
        )
    else:
        monitor.note(
            f"Probabilities are not calibrated: that takes {calibration.MIN_DOCUMENTS} validation "
            f"documents, and there are {held_out}."
        )
    about_vectors = ""
    if vectors:
        about_vectors = (
            f"{vectors.source}, covering {coverage(vectors, classifier.vocabulary):.0%} of words"
        )
    return Fitted(classifier, history, best, choice.reason, about_vectors)


def set_up(
    name: str, settings: ModelSettings, dataset: Dataset, *, seed: int, monitor: Monitor
) -> tuple[Classifier, TrainingData, Validation]:
    """An untrained classifier, and the documents as it reads them."""
    labels = dataset.trainable_labels()
    monitor.stage("Reading the texts")
    targets = pd.Index(labels).get_indexer(pd.Index(dataset.frame.label)).astype(np.int64)
    train = dataset.rows("train")
    validation = np.intersect1d(dataset.rows("validation"), np.flatnonzero(targets >= 0))
    others = np.flatnonzero((dataset.frame.split != "train") & settings.reads_unlabelled)
    if len(others):
        monitor.note("Fitting read the texts outside the training split, but none of their labels.")
    corpus, (train_part, validation_part, other_part) = _tokenise(
        dataset, [train, validation, others]
    )

    train_corpus = corpus.take(train_part)
    min_documents = settings.min_documents or default_min_documents(train_corpus)
    vocabulary = Vocabulary.fit(train_corpus, min_documents, corpus.take(other_part))
    if not vocabulary.document_frequency.any():
        raise TextGraphError(
            "The training texts hold no words to learn from. Check the text column."
        )
    vectors = None
    if settings.vector_source:
        monitor.stage("Preparing word vectors")
        vectors = choose_vectors(settings.vector_source, train_corpus, vocabulary, monitor.note)

    torch.manual_seed(seed)
    kind = model_class(name)
    assert issubclass(kind, Model)
    model = kind(settings, Shape(len(vocabulary), len(labels), vectors.width if vectors else 0))
    classifier = Classifier(name, model, labels, vocabulary, vectors)
    documents = classifier.encode(corpus)
    return (
        classifier,
        TrainingData(documents.take(train_part), targets[train], documents.take(other_part)),
        Validation(documents.take(validation_part), targets[validation]),
    )


def _tokenise(dataset: Dataset, groups: Sequence[Ints]) -> tuple[Corpus, list[Ints]]:
    """One corpus of just these rows, and each group's places in it."""
    rows = np.unique(np.concatenate(groups))
    corpus = Corpus.from_texts(dataset.frame.text.iloc[rows].tolist())
    return corpus, [np.searchsorted(rows, group) for group in groups]
