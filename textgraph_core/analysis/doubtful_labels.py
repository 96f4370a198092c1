"""Labels that may be wrong, judged only by models that never trained on the document."""

import numpy as np
import pandas as pd
from scipy.special import softmax

from textgraph_core.analysis.predictions import beside_labels
from textgraph_core.analysis.similar import TrainingIndex
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import copy_keys
from textgraph_core.models.tfidf import svm_logit_weights

FOLDS = 5


def doubtful_labels(probabilities: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """The rows whose label is not the predicted one, the least believable label first."""
    table = beside_labels(probabilities, dataset)
    return table[table.wrong].sort_values("label_confidence", kind="stable")


def cross_validated(dataset: Dataset, index: TrainingIndex) -> pd.DataFrame:
    """Probabilities for the training rows from the TF-IDF baseline, each from the other folds."""
    labels = dataset.trainable_labels()
    train = dataset.frame.iloc[index.rows]
    targets = pd.Index(labels).get_indexer(pd.Index(train.label))
    # Copies of a text share a fold, or they would vouch for each other.
    folds = pd.factorize(copy_keys(train.text), sort=True)[0] % FOLDS
    probabilities = np.zeros((len(train), len(labels)), dtype=np.float32)
    for fold in range(FOLDS):
        inside, outside = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        seen = np.unique(targets[inside])
        if len(seen) > 1 and len(outside):
            weight, bias = svm_logit_weights(index.tfidf[inside], targets[inside], strength=1.0)
            probabilities[np.ix_(outside, seen)] = softmax(
                index.tfidf[outside] @ weight + bias, axis=1
            )
    judged = probabilities.any(axis=1)
    return pd.DataFrame(probabilities[judged], index.rows[judged], labels)
