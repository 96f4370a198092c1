"""Names that programs use too, such as a split's or a setting's, as phrases to show."""

from textgraph_core.translation import Phrase, reshaped


def term(name: str) -> Phrase:
    """Of a split, a kind of stored thing, a recipe, a job's state or a setting's choice."""
    return Phrase(name, context="term")


def setting_name(name: str) -> Phrase:
    """In English, as Python spells it."""
    return Phrase(name, context="setting")


def setting_words(name: str) -> Phrase:
    return reshaped(setting_name(name), _spaced)


def on_dataset(title: str, dataset: str) -> Phrase:
    """Such as "TextING on R8"."""
    return Phrase("{title} on {dataset}", title=title, dataset=dataset)


def titled(title: str, text: str) -> Phrase:
    return Phrase("{title}: {text}", title=title, text=text)


def capitalised(text: str) -> Phrase:
    return reshaped(text, _with_capital)


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _with_capital(text: str) -> str:
    return text[:1].upper() + text[1:]
