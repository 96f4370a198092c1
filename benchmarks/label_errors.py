"""How well the review list finds flipped training labels, beside Cleanlab."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegressionCV
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import cross_val_predict

from benchmarks import report
from textgraph_core.analysis.doubtful_labels import cross_validated, doubtful_labels
from textgraph_core.arrays import Flags
from textgraph_core.data.dataset import Dataset
from textgraph_core.text.tokens import written_forms

DATASETS = {"r8": "R8", "thucnews": "THUCNews"}
FLIPPED, DRAWS = 0.1, 3


def lists(dataset: Dataset, draw: int) -> Iterator[tuple[str, Flags, Flags]]:
    """(method, the rows that it lists, those that were flipped) for the training split."""
    frame, rng = dataset.frame.copy(), np.random.default_rng(draw)
    train = dataset.rows("train")
    true, labels = pd.factorize(frame.label[train], sort=True)
    flipped = rng.permutation(len(train)) < FLIPPED * len(train)
    given = np.where(flipped, (true + rng.integers(1, len(labels), len(true))) % len(labels), true)
    frame.loc[frame.split == "train", "label"] = labels[given].to_numpy()
    noisy = Dataset.create("noisy", frame[["text", "label", "split"]])

    ours = cross_validated(noisy)
    doubts = doubtful_labels(ours, noisy)
    yield "The review list", np.isin(train, doubts.index[doubts.listed]), flipped

    vectoriser = TfidfVectorizer(sublinear_tf=True, tokenizer=written_forms, token_pattern=None)
    model = LogisticRegressionCV(Cs=[1, 3, 10], cv=3, scoring="neg_log_loss")
    features = vectoriser.fit_transform(frame.text[train])
    theirs = cross_val_predict(model, features, given, cv=5, method="predict_proba")
    for method, probabilities in (
        ("Cleanlab, logistic regression", theirs),
        ("Cleanlab, our probabilities", ours.to_numpy()),
    ):
        yield method, find_label_issues(given, probabilities, n_jobs=1), flipped


def main() -> None:
    options = report.parser(__doc__).parse_args()
    rows = []
    for name, title in DATASETS.items():
        scores = pd.DataFrame(
            (
                method,
                flipped.sum(),
                listed.sum(),
                *precision_recall_fscore_support(flipped, listed, average="binary")[:3],
            )
            for draw in range(DRAWS)
            for method, listed, flipped in lists(report.dataset(name, options.data), draw)
        )
        for method, (wrong, listed, *shares) in scores.groupby(0, sort=False).mean().iterrows():
            rows.append(
                [
                    title,
                    method,
                    f"{wrong:.0f}",
                    f"{listed:.0f}",
                    *(f"{100 * s:.1f}" for s in shares),
                ]
            )
    header = ["Dataset", "Method", "Flipped", "Listed", "Precision", "Recall", "F1"]
    report.write_table("label-errors", header, rows)


if __name__ == "__main__":
    main()
