"""One run as a single HTML file, for someone who will never open the app."""

from collections import Counter
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any

from textgraph_core.analysis.attribution import explain
from textgraph_core.analysis.comparison import compare_pair, has_fair_baseline, wilson_interval
from textgraph_core.analysis.error_signs import SIGNS, error_signs
from textgraph_core.analysis.predictions import held_out_predictions
from textgraph_core.analysis.similar import TrainingIndex
from textgraph_core.data.dataset import Dataset
from textgraph_core.errors import TextGraphError
from textgraph_core.models import BASELINE, entry_of
from textgraph_core.pictures.charts import confusion_figure
from textgraph_core.pictures.graphs import RunOrId, document_graph
from textgraph_core.pictures.markup import rendered
from textgraph_core.reports.cards import deciding, inline
from textgraph_core.reports.sweep import SweepOutcome, outcome_of
from textgraph_core.runs.records import Request
from textgraph_core.runs.reproduce import command, command_line
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.storage import suffix_of
from textgraph_core.trainers.sweeps import GRAPH_TEST, sweeps
from textgraph_core.trainers.training import settings_of, train
from textgraph_core.translation import Phrase

ERRORS, CONFUSIONS, LABELS, DRAWN_WORDS = 4, 5, 12, 24


def report(
    run: RunOrId, path: str | PathLike[str], *, texts: bool = True, dataset: Dataset | None = None
) -> None:
    """Write the report as .html. `dataset` is the run's, if that is not in the workspace."""
    suffix_of(path, [".html"])
    workspace = Workspace()
    Path(path).write_bytes(report_html(workspace, workspace.open_run(run), texts, dataset))


def report_html(
    workspace: Workspace, run: Run, texts: bool, dataset: Dataset | None = None
) -> bytes:
    """Without `texts` it holds no word of any document."""
    info, scores = run.info, run.info.scores
    if dataset and dataset.info.hash != info.dataset.hash:
        raise TextGraphError("That is not the dataset which this run was trained on.")
    dataset = dataset or workspace.dataset_of(info)
    baseline = _baseline(workspace, run, dataset) if dataset and info.model != BASELINE else None
    tested = _graph_test(workspace, run, dataset) if dataset else None
    mistakes = Counter({(a, b): count for a, b, count in scores.confusion if a != b})
    commands = [command_line(one.info) for one in (run, baseline) if one]
    if tested:
        sweep = tested.sweep
        over = ["--over", GRAPH_TEST, "--values", *sweep.values, "--seeds", sweep.seeds]
        commands.append(command("sweep", sweep.dataset, sweep.request, *over))
    errors = _errors(run, dataset, mistakes) if dataset and texts else []
    html = rendered(
        "report.html",
        today=date.today(),
        run=info,
        entry=entry_of(info.model),
        calibrated=run.predictor.calibrated,
        dataset=dataset and dataset.info,
        split=dataset and _split(dataset),
        scored=[
            (one.info, wilson_interval(one.info.scores.accuracy, one.info.scores.documents))
            for one in (run, baseline)
            if one
        ],
        pair=compare_pair(run, baseline, dataset) if dataset and baseline and info.test else None,
        has_graph=GRAPH_TEST in info.settings,
        tested=tested,
        wrong=mistakes.total(),
        mistakes=mistakes.most_common(CONFUSIONS),
        matrix=inline(confusion_figure(info, ".svg")),
        texts=texts,
        errors=errors,
        commands=commands,
    )
    return html.encode(errors="replace")


def _split(dataset: Dataset) -> list[tuple[str, list[int]]]:
    """Training, validation and test documents: of the largest labels, of the rest, and of all."""
    frame = dataset.frame[dataset.frame.label != ""]
    counts = frame.groupby(["label", "split"]).size().unstack(fill_value=0)
    counts = counts.reindex(columns=["train", "validation", "test"], fill_value=0)
    counts = counts.loc[counts.sum(axis=1).sort_values(ascending=False, kind="stable").index]
    shown = len(counts) if len(counts) <= LABELS + 1 else LABELS
    rows = [(str(label), row.tolist()) for label, row in counts[:shown].iterrows()]
    if rest := len(counts) - shown:
        rows.append((Phrase("{rest:,} other labels", rest=rest), counts[shown:].sum().tolist()))
    return [*rows, (Phrase("All"), counts.sum().tolist())]


def _baseline(workspace: Workspace, run: Run, dataset: Dataset) -> Run:
    """A stored one, or else one that is trained now, which takes seconds, and is not kept."""
    for info in workspace.runs():
        is_plain = has_fair_baseline([info]) and not (info.stopped or info.added_labels)
        if is_plain and info.dataset.hash == run.info.dataset.hash:
            return workspace.run(info.id)
    return train(dataset, Request(model=BASELINE, calibrate=False))


def _graph_test(workspace: Workspace, run: Run, dataset: Dataset) -> SweepOutcome | None:
    """The newest finished one of this model and dataset; with the run's very settings, if any."""
    tests = [
        sweep
        for sweep in sweeps(workspace)
        if sweep.is_graph_test
        and (sweep.dataset, sweep.request.model) == (dataset.info.id, run.info.model)
    ]
    tests.sort(key=lambda sweep: vars(settings_of(sweep.request)) != run.info.settings)
    return next(filter(None, (outcome_of(sweep, workspace, dataset) for sweep in tests)), None)


def _errors(run: Run, dataset: Dataset, mistakes: Counter[tuple[str, str]]) -> list[dict[str, Any]]:
    """The most confident error of each main confusion, and then the next of each."""
    held_out = held_out_predictions(run, dataset, run.info.scored_split)
    wrong = held_out[held_out.wrong].sort_values("confidence", ascending=False, kind="stable")
    if wrong.empty:
        return []
    signs = error_signs(wrong, run, dataset, TrainingIndex.of(dataset), others=[])
    ranked = wrong.assign(
        turn=wrong.groupby(["label", "predicted"]).cumcount(),
        rarity=[-mistakes[pair] for pair in zip(wrong.label, wrong.predicted, strict=True)],
    )
    errors = []
    for row, error in ranked.sort_values(["turn", "rarity"], kind="stable")[:ERRORS].iterrows():
        found = explain(run.predictor, error.text, given=error.label)
        picture = document_graph(error.text, run, label=error.label, words=DRAWN_WORDS)
        errors.append(
            {
                "row": row,
                "text": error.text,
                "found": found,
                "deciding": deciding(found),
                "signs": {
                    name: SIGNS[name] for name in SIGNS if name in signs and signs.at[row, name]
                },
                "figure": inline(picture.file(".svg")),
            }
        )
    return errors
