"""`textgraph explain`"""

from argparse import Namespace
from dataclasses import asdict

from textgraph_core.analysis.attribution import explain
from textgraph_core.analysis.faithfulness import check
from textgraph_core.analysis.model_view import internals
from textgraph_core.commands.shared import Result
from textgraph_core.figures import percent
from textgraph_core.models.base import NO_EDITS
from textgraph_core.models.classifier import UNCALIBRATED
from textgraph_core.runs.workspace import Workspace

SHOWN_WORDS, SHOWN_EDGES = 10, 3


def run(arguments: Namespace) -> Result:
    predictor, text = Workspace().open_run(arguments.run).predictor, arguments.text
    found = explain(predictor, text)
    checked = check(predictor, text, found)
    inside = internals(predictor.lead, text, NO_EDITS, set(found.words))
    result = {
        "label": found.label,
        "against": found.against,
        "probabilities": found.probabilities,
        "calibrated": predictor.calibrated,
        "exact": found.exact,
        "method": found.method,
        "words": [
            {"word": word, "score": score, "internals": inside.words.get(word, {})}
            for word, score in found.words.items()
        ],
        "edges": [{"words": pair, "score": score} for pair, score in found.edges.items()],
        "edge_internals": [
            {"from": a, "to": b, **values} for (a, b), values in inside.edges.items()
        ],
        "check": asdict(checked) if checked else None,
    }
    strongest = sorted(found.words, key=lambda word: -abs(found.words[word]))[:SHOWN_WORDS]
    edges = list(found.edges.items())[:SHOWN_EDGES]
    lines = [
        f"{found.label} ({percent(found.probabilities[found.label])}), against {found.against}",
        *([] if predictor.calibrated else [UNCALIBRATED]),
        f"{len(strongest)} of {len(found.words):,} words. Scores are {found.method}.",
        *(f"{score:+8.3f}  {word}" for word, score in found.words.items() if word in strongest),
    ]
    if edges:
        lines.append(f"{len(edges)} of {len(found.edges):,} edges")
        lines += [f"{score:+8.3f}  {a} - {b}" for (a, b), score in edges]
    if checked:
        lines.append(checked.describe())
    return result, "\n".join(lines)
