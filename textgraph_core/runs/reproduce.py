"""The command and the Python lines that train a run again."""

import shlex

from textgraph_core.models import MODELS, model_class
from textgraph_core.runs.records import Request, RunInfo, Value
from textgraph_core.runs.run import read_info
from textgraph_core.runs.workspace import Workspace


def changed_settings(run: RunInfo) -> dict[str, Value]:
    return model_class(run.model).Settings.create(run.settings).changed()


def request_of(run: RunInfo) -> Request:
    """The same training again, for another version of the dataset."""
    settings = changed_settings(run)
    if "members" in settings:  # reused runs belong to the old version, so their models train anew
        members = (name.strip() for name in str(settings["members"]).split(","))
        settings["members"] = ",".join(
            name if name in MODELS else _model_in(name) for name in members
        )
    return Request(model=run.model, settings=settings, seed=run.seed)


def _model_in(run_id: str) -> str:
    return read_info(Workspace().find("run", run_id)).model


def command_line(run: RunInfo) -> str:
    parts = ["textgraph train", run.dataset.id, "--model", run.model, "--seed", str(run.seed)]
    for name, value in changed_settings(run).items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            parts.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            parts += [f"--{flag}", shlex.quote(str(value))]
    return " ".join(parts)


def python_lines(run: RunInfo) -> str:
    return (
        "from textgraph_core import Request, load_dataset, train\n\n"
        f"dataset = load_dataset({run.dataset.id!r})\n"
        f"request = Request(model={run.model!r}, seed={run.seed}, "
        f"settings={changed_settings(run)!r})\n"
        "run = train(dataset, request)"
    )
