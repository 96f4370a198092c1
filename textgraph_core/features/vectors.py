"""Word vectors as a run stores them: enough to embed any text with no network."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from safetensors import numpy as numpy_tensors
from scipy import sparse

from textgraph_core.arrays import Floats, Ints, offsets_of, quantised
from textgraph_core.text.spelling import meaningful_parts

VECTOR_FILES = ENTRIES, TABLE = ("vectors.parquet", "vectors.safetensors")
WORD_START = "▁"  # in the multilingual pieces
WORDS_AT_ONCE = 2_000


@dataclass(frozen=True)
class WordVectors:
    """A table of whole words, or of word pieces that are averaged.

    A pretrained table's pieces are its tokenizer's; a corpus's are `meaningful_parts`. The rule for
    unseen words: from their pieces if the table has pieces, otherwise all zeros.
    """

    source: str
    entries: list[str]  # (V,)
    table: Ints  # (V, D) int8
    scales: Floats  # (V,) turn a row of `table` back into floats
    pieces: bool

    @staticmethod
    def pack(
        source: str, entries: list[str], table: Floats, *, pieces: bool = False
    ) -> "WordVectors":
        return WordVectors(source, entries, *quantised(table), pieces)

    @staticmethod
    def load(folder: Path, source: str, *, pieces: bool) -> "WordVectors":
        entries = pd.read_parquet(folder / ENTRIES)
        # Read, not mapped: Windows cannot delete a run while one of its files is mapped.
        table = numpy_tensors.load((folder / TABLE).read_bytes())["table"]
        scales = entries["scale"].to_numpy()
        return WordVectors(source, entries.entry.tolist(), table, scales, pieces)

    def save(self, folder: Path) -> None:
        entries = pd.DataFrame({"entry": self.entries, "scale": self.scales})
        entries.to_parquet(folder / ENTRIES, compression="zstd")
        (folder / TABLE).write_bytes(numpy_tensors.save({"table": self.table}))

    @property
    def width(self) -> int:
        return int(self.table.shape[1])

    def lookup(self, words: Sequence[str]) -> Floats:
        """(len(words), D) vectors of length 1, or zeros for a word that the table cannot cover."""
        word, row = self.rows_of(words)
        columns, used = pd.factorize(row)
        starts = offsets_of(np.bincount(word, minlength=len(words)))
        parts = sparse.csr_array((self.scales[row], columns, starts), (len(words), len(used)))
        vectors = parts @ self.table[used].astype(np.float32)
        # In place, as a large corpus's vectors take hundreds of megabytes.
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(min=1e-12)[:, None]
        return vectors

    def rows_of(self, words: Sequence[str]) -> Ints:
        """(2, P) places in `words`, in order, over the table rows that make those words up."""
        if self.pieces and self.source == "minilm":
            word, row = pairs = _pieces(self._tokenizer, words)
            return pairs[:, ~np.isin(word, word[row == self._places["[UNK]"]])]
        if self.pieces and self.source in ("compact", "multilingual"):
            pairs = _pieces(self._speller, [WORD_START + word for word in words])
            return pairs[:, pairs[1] < len(self.entries)]
        found = [
            (place, self._places[part])
            for place, word in enumerate(words)
            for part in (meaningful_parts(word) if self.pieces else [word])
            if part in self._places
        ]
        return np.array(found, np.int64).reshape(-1, 2).T

    def __getstate__(self) -> dict[str, Any]:
        """For joblib's workers: a compiled tokenizer cannot be pickled, and is soon rebuilt."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {entry: place for place, entry in enumerate(self.entries)}

    @cached_property
    def _speller(self) -> Any:
        """With equal scores, a unigram tokenizer takes the fewest pieces."""
        from tokenizers import Tokenizer, models

        # A bare start costs next to nothing, as Chinese and Thai pieces seldom have one.
        scored = [*((piece, -1.0) for piece in self.entries), (WORD_START, -0.01), ("<unk>", -1.0)]
        return Tokenizer(models.Unigram(scored, unk_id=len(scored) - 1))

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

        tokenizer = Tokenizer(models.WordPiece(self._places, unk_token="[UNK]"))
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        return tokenizer


def _pieces(tokenizer: Any, words: Sequence[str]) -> Ints:
    """As `rows_of`. Many words go in as one sentence, which is five times as fast as each alone."""
    starts = range(0, len(words), WORDS_AT_ONCE)
    sentences = [list(words[start : start + WORDS_AT_ONCE]) for start in starts]
    parts = [
        np.array([split.word_ids, split.ids], np.int64) + np.array([[start], [0]])
        for start, split in zip(
            starts, tokenizer.encode_batch(sentences, is_pretokenized=True), strict=True
        )
    ]
    return np.hstack([np.zeros((2, 0), np.int64), *parts])


def principal_components(table: Floats, width: int) -> Floats:
    """The last digits and the signs differ from one computer to another."""
    centred = table - table.mean(axis=0)
    _, directions = np.linalg.eigh(centred.T @ centred)
    return centred @ directions[:, ::-1][:, :width]
