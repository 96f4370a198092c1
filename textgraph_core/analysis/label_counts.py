"""PDGCN's graph in the making: its counts as documents come in, and a word that has none."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from textgraph_core.analysis.label_graph import LabelGraph
from textgraph_core.arrays import Floats, Ints
from textgraph_core.builders import label_word
from textgraph_core.data.dataset import Dataset


@dataclass(frozen=True)
class LabelCounts:
    graph: LabelGraph
    occurs: sparse.csr_array  # (documents, N) G of the training split, shuffled
    targets: Ints

    @staticmethod
    def of(graph: LabelGraph, dataset: Dataset) -> "LabelCounts":
        # A file is often sorted by label, and the first few documents should not all have one.
        frame = dataset.frame.iloc[dataset.rows("train")].sample(frac=1, random_state=0)
        frame = frame[frame.label.isin(graph.labels)]
        documents = replace(graph.classifier.encode(frame.text.tolist()), spelling=None)
        targets = pd.Index(graph.labels).get_indexer(pd.Index(frame.label))
        return LabelCounts(graph, documents.known_counts(len(graph.counts)).sign(), targets)

    def after(self, documents: int, words: list[str]) -> Floats:
        """(len(words), L) n, from only so many documents."""
        columns = self.occurs[:documents][:, [self.graph.place(word) for word in words]]
        return label_word.label_totals(columns, self.targets[:documents], len(self.graph.labels))

    def estimate(self, word: str) -> tuple[pd.Series, Floats]:
        """Eq. 7, as if `word` had no counts: its row of U, largest first, and its estimated P."""
        place = self.graph.place(word)
        distribution = self.graph.model.distribution.numpy()[: len(self.graph.counts)].copy()
        distribution[place] = 0
        row = label_word.mutual_information(self.occurs[:, [place]].T.tocsr(), self.occurs)
        ties = pd.Series(row.data, np.array(self.graph.classifier.vocabulary.words)[row.indices])
        estimated = label_word.with_unknown_words(distribution, self.occurs)[place]
        return ties.drop(word, errors="ignore").sort_values(ascending=False), estimated
