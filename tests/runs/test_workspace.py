import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from tests.support import zip_bytes
from textgraph_core import TextGraphError, Workspace
from textgraph_core.models import MODELS
from textgraph_core.runs.exchange import export_run, import_run
from textgraph_core.runs.run import Run


@pytest.fixture
def run(workspace, toy, trained):
    workspace.add_dataset(toy)
    workspace.add_run(trained("texting"))
    return trained("texting")


def own_runs(workspace):
    return [info.name for info in workspace.runs() if not workspace.is_shipped("run", info.id)]


def test_rename_and_delete(workspace, run):
    workspace.rename_run(run.info.id, " 第一次 <b> ")
    assert own_runs(workspace) == [workspace.run(run.info.id).info.name] == ["第一次 <b>"]
    workspace.delete("run", run.info.id)
    workspace.delete("run", run.info.id)  # as from a second tab
    assert own_runs(workspace) == []
    with pytest.raises(TextGraphError, match="ships with the app"):
        workspace.delete("run", "sample-news-texting")


@pytest.mark.parametrize("name", ["../datasets", "/etc", "a/b", "..", "", "C:\\x"])
def test_an_id_cannot_name_a_path(workspace, name):
    with pytest.raises(TextGraphError, match="There is no run"):
        workspace.delete("run", name)


def test_damage_to_any_file_of_a_run_is_noticed(workspace, run):
    for path in list(workspace.folder("run", run.info.id).rglob("*.*")):
        whole = path.read_bytes()
        for broken in (whole[: len(whole) // 2], whole[:-1] + bytes([whole[-1] ^ 1]), None):
            path.unlink() if broken is None else path.write_bytes(broken)
            with pytest.raises(TextGraphError, match="damaged"):
                workspace.run(run.info.id)
        path.write_bytes(whole)
    assert workspace.run(run.info.id).info.name == run.info.name


def test_an_unreadable_or_newer_run_is_listed_as_such(workspace, run):
    record = workspace.folder("run", run.info.id) / "run.json"
    record.write_text(json.dumps({"format": 99}))
    assert own_runs(workspace) == []
    assert "newer TextGraph Lab" in workspace.unreadable()[0][2]


def test_a_damaged_dataset_is_noticed_and_adding_it_again_mends_it(workspace, toy):
    workspace.add_dataset(toy)
    (workspace.folder("dataset", toy.info.id) / "documents.parquet").write_bytes(b"PAR1")
    with pytest.raises(TextGraphError, match="damaged"):
        workspace.dataset(toy.info.id)
    workspace.add_dataset(toy)
    assert workspace.dataset(toy.info.id).frame.equals(toy.frame)


def test_a_run_outlives_its_dataset(workspace, toy, run):
    workspace.delete("dataset", toy.info.id)
    assert workspace.run(run.info.id).predictor.predict(["barn wheat"]) == ["farm"]


@pytest.mark.parametrize("with_documents", [False, True])
def test_export_and_import(workspace, toy, run, tmp_path, with_documents):
    exported, elsewhere = (
        export_run(workspace, run.info.id, with_documents=with_documents),
        Workspace(tmp_path / "other"),
    )
    imported = elsewhere.run(import_run(elsewhere, exported, "run.zip").info.id)
    texts = toy.frame.text.tolist()
    np.testing.assert_array_equal(
        imported.predictor.probabilities(texts), run.predictor.probabilities(texts)
    )
    assert (
        elsewhere.has("dataset", elsewhere.home_of(imported.info, elsewhere.datasets()))
        == with_documents
    )
    assert (
        any(name.startswith("dataset") for name in zipfile.ZipFile(io.BytesIO(exported)).namelist())
        == with_documents
    )


def test_an_import_writes_nowhere_else_and_runs_nothing(workspace, run, tmp_path):
    with zipfile.ZipFile(io.BytesIO(export_run(workspace, run.info.id))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    extras = [
        "../evil.json",
        "run/../../evil.json",
        f"{tmp_path}/evil.json",
        "run\\..\\..\\evil.json",
        "run/evil.pkl",
    ]
    elsewhere = Workspace(tmp_path / "deep" / "other")
    import_run(elsewhere, zip_bytes(files | dict.fromkeys(extras, "{}")), "run.zip")
    assert not list(tmp_path.rglob("*evil*"))

    record = json.loads(files["run/run.json"])
    for change in ({"id": "../../evil"}, {"model": "os.system"}, {"settings": {"window": -1}}):
        with pytest.raises(TextGraphError, match="damaged"):
            import_run(
                elsewhere,
                zip_bytes(files | {"run/run.json": json.dumps(record | change)}),
                "run.zip",
            )
    with pytest.raises(TextGraphError, match="not a run"):
        import_run(elsewhere, zip_bytes({"a.txt": "a"}), "a.zip")
    assert len(own_runs(elsewhere)) == 1


@pytest.mark.parametrize(
    "archive", sorted(Path(__file__).parent.glob("format-*.zip")), ids=lambda path: path.stem
)
def test_a_workspace_of_each_released_format_opens_whole(workspace, archive, tmp_path):
    """These archives are never rebuilt. A change that breaks one needs a migration."""
    shutil.unpack_archive(archive, workspace.root)
    runs = [workspace.run(folder.name) for folder in (workspace.root / "runs").iterdir()]
    dataset = workspace.dataset(runs[0].info.dataset.id)
    edited = (dataset.frame.label != dataset.frame.original).sum()
    # Format 3's texts are Thai, Japanese, Chinese, Turkish and Arabic, which are now split anew.
    expected = (9, 80, 0, 0) if archive.stem == "format-3" else (9, 31, 1, 1)
    assert (len(runs), len(dataset.frame), len(dataset.skipped), edited) == expected
    for run in runs:
        texts = dataset.frame.text[run.probabilities.index].tolist()
        assert run.info.settings.keys() == MODELS[run.info.model].settings.options().keys()
        run.save(tmp_path / run.info.id)  # in today's format
        for opened in (run, Run.load(tmp_path / run.info.id)):
            np.testing.assert_allclose(
                opened.predictor.probabilities(texts), run.probabilities, atol=1e-4
            )


def test_a_format_1_run_survives_renaming_and_exchange(workspace, tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "format-1.zip", workspace.root)
    workspace.rename_run("texting-old", "Renamed")
    elsewhere = Workspace(tmp_path / "other")
    imported = import_run(elsewhere, export_run(workspace, "texting-old"), "run.zip")
    run = elsewhere.run(imported.info.id)
    assert (run.info.name, run.info.settings["emphasis"]) == ("Renamed", False)
    texts = workspace.dataset(run.info.dataset.id).frame.text[run.probabilities.index].tolist()
    np.testing.assert_allclose(run.predictor.probabilities(texts), run.probabilities, atol=1e-4)


@pytest.mark.parametrize("release", ["format-1.zip", "format-2.zip"])
def test_an_old_run_gets_its_recipe(workspace, release):
    shutil.unpack_archive(Path(__file__).parent / release, workspace.root)
    for info in (workspace.run(folder.name).info for folder in workspace.root.glob("runs/*")):
        assert info.recipe == "tuned"
        if info.model == "tfidf":
            assert (info.history, sum(one.kept for one in info.candidates)) == ([], 1)

    record = next(workspace.root.glob("runs/texting*/run.json"))
    old = json.loads(record.read_text())
    old["settings"] |= {  # what --paper used to set
        "emphasis": False,
        "schedule": "constant",
        "loss": "cross-entropy",
        "dropout": 0.5,
        "label_smoothing": 0.0,
        "word_dropout": 0.0,
        "weight_decay": 0.0,
        "batch_size": 32,
        "readout": "mean",
        "gentle_start": False,
        "word_learning_rate": 0.0,
    }
    record.write_text(json.dumps(old))
    assert workspace.run(record.parent.name).info.recipe == "paper"
