"""Settings as typed dataclasses, from which forms, options and saved configs follow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, ClassVar, Self, TypeVar

from textgraph_core.errors import TextGraphError

T = TypeVar("T")


def option(
    default: T,
    meaning: str,
    *,
    bounds: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
    basic: bool = False,
    only_with: tuple[str, str] | None = None,
) -> T:
    """Declare a setting. A subclass changes its default with a plain `name: type = value`.

    The app folds away all but `basic` settings. `only_with` names another setting and the value
    without which this one has no effect.
    """
    details = {"bounds": bounds, "choices": choices, "basic": basic, "only_with": only_with}
    return field(default=default, metadata={"meaning": meaning, **details})


@dataclass(frozen=True)
class Option:
    """One setting, described."""

    name: str
    default: Any
    meaning: str
    bounds: tuple[float, float] | None
    choices: tuple[str, ...]
    basic: bool
    only_with: tuple[str, str] | None

    def check(self, value: Any) -> Any:
        """Return `value` as this setting's own type, or refuse it."""
        kind = type(self.default)
        if not isinstance(value, {int: Integral, float: Real}.get(kind, kind)):
            raise TextGraphError(f"{self.name} must be of type {kind.__name__}, not {value!r}.")
        if self.choices and value not in self.choices:
            raise TextGraphError(f"{self.name} must be one of: {', '.join(self.choices)}.")
        if self.bounds and not self.bounds[0] <= value <= self.bounds[1]:
            low, high = self.bounds
            raise TextGraphError(f"{self.name} must be from {low:g} to {high:g}, not {value}.")
        return kind(value)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The base of every model's settings."""

    # What to change to get the source's own recipe back.
    PAPER: ClassVar[Mapping[str, Any]] = {}

    def __post_init__(self) -> None:
        for name, described in self.options().items():
            object.__setattr__(self, name, described.check(getattr(self, name)))

    @classmethod
    def options(cls) -> dict[str, Option]:
        declared = {
            name: declaration.metadata
            for base in reversed(cls.__mro__)
            for name, declaration in vars(base).get("__dataclass_fields__", {}).items()
            if declaration.metadata
        }
        return {f.name: Option(f.name, f.default, **declared[f.name]) for f in fields(cls)}

    @classmethod
    def create(cls, values: Mapping[str, Any], *, paper: bool = False) -> Self:
        """Settings from names and values, on top of our defaults or the paper's."""
        known = cls.options()
        if unknown := sorted(set(values) - set(known)):
            raise TextGraphError(
                f"This model has no setting {unknown[0]!r}. It has: {', '.join(known)}."
            )
        return cls(**{**(cls.PAPER if paper else {}), **values})

    def applies(self, name: str) -> bool:
        """Whether the setting exists here and has any effect."""
        described = self.options().get(name)
        if described is None or described.only_with is None:
            return described is not None
        other, needed = described.only_with
        return bool(getattr(self, other) == needed)

    def changed(self) -> dict[str, Any]:
        """The settings that differ from their defaults and have an effect."""
        values = {
            f.name: (getattr(self, f.name), f.default) for f in fields(self) if self.applies(f.name)
        }
        return {name: value for name, (value, default) in values.items() if value != default}
