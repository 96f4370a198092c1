"""From a request to a scored run. The app, the command line and Python all train through here."""

import time
from dataclasses import asdict
from functools import partial

from textgraph_core.builders.settings import GraphSettings
from textgraph_core.data.dataset import Dataset
from textgraph_core.errors import TextGraphError
from textgraph_core.features.word_lists import entries_of
from textgraph_core.models import MODELS, entry_of, with_recipe
from textgraph_core.models.classifier import UNCALIBRATED, Predictor
from textgraph_core.models.ensemble import Ensemble
from textgraph_core.models.run_names import in_words
from textgraph_core.recipes.ensemble import EnsembleSettings
from textgraph_core.recipes.training import ModelSettings
from textgraph_core.runs.records import Request, RunInfo, new_id
from textgraph_core.runs.run import Run
from textgraph_core.runs.scoring import scored_run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.calibration import calibrated
from textgraph_core.trainers.checkpoints import Checkpoints
from textgraph_core.trainers.fitting import Fitted, fit_classifier
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.translation import Phrase, clauses

NAMED_SETTINGS = 3


def settings_of(request: Request) -> ModelSettings:
    """The request's settings, on top of its recipe."""
    if not 0 <= request.seed < 2**32:
        raise TextGraphError("The seed must be a whole number from 0 to 4294967295.")
    kind, values = entry_of(request.model).settings, dict(request.settings)
    # Asking for a k is asking for the kNN graph, and likewise for a window.
    if issubclass(kind, GraphSettings) and ("k" in values) != ("window" in values):
        values.setdefault("graph", "knn" if "k" in values else "window")
    if request.paper and not kind.PAPER:
        raise TextGraphError(
            "{model} has no source, so there is no recipe of one to start from.",
            model=request.model,
        )
    return kind.create(values, paper=request.paper)


def checked_settings(request: Request) -> ModelSettings:
    """`settings_of`, for a request that can be trained on this computer."""
    settings = settings_of(request)
    if isinstance(settings, GraphSettings):
        settings.builder.check()
    entries_of(settings.dictionary)
    entries_of(settings.stop_words)
    return settings


def default_name(request: Request) -> str:
    """Such as "TextING, window 5". It names what differs from the recipe."""
    changed = settings_of(request).changed(paper=request.paper)
    shown = [
        name for name in request.settings if name in changed and name not in ("vectors", "members")
    ]
    parts = [entry_of(request.model).title]
    parts += [in_words(name, changed[name]) for name in shown[:NAMED_SETTINGS]]
    if len(shown) > NAMED_SETTINGS:
        parts.append(Phrase("{count:d} more", count=len(shown) - NAMED_SETTINGS))
    return clauses(*parts, Phrase("seed {seed:d}", seed=request.seed) * bool(request.seed))


def title_of(request: Request) -> str:
    return with_recipe(request.name or default_name(request), request.model, request.recipe)


def train(
    dataset: Dataset,
    request: Request,
    monitor: Monitor | None = None,
    workspace: Workspace | None = None,
    run_id: str | None = None,
) -> Run:
    """Train and score, but save nothing. `workspace` is where an ensemble finds runs to reuse."""
    started = time.perf_counter()
    monitor = monitor or Monitor()
    settings = checked_settings(request)

    def fit(name: str, chosen: ModelSettings, number: int = 0) -> Fitted:
        folder = monitor.checkpoint_folder
        checkpoints = Checkpoints(folder / f"checkpoint-{number}.safetensors" if folder else None)
        return fit_classifier(name, chosen, dataset, request, monitor, checkpoints)

    predictor: Predictor
    if isinstance(settings, EnsembleSettings):
        names = settings.member_names
        fitted = [
            member
            for name in names
            if name not in MODELS
            for member in _reused(name, dataset, workspace or Workspace())
        ]
        new = [name for name in names if name in MODELS]
        for number, name in enumerate(new):
            if fitted and monitor.should_stop():
                break
            monitor.member(
                Phrase(
                    "{title}, member {number:d} of {count:d}",
                    title=entry_of(name).title,
                    number=number + 1,
                    count=len(new),
                )
            )
            fitted.append(fit(name, settings.for_member(entry_of(name).settings), number))
        voters = Ensemble([member.classifier for member in fitted]).members  # checks their labels
        predictor = Ensemble(calibrated(voters, dataset))
    else:
        fitted = [fit(request.model, settings)]
        predictor = fitted[0].classifier
    if stopped := monitor.should_stop():
        monitor.note(Phrase("Stopped early by the user. The best result until then was kept."))
    if not predictor.calibrated and not request.sweep:
        monitor.note(UNCALIBRATED)

    monitor.stage(Phrase("Scoring"))
    courses = [member.course for member in fitted if member.course]
    own = courses[0] if len(fitted) == 1 else None  # an ensemble has no curve of its own
    recipes = {member.recipe for member in fitted}
    info = RunInfo(
        id=run_id or new_id(request.model),
        name=request.name or default_name(request),
        model=request.model,
        recipe=recipes.pop() if len(recipes) == 1 else "mixed",
        settings=asdict(settings),
        seed=request.seed,
        sweep=request.sweep,
        labels=predictor.labels,
        dataset=dataset.reference,
        history=own.history if own else [],
        best_epoch=own.best_epoch if own else 0,
        candidates=own.candidates if own else [],
        stopped=stopped,
        epochs=sum(len(course.history) for course in courses),
        device=courses[-1].device.reason if courses else "",
        vectors=next((member.vectors for member in fitted if member.vectors), ""),
        encoder=next((one.encoder.describe() for one in predictor.members if one.encoder), ""),
        notes=list(monitor.notes),
    )
    run = scored_run(info, predictor, dataset, partial(monitor.advance, Phrase("Scoring")))
    # A resumed job's earlier epochs ran in another process.
    run.info.seconds = max(
        time.perf_counter() - started, sum(e.seconds for c in courses for e in c.history)
    )
    return run


def _reused(run_id: str, dataset: Dataset, workspace: Workspace) -> list[Fitted]:
    run = workspace.run(run_id)
    if run.info.dataset.split_hash != dataset.reference.split_hash:
        raise TextGraphError(
            "The run {name!r} has another split, so the ensemble would be tested on documents "
            "that this member was trained on.",
            name=run.info.name,
        )
    return [Fitted(member, run.info.recipe, run.info.vectors) for member in run.predictor.members]
