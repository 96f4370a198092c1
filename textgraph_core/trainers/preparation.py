"""From a dataset to an untrained classifier, and the documents as it reads them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textgraph_core.arrays import Ints
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.data.dataset import Dataset
from textgraph_core.errors import TextGraphError
from textgraph_core.features.vector_sources import choose_vectors, corpus_vectors
from textgraph_core.models import entry_of
from textgraph_core.models.base import Shape, TrainingData
from textgraph_core.models.classifier import Classifier
from textgraph_core.recipes.training import ModelSettings
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vocabulary import Vocabulary, default_min_documents
from textgraph_core.trainers.devices import seeded
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.validation import StoppedError, Validation


class NoWordsError(TextGraphError):
    pass


def set_up(
    name: str,
    settings: ModelSettings,
    dataset: Dataset,
    seed: int,
    monitor: Monitor | None = None,
    like: Classifier | None = None,
) -> tuple[Classifier, TrainingData, Validation]:
    """`like` is a classifier whose choice of word vectors to follow."""
    monitor = monitor or Monitor()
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
        raise NoWordsError("The training texts hold no words to learn from. Check the text column.")
    vectors = None
    if like and like.vectors:
        vectors = corpus_vectors(train_corpus) if like.vectors.source == "corpus" else like.vectors
    elif settings.vector_source:
        monitor.stage("Preparing word vectors")
        vectors = choose_vectors(settings.vector_source, train_corpus, vocabulary)

    if isinstance(settings, GraphSettings) and settings.edges != "none" and not like:
        for progress in settings.builder.prepare(corpus):
            if monitor.should_stop():
                raise StoppedError("Stopped before the first epoch, so there is no run to keep.")
            monitor.stage(progress)

    kind = entry_of(name).model_class()
    with seeded(seed):
        model = kind(settings, Shape(len(vocabulary), len(labels), vectors.width if vectors else 0))
        classifier = Classifier(name, model, labels, vocabulary, vectors)
        documents = classifier.encode(corpus)
        data = TrainingData(documents.take(train_part), targets[train], documents.take(other_part))
        monitor.stage("Building graphs")
        model.prepare(data)
    return classifier, data, Validation(documents.take(validation_part), targets[validation])


def _tokenise(dataset: Dataset, groups: Sequence[Ints]) -> tuple[Corpus, list[Ints]]:
    """One corpus of just these rows, and each group's places in it."""
    rows = np.unique(np.concatenate(groups))
    corpus = Corpus.from_texts(dataset.frame.text.iloc[rows].tolist())
    return corpus, [np.searchsorted(rows, group) for group in groups]
