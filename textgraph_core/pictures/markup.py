"""HTML from the templates. Every value is escaped, so users' text stays text."""

from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup, escape

from textgraph_core.figures import counted, documents_in, shortened
from textgraph_core.translation import (
    SENTENCE_GAP,
    current_language,
    enumerated,
    joined,
    lookup,
    sentences,
    translated,
)
from textgraph_core.translation.terms import capitalised, term

if TYPE_CHECKING:
    from jinja2 import Environment


def say(template: str, /, context: str = "", **values: Any) -> Markup:
    """As `tr`, for a sentence whose values may be HTML of ours. All else in it is escaped."""
    return escape(lookup(template, context=context)).format_map(
        {k: translated(v) for k, v in values.items()}
    )


def rendered(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    made = Environment(
        loader=PackageLoader("textgraph_core.pictures"),
        autoescape=True,
        finalize=translated,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.globals |= {
        "say": say,
        "gap": SENTENCE_GAP,
        "counted": counted,
        "documents_in": documents_in,
        "joined": joined,
        "sentences": sentences,
        "enumerated": enumerated,
        "term": term,
        "capitalised": capitalised,
        "language": current_language,
    }
    made.filters |= {
        "shortened": shortened,
        "isolated": Markup("<bdi>{}</bdi>").format,
        "bold": Markup("<b>{}</b>").format,
        "share": "{:.1%}".format,
        "number": "{:,}".format,
    }
    return made
