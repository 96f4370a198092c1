"""How much each word counts in its document. Every model weighs words this way.

Without `emphasis` it is sublinear TF-IDF. No source has the emphasis.
"""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from textgraph_core.arrays import Floats, Ints
from textgraph_core.builders.graph import Nodes
from textgraph_core.builders.label_word import sparse_label_totals
from textgraph_core.text.statistics import unit_within
from textgraph_core.text.vocabulary import Documents

HALF_AT_COUNT = 1.5  # as in BM25: a word that occurs this often has half its greatest weight
LEAD_WORDS, LEAD_POWER = 10, 0.3  # the 90th word counts half as much as the first
TELLING_POWER = 0.25
IMAGINED_DOCUMENTS = 3.0  # added to each word's counts, spread as the labels are
# Shorter texts do without `telling`: their few rare words would only repeat their own label.
LONG_TEXT = 40  # mean tokens


class WordWeights(nn.Module):
    telling: Tensor  # (N,) how well each word tells the labels apart

    def __init__(self, words: int, emphasis: bool) -> None:
        super().__init__()
        self.emphasis = emphasis
        self.register_buffer("telling", torch.ones(words), persistent=emphasis)

    def fit(self, documents: Documents, targets: Ints) -> None:
        if not self.emphasis or documents.lengths.mean() < LONG_TEXT:
            return
        occurs = documents.known_counts(len(self.telling)).sign()
        counts = sparse_label_totals(occurs, targets, int(targets.max()) + 1).astype(float).tocoo()
        divergence = _divergence_from_prior(counts)
        # A word that training never saw is taken to be like the rarest ones that it did.
        frequency = counts.sum(axis=1)
        divergence[frequency == 0] = divergence[frequency == frequency[frequency > 0].min()].mean()
        floor = 0.02 * divergence.mean() + 1e-9  # no word is silenced
        self.telling = torch.from_numpy((divergence + floor) ** TELLING_POWER).float()

    def of(self, documents: Documents, words: Nodes) -> Floats:
        """(n,) for each document's distinct `words`, at length 1 in each document."""
        return unit_within(self.unscaled(documents, words.position, words.counts), words.document)

    def unscaled(
        self, documents: Documents, token: Ints, counts: Ints, idf: Floats | None = None
    ) -> Floats:
        """For terms that first stand at `token` and occur `counts` times. `idf` is the word's."""
        word = documents.tokens[token]
        idf = documents.idf[word] if idf is None else idf
        if not self.emphasis:
            return (1 + np.log(counts)) * idf
        # Titles and opening sentences tend to name the subject.
        place = token - documents.offsets[documents.token_document[token]]
        lead = (place + LEAD_WORDS).astype(np.float32) ** -LEAD_POWER
        telling = self.telling.cpu().numpy()[documents.word_ids[word]]
        return counts / (counts + HALF_AT_COUNT) * idf * lead * telling


def _divergence_from_prior(counts: sparse.coo_array) -> Floats:
    """(N,) KL(P(label | word) ‖ P(label)), without making the (N, L) `counts` dense."""
    prior = (counts.sum(axis=0) / counts.sum())[counts.col]
    total = counts.sum(axis=1) + IMAGINED_DOCUMENTS
    share = (counts.data + IMAGINED_DOCUMENTS * prior) / total[counts.row]
    met = np.bincount(counts.row, share * np.log(share / prior), len(total))
    # For every label that the word never met, share / prior is the same.
    ratio = IMAGINED_DOCUMENTS / total
    unmet = (1 - np.bincount(counts.row, prior, len(total))) * ratio * np.log(ratio)
    divergence: Floats = (met + unmet).clip(min=0)
    return divergence
