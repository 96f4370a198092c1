import json
import zipfile
from io import BytesIO

import numpy as np
import pytest

from textgraph_core import Workspace
from textgraph_core.data.samples import SAMPLES
from textgraph_core.paths import SHIPPED
from textgraph_core.runs.exchange import export_run, import_run
from textgraph_core.shipping.datasets import sample_dataset
from textgraph_core.shipping.plan import planned_runs


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_sample_is_what_its_source_gives_and_says_who_made_it(workspace, sample):
    stored = workspace.dataset(sample).info
    assert stored.hash == sample_dataset(sample).info.hash
    assert ("Generated" if SAMPLES[sample].is_generated else "model-labelled") in stored.credit


@pytest.mark.parametrize(
    ("sample", "run_id"), [one[:2] for one in planned_runs() if one[0] in SAMPLES]
)
def test_a_run_predicts_as_it_was_stored(workspace, sample, run_id):
    run, dataset = workspace.run(run_id), workspace.dataset(sample)
    assert run.info.dataset.hash == dataset.info.hash
    texts = dataset.frame.text[run.probabilities.index].tolist()
    np.testing.assert_allclose(run.predictor.probabilities(texts), run.probabilities, atol=1e-4)


@pytest.mark.parametrize(
    ("run_id", "text", "label"),
    [
        ("r8-pdgcn", "opec cut crude oil output by a million barrels", "crude"),
        ("r8-texting", "opec cut crude oil output by a million barrels", "crude"),
        ("trec-texting", "Who painted this picture", "HUM"),
    ],
)
def test_a_public_sets_run_ships_without_its_documents(workspace, run_id, text, label):
    run = workspace.run(run_id)
    assert run.predictor.predict([text]) == [label]
    assert not workspace.has("dataset", run.info.dataset.id)


def test_all_of_it_is_small_as_each_table_of_vectors_is_stored_once():
    sizes = [path.stat().st_size for path in SHIPPED.rglob("*.*")]
    assert sum(sizes) < 40e6
    assert sum(size > 5e6 for size in sizes) == 2


def test_an_export_has_the_shared_vectors_in_it(workspace, tmp_path):
    content = export_run(workspace, "sample-reviews-texting")
    archive = zipfile.ZipFile(BytesIO(content))
    listed = json.loads(archive.read("run/run.json"))["checksums"]
    assert {f"run/{name}" for name in listed} <= set(archive.namelist())
    assert "member-00/vectors.safetensors" in listed
    run = import_run(Workspace(tmp_path / "other"), content, "run.zip")
    assert run.predictor.predict(["I love this movie"]) == ["positive"]
