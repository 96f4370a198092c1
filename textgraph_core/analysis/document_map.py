"""Documents as points on a plane, from the model's own document vectors."""

import numpy as np
import pandas as pd

from textgraph_core.models.classifier import Predictor

MAX_POINTS = 800


def document_map(predictor: Predictor, predictions: pd.DataFrame) -> pd.DataFrame:
    """Some rows of `predictions`, with x and y from t-SNE. Errors fill up to half of the map."""
    from sklearn.manifold import TSNE

    shuffled = predictions.sample(frac=1, random_state=0)
    errors = shuffled[shuffled.wrong].head(MAX_POINTS // 2)
    shown = pd.concat([errors, shuffled[~shuffled.wrong].head(MAX_POINTS - len(errors))])
    vectors = predictor.lead.embed(shown.text.tolist())
    points = vectors[:, :2]
    if len(np.unique(vectors, axis=0)) > 3:
        perplexity = min(30, (len(shown) - 1) / 3)
        points = TSNE(perplexity=perplexity, max_iter=400, angle=0.7, random_state=0).fit_transform(
            vectors
        )
    return shown.assign(x=points[:, 0], y=points[:, 1])
