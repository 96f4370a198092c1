"""A table of texts as CSV, Markdown, LaTeX or HTML. In each of them, a name stays a name."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pandas as pd

from textgraph_core.data.spreadsheets import csv_bytes
from textgraph_core.pictures.markup import rendered
from textgraph_core.storage import suffix_of
from textgraph_core.translation import translated

SUFFIXES = (".csv", ".md", ".tex")
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # After a row's \\, a bracket or a star would be read as its argument.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "±": r"$\pm$",
    "λ": r"$\lambda$",
}


@dataclass(frozen=True, repr=False)
class PrintedTable:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str
    bold: Collection[tuple[int, int]] = ()  # (row, column)

    def file(self, suffix: str) -> bytes:
        if suffix == ".csv":
            return csv_bytes(self.frame())
        return (self.latex() if suffix == ".tex" else self.markdown()).encode()

    def save(self, path: str | PathLike[str]) -> None:
        """As .csv, .md or .tex."""
        Path(path).write_bytes(self.file(suffix_of(path, SUFFIXES)))

    def frame(self) -> pd.DataFrame:
        rows = [list(map(translated, row)) for row in self.rows]
        return pd.DataFrame(rows, columns=list(map(translated, self.header)))

    def markdown(self) -> str:
        header, *rows = self._cells(_for_markdown, "**{}**")
        rule = ["---", *["---:"] * (len(header) - 1)]
        lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
        return "\n".join([*lines, "", _for_markdown(self.caption), ""])

    def latex(self) -> str:
        header, *rows = (
            " & ".join(row) + r" \\" for row in self._cells(_for_latex, r"\textbf{{{}}}")
        )
        lines = [
            r"% Needs \usepackage{booktabs}. Chinese names also need ctex, and XeLaTeX.",
            r"\begin{table}",
            r"\centering\small",
            rf"\caption{{{_for_latex(self.caption)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join([*lines, ""])

    def __repr__(self) -> str:
        frame = self.frame()
        frame = frame.iloc[:, 1:].set_axis(frame.iloc[:, 0].tolist())
        with pd.option_context("display.unicode.east_asian_width", True):
            return f"{frame.to_string()}\n{translated(self.caption)}"

    def _repr_html_(self) -> str:
        return rendered("table.html", table=self)

    def _cells(self, escaped: Callable[[str], str], strong: str) -> list[list[str]]:
        return [
            [
                (strong if (down, across) in self.bold else "{}").format(escaped(cell))
                for across, cell in enumerate(row)
            ]
            for down, row in enumerate([self.header, *self.rows], -1)
        ]


def _for_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", " ".join(translated(text).split()))


def _for_latex(text: str) -> str:
    return " ".join(translated(text).split()).translate(str.maketrans(_LATEX))
