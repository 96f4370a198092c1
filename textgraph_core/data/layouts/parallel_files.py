"""A file of texts and a file of labels, line by line: train_text.txt with train_labels.txt."""

from pathlib import PurePosixPath

import pandas as pd

from textgraph_core.data import column_names as names
from textgraph_core.data.layouts.folder import TABLES, Folder, name_words
from textgraph_core.data.splits import split_in_name
from textgraph_core.data.table import Table, stack
from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

LABEL_WORDS = names.LABEL | names.CATEGORY | {"targets", "intents", "lbl"}
TEXT_WORDS = names.TEXT | {"x", "in", "sentences", "data", "docs", "reviews"}


def read(folder: Folder) -> Table | None:
    paths = [path for path in folder.paths if path.suffix.lower() not in TABLES]
    label_files = [
        path for path in paths if LABEL_WORDS.intersection(name_words(PurePosixPath(path.name)))
    ]
    others = [path for path in paths if path not in label_files]
    pairs = {labels: texts for labels in label_files if (texts := _texts_for(labels, others))}
    splits = {str(texts): split_in_name(str(texts)) or "train" for texts in pairs.values()}
    if not pairs or len(splits) < len(pairs):
        return None
    parts = {str(texts): _paired(folder, texts, labels) for labels, texts in pairs.items()}
    table = stack(dict(sorted(parts.items(), key=lambda part: splits[part[0]] != "train")), splits)
    return folder.described(
        table, Phrase("parallel text and label files"), [*pairs, *pairs.values()]
    )


def _texts_for(labels: PurePosixPath, others: list[PurePosixPath]) -> PurePosixPath | None:
    """The file beside it for the same split; of several, the one that is named like texts."""
    beside = [
        path
        for path in others
        if (path.parent, split_in_name(path.name)) == (labels.parent, split_in_name(labels.name))
    ]
    if len(beside) > 1:
        beside = [p for p in beside if TEXT_WORDS.intersection(name_words(PurePosixPath(p.name)))]
    return beside[0] if len(beside) == 1 else None


def _paired(folder: Folder, text_file: PurePosixPath, label_file: PurePosixPath) -> Table:
    texts, labels = folder.lines(text_file), folder.lines(label_file)
    if len(texts) != len(labels):
        raise TextGraphError(
            "{text_file} has {texts:,} lines and {label_file} has {labels:,}, so they cannot be "
            "paired line by line.",
            text_file=text_file,
            texts=len(texts),
            label_file=label_file,
            labels=len(labels),
        )
    places = [f"line {number}" for number in range(1, len(texts) + 1)]
    return Table(pd.DataFrame({"text": texts, "label": labels}, places, dtype=str))
