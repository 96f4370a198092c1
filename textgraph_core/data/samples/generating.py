"""The generated samples: texts drawn from the patterns in puzzles.toml and reviews.toml."""

import random
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from textgraph_core.text.tokens import tokenize

Grammar = Mapping[str, Any]
Pair = tuple[str, str]  # a text for each of the two labels
# Pairs in each split. From 200 validation texts, a run is calibrated at no cost.
PUZZLE_PAIRS = {"train": 1600, "validation": 100, "test": 100}
REVIEW_PAIRS = {"train": 2400, "validation": 200, "test": 300}
_SLOT = re.compile(r"\{([+-]?)(\w+)\}")


def puzzle(name: str, language: str) -> pd.DataFrame:
    """Every text has a twin with the same words and the other label, in the same split."""
    grammar, rng = _grammars("puzzles")[name][language], random.Random(name)
    seen: set[tuple[str, ...]] = set()

    def twins() -> Pair | None:
        frame = _expand("{text}", grammar, rng, kept=("a", "b"))
        a, b = (_expand(slot, grammar, rng) for slot in ("{a}", "{b}"))
        spaced = frame.format(a=a, b=b), frame.format(a=b, b=a)
        one, other = (_tidy(text, language) for text in spaced)
        words = _words(one)
        # In Chinese, the segmenter must find the very words that were put together.
        as_meant = [words, _words(other)] == [_words(text) for text in spaced]
        repeats = grammar.get("no_repeats") and len(set(words)) < len(words)
        # No two pairs have the same words, or a split could give away another's answers.
        if not as_meant or repeats or (bag := tuple(sorted(words))) in seen:
            return None
        seen.add(bag)
        return one, other

    return _table(twins, grammar["labels"], PUZZLE_PAIRS, rng)


def reviews(language: str) -> pd.DataFrame:
    grammar, rng = _grammars("reviews")[language], random.Random("reviews")
    seen: set[tuple[str, ...]] = set()

    def opposites() -> Pair | None:
        frame = _expand("{text}", grammar, rng)
        one, other = (
            _tidy(_expand(frame, grammar, rng, signs), language)
            for signs in ({"+": "good_", "-": "bad_"}, {"+": "bad_", "-": "good_"})
        )
        keys = {tuple(_words(one)), tuple(_words(other))}
        if keys & seen:
            return None
        seen.update(keys)
        return one, other

    return _table(opposites, grammar["labels"], REVIEW_PAIRS, rng)


def _grammars(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def _expand(
    pattern: str,
    grammar: Grammar,
    rng: random.Random,
    signs: Mapping[str, str] | None = None,
    kept: tuple[str, ...] = (),
) -> str:
    """Fill every slot but those that are `kept`, and those with a sign unless `signs` are given."""

    def fill(slot: re.Match[str]) -> str:
        sign, name = slot.groups()
        if name in kept or (sign and signs is None):
            return slot[0]
        choices = grammar[(signs or {}).get(sign, "") + name].replace("\n", "").split("|")
        return _expand(rng.choice(choices), grammar, rng, signs, kept)

    return _SLOT.sub(fill, pattern)


def _tidy(text: str, language: str) -> str:
    if language == "zh":
        return text.replace(" ", "")
    text = re.sub(r" (?=[.,!;])", "", " ".join(text.split()))
    text = re.sub(r"\ba(?= [aeiou])(?! u[sn]e)", "an", text)
    return re.sub(r"(^|[.!] )[a-z]", lambda start: start[0].upper(), text)


def _words(text: str) -> list[str]:
    return [token.word for token in tokenize(text)]


def _table(
    draw: Callable[[], Pair | None], labels: list[str], pairs: Mapping[str, int], rng: random.Random
) -> pd.DataFrame:
    def drawn() -> Iterator[Pair]:
        while True:
            if pair := draw():
                yield pair

    splits = [split for split, count in pairs.items() for _ in range(count)]
    rng.shuffle(splits)  # or the short texts, which are soon used up, would all be in training
    rows = [
        (text, label, split)
        for split, pair in zip(splits, drawn(), strict=False)
        for text, label in zip(pair, labels, strict=True)
    ]
    return pd.DataFrame(rows, columns=["text", "label", "split"])
