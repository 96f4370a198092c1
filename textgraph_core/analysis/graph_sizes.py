"""How large each kind of graph is for a dataset."""

import pandas as pd

from textgraph_core.builders.corpus_graph import word_word_edges
from textgraph_core.builders.document import build_graph
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.data.dataset import Dataset
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vocabulary import Vocabulary, default_min_documents
from textgraph_core.translation import Phrase


def graph_sizes(dataset: Dataset) -> pd.DataFrame:
    """Columns nodes, cells (of the full matrix) and stored (its non-zero entries)."""
    corpus = Corpus.from_texts(dataset.frame.text.tolist())
    train = corpus.take(dataset.rows("train"))
    vocabulary = Vocabulary.fit(train, default_min_documents(train))
    documents = vocabulary.encode(corpus)
    texts, words, labels = len(corpus), len(vocabulary) - 1, len(dataset.trainable_labels())

    document_word = documents.known_counts(len(vocabulary)).nnz
    corpus_entries = (
        word_word_edges(documents, len(vocabulary)).nnz + 2 * document_word + texts + words
    )
    graphs = (build_graph(part, GraphSettings()) for part in documents.chunks())
    nodes, edges = (
        sum(sizes) for sizes in zip(*((len(g.nodes), len(g.edges)) for g in graphs), strict=True)
    )
    distinct = documents.counts().sign().sum(axis=1).astype(int)
    rows = {
        Phrase("TextGCN: all words and documents"): (
            texts + words,
            (texts + words) ** 2,
            corpus_entries,
        ),
        Phrase("PDGCN's A: words and labels"): (
            words + labels,
            (words + labels) ** 2,
            (words + labels) ** 2,
        ),
        Phrase("PDGCN's P, from which A follows"): (
            words + labels,
            (words + labels) * labels,
            (words + labels) * labels,
        ),
        Phrase("All document graphs, window 3"): (nodes, int((distinct**2).sum()), 2 * edges),
        Phrase("One average document graph"): (
            nodes // texts,
            int((distinct**2).mean()),
            2 * edges // texts,
        ),
    }
    names = pd.Index(list(rows), dtype=object)  # as strings, they would stop being phrases
    return pd.DataFrame(list(rows.values()), names, ["nodes", "cells", "stored"])
