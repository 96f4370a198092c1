"""The one training loop: epochs, validation, early stopping and the best epoch."""

import copy
import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from textgraph_core.errors import TextGraphError
from textgraph_core.features.gpu_cache import freeing
from textgraph_core.models.base import AnyModel, Batch, TrainingData
from textgraph_core.models.ops.moving import move
from textgraph_core.models.steps import AGGREGATION, recording
from textgraph_core.models.stored_state import exported, restore
from textgraph_core.recipes.training import GradientSettings
from textgraph_core.runs.records import Epoch
from textgraph_core.trainers.batches import Batches
from textgraph_core.trainers.checkpoints import Checkpoints
from textgraph_core.trainers.devices import DeviceChoice, choose_device
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.steps import GradientSteps
from textgraph_core.trainers.validation import NO_EPOCH, Course, StoppedError, Validation
from textgraph_core.translation import Phrase, sentences

WATCHED_EPOCHS = 3
TRIAL_BATCHES = 6


def train_model(
    model: AnyModel,
    data: TrainingData,
    validation: Validation,
    *,
    seed: int,
    device: str,
    monitor: Monitor,
    checkpoints: Checkpoints,
) -> Course:
    """Leave `model` on the CPU at its best epoch."""
    settings: GradientSettings = model.settings
    planned = settings.planned_epochs(len(data.documents))
    choice = _device_for(model, data, device)
    monitor.device(choice)

    state = checkpoints.load()
    if state.history:  # before the move to a GPU, which lays an LSTM's weights out in one block
        restore(model, state.model)
    batches = Batches(model, validation.documents.chunks(), choice.name)
    steps = GradientSteps(model, data, choice.name, seed, planned)
    if state.history:
        steps.optimiser.restore(state.optimiser)
    state.optimiser = steps.optimiser.state
    history, patience = state.history, settings.patience_for(planned)
    watches_edges = settings.watches_edges and len(validation.targets) > 0

    def best() -> int:
        return best_epoch(history, settings, len(validation.targets))

    monitor.epochs(history, planned)
    while len(history) < planned and not monitor.should_stop():
        if history and len(history) - best() >= patience and not _edges_still_spread(history):
            break
        started = time.perf_counter()
        loss = steps.run_epoch(len(history), monitor.should_stop)
        score = validation.score(model, freeing(batches, choice.name))
        if not math.isfinite(loss + (score.validation_error or 0.0)):
            _diverged(history, monitor)
            break
        epoch = Epoch(number=len(history) + 1, loss=loss, **score.model_dump())
        epoch.edge_spread = _edge_spread(model, batches[0]) if watches_edges else None
        epoch.seconds = time.perf_counter() - started
        history.append(epoch)
        if best() == len(history):
            state.best = exported(model)
        checkpoints.save_if_due(replace(state, model=model.state_dict()))
        monitor.epochs(history, planned)

    if not history:
        raise StoppedError(NO_EPOCH)
    restore(move(model, "cpu").eval(), state.best)
    kept = best()

    def repeat(other: AnyModel, other_data: TrainingData, interrupted: Callable[[], bool]) -> None:
        other_steps = GradientSteps(other, other_data, choice.name, seed, planned)
        for number in range(kept):
            if not interrupted():
                other_steps.run_epoch(number, interrupted)
        with torch.no_grad():
            other.eval().settle()
        move(other, "cpu")

    return Course(choice, repeat, history, kept)


def best_epoch(history: list[Epoch], settings: GradientSettings, validation_documents: int) -> int:
    """The last epoch whose validation score, if there is one, is within the slack of the best."""
    errors = {epoch.number: epoch.validation_error or 0.0 for epoch in history}
    if settings.choose_by == "accuracy":
        errors = {epoch.number: 1 - (epoch.validation_accuracy or 0.0) for epoch in history}
    allowed = min(errors.values()) + settings.slack(validation_documents)
    return max(number for number, error in errors.items() if error <= allowed)


def _edges_still_spread(history: list[Epoch]) -> bool:
    watched = [e.edge_spread for e in history[-WATCHED_EPOCHS - 1 :] if e.edge_spread is not None]
    return bool((np.diff(watched) > 0).any())


@torch.no_grad()
def _edge_spread(model: AnyModel, batch: Batch) -> float:
    """The deviation of the first round's edge weights."""
    with recording() as steps:
        model(batch)
    weight = next(step.detail.weight for step in steps if step.name == AGGREGATION)
    return float(weight.std(correction=0)) if len(weight) else 0.0


def _diverged(history: list[Epoch], monitor: Monitor) -> None:
    problem = Phrase(
        "The loss stopped being a number in epoch {number:d}.", number=len(history) + 1
    )
    if not history:
        raise TextGraphError(sentences(problem, Phrase("Lower the learning rate and train again.")))
    monitor.note(
        sentences(
            problem, Phrase("The best epoch before that was kept; try a lower learning rate.")
        )
    )


def _device_for(model: AnyModel, data: TrainingData, requested: str) -> DeviceChoice:
    def trial(device: str) -> Callable[[], object]:
        size = len(data.documents)
        count = min(size, TRIAL_BATCHES * size // model.settings.steps_per_epoch(size))
        rows = np.linspace(0, size - 1, count, dtype=int)
        some = replace(data, documents=data.documents.take(rows), targets=data.targets[rows])
        return partial(GradientSteps(copy.deepcopy(model), some, device, 0, epochs=1).run_epoch, 0)

    return choose_device(requested, trial)
