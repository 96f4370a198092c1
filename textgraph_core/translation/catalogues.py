"""The languages. Each besides English is one gettext catalogue in this folder, such as zh.po."""

import gettext
import io
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel.messages import Catalog

ENGLISH = "en"
FOLDER = Path(__file__).parent


@cache
def languages() -> tuple[str, ...]:
    return ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po"))


def language_for(locale: str | None) -> str:
    """For a browser's locale, such as zh-CN."""
    from babel import negotiate_locale

    wanted = (locale or ENGLISH).replace("-", "_")
    return negotiate_locale([wanted], languages(), aliases={}) or ENGLISH


def own_name(code: str) -> str:
    """Such as 中文."""
    from babel import Locale

    return Locale.parse(code).get_display_name() or code


@cache
def catalogue(code: str) -> "Catalog":
    from babel.messages.pofile import read_po

    with (FOLDER / f"{code}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


@cache
def translations(code: str) -> gettext.NullTranslations:
    """Compiled in memory, so that there is no .mo file to go stale."""
    if code == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo

    write_mo(compiled := io.BytesIO(), catalogue(code))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


@cache
def for_the_browser(code: str) -> dict[str, str]:
    """The messages of the graph component's scripts."""
    return {
        str(message.id): translations(code).gettext(str(message.id))
        for message in (catalogue(code) if code != ENGLISH else ())
        if any(file.endswith(".js") for file, _ in message.locations)
    }
