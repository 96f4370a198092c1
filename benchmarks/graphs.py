"""TextING on TREC, over each kind of graph. Validation chooses among them."""

from statistics import fmean

from benchmarks import report
from benchmarks.cells import Cell, fill
from textgraph_core.runs.records import Value

GRAPHS: dict[str, dict[str, Value]] = {
    "No edges": {"edges": "none"},
    "Window 3, the default": {},
    "kNN": {"graph": "knn"},
    "Window 2, directed": {"window": 2, "directed": True},
    "Window 3, directed": {"directed": True},
    "Window 5, directed": {"window": 5, "directed": True},
    "Dependency": {"graph": "dependency"},
    "Dependency, three rounds": {"graph": "dependency", "steps": 3},
}


def main() -> None:
    parser = report.parser(__doc__)
    parser.add_argument("--jobs", type=int, default=2, help="runs to train at once")
    options = parser.parse_args()
    cells = {name: Cell("trec", "texting", settings=chosen) for name, chosen in GRAPHS.items()}
    fill(list(cells.values()), options.data, options.jobs)
    best = max(cells, key=lambda name: fmean(cells[name].scores("validation")))
    rows = [
        [f"**{name}**" if name == best else name, cell.text("validation"), cell.text()]
        for name, cell in cells.items()
    ]
    report.write_table("trec-graphs", ["Graph", "Validation", "Test"], rows)


if __name__ == "__main__":
    main()
