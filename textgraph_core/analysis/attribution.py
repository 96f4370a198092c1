"""Which words and edges push a prediction towards one label and away from another."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import torch

from textgraph_core.arrays import Floats
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.models.classifier import Classifier, Predictor
from textgraph_core.models.word_score_model import WordScoreModel
from textgraph_core.text.corpus import Corpus
from textgraph_core.translation import Phrase

if TYPE_CHECKING:
    from textgraph_core.pictures.picture import Picture

Pair = tuple[str, str]  # two words, in alphabetical order
# An added label has no gradient, so its most frequent words are removed one by one instead.
MAX_REMOVALS = 200
EXACT = Phrase("exact shares of the lead in logits")
SHARES = Phrase("estimated shares of the lead in logits, by gradient × input")
REMOVALS = Phrase(
    "the fall in the lead in logits without each of up to {max_removals} words",
    max_removals=MAX_REMOVALS,
)


@dataclass(frozen=True)
class Explanation:
    """Scores are in logits: how much of `label`'s lead over `against` each word or edge carries."""

    label: str
    against: str
    probabilities: dict[str, float]
    words: dict[str, float]  # every distinct word, strongest support first
    edges: dict[Pair, float]  # likewise
    exact: bool  # whether the words' scores add up to the lead, with nothing left over
    method: str  # how the scores were found, as a phrase
    # What was explained: the arguments of `explain`.
    subject: tuple[Predictor, str, Edits, str | None] = field(repr=False, compare=False)

    def picture(self) -> "Picture":
        """The text's graph, coloured by these scores."""
        from textgraph_core.pictures.graphs import explained_graph

        return explained_graph(*self.subject)

    def _repr_html_(self) -> str:
        from textgraph_core.reports.cards import explanation_card

        return explanation_card(self)


def pair_of(one: str, other: str) -> Pair:
    return (one, other) if one <= other else (other, one)


def explain(
    predictor: Predictor, text: str, edits: Edits = NO_EDITS, given: str | None = None
) -> Explanation:
    """Explain the prediction against the `given` label if that is another, else the runner-up."""
    corpus = predictor.split([text]).without(edits.removed)
    probabilities: Floats = predictor.probabilities(corpus, edits)[0]
    best, against = (int(place) for place in (-probabilities).argsort(kind="stable")[:2])
    labels = predictor.labels
    if given in labels and given != labels[best]:
        against = labels.index(given)

    words = dict.fromkeys((word for word in corpus.words if word not in edits.removed), 0.0)
    edges: defaultdict[Pair, float] = defaultdict(float)
    share = 1 / len(predictor.members)
    for member in predictor.members:
        trained = max(best, against) < member.model.shape.labels
        method = _by_gradient if trained else _by_removal
        word_scores, edge_scores = method(
            member, corpus, predictor.edits_for(member, edits), best, against
        )
        # A member that splits text in another way may have words that the lead has not.
        for word, score in word_scores:
            if word in words:
                words[word] += share * score
        for pair, score in edge_scores:
            if pair[0] in words and pair[1] in words:
                edges[pair] += share * score
    exact = share == 1 and trained and isinstance(predictor.lead.model, WordScoreModel)
    return Explanation(
        label=labels[best],
        against=labels[against],
        probabilities=dict(zip(labels, probabilities.tolist(), strict=True)),
        words=dict(sorted(words.items(), key=lambda item: -item[1])),
        edges=dict(sorted(edges.items(), key=lambda item: -item[1])),
        exact=exact,
        method=EXACT if exact else SHARES if trained else REMOVALS,
        subject=(predictor, text, edits, given),
    )


_Scores = tuple[list[tuple[str, float]], list[tuple[Pair, float]]]


@torch.enable_grad()
def _by_gradient(
    member: Classifier, corpus: Corpus, edits: Edits, best: int, against: int
) -> _Scores:
    """Gradient times input, with the readout's deviation held fixed: see `standardise`.

    That shares the lead out among the words. It is not the change on removing one, as the rest
    then grow to fill its place.
    """
    documents = member.encode(corpus)
    batch = member.model.batch(documents, edits)
    if not len(batch.node_word):
        return [], []
    masks = [torch.ones(len(part), requires_grad=True) for part in (batch.node_word, batch.sender)]
    logits = member.model(replace(batch, node_mask=masks[0], edge_mask=masks[1])).logits[0]
    lead = (logits[best] - logits[against]) / member.temperature
    node_scores, edge_scores = torch.autograd.grad(lead, masks, materialize_grads=True)
    if isinstance(member.model, WordScoreModel) and member.model.bias is not None:
        node_scores += (lead.detach() - node_scores.sum()) / len(node_scores)  # its bias, evenly
    words = [documents.words[place] for place in batch.node_word]
    ends = zip(batch.sender.tolist(), batch.receiver.tolist(), edge_scores.tolist(), strict=True)
    edges = [(pair_of(words[a], words[b]), score) for a, b, score in ends if words[a] != words[b]]
    return list(zip(words, node_scores.tolist(), strict=True)), edges


def _by_removal(
    member: Classifier, corpus: Corpus, edits: Edits, best: int, against: int
) -> _Scores:
    counts = corpus.counts()
    words = [
        corpus.words[place] for place in counts.indices[(-counts.data).argsort()[:MAX_REMOVALS]]
    ]
    logits = member.logits(corpus.variants([[], *([word] for word in words)]), edits)
    lead = logits[:, best] - logits[:, against]
    return list(zip(words, (lead[0] - lead[1:]).tolist(), strict=True)), []
