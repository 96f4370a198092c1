"""Accuracy in five other languages, and with an encoder, beside a character SVM and DistilBERT."""

import json
from collections.abc import Callable
from pathlib import Path

from benchmarks import report, text_peers
from benchmarks.cells import STORE, Cell, dataset, fill
from textgraph_core.data.dataset import Dataset
from textgraph_core.runs.records import Value

LANGUAGES = {
    "thucnews": "THUCNews",
    "tnews": "TNEWS",
    "nsmc": "NSMC",
    "wisesight": "Wisesight",
    "jrte": "JRTE",
}
ENGLISH = {
    "mr": "MR",
    "mr-300": "MR, 300 rows",
    "trec": "TREC",
    "banking77": "Banking77",
    "ohsumed": "Ohsumed",
}
ENCODER: dict[str, Value] = {"encoder": "auto"}
Rows = dict[str, tuple[str, dict[str, Value]]]
WITH_VECTORS: Rows = {name: (name, {}) for name in ("tfidf", "textlevel", "texting", "pdgcn")}
TABLES: dict[str, tuple[dict[str, str], Rows]] = {
    "languages": (LANGUAGES, {**WITH_VECTORS, "texting --encoder auto": ("texting", ENCODER)}),
    "encoder": (
        ENGLISH,
        {"texting": ("texting", {}), "texting --encoder auto": ("texting", ENCODER)},
    ),
}
PEERS: dict[str, dict[str, Callable[[Dataset], float]]] = {
    "languages": {"Character SVM": text_peers.character_svm},
    "encoder": {
        "Character SVM": text_peers.character_svm,
        "DistilBERT, fine-tuned": text_peers.distilbert,
    },
}


def peer_score(
    peer: Callable[[Dataset], float], name: str, folder: Path | None, train: bool
) -> str | None:
    """Kept beside the runs, so that it too is trained only once."""
    kept = STORE.root / "peers" / f"{name}-{peer.__name__}.json"
    if train and not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(peer(dataset(name, folder))))
    return f"{100 * json.loads(kept.read_text()):.1f}" if kept.exists() else None


def main() -> None:
    parser = report.parser(__doc__)
    parser.add_argument("--jobs", type=int, default=2, help="runs to train at once")
    parser.add_argument("--sets", nargs="+", default=[*LANGUAGES, *ENGLISH])
    parser.add_argument("--rows", nargs="+", help="the others' cells are kept")
    options = parser.parse_args()

    def is_wanted(name: str, row: str) -> bool:
        return name in options.sets and row in (options.rows or [row])

    for table, (titles, rows) in TABLES.items():
        cells = {
            (name, row): Cell(name, model, settings=settings)
            for row, (model, settings) in rows.items()
            for name in titles
        }
        fill([cell for key, cell in cells.items() if is_wanted(*key)], options.data, options.jobs)
        ours = [[f"`{row}`", *(cells[name, row].text() for name in titles)] for row in rows]
        theirs = [
            [row, *(peer_score(peer, name, options.data, is_wanted(name, row)) for name in titles)]
            for row, peer in PEERS[table].items()
        ]
        report.write_table(table, ["Model", *titles.values()], [*ours, *theirs])


if __name__ == "__main__":
    main()
