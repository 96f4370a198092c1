"""From a dataset to an untrained classifier, and the documents as it reads them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from textgraph_core.arrays import Ints
from textgraph_core.builders import dependency
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.data.dataset import Dataset
from textgraph_core.errors import TextGraphError
from textgraph_core.features.encoder import Encoder
from textgraph_core.features.known_encoders import checkpoint_of
from textgraph_core.features.vector_sources import choose_vectors, corpus_vectors, is_english
from textgraph_core.features.word_lists import splitter_for
from textgraph_core.models import entry_of
from textgraph_core.models.base import Shape, TrainingData
from textgraph_core.models.classifier import Classifier
from textgraph_core.recipes.tensorgcn import TensorGCNSettings
from textgraph_core.recipes.training import ModelSettings
from textgraph_core.recipes.word_models import WordModelSettings
from textgraph_core.text import parses
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.tokens import Splitter
from textgraph_core.text.vocabulary import Vocabulary, default_min_documents
from textgraph_core.trainers.devices import choose_device, seeded
from textgraph_core.trainers.fine_tuning import fine_tuned
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.validation import Validation
from textgraph_core.translation import Phrase, sentences


class NoWordsError(TextGraphError):
    pass


def set_up(
    name: str,
    settings: ModelSettings,
    dataset: Dataset,
    seed: int,
    monitor: Monitor | None = None,
    device: str = "cpu",
    like: Classifier | None = None,
) -> tuple[Classifier, TrainingData, Validation]:
    """`like` is a classifier whose choices to follow. `device` is where an encoder runs."""
    monitor = monitor or Monitor()
    labels = dataset.trainable_labels()
    monitor.stage(Phrase("Reading the texts"))
    targets = pd.Index(labels).get_indexer(pd.Index(dataset.frame.label)).astype(np.int64)
    train = dataset.rows("train")
    validation = np.intersect1d(dataset.rows("validation"), np.flatnonzero(targets >= 0))
    others = np.flatnonzero((dataset.frame.split != "train") & settings.reads_unlabelled)
    if len(others):
        monitor.note(
            Phrase("Fitting read the texts outside the training split, but none of their labels.")
        )
    splitter = (
        like.splitter
        if like
        else splitter_for(
            dataset.frame.text.iloc[train],
            settings.segmented,
            settings.dictionary,
            settings.stop_words,
        )
    )
    corpus, (train_part, validation_part, other_part) = _tokenise(
        dataset, [train, validation, others], splitter
    )

    train_corpus = corpus.take(train_part)
    min_documents = settings.min_documents or default_min_documents(train_corpus)
    vocabulary = Vocabulary.fit(train_corpus, min_documents, corpus.take(other_part))
    if not vocabulary.document_frequency.any():
        raise NoWordsError("The training texts hold no words to learn from. Check the text column.")
    if _takes_pieces(settings, train_corpus, like):
        vocabulary = vocabulary.with_pieces(
            train_corpus, settings.piece_weight(train_corpus.lengths.mean())
        )
    vectors = encoder = None
    if settings.encoder_name:
        encoder = _untuned_encoder(settings.encoder_name, train_corpus, monitor, like)
        device = choose_device(device, partial(encoder.trial, train_corpus)).name
        encoder = _tuned(encoder, settings, train_corpus, targets[train], seed, monitor, device)
    elif like and like.vectors:
        vectors = corpus_vectors(train_corpus) if like.vectors.source == "corpus" else like.vectors
    elif settings.vector_source:
        monitor.stage(Phrase("Preparing word vectors"))
        vectors = choose_vectors(
            settings.vector_source,
            train_corpus,
            vocabulary,
            monitor.following(Phrase("Downloading the word vectors")),
        )

    if isinstance(settings, TensorGCNSettings) and settings.parses == "auto":
        settings = replace(settings, parses=_parses_for(corpus, monitor))
    for progress in () if like else _slow_work(settings, corpus):
        monitor.check_not_stopped()
        monitor.stage(progress)

    kind = entry_of(name).model_class()
    width = features.width if (features := encoder or vectors) else 0
    with seeded(seed):
        model = kind(settings, Shape(len(vocabulary), len(labels), width, bool(vocabulary.pieces)))
        classifier = Classifier(
            name, model, labels, vocabulary, vectors, splitter=splitter, encoder=encoder
        )
        documents = classifier.look_up(corpus)
        if encoder:
            documents = encoder.read(
                documents, monitor.following(Phrase("Encoding the texts")), device
            )
        data = TrainingData(documents.take(train_part), targets[train], documents.take(other_part))
        monitor.stage(Phrase("Building graphs"))
        model.prepare(data)
    return classifier, data, Validation(documents.take(validation_part), targets[validation])


def _slow_work(settings: ModelSettings, corpus: Corpus) -> Iterable[str]:
    """What a graph needs done first. It yields its progress, so that it can be stopped."""
    if isinstance(settings, GraphSettings) and settings.edges != "none":
        return settings.builder.prepare(corpus)
    if isinstance(settings, TensorGCNSettings) and settings.edges != "none":
        return dependency.parse_all(corpus) if settings.parses == "on" else ()
    return ()


def _parses_for(corpus: Corpus, monitor: Monitor) -> str:
    """What `parses` auto stands for. A run that goes without them says why."""
    without = Phrase("The third graph has no word–word edges.")
    parsers = Counter(map(parses.parser_for, filter(parses.is_parseable, corpus.texts)))
    if 2 * parsers[parses.CHINESE] < len(corpus) and not is_english(corpus):
        monitor.note(sentences(without, Phrase("Its parsers are for English and Chinese.")))
        return "off"
    try:
        for parser in set(map(parses.parser_for, corpus.texts)):
            parses.parser_version(parser)
    except TextGraphError as error:
        monitor.note(sentences(without, error.message))
        return "off"
    return "on"


def _takes_pieces(settings: ModelSettings, train: Corpus, like: Classifier | None) -> bool:
    if like:
        return bool(like.vocabulary.pieces)
    return settings.pieces == "on" or (settings.pieces == "auto" and not is_english(train))


def _untuned_encoder(
    name: str, train: Corpus, monitor: Monitor, like: Classifier | None
) -> Encoder:
    if like and like.encoder:  # a fold tunes its own: the whole run's has seen the fold's labels
        return replace(like.encoder, tuned={})
    checkpoint = checkpoint_of(name, is_english(train))
    checkpoint = checkpoint.fetched(monitor.following(Phrase("Downloading the encoder")))
    monitor.stage(Phrase("Loading the encoder"))
    return Encoder.of(checkpoint)


def _tuned(
    encoder: Encoder,
    settings: ModelSettings,
    train: Corpus,
    targets: Ints,
    seed: int,
    monitor: Monitor,
    device: str,
) -> Encoder:
    assert isinstance(settings, WordModelSettings)
    if not (layers := settings.tune_layers):
        return encoder
    progress = monitor.following(Phrase("Fine-tuning the encoder"))
    return fine_tuned(
        encoder, train.texts, targets, layers=layers, seed=seed, device=device, progress=progress
    )


def _tokenise(
    dataset: Dataset, groups: Sequence[Ints], splitter: Splitter
) -> tuple[Corpus, list[Ints]]:
    """One corpus of just these rows, and each group's places in it."""
    rows = np.unique(np.concatenate(groups))
    corpus = Corpus.from_texts(dataset.frame.text.iloc[rows].tolist(), splitter)
    return corpus, [np.searchsorted(rows, group) for group in groups]
