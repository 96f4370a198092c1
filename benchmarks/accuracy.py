"""Every model on every benchmark, with the tuned recipe and with its source's."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import report
from benchmarks.cells import STORE, Cell, dataset, fill
from benchmarks.report import MODELS
from textgraph_core.analysis.attribution import explain
from textgraph_core.analysis.faithfulness import check
from textgraph_core.analysis.predictions import held_out_predictions

BENCHMARKS = {"r8": "R8", "r52": "R52", "ohsumed": "Ohsumed", "mr": "MR", "20ng": "20NG"}
OTHERS = {
    "banking77": "Banking77",
    "waimai-10k": "waimai_10k",
    "r8-few": "R8, 20 a label",
    "ohsumed-few": "Ohsumed, 20 a label",
    "banking77-few": "Banking77, 20 a label",
}
# On 20NG, the sources' recipes take hours.
WITH_BOTH_RECIPES = ("r8", "r52", "ohsumed", "mr")
CHECKED_DOCUMENTS = 200
PUBLISHED = {
    "textlevel": ("TextLevelGNN's paper", 97.8, 94.6, 69.4, "", ""),
    "texting": ("TextING, rerun in the PaSIG paper", 97.45, 94.95, 73.51, 79.75, 85.13),
    "textgcn": ("TextGCN's paper", 97.07, 93.56, 68.36, 76.74, 86.34),
}


def accuracy_rows(names: list[str], cells: list[Cell]) -> Iterator[list[object]]:
    texts = {(cell.data, cell.model, cell.paper): cell.text() for cell in cells}
    for model, entry in MODELS.items():
        yield [f"`{model}`", *(texts.get((name, model, False)) for name in names)]
        if names == list(BENCHMARKS) and entry.has_paper_recipe:
            yield [f"`{model} --paper`", *(texts.get((name, model, True)) for name in names)]
        if names == list(BENCHMARKS) and model in PUBLISHED:
            yield [f"*{figure}*" if figure else "" for figure in PUBLISHED[model]]


def calibration(name: str, model: str, folder: Path | None) -> str:
    table = held_out_predictions(STORE.run(f"{name}-{model}-0"), dataset(name, folder), "test")
    near_ninety = table[table.confidence.between(0.85, 0.95)]
    return f"{100 * (1 - near_ninety.wrong.mean()):.0f} of {len(near_ninety):,}".replace(
        " of", " % of"
    )


def faithfulness(name: str, model: str, folder: Path | None) -> str:
    predictor, data = STORE.run(f"{name}-{model}-0").predictor, dataset(name, folder)
    texts = data.frame.text.iloc[data.rows("test")].sample(CHECKED_DOCUMENTS, random_state=0)
    checks = [one for text in texts if (one := check(predictor, text, explain(predictor, text)))]
    top, random = np.mean([(one.top_fall, one.random_fall) for one in checks], axis=0)
    return f"{100 * top:.1f} / {100 * random:.1f} ({top / abs(random):.1f} ×)"


def main() -> None:
    parser = report.parser(__doc__)
    parser.add_argument("--jobs", type=int, default=2, help="runs to train at once")
    parser.add_argument("--seeds-20ng", type=int, default=3)
    parser.add_argument("--seeds-paper", type=int, default=3)
    parser.add_argument("--models", nargs="+", default=MODELS, help="the others' cells are kept")
    parser.add_argument("--sets", nargs="+", default=[*BENCHMARKS, *OTHERS])
    parser.add_argument("--recipes", nargs="+", default=["tuned", "paper"])
    options = parser.parse_args()
    pairs = [(name, model) for name in options.sets for model in options.models]
    tuned = [
        Cell(name, model, options.seeds_20ng if name == "20ng" else 3)
        for name, model in pairs
        if "tuned" in options.recipes
    ]
    paper = [
        Cell(name, model, options.seeds_paper, paper=True)
        for name, model in pairs
        if "paper" in options.recipes
        and name in WITH_BOTH_RECIPES
        and MODELS[model].has_paper_recipe
    ]
    fill(tuned + paper, options.data, options.jobs)
    for table, titles in (("accuracy", BENCHMARKS), ("other-data", OTHERS)):
        rows = accuracy_rows(list(titles), tuned + paper)
        report.write_table(table, ["Model", *titles.values()], rows)
    trained = {(cell.data, cell.model) for cell in tuned}
    for table, measure, names in (
        ("calibration", calibration, list(BENCHMARKS)),
        ("faithfulness", faithfulness, ["r8", "mr"]),
    ):
        measured = (
            [
                f"`{model}`",
                *(
                    measure(n, model, options.data) if (n, model) in trained else None
                    for n in names
                ),
            ]
            for model in MODELS
        )
        report.write_table(table, ["Model", *(BENCHMARKS[name] for name in names)], measured)


if __name__ == "__main__":
    main()
