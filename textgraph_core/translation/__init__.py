"""Our own words, in the reader's language. Their English stands in the code, and is their key.

    tr("Saved {name}.", name=name)      a string in the current language, to be shown now
    Phrase("Saved {name}.", name=name)  English, which `translated` turns when it is shown

The library makes phrases, so what it stores, caches and prints as JSON is always English. A value
is translated only if it is a phrase itself, so users' text never is. An f-string makes plain
English of a phrase: put phrases together with the functions here.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, Self, SupportsIndex

from textgraph_core.translation.catalogues import ENGLISH, languages, translations

# Each thread has its own, and the app's tabs are threads.
_language = ContextVar("language", default=ENGLISH)


def current_language() -> str:
    return _language.get()


@contextmanager
def language(code: str) -> Iterator[None]:
    """Within this, pages, figures and reports are written in that language."""
    if code not in languages():
        raise ValueError(f"There is no language {code!r}. Choose from: {', '.join(languages())}.")
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


class Phrase(str):
    """With a `plural`, the value `count` chooses. A `context` tells two equal templates apart."""

    read: Callable[[], str]  # in the current language

    def __new__(cls, template: str, /, plural: str = "", context: str = "", **values: Any) -> Self:
        english = plural if plural and values["count"] != 1 else template
        english = english.format_map(values) if values else english
        return cls.of(english, partial(tr, template, plural, context, **values))

    @classmethod
    def of(cls, english: str, read: Callable[[], str]) -> Self:
        made = str.__new__(cls, english)
        made.read = read
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        return self.of, (str(self), self.read)

    def __mul__(self, times: SupportsIndex) -> str:
        """So that `phrase * condition` is still a phrase."""
        return self if times == 1 else str(self) * times


def tr(template: str, /, plural: str = "", context: str = "", **values: Any) -> str:
    found = lookup(template, plural, context, values.get("count", 1))
    return found.format_map({k: translated(v) for k, v in values.items()}) if values else found


def lookup(template: str, plural: str = "", context: str = "", count: int = 1) -> str:
    """The translation, with its placeholders still empty."""
    catalogue = translations(current_language())
    if plural:
        return catalogue.ngettext(template, plural, int(count))
    if not template:  # that is the key of a catalogue's header
        return ""
    return catalogue.pgettext(context, template) if context else catalogue.gettext(template)


def translated[T](value: T) -> T | str:
    """Anything but a phrase stays as it is."""
    return value.read() if isinstance(value, Phrase) else value


# The placeholders let a language have no gap: gettext takes an empty translation for a missing one.
SENTENCE_GAP = Phrase("{before} {after}", context="between sentences", before="", after="")


def joined(parts: Iterable[str], separator: str) -> Phrase:
    """As `separator.join`, without the empty parts. The phrases among them stay phrases."""
    members = list(filter(None, parts))
    return Phrase.of(separator.join(members), partial(_read_joined, members, separator))


def sentences(*parts: str) -> Phrase:
    return joined(parts, SENTENCE_GAP)


def enumerated(parts: Iterable[str]) -> Phrase:
    return joined(parts, Phrase(", ", context="in a list"))


def clauses(*parts: str) -> Phrase:
    return joined(parts, Phrase(", ", context="between clauses"))


def reshaped(text: str, shape: Callable[[str], str]) -> Phrase:
    """`shape(text)`, in whichever language `text` comes to be read."""
    return Phrase.of(shape(text), partial(_read_reshaped, text, shape))


def _read_joined(parts: list[str], separator: str) -> str:
    return translated(separator).join(map(translated, parts))


def _read_reshaped(text: str, shape: Callable[[str], str]) -> str:
    return shape(translated(text))
