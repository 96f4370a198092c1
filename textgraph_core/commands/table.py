"""`textgraph table`"""

import json
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import NoReturn

from textgraph_core.commands.shared import (
    Result,
    add_setting_options,
    dataset_from,
    output_path,
    settings_from,
)
from textgraph_core.errors import TextGraphError
from textgraph_core.figures import counted
from textgraph_core.models import BASELINE, MAIN_MODELS, entry_of
from textgraph_core.reports.printed_table import SUFFIXES, PrintedTable
from textgraph_core.reports.table import score_table, sizes_table, table
from textgraph_core.runs.records import Request
from textgraph_core.runs.workspace import Workspace
from textgraph_core.text.cache import Cache, key_of
from textgraph_core.trainers.jobs import JobQueue
from textgraph_core.trainers.sweeps import option_of, parse_values, usual_values
from textgraph_core.trainers.table_rows import PDGCN_TABLES, SIZES_TABLE, varied, with_recipes
from textgraph_core.trainers.tables import plan_table, submit_table

# The hashes of the files that this command wrote. It may write over those, if nobody edited them.
WRITTEN = Cache("written_tables", most_bytes=10**6)


class _RowParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TextGraphError("In the row {prog!r}: {message}.", prog=self.prog, message=message)


def run(arguments: Namespace) -> Result:
    output, workspace = _output(arguments), Workspace()
    if arguments.test and len(arguments.data) > 1:
        raise TextGraphError("--test goes with one dataset. For several, use a split column.")
    rows = [] if arguments.pdgcn_table == SIZES_TABLE else _rows(arguments)
    datasets = [dataset_from(arguments, data) for data in arguments.data]
    if not rows:
        return _given(sizes_table(datasets), output, {}, [])

    if arguments.background:
        planned = plan_table(workspace, datasets, rows, arguments.seeds)
        waiting = submit_table(JobQueue(workspace), planned)
        scores = score_table(planned, workspace, arguments.score)
        queued = f"{counted(waiting, 'run')} will train in the background. Compare shows them."
        notes = [
            *scores.notes,
            *[f"{queued} Give this command again for the rest."] * bool(waiting),
        ]
    else:
        scores = table(datasets, rows, arguments.seeds, score=arguments.score, jobs=arguments.jobs)
        notes = scores.notes
    runs = json.loads(scores.runs.to_json(orient="records"))
    details = {"table": scores.id, "complete": scores.is_complete, "runs": runs}
    result = _given(scores, output, details, notes)
    if not (scores.is_complete or arguments.background):
        raise TextGraphError(
            "{note} The other runs are kept, and will not train again.", note=notes[0]
        )
    return result


def _given(
    printed: PrintedTable, output: Path | None, details: dict[str, object], notes: list[str]
) -> Result:
    if output:
        printed.save(output)
        WRITTEN.write({key_of(output.read_bytes()): b""})
    cells = {"header": printed.header, "rows": printed.rows, "caption": printed.caption}
    return {**cells, **details, "notes": notes}, "\n".join([repr(printed), *notes])


def _output(arguments: Namespace) -> Path | None:
    path = Path(arguments.output or "")
    if path.is_file() and WRITTEN.read([key_of(path.read_bytes())]):
        return path
    return output_path(arguments, SUFFIXES)


def _rows(arguments: Namespace) -> list[Request]:
    rows = PDGCN_TABLES[arguments.pdgcn_table].rows if arguments.pdgcn_table else []
    usual = [] if rows else [*MAIN_MODELS, BASELINE]
    rows = [*rows, *map(_row, arguments.models or usual)]
    for setting, value in settings_from(arguments).items():
        rows = varied(rows, setting, [value])
    if arguments.over:
        setting = arguments.over.replace("-", "_")
        having = (row for row in rows if setting in entry_of(row.model).settings.options())
        option = option_of(next(having, rows[0]).model, setting)
        written = " ".join(arguments.values or ())
        if not (values := parse_values(option, written) or usual_values(option)):
            raise TextGraphError("Give the values of {setting} with --values.", setting=setting)
        rows = varied(rows, setting, values)
    elif arguments.values:
        raise TextGraphError("--values needs --over, to say of which setting they are.")
    rows = with_recipes(rows, arguments.paper or arguments.both_recipes, arguments.both_recipes)
    return [row.having({}, device=arguments.device) for row in rows]


def _row(written: str) -> Request:
    """Such as "pdgcn --paper --edges none"."""
    parser = _RowParser(written, add_help=False, allow_abbrev=False)
    try:  # a backslash is part of a path on Windows
        model, *options = shlex.split(written.replace("\\", "\\\\"))
    except ValueError:
        parser.error("it must be a model's name and its options, with any quotes closed")
    parser.add_argument("--paper", action="store_true")
    parser.add_argument("--name", default="")
    add_setting_options(parser, model)
    found = parser.parse_args(options)
    return Request(model=model, settings=settings_from(found), paper=found.paper, name=found.name)
