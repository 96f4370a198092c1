"""What PDGCN's orthogonality loss does to its label vectors, which a saved run does not keep."""

import torch

from textgraph_core.arrays import Floats
from textgraph_core.data.dataset import Dataset
from textgraph_core.models import LABEL_GRAPH_MODEL
from textgraph_core.models.pdgcn import PDGCN
from textgraph_core.recipes.pdgcn import PDGCNSettings
from textgraph_core.trainers.preparation import set_up
from textgraph_core.trainers.steps import GradientSteps

MOST_DOCUMENTS, EPOCHS = 500, 12


def label_products(dataset: Dataset, labels: list[str], orthogonality: float) -> Floats:
    """H_Y H_Yᵀ of a PDGCN that is trained now, on a sample of these labels, with this λ."""
    frame = dataset.frame.iloc[dataset.rows("train")].sample(frac=1, random_state=0)
    sample = frame[frame.label.isin(labels)].groupby("label").head(MOST_DOCUMENTS // len(labels))
    settings = PDGCNSettings(orthogonality=orthogonality)
    classifier, data, _ = set_up(LABEL_GRAPH_MODEL, settings, Dataset.create("sample", sample), 0)
    model = classifier.model
    assert isinstance(model, PDGCN)
    steps = GradientSteps(model, data, "cpu", 0, EPOCHS)
    for epoch in range(EPOCHS):
        steps.run_epoch(epoch)
    with torch.no_grad():
        H_Y = model.eval().word_scores()[1].computed()
    H_Y = H_Y[[classifier.labels.index(label) for label in labels]]
    return (H_Y @ H_Y.T).numpy()
