"""The command and the Python lines that train a run again."""

import shlex
import subprocess
import sys
from dataclasses import replace

import pandas as pd

from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import copy_keys
from textgraph_core.data.versions import Changes
from textgraph_core.models import entry_of
from textgraph_core.runs.records import Request, RunInfo, Value
from textgraph_core.runs.run import Run


def starts_from_paper(run: RunInfo) -> bool:
    """An ensemble has its members' recipe, but takes no --paper itself."""
    return run.recipe == "paper" and entry_of(run.model).has_paper_recipe


def changed_settings(run: RunInfo) -> dict[str, Value]:
    """Where the run differs from its recipe."""
    return entry_of(run.model).settings.create(run.settings).changed(paper=starts_from_paper(run))


def request_of(run: Run) -> Request:
    """The same training again, for another version of the dataset."""
    settings = changed_settings(run.info)
    if "members" in settings:  # reused runs belong to the old version, so their models train anew
        settings["members"] = ",".join(member.name for member in run.predictor.members)
    return Request(
        model=run.info.model,
        settings=settings,
        paper=starts_from_paper(run.info),
        seed=run.info.seed,
    )


def with_examples(changes: Changes, run: Run, dataset: Dataset) -> Changes:
    """With the examples of the run's added labels as training texts, so that those are learned."""
    if not run.examples:
        return changes
    # An example may be a document already. Then it is that document which changes its label.
    keys = copy_keys(pd.Series(list(run.examples)))
    by_key, own = dict(zip(keys, run.examples.values(), strict=True)), copy_keys(dataset.frame.text)
    found = own[dataset.frame.split != "test"].map(by_key).dropna()
    labels = dict(zip(found.index, found, strict=True))
    added = {text: run.examples[text] for text in pd.Series(list(run.examples))[~keys.isin(own)]}
    return replace(changes, labels={**labels, **changes.labels}, added={**added, **changes.added})


def command_line(run: RunInfo) -> str:
    request = Request(model=run.model, settings=changed_settings(run), paper=starts_from_paper(run))
    return command("train", run.dataset.id, request, "--seed", run.seed)


def command(name: str, dataset_id: str, request: Request, *more: object) -> str:
    parts = ["textgraph", name, dataset_id, "--model", request.model, *map(str, more)]
    parts += ["--paper"] * request.paper
    for setting, value in request.settings.items():
        flag = setting.replace("_", "-")
        if isinstance(value, bool):
            parts.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            parts += [f"--{flag}", str(value)]
    return subprocess.list2cmdline(parts) if sys.platform == "win32" else shlex.join(parts)


def python_lines(run: RunInfo) -> str:
    return (
        "from textgraph_core import Request, load_dataset, train\n\n"
        f"dataset = load_dataset({run.dataset.id!r})\n"
        f"request = Request(model={run.model!r}, seed={run.seed}, "
        f"{'paper=True, ' * starts_from_paper(run)}settings={changed_settings(run)!r})\n"
        "run = train(dataset, request)"
    )
