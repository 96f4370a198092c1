"""A run's confusion matrix and a sweep's curve, as figures for print."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from textgraph_core.figures import abridged, documents_in
from textgraph_core.pictures.canvas import (
    FAINT,
    INK,
    LARGE,
    PAPER,
    SMALL,
    WIDTH,
    Canvas,
    drawn,
    mix,
)
from textgraph_core.pictures.colours import ACCENT, GREY, RIGHT, WRONG
from textgraph_core.pictures.figure_views import grid
from textgraph_core.runs.records import RunInfo
from textgraph_core.runs.scoring import confusion_matrix, most_confused
from textgraph_core.translation import Phrase, sentences, translated
from textgraph_core.translation.terms import capitalised, setting_name, term


def confusion_figure(run: RunInfo, suffix: str) -> bytes:
    return drawn(partial(_confusions, run), suffix)


def sweep_figure(runs: pd.DataFrame, split: str, setting: str, title: str, suffix: str) -> bytes:
    """`runs` has a row for each value and seed, with its accuracy in the column `split`."""
    return drawn(partial(_curve, runs, split, setting, title), suffix)


def _confusions(run: RunInfo, canvas: Canvas) -> None:
    scores = run.scores
    whole = confusion_matrix(scores.confusion)
    matrix = most_confused(whole)
    canvas.paragraph(Phrase("Confusions of {run}", run=run.byline), LARGE, INK)
    centre_of, cell = grid(canvas, list(matrix.index), list(matrix.columns), largest=34)
    counts = matrix.to_numpy()
    most_errors = max((counts * ~np.eye(len(counts), dtype=bool)).max(), 1)
    for row, column in np.argwhere(counts):
        count, (x, y) = counts[row, column], centre_of(row, column)
        tint = (RIGHT, 0.3) if row == column else (WRONG, 0.15 + 0.5 * count / most_errors)
        canvas.box(x, y, cell - 1, cell - 1, fc=mix(PAPER, *tint), lw=0)
        canvas.text(x, y, str(count), min(SMALL, 1.5 * cell / len(str(count))), ha="center")
    canvas.bottom += 6
    mark = partial(canvas.box, width=14, height=8, lw=0)
    tints = {Phrase("right"): mix(PAPER, RIGHT, 0.3), Phrase("wrong"): mix(PAPER, WRONG, 0.5)}
    canvas.legend([(partial(mark, fc=tint), meaning) for meaning, tint in tints.items()])
    canvas.paragraph(
        sentences(
            Phrase(
                "Rows are the given labels, and columns the predicted ones. Accuracy "
                "{accuracy:.1%} on {documents}.",
                accuracy=scores.accuracy,
                documents=documents_in(run.scored_split, scores.documents),
            ),
            Phrase(
                "The {count} most confused of {total:,} labels.",
                count=len(matrix),
                total=len(whole),
            )
            * (len(matrix) < len(whole)),
        )
    )


def _curve(runs: pd.DataFrame, split: str, setting: str, title: str, canvas: Canvas) -> None:
    canvas.paragraph(title, LARGE, INK)
    values, accuracy = list(dict.fromkeys(runs.value)), 100 * runs[split]
    by_value = accuracy.groupby(runs.value, sort=False)
    means, deviations = by_value.mean(), by_value.std().fillna(0)
    low = min(accuracy.min(), (means - deviations).min()) - 2
    high = max(accuracy.max(), (means + deviations).max()) + 2
    left, top, height = 50, canvas.bottom + 8, 170
    step = (WIDTH - left - 10) / len(values)
    xs = left + step * (np.arange(len(values)) + 0.5)

    def y_of(percent: float) -> float:
        return top + height * (high - percent) / (high - low)

    for tick in MaxNLocator(6).tick_values(low, high):
        if max(low, 0) <= tick <= min(high, 100):
            canvas.line((left, WIDTH - 10), [y_of(tick)] * 2, color=mix(PAPER, INK, 0.12), lw=0.5)
            canvas.text(left - 4, y_of(tick), f"{tick:g}", SMALL, ha="right", color=FAINT)
    upright = {"rotation": 90, "rotation_mode": "anchor", "ha": "center"}
    canvas.text(
        14,
        top + height / 2,
        Phrase("{split} accuracy, %", split=capitalised(term(split))),
        SMALL,
        **upright,
    )
    seed = {"ls": "", "marker": "o", "ms": 3.5, "color": GREY}
    mean = {"marker": "D", "ms": 4.5, "color": ACCENT, "lw": 1.2}
    canvas.line(xs, map(y_of, means), **mean, ls="" if isinstance(values[0], str) else "-")
    for x, value in zip(xs, values, strict=True):
        ends = (means[value] - deviations[value], means[value] + deviations[value])
        canvas.line((x, x), map(y_of, ends), color=ACCENT, lw=1.2)
        own = by_value.get_group(value)
        canvas.line(x + 6 + 3 * np.arange(len(own)), map(y_of, own), **seed)
        canvas.text(
            x, top + height + 9, abridged(translated(term(str(value))), 16), SMALL, ha="center"
        )
    canvas.text((left + WIDTH) / 2, top + height + 23, setting_name(setting), SMALL, ha="center")
    canvas.bottom = top + height + 32
    canvas.legend(
        [
            (lambda x, y: canvas.line([x], [y], **mean), Phrase("mean, and deviation over seeds")),
            (lambda x, y: canvas.line([x], [y], **seed), Phrase("one seed")),
        ]
    )
