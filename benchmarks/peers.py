"""Each model as a careful user of PyTorch Geometric would write it, from our weights.

Each is the same function as ours, which `epochs.py` checks before it times them. Like ours, they
collate their batches once, project each distinct word once, and have a fused Adam. Their graphs
are sorted `EdgeIndex`es with full caches, which was the fastest of its three ways to aggregate.
"""

import copy
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textgraph_core.models.ops.sparse import SparseMatrix, float_tensor

# PyTorch Geometric calls this as it loads, for layers that no peer uses. torch has dropped it.
with patch("torch.jit.script", lambda unchanged: unchanged, create=True):
    from torch_geometric import EdgeIndex
    from torch_geometric.data import Data
    from torch_geometric.nn import SimpleConv, global_max_pool
    from torch_geometric.utils import sort_edge_index, spmm

Weighted = tuple[EdgeIndex, Tensor]


def compressed(matrix: SparseMatrix) -> Weighted:
    rows = matrix.by_row
    shape = (len(rows.starts) - 1, len(matrix.by_column.starts) - 1)
    entries = torch.stack([torch.repeat_interleave(rows.starts.diff()), rows.columns]).long()
    entries, weight = sort_edge_index(entries, matrix.in_rows, max(shape))
    return EdgeIndex(entries, sparse_size=shape, sort_order="row").fill_cache_(), weight


def product(matrix: Weighted, x: Tensor) -> Tensor:
    """What a layer's `message_and_aggregate` calls. Its kernel takes only float32."""
    with torch.autocast(x.device.type, enabled=False):
        return matrix[0].matmul(x.float(), input_value=matrix[1])


class _WithWeights(torch.autograd.Function):
    """A compressed matrix of trained weights. torch's own gradient of that is dense, and slow."""

    @staticmethod
    def forward(ctx: Any, edges: EdgeIndex, weight: Tensor) -> Tensor:
        return edges.to_sparse_csr(weight)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, gradient.values()


def trainable(tensor: Tensor) -> nn.Parameter:
    return nn.Parameter(tensor.detach().clone())


class Peer(nn.Module):
    """What the models with a graph for each document share."""

    def __init__(self, ours: Any) -> None:
        super().__init__()
        self.settings = ours.settings
        self.project = copy.deepcopy(ours.word_input.project)
        self.own = trainable(ours.word_input.own.weight)
        last = getattr(ours, "classify", None) or ours.second
        self.rate, self.W, self.b = last.rate, trainable(last.weight), trainable(last.bias)

    def collate(self, batch: Any, ours: Any) -> Data:
        words, A = batch.words, batch.adjacency
        return Data(
            word=F.pad(words.known_ids, (0, words.unknown)),
            vectors=self.settings.vector_length * words.vectors(),
            word_of_node=words.to_nodes.by_row.columns.long(),
            adjacency=compressed(A.matrix(A.weight)),
            readout=compressed(batch.pooling),
            batch=torch.from_numpy(batch.node_document).long(),
            documents=batch.size,
            num_nodes=A.nodes,
        )

    def of_words(self, data: Data) -> Tensor:
        vectors = F.dropout(data.vectors, self.settings.vector_dropout, self.training)
        return self.project(vectors) + F.embedding(data.word, self.own)

    def on_nodes(self, x: Tensor, data: Data) -> Tensor:
        kept = F.dropout(x.new_ones(data.num_nodes, 1), self.settings.word_dropout, self.training)
        return kept * x.index_select(0, data.word_of_node)

    def head(self, s: Tensor) -> Tensor:
        if self.settings.readout == "tfidf":
            s = F.layer_norm(s, s.shape[1:])
        return F.linear(F.dropout(s, self.rate, self.training), self.W, self.b)


class TextLevelPeer(Peer):
    def __init__(self, ours: Any) -> None:
        super().__init__(ours)
        pairs = ours.pair_weights
        self.edge_weight = trainable(pairs.start + pairs.speed * pairs.change.weight[:, 0])
        self.gate = trainable(ours.gate.weight + ours.gate.start)

    def collate(self, batch: Any, ours: Any) -> Data:
        data, A = super().collate(batch, ours), batch.adjacency
        rows, row_of_entry = ours.pair_weights.rows_of(A)
        order = torch.from_numpy(A.receiver.astype("int64") * A.nodes + A.sender).argsort()
        data.pair = rows[row_of_entry][order]
        return data

    def forward(self, data: Data) -> tuple[Tensor, float]:
        r, (edges, _) = self.on_nodes(self.of_words(data), data), data.adjacency
        gate = torch.sigmoid(F.embedding(data.word, self.gate)).index_select(0, data.word_of_node)
        weight = self.edge_weight.index_select(0, data.pair)
        if r.is_cpu:
            with torch.autocast("cpu", enabled=False):
                received = spmm(_WithWeights.apply(edges, weight), r, "max")
        else:  # which has no such kernel
            received = SimpleConv("max", flow="target_to_source")(r, edges, weight)
        return self.head(product(data.readout, torch.lerp(received, r, gate))), 0.0


class TextINGPeer(Peer):
    """Neither GatedGraphConv nor torch's GRUCell is the paper's unit, so it is written out."""

    def __init__(self, ours: Any) -> None:
        super().__init__(ours)
        self.gates, self.candidate, self.attention, self.emit = copy.deepcopy(
            (ours.gates, ours.candidate, ours.attention, ours.emit)
        )

    def forward(self, data: Data) -> tuple[Tensor, float]:
        h = self.on_nodes(self.of_words(data).tanh(), data)
        for _ in range(self.settings.steps):
            a = product(data.adjacency, h)
            z, r = self.gates(torch.cat([a, h], 1)).sigmoid().chunk(2, 1)
            candidate = self.candidate(torch.cat([a, r * h], 1)).tanh()
            h = torch.lerp(h.to(z.dtype), candidate, z)
        g = self.attention(h).sigmoid() * self.emit(h).tanh()
        largest = global_max_pool(g, data.batch, data.documents)
        return self.head(product(data.readout, g) + largest), 0.0


class GCNPeer(Peer):
    def forward(self, data: Data) -> tuple[Tensor, float]:
        h = product(data.adjacency, self.on_nodes(self.of_words(data), data)).relu()
        return self.head(product(data.readout, h)), 0.0


class WindowGCNPeer(Peer):
    def __init__(self, ours: Any) -> None:
        super().__init__(ours)
        self.first = copy.deepcopy(ours.first)

    def collate(self, batch: Any, ours: Any) -> Data:
        data, A = super().collate(batch, ours), batch.adjacency
        data.given = compressed(A.matrix(float_tensor(A.given)))
        data.degree = product(data.given, torch.ones(A.nodes, 1))
        return data

    def forward(self, data: Data) -> tuple[Tensor, Tensor]:
        h = product(data.adjacency, self.on_nodes(self.first(self.of_words(data)), data)).relu()
        spread = product(data.adjacency, F.dropout(h, self.settings.dropout, self.training))
        roughness = (h * (data.degree * h - product(data.given, h))).sum() / data.documents
        return self.head(product(data.readout, spread)), self.settings.smoothness * roughness


class KnnSGCPeer(Peer):
    def collate(self, batch: Any, ours: Any) -> Data:
        data, A = super().collate(batch, ours), batch.adjacency
        data.tfidf, data.mean = batch.tfidf, compressed(A.matrix(A.shares()))
        return data

    def forward(self, data: Data) -> tuple[Tensor, float]:
        x = self.of_words(data)
        length = data.tfidf * x.norm(dim=1, keepdim=True).index_select(0, data.word_of_node)
        alpha = length / product(data.mean, length).clamp(min=1e-9)
        h = product(data.adjacency, alpha * data.tfidf * self.on_nodes(x, data))
        return self.head(product(data.readout, h)), 0.0


class TextGCNPeer(nn.Module):
    """Only the words have rows of W₀, and only the rows of Â that are read are multiplied."""

    def __init__(self, ours: Any) -> None:
        super().__init__()
        graph, self.settings = ours.graph, ours.settings
        self.W, self.second = trainable(graph.of_words), copy.deepcopy(ours.second)
        self.scale = (graph.word_degree / graph.word_degree.mean()) ** self.settings.degree_power

    def collate(self, batch: Any, ours: Any) -> Data:
        return Data(
            scale=self.scale[:, None],
            word_rows=compressed(ours.graph.word_rows),
            document_tfidf=compressed(ours.graph.document_tfidf),
            text_rows=compressed(batch.entries),
            text_tfidf=compressed(batch.tfidf.entries),
            loop=batch.loop + 1,
        )

    def forward(self, data: Data) -> tuple[Tensor, float]:
        X = data.scale * self.W
        words = product(data.word_rows, torch.cat([X, product(data.document_tfidf, X)])) + X
        texts = product(data.text_rows, X) + data.loop * product(data.text_tfidf, X)
        words, texts = (
            F.dropout(H.relu(), self.settings.dropout, self.training) for H in (words, texts)
        )
        return self.second(product(data.text_rows, words) + data.loop * texts), 0.0


class PDGCNPeer(nn.Module):
    """Plain torch, with Â kept as its two factors, as the paper keeps it."""

    def __init__(self, ours: Any) -> None:
        super().__init__()
        self.settings, self.scale, self.ridge = ours.settings, ours.scale, ours.ridge
        self.words, self.W1, self.W2 = ours.shape.words, trainable(ours.XW1.W), trainable(ours.W2)

    def collate(self, batch: Any, ours: Any) -> Data:
        return Data(bag=compressed(batch.entries), factor=ours.graph.factor)

    def forward(self, data: Data) -> tuple[Tensor, Tensor]:
        Q, N = data.factor, self.words
        H = torch.addmm(self.W1, Q, Q.T @ self.W1).relu()
        labels = torch.addmm(H[N:], Q[N:], Q.T @ H) @ self.W2
        T = F.dropout(H, self.settings.dropout, self.training) @ (self.W2 @ labels.T)
        S = torch.addmm(T, Q, Q.T @ T)[:N].float()
        S = self.scale * (S - S.mean(dim=1, keepdim=True))
        apart = F.mse_loss(labels @ labels.T, torch.eye(len(labels), device=S.device))
        penalty = self.settings.orthogonality * apart + self.ridge * S.square().sum()
        return product(data.bag, S), penalty


PEERS: dict[str, Any] = {
    "textlevel": TextLevelPeer,
    "texting": TextINGPeer,
    "window-gcn": WindowGCNPeer,
    "knn-sgc": KnnSGCPeer,
    "gcn": GCNPeer,
    "textgcn": TextGCNPeer,
    "pdgcn": PDGCNPeer,
}
