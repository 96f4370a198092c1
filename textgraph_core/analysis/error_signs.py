"""Measured signs of why documents were misclassified. An error may show several, or none."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textgraph_core.analysis.similar import TrainingIndex
from textgraph_core.arrays import Flags
from textgraph_core.data.dataset import Dataset
from textgraph_core.runs.run import Run
from textgraph_core.translation import Phrase

SHORT_WORDS = 8
NEAR_DUPLICATE = 0.8
CLOSE_CALL = 0.15
CONFUSED_ERRORS, CONFUSED_SHARE = 3, 0.05

UNKNOWN_WORDS = Phrase("Mostly unknown words")
SHORT = Phrase("Very short")
TWIN = Phrase("Twin with another label")
CLOSE = Phrase("Close call")
CONFUSED = Phrase("Often confused")
AGREED = Phrase("All models agree")
SIGNS: dict[str, str] = {
    UNKNOWN_WORDS: Phrase("Over half of its words are unknown to the model, even by their pieces."),
    SHORT: Phrase(
        "It has at most {short_words} words, and under half of the usual length.",
        short_words=SHORT_WORDS,
    ),
    TWIN: Phrase(
        "A training text with another label has a cosine of {near_duplicate} or more.",
        near_duplicate=NEAR_DUPLICATE,
    ),
    CLOSE: Phrase("Its own label lost by under {close_call:.0%}.", close_call=CLOSE_CALL),
    CONFUSED: Phrase(
        "Its two labels share {confused_errors} errors or more, and at least {confused_share:.0%} "
        "of all errors.",
        confused_errors=CONFUSED_ERRORS,
        confused_share=CONFUSED_SHARE,
    ),
    AGREED: Phrase("Every model trained on this dataset gives the same other label."),
}


def error_signs(
    errors: pd.DataFrame, run: Run, dataset: Dataset, index: TrainingIndex, others: Sequence[Run]
) -> pd.DataFrame:
    """One column of flags for each of SIGNS. `errors` are rows of `held_out_predictions`.

    `others` are runs of other models on the same split.
    """
    texts = errors.text.tolist()
    documents = run.predictor.split(texts)
    usual_words = np.median(np.diff(index.tfidf.indptr))

    near = index.nearest(texts, count=3)
    differs = dataset.frame.label.to_numpy()[near.row] != errors.label.to_numpy()[near.text]
    twins = near.text[(near.similarity >= NEAR_DUPLICATE) & differs]

    pairs = pd.Series(
        [frozenset(pair) for pair in zip(errors.label, errors.predicted, strict=True)], dtype=object
    )
    shared = pairs.map(pairs.value_counts().to_dict()).to_numpy()
    flags = [
        (run.predictor.lead.unreadable(documents) > 0.5) & (documents.lengths > 0),
        (documents.lengths <= SHORT_WORDS) & (2 * documents.lengths < usual_words),
        np.isin(np.arange(len(texts)), twins),
        (errors.confidence - errors.label_confidence < CLOSE_CALL).to_numpy(),
        # With two labels, every error is of the same pair.
        (shared >= max(CONFUSED_ERRORS, CONFUSED_SHARE * len(texts))) & (len(run.info.labels) > 2),
        all_agree(errors, others),
    ]
    return pd.DataFrame(dict(zip(SIGNS, flags, strict=True)), index=errors.index)


def all_agree(errors: pd.DataFrame, others: Sequence[Run]) -> Flags:
    verdicts = [
        other.probabilities.loc[errors.index].idxmax(axis=1) == errors.predicted for other in others
    ]
    return np.all(verdicts, axis=0) if others else np.zeros(len(errors), dtype=bool)
