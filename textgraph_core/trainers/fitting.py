"""From texts and labels to a calibrated classifier."""

from dataclasses import dataclass
from functools import partial

from textgraph_core.data.dataset import Dataset
from textgraph_core.features.vector_sources import coverage
from textgraph_core.models.base import SolvedModel
from textgraph_core.models.classifier import Classifier
from textgraph_core.models.stored_state import exported, restore
from textgraph_core.recipes import Recipe
from textgraph_core.recipes.training import ModelSettings
from textgraph_core.runs.records import Request
from textgraph_core.runs.weights import as_stored
from textgraph_core.trainers.calibration import calibrated, fold_logits
from textgraph_core.trainers.checkpoints import Checkpoints
from textgraph_core.trainers.loop import train_model
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.preparation import set_up
from textgraph_core.trainers.solving import solve_model
from textgraph_core.trainers.validation import Course
from textgraph_core.translation import Phrase


@dataclass(frozen=True)
class Fitted:
    classifier: Classifier
    recipe: Recipe
    vectors: str
    course: Course | None = None  # none for a member that is reused


def fit_classifier(
    name: str,
    settings: ModelSettings,
    dataset: Dataset,
    request: Request,
    monitor: Monitor,
    checkpoints: Checkpoints,
) -> Fitted:
    """`request` gives the recipe, the seed, the device and whether to cross-validate."""
    classifier, data, validation = set_up(
        name, settings, dataset, request.seed, monitor, request.device
    )
    model, vectors = classifier.model, classifier.vectors
    if isinstance(model, SolvedModel):
        course = solve_model(model, data, validation, monitor)
    else:
        course = train_model(
            model,
            data,
            validation,
            seed=request.seed,
            device=request.device,
            monitor=monitor,
            checkpoints=checkpoints,
        )
    # From here on the model is exactly what a saved run holds.
    restore(model, as_stored(exported(model)))
    if classifier.encoder and course.device.name != "cpu":
        # Scoring runs on the CPU, and will find these in the cache.
        test = classifier.look_up(dataset.frame.text.iloc[dataset.rows("test")].tolist())
        classifier.encoder.read(
            test, partial(monitor.advance, Phrase("Scoring")), course.device.name
        )
    if request.calibrate:
        classifier.fold_logits = fold_logits(classifier, course, dataset, request.seed, monitor)
    (classifier,) = calibrated([classifier], dataset)
    about_vectors = ""
    if vectors:
        about_vectors = Phrase(
            "{source}, covering {coverage:.0%} of words",
            source=vectors.source,
            coverage=coverage(vectors, classifier.vocabulary),
        )
    return Fitted(classifier, request.recipe, about_vectors, course)
