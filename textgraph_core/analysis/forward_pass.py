"""The numbers inside one forward pass over one text, for the lessons."""

from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
import torch

from textgraph_core.arrays import Floats, Ints
from textgraph_core.builders.graph import Graph
from textgraph_core.errors import TextGraphError
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.models.classifier import Classifier
from textgraph_core.models.graph_model import GraphModel
from textgraph_core.models.ops.aggregation import Messages
from textgraph_core.models.ops.node_batch import Pooled
from textgraph_core.models.steps import (
    AGGREGATION,
    POOLING,
    UPDATE,
    Step,
    first_named,
    recording,
    state_steps,
)
from textgraph_core.text.statistics import unit_rows

MIN_WORDS, MAX_TOKENS = 2, 40


@dataclass(frozen=True)
class ForwardPass:
    """n nodes with states of d numbers, E messages in a round, and L labels.

    All of it comes from the steps that the model names: see models/steps.py.
    """

    steps: list[Step]
    words: list[str]  # (n,)
    graph: Graph
    receiver: Ints  # (E,)
    sender: Ints  # (E,)
    given: Floats  # (E,) A's own entries
    weight: Floats  # (E,) what the first round multiplies each message by
    sent: Floats  # (E, d) those messages
    states: list[Floats]  # each (n, d): before the first round, and after each round
    received: Floats  # (n, d) the first round's messages, combined
    logits: Floats  # (L,) calibrated
    probabilities: Floats  # (L,)

    @staticmethod
    @torch.no_grad()
    def of(classifier: Classifier, text: str, edits: Edits = NO_EDITS) -> "ForwardPass":
        documents, model = classifier.encode([text]), classifier.model
        if len(documents.words) < MIN_WORDS or len(documents.tokens) > MAX_TOKENS:
            raise TextGraphError(
                "A lesson needs a sentence of {min_words} to {max_tokens} words, so that every "
                "number fits.",
                min_words=MIN_WORDS,
                max_tokens=MAX_TOKENS,
            )
        assert isinstance(model, GraphModel)
        batch = model.batch(documents, edits)
        with recording() as steps:
            logits = classifier.forward(batch, documents).logits[0]
        first_round = first_named(steps, AGGREGATION)
        return ForwardPass(
            steps,
            words=[documents.words[place] for place in batch.node_word],
            graph=model.graph_of(documents, edits),
            receiver=batch.receiver,
            sender=batch.sender,
            given=batch.adjacency.given,
            weight=first_round.detail.weight.numpy(),
            sent=first_round.detail.sent().numpy(),
            states=[step.value.numpy() for step in state_steps(steps)],
            received=first_round.value.numpy(),
            logits=logits.numpy(),
            probabilities=logits.softmax(dim=0).numpy(),
        )

    def step(self, name: str) -> Step:
        """The first of that name."""
        return first_named(self.steps, name)

    @property
    def first_round(self) -> Messages:
        return self.step(AGGREGATION).detail

    @property
    def pooled(self) -> Pooled:
        return self.step(POOLING).detail

    def update_formulas(self) -> list[str]:
        """Those that follow the first aggregation, up to the new state."""
        later = self.steps[self.steps.index(self.step(AGGREGATION)) + 1 :]
        same_round = list(takewhile(lambda step: step.name not in (AGGREGATION, POOLING), later))
        ends = [place for place, step in enumerate(same_round, 1) if step.name == UPDATE]
        return [step.formula for step in same_round[: ends[0]]] if ends else []

    def readout_formulas(self) -> list[str]:
        """From the pooling to the logits."""
        return [step.formula for step in self.steps[self.steps.index(self.step(POOLING)) :]]

    @property
    def degrees(self) -> Floats:
        """(n,) the sums of A's rows, with any loops that the model adds."""
        return np.bincount(self.receiver, self.given, len(self.words)).astype(float)

    def messages(self, node: int) -> Ints:
        """Which of the first round's messages `node` receives, in the order of their senders."""
        entries = np.flatnonzero(self.receiver == node)
        return entries[np.argsort(self.sender[entries], kind="stable")]

    def terms(self, node: int, dimension: int) -> list[tuple[float, float]]:
        """(weight, value) of each of those messages, in one dimension."""
        entries = self.messages(node)
        return list(
            zip(self.weight[entries].tolist(), self.sent[entries, dimension].tolist(), strict=True)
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
    with recording() as steps:
        classifier.model(replace(batch, node_mask=mask))
    state = state_steps(steps)[rounds].value[node]
    pull = torch.autograd.grad(state.square().sum(), mask)[0].abs()
    return (pull / pull.sum().clamp(min=1e-30)).numpy()
