"""The mean of several runs' probabilities, calibrated together."""

from dataclasses import dataclass

from textgraph_core.errors import TextGraphError
from textgraph_core.models.base import Described, ModelSettings
from textgraph_core.models.classifier import Classifier, Predictor
from textgraph_core.settings import option


@dataclass(frozen=True, kw_only=True)
class EnsembleSettings(ModelSettings):
    members: str = option(
        "textlevel,texting,pdgcn", "Models to train, or ids of runs to reuse, with commas between."
    )

    @property
    def member_names(self) -> list[str]:
        names = [name.strip() for name in self.members.split(",") if name.strip()]
        if len(names) < 2 or "ensemble" in names:
            raise TextGraphError("An ensemble needs two members or more, none of them `ensemble`.")
        return names

    def for_member(self, kind: type[ModelSettings]) -> ModelSettings:
        """A member's defaults, with the settings that all models share taken from here."""
        return kind.create(
            {name: value for name, value in self.changed().items() if name != "members"}
        )


class Ensemble(Described, Predictor):
    title = "Ensemble"
    source = "a vote of several models"
    summary = "Averages the probabilities of TextLevelGNN, TextING and PDGCN, or of runs you pick."
    Settings = EnsembleSettings

    def __init__(self, members: list[Classifier]) -> None:
        if any(member.labels != members[0].labels for member in members):
            raise TextGraphError("The members of an ensemble must have the same labels.")
        self._members = members
        self.labels = members[0].labels

    @property
    def members(self) -> list[Classifier]:
        return self._members
