"""How a run and an explanation show themselves in a notebook, and a run's confusions as a file."""

from base64 import b64encode
from os import PathLike
from pathlib import Path

from markupsafe import Markup

from textgraph_core.analysis.attribution import Explanation
from textgraph_core.analysis.comparison import score_line
from textgraph_core.pictures.charts import confusion_figure
from textgraph_core.pictures.graphs import RunOrId
from textgraph_core.pictures.markup import rendered
from textgraph_core.pictures.picture import FIGURES
from textgraph_core.runs.records import RunInfo
from textgraph_core.runs.workspace import Workspace
from textgraph_core.storage import suffix_of
from textgraph_core.translation import Phrase

DECIDING = 5


def run_card(run: RunInfo) -> str:
    is_scored = bool(run.test or run.validation)
    return rendered(
        "run.html",
        run=run,
        score=score_line(run)
        if is_scored
        else Phrase("No documents were held out, so there is no score."),
        confusions=is_scored and inline(confusion_figure(run, ".svg")),
    )


def explanation_card(found: Explanation) -> str:
    graph = Markup(found.picture()._repr_html_())
    return rendered("explanation.html", found=found, graph=graph, **deciding(found))


def save_confusions(run: RunOrId, path: str | PathLike[str]) -> None:
    """A run's confusion matrix as .svg, .png or .pdf."""
    info = Workspace().open_run(run).info
    Path(path).write_bytes(confusion_figure(info, suffix_of(path, FIGURES)))


def deciding(found: Explanation) -> dict[str, list[tuple[str, float]]]:
    """The words that push hardest for the prediction and against it, and its strongest edges."""
    words, edges = list(found.words.items()), list(found.edges.items())
    return {
        "towards": [(word, score) for word, score in words[:DECIDING] if score > 0],
        "away": [(word, -score) for word, score in words[::-1][:DECIDING] if score < 0],
        "edges": [("–".join(pair), score) for pair, score in edges[:3] if score > 0],
    }


def inline(svg: bytes) -> str:
    """An image's address. Inside an image, the figure's styles and ids touch nothing else."""
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
