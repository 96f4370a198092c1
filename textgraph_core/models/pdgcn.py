"""PDGCN (张文轩, 殷雁君 and 智敏): a GCN over words and labels, linked by label distributions.

One graph has a node for each of N words and L labels, and none for documents. The GCN gives every
node a vector. A document is the sum of its words' vectors, and takes the best-matching label.

Training learns two matrices, W₁ and W₂. The graph is counted once, and stays fixed.

Equation numbers are the paper's. "Tuned" marks what our default settings add, and --paper does not.
`step` states an equation, and the line below computes it. `keep(x)` is x, and notes it for the app.
"""

import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional as F

from textgraph_core.builders import label_word
from textgraph_core.models.base import Output, TrainingData
from textgraph_core.models.ops.bags import BagBatch
from textgraph_core.models.ops.dropout import dropout
from textgraph_core.models.ops.elementwise import raised
from textgraph_core.models.ops.label_word_graph import Convolution, FirstLayer, LabelWordGraph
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
        # Tuned: `smoothing` adds an imagined document, so that a rare word does not look certain.
        step("label distributions", "P_wy = n_wy / Σ_y n_wy")
        n = label_word.label_totals(G, data.targets, L)
        P = keep(label_word.label_distribution(n, settings.smoothing))  # (N, L)

        if settings.unknown_words:
            # Eq. 3-5 and 7: a word that is only in unlabelled texts, such as the test set's, has no
            # counts. It borrows from the words that it occurs with, by their mutual information U.
            step("unknown words", "P_unknown = U P_known")
            all_texts = sparse.vstack([G, data.unlabelled.known_counts(N).sign()])
            P = keep(label_word.with_unknown_words(P, all_texts))
        self.counts, self.distribution = float_tensor(n), float_tensor(P)  # for the app to show

        # Eq. 9-14: under P go L one-hot rows, one for each label, and every row gets length 1.
        # Then A = QQᵀ links any two nodes by the cosine of their rows, and Â = D^-½ A D^-½.
        step("edges", "Q = unit([P; I])")
        Q = keep(label_word.edge_factor(P))  # (N + L, L)
        self.graph = LabelWordGraph.of(Q, settings.edges, data)  # `edges` may ask for an ablation

        # The nodes' inputs X are one-hot, or in an ablation the documents' word vectors.
        self.XW1 = FirstLayer(settings, data.documents, N, L)
        # The final vectors have d numbers for each label. A saved run has S in place of these.
        self.W2 = TrainingOnly(random_matrix(settings.width, settings.d * L))

    def word_scores(self) -> tuple[Tensor, Convolution]:
        """Sections 2.2 and 2.3: S, each word's score for each label, and the label vectors H_Y."""
        N, settings = self.shape.words, self.settings

        # Eq. 15-17. `convolve(T)` is ÂT + T, where adding T back is the residual connection.
        step("layer 1", "T = XW₁,  H₁ = ReLU(ÂT + T)")
        H1 = keep(self.graph.convolve(self.XW1()).relu_())  # (N + L, width)
        dropped = dropout(H1, settings.dropout, self.training)

        # Layer 2 has no activation: T = H₁W₂ and H₂ = ÂT + T, with N rows of words and L of labels.
        # They are large and only ever multiplied, so each stays a product of its factors.
        step("word vectors", "H_W = H₂[words]")
        H_W = keep(self.graph.convolve_lazily(dropped, self.W2)[:N])  # (N, d · L)

        # Tuned: the labels read H₁ without its dropout.
        step("label vectors", "H_Y = H₂[labels]")
        H2 = self.graph.convolve_lazily(dropped if settings.label_dropout else H1, self.W2)
        H_Y = keep(H2[N:])  # (L, d · L)

        step("scores", "S = H_W H_Yᵀ")
        S = keep(raised(H_W @ H_Y.T))  # (N, L)
        # Centring each word's scores changes no probability. Tuned: a fixed scale, otherwise 1.
        return self.scale * (S - S.mean(dim=1, keepdim=True)), H_Y

    def forward(self, G: BagBatch) -> Output:
        """G is eq. 2's, for a batch of documents. Tuned: it has TF-IDF in place of the 1s."""
        # No document enters S, so outside training it is the one that `settle` stored.
        S, H_Y = self.word_scores() if self.training else (self.scores, None)

        # Eq. 18-19: H_D = G H_W and logits = H_D H_Yᵀ. The trainer adds eq. 20, the cross-entropy.
        step(LOGITS, "logits = G H_W H_Yᵀ = GS")
        logits = keep(G @ S)  # (documents, L)
        if self.bias is not None:
            # Tuned, beside pieces: each label starts from a score of its own.
            step("bias", "logits ← logits + b")
            logits = keep(logits + self.start())
        if H_Y is None:
            return Output(logits)

        # Eq. 21-23: labels' vectors should have length 1, and be at right angles to one another.
        step("orthogonality", "L_orth = MSE(H_Y H_Yᵀ, I)")
        L_orth = keep(F.mse_loss(H_Y @ H_Y.T, torch.eye(self.shape.labels, device=S.device)))

        # Eq. 24: the loss gains λ L_orth. Tuned: `ridge` also penalises large scores.
        penalty = self.settings.orthogonality * L_orth + self.ridge * S.square().sum()
        return Output(logits, penalty=penalty)

    def settle(self) -> None:
        """The trainer calls this after each epoch."""
        self.scores, _ = self.word_scores()
