"""From parsed arguments to the library's objects."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from tqdm import tqdm

from textgraph_core.data.dataset import Dataset
from textgraph_core.data.downloading import Progress
from textgraph_core.data.giving_back import SUFFIXES
from textgraph_core.data.loading import load_dataset
from textgraph_core.data.table import ReadOptions
from textgraph_core.errors import TextGraphError
from textgraph_core.models import MODELS, entry_of
from textgraph_core.runs.records import Request
from textgraph_core.settings import Group, Option
from textgraph_core.translation import Phrase, joined

Result = tuple[Any, str]  # for --json, and for people
_SETTING = "setting:"


def add_setting_options(parser: argparse.ArgumentParser, model: str) -> None:
    settings = entry_of(model).settings
    groups = {
        group: parser.add_argument_group(f"{model}: {group.value.lower()} settings")
        for group in Group
    }
    for name, option in settings.options().items():
        automatic = (
            "" if option.automatic is None else f" {option.automatic:g} chooses by the data."
        )
        paper = settings.PAPER.get(name, option.default)
        defaults = f"{option.default}" + f"; with --paper, {paper}" * (paper != option.default)
        meaning = f"{option.meaning}{automatic} Default: {defaults}.".replace("%", "%%")
        _add_setting(groups[option.group], option, meaning)


def add_every_setting(parser: argparse.ArgumentParser) -> None:
    """Those of all models, unlisted."""
    options = {n: o for entry in MODELS.values() for n, o in entry.settings.options().items()}
    for option in options.values():
        _add_setting(parser, option, argparse.SUPPRESS)


def _add_setting(parser: argparse._ActionsContainer, option: Option, meaning: str) -> None:
    kind: dict[str, Any] = {
        "type": type(option.default),
        "metavar": "|".join(option.offered) or "X",
    }
    if isinstance(option.default, bool):
        kind = {"action": argparse.BooleanOptionalAction}
    flag = f"--{option.name.replace('_', '-')}"
    parser.add_argument(flag, dest=_SETTING + option.name, help=meaning, **kind)


def settings_from(arguments: argparse.Namespace) -> dict[str, Any]:
    return {
        name.removeprefix(_SETTING): value
        for name, value in vars(arguments).items()
        if name.startswith(_SETTING) and value is not None
    }


def request_from(arguments: argparse.Namespace, **more: Any) -> Request:
    return Request(
        model=arguments.model,
        settings=settings_from(arguments),
        paper=arguments.paper,
        device=arguments.device,
        **more,
    )


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    given = {field.name: getattr(arguments, field.name, None) for field in fields(ReadOptions)}
    if given["delimiter"] in ("tab", "\\t"):
        given["delimiter"] = "\t"
    return {name: value for name, value in given.items() if value is not None}


def output_path(arguments: argparse.Namespace, suffixes: Sequence[str] = SUFFIXES) -> Path | None:
    """Checked before any long work."""
    if not arguments.output:
        return None
    output = Path(arguments.output)
    if output.exists() or output.suffix.lower() not in suffixes:
        raise TextGraphError(
            "--output must name a {names} file that does not exist yet.",
            names=joined(suffixes, Phrase(" or ", context="in a list")),
        )
    if not output.parent.is_dir():
        raise TextGraphError("There is no folder {parent} to write into.", parent=output.parent)
    return output


def dataset_from(arguments: argparse.Namespace, data: str | None = None) -> Dataset:
    with download_bar() as progress:
        return load_dataset(
            data or arguments.data, arguments.test, progress=progress, **reading_options(arguments)
        )


@contextmanager
def download_bar() -> Iterator[Progress]:
    """A bar on standard error, which appears only if something is fetched."""
    with tqdm(total=1, desc="Fetching", bar_format="{l_bar}{bar}|", delay=0.1, leave=False) as bar:

        def advance(share: float) -> None:
            bar.update(share - bar.n)

        yield advance
