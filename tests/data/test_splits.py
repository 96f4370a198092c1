import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import dataset_of, toy_rows
from textgraph_core import TextGraphError
from textgraph_core.data import versions
from textgraph_core.data.health import findings


def splits_by_text(dataset):
    return (
        dataset.frame.groupby(dataset.frame.text.str.lower().str.split().str.join(" "))
        .split.agg(frozenset)
        .to_dict()
    )


def test_the_split_is_stratified_and_ignores_row_order():
    rows = toy_rows(per_label=50)
    dataset = dataset_of(rows)
    counts = dataset.frame.groupby(["label", "split"]).size().unstack()
    assert counts.drop_duplicates().to_dict("records") == [
        {"test": 10, "train": 36, "validation": 4}
    ]
    assert splits_by_text(dataset_of(random.Random(0).sample(rows, len(rows)))) == splits_by_text(
        dataset
    )


@given(
    st.lists(
        st.tuples(st.integers(0, 25), st.sampled_from("abc"), st.booleans()),
        min_size=8,
        max_size=80,
    )
)
def test_copies_stay_together_and_every_label_is_trained(cases):
    dataset = dataset_of(
        [(f"THE  text {n}" if loud else f"the text {n}", label) for n, label, loud in cases]
    )
    assert all(len(splits) == 1 for splits in splits_by_text(dataset).values())
    assert set(dataset.frame.label[dataset.rows("train")]) == {label for _, label, _ in cases}


def test_a_split_column_is_honoured_and_validation_comes_out_of_train():
    rows = [(*row, "TEST" if n % 4 == 0 else "Train") for n, row in enumerate(toy_rows())]
    dataset = dataset_of(rows, ("text", "label", "part"))
    assert dataset.rows("test").tolist() == list(range(0, 120, 4))
    assert len(dataset.rows("validation")) == 9


def test_findings_name_their_rows():
    rows = [(text, label, "train") for text, label in toy_rows()]
    rows += [
        (rows[0][0].upper(), "sea", "test"),
        ("?!", "sky", "train"),
        ("lava flow", "fire", "test"),
    ]
    dataset = dataset_of([*rows, ("a held-out text", "sky", "dev")], ("text", "label", "split"))
    assert {finding.title: sorted(finding.rows) for finding in findings(dataset)} == {
        "Held-out texts that are also in training": [120],
        "Conflicting labels": [0, 120],
        "Labels that training never sees": [122],
        "Very rare labels": [122],
        "Imbalance": [122],
        "Duplicates": [0, 120],
        "Texts with no words": [121],
    }
    assert findings(dataset_of(toy_rows())) == []


def test_edits_make_new_versions_with_the_same_split(toy):
    row = int(toy.rows("test")[0])
    corrected = versions.revise(toy, versions.Changes({row: "sky"}))
    assert (corrected.frame.label[row], corrected.frame.original[row], toy.frame.label[row]) == (
        "sky",
        "farm",
        "farm",
    )
    assert (corrected.info.name, corrected.info.parent) == ("v2 · toy", toy.info.id)
    assert corrected.info.split_hash == toy.info.split_hash
    assert corrected.info.test_hash != toy.info.test_hash

    merged = versions.merge_labels(corrected, ["sea", "sky"], "blue")
    assert (merged.info.name, merged.label_counts()) == ("v3 · toy", {"blue": 81, "farm": 39})
    assert merged.info.split_hash == toy.info.split_hash

    excluded = versions.exclude_labels(toy, ["sea"])
    assert (excluded.label_counts(), len(excluded.skipped)) == ({"farm": 40, "sky": 40}, 40)
    assert splits_by_text(excluded).items() <= splits_by_text(toy).items()


def test_confirmed_texts_join_training_only():
    dataset = dataset_of([*toy_rows(), ("anchor and sail", "")])
    grown = versions.adopt_texts(dataset, {"anchor and sail": "sea", "a new comet": "sky"})
    assert grown.frame.iloc[-2:, :4].to_numpy().tolist() == [
        ["anchor and sail", "sea", "train", "sea"],
        ["a new comet", "sky", "train", "sky"],
    ]
    assert grown.info.test_hash == dataset.info.test_hash
    with pytest.raises(TextGraphError, match="already"):
        versions.adopt_texts(dataset, {dataset.frame.text[dataset.rows("test")[0]]: "sea"})


def test_many_small_labels_still_get_a_validation_split():
    dataset = dataset_of([(f"the text number {n}", f"label {n % 50}") for n in range(250)])
    assert dataset.frame.split.value_counts().to_dict() == {
        "train": 180,
        "test": 50,
        "validation": 20,
    }
