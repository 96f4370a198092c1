"""A model's formulas, which its file has in plain symbols, as LaTeX."""

import re
from collections.abc import Iterable

from markupsafe import Markup

from textgraph_core.pictures.markup import say
from textgraph_core.translation import tr
from textgraph_ui import plain

# (pattern, replacement), in order
_RULES = (
    (r"(?<!\\)\b(max|mean)_", r"\\operatorname*{\1}_"),
    (r"_([a-zA-Z]{3,})", r"_{\\text{\1}}"),
    (r"_([a-z]{2})", r"_{\1}"),
    (r"(?<![\\{a-zA-Z])([a-z]{3,}|ReLU|MSE)(?![a-z])", r"\\operatorname{\1}"),
    (r"√\((.*?)\)", r"\\sqrt{\1}"),
    (r"Σ", r"\\textstyle\\sum"),
    (r"h̃", r"\\tilde h"),
    (r"Â", r"\\hat A "),
    (r"′", "'"),
    (r"ᵀ ?", r"^\\top "),
    (r"‖", r"\\|"),
    (r"  +", r"\\qquad "),
)


def latex(formula: str) -> str:
    for pattern, replacement in _RULES:
        formula = re.sub(pattern, replacement, formula)
    return formula


def stacked(formulas: list[str]) -> str:
    """One under another. Two spaces in a formula part two equations."""
    lines = [latex(part.rstrip(",")) for formula in formulas for part in formula.split("  ")]
    return r"\begin{array}{l} " + r" \\[0.2em] ".join(lines) + r" \end{array}"


def symbol(name: str) -> Markup:
    """Such as h′_i, for a table: it looks as it does in the formulas."""
    parts = (part.partition("_")[::2] for part in name.split())
    return plain.joined((plain.html("<i>{}</i><sub>{}</sub>", *part) for part in parts), " ")


def defined_by(formula: str, index: str) -> str:
    """The symbol on its left-hand side, with this subscript."""
    return f"{formula.split()[0].partition('_')[0]}_{index}"


def glossary(meanings: Iterable[tuple[str, str]]) -> Markup:
    entries = (
        say("{title}: {text}", title=symbol(name), text=meaning) for name, meaning in meanings
    )
    return plain.small(plain.joined(entries, tr(";\u2003", context="between symbols")))
