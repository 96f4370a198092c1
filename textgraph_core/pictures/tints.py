"""Scores as colours. A tint is a colour and a strength up to 1; a negative one is an outline."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from textgraph_core.analysis.attribution import Explanation
from textgraph_core.analysis.leanings import Leanings
from textgraph_core.figures import shortened
from textgraph_core.pictures.colours import GREY, outlined
from textgraph_core.pictures.scene import Key, Player
from textgraph_core.translation import Phrase

CAPTIONED_FROM = 0.04  # of the strongest leaning


@dataclass(frozen=True)
class Tints:
    """One label's colour for a push towards it, and the other's for a push away."""

    towards: Key
    away: Key
    scale: float

    @staticmethod
    def of(
        found: Explanation | None, colours: Mapping[str, str], scores: Sequence[float]
    ) -> "Tints":
        if found is None:
            return Tints((GREY, 1, ""), (GREY, 1, ""), 1)
        towards, away = _keys(
            colours, [found.label, found.against], lambda name: Phrase("for {label}", label=name)
        ).values()
        return Tints(towards, away, max(map(abs, scores), default=0) or 1)

    def __call__(self, score: float) -> tuple[str, float]:
        colour, sign, _ = self.towards if score >= 0 else self.away
        return colour, sign * round(abs(score) / self.scale, 2)


def leaning_player(
    found: Leanings, colours: Mapping[str, str], words: Collection[str], shown: int | None
) -> Player:
    """Those of `words`, on one scale for all rounds."""
    keys = _keys(colours, found.labels, lambda name: Phrase("leans to {label}", label=name))
    strongest = float(found.pushes.max(initial=0)) or 1

    def tint(label: str, push: float) -> tuple[str, float, str]:
        colour, sign, _ = keys[label]
        caption = f"{shortened(label, 16)} {push:.{1 if strongest >= 1 else 2}f}"
        share = max(push, 0) / strongest
        # The root keeps a word that has only just turned in sight.
        return colour, sign * round(share**0.5, 2), caption * (share >= CAPTIONED_FROM)

    rounds = [found.after(number) for number in range(len(found.pushes))]
    leanings = [{w: tint(*one) for w, one in after.items() if w in words} for after in rounds]
    seen = {after[word][0] for after in rounds for word in after if word in words}
    # The verb is said once, as there may be six labels.
    legend = [
        (*keys[name][:2], name if place else keys[name][2])
        for place, name in enumerate(name for name in keys if name in seen)
    ]
    return Player(len(rounds) - 1, shown, leanings, legend)


def _keys(
    colours: Mapping[str, str], labels: Sequence[str], meaning: Callable[[str], str]
) -> dict[str, Key]:
    hollow = outlined(colours, labels)
    return {name: (colours[name], -1 if name in hollow else 1, meaning(name)) for name in labels}
