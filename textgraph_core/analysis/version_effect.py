"""What a change to a dataset did to the score, on the test documents that both versions have."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from textgraph_core.analysis.comparison import SIGNIFICANCE, mcnemar
from textgraph_core.data.dataset import Dataset
from textgraph_core.figures import documents_in
from textgraph_core.translation import Phrase


@dataclass(frozen=True)
class Effect:
    documents: int
    right_before: int
    gained: int
    lost: int

    def describe(self) -> str:
        before = self.right_before / self.documents
        after = (self.right_before + self.gained - self.lost) / self.documents
        is_noise = mcnemar(self.gained, self.lost) >= SIGNIFICANCE
        scores = Phrase(
            "{before:.1%} → {after:.1%} on the same {documents}",
            before=before,
            after=after,
            documents=documents_in("test", self.documents),
        )
        if not self.gained + self.lost:
            return Phrase("{scores}, with the same errors.", scores=scores)
        facts: dict[str, Any] = {"scores": scores, "gained": self.gained, "lost": self.lost}
        if is_noise:
            return Phrase(
                "{scores}: {gained:,} more right and {lost:,} more wrong, which could be noise.",
                **facts,
            )
        return Phrase(
            "{scores}: {gained:,} more right and {lost:,} more wrong, which is more than noise.",
            **facts,
        )


def version_effect(
    old: Dataset, old_probabilities: pd.DataFrame, new: Dataset, new_probabilities: pd.DataFrame
) -> Effect | None:
    """Both runs are scored against the new version's labels, so that both have the same task."""
    before, after = _answers(old, old_probabilities), _answers(new, new_probabilities)
    both = after.merge(before.drop_duplicates("text"), on="text", suffixes=("", "_before"))
    if both.empty:
        return None
    # A label that is gone was merged: the old run's answer counts under the merged name.
    pairs = old.frame.merge(new.frame.drop_duplicates("text"), on="text", suffixes=("", "_new"))
    gone = pairs[~pairs.label.isin(new.frame.label)]
    merged = dict(zip(gone.label, gone.label_new, strict=True))
    was_right, is_right = (
        both.answer_before.replace(merged) == both.label,
        both.answer == both.label,
    )
    gained, lost = (is_right & ~was_right).sum(), (was_right & ~is_right).sum()
    return Effect(len(both), int(was_right.sum()), int(gained), int(lost))


def _answers(dataset: Dataset, probabilities: pd.DataFrame) -> pd.DataFrame:
    test = dataset.frame[dataset.frame.split == "test"]
    answers = probabilities.loc[test.index].idxmax(axis=1) if len(test) else ""
    return test[["text", "label"]].assign(answer=answers)
