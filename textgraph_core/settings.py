"""Settings as typed dataclasses, from which forms, options and saved configs follow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from functools import cache
from numbers import Integral, Real
from typing import Any, ClassVar, Self

from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase
from textgraph_core.translation.terms import capitalised, setting_name, setting_words

Condition = Callable[[Mapping[str, Any]], bool]  # of the other settings' values


class Group(Enum):
    """Where a form or the command line's help lists a setting."""

    MAIN = Phrase("Main")
    GRAPH = Phrase("Graph")
    MODEL = Phrase("Model")
    WORDS = Phrase("Words")
    TRAINING = Phrase("Training", context="settings")
    REGULARISATION = Phrase("Regularisation")


@dataclass(frozen=True)
class Option:
    """One setting, described."""

    name: str
    default: Any
    group: Group
    meaning: str
    label: str = ""  # in a form, if not the name
    bounds: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()  # all that it may be
    suggestions: Callable[[], Sequence[str]] = tuple  # some of what it may be
    automatic: float | None = None  # the value that stands for "choose from the data"
    only_if: Condition | None = None  # without which the setting has no effect

    @property
    def title(self) -> str:
        return Phrase(self.label) if self.label else capitalised(setting_words(self.name))

    @property
    def offered(self) -> list[str]:
        return [*self.choices, *self.suggestions()]

    def applies(self, values: Mapping[str, Any]) -> bool:
        return self.only_if is None or self.only_if(values)

    def check(self, value: Any) -> Any:
        """Return `value` as this setting's own type, or refuse it."""
        kind = type(self.default)
        if not isinstance(value, {int: Integral, float: Real}.get(kind, kind)):
            raise TextGraphError(
                "{name} must be of type {kind}, not {value!r}.",
                name=setting_name(self.name),
                kind=kind.__name__,
                value=value,
            )
        if self.choices and value not in self.choices:
            raise TextGraphError(
                "{name} must be one of: {names}.",
                name=setting_name(self.name),
                names=", ".join(self.choices),
            )
        if self.bounds and not self.bounds[0] <= value <= self.bounds[1]:
            low, high = self.bounds
            raise TextGraphError(
                "{name} must be from {low:g} to {high:g}, not {value}.",
                name=setting_name(self.name),
                low=low,
                high=high,
                value=value,
            )
        return kind(value)


def option[T](default: T, group: Group, meaning: str, **details: Any) -> T:
    """Declare a setting. A subclass changes its default with a plain `name: type = value`."""
    return field(
        default=default, metadata={"option": Option("", default, group, Phrase(meaning), **details)}
    )


def being(name: str, value: object) -> Condition:
    return lambda values: values[name] == value


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The base of every model's settings. Their defaults are the tuned recipe."""

    # The source's recipe, where it differs.
    PAPER: ClassVar[Mapping[str, Any]] = {}

    def __post_init__(self) -> None:
        for name, described in self.options().items():
            object.__setattr__(self, name, described.check(vars(self)[name]))

    @classmethod
    @cache
    def options(cls) -> Mapping[str, Option]:
        declared = {
            name: declaration.metadata["option"]
            for base in reversed(cls.__mro__)
            for name, declaration in vars(base).get("__dataclass_fields__", {}).items()
            if declaration.metadata
        }
        return {
            f.name: replace(declared[f.name], name=f.name, default=f.default) for f in fields(cls)
        }

    @classmethod
    def create(cls, values: Mapping[str, Any], *, paper: bool = False) -> Self:
        """Settings from names and values, on top of the tuned recipe or the paper's."""
        known = cls.options()
        if unknown := sorted(set(values) - set(known)):
            raise TextGraphError(
                "This model has no setting {unknown!r}. It has: {names}.",
                unknown=unknown[0],
                names=", ".join(known),
            )
        return cls(**{**cls.recipe_for(values, paper), **values})

    @classmethod
    def recipe_for(cls, values: Mapping[str, Any], paper: bool) -> Mapping[str, Any]:
        """What stands in for the defaults, given the `values` that the user chose."""
        return cls.PAPER if paper else {}

    def applies(self, name: str) -> bool:
        """Whether the setting exists here and has any effect."""
        return name in self.options() and self.options()[name].applies(vars(self))

    def changed(self, *, paper: bool = False) -> dict[str, Any]:
        """The settings that have an effect, and differ from the tuned recipe or the paper's."""
        recipe = vars(type(self)(**self.recipe_for(vars(self), paper)))
        return {
            name: value
            for name, value in vars(self).items()
            if value != recipe[name] and self.applies(name)
        }
