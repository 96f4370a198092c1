"""A model's formulas, which its file has in plain symbols, as LaTeX."""

import re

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
    (r"ᵀ", r"^\\top "),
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
