"""Every model on every benchmark, with default settings. A finished cell is never trained again.

The runs are kept in build/accuracy. Delete that folder after changing a model.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from benchmarks import report
from textgraph_core.analysis.attribution import explain
from textgraph_core.analysis.faithfulness import check
from textgraph_core.analysis.predictions import held_out_predictions
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import complete_split
from textgraph_core.models import MODELS
from textgraph_core.recipes.ensemble import EnsembleSettings
from textgraph_core.runs.records import Request
from textgraph_core.runs.run import read_info
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.training import train

STORE = Workspace(report.ROOT / "build" / "accuracy")
BENCHMARKS = {"r8": "R8", "r52": "R52", "ohsumed": "Ohsumed", "mr": "MR", "20ng": "20NG"}
OTHERS = {
    "banking77": "Banking77",
    "waimai-10k": "waimai_10k",
    "r8-few": "R8, 20 a label",
    "ohsumed-few": "Ohsumed, 20 a label",
    "banking77-few": "Banking77, 20 a label",
}
FEW = 20
CHECKED_DOCUMENTS = 200
PUBLISHED = {
    "textlevel": ("TextLevelGNN's paper", 97.8, 94.6, 69.4, "", ""),
    "texting": ("TextING, rerun in the PaSIG paper", 97.45, 94.95, 73.51, 79.75, 85.13),
    "textgcn": ("TextGCN's paper", 97.07, 93.56, 68.36, 76.74, 86.34),
}


@cache
def dataset(name: str, folder: Path | None) -> Dataset:
    whole = report.dataset(name.removesuffix("-few"), folder)
    if not name.endswith("-few"):
        return whole
    train_rows = (
        whole.frame[whole.frame.split == "train"]
        .sample(frac=1, random_state=0)
        .groupby("label")
        .head(FEW)
    )
    frame = whole.frame.loc[sorted([*train_rows.index, *whole.rows("test")])]
    return Dataset.create(name, frame.assign(split=complete_split(frame)))


def fill_cell(name: str, model: str, seed: int, folder: Path | None) -> None:
    run_id = f"{name}-{model}-{seed}"
    if STORE.has("run", run_id):
        return
    request = Request(model=model, seed=seed)
    if model == "ensemble":  # its default members, which have been trained already
        request.settings["members"] = ",".join(
            f"{name}-{member}-{seed}" for member in EnsembleSettings().member_names
        )
    run = train(dataset(name, folder), request, workspace=STORE, run_id=run_id)
    STORE.add_run(run)
    print(f"{run_id}: {run.info.seconds:.0f} s", flush=True)


def cell(name: str, model: str, seeds: int) -> str:
    infos = [read_info(STORE.folder("run", f"{name}-{model}-{seed}")) for seed in range(seeds)]
    scores = [100 * info.test.accuracy for info in infos if info.test]
    return (
        f"{np.mean(scores):.1f} ± {np.std(scores, ddof=1):.1f}"
        if seeds > 1
        else f"{scores[0]:.1f} (one seed)"
    )


def accuracy_rows(names: dict[str, int]) -> Iterator[list[object]]:
    for model in MODELS:
        yield [f"`{model}`", *(cell(name, model, seeds) for name, seeds in names.items())]
        if model in PUBLISHED and list(names) == list(BENCHMARKS):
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
    options = parser.parse_args()
    seeds = {name: options.seeds_20ng if name == "20ng" else 3 for name in (*BENCHMARKS, *OTHERS)}
    for name in seeds:
        dataset(name, options.data)  # fetched once, before the workers start
    with Parallel(options.jobs, batch_size=1) as parallel:
        for models in ([model for model in MODELS if model != "ensemble"], ["ensemble"]):
            cells = [
                (name, model, seed)
                for seed in range(3)
                for name in seeds
                if seed < seeds[name]
                for model in models
            ]
            parallel(delayed(fill_cell)(*one, options.data) for one in cells)
    for table, titles in (("accuracy", BENCHMARKS), ("other-data", OTHERS)):
        report.write_table(
            table,
            ["Model", *titles.values()],
            accuracy_rows({name: seeds[name] for name in titles}),
        )
    for table, measure, names in (
        ("calibration", calibration, list(BENCHMARKS)),
        ("faithfulness", faithfulness, ["r8", "mr"]),
    ):
        rows = [
            [f"`{model}`", *(measure(name, model, options.data) for name in names)]
            for model in MODELS
        ]
        report.write_table(table, ["Model", *(BENCHMARKS[name] for name in names)], rows)


if __name__ == "__main__":
    from benchmarks import accuracy  # so that workers can import its functions by name

    accuracy.main()
