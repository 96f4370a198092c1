"""A new label from a handful of examples, by class centres and without training."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import torch

from textgraph_core.data.dataset import Dataset
from textgraph_core.data.records import now
from textgraph_core.data.splits import copy_keys
from textgraph_core.errors import TextGraphError
from textgraph_core.models.classifier import Classifier
from textgraph_core.runs.records import new_id
from textgraph_core.runs.run import Run
from textgraph_core.runs.scoring import scored_run
from textgraph_core.text.statistics import word_profiles
from textgraph_core.translation import Phrase

MIN_EXAMPLES = 3
EXAMPLES_PER_CENTRE = 100


def add_label(run: Run, dataset: Dataset, label: str, examples: Sequence[str]) -> Run:
    """A new run that also knows `label`. `dataset` is the one that `run` was trained on."""
    base, label = run.predictor, label.strip()
    examples = list(dict.fromkeys(text.strip() for text in examples if text.strip()))
    if not isinstance(base, Classifier):
        raise TextGraphError("A label can be added to a single model, not to an ensemble.")
    if not label or label.casefold() in map(str.casefold, base.labels):
        raise TextGraphError("The new label needs a name that the run does not use yet.")
    if len(examples) < MIN_EXAMPLES:
        raise TextGraphError(
            "Give at least {min_examples} different examples of the new label.",
            min_examples=MIN_EXAMPLES,
        )
    test_texts = dataset.frame.text.iloc[dataset.rows("test")]
    if copy_keys(pd.Series(examples)).isin(copy_keys(test_texts)).any():
        raise TextGraphError(
            "One of the examples is a test document, which would flatter the score."
        )

    centres = base.centres
    if centres is None:
        train = dataset.frame.iloc[dataset.rows("train")].sample(frac=1, random_state=0)
        groups = (train.text[train.label == old].head(EXAMPLES_PER_CENTRE) for old in base.labels)
        centres = torch.stack([class_centre(base, group.tolist()) for group in groups])
    centres = torch.cat([centres, class_centre(base, examples)[None]])
    extended = replace(
        base, labels=[*base.labels, label], centres=centres, is_calibrated=False, fold_logits=None
    )
    changes = {
        "id": new_id(run.info.model),
        "name": f"{run.info.name} + {label}",
        "created": now(),
        "sweep": None,
        "classes": [],
        "labels": extended.labels,
        "added_labels": [*run.info.added_labels, label],
        "notes": [
            *run.info.notes,
            Phrase(
                "The label {label!r} was added from {count} examples, without training.",
                label=label,
                count=len(examples),
            ),
        ],
    }
    scored = scored_run(run.info.model_copy(update=changes), extended, dataset)
    return replace(scored, examples=run.examples | dict.fromkeys(examples, label))


def class_centre(classifier: Classifier, texts: list[str]) -> torch.Tensor:
    """The direction that the texts share.

    It is taken over words and their vectors, since a model's own document vector keeps little of
    what it was never taught to tell apart.

    A mean of few examples is long from their noise alone, and would lose to the centres of many. So
    its length is estimated from the products of different examples, in which the noise cancels.
    """
    points = word_profiles(classifier.encode(texts))
    total, count = points.sum(axis=0), len(points)
    plain = float(total @ total) / count**2
    shared = (
        (total @ total - np.square(points).sum()) / (count * (count - 1)) if count > 1 else plain
    )
    return torch.from_numpy(
        total / count / np.sqrt(max(float(shared), plain / 4, 1e-12), dtype=np.float32)
    )
