"""Public datasets, fetched from pinned addresses and checked against their checksums."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from textgraph_core.data.assembling import assemble
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.downloading import Progress, Remote, download
from textgraph_core.data.formats.typed_cells import frame_table
from textgraph_core.data.reading import read_table, read_with_test
from textgraph_core.data.store import DatasetStore
from textgraph_core.data.table import ReadOptions, Table
from textgraph_core.translation import Phrase

GITHUB = "https://raw.githubusercontent.com"
_TEXT_GCN = f"{GITHUB}/yao8839836/text_gcn/962223652e9bb164ac2d83cd09fc7b8845ce860b/data"
_TEXT_LEVEL = f"{GITHUB}/mojave-pku/TextLevelGCN/06fe358c65475da8a65fbfd502098513b0b572bc/data"
_POLY_AI = f"{GITHUB}/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b"
_CHINESE = f"{GITHUB}/SophonPlus/ChineseNlpCorpus/a0b781d72158bde242c0626c9e354d2b328865ff"
_TREC = f"{GITHUB}/tmadhuri/TREC-HindiData/15f8c5be9fa04434238bd3c08fb08685b210a7b2"

_SENTIMENT = {"0": "negative", "1": "positive"}


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    about: str
    credit: str
    read: Callable[[list[Path]], Table]
    files: list[Remote]


def _lines(path: Path) -> list[str]:
    return path.read_bytes().decode("windows-1252").removesuffix("\n").split("\n")


def _label_tab_text(paths: list[Path]) -> Table:
    """The last file is the test split. A dev file belongs to train, as in the papers' counts."""
    rows = [
        (*line.split("\t", 1), "test" if path == paths[-1] else "train")
        for path in paths
        for line in _lines(path)
    ]
    return frame_table(pd.DataFrame(rows, columns=["label", "text", "split"]))


def _movie_reviews(paths: list[Path]) -> Table:
    rows = [
        (_SENTIMENT[label.strip()], text, split)
        for split, (texts, labels) in (("train", paths[:2]), ("test", paths[2:]))
        for text, label in zip(_lines(texts), _lines(labels), strict=True)
    ]
    return frame_table(pd.DataFrame(rows, columns=["label", "text", "split"]))


def _newsgroups(paths: list[Path]) -> Table:
    return read_table(paths[0], ReadOptions(encoding="latin-1"))


def _train_and_test(paths: list[Path]) -> Table:
    return read_with_test(paths[0], paths[1], ReadOptions(encoding="utf-8"))


def _delivery_reviews(paths: list[Path]) -> Table:
    table = read_table(paths[0], ReadOptions(encoding="utf-8"))
    table.cells["label"] = table.cells.label.map(_SENTIMENT)
    return table


_ENTRIES = [
    Entry(
        "r8",
        "R8",
        Phrase("7,674 news wires, 8 topics"),
        Phrase(
            "Reuters-21578, by Reuters, Carnegie Group and David Lewis; Ana Cardoso-Cachopo's "
            "subset."
        ),
        _label_tab_text,
        [
            Remote(
                f"{_TEXT_GCN}/R8/train.txt",
                "3ed60c905aaa95b96c3fc4afb6d14ad2e20106c59c5b9dda950dcb3075eecfbe",
            ),
            Remote(
                f"{_TEXT_GCN}/R8/test.txt",
                "2ba368c42e6808bc3dc68b8f7879eb07a2810ed137f0b304e2213b689677e561",
            ),
        ],
    ),
    Entry(
        "r52",
        "R52",
        Phrase("9,099 stemmed news wires, 52 topics"),
        Phrase(
            "Reuters-21578, by Reuters, Carnegie Group and David Lewis; Ana Cardoso-Cachopo's "
            "subset, stemmed by the TextLevelGNN authors."
        ),
        _label_tab_text,
        [
            Remote(
                f"{_TEXT_LEVEL}/r52/r52-train-stemmed.txt",
                "fde2ed60a3b5cb87270495b046cca35393ccea1289b05646e5bab2a9af22b0a7",
            ),
            Remote(
                f"{_TEXT_LEVEL}/r52/r52-dev-stemmed.txt",
                "63402d92428f85d62ccd6b521f45b9ee87604ef64cca6fe7bd28dd8f11012622",
            ),
            Remote(
                f"{_TEXT_LEVEL}/r52/r52-test-stemmed.txt",
                "64be72e0815ba63a53f2af9c2bc3ee60b978184365ea867f33d0fc3c64117595",
            ),
        ],
    ),
    Entry(
        "ohsumed",
        "Ohsumed",
        Phrase("7,399 medical abstracts, 23 diseases"),
        Phrase(
            "OHSUMED, by William Hersh, labelled by MEDLINE's indexers; lemmatised by the "
            "TextLevelGNN authors."
        ),
        _label_tab_text,
        [
            Remote(
                f"{_TEXT_LEVEL}/oh/oh-train-stemmed.txt",
                "e1f8e7c7becc8833eaafaf1569b9b050a81171e818021be6900e9b97f93b2694",
            ),
            Remote(
                f"{_TEXT_LEVEL}/oh/oh-dev-stemmed.txt",
                "153df73989d333120d7939e893f3fc7beeab700966038744504cbf5493be320a",
            ),
            Remote(
                f"{_TEXT_LEVEL}/oh/oh-test-stemmed.txt",
                "8e4fced76c8ecf05976df5630b71796022d0c9fe3b5347845836acbcf8e74671",
            ),
        ],
    ),
    Entry(
        "mr",
        "MR",
        Phrase("10,662 sentences from film reviews, 2 sentiments"),
        Phrase("Bo Pang and Lillian Lee."),
        _movie_reviews,
        [
            Remote(
                f"{_TEXT_GCN}/mr/text_train.txt",
                "489977e84cd6d57d0ab591b2ef733705ae48a959c7c736f57baca520a0894624",
            ),
            Remote(
                f"{_TEXT_GCN}/mr/label_train.txt",
                "907aa5c98d29cb760f81077d185ef27411cb1eac58be5eb5f564f8d23339a3ca",
            ),
            Remote(
                f"{_TEXT_GCN}/mr/text_test.txt",
                "aedd6f56eb6e48ba1ca5f960fbbf3c88dde0abddfb65bae7e13e39de69856676",
            ),
            Remote(
                f"{_TEXT_GCN}/mr/label_test.txt",
                "91d53aef668fc3c7168d9a75ed0d58223c70b6fdadb10d3776f9daa3ca94e2f8",
            ),
        ],
    ),
    Entry(
        "20ng",
        "20NG",
        Phrase("18,846 newsgroup posts, 20 groups"),
        Phrase("20 Newsgroups, by Ken Lang; the split by date."),
        _newsgroups,
        [
            Remote(
                "https://ndownloader.figshare.com/files/5975967",
                "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610",
                "20news-bydate.tar.gz",
            ),
        ],
    ),
    Entry(
        "trec",
        "TREC",
        Phrase("5,943 questions, 6 kinds of answer"),
        Phrase(
            "The TREC question classification set, by Xin Li and Dan Roth; this copy lacks nine."
        ),
        _train_and_test,
        [
            Remote(
                f"{_TREC}/train_5500.label",
                "514cade7af76429013796abd78a7bfdc8f4b0500dfeb5cf8da3b74f44c424b0d",
            ),
            Remote(
                f"{_TREC}/TREC_10.en.label",
                "edb2e413c306dc9b37defbfeb1706bc332461f2b0d2651ac5c43569c74c89ca9",
            ),
        ],
    ),
    Entry(
        "banking77",
        "Banking77",
        Phrase("13,083 questions to a bank, 77 intents"),
        Phrase("PolyAI, under CC BY 4.0."),
        _train_and_test,
        [
            Remote(
                f"{_POLY_AI}/banking_data/train.csv",
                "b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b",
            ),
            Remote(
                f"{_POLY_AI}/banking_data/test.csv",
                "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
            ),
        ],
    ),
    Entry(
        "waimai-10k",
        "waimai_10k",
        Phrase("11,987 Chinese delivery reviews, 2 sentiments"),
        Phrase("The ChineseNlpCorpus collection, by SophonPlus."),
        _delivery_reviews,
        [
            Remote(
                f"{_CHINESE}/datasets/waimai_10k/waimai_10k.csv",
                "b8b5c11c00b51578d35937fca56e03a126b45381f1ea4b22893237cb377a26fe",
            ),
        ],
    ),
]
CATALOGUE = {entry.id: entry for entry in _ENTRIES}


def fetch(entry: Entry, store: DatasetStore, progress: Progress | None = None) -> Dataset:
    """Download what is not in the workspace's downloads folder yet, and store the dataset."""
    mirror = os.environ.get("TEXTGRAPH_MIRROR", GITHUB).rstrip("/")
    files = [remote._replace(url=remote.url.replace(GITHUB, mirror)) for remote in entry.files]
    paths = download(files, store.folder("download", entry.id), entry.name, progress)
    dataset = assemble(
        entry.read(paths), entry.name, ReadOptions(), id=entry.id, credit=entry.credit
    )
    store.add_dataset(dataset)
    return dataset
