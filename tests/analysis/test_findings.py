import pandas as pd
import pytest

from tests import support
from textgraph_core import Request, load_dataset
from textgraph_core.analysis import findings
from textgraph_core.trainers import worker
from textgraph_core.trainers.jobs import JobQueue

SLOW_WORK = (
    "error_signs",
    "document_map.document_map",
    "edge_worth.turned_by_edges",
    "doubtful_labels.cross_validated",
    "doubtful_labels.doubtful_labels",
    "graph_sizes.graph_sizes",
)


def every_finding(run, dataset):
    of_run = (findings.signs, findings.points, findings.turned)
    return [
        *(finding(run, dataset) for finding in of_run),
        *findings.doubts(dataset),
        findings.sizes(dataset),
    ]


def forbid_work(monkeypatch):
    for name in SLOW_WORK:
        monkeypatch.setattr(f"{findings.__name__}.{name}", lambda *_, **__: pytest.fail("not kept"))


def test_kept_findings_equal_fresh_ones_and_hold_no_label(workspace, monkeypatch):
    run, dataset = workspace.run("sample-news-texting"), load_dataset("sample-news")
    fresh = every_finding(run, dataset)
    assert not workspace.root.exists()
    monkeypatch.setattr(findings, "KEPT_FROM", 0)
    list(findings.preparing(run, dataset))
    forbid_work(monkeypatch)
    for kept, expected in zip(every_finding(run, dataset), fresh, strict=True):
        assert len(expected)
        pd.testing.assert_frame_equal(kept, expected, check_column_type=False)
    stored = (workspace.root / "cache" / "findings.sqlite").read_bytes()
    assert not any(label.encode() in stored for label in run.info.labels)


def test_another_run_or_other_labels_get_their_own_findings(toy, trained, monkeypatch):
    monkeypatch.setattr(findings, "KEPT_FROM", 0)
    one, other = (findings.points(trained(model), toy).x for model in ("texting", "pdgcn"))
    assert not one.equals(other)
    frame = toy.frame[["text", "label", "split"]]
    mended = type(toy).create("toy", frame.assign(label=frame.label.shift(1, fill_value="sea")))
    assert not findings.cross_validated(mended).equals(findings.cross_validated(toy))


def test_an_idle_worker_prepares_the_last_runs_views(workspace, monkeypatch):
    monkeypatch.setattr(findings, "KEPT_FROM", 0)
    workspace.add_dataset(dataset := support.dataset_of(support.toy_rows()))
    queue, request = JobQueue(workspace), Request(model="texting", settings={"epochs": 8})
    first, last = (queue.add(dataset.info.id, request).id for _ in range(2))
    worker.work(queue, idle_seconds=0)
    forbid_work(monkeypatch)
    assert len(every_finding(workspace.run(last), dataset)) == len(SLOW_WORK)
    with pytest.raises(pytest.fail.Exception, match="not kept"):
        findings.points(workspace.run(first), dataset)
