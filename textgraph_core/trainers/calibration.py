"""Calibrating a trained classifier, on answers for documents that it did not train on.

A small validation split gives too few. Then the same training is repeated without one fold of the
training split at a time, and each repetition answers for its fold.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import torch

from textgraph_core.arrays import Ints
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import fold_numbers
from textgraph_core.models.classifier import Classifier, shared_fold_rows
from textgraph_core.models.temperature import ENOUGH_ANSWERS, fit_temperature
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.preparation import NoWordsError, set_up
from textgraph_core.trainers.validation import Course, StoppedError
from textgraph_core.translation import Phrase

FOLDS, FEWEST_FOLDS = 5, 3
# With fewer answers, a temperature still curbs false certainty, but is too rough to vouch for.
FEWEST_ANSWERS = 30


class _Quiet(Monitor):
    """A fold is one stage, whatever it takes. It can still be stopped."""

    def __init__(self, outer: Monitor) -> None:
        super().__init__()
        self.outer = outer

    def should_stop(self) -> bool:
        return self.outer.should_stop()


def fold_logits(
    classifier: Classifier, course: Course, dataset: Dataset, seed: int, monitor: Monitor
) -> pd.DataFrame | None:
    """Logits for some training rows, each from a model that was trained without that row."""
    frame, parts = dataset.frame, []
    # The validation rows stand in for the fold, so that the repetition has nearly as much to learn.
    learned = (frame.split == "validation") & frame.label.isin(classifier.labels)
    folds = list(_folds(dataset, ENOUGH_ANSWERS - int(learned.sum())))
    for number, rows in enumerate(folds, 1):
        if monitor.should_stop():
            break
        monitor.stage(
            Phrase("Calibrating, fold {number} of {count}", number=number, count=len(folds))
        )
        split = frame.split.mask(learned, "train").mask(frame.index.isin(rows), "validation")
        without = replace(dataset, frame=frame.assign(split=split))
        try:
            other, data, _ = set_up(
                classifier.name,
                classifier.model.settings,
                without,
                seed,
                _Quiet(monitor),
                course.device.name,
                like=classifier,
            )
        except (NoWordsError, StoppedError):
            continue
        course.repeat(other.model, data, monitor.should_stop)
        logits = other.logits(frame.text[rows].tolist())
        if logits.isfinite().all():
            parts.append(pd.DataFrame(logits.numpy(), rows))
    return pd.concat(parts) if parts and not monitor.should_stop() else None


def calibrated(members: Sequence[Classifier], dataset: Dataset) -> list[Classifier]:
    """The members, with their temperatures scaled alike so that their mean is calibrated.

    A mean of calibrated members is too unsure: it is right more often than they are.
    """
    frame, labels = dataset.frame, pd.Index(members[0].labels)
    validation = frame[(frame.split == "validation") & frame.label.isin(labels)]
    rows = shared_fold_rows(members)
    # An added label has no answers to be calibrated on.
    has_added = any(member.centres is not None for member in members)
    if has_added or (not rows and len(validation) < ENOUGH_ANSWERS):
        return list(members)
    texts = members[0].split(validation.text.tolist())
    logits = [torch.cat([member.logits(texts), member.fold_answers(rows)]) for member in members]
    targets = labels.get_indexer(pd.Index([*validation.label, *frame.label[rows]]))
    factor = fit_temperature(torch.stack(logits), torch.from_numpy(targets))
    enough = len(targets) >= FEWEST_ANSWERS
    return [
        replace(member, temperature=member.temperature * factor, is_calibrated=enough)
        for member in members
    ]


def _folds(dataset: Dataset, wanted: int) -> Iterator[Ints]:
    """The rows of as few folds as give `wanted` answers, or of all folds."""
    train = dataset.frame[dataset.frame.split == "train"]
    if wanted <= 0:
        return
    one_will_do = len(train) // wanted >= FEWEST_FOLDS
    numbers = fold_numbers(train, min(FOLDS, len(train) // wanted) if one_will_do else FOLDS)
    for fold in range(1 if one_will_do else FOLDS):
        rows = np.asarray(train.index[numbers == fold])
        if wanted > 0 and len(rows):
            wanted -= len(rows)
            yield rows
