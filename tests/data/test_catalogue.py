import hashlib
import io
import tarfile
from dataclasses import replace

import pytest

from tests.support import QuietHandler, serving, toy_rows
from textgraph_core import TextGraphError, load_dataset
from textgraph_core.data.catalogue import CATALOGUE, fetch


@pytest.mark.parametrize(
    ("name", "documents", "labels", "test"),
    [
        ("r8", 7674, 8, 2189),
        ("R52", 9099, 52, 2568),
        ("ohsumed", 7399, 23, 4043),
        ("mr", 10_662, 2, 3554),
        ("trec", 5943, 6, 499),
        ("banking77", 13_083, 77, 3080),
        ("waimai_10k", 11_987, 2, None),
    ],
)
def test_each_entry_from_a_mirror(shared_data, monkeypatch, name, documents, labels, test):
    with serving(shared_data / "upstream") as address:
        monkeypatch.setenv("TEXTGRAPH_MIRROR", address)
        dataset = load_dataset(name)
    assert (len(dataset.frame), len(dataset.label_counts())) == (documents, labels)
    assert test in (None, len(dataset.rows("test")))
    assert load_dataset(name).info.credit  # stored: the server is gone by now
    benchmark = shared_data / "benchmarks" / f"{name.lower()}.csv.gz"
    if name == "trec":  # whose benchmark file has three questions in the wrong encoding
        assert (load_dataset(benchmark).frame.text != dataset.frame.text).sum() == 3
        return
    assert not benchmark.exists() or load_dataset(benchmark).info.hash == dataset.info.hash


@pytest.fixture
def newsgroups(tmp_path):
    """20NG's entry for a small archive of the same layout, at a given server."""
    with tarfile.open(tmp_path / "news", "w:gz") as archive:
        for n, (text, label) in enumerate(toy_rows(per_label=10)):
            content = f"From: caf\xe9\n\n{text}".encode("latin-1")
            member = tarfile.TarInfo(
                f"20news-bydate-{'test' if n % 5 == 0 else 'train'}/rec.{label}/{n}"
            )
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    checksum = hashlib.sha256((tmp_path / "news").read_bytes()).hexdigest()
    entry = CATALOGUE["20ng"]
    return lambda address, sha256=checksum: replace(
        entry, files=[entry.files[0]._replace(url=f"{address}/news", sha256=sha256)]
    )


def test_the_newsgroups_archive(tmp_path, workspace, newsgroups):
    shares = []
    with serving(tmp_path) as address:
        dataset = fetch(newsgroups(address), workspace, shares.append)
    assert dataset.label_counts() == {"rec.farm": 10, "rec.sea": 10, "rec.sky": 10}
    assert len(dataset.rows("test")) == 6
    assert dataset.frame.text[0].startswith("From: café")
    assert shares[-1] == 1


class CutHandler(QuietHandler):
    def copyfile(self, source, target):
        target.write(source.read(100))


def test_failed_downloads_leave_nothing_and_say_why(tmp_path, workspace, newsgroups):
    with (
        serving(tmp_path, CutHandler) as address,
        pytest.raises(TextGraphError, match="cut the download short"),
    ):
        fetch(newsgroups(address), workspace)
    with serving(tmp_path) as address, pytest.raises(TextGraphError, match="checksum"):
        fetch(newsgroups(address, "0" * 64), workspace)
    with pytest.raises(TextGraphError, match="could not be reached"):
        fetch(newsgroups(address), workspace)
    assert not [path for path in workspace.root.rglob("*") if path.is_file()]

    # A file copied in by hand needs no server.
    (workspace.folder("download", "20ng") / "20news-bydate.tar.gz").write_bytes(
        (tmp_path / "news").read_bytes()
    )
    assert len(fetch(newsgroups(address), workspace).frame) == 30
