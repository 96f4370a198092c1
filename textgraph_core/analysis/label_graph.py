"""PDGCN's label-word graph: telling words, word-word edges, and the evidence for an edge."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import torch

from textgraph_core.arrays import Floats
from textgraph_core.builders.label_word import edge_factor, label_distribution
from textgraph_core.data.dataset import Dataset
from textgraph_core.errors import TextGraphError
from textgraph_core.models.classifier import Classifier, Predictor
from textgraph_core.models.pdgcn import PDGCN
from textgraph_core.text.tokens import USUAL, Splitter, Token
from textgraph_core.text.vocabulary import UNKNOWN

# Imagined documents in the log-odds, without which a word seen once would rank first.
LOG_ODDS_SMOOTHING = 0.5
PAIR_FADE = 0.7


@dataclass(frozen=True, eq=False)
class LabelGraph:
    """N words and L labels. All matrices are (N, L): the nodes that are pieces are left out."""

    classifier: Classifier
    model: PDGCN

    @staticmethod
    def of(predictor: Predictor) -> "LabelGraph":
        for member in predictor.members:
            if isinstance(member.model, PDGCN):
                return LabelGraph(member, member.model)
        raise TextGraphError("Only a run of PDGCN has a label graph.")

    @property
    def labels(self) -> list[str]:
        return self.classifier.labels[: self.model.shape.labels]

    @property
    def counts(self) -> Floats:
        return self.model.counts.numpy()[: len(self.classifier.vocabulary.words)]

    @cached_property
    def edge(self) -> Floats:
        """Q: the weight of each label-word edge."""
        return edge_factor(self.model.distribution.numpy())[: len(self.counts)]

    @cached_property
    def score(self) -> Floats:
        """S: what a word adds to each label's logit, as calibrated, with its pieces."""
        vocabulary = self.classifier.vocabulary
        return self.scores_of(vocabulary.words) if vocabulary.pieces else self._of_entries

    @cached_property
    def _of_entries(self) -> Floats:
        return self.model.scores.numpy() / self.classifier.temperature

    @property
    def start(self) -> Floats:
        """(L,) b, as calibrated. It is zero unless the words have pieces."""
        return self.model.start().detach().numpy() / self.classifier.temperature

    def scores_of(self, words: list[str]) -> Floats:
        """(len(words), L) for any words, known or not."""
        return self.classifier.vocabulary.spell(words) @ self._of_entries

    def score_parts(self, word: str, label: str) -> pd.Series:
        """What the word itself, under the name "", and each of its pieces add to its score."""
        vocabulary = self.classifier.vocabulary
        row, first = vocabulary.spell([word]), len(vocabulary.words)
        names = ["" if at < first else vocabulary.pieces[at - first] for at in row.indices]
        return pd.Series(row.data * self._of_entries[row.indices, self.labels.index(label)], names)

    @cached_property
    def even_shares(self) -> Floats:
        """Each word's distribution, as it would be if all labels had equally many words."""
        return label_distribution(self.counts / self.counts.sum(axis=0).clip(min=1))

    @cached_property
    def _rankings(self) -> dict[str, Floats]:
        # Q cannot rank: every word that occurs under one label only ties at 1.
        inside = self.counts + LOG_ODDS_SMOOTHING
        outside = self.counts.sum(axis=1, keepdims=True) - self.counts + LOG_ODDS_SMOOTHING
        log_odds = np.log(inside / inside.sum(axis=0)) - np.log(outside / outside.sum(axis=0))
        # A high score for a word that training saw once or twice says little about the label.
        trained = (self.score - np.sort(self.score, axis=1)[:, -2:-1]) * np.log1p(self.counts)
        return {"trained score": trained, "counts": log_odds * np.log1p(self.counts)}

    def telling_words(self, label: str, count: int, by: str = "trained score") -> list[str]:
        """`by` is "trained score" or "counts"."""
        column = self.labels.index(label)
        seen = np.flatnonzero(self.counts[:, column])
        best = seen[np.argsort(-self._rankings[by][seen, column], kind="stable")[:count]]
        return [self.classifier.vocabulary.words[place] for place in best]

    def shared_words(self, labels: list[str], count: int) -> list[str]:
        """Those that tie two of `labels` together. A pair's further words count for less.

        A word counts by its documents under the lesser of its two labels, unless it is spread over
        further labels too, as "the" is.
        """
        if len(labels) < 2:
            return []
        columns = [self.labels.index(label) for label in labels]
        shares, counts = self.even_shares[:, columns], self.counts[:, columns]
        two = np.argsort(-shares, axis=1, kind="stable")[:, :2]
        first, second = np.take_along_axis(shares, two, axis=1).T
        documents = np.take_along_axis(counts, two, axis=1).min(axis=1)
        score = np.sqrt(second) * (first + second) ** 4 * np.log1p(documents)
        words = pd.DataFrame(
            {"score": score, "pair": two.min(axis=1) * len(labels) + two.max(axis=1)}
        )
        words = words[words.score > 0].sort_values("score", ascending=False, kind="stable")
        fading = words.score * PAIR_FADE ** words.groupby("pair").cumcount()
        return [self.classifier.vocabulary.words[place] for place in fading.nlargest(count).index]

    def knows(self, word: str) -> bool:
        return self.place(word) != UNKNOWN

    def place(self, word: str) -> int:
        return int(self.classifier.vocabulary.lookup([word])[0])

    def profile(self, word: str) -> pd.DataFrame:
        """One word against every label."""
        place = self.place(word)
        columns = {
            "documents": self.counts[place].astype(int),
            "share": label_distribution(self.counts[place, None])[0],
            "P": self.model.distribution[place].numpy(),
            "Q": self.edge[place],
            "score": self.score[place],
        }
        return pd.DataFrame(columns, index=pd.Index(self.labels, name="label"))

    def word_word(self, words: list[str]) -> Floats:
        """(len(words), len(words)) that block of A = QQᵀ."""
        rows = self.edge[self.classifier.vocabulary.lookup(words)]
        return rows @ rows.T

    @torch.no_grad()
    def contributions(self, text: str) -> tuple[pd.Series, pd.DataFrame]:
        """The text's row of G, and G·S by word and label, whose columns sum to logits − b."""
        documents = self.classifier.encode([text])
        batch = self.model.batch(documents)
        words = [documents.words[place] for place in batch.node_word]
        weight = batch.entries.weight.numpy()
        shares = weight[:, None] * self.scores_of(words)
        return pd.Series(weight, words), pd.DataFrame(shares, words, self.labels)


def evidence(
    dataset: Dataset, word: str, label: str, most: int = 5, splitter: Splitter = USUAL
) -> list[tuple[int, Token]]:
    """(row, the word's first token) for training documents with this word and label."""
    frame = dataset.frame
    texts = frame.text[(frame.split == "train") & (frame.label == label)]
    # Texts that plainly hold the word go first, so the others are seldom tokenised at all.
    plain = texts.str.contains(word.partition("_")[0], case=False, regex=False)
    found = []
    for row, text in pd.concat([texts[plain], texts[~plain & ~texts.map(str.isascii)]]).items():
        if token := next((token for token in splitter.tokenize(text) if token.word == word), None):
            found.append((int(str(row)), token))
        if len(found) == most:
            break
    return found
