"""The mean of several runs' probabilities, calibrated together."""

from textgraph_core.errors import TextGraphError
from textgraph_core.models.classifier import Classifier, Predictor


class Ensemble(Predictor):
    def __init__(self, members: list[Classifier]) -> None:
        if any(member.labels != members[0].labels for member in members):
            raise TextGraphError("The members of an ensemble must have the same labels.")
        self._members = members
        self.labels = members[0].labels

    @property
    def members(self) -> list[Classifier]:
        return self._members
