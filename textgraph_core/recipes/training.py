"""The settings that all models have, and those of training by gradient steps."""

from dataclasses import dataclass
from math import sqrt
from typing import ClassVar

from textgraph_core.settings import Group, Settings, being, option
from textgraph_core.translation import Phrase

CHOOSE = -1.0  # for a setting where 0 has a meaning of its own: decide from the data
# What every source's recipe has where the tuned ones differ.
PLAIN_TRAINING = {
    "emphasis": False,
    "pieces": "off",
    "schedule": "constant",
    "choose_by": "accuracy",
    "loss": "cross-entropy",
    "label_smoothing": 0.0,
    "word_dropout": 0.0,
    "weight_decay": 0.0,
    "epsilon": 1e-8,
    "dropout": 0.5,
    "min_documents": 1,
}

# Midway, while steps are large, validation often gets worse for several epochs before it recovers.
MIN_PATIENCE = 10
HINGE_LABELS = range(3, 61)  # with more, the many wrong labels drown out the right one
HINGE_FROM = 50  # training steps; in fewer, the cross-entropy gets further
HINGE_MARGIN = 3.0  # in logits, so that a softmax of them is roughly calibrated
RIGHT_LABEL_WEIGHT = 2.0  # in the hinge, where it stands alone against all the wrong ones
WARM_UP = 0.05  # the share of all steps over which a decaying step size first rises
BFLOAT16_FROM = 64  # the width, under which matrix products take little of the time
SMOOTHING = 0.1
SMOOTHING_FROM = 1800  # training documents; it was only tuned on more


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Settings):
    SHORT_TEXT: ClassVar[int] = 12  # words, up to which a piece counts in full

    epochs: int = option(
        0, Group.TRAINING, "The most passes over the texts.", bounds=(0, 10_000), automatic=0
    )
    min_documents: int = option(
        0,
        Group.WORDS,
        "A word is known if this many training texts hold it.",
        bounds=(0, 100),
        automatic=0,
    )
    emphasis: bool = option(
        True,
        Group.WORDS,
        "Adjust TF-IDF in favour of early words, and of those that tell labels apart.",
    )

    pieces: str = option(
        "auto",
        Group.WORDS,
        "Each word also knows its character n-grams; auto takes them unless the text is English.",
        choices=("auto", "on", "off"),
    )
    segmented: bool = option(
        False, Group.WORDS, "The texts are already split into words, with spaces between."
    )
    dictionary: str = option(
        "", Group.WORDS, "A file of your own terms, one on each line. They are never split."
    )
    stop_words: str = option("", Group.WORDS, "A file of words to leave out, one on each line.")

    def piece_weight(self, mean_words: float) -> float:
        """A short text needs all that its words can tell. In a long one, pieces blur the words."""
        return min(1.0, sqrt(self.SHORT_TEXT / mean_words))

    @property
    def encoder_name(self) -> str | None:
        """The transformer that gives this model its node features, if any."""
        return None

    @property
    def vector_source(self) -> str | None:
        """Where this model's word vectors come from, if it uses any."""
        return None

    @property
    def reads_unlabelled(self) -> bool:
        """Whether fitting reads the texts, never the labels, outside the training split."""
        return False


@dataclass(frozen=True, kw_only=True)
class GradientSettings(ModelSettings):
    USUAL_EPOCHS: ClassVar[int] = 8
    BEARS_BFLOAT16: ClassVar[bool] = False  # whether it was found to train as well in that

    learning_rate: float = option(0.005, Group.TRAINING, "Adam's step size.", bounds=(1e-6, 10))
    epsilon: float = option(
        1e-8,
        Group.TRAINING,
        "Adam's ε. A larger one slows weights with small gradients.",
        bounds=(1e-12, 1),
    )
    schedule: str = option(
        "decay",
        Group.TRAINING,
        "Lower the step size to zero by the last epoch, or not.",
        choices=("decay", "constant"),
    )
    loss: str = option(
        "auto",
        Group.TRAINING,
        "The training loss; auto takes the hinge for 3 to 60 labels and 50 steps or more.",
        choices=("auto", "cross-entropy", "hinge"),
    )
    patience: int = option(
        0,
        Group.TRAINING,
        "Stop after this many epochs without a better one.",
        bounds=(0, 10_000),
        automatic=0,
    )
    choose_by: str = option(
        "brier",
        Group.TRAINING,
        "The validation score that chooses the epoch to keep.",
        choices=("brier", "accuracy"),
    )
    # As the step size falls, later epochs are the better bet, and a small lead is mostly noise.
    # 0.4 is roughly the spread of the change in one document's error from epoch to epoch.
    epoch_margin: float = option(
        0.4,
        Group.TRAINING,
        "An earlier epoch is kept only if it leads by this, over √(validation documents).",
        bounds=(0, 10),
        only_if=being("schedule", "decay"),
    )
    dropout: float = option(
        0.5, Group.REGULARISATION, "The share of hidden values dropped.", bounds=(0, 0.95)
    )
    word_dropout: float = option(
        0.0, Group.REGULARISATION, "The share of words hidden in training.", bounds=(0, 0.95)
    )
    weight_decay: float = option(
        0.0, Group.REGULARISATION, "Shrink the shared weights at each step.", bounds=(0, 10)
    )
    label_smoothing: float = option(
        CHOOSE,
        Group.REGULARISATION,
        "Soften the labels in the cross-entropy.",
        bounds=(CHOOSE, 0.5),
        automatic=CHOOSE,
    )

    @property
    def watches_edges(self) -> bool:
        return False

    @property
    def gains_by_bfloat16(self) -> bool:
        return self.BEARS_BFLOAT16 and vars(self)["width"] >= BFLOAT16_FROM

    def steps_per_epoch(self, documents: int) -> int:
        return 1

    def planned_epochs(self, documents: int) -> int:
        return self.epochs or self.USUAL_EPOCHS

    def patience_for(self, planned_epochs: int) -> int:
        return self.patience or max(MIN_PATIENCE, planned_epochs // 2)

    def slack(self, validation_documents: int) -> float:
        """The lead in validation error that an earlier epoch needs."""
        margin = self.epoch_margin if self.applies("epoch_margin") else 0.0
        return margin / sqrt(max(validation_documents, 1))

    def word_rate(self, labels: int) -> float:
        """The step size for each word's own parameters."""
        return self.learning_rate

    def takes_hinge(self, labels: int, steps: int) -> bool:
        suits = labels in HINGE_LABELS and steps >= HINGE_FROM
        return self.loss == "hinge" or (self.loss == "auto" and suits)

    def smoothing_for(self, documents: int) -> float:
        if self.label_smoothing >= 0:
            return self.label_smoothing
        return SMOOTHING if documents >= SMOOTHING_FROM else 0.0


def start_scale_option(default: float) -> float:
    meaning = Phrase("The deviation of the first layer's random start; 0 takes Glorot's rule.")
    return option(default, Group.MODEL, meaning, bounds=(0, 10))
