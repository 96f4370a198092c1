"""A trained model with all that it needs to read raw text. Prediction always runs on the CPU."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional as F

from textgraph_core.arrays import Floats
from textgraph_core.features.encoder import Encoder
from textgraph_core.features.vectors import WordVectors
from textgraph_core.models.base import NO_EDITS, AnyModel, Batch, Edits, Output
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.statistics import word_profiles
from textgraph_core.text.tokens import USUAL, Splitter
from textgraph_core.text.vocabulary import Documents, Vocabulary
from textgraph_core.translation import Phrase

Texts = Sequence[str] | Corpus
# Turns a lead in cosine to a class centre into a lead in logits.
CENTRE_SHARPNESS = 20.0
ENCODED_AT_ONCE = 100_000  # tokens, each of which takes about a kilobyte
UNCALIBRATED = Phrase(
    "This run is uncalibrated: its percentages do not tell how often it is right."
)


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

    @property
    def has_encoder(self) -> bool:
        return any(member.encoder for member in self.members)

    def split(self, texts: Texts) -> Corpus:
        """Into words, as the lead does it."""
        splitter = self.lead.splitter
        if isinstance(texts, Corpus):
            return texts.split_by(splitter)
        return Corpus.from_texts(texts, splitter)

    def probabilities(self, texts: Texts, edits: Edits = NO_EDITS) -> Floats:
        """(M, L) the mean of the members' calibrated probabilities."""
        corpus = self.split(texts)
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
    splitter: Splitter = USUAL
    encoder: Encoder | None = None

    @property
    def members(self) -> "list[Classifier]":
        return [self]

    def encode(self, texts: Texts, edits: Edits = NO_EDITS) -> Documents:
        documents = self.look_up(texts, edits)
        return self.encoder.read(documents) if self.encoder else documents

    def look_up(self, texts: Texts, edits: Edits = NO_EDITS) -> Documents:
        """All of `encode` that needs no encoder."""
        corpus = self.split(texts)
        if edits.removed:
            corpus = corpus.without(edits.removed)
        return self.vocabulary.encode(
            corpus, self.vectors.lookup(corpus.words) if self.vectors else None
        )

    def unreadable(self, texts: Texts) -> Floats:
        """(M,) the share of each text's words that mean nothing to the model; 1 if it has none."""
        documents = self.vocabulary.encode(self.split(texts))
        readable = documents.is_readable[documents.tokens] | bool(self.encoder)
        counts = np.bincount(documents.token_document, readable, minlength=len(documents))
        return 1 - counts / documents.lengths.clip(min=1)

    def _parts(self, texts: Texts, edits: Edits = NO_EDITS) -> Iterator[Documents]:
        documents = self.look_up(texts, edits)
        if not self.encoder:
            return documents.chunks()
        encoded = map(self.encoder.read, documents.chunks(ENCODED_AT_ONCE))
        return (part for many in encoded for part in many.chunks())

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
        parts = self._parts(texts, edits)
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
        outputs = (self.model(self.model.batch(part)) for part in self._parts(texts))
        vectors = [
            output.logits if output.document is None else output.document for output in outputs
        ]
        return F.normalize(torch.cat(vectors)).numpy()


def shared_fold_rows(members: Sequence[Classifier]) -> list[int]:
    rows = (set() if m.fold_logits is None else set(m.fold_logits.index) for m in members)
    return sorted(set.intersection(*rows))
