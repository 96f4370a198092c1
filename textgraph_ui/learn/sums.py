"""Sums that a student can check by hand: each holds exactly as it is printed."""

from collections.abc import Callable, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from textgraph_core.arrays import Floats
from textgraph_core.figures import summands
from textgraph_core.translation import translated
from textgraph_ui import plain
from textgraph_ui.learn.formulas import symbol

RESULT_DECIMALS, MOST_DECIMALS = 3, 8
TERMS_PER_LINE = 2
COLUMNS = 4  # of a state that is wider


def sum_table(
    parts: pd.DataFrame,
    names: Mapping[Any, str],
    others: Callable[[int], str],
    total: str,
    decimals: int,
) -> pd.DataFrame:
    """The rows of `parts` that have `names`, a row for all the others, and a row for their sum."""
    rows, rest = parts.loc[list(names)].to_numpy(), parts.drop(index=list(names))
    titles = list(names.values())
    if len(rest):
        rows = np.vstack([rows, rest.sum()])
        titles.append(translated(others(len(rest))))
    printed = summands(rows, decimals)
    values = np.vstack([printed, printed.sum(axis=0).round(decimals)])
    return pd.DataFrame(values, [*titles, total], parts.columns)


def _decimals(terms: Sequence[tuple[float, float]], result: float, largest: bool) -> int:
    """The fewest decimals at which the (weight, value) `terms` multiply out to `result`."""
    wanted = _rounded(result, RESULT_DECIMALS)
    for decimals in range(RESULT_DECIMALS, MOST_DECIMALS):
        products = [_rounded(w, decimals) * _rounded(value, decimals) for w, value in terms]
        worked = max(products) if largest else sum(products, Decimal())
        if worked.quantize(wanted, ROUND_HALF_UP) == wanted:
            return decimals
    return MOST_DECIMALS


def worked_sum(
    name: str, terms: Sequence[tuple[float, float]], result: float, largest: bool = False
) -> str:
    """LaTeX for one number, called `name`, from its (weight, value) `terms`."""
    decimals = _decimals(terms, result, largest)

    def factor(number: float) -> str:
        printed = f"{number:z.{decimals}f}"
        return f"({printed})" if printed.startswith("-") else printed

    products = [rf"{factor(weight)} \cdot {factor(value)}" for weight, value in terms] or ["0"]
    joint = r",\ " if largest else " + "
    starts = range(0, len(products), TERMS_PER_LINE)
    lines = [joint.join(products[at : at + TERMS_PER_LINE]) for at in starts]
    body = (joint + r"\\ &\quad ").join(lines)
    body = rf"\max({body})" if largest else body
    equation = rf"{name} &= {body} \\ &= {result:z.{RESULT_DECIMALS}f}"
    return rf"\small\begin{{aligned}} {equation} \end{{aligned}}"


def cells(values: Floats, decimals: int = RESULT_DECIMALS) -> list[str]:
    return [f"{value:z.{decimals}f}" for value in values[:COLUMNS].tolist()]


def numbered(name: str, width: int) -> list[Markup]:
    """Headings for the columns of a vector."""
    return [plain.html("{}[{}]", symbol(name), n + 1) for n in range(min(width, COLUMNS))]


def _rounded(number: float, decimals: int) -> Decimal:
    return Decimal(f"{number:.{decimals}f}")
