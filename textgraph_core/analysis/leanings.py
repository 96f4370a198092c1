"""The label that each word leans to before the first round of messages, and after each one.

A word's state after a round is handed straight to the model's own readout, as if no more rounds
followed. Its leaning is what that state would then add to each label's logit.
"""

from dataclasses import dataclass

import numpy as np
import torch

from textgraph_core.arrays import Floats
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.models.classifier import Classifier
from textgraph_core.models.steps import INPUT, POOLING, first_named, recording, state_steps

MOST_LABELS = 6  # the document's likeliest


@dataclass(frozen=True)
class Leanings:
    words: list[str]  # (W,) the text's distinct words
    labels: list[str]  # (K,)
    # (1 + rounds, W, K) in logits, less their mean over the labels. A word's nodes are added up.
    pushes: Floats

    def after(self, rounds: int) -> dict[str, tuple[str, float]]:
        """Each word's label and push."""
        pushes = self.pushes[rounds]
        best = pushes.argmax(axis=1).tolist()
        return {
            w: (self.labels[k], float(pushes[i, k]))
            for i, (w, k) in enumerate(zip(self.words, best, strict=True))
        }


@torch.enable_grad()
def leanings(classifier: Classifier, text: str, edits: Edits = NO_EDITS) -> Leanings:
    """For a model with a graph for each document."""
    model, documents = classifier.model, classifier.encode([text], edits)
    batch = model.batch(documents, edits)
    with torch.no_grad(), recording() as steps:
        likeliest = model(batch).logits[0].argsort(descending=True)[:MOST_LABELS]
    states, pooling = state_steps(steps), first_named(steps, POOLING)

    # The logits are linear in the pooled vector, once its deviation is held fixed.
    document = pooling.value.clone().requires_grad_()
    with recording({steps.index(pooling): document}):
        logits = model(batch).logits[0] / classifier.temperature
    slopes = torch.cat(
        [torch.autograd.grad(logits[k], document, retain_graph=True)[0] for k in likeliest]
    )
    slopes = slopes - slopes.mean(dim=0)  # (K, d)

    pushes = np.zeros((len(states), len(documents.words), len(likeliest)), np.float32)
    for rounds, state in enumerate(states):
        with torch.no_grad(), recording({steps.index(states[-1]): state.value}) as cut_short:
            model(batch)
        pooled = first_named(cut_short, POOLING).detail
        shares = pooled.weight[:, None] * pooled.states
        if pooled.largest is not None:  # each dimension's maximum goes to the nodes that have it
            wins = pooled.states == pooled.largest
            shares = shares + wins * pooled.largest / wins.sum(dim=0).clamp(min=1)
        np.add.at(pushes[rounds], batch.node_word, (shares @ slopes.T).numpy())
    return Leanings(documents.words, [classifier.labels[k] for k in likeliest], pushes)


@torch.no_grad()
def rounds_of(classifier: Classifier, text: str) -> int:
    """How many rounds of message passing there are to show: none, unless the steps are named."""
    with recording() as steps:
        classifier.logits([text])
    return len(state_steps(steps)) - 1 if {INPUT, POOLING} <= {one.name for one in steps} else 0
