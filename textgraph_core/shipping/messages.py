"""Collects every message of ours into the catalogues: `make translations`.

A new language begins as an empty file, such as textgraph_core/translation/ja.po.
"""

import ast
from collections.abc import Iterator, Mapping
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple, get_args

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment, nodes

from textgraph_core.builders import BUILT_IN
from textgraph_core.data.dataset import SPLITS
from textgraph_core.data.labels import SEVERAL_LABELS
from textgraph_core.data.samples import SAMPLES
from textgraph_core.figures import count_templates
from textgraph_core.models import MODELS
from textgraph_core.recipes import Recipe
from textgraph_core.translation.catalogues import FOLDER

ROOT = Path(__file__).parents[2]
SOURCES = ("app.py", "pages/*.py", "textgraph_ui/**/*.py", "textgraph_core/**/*.*")
SAYING = ("tr", "Phrase", "say")
# Names that reach `term`, `setting_words` or the inspector, besides those that are declared.
TERMS = ("training", "new", "run", "dataset", "job", "blog", "interrupted", "failed")
QUESTIONS = ("header_row", "sheet", "part")
STEPS = ("attention", "gate η", "importance α")


class Message(NamedTuple):
    singular: str
    plural: str = ""
    context: str = ""


def collected() -> Catalog:
    catalogue = Catalog(project="TextGraph Lab")
    found = {
        path.relative_to(ROOT).as_posix(): _READERS[path.suffix](path)
        for pattern in SOURCES
        for path in sorted(ROOT.glob(pattern))
        if path.suffix in _READERS
    }
    for file, messages in [*found.items(), ("declared", _declared())]:
        for singular, plural, context in messages:
            key = (singular, plural) if plural else singular
            catalogue.add(key, locations=[(file, 0)], context=context or None)
    return catalogue


def problems(catalogue: Catalog, wanted: Catalog) -> Iterator[str]:
    """Whatever in a language's catalogue is missing, stale or mismatched with the `wanted` one."""
    for message in filter(lambda one: one.id, wanted):
        own = catalogue.get(message.id, message.context)
        if own is None or own.id != message.id or own.fuzzy or not all(_forms(own.string)):
            yield f"Missing: {message.id!r}"
        elif {file for file, _ in own.locations} != {file for file, _ in message.locations}:
            yield f"Moved: {message.id!r}"
        elif any(_fields(form) != _fields(_forms(message.id)[-1]) for form in _forms(own.string)):
            yield f"Other placeholders: {message.id!r}"
    for message in catalogue:
        if message.id and wanted.get(message.id, message.context) is None:
            yield f"Stale: {message.id!r}"


def main() -> None:
    wanted = collected()
    for path in sorted(FOLDER.glob("*.po")):
        with path.open("rb") as file:
            catalogue = read_po(file, locale=path.stem)
        catalogue.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
        catalogue.obsolete.clear()
        for message in catalogue:
            message.flags &= {"fuzzy"}  # Babel would take "95 % interval" for a % format
        with path.open("wb") as output:
            write_po(output, catalogue, width=0, include_lineno=False)
        for problem in problems(catalogue, wanted):
            print(f"{path.name}: {problem}")


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text or ""] if text is None or isinstance(text, str) else list(text)


def _fields(template: str) -> set[tuple[str, str | None]]:
    """Names and formats. A translation may put its own quotation marks in place of `!r`."""
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name is not None}


def _in_python(path: Path) -> Iterator[Message]:
    for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(call, ast.Call):
            given = [*enumerate(call.args), *((one.arg, one.value) for one in call.keywords)]
            texts = {key: node.value for key, node in given if isinstance(node, ast.Constant)}
            yield from _of_call(ast.unparse(call.func).rpartition(".")[2], texts)


def _in_template(path: Path) -> Iterator[Message]:
    for call in Environment().parse(path.read_text(encoding="utf-8")).find_all(nodes.Call):
        if isinstance(call.node, nodes.Name):
            given = [*enumerate(call.args), *((one.key, one.value) for one in call.kwargs)]
            texts = {key: node.value for key, node in given if isinstance(node, nodes.Const)}
            yield from _of_call(call.node.name, texts)


def _in_script(path: Path) -> Iterator[Message]:
    options = {"template_string": "true", "parse_template_string": "true"}
    for _, text, *_ in extract_from_file("javascript", path, {"tr": None}, options=options):
        yield Message(str(text))


def _of_call(function: str, texts: Mapping[Any, Any]) -> Iterator[Message]:
    """`texts` are its literal arguments, by place or by name."""
    if function == "counted" and 1 in texts:
        yield Message(*count_templates(texts[1]))
    elif function in SAYING and 0 in texts:
        yield Message(texts[0], texts.get(1, ""), texts.get("context", ""))
    elif function.endswith("Error") and 0 in texts and function != "DamagedError":
        yield Message(texts[0])


def _declared() -> Iterator[Message]:
    options = [option for entry in MODELS.values() for option in entry.settings.options().values()]
    yield from (Message(str(text)) for one in options for text in (one.meaning, one.label) if text)
    choices = [choice for option in options for choice in option.choices]
    vectors = [
        name
        for option in options
        if option.name in ("vectors", "encoder")
        for name in option.offered
    ]
    names = {
        "setting": [*(option.name for option in options), *QUESTIONS],
        "term": [
            *TERMS,
            *SPLITS,
            *get_args(Recipe),
            *SEVERAL_LABELS,
            *BUILT_IN,
            *choices,
            *vectors,
        ],
        "step": STEPS,
        "sample": [sample.name for sample in SAMPLES.values()],
    }
    yield from (Message(name, context=kind) for kind, some in names.items() for name in some)


_READERS = {".py": _in_python, ".html": _in_template, ".js": _in_script}

if __name__ == "__main__":
    main()
