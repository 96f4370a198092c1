"""Every model on every benchmark, with the tuned recipe and with its source's."""

from argparse import Namespace
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from benchmarks import report
from benchmarks.cells import STORE, cell_text, dataset
from benchmarks.report import MODELS
from textgraph_core.analysis.attribution import explain
from textgraph_core.analysis.faithfulness import check
from textgraph_core.analysis.predictions import held_out_predictions
from textgraph_core.data.dataset import Dataset
from textgraph_core.reports.table import table
from textgraph_core.runs.records import Request
from textgraph_core.runs.run import Run
from textgraph_core.trainers.table_rows import row_title

Runs = dict[tuple[str, str, bool], pd.DataFrame]  # by dataset, model and whether --paper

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
    "tensorgcn": ("TensorGCN, as the ModTGCN paper quotes it", 98.04, 95.05, 70.11, 77.91, 87.74),
    "fasttext": ("The fastText library, untuned", 97.3, 93.3, 60.1, 74.5, 78.3),
}


def trained(name: str, rows: list[Request], seeds: int, options: Namespace) -> Runs:
    """One column, by the function that `textgraph table` calls."""
    column = table([dataset(name, options.data)], rows, seeds, jobs=options.jobs, workspace=STORE)
    print(column, flush=True)
    if not column.is_complete:
        raise SystemExit(column.notes[0])
    by_title = column.runs.groupby("row")
    return {(name, row.model, row.paper): by_title.get_group(row_title(row)) for row in rows}


def accuracy_rows(names: list[str], runs: Runs) -> Iterator[list[object]]:
    texts = {cell: cell_text((100 * of_cell.score).tolist()) for cell, of_cell in runs.items()}
    for model, entry in MODELS.items():
        tuned = [texts.get((name, model, False)) for name in names]
        yield [f"`{model}`", *tuned]
        if names == list(BENCHMARKS) and entry.has_paper_recipe:
            yield [f"`{model} --paper`", *(texts.get((name, model, True)) for name in names)]
        if names == list(BENCHMARKS) and model in PUBLISHED:
            yield [f"*{figure}*" if figure else "" for figure in PUBLISHED[model]]


def calibration(run: Run, data: Dataset) -> str:
    answers = held_out_predictions(run, data, "test")
    near_ninety = answers[answers.confidence.between(0.85, 0.95)]
    return f"{100 * (1 - near_ninety.wrong.mean()):.0f} of {len(near_ninety):,}".replace(
        " of", " % of"
    )


def faithfulness(run: Run, data: Dataset) -> str:
    predictor = run.predictor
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
    runs: Runs = {}
    for name in options.sets:
        if "tuned" in options.recipes:
            rows = [Request(model=model) for model in options.models]
            runs |= trained(name, rows, options.seeds_20ng if name == "20ng" else 3, options)
        rows = [Request(model=m, paper=True) for m in options.models if MODELS[m].has_paper_recipe]
        if "paper" in options.recipes and name in WITH_BOTH_RECIPES and rows:
            runs |= trained(name, rows, options.seeds_paper, options)
    for marker, titles in (("accuracy", BENCHMARKS), ("other-data", OTHERS)):
        report.write_table(marker, ["Model", *titles.values()], accuracy_rows(list(titles), runs))

    def of_first_seed(measure: Callable[[Run, Dataset], str], name: str, model: str) -> str | None:
        if (of_cell := runs.get((name, model, False))) is None:
            return None
        return measure(STORE.run(of_cell.run.iloc[0]), dataset(name, options.data))

    for measure, names in ((calibration, list(BENCHMARKS)), (faithfulness, ["r8", "mr"])):
        report.write_table(
            measure.__name__,
            ["Model", *(BENCHMARKS[name] for name in names)],
            ([f"`{m}`", *(of_first_seed(measure, name, m) for name in names)] for m in MODELS),
        )


if __name__ == "__main__":
    main()
