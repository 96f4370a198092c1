"""Which row names the columns: the one near the top that is least like the rows under it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from textgraph_core.data import column_names as names
from textgraph_core.data.formats.row_shapes import columns_of, differences, unlike
from textgraph_core.data.table import AmbiguousError
from textgraph_core.text.tokens import written_forms

MOST_ROWS_ABOVE = 30


@dataclass(frozen=True)
class Row:
    number: int  # as the file counts
    place: str  # such as "line 7"
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


@dataclass(frozen=True)
class _Candidate:
    row: Row
    score: int  # cells unlike their column or named like one, less those like it and the gaps
    is_data: bool
    is_doubtful: bool  # it would pass for a document too


def find_header(rows: Sequence[Row], is_table: bool, surely: bool) -> Row | None:
    """`rows` are not empty. With `surely`, the user has said that there is a header."""
    top = rows[:MOST_ROWS_ABOVE]
    if own := next((row for row in top if names.OWN_SPLIT in row.cells), None):
        return own
    if len(top[0].cells) == 1 and names.is_one_of(top[0].cells[0], names.TEXT):
        return top[0]  # whatever commas the texts under it have
    width = max(len(row.cells) for row in top)
    if max(len(row.filled) for row in top) == 1:
        return rows[0] if surely or _heads_texts(rows, is_table) else None

    leading = []
    for at, row in enumerate(top):
        under = [other.cells for other in rows[at + 1 :] if other.cells != row.cells]
        leading.append(_judged(row, under, width))
        if leading[-1].is_data:
            break
    candidates = [one for one in leading if one.score > 0 and len(one.row.filled) > 1]
    sure = [one for one in candidates if not one.is_doubtful]
    if not sure:
        doubtful = [one.row for one in leading if one.is_doubtful]
        if doubtful and not surely:
            _ask(doubtful[:1], or_none=True)
        wide = (row for row in top if len(row.filled) > 1)
        return next(iter(doubtful), next(wide)) if surely else None
    # An empty row parts the details above a table from the table.
    numbers = {row.number for row in top}
    block = [one for one in sure if numbers.issuperset(range(one.row.number, sure[-1].row.number))]
    best = max(sure, key=lambda one: (_known(one.row) > 1, one in block, one.score))
    tied = [one.row for one in block if one.score == best.score and best in block]
    if len(tied) > 1 and not continues_header(tied[1], rows[rows.index(tied[1]) + 1 :]):
        _ask(tied, or_none=False)
    return best.row


def continues_header(row: Row, under: Sequence[Row]) -> bool:
    """Surveys put each question in a second row, under its short name."""
    found = differences(row.cells, columns_of([r.cells for r in under], len(row.cells)))
    return bool(found["not a number"]) and unlike(found) > 1 and not found["like"]


def _judged(row: Row, under: list[list[str]], width: int) -> _Candidate:
    columns, filled = columns_of(under, width), row.filled
    found, known = differences(row.cells, columns), _known(row)
    if len(filled) > 1 and (known > 1 or filled == list(map(str, range(len(filled))))):
        return _Candidate(row, len(filled) + known, False, False)  # the numbers are pandas' names
    is_detail = filled[0].endswith((":", "："))
    lead = unlike(found) + known - found["like"]
    fits = all(column.has_room_for(c) for c, column in zip(row.cells, columns, strict=False))
    hinted = any(names.holds_one_of(cell, names.KNOWN) for cell in filled)
    only_new_label = lead == found["new label"] == 1 and fits and not hinted
    one_word_text = lead == 0 and bool(found["short"]) and _are_names(filled) and bool(under)
    return _Candidate(
        row,
        score=0 if is_detail else max(lead - found["gap"], min(lead, 1)),
        is_data=lead <= 0 and not found["gap"] and not is_detail and len(filled) > 1,
        is_doubtful=not found["gap"] and (only_new_label or one_word_text),
    )


def _heads_texts(rows: Sequence[Row], is_table: bool) -> bool:
    """With one column there is less to go by, and a list of texts seldom has a heading."""
    (first,), texts = rows[0].filled, [row.filled for row in rows[1:]]
    if _known(rows[0]) or (_are_names([first]) and "_" in first):
        return True
    if is_table and texts and unlike(differences([first], columns_of(texts, 1))):
        if names.holds_one_of(first, names.KNOWN):
            return True
        _ask(rows[:1], or_none=True)
    return False


def _known(row: Row) -> int:
    return sum(names.is_one_of(cell, names.KNOWN) for cell in row.filled)


def _are_names(cells: list[str]) -> bool:
    return all(len(written_forms(cell.replace("_", ""))) == 1 for cell in cells)


def _ask(rows: Sequence[Row], or_none: bool) -> NoReturn:
    shown = "; ".join(f"{row.place} ({', '.join(row.filled)[:80]})" for row in rows)
    raise AmbiguousError(
        f"It is unclear whether this is a header or a document: {shown}. 0 means no header."
        if or_none
        else f"It is unclear which of these names the columns: {shown}.",
        "header_row",
        [*(str(row.number) for row in rows), *["0"] * or_none],
    )
