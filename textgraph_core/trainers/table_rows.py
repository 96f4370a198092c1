"""The rows of a table: each is a model with a recipe and settings."""

from collections.abc import Sequence
from typing import NamedTuple

from textgraph_core.errors import TextGraphError
from textgraph_core.models import entry_of, with_recipe
from textgraph_core.models.run_names import in_words
from textgraph_core.runs.records import Request, Value
from textgraph_core.translation import Phrase, clauses


class PaperTable(NamedTuple):
    about: str
    rows: list[Request]


def _row(model: str, name: str = "", **settings: Value) -> Request:
    return Request(model=model, name=name, settings=settings)


# Those of the PDGCN paper, by their numbers. Its table 4 is of graph sizes, and trains nothing.
PDGCN_TABLES = {
    2: PaperTable(
        Phrase("all models"),
        [
            _row("cnn"),
            _row("lstm", "LSTM", bidirectional=False),
            _row("lstm", "Bi-LSTM", bidirectional=True),
            *map(_row, ("fasttext", "transformer", "textgcn", "tensorgcn")),
            _row("pdgcn", "LCGCN", edges="cooccurrence"),
            _row("pdgcn", clauses("PDGCN", Phrase("word vectors")), inputs="vectors"),
            _row("pdgcn"),
        ],
    ),
    3: PaperTable(
        Phrase("the ablation"),
        [_row("pdgcn", edges="none"), _row("pdgcn", edges="cooccurrence"), _row("pdgcn")],
    ),
    5: PaperTable(Phrase("the width d"), [_row("pdgcn", d=d) for d in range(2, 16, 2)]),
    6: PaperTable(Phrase("the weight λ"), [_row("pdgcn", orthogonality=n / 2) for n in range(5)]),
}
SIZES_TABLE = 4


def row_title(row: Request) -> str:
    """It names every setting that was asked for, so that d 10 stands between d 8 and d 12."""
    parts = [entry_of(row.model).title, *(in_words(*one) for one in row.settings.items())]
    return with_recipe(row.name or clauses(*parts), row.model, row.recipe)


def with_recipes(rows: Sequence[Request], paper: bool, tuned: bool = False) -> list[Request]:
    """Each row with its source's recipe, if it has one; with `tuned`, beside the row as it is."""
    made = []
    for row in rows:
        has_other = paper and entry_of(row.model).has_paper_recipe
        made += [row] * (tuned or not has_other) + [row.having({}, paper=True)] * has_other
    return made


def varied(rows: Sequence[Request], setting: str, values: Sequence[Value]) -> list[Request]:
    """A row for each value, in place of each row that has the setting and does not fix it."""
    if not any(_has(row, setting) for row in rows):
        raise TextGraphError("None of these models has the setting {setting!r}.", setting=setting)

    def at(row: Request, value: Value) -> Request:
        name = row.name and f"{row.name}, {in_words(setting, value)}"
        return row.having({setting: value}, name=name)

    return [
        made
        for row in rows
        for made in (
            [at(row, value) for value in values]
            if _has(row, setting) and setting not in row.settings
            else [row]
        )
    ]


def _has(row: Request, setting: str) -> bool:
    return setting in entry_of(row.model).settings.options()
