"""B documents as n nodes in one flat list, with no padding, and the ways to pool them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from textgraph_core.arrays import Floats
from textgraph_core.builders.graph import Nodes
from textgraph_core.models.base import Batch
from textgraph_core.models.ops.sparse import SparseMatrix, float_tensor
from textgraph_core.models.ops.tables import BatchWords
from textgraph_core.models.steps import step_in_progress
from textgraph_core.text.vocabulary import Documents


class Pooled(NamedTuple):
    """The `detail` of a pooling step."""

    states: Tensor  # (n, d)
    weight: Tensor  # (n,) c
    largest: Tensor | None = None  # (B, d), if the step takes that too


@dataclass(frozen=True, kw_only=True)
class NodeBatch(Batch):
    words: BatchWords
    tfidf: Tensor  # (n, 1) each node's share of its word's weight in the document
    pooling: SparseMatrix  # (B, n) with each node's weight c

    @staticmethod
    def of(documents: Documents, nodes: Nodes, tfidf: Floats, readout: str) -> "NodeBatch":
        shape = (len(documents), len(nodes))
        c = {"tfidf": tfidf, "mean": 1 / np.bincount(nodes.document)[nodes.document]}.get(readout)
        return NodeBatch(
            size=len(documents),
            node_word=nodes.word,
            node_document=nodes.document.astype(np.int32),
            receiver=np.arange(0),
            sender=np.arange(0),
            words=BatchWords.of(documents, nodes),
            tfidf=float_tensor(tfidf)[:, None],
            pooling=SparseMatrix.of(nodes.document, np.arange(len(nodes)), shape, c),
        )

    def on_nodes(self, of_words: Tensor, masked: bool = True) -> Tensor:
        """(n, d) each distinct word's row, copied to its nodes."""
        return self.words.to_nodes.scaled(self.node_mask if masked else None) @ of_words

    def pool(self, h: Tensor) -> Tensor:
        """(B, d) Σ_v c_v h_v over each document's nodes. The setting `readout` decides c."""
        if current := step_in_progress():
            current.detail = Pooled(h, self.pooling.weight)
        return self.pooling @ h

    def max_pool(self, h: Tensor) -> Tensor:
        """(B, d) the largest value among each document's nodes; zero for an empty document."""
        rows = self.pooling.by_row
        largest = torch.nn.functional.embedding_bag(rows.columns, h, rows.starts[:-1], mode="max")
        if (current := step_in_progress()) and current.detail:
            current.detail = current.detail._replace(largest=largest)
        return largest
