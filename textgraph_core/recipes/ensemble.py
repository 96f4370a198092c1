"""The ensemble's settings. Its recipe is that of its members."""

from dataclasses import dataclass

from textgraph_core.errors import TextGraphError
from textgraph_core.recipes.training import ModelSettings
from textgraph_core.settings import Group, option


@dataclass(frozen=True, kw_only=True)
class EnsembleSettings(ModelSettings):
    members: str = option(
        "textlevel,texting,pdgcn",
        Group.MAIN,
        "Models to train, or ids of runs to reuse, with commas between.",
    )

    @property
    def member_names(self) -> list[str]:
        names = [name.strip() for name in self.members.split(",") if name.strip()]
        if len(names) < 2 or "ensemble" in names:
            raise TextGraphError("An ensemble needs two members or more, none of them `ensemble`.")
        return names

    def for_member(self, kind: type[ModelSettings]) -> ModelSettings:
        """A member's tuned recipe, with the settings that all models share taken from here."""
        return kind.create(
            {name: value for name, value in self.changed().items() if name != "members"}
        )
