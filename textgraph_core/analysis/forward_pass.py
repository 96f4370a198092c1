"""The numbers inside one forward pass over one text, for the lessons."""

from dataclasses import dataclass, replace

import numpy as np
import torch

from textgraph_core.arrays import Floats, Ints
from textgraph_core.errors import TextGraphError
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.models.classifier import Classifier
from textgraph_core.text.statistics import unit_rows

MIN_WORDS, MAX_TOKENS = 3, 40


@dataclass(frozen=True)
class ForwardPass:
    """n nodes with states of d numbers, E directed edges and L labels. See models.base.Trace."""

    words: list[str]  # (n,)
    receiver: Ints  # (E,)
    sender: Ints  # (E,)
    weight: Floats  # (E,)
    states: list[Floats]  # each (n, d)
    received: Floats  # (n, d)
    pooled: Floats  # (n, d)
    pool_weight: Floats  # (n,)
    document: Floats  # (d,)
    logits: Floats  # (L,) calibrated
    probabilities: Floats  # (L,)

    @staticmethod
    @torch.no_grad()
    def of(classifier: Classifier, text: str, edits: Edits = NO_EDITS) -> "ForwardPass":
        documents = classifier.encode([text])
        if len(documents.words) < MIN_WORDS or len(documents.tokens) > MAX_TOKENS:
            raise TextGraphError(
                f"A lesson needs a sentence of {MIN_WORDS} to {MAX_TOKENS} words, so that "
                "every number fits."
            )
        batch = classifier.model.batch(documents, edits)
        output = classifier.forward(batch, documents)
        trace = output.trace
        assert trace
        assert output.document is not None
        return ForwardPass(
            words=[documents.words[place] for place in batch.node_word],
            receiver=batch.receiver,
            sender=batch.sender,
            weight=trace.weight.numpy(),
            states=[state.numpy() for state in trace.states],
            received=trace.received.numpy(),
            pooled=trace.pooled.numpy(),
            pool_weight=batch.pool.weight.numpy(),
            document=output.document[0].numpy(),
            logits=output.logits[0].numpy(),
            probabilities=output.logits[0].softmax(dim=0).numpy(),
        )

    def matrices(self) -> tuple[Floats, Floats]:
        """(n, n) each: which nodes are linked, and the weights that the model gives the links."""
        linked, weights = np.zeros((2, len(self.words), len(self.words)))
        linked[self.receiver, self.sender], weights[self.receiver, self.sender] = 1, self.weight
        return linked, weights

    def messages(self, node: int, dimension: int) -> list[tuple[int, float, float]]:
        """(sender, edge weight, the sender's value) of what `node` receives in round one."""
        edges = np.flatnonzero(self.receiver == node)
        sent = self.states[0][self.sender[edges], dimension]
        return sorted(
            zip(
                self.sender[edges].tolist(), self.weight[edges].tolist(), sent.tolist(), strict=True
            )
        )

    def likeness(self) -> Floats:
        """(n, n) the cosines between what the nodes received."""
        directions = unit_rows(self.received)
        return directions @ directions.T

    def mean_likeness(self) -> float:
        return float(self.likeness()[~np.eye(len(self.words), dtype=bool)].mean())


@torch.enable_grad()
def receptive_field(classifier: Classifier, text: str, node: int, rounds: int) -> Floats:
    """(n,) how strongly each node's input moves `node`'s state after `rounds`, as shares of 1.

    It is measured by differentiating the model, not inferred from the graph.
    """
    batch = classifier.model.batch(classifier.encode([text]))
    mask = torch.ones(len(batch.node_word), requires_grad=True)
    state = classifier.model(replace(batch, node_mask=mask)).trace.states[rounds][node]
    pull = torch.autograd.grad(state.square().sum(), mask)[0].abs()
    return (pull / pull.sum().clamp(min=1e-30)).numpy()
