"""Each model with its real edges, none and shuffled ones, on the puzzles and on real data."""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from statistics import fmean

from benchmarks import report
from benchmarks.cells import Cell, dataset, fill
from textgraph_core.builders.settings import EDGE_CONTROLS
from textgraph_core.models import BASELINE, DEFAULT_MODEL, MODELS, Family
from textgraph_core.runs.records import Value
from textgraph_core.runs.reproduce import request_of
from textgraph_core.runs.workspace import Workspace
from textgraph_core.shipping.findings import FILE, Findings
from textgraph_core.trainers.training import train

Columns = Mapping[str, tuple[str, dict[str, Value]]]  # title: (dataset, the graph's settings)
PUZZLES: Columns = {
    "Negation": ("puzzle-negation", {}),
    "Distance, window 5": ("puzzle-distance", {"graph": "window", "window": 5}),
    "Order": ("puzzle-order", {}),
    "Order, directed": ("puzzle-order", {"directed": True}),
}
IN_CHINESE: Columns = {title: (f"{name}-zh", graph) for title, (name, graph) in PUZZLES.items()}
REAL_DATA: Columns = {
    "Sample news": ("sample-news", {}),
    "TREC": ("trec", {}),
    "MR": ("mr", {}),
    "R8": ("r8", {}),
    "R52": ("r52", {}),
    "Ohsumed": ("ohsumed", {}),
}
TABLES = {"puzzle-edges": PUZZLES, "chinese-puzzle-edges": IN_CHINESE, "real-edges": REAL_DATA}
IN_LESSONS = ("sample-news", "trec", "mr", "r8")
WINDOWS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20)
SEEDS = 3
COMPARED = [name for name in MODELS if name != "ensemble"]


def controls(name: str, graph: dict[str, Value], model: str) -> list[Cell]:
    """With real edges, none and shuffled ones. A model with no graph has only the first."""
    # One seed tells 50 % from 100 %. The lessons quote differences of a point, which need three.
    seeds = SEEDS if model in (DEFAULT_MODEL, BASELINE) and name in IN_LESSONS else 1
    graph = graph if MODELS[model].family is Family.DOCUMENT_GRAPH else {}
    others: list[dict[str, Value]] = [{"edges": "none"}, {**graph, "edges": "shuffled"}]
    chosen = [graph, *(others if MODELS[model].family is not Family.NO_GRAPH else [])]
    return [Cell(name, model, seeds, settings=settings) for settings in chosen]


def rows(columns: Columns, options: Namespace) -> Iterator[list[str | None]]:
    cells = {m: [controls(name, graph, m) for name, graph in columns.values()] for m in COMPARED}
    wanted = (cell for model in options.models for three in cells[model] for cell in three)
    fill(list(wanted), options.data, options.jobs)
    for model, row in cells.items():
        means = ([f"{fmean(cell.scores()):.1f}" for cell in three if cell.runs] for three in row)
        yield [f"`{model}`", *(" / ".join(three) or None for three in means)]


def shipped_by_window(name: str) -> dict[int, float]:
    """The validation accuracy that a student finds by dragging the window of the shipped run."""
    request = request_of(Workspace().run(f"{name}-{DEFAULT_MODEL}"))

    def accuracy(window: int, seed: int) -> float:
        changes = {"seed": seed, "settings": request.settings | {"window": window}}
        scores = train(dataset(name, None), request.model_copy(update=changes)).info.validation
        assert scores
        return 100 * scores.accuracy

    return {w: round(fmean(accuracy(w, seed) for seed in range(SEEDS)), 1) for w in WINDOWS}


def for_the_lessons(options: Namespace) -> None:
    windows = {
        name: [Cell(name, DEFAULT_MODEL, seeds, settings={"window": w}) for w in WINDOWS]
        for name, seeds in (("puzzle-distance", SEEDS), ("puzzle-distance-zh", 1))
    }
    quoted = {
        name: dict(zip(EDGE_CONTROLS, controls(name, {}, DEFAULT_MODEL), strict=True))
        | {BASELINE: controls(name, {}, BASELINE)[0]}
        for name in IN_LESSONS
    }
    quoted["sample-news"]["no vectors"] = Cell(
        "sample-news", DEFAULT_MODEL, SEEDS, settings={"vectors": "random"}
    )
    cells = [cell for part in quoted.values() for cell in part.values()]
    fill([*cells, *(c for part in windows.values() for c in part)], options.data, options.jobs)
    small = {name: shipped_by_window(name) for name in windows}
    found = Findings(
        seeds=SEEDS,
        edges={
            name: {kind: round(fmean(cell.scores()), 1) for kind, cell in part.items()}
            for name, part in quoted.items()
        },
        windows=small["puzzle-distance"],
    )
    FILE.write_text(found.model_dump_json(indent=1) + "\n", encoding="utf-8")
    report.write_table(
        "windows",
        ["Window", *map(str, WINDOWS)],
        [
            [f"`{name}`, {kind}", *(f"{accuracy:.0f}" for accuracy in accuracies)]
            for name, part in windows.items()
            for kind, accuracies in (
                ("default", [fmean(cell.scores("validation")) for cell in part]),
                ("shipped", list(small[name].values())),
            )
        ],
    )


def main() -> None:
    parser = report.parser(__doc__)
    parser.add_argument("--jobs", type=int, default=2, help="runs to train at once")
    parser.add_argument("--models", nargs="+", default=COMPARED, help="the others' cells are kept")
    parser.add_argument("--tables", nargs="+", default=TABLES)
    options = parser.parse_args()
    if DEFAULT_MODEL in options.models:
        for_the_lessons(options)
    for table in options.tables:
        report.write_table(table, ["Model", *TABLES[table]], rows(TABLES[table], options))


if __name__ == "__main__":
    main()
