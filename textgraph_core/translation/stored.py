"""Translating what was stored in English: a run's notes, a dataset's, and a job's state.

The catalogue's templates are matched against the text, so runs of every format are translated.
What stands in a placeholder is kept as it is, unless the template marks it as ours with `!s`.
A text that no template matches stays English.
"""

import re
from functools import cache, lru_cache, partial
from itertools import islice
from string import Formatter
from typing import Any, NamedTuple

from textgraph_core.translation import SENTENCE_GAP, Phrase, current_language, lookup, translated
from textgraph_core.translation.catalogues import ENGLISH, catalogue

# A template with fewer letters of its own, such as "{title} on {name}", would match too much.
FEWEST_LETTERS = 4
LONGEST_TEXT, MOST_PARTS = 1000, 8
_GAPS = re.compile(r"(?<=[.?]) (?=\S)| · |, | and |\.\Z")
_SEPARATORS = {
    " ": SENTENCE_GAP,
    ", ": Phrase(", ", context="between clauses"),
    " and ": Phrase(", ", context="between clauses"),
    ".": Phrase(".", context="after a sentence"),
}


def stored(english: str) -> Phrase:
    return Phrase.of(english, partial(_read, str(english)))


class _Template(NamedTuple):
    key: tuple[str, str]  # the singular, and any plural
    fixed: list[str]  # the parts between its placeholders
    pattern: str
    ours: list[str]  # the placeholders that hold a phrase


class _Reading(NamedTuple):
    explained: int  # characters of the English that templates account for
    text: str


class _Printed(str):
    """A value that has been through its placeholder's format already."""

    def __format__(self, _: str) -> str:
        return self


def _read(english: str) -> str:
    code = current_language()
    is_tried = code != ENGLISH and len(english) <= LONGEST_TEXT
    return _best_reading(english, code).text if is_tried else english


@lru_cache(4096)
def _best_reading(english: str, code: str) -> _Reading:
    """As one message, or as several in a row."""
    readings = [_as_one(english, code)]
    for gap in islice(_GAPS.finditer(english), MOST_PARTS):
        if (first := _as_one(english[: gap.start()], code)).explained:
            rest = _best_reading(english[gap.end() :], code)
            between = translated(_SEPARATORS.get(gap[0], gap[0]))
            # After a comma, a list of the user's may go on, which a placeholder should hold whole.
            if rest.explained or gap[0] not in (", ", " and ") or first.explained == gap.start():
                explained = first.explained + rest.explained + (not rest.text)
                readings.append(_Reading(explained, first.text + between + rest.text))
    return max(readings, key=lambda reading: reading.explained)


def _as_one(english: str, code: str) -> _Reading:
    readings = [_Reading(0, english)]
    for template in _templates(code):
        could_match = all(part in english for part in template.fixed)
        if could_match and (found := re.fullmatch(template.pattern, english, re.DOTALL)):
            readings.append(_filled(template, found.groupdict(), code))
    return max(readings, key=lambda reading: reading.explained)


def _filled(template: _Template, found: dict[str, Any], code: str) -> _Reading:
    inner = {name: _best_reading(found[name], code) for name in template.ours}
    values = found | {name: reading.text for name, reading in inner.items()}
    text = lookup(*template.key, count=int(re.sub(r"\D", "", found.get("count", "")) or 1))
    return _Reading(
        sum(map(len, template.fixed)) + sum(reading.explained for reading in inner.values()),
        text.format_map({k: _Printed(v) for k, v in values.items()}) if values else text,
    )


@cache
def _templates(code: str) -> list[_Template]:
    made = []
    for message in catalogue(code):
        is_stored = any("core/" in file and file.endswith(".py") for file, _ in message.locations)
        if is_stored and not message.context:
            key = (message.id, "") if isinstance(message.id, str) else tuple(message.id)
            made += [_template(form, (key[0], key[1])) for form in key if form]
    return list(filter(_is_telling, made))


def _is_telling(template: _Template) -> bool:
    return (
        sum(map(str.isalpha, "".join(template.fixed))) >= FEWEST_LETTERS
        or ".*?" not in template.pattern
    )


def _template(english: str, key: tuple[str, str]) -> _Template:
    fixed, pattern, ours = [], "", []
    for literal, name, spec, conversion in Formatter().parse(english):
        fixed.append(literal)
        pattern += re.escape(literal)
        if name and f"(?P<{name}>" in pattern:
            pattern += ".*?"
        elif name:
            quote, value = "['\"]" * (conversion == "r"), r"[-+\d.,%e]+" if spec else ".*?"
            pattern += f"{quote}(?P<{name}>{value}){quote}"
            ours += [name] * (conversion == "s")
    return _Template(key, fixed, pattern, ours)
