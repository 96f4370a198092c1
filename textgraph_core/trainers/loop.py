"""The one training loop: epochs, validation, early stopping and the best epoch."""

import copy
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from textgraph_core.arrays import Ints
from textgraph_core.errors import TextGraphError
from textgraph_core.models.base import AnyModel, Batch, SolvedModel, TrainingData
from textgraph_core.models.temperature import ENOUGH_ANSWERS, fit_temperature
from textgraph_core.runs.records import Epoch
from textgraph_core.text.vocabulary import Documents
from textgraph_core.trainers.checkpoints import Checkpoints
from textgraph_core.trainers.devices import DeviceChoice, choose_device, move
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.steps import GradientSteps

# Midway, while steps are large, validation often gets worse for several epochs before it recovers.
MIN_PATIENCE = 10
WATCHED_EPOCHS = 3
ERROR_SPREAD = 0.4  # roughly, of the change in one document's error from one epoch to another


class StoppedError(TextGraphError):
    """The user stopped the job before there was an epoch to keep."""


@dataclass(frozen=True)
class Validation:
    documents: Documents
    targets: Ints


@dataclass(frozen=True)
class Course:
    """How a model was trained: all that it takes to train another in the same way."""

    seed: int
    device: DeviceChoice
    planned: int  # the epochs that the step size's schedule spans
    kept: int  # the epoch that validation chose


def train_model(
    model: AnyModel,
    data: TrainingData,
    validation: Validation,
    *,
    seed: int,
    device: str,
    monitor: Monitor,
    checkpoints: Checkpoints,
) -> tuple[list[Epoch], Course]:
    """Leave `model` on the CPU at its best epoch."""
    planned = model.settings.epochs or model.planned_epochs(len(data.documents))
    choice = _device_for(model, data, device)
    monitor.device(choice)

    batches: list[Batch] = []
    steps = None
    if not isinstance(model, SolvedModel):
        batches = move([model.batch(part) for part in validation.documents.chunks()], choice.name)
        steps = GradientSteps(model, data, choice.name, seed, planned)
    state = checkpoints.load()
    if steps:
        if state.history:
            model.restore(state.model)
            steps.optimiser.restore(state.optimiser)
        state.optimiser = steps.optimiser.state
    history = state.history
    patience = getattr(model.settings, "patience", planned) or max(MIN_PATIENCE, planned // 2)
    slack = _slack(model, len(validation.targets))

    monitor.epochs(history, planned)
    while len(history) < planned and not monitor.should_stop():
        if _stalled(history, patience, slack):
            break
        started = time.perf_counter()
        if isinstance(model, SolvedModel):
            model.solve(data, len(history))
            loss, batches = None, [model.batch(validation.documents)]
        else:
            assert steps
            loss = steps.run_epoch(len(history), monitor.should_stop)
        epoch = _validate(model, batches, torch.from_numpy(validation.targets), len(history) + 1)
        if not math.isfinite((loss or 0.0) + (epoch.validation_error or 0.0)):
            _diverged(history, monitor)
            break
        seconds = time.perf_counter() - started
        history.append(epoch.model_copy(update={"loss": loss, "seconds": seconds}))
        if best_epoch(history, slack) == len(history):
            state.best = model.exported()
        checkpoints.save_if_due(replace(state, model=model.state_dict()))
        monitor.epochs(history, planned)

    if not history:
        raise StoppedError("Stopped before the first epoch, so there is no run to keep.")
    move(model, "cpu").eval().restore(state.best)
    return history, Course(seed, choice, planned, best_epoch(history, slack))


def repeat_course(
    model: AnyModel, data: TrainingData, course: Course, interrupted: Callable[[], bool]
) -> None:
    """Train straight to the epoch that another model kept, with no validation."""
    if isinstance(model, SolvedModel):
        model.solve(data, course.kept - 1)
    else:
        steps = GradientSteps(model, data, course.device.name, course.seed, course.planned)
        for epoch in range(course.kept):
            if not interrupted():
                steps.run_epoch(epoch, interrupted)
    with torch.no_grad():
        model.eval().settle()
    move(model, "cpu")


def best_epoch(history: list[Epoch], slack: float) -> int:
    """The last epoch whose validation error, if there is one, is within `slack` of the lowest."""
    errors = {epoch.number: epoch.validation_error or 0.0 for epoch in history}
    allowed = min(errors.values()) + slack
    return max(number for number, error in errors.items() if error <= allowed)


def _slack(model: AnyModel, documents: int) -> float:
    """The lead in validation error that an earlier epoch needs: about one standard error.

    As the step size falls, later epochs are the better bet, and a smaller lead is mostly noise.
    """
    settles = model.USUALLY_BEST_LAST and getattr(model.settings, "schedule", None) == "decay"
    return ERROR_SPREAD / math.sqrt(max(documents, 1)) if settles else 0.0


def _stalled(history: list[Epoch], patience: int, slack: float) -> bool:
    if not history or len(history) - best_epoch(history, slack) < patience:
        return False
    watched = [e.edge_spread for e in history[-WATCHED_EPOCHS - 1 :] if e.edge_spread is not None]
    # kNN-SGC's source also waits until the spread of the edge weights has stopped growing.
    return bool((np.diff(watched) <= 0).all())


@torch.no_grad()
def _validate(model: AnyModel, batches: list[Batch], targets: Tensor, number: int) -> Epoch:
    model.eval().settle()
    if not len(targets):
        return Epoch(number=number)
    logits = torch.cat([model(batch).logits for batch in batches]).cpu()
    if len(targets) >= ENOUGH_ANSWERS and logits.isfinite().all():
        logits = logits / fit_temperature(logits, targets)
    return Epoch(
        number=number,
        validation_accuracy=float((logits.argmax(dim=1) == targets).float().mean()),
        validation_error=_brier_score(logits, targets),
        edge_spread=model.edge_spread(batches[0]),
    )


def _brier_score(logits: Tensor, targets: Tensor) -> float:
    """The mean squared error of the probabilities.

    It follows accuracy closely, but moves smoothly on a small validation split. Unlike the loss, it
    is not ruled by a few confident mistakes.
    """
    error = logits.softmax(dim=1) - F.one_hot(targets, logits.shape[1])
    return float(error.square().sum(dim=1).mean())


def _diverged(history: list[Epoch], monitor: Monitor) -> None:
    problem = f"The loss stopped being a number in epoch {len(history) + 1}."
    if not history:
        raise TextGraphError(f"{problem} Lower the learning rate and train again.")
    monitor.note(f"{problem} The best epoch before that was kept; try a lower learning rate.")


def _device_for(model: AnyModel, data: TrainingData, requested: str) -> DeviceChoice:
    if isinstance(model, SolvedModel):
        return DeviceChoice("cpu", "The CPU, where this model's solver runs.")

    def trial_step(device: str) -> None:
        rows = np.arange(min(4, len(data.documents)))
        few = replace(data, documents=data.documents.take(rows), targets=data.targets[rows])
        GradientSteps(copy.deepcopy(model), few, device, seed=0, epochs=1).run_epoch(0)

    return choose_device(requested, trial_step)
