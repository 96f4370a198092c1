"""What the benchmarks share: their options, their data and the page that they write to."""

import argparse
import re
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from textgraph_core import models
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.loading import load_dataset

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "results.md"
MODELS = {name: entry for name, entry in models.MODELS.items() if name != models.LESSON_MODEL}


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument(
        "--data", type=Path, help="a folder of NAME.csv.gz files to use in place of the catalogue"
    )
    return made


@cache
def dataset(name: str, folder: Path | None) -> Dataset:
    path = folder / f"{name}.csv.gz" if folder else None
    return load_dataset(path if path and path.exists() else name)


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def write_table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, and put it between the page's comments <!-- name --> and <!-- end -->.

    A cell that is None was not measured this time, and keeps what the page has in its place.
    A row that is empty even so is left out.
    """
    marked = re.compile(rf"(<!-- {name} -->\n)(.*?)(<!-- end -->)", re.DOTALL)
    page = PAGE.read_text(encoding="utf-8")
    found = marked.search(page)
    lines = [line[2:-2].split(" | ") for line in found[2].splitlines()] if found else []
    before = {line[0]: dict(zip(lines[0], line, strict=True)) for line in lines}
    filled = [
        [
            before.get(str(row[0]), {}).get(title, "") if cell is None else cell
            for title, cell in zip(header, row, strict=True)
        ]
        for row in rows
    ]
    filled = [row for row in filled if any(row[1:])]
    table = "\n".join(
        f"| {' | '.join(map(str, row))} |" for row in [header, ["---"] * len(header), *filled]
    )
    print(table, end="\n\n", flush=True)
    PAGE.write_text(marked.sub(lambda at: f"{at[1]}{table}\n{at[3]}", page), encoding="utf-8")
