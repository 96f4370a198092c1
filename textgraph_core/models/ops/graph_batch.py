"""The graphs of B documents as one graph of n nodes."""

from dataclasses import dataclass, replace

from textgraph_core.models.ops.adjacency import Adjacency, Links
from textgraph_core.models.ops.node_batch import NodeBatch


@dataclass(frozen=True, kw_only=True)
class GraphBatch(NodeBatch):
    unmasked: Adjacency

    @staticmethod
    def linking(nodes: NodeBatch, links: Links) -> "GraphBatch":
        adjacency = Adjacency.of(links)
        linked = replace(nodes, receiver=adjacency.receiver, sender=adjacency.sender)
        return GraphBatch(**vars(linked), unmasked=adjacency)

    @property
    def adjacency(self) -> Adjacency:
        """As the model's own `adjacency` method defined it."""
        return self.unmasked.times(self.edge_mask)
