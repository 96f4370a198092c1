"""What a trained model's edges are worth: its answers with them, and with them cut.

The model is not trained again, so this tells what it relies on. Whether a model could do as well
with no graph at all is for a sweep over `edges` to tell.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import torch

from textgraph_core.analysis.attribution import Explanation, Pair
from textgraph_core.analysis.model_view import graph_settings
from textgraph_core.arrays import Floats
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.models.classifier import Predictor
from textgraph_core.text.corpus import Corpus

CUT_ALL = Edits(no_edges=True)
TRIED_EDGES, TRIED_TOKENS = 3, 500


def has_edges(predictor: Predictor) -> bool:
    """Whether there are any to cut. Those of a corpus's graph are spent once it is trained."""
    settings = graph_settings(predictor.lead)
    return settings is not None and settings.edges != "none"


def leads(predictor: Predictor, text: str, edits: Edits, label: str, against: str) -> Floats:
    """(2,) by how many logits `label` leads: with the edges, and with none.

    Unlike a probability, a lead goes on growing once the model is sure.
    """
    one, other = map(predictor.labels.index, (label, against))
    corpus = predictor.split([text])
    logits = [_logits(predictor, corpus, replace(edits, no_edges=cut))[0] for cut in (False, True)]
    return np.array([row[one] - row[other] for row in logits])


def turning_edge(
    predictor: Predictor, text: str, found: Explanation, edits: Edits = NO_EDITS
) -> tuple[Pair, str] | None:
    """One of the strongest edges whose loss alone changes the answer, and that new answer."""
    corpus = predictor.split([text])
    for pair in list(found.edges)[: TRIED_EDGES * (len(corpus.tokens) <= TRIED_TOKENS)]:
        shares = predictor.probabilities(corpus, replace(edits, cut=edits.cut | {pair}))[0]
        if (label := predictor.labels[shares.argmax()]) != found.label:
            return pair, label
    return None


def turned_by_edges(predictor: Predictor, predictions: pd.DataFrame) -> pd.DataFrame:
    """The rows of `held_out_predictions` that are right only with their edges, or only without.

    `without` is the answer with no edges, and `worth` what the edges add to the lead of `predicted`
    over that answer.
    """
    shares = predictor.probabilities(predictions.text.tolist(), CUT_ALL)
    table = predictions.assign(without=np.array(predictor.labels)[shares.argmax(axis=1)])
    table = table[table.wrong != (table.without != table.label)]
    if table.empty:
        return table.assign(worth=0.0)
    texts, rows = predictor.split(table.text.tolist()), np.arange(len(table))
    added = _logits(predictor, texts, NO_EDITS) - _logits(predictor, texts, CUT_ALL)
    now, before = (table[name].map(predictor.labels.index) for name in ("predicted", "without"))
    worth = added[rows, now] - added[rows, before]
    return table.assign(worth=worth).sort_values("worth", ascending=False)


def _logits(predictor: Predictor, corpus: Corpus, edits: Edits) -> Floats:
    """(M, L) the members' mean."""
    each = [one.logits(corpus, predictor.edits_for(one, edits)) for one in predictor.members]
    return torch.stack(each).mean(dim=0).numpy()
