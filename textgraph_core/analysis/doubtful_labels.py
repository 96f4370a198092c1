"""Labels that may be wrong, judged only by models that never trained on the document."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

from textgraph_core.analysis.label_noise import chance_of_wrong
from textgraph_core.analysis.predictions import beside_labels
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import fold_numbers
from textgraph_core.features.vector_sources import is_english
from textgraph_core.models.tfidf import svm_logit_weights
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.statistics import tfidf_matrix
from textgraph_core.text.vocabulary import Vocabulary

FOLDS = 5
STRENGTH = 0.3  # the SVM's C. A low one does not learn the wrong labels by heart.


def doubtful_labels(probabilities: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """The rows whose label is not the predicted one, the likeliest to be wrong first.

    `doubt` is that chance. `listed` marks as many rows as are estimated to be wrong in all.
    """
    probabilities = probabilities[
        dataset.frame.label[probabilities.index].isin(probabilities.columns)
    ]
    table = beside_labels(probabilities, dataset)
    given = probabilities.columns.get_indexer(pd.Index(table.label))
    logits = np.log(probabilities.to_numpy(float).clip(min=1e-30))
    table["doubt"] = chance_of_wrong(logits, given) if len(table) else 0.0
    estimate = round(table.doubt.sum())
    table = table[table.wrong].sort_values(["doubt", "label_confidence"], ascending=[False, True])
    return table.assign(listed=np.arange(len(table)) < estimate)


def cross_validated(dataset: Dataset) -> pd.DataFrame:
    """Probabilities for the training rows from a TF-IDF model, each from the other folds."""
    labels = dataset.trainable_labels()
    train = dataset.frame.iloc[dataset.rows("train")]
    features = _features(Corpus.from_texts(train.text.tolist()))
    targets = pd.Index(labels).get_indexer(pd.Index(train.label))
    folds = fold_numbers(train, FOLDS).to_numpy()
    logits = np.zeros((len(train), len(labels)), dtype=np.float32)
    for fold in np.unique(folds[folds >= 0]):
        inside, outside = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        weight, bias = svm_logit_weights(features[inside], targets[inside], STRENGTH)
        logits[outside] = features[outside] @ weight + bias
    return pd.DataFrame(softmax(logits, axis=1), train.index, labels)[folds >= 0]


def _features(corpus: Corpus) -> sparse.csr_array:
    """TF-IDF of the words and, unless they are English, of their pieces too."""
    vocabulary = Vocabulary.fit(corpus, min_documents=1)
    if not is_english(corpus):
        vocabulary = vocabulary.with_pieces(corpus, weight=1.0)
    return tfidf_matrix(vocabulary.encode(corpus).known_counts(len(vocabulary)), vocabulary.idf)
