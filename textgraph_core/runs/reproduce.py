"""The command and the Python lines that train a run again."""

import shlex
import subprocess
import sys

from textgraph_core.models import model_class
from textgraph_core.runs.records import Request, RunInfo, Value
from textgraph_core.runs.run import Run


def changed_settings(run: RunInfo) -> dict[str, Value]:
    return model_class(run.model).Settings.create(run.settings).changed()


def request_of(run: Run) -> Request:
    """The same training again, for another version of the dataset."""
    settings = changed_settings(run.info)
    if "members" in settings:  # reused runs belong to the old version, so their models train anew
        settings["members"] = ",".join(member.name for member in run.predictor.members)
    return Request(model=run.info.model, settings=settings, seed=run.info.seed)


def command_line(run: RunInfo) -> str:
    parts = ["textgraph", "train", run.dataset.id, "--model", run.model, "--seed", str(run.seed)]
    for name, value in changed_settings(run).items():
        flag = name.replace("_", "-")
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
        f"settings={changed_settings(run)!r})\n"
        "run = train(dataset, request)"
    )
