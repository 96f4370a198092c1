"""A run's default name, such as "TextING, window 5, seed 1". It is stored in English."""

from pathlib import Path

from textgraph_core.settings import Settings
from textgraph_core.translation import Phrase, clauses
from textgraph_core.translation.stored import stored
from textgraph_core.translation.terms import setting_words, term

BAG_OF_WORDS = Phrase("Bag of words")  # the one shipped run that is not named after its model


def in_words(setting: str, value: bool | float | str) -> str:
    name = setting_words(setting)
    if isinstance(value, bool):
        return name if value else Phrase("no {setting}", setting=name)
    # A path is too long for a name, and would tell of the user's folders.
    shown = term(Path(value).name) if isinstance(value, str) else value
    return Phrase("{setting} {value}", setting=name, value=shown)


def shown_run_name(name: str, title: str, settings: type[Settings]) -> str:
    """A name that begins with the model's `title` is ours. Any other is the user's, and stays."""
    if isinstance(name, Phrase):
        return name
    first, *parts = name.split(", ")
    if first != title or not all(parts):
        return BAG_OF_WORDS if name == BAG_OF_WORDS else name
    return clauses(title, *(_shown_part(part, settings) for part in parts))


def _shown_part(part: str, settings: type[Settings]) -> str:
    words, _, value = part.rpartition(" ")
    meanings: list[tuple[str, bool | str]] = [
        (part, True),
        (part.removeprefix("no "), False),
        (words, value),
    ]
    for written, one in meanings:
        name = written.replace(" ", "_")
        if name in settings.options() and in_words(name, one) == part:
            return in_words(name, one)
    return stored(part)
