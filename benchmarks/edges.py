"""Each model with its real edges, none and shuffled ones, on the puzzles and on real data."""

from collections.abc import Iterator, Mapping
from statistics import fmean

from benchmarks import report
from benchmarks.cells import Cell, fill
from textgraph_core.builders.settings import EDGE_CONTROLS
from textgraph_core.models import BASELINE, DEFAULT_MODEL, MODELS, Family
from textgraph_core.runs.records import Value
from textgraph_core.shipping.findings import FILE, Findings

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
IN_LESSONS = ("sample-news", "trec", "mr", "r8")
WINDOWS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20)
SEEDS = 3
COMPARED = [name for name, entry in MODELS.items() if entry.family is not Family.NO_GRAPH]


def controls(name: str, graph: dict[str, Value], model: str) -> list[Cell]:
    """With real edges, none and shuffled ones. The baseline has only the first."""
    # One seed tells 50 % from 100 %. The lessons quote differences of a point, which need three.
    seeds = SEEDS if model in (DEFAULT_MODEL, BASELINE) and name in IN_LESSONS else 1
    graph = graph if MODELS[model].family is Family.DOCUMENT_GRAPH else {}
    others: list[dict[str, Value]] = [{"edges": "none"}, {**graph, "edges": "shuffled"}]
    chosen = [graph, *(others if model != BASELINE else [])]
    return [Cell(name, model, seeds, settings=settings) for settings in chosen]


def rows(columns: Columns, models: list[str]) -> Iterator[list[str]]:
    for model in models:
        cells = (controls(name, graph, model) for name, graph in columns.values())
        means = (" / ".join(f"{fmean(one.scores()):.1f}" for one in three) for three in cells)
        yield [f"`{model}`", *means]


def main() -> None:
    parser = report.parser(__doc__)
    parser.add_argument("--jobs", type=int, default=2, help="runs to train at once")
    options = parser.parse_args()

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
    found = Findings(
        seeds=SEEDS,
        edges={
            name: {kind: round(fmean(cell.scores()), 1) for kind, cell in part.items()}
            for name, part in quoted.items()
        },
        windows={
            window: round(fmean(cell.scores("validation")), 1)
            for window, cell in zip(WINDOWS, windows["puzzle-distance"], strict=True)
        },
    )
    FILE.write_text(found.model_dump_json(indent=1) + "\n", encoding="utf-8")
    report.write_table(
        "windows",
        ["Window", *map(str, WINDOWS)],
        (
            [f"`{name}`", *(f"{fmean(cell.scores('validation')):.1f}" for cell in part)]
            for name, part in windows.items()
        ),
    )

    for table, columns in (
        ("puzzle-edges", PUZZLES),
        ("chinese-puzzle-edges", IN_CHINESE),
        ("real-edges", REAL_DATA),
    ):
        models = [*COMPARED, BASELINE]
        cells = [c for one in columns.values() for model in models for c in controls(*one, model)]
        fill(cells, options.data, options.jobs)
        report.write_table(table, ["Model", *columns], rows(columns, models))


if __name__ == "__main__":
    main()
