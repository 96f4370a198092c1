"""Calibration on small datasets. Each run is judged on the whole set's test split.

A finished cell is kept in build/calibration. Delete that folder after changing a model.
"""

from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Memory, Parallel, delayed

from benchmarks import report
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.loading import load_dataset
from textgraph_core.data.splits import complete_split, copy_keys
from textgraph_core.models.ensemble import Ensemble
from textgraph_core.recipes.ensemble import EnsembleSettings
from textgraph_core.runs.records import Request
from textgraph_core.trainers.calibration import calibrated
from textgraph_core.trainers.training import train

SIZES = (100, 300, 1000)
DRAWS = 8
JUDGED = 3000
SURE, TOLERANCE = 0.95, 0.05


@cache
def documents(path: Path) -> pd.DataFrame:
    frame = load_dataset(path).frame
    return frame[~copy_keys(frame.text).duplicated()]


def measure(path: Path, size: int, draw: int) -> list[dict[str, object]]:
    """Every model on `size` random rows, which are split as an upload would be."""
    whole = documents(path)
    test = whole[whole.split == "test"].sample(frac=1, random_state=0).head(JUDGED)
    rows = whole[whole.split != "test"].sample(size, random_state=draw).assign(split="train")
    dataset = Dataset.create("drawn", rows.assign(split=complete_split(rows)))
    predictors = {
        model: train(dataset, Request(model=model, seed=draw)).predictor
        for model in report.MODELS
        if model != "ensemble"
    }
    members = [predictors[name].lead for name in EnsembleSettings().member_names]
    predictors["ensemble"] = Ensemble(calibrated(members, dataset))
    found = []
    for model, predictor in predictors.items():
        probabilities = predictor.probabilities(test.text.tolist())
        right = np.array(predictor.labels)[probabilities.argmax(axis=1)] == test.label.to_numpy()
        confidence = probabilities.max(axis=1)
        sure = confidence >= SURE
        found.append(
            {
                "model": model,
                "gap": confidence.mean() - right.mean(),
                "sure": sure.sum(),
                "right": right[sure].sum(),
            }
        )
    return found


def cell(runs: pd.DataFrame) -> str:
    sure = runs.sure.sum()
    right = f"{100 * runs.right.sum() / sure:.0f} % of {sure:,}" if sure else "none"
    return f"{100 * runs.gap.mean():+.1f}; {right}"


def main() -> None:
    parser = report.parser(__doc__)
    parser.add_argument("sets", nargs="+", metavar="TITLE=FILE", help="such as MR=mr.csv.gz")
    sets = dict(named.split("=") for named in parser.parse_args().sets)
    cells = list(product(range(DRAWS), sets, SIZES))
    kept = Memory(report.ROOT / "build" / "calibration", verbose=0).cache(measure)
    measured = Parallel(2, batch_size=1)(
        delayed(kept)(Path(sets[title]), size, draw) for draw, title, size in cells
    )
    runs = pd.DataFrame(
        {"set": title, "rows": size, **run}
        for (_, title, size), found in zip(cells, measured, strict=True)
        for run in found
    )
    rows = []
    for size, model in product(SIZES, report.MODELS):
        own = runs[(runs.rows == size) & (runs.model == model)]
        close = f"{(own.gap.abs() <= TOLERANCE).sum()} of {len(own)}"
        rows.append([f"{size:,}", f"`{model}`", *(cell(own[own.set == t]) for t in sets), close])
    report.write_table("small-calibration", ["Rows", "Model", *sets, "Runs within 5"], rows)


if __name__ == "__main__":
    from benchmarks import calibration  # so that workers can import its functions by name

    calibration.main()
