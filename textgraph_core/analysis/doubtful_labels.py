"""Labels that may be wrong, judged only by models that never trained on the document."""

import numpy as np
import pandas as pd
import torch

from textgraph_core.analysis.predictions import beside_labels
from textgraph_core.analysis.similar import TrainingIndex
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import fold_numbers
from textgraph_core.models.layers.sparse import float_tensor
from textgraph_core.models.temperature import fit_temperature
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
    folds = fold_numbers(train, FOLDS).to_numpy()
    logits = torch.zeros(len(train), len(labels))
    for fold in np.unique(folds[folds >= 0]):
        inside, outside = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        weight, bias = svm_logit_weights(index.tfidf[inside], targets[inside], strength=1.0)
        logits[outside] = float_tensor(index.tfidf[outside] @ weight + bias)
    judged = folds >= 0
    logits = logits[np.flatnonzero(judged)]
    if judged.any():
        logits /= fit_temperature(logits, torch.from_numpy(targets[judged]))
    return pd.DataFrame(logits.softmax(dim=1).numpy(), index.rows[judged], labels)
