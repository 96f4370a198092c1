"""HTML from the templates. Every value is escaped, so users' text stays text."""

from functools import cache
from typing import TYPE_CHECKING, Any

from textgraph_core.figures import counted, percent, shortened

if TYPE_CHECKING:
    from jinja2 import Environment


def rendered(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    made = Environment(
        loader=PackageLoader("textgraph_core.pictures"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {
        "counted": counted,
        "percent": percent,
        "shortened": shortened,
        "share": "{:.1%}".format,
        "number": "{:,}".format,
    }
    return made
