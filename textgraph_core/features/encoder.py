"""Node features from a pretrained transformer. Each text is encoded once."""

import threading
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from torch import Tensor

from textgraph_core.arrays import quantised
from textgraph_core.data.downloading import Progress
from textgraph_core.features.hub import Checkpoint
from textgraph_core.features.known_encoders import KNOWN_ENCODERS
from textgraph_core.features.precision import lowered
from textgraph_core.features.transformer import Transformer
from textgraph_core.text.cache import Cache, key_of
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.token_vectors import TokenVectors
from textgraph_core.text.vocabulary import Documents
from textgraph_core.translation import Phrase

CACHE = Cache("encoded", most_bytes=4 * 10**9)
TRIAL_TOKENS = 1_000
TOKENS_AT_ONCE = 12_000  # between two reports of progress
# The app's tabs share one transformer, and it is the only one in memory.
_IN_USE = threading.Lock()
_loaded: dict[tuple[str, str], Transformer] = {}


@dataclass(frozen=True, eq=False)
class Encoder:
    checkpoint: Checkpoint
    width: int  # D
    tuned: dict[str, Tensor] = field(default_factory=dict)  # the weights that fine-tuning changed

    @staticmethod
    def of(checkpoint: Checkpoint) -> "Encoder":
        """Its width comes from the cache too, so that a second seed need not load the model."""
        key = key_of(checkpoint)
        if not (found := CACHE.read([key])):
            with _IN_USE:
                found = {key: b"%d" % (2 * Encoder(checkpoint, 0)._transformer("cpu").hidden)}
            CACHE.write(found)
        return Encoder(checkpoint, int(found[key]))

    def describe(self) -> str:
        name, revision = self.checkpoint.name, self.checkpoint.revision[:8]
        if self.tuned:
            return Phrase("{name} at {revision}, fine-tuned", name=name, revision=revision)
        return f"{name} at {revision}"

    def read(
        self, documents: Documents, progress: Progress = lambda _: None, device: str = "cpu"
    ) -> Documents:
        """With `token_vectors`. Words that were removed are left out of the text first."""
        documents = documents.apart()
        row = np.dtype([("scale", "<f4"), ("vector", "i1", (self.width,))])
        table = np.zeros((documents.source.offsets[-1], self.width), np.int8)
        scales, done = np.zeros(len(table), np.float32), 0
        for part in documents.chunks(TOKENS_AT_ONCE):
            rows = np.frombuffer(b"".join(self._encoded(part, row, device)), row)
            table[part.source_token], scales[part.source_token] = rows["vector"], rows["scale"]
            done += len(rows)
            progress(done / max(len(documents.tokens), 1))
        return replace(documents, token_vectors=TokenVectors(table, scales))

    def trial(self, corpus: Corpus, device: str) -> Callable[[], object]:
        """Work by which to judge a device: a few texts, and none of them from the cache."""
        some = next(corpus.chunks(TRIAL_TOKENS))
        texts, spans = zip(*some.as_edited(), strict=True)
        return partial(self._transformer(device).token_states, texts, spans)

    def _encoded(self, part: Documents, row: np.dtype[np.void], device: str) -> list[bytes]:
        edited = list(part.as_edited())
        keys = [
            key_of(self._identity, text, np.array(spans).tobytes().hex()) for text, spans in edited
        ]
        found = CACHE.read(keys)
        if new := {key: one for key, one in zip(keys, edited, strict=True) if key not in found}:
            texts, spans = zip(*new.values(), strict=True)
            with _IN_USE:
                states = self._transformer(device).token_states(texts, spans)
            rows = np.empty(len(states), row)
            rows["vector"], rows["scale"] = quantised(states)
            ends = np.cumsum([len(of_text) for of_text in spans])[:-1]
            fresh = dict(zip(new, (one.tobytes() for one in np.split(rows, ends)), strict=True))
            CACHE.write(fresh)
            found |= fresh
        return [found[key] for key in keys]

    @cached_property
    def _identity(self) -> str:
        sums = [zlib.crc32(self.tuned[name].numpy().tobytes()) for name in sorted(self.tuned)]
        return key_of(self.checkpoint, sums).hex()

    def _transformer(self, device: str) -> Transformer:
        if (self._identity, device) not in _loaded:
            folder = self.checkpoint.folder()
            _loaded.clear()
            transformer = Transformer(folder, self.tuned)
            is_known = any(self.checkpoint == one.checkpoint for one in KNOWN_ENCODERS.values())
            transformer.model = lowered(transformer.model, device, bears_int8=is_known)
            _loaded[self._identity, device] = transformer
        return _loaded[self._identity, device]
