"""Variants of one run, trained in a thread and kept in memory only.

A job's process takes seconds to start, which is longer than a small model takes to train.
"""

import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from textgraph_core.data.dataset import Dataset
from textgraph_core.runs.records import Value
from textgraph_core.runs.reproduce import request_of
from textgraph_core.runs.run import Run
from textgraph_core.trainers.training import train

Changes = Mapping[str, Value]
_Key = tuple[tuple[str, Value], ...]
# One for the whole process: torch's random numbers are global, so two trainings would mix theirs.
_TRAINER = ThreadPoolExecutor(1, "trial")


@dataclass(eq=False)
class Trials:
    base: Run
    dataset: Dataset
    _done: dict[_Key, Run | Exception] = field(default_factory=dict)
    _waiting: list[_Key] = field(default_factory=list)  # the last goes first
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def get(self, changes: Changes) -> Run | None:
        """The run with these settings changed. None until it is trained, which it is next."""
        key = self._key(changes)
        with self._lock:
            if key and key not in self._done:
                self._waiting = [*(other for other in self._waiting if other != key), key]
                _TRAINER.submit(self._train_next)
        return self.finished(changes)

    def finished(self, changes: Changes) -> Run | None:
        """Like `get`, but starts nothing."""
        result = self._done.get(key) if (key := self._key(changes)) else self.base
        if isinstance(result, Exception):
            raise result
        return result

    @property
    def progress(self) -> tuple[int, int]:
        """How many are done, and how many are still to come."""
        with self._lock:
            return len(self._done), len(self._waiting)

    def _key(self, changes: Changes) -> _Key:
        own = self.base.info.settings
        return tuple(sorted(item for item in changes.items() if own[item[0]] != item[1]))

    def _train_next(self) -> None:
        with self._lock:
            if not self._waiting:
                return
            key = self._waiting[-1]
        request = request_of(self.base)
        request.settings = {
            "graph": self.base.info.settings["graph"],
            **request.settings,
            **dict(key),
        }
        request.device = "cpu"
        result: Run | Exception
        try:
            result = train(self.dataset, request)
        except Exception as error:  # for whoever asks for the run
            result = error
        with self._lock:
            self._done[key] = result
            self._waiting.remove(key)
