"""Each model as one would write it with PyTorch Geometric, at our sizes and on our batches.

To be fair to them, their batches are collated once, their Adam is fused, and their normalised
edge weights are computed beforehand.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch_geometric.data import Data
from torch_geometric.nn import GatedGraphConv, GCNConv, SimpleConv, global_add_pool, global_max_pool
from torch_geometric.utils import to_torch_csr_tensor

from textgraph_core.models.base import AnyModel
from textgraph_core.models.ops.sparse import SparseMatrix
from textgraph_core.models.textlevel import TextLevelGNN
from textgraph_core.text.vocabulary import Documents


def as_data(batch: Any, model: Any) -> Data:
    """One of our batches of document graphs as theirs."""
    adjacency = batch.adjacency
    data = Data(
        word=torch.as_tensor(adjacency.word_ids).long(),
        edge_index=torch.stack(
            [torch.as_tensor(batch.sender), torch.as_tensor(batch.receiver)]
        ).long(),
        edge_weight=adjacency.weight,
        batch=torch.as_tensor(batch.node_document).long(),
        readout=batch.pooling.weight[:, None],
        tfidf=batch.tfidf,
        documents=batch.size,
        num_nodes=len(batch.node_word),
    )
    if isinstance(model, TextLevelGNN):
        rows, row_of_entry = model.pair_weights.rows_of(adjacency)
        data.pair = rows[row_of_entry]
    return data


class Peer(nn.Module):
    def __init__(self, ours: AnyModel, documents: Documents) -> None:
        super().__init__()
        self.settings, (words, labels, vector_width, _) = ours.settings, ours.shape
        width = self.settings.width
        vectors = torch.from_numpy(documents.by_vocabulary(documents.vectors, words))
        self.vectors = nn.Embedding.from_pretrained(vectors)
        self.project = nn.Linear(vector_width, width)
        self.own = nn.Embedding(words, width)
        self.classify = nn.Linear(width, labels)

    def embed(self, data: Data) -> Tensor:
        x = self.project(
            F.dropout(self.vectors(data.word), self.settings.vector_dropout)
        ) + self.own(data.word)
        masked: Tensor = x * F.dropout(x.new_ones(len(x), 1), self.settings.word_dropout)
        return masked

    def pool(self, x: Tensor, data: Data) -> Tensor:
        pooled: Tensor = global_add_pool(data.readout * x, data.batch, data.documents)
        return pooled

    def head(self, document: Tensor) -> tuple[Tensor, float]:
        return self.classify(
            F.dropout(F.layer_norm(document, document.shape[1:]), self.settings.dropout)
        ), 0.0


class TextLevelPeer(Peer):
    def __init__(self, ours: AnyModel, documents: Documents) -> None:
        super().__init__(ours, documents)
        self.edge_weight = nn.Embedding(len(ours.get_buffer("pair_weights.keys")), 1)
        self.gate = nn.Embedding(ours.shape.words, 1)
        self.conv = SimpleConv(aggr="max")

    def forward(self, data: Data) -> tuple[Tensor, float]:
        r, gate = self.embed(data), torch.sigmoid(self.gate(data.word))
        received = self.conv(r, data.edge_index, self.edge_weight(data.pair)[:, 0])
        return self.head(self.pool((1 - gate) * received + gate * r, data))


class TextINGPeer(Peer):
    def __init__(self, ours: AnyModel, documents: Documents) -> None:
        super().__init__(ours, documents)
        width = self.settings.width
        self.conv = GatedGraphConv(width, self.settings.steps)
        self.attention, self.emit = nn.Linear(width, 1), nn.Linear(width, width)

    def forward(self, data: Data) -> tuple[Tensor, float]:
        h = self.conv(torch.tanh(self.embed(data)), data.edge_index, data.edge_weight)
        g = torch.sigmoid(self.attention(h)) * torch.tanh(self.emit(h))
        return self.head(self.pool(g, data) + global_max_pool(g, data.batch, data.documents))


class WindowGCNPeer(Peer):
    def __init__(self, ours: AnyModel, documents: Documents) -> None:
        super().__init__(ours, documents)
        self.first = GCNConv(self.settings.width, self.settings.width, normalize=False)
        self.second = SimpleConv()

    def forward(self, data: Data) -> tuple[Tensor, Tensor]:
        h = self.first(self.embed(data), data.edge_index, data.edge_weight).relu()
        spread = self.second(F.dropout(h, self.settings.dropout), data.edge_index, data.edge_weight)
        one, other = data.edge_index[:, data.edge_index[0] < data.edge_index[1]]
        roughness = (
            h.index_select(0, one) - h.index_select(0, other)
        ).square().sum() / data.documents
        document = F.layer_norm(self.pool(spread, data), h.shape[1:])
        return self.classify(document), self.settings.smoothness * roughness


class KnnSGCPeer(Peer):
    def __init__(self, ours: AnyModel, documents: Documents) -> None:
        super().__init__(ours, documents)
        self.sum, self.mean = SimpleConv(aggr="sum"), SimpleConv(aggr="mean")

    def forward(self, data: Data) -> tuple[Tensor, float]:
        h = data.tfidf * self.embed(data)
        length = h.norm(dim=1, keepdim=True)
        alpha = length / self.mean(length, data.edge_index).clamp(min=1e-9)
        document = self.pool(self.sum(alpha * h, data.edge_index, data.edge_weight), data)
        return self.classify(F.dropout(document, self.settings.dropout)), 0.0


class TextGCNPeer(nn.Module):
    """Two GCNConv layers over our graph of words and training documents, as a sparse matrix."""

    def __init__(self, ours: Any, batch: Any) -> None:
        super().__init__()
        self.settings, self.words = ours.settings, ours.shape.words
        rows, columns, weight = _entries(ours.graph.word_rows)
        to_document = columns >= self.words
        edges = torch.stack(
            [torch.cat([rows, columns[to_document]]), torch.cat([columns, rows[to_document]])]
        )
        size = len(ours.graph.word_rows.by_column.starts) - 1
        self.register_buffer(
            "adjacency", to_torch_csr_tensor(edges, torch.cat([weight, weight[to_document]]), size)
        )
        self.trained = batch.size
        self.embedding = nn.Parameter(
            torch.randn(size, self.settings.width)
        )  # one-hot input times W₁
        self.first = SimpleConv(combine_root="sum")
        self.second = GCNConv(self.settings.width, ours.shape.labels, normalize=False)

    def forward(self, _data: None) -> tuple[Tensor, float]:
        h = F.dropout(self.first(self.embedding, self.adjacency).relu(), self.settings.dropout)
        return self.second(h, self.adjacency)[self.words : self.words + self.trained], 0.0


class DensePDGCN(nn.Module):
    """PDGCN with Â built as an (N + L) x (N + L) array, as its paper describes it."""

    def __init__(self, ours: Any) -> None:
        super().__init__()
        self.words = ours.shape.words
        self.register_buffer("adjacency", ours.graph.factor @ ours.graph.factor.T)
        self.first, self.second = (
            nn.Parameter(ours.XW1.W.detach().clone()),
            nn.Parameter(ours.W2.detach().clone()),
        )

    def forward(self, bag: Tensor) -> tuple[Tensor, Tensor]:
        adjacency = self.get_buffer("adjacency")
        t = (adjacency @ self.first + self.first).relu() @ self.second
        words, labels = (adjacency @ t + t).tensor_split([self.words])
        return (bag @ words) @ labels.T, F.mse_loss(
            labels @ labels.T, torch.eye(len(labels), device=t.device)
        )


def as_sparse_tensor(matrix: SparseMatrix) -> Tensor:
    rows, columns, weight = _entries(matrix)
    shape = (len(matrix.by_row.starts) - 1, len(matrix.by_column.starts) - 1)
    return torch.sparse_coo_tensor(
        torch.stack([rows, columns]), weight, shape, check_invariants=False
    ).coalesce()


def _entries(matrix: SparseMatrix) -> tuple[Tensor, Tensor, Tensor]:
    layout = matrix.by_row
    return (
        torch.repeat_interleave(layout.starts.diff().long()),
        layout.columns.long(),
        matrix.weight[layout.entry],
    )


PEERS = {
    "textlevel": TextLevelPeer,
    "texting": TextINGPeer,
    "window-gcn": WindowGCNPeer,
    "knn-sgc": KnnSGCPeer,
}
