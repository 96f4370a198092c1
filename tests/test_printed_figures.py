"""What is printed holds as printed, and what is left out is counted."""

import re
from decimal import ROUND_HALF_UP, Decimal
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textgraph_core.analysis.forward_pass import ForwardPass
from textgraph_core.data.samples import NEWS, SAMPLES, language_of
from textgraph_core.figures import counted, listed, summands
from textgraph_core.models.steps import POOLING
from textgraph_core.pictures.colours import label_colours
from textgraph_ui import plain
from textgraph_ui.learn.readout import pooled_parts
from textgraph_ui.learn.sums import sum_table, worked_sum


@given(st.lists(st.floats(-50, 50), min_size=1, max_size=30))
def test_rounded_parts_add_up_to_the_rounded_sum(parts):
    printed = summands(np.array(parts), 2)
    assert abs(printed.sum() - sum(parts)) <= 0.005 + 1e-9
    assert np.abs(printed - parts).max() <= 0.01 + 1e-9


@pytest.mark.parametrize(
    ("sample", "model"),
    [
        *product([NEWS, "sample-chinese"], ["texting", "textlevel"]),
        *product(["sample-reviews", "sample-reviews-zh"], ["gcn"]),
    ],
)
def test_a_worked_message_multiplies_out_as_printed(workspace, sample, model):
    classifier = workspace.run(f"{sample}-{model}").predictor
    numbers, largest = ForwardPass.of(classifier, SAMPLES[sample].sentence), model == "textlevel"
    for node in range(len(numbers.words)):
        terms = numbers.terms(node, 0)
        latex = worked_sum("a", terms, numbers.received[node, 0], largest)
        *factors, result = map(Decimal, re.findall(r"-?\d+\.\d+", latex))
        products = [a * b for a, b in zip(factors[::2], factors[1::2], strict=True)]
        assert (max if largest else sum)(products).quantize(result, ROUND_HALF_UP) == result


@pytest.mark.parametrize("model", ["texting", "textlevel"])
def test_the_readouts_rows_add_up_to_the_document(workspace, model):
    text = f"{SAMPLES[NEWS].sentence} before the new season starts in early autumn"
    numbers = ForwardPass.of(workspace.run(f"{NEWS}-{model}").predictor, text)
    table = pooled_parts(numbers)
    assert f"{len(numbers.words) - 8} other nodes" in table.index
    np.testing.assert_allclose(table[:-1].sum(), table.iloc[-1], atol=1e-9)
    np.testing.assert_allclose(table.iloc[-1], numbers.step(POOLING).value[0, :4], atol=0.00051)


def test_what_is_left_out_gets_a_row():
    table = sum_table(
        pd.DataFrame({"x": [0.334, 0.333, 0.2, 0.133]}),
        {0: "a", 1: "b"},
        lambda n: counted(n, "other word"),
        "sum",
        2,
    )
    assert table.x.to_dict() == {"a": 0.34, "b": 0.33, "2 other words": 0.33, "sum": 1}
    shares = list(zip("abcde", [0.4, 0.3, 0.1, 0.1, 0.1], strict=True))
    bars = plain.bars(shares, label_colours([]), most=2)
    assert re.findall(r">([^<>]+)</span>", bars) == ["a", "40%", "b", "30%", "3 others", "30%"]
    close = plain.bars([("a", 0.966), ("b", 0.027), ("c", 0.007)], label_colours([]), most=3)
    assert re.findall(r">(\d+)%<", close) == ["97", "2", "1"]
    assert [listed(list("abcd"), most) for most in (2, 4)] == ["a, b and 2 more", "a, b, c and d"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The Chinese firm 华为 reported record profits", "en"),
        ("苹果公司发布了新款 iPhone 手机", "zh"),
        ("Банк повысил ставку", None),
        ("2026 15", None),
        ("", None),
    ],
)
def test_a_text_has_the_language_of_most_of_its_words(text, language):
    assert language_of(text) == language
