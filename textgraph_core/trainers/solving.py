"""Fitting a model that has a solver of its own: validation chooses among its candidates."""

from collections.abc import Callable
from typing import Any

from textgraph_core.models.base import SolvedModel, TrainingData
from textgraph_core.models.stored_state import exported, restore
from textgraph_core.runs.records import Candidate
from textgraph_core.trainers.devices import DeviceChoice
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.validation import Course, StoppedError, Validation
from textgraph_core.translation import Phrase

DEVICE = DeviceChoice("cpu", Phrase("The CPU, where this model's solver runs."))


def solve_model(
    model: SolvedModel[Any, Any], data: TrainingData, validation: Validation, monitor: Monitor
) -> Course:
    """Leave `model` solved for the candidate with the lowest error; of equal ones, the last."""
    monitor.device(DEVICE)
    tried: list[Candidate] = []
    kept, lowest, state = 0, float("inf"), {}
    for number, candidate in enumerate(model.candidates):
        if monitor.should_stop():
            break
        monitor.stage(
            Phrase(
                "Trying {candidate!s}: {number:d} of {count:d}",
                candidate=str(candidate),
                number=number + 1,
                count=len(model.candidates),
            )
        )
        model.solve(data, candidate)
        score = validation.score(model, [model.batch(validation.documents)])
        tried.append(Candidate(name=str(candidate), **score.model_dump()))
        if (error := score.validation_error or 0.0) <= lowest:
            kept, lowest, state = number, error, exported(model)
    if not tried:
        raise StoppedError("Stopped before anything was fitted, so there is no run to keep.")
    restore(model, state)
    tried[kept].kept = True

    def repeat(other: Any, other_data: TrainingData, _interrupted: Callable[[], bool]) -> None:
        other.eval().solve(other_data, model.candidates[kept])

    return Course(DEVICE, repeat, candidates=tried)
