"""Which row names the columns: the one near the top that is least like the rows under it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NoReturn

from textgraph_core.data import column_names as names
from textgraph_core.data.formats.row_shapes import Column, columns_of, differences, unlike
from textgraph_core.data.places import shown_place
from textgraph_core.errors import AmbiguousError
from textgraph_core.text.tokens import written_forms
from textgraph_core.translation import Phrase, joined, sentences

MOST_ROWS_ABOVE = 30


@dataclass(slots=True)  # there may be a million
class Row:
    number: int  # as the file counts
    place: str  # such as "line 7"
    cells: list[str]
    is_bold: bool = False

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


@dataclass(frozen=True)
class _Candidate:
    row: Row
    score: int  # cells unlike their column or named like one, less those like it and the gaps
    is_data: bool
    is_doubtful: bool  # it would pass for a document too
    is_text: bool = False  # or for one with no label
    is_strong: bool = True  # it differs in more than a new label and short cells


def find_header(rows: Sequence[Row], is_table: bool, surely: bool) -> Row | None:
    """`rows` are not empty. With `surely`, the user has said that there is a header."""
    top = rows[:MOST_ROWS_ABOVE]
    if own := next((row for row in top if names.OWN_SPLIT in row.cells), None):
        return own
    if len(top[0].cells) == 1 and names.is_one_of(top[0].cells[0], names.TEXT):
        return top[0]  # whatever commas the texts under it have
    # Bold type tells a header that reads like any document, unless the whole table is bold.
    bold = list(takewhile(lambda row: row.is_bold, top))
    marked = bold[-1] if 0 < len(bold) < len(top) else None
    width = max(len(row.cells) for row in top)
    if max(len(row.filled) for row in top) == 1:
        if marked:
            return marked
        return rows[0] if surely or _heads_texts(rows, is_table) else None

    leading: list[_Candidate] = []
    for at, row in enumerate(top):
        under = [other.cells for other in rows[at + 1 :] if other.cells != row.cells]
        leading.append(_judged(row, under, width, leading))
        if leading[-1].is_data:
            break
    candidates = [one for one in leading if one.score > 0 and len(one.row.filled) > 1]
    sure = [one for one in candidates if not one.is_doubtful]
    if not sure and marked and len(marked.filled) > 1:
        return marked
    if not sure:
        doubtful = [one.row for one in leading if one.is_doubtful]
        if doubtful and not surely:
            _ask(doubtful[:1], or_none=True)
        wide = (row for row in top if len(row.filled) > 1)
        return next(iter(doubtful), next(wide)) if surely else None
    return _best(sure, candidates, rows)


def _best(sure: list[_Candidate], candidates: list[_Candidate], rows: Sequence[Row]) -> Row:
    numbers = {row.number for row in rows[:MOST_ROWS_ABOVE]}

    def is_parted(one: _Candidate, later: _Candidate) -> bool:
        """An empty row parts the details above a table from the table."""
        return not numbers.issuperset(range(one.row.number, later.row.number))

    best = max(sure, key=lambda c: (_known(c.row) > 1, not is_parted(c, sure[-1]), c.score))
    rivals = [
        one.row
        for one in candidates
        if not is_parted(one, best)
        and (one.score == best.score or not best.is_strong)
        and (one is best or not continues_header(one.row, rows[rows.index(one.row) + 1 :]))
    ]
    if len(rivals) > 1:
        _ask(rivals, or_none=not best.is_strong)
    return best.row


def continues_header(row: Row, under: Sequence[Row]) -> bool:
    """Surveys put each question in a second row, under its short name."""
    found = differences(row.cells, columns_of([r.cells for r in under], len(row.cells)))
    return bool(found["not a number"]) and unlike(found) > 1 and not found["like"]


def _judged(row: Row, under: list[list[str]], width: int, above: list[_Candidate]) -> _Candidate:
    columns, filled = columns_of(under, width), row.filled
    found, known = differences(row.cells, columns), _known(row)
    if len(filled) > 1 and (known > 1 or filled == list(map(str, range(len(filled))))):
        return _Candidate(row, len(filled) + known, False, False)  # the numbers are pandas' names
    is_detail = filled[0].endswith((":", "："))
    lead = unlike(found) + known - found["like"]
    follows_texts = sum(one.is_text for one in above) > 1 or any(one.is_doubtful for one in above)
    is_named = any(names.holds_one_of(c, names.KNOWN) for c in filled if _longest_words([c]) <= 4)
    is_strong = is_named or unlike(found) > found["new label"] + found["short"]
    if lead == 0:  # such as "Viesti, spam"
        is_doubtful = bool(found["short"]) and _longest_words(filled) == 1
    else:
        is_doubtful = not is_strong and (follows_texts or _may_be_document(row, columns, found))
    return _Candidate(
        row,
        score=0 if is_detail else max(lead - found["gap"], min(lead, 1)),
        is_data=lead <= 0 and not found["gap"] and not is_detail and len(filled) > 1,
        is_doubtful=is_doubtful and lead >= 0 and not found["gap"] and not is_detail,
        is_strong=is_strong,
        is_text=len(filled) == 1 and not unlike(found) and not is_detail,
    )


def _may_be_document(row: Row, columns: list[Column], found: Counter[str]) -> bool:
    """Whether a row that differs only weakly may be a document with a label of its own."""
    cells = zip(row.cells, columns, strict=False)
    misfits = [column for cell, column in cells if not column.has_room_for(cell)]
    has_odd_label = any(column.is_labels for column in misfits)
    is_name_like = bool(misfits) and _longest_words(row.filled) <= 2
    return bool(found["like"]) or not (has_odd_label or is_name_like)


def _heads_texts(rows: Sequence[Row], is_table: bool) -> bool:
    """With one column there is less to go by, and a list of texts seldom has a heading."""
    (first,), texts = rows[0].filled, [row.filled for row in rows[1:]]
    if _known(rows[0]) or (_longest_words([first]) == 1 and "_" in first):
        return True
    if is_table and texts and unlike(differences([first], columns_of(texts, 1))):
        if names.holds_one_of(first, names.KNOWN):
            return True
        _ask(rows[:1], or_none=True)
    return False


def _known(row: Row) -> int:
    return sum(names.is_one_of(cell, names.KNOWN) for cell in row.filled)


def _longest_words(cells: list[str]) -> int:
    return max(len(written_forms(cell.replace("_", ""))) for cell in cells)


def _ask(rows: Sequence[Row], or_none: bool) -> NoReturn:
    starts = (
        joined([shown_place(row.place), f"({', '.join(row.filled)[:80]})"], " ") for row in rows
    )
    raise AmbiguousError(
        sentences(
            Phrase(
                "It is unclear whether the header is {rows}.",
                rows=joined(starts, Phrase(" or ", context="in a list")),
            ),
            Phrase("0 means no header.") * or_none,
        ),
        "header_row",
        [*(str(row.number) for row in rows), *["0"] * or_none],
    )
