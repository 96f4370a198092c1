"""Decisions are stored at once, become a version, and are not lost on the way."""

import io
import zipfile

import pytest

from tests.support import dataset_of, toy_rows
from textgraph_core import Request, Workspace, add_label, train
from textgraph_core.analysis.version_effect import version_effect
from textgraph_core.data.duplicates import duplicates
from textgraph_core.data.health import findings
from textgraph_core.data.review import Decision, decide, forget_carried_out, read_review
from textgraph_core.data.versions import Changes, merge_labels, place_of_added, revise
from textgraph_core.runs.exchange import export_run
from textgraph_core.runs.reproduce import request_of, with_examples


def test_decisions_are_carried_out_once_and_a_kept_row_stays_kept(workspace, toy):
    first, second, third = toy.frame.place[:3]
    decisions = {
        first: Decision(was="farm", label=None),
        second: Decision(was="farm", label="sea"),
        third: Decision(was="farm", label="farm"),
    }
    decide(workspace, toy, "labels", decisions)
    offer = Decision(was="", label="sky", text="a new comet")
    decide(workspace, toy, "offers", {place_of_added("a new comet"): offer})

    changes = read_review(Workspace(), toy).changes(toy)
    assert changes == Changes({1: "sea"}, {0: "dropped in review"}, {"a new comet": "sky"})
    version = revise(toy, changes)
    assert version.info.change == "1 label corrected, 1 text added to training and 1 row dropped."
    review = read_review(workspace, version)
    assert (review.changes(version), list(review.of("labels", version))) == (Changes(), [third])
    forget_carried_out(workspace, toy)
    review = read_review(workspace, toy)
    assert (review.changes(toy), list(review.of("labels", toy))) == (Changes(), [third])


def test_undo_restores_what_stood_before(workspace, toy):
    place = toy.frame.place[0]
    steps = [
        decide(workspace, toy, "labels", {place: Decision(was="farm", label=y)})
        for y in ("sea", "sky")
    ]
    for step, labels in zip(reversed(steps), ({0: "sea"}, {}), strict=True):
        decide(workspace, toy, "labels", step)
        assert read_review(workspace, toy).changes(toy).labels == labels


def test_sibling_versions_get_numbers_of_their_own(workspace, toy):
    workspace.add_dataset(toy)
    versions = [revise(toy, Changes({row: "sky"})) for row in (0, 1, 2, 1)]
    for version in versions:
        workspace.add_dataset(version)
    assert [version.info.name for version in versions] == [f"v{n} · toy" for n in (2, 3, 4, 3)]
    assert [info.version for info in workspace.versions(versions[0].info)] == [1, 2, 3, 4]


def test_spare_copies_go_and_the_test_documents_stay():
    rows = [
        (text, label, "test" if n % 5 == 0 else "train")
        for n, (text, label) in enumerate(toy_rows())
    ]
    rows += [
        (rows[0][0], "sea", "train"),
        (rows[1][0] + ".", "farm", "dev"),
        (rows[2][0], "sky", "train"),
    ]
    dataset = dataset_of(rows, ("text", "label", "split"))
    found = duplicates(dataset)
    assert found.is_spare.to_dict() == {120: True, 1: True, 122: False}
    version = revise(dataset, Changes(dropped=dict.fromkeys(found.index[found.is_spare], "copy")))
    assert version.info.test_hash == dataset.info.test_hash
    assert [finding.title for finding in findings(version)] == ["Conflicting labels", "Duplicates"]


def test_retraining_learns_an_added_label_from_its_stored_examples(workspace, toy, trained):
    examples = [
        "lava and ash",
        "hot lava of a volcano",
        "ash near the volcano",
        toy.frame.text[toy.rows("train")[0]],
    ]
    extended = add_label(trained("tfidf"), toy, "fire", examples)
    workspace.add_dataset(toy)
    workspace.add_run(extended)
    run = workspace.run(extended.info.id)
    version = revise(toy, with_examples(Changes(), run, toy))
    assert (version.label_counts()["fire"], len(version.frame)) == (4, 123)
    assert train(version, request_of(run)).predictor.predict(["volcano lava"]) == ["fire"]
    for documents in (False, True):
        names = zipfile.ZipFile(
            io.BytesIO(export_run(workspace, run.info.id, with_documents=documents))
        ).namelist()
        assert ("run/examples.parquet" in names) == documents


def test_a_versions_effect_is_on_the_same_documents_and_labels(toy, trained):
    run, test = trained("tfidf"), toy.rows("test")
    spoiled = run.probabilities.copy()
    spoiled.loc[test[:3]] = [0.0, 0.0, 1.0]
    version = revise(toy, Changes(dropped={int(test[0]): "dropped in review"}))
    after = train(version, Request(model="tfidf")).probabilities
    effect = version_effect(toy, spoiled, version, after)
    assert (effect.documents, effect.gained, effect.lost) == (23, 2, 0)

    merged = merge_labels(toy, ["sea", "sky"], "blue")
    effect = version_effect(
        toy, run.probabilities, merged, train(merged, Request(model="tfidf")).probabilities
    )
    assert effect.right_before / 24 == pytest.approx(run.info.test.accuracy)
