"""From texts and labels to a calibrated classifier."""

from dataclasses import dataclass, field

from textgraph_core.data.dataset import Dataset
from textgraph_core.features.vector_sources import coverage
from textgraph_core.models.base import ModelSettings
from textgraph_core.models.classifier import Classifier
from textgraph_core.runs.records import Epoch, Request
from textgraph_core.runs.weights import as_stored
from textgraph_core.trainers.calibration import calibrated, fold_logits
from textgraph_core.trainers.checkpoints import Checkpoints
from textgraph_core.trainers.loop import train_model
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.preparation import set_up


@dataclass(frozen=True)
class Fitted:
    classifier: Classifier
    history: list[Epoch] = field(default_factory=list)
    best_epoch: int = 0
    device: str = ""
    vectors: str = ""


def fit_classifier(
    name: str,
    settings: ModelSettings,
    dataset: Dataset,
    request: Request,
    monitor: Monitor,
    checkpoints: Checkpoints,
) -> Fitted:
    """`request` gives the seed, the device and whether to cross-validate."""
    classifier, data, validation = set_up(name, settings, dataset, request.seed, monitor)
    model, vectors = classifier.model, classifier.vectors
    history, course = train_model(
        model,
        data,
        validation,
        seed=request.seed,
        device=request.device,
        monitor=monitor,
        checkpoints=checkpoints,
    )
    # From here on the model is exactly what a saved run holds.
    model.restore(as_stored(model.exported()))
    if request.calibrate:
        classifier.fold_logits = fold_logits(classifier, course, dataset, monitor)
    (classifier,) = calibrated([classifier], dataset)
    about_vectors = ""
    if vectors:
        about_vectors = (
            f"{vectors.source}, covering {coverage(vectors, classifier.vocabulary):.0%} of words"
        )
    return Fitted(classifier, history, course.kept, course.device.reason, about_vectors)
