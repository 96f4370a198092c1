"""What the benchmarks share: their options, their data and the page that they write to."""

import argparse
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from textgraph_core.data.dataset import Dataset
from textgraph_core.data.loading import load_dataset

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "results.md"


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


def write_table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, and put it between the page's comments <!-- name --> and <!-- end -->."""
    table = "\n".join(
        f"| {' | '.join(map(str, row))} |" for row in [header, ["---"] * len(header), *rows]
    )
    print(table, end="\n\n", flush=True)
    marked = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    page = marked.sub(
        lambda found: f"{found[1]}{table}\n{found[2]}", PAGE.read_text(encoding="utf-8")
    )
    PAGE.write_text(page, encoding="utf-8")
