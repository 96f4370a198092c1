"""A trained model with all that it needs to read raw text. Prediction always runs on the CPU."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional as F

from textgraph_core.arrays import Floats
from textgraph_core.features.vectors import WordVectors
from textgraph_core.models.base import NO_EDITS, AnyModel, Batch, Edits, Output
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.statistics import word_profiles
from textgraph_core.text.vocabulary import Documents, Vocabulary

Texts = Sequence[str] | Corpus
# Turns a lead in cosine to a class centre into a lead in logits.
CENTRE_SHARPNESS = 20.0
UNCALIBRATED = "This run is uncalibrated: its percentages do not tell how often it is right."


def as_corpus(texts: Texts) -> Corpus:
    return texts if isinstance(texts, Corpus) else Corpus.from_texts(texts)


class Predictor:
    """One trained model, or several that vote."""

    labels: list[str]

    @property
    def members(self) -> "list[Classifier]":
        raise NotImplementedError

    @property
    def lead(self) -> "Classifier":
        """The member whose graph and vocabulary are shown."""
        return self.members[0]

    @property
    def calibrated(self) -> bool:
        return all(member.is_calibrated for member in self.members)

    def probabilities(self, texts: Texts, edits: Edits = NO_EDITS) -> Floats:
        """(M, L) the mean of the members' calibrated probabilities."""
        corpus = as_corpus(texts)
        votes = [
            member.logits(corpus, self.edits_for(member, edits)).softmax(dim=1)
            for member in self.members
        ]
        return torch.stack(votes).mean(dim=0).numpy()

    def fold_probabilities(self) -> pd.DataFrame:
        """The same mean for the training rows that cross-validation answered, by row."""
        rows = shared_fold_rows(self.members)
        votes = [member.fold_answers(rows).softmax(dim=1) for member in self.members]
        return pd.DataFrame(torch.stack(votes).mean(dim=0).numpy(), rows, self.labels)

    def edits_for(self, member: "Classifier", edits: Edits) -> Edits:
        """A new graph, window or k is for the one on screen: another member may not have any."""
        return edits if member is self.lead else replace(edits, reach=None, graph=None)

    def predict(self, texts: Texts) -> list[str]:
        return [self.labels[best] for best in self.probabilities(texts).argmax(axis=1)]


@dataclass(eq=False)
class Classifier(Predictor):
    name: str  # in the registry
    model: AnyModel
    labels: list[str]
    vocabulary: Vocabulary
    vectors: WordVectors | None
    temperature: float = 1.0
    # (L, d) one centre for each label, once labels have been added without training.
    centres: Tensor | None = None
    is_calibrated: bool = False
    # By the dataset's row, before the temperature: logits from models that were trained without it.
    fold_logits: pd.DataFrame | None = None

    @property
    def members(self) -> "list[Classifier]":
        return [self]

    def encode(self, texts: Texts, edits: Edits = NO_EDITS) -> Documents:
        corpus = as_corpus(texts)
        if edits.removed:
            corpus = corpus.without(edits.removed)
        return self.vocabulary.encode(
            corpus, self.vectors.lookup(corpus.words) if self.vectors else None
        )

    def forward(self, batch: Batch, documents: Documents) -> Output:
        """The model's output, with calibrated logits for all of `labels`."""
        output = self.model(batch)
        logits = output.logits / self.temperature
        if self.centres is not None:
            # An added label wins exactly when its centre is the nearest. Old labels keep their
            # order.
            trained = logits.shape[1]
            cosines = torch.from_numpy(word_profiles(documents)) @ self.centres.T
            lead = cosines[:, trained:] - cosines[:, :trained].amax(dim=1, keepdim=True)
            logits = torch.cat(
                [logits, logits.amax(dim=1, keepdim=True) + CENTRE_SHARPNESS * lead], 1
            )
        return replace(output, logits=logits)

    @torch.no_grad()
    def logits(self, texts: Texts, edits: Edits = NO_EDITS) -> Tensor:
        parts = self.encode(texts, edits).chunks()
        return torch.cat(
            [self.forward(self.model.batch(part, edits), part).logits for part in parts]
        )

    def fold_answers(self, rows: list[int]) -> Tensor:
        """(rows, L) some of `fold_logits`, calibrated."""
        if self.fold_logits is None:
            return torch.zeros(0, len(self.labels))
        return torch.tensor(self.fold_logits.loc[rows].to_numpy()) / self.temperature

    @torch.no_grad()
    def embed(self, texts: Texts) -> Floats:
        """(M, d) the model's own vector for each document, at length 1."""
        outputs = (self.model(self.model.batch(part)) for part in self.encode(texts).chunks())
        vectors = [
            output.logits if output.document is None else output.document for output in outputs
        ]
        return F.normalize(torch.cat(vectors)).numpy()


def shared_fold_rows(members: Sequence[Classifier]) -> list[int]:
    rows = (set() if m.fold_logits is None else set(m.fold_logits.index) for m in members)
    return sorted(set.intersection(*rows))
