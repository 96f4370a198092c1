"""How large each kind of graph is for a dataset."""

import pandas as pd

from textgraph_core.builders.corpus_graph import word_word_edges
from textgraph_core.builders.document import build_graph
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.data.dataset import Dataset
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vocabulary import Vocabulary, default_min_documents
from textgraph_core.translation import Phrase

GRAPHS = pd.Index(
    [
        Phrase("TextGCN: all words and documents"),
        Phrase("PDGCN's A: words and labels"),
        Phrase("PDGCN's P, from which A follows"),
        Phrase("All document graphs, window 3"),
        Phrase("One average document graph"),
    ],
    dtype=object,  # as strings, they would stop being phrases
)
SIZES = ["nodes", "cells", "stored"]


def graph_sizes(dataset: Dataset) -> pd.DataFrame:
    """For each of GRAPHS: its nodes, the cells of its full matrix, and those that are not zero."""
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
    nodes_of_pdgcn = words + labels
    rows = [
        (texts + words, (texts + words) ** 2, corpus_entries),
        (nodes_of_pdgcn, nodes_of_pdgcn**2, nodes_of_pdgcn**2),
        (nodes_of_pdgcn, nodes_of_pdgcn * labels, nodes_of_pdgcn * labels),
        (nodes, int((distinct**2).sum()), 2 * edges),
        (nodes // texts, int((distinct**2).mean()), 2 * edges // texts),
    ]
    return pd.DataFrame(rows, GRAPHS, SIZES)
