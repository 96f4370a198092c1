"""PDGCN (张文轩, 殷雁君 and 智敏): a GCN over words and labels, linked by label distributions.

One graph has a node for each of N words and L labels, and none for documents. The GCN gives every
node a vector. A document is the sum of its words' vectors, and takes the best-matching label.

Equation numbers are the paper's. `step` gives the equation of the line below it, whose value `keep`
hands to the lessons.
"""

import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional as F

from textgraph_core.builders import label_word
from textgraph_core.models.base import Output, TrainingData
from textgraph_core.models.ops.bags import BagBatch
from textgraph_core.models.ops.elementwise import dropout
from textgraph_core.models.ops.label_word_graph import FirstLayer, LabelWordGraph
from textgraph_core.models.ops.linear import random_matrix
from textgraph_core.models.ops.sparse import float_tensor
from textgraph_core.models.steps import LOGITS, keep, step
from textgraph_core.models.stored_state import TrainingOnly
from textgraph_core.models.word_score_model import WordScoreModel


class PDGCN(WordScoreModel):
    def prepare(self, data: TrainingData) -> None:
        """Section 2.1: build the graph. The weights are made here too, as they go by its size."""
        super().prepare(data)
        N, L, settings = self.shape.words, self.shape.labels, self.settings

        # Eq. 2: G has a row for each document, with a 1 for each word that it holds.
        G = data.documents.known_counts(N).sign()

        # Eq. 6: n_wy counts the training documents that hold word w and have label y.
        step("label distributions", "P_wy = n_wy / Σ_y n_wy")
        n = label_word.label_totals(G, data.targets, L)
        P = keep(label_word.label_distribution(n, settings.smoothing))  # (N, L)

        if settings.unknown_words:
            # Eq. 3-5 and 7: U is the PMI of unknown with known words, over all texts.
            step("unknown words", "P_unknown = U P_known")
            all_texts = sparse.vstack([G, data.unlabelled.known_counts(N).sign()])
            P = keep(label_word.with_unknown_words(P, all_texts))

        # Eq. 9-14: A = QQᵀ. Two words are linked by the cosine of their rows of P.
        step("edges", "Q = unit([P; I])")
        Q = keep(label_word.edge_factor(P))  # (N + L, L), each row at length 1
        self.graph = LabelWordGraph.of(Q, settings.edges, data)  # Â = D^-½ A D^-½

        self.counts, self.distribution = float_tensor(n), float_tensor(P)
        self.XW1 = FirstLayer(settings, data.documents, N, L)
        self.W2 = TrainingOnly(random_matrix(settings.width, settings.d * L))

    def convolve(self) -> tuple[Tensor, Tensor]:
        """Sections 2.2 and 2.3: each word's score for each label, and the labels' vectors."""
        N, settings = self.shape.words, self.settings

        # Eq. 15-17, layer 1. X is one-hot, so XW₁ is W₁ itself. Adding T back is the residual.
        step("layer 1", "T = XW₁,  H₁ = ReLU(ÂT + T)")
        H1 = keep(self.graph.convolve(self.XW1()).relu_())  # (N + L, width)
        dropped = dropout(H1, settings.dropout, self.training)

        # Layer 2 has no activation: T = H₁W₂, H₂ = ÂT + T, with N rows of words and L of labels.
        step("word vectors", "H_W = H₂[words]")
        H_W = keep(self.graph.convolve_later(dropped, self.W2)[:N])  # (N, dL)

        step("label vectors", "H_Y = H₂[labels]")
        H2 = self.graph.convolve_later(dropped if settings.label_dropout else H1, self.W2)
        H_Y = keep(H2[N:].multiplied_out())  # (L, dL)

        step("scores", "S = H_W H_Yᵀ")
        return keep(self.tuned(H_W @ H_Y.T)), H_Y  # S is (N, L)

    def forward(self, G: BagBatch) -> Output:
        # No document enters S, so outside training it is the one that `settle` stored.
        S, H_Y = self.convolve() if self.training else (self.scores, None)

        # Eq. 18-19: H_D = G H_W and logits = H_D H_Yᵀ. The trainer adds eq. 20, the cross-entropy.
        step(LOGITS, "logits = G H_W H_Yᵀ = GS")
        logits = keep(G @ S)  # (documents, L)
        if H_Y is None:
            return Output(logits)

        # Eq. 21-23: labels' vectors should have length 1, and be at right angles to one another.
        step("orthogonality", "L_orth = MSE(H_Y H_Yᵀ, I)")
        L_orth = keep(F.mse_loss(H_Y @ H_Y.T, torch.eye(len(H_Y), device=H_Y.device)))

        # Eq. 24: the loss gains λ L_orth. The ridge is the tuned recipe's, and 0 in the paper's.
        penalty = self.settings.orthogonality * L_orth + self.ridge * S.square().sum()
        return Output(logits, penalty=penalty)

    def settle(self) -> None:
        self.scores, _ = self.convolve()
