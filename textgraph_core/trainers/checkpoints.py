"""The state from which an interrupted job goes on."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from textgraph_core.runs.records import FORMAT, Epoch
from textgraph_core.storage import replacing

MIN_SECONDS = 3.0
# Saving may take at most this share of the training time.
MAX_OVERHEAD = 0.03
_HISTORY = TypeAdapter(list[Epoch])


@dataclass
class TrainingState:
    history: list[Epoch] = field(default_factory=list)
    model: dict[str, Tensor] = field(default_factory=dict)
    optimiser: dict[str, Tensor] = field(default_factory=dict)
    best: dict[str, Tensor] = field(default_factory=dict)


class Checkpoints:
    PARTS = ("model", "optimiser", "best")

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._next_time = time.monotonic() + MIN_SECONDS

    def load(self) -> TrainingState:
        """The saved state; an empty one, which starts afresh, if none can be read."""
        state = TrainingState()
        if self.path is None:
            return state
        try:
            with safe_open(self.path, framework="pt") as saved:
                if saved.metadata().get("format") != str(FORMAT):  # its tensors may not fit
                    return state
                state.history = _HISTORY.validate_json(saved.metadata()["history"])
                for key in list(saved.keys()):
                    part, _, name = key.partition(":")
                    getattr(state, part)[name] = saved.get_tensor(key).clone()
        except (FileNotFoundError, SafetensorError):
            return TrainingState()
        return state

    def save_if_due(self, state: TrainingState) -> None:
        started = time.monotonic()
        if self.path is None or started < self._next_time:
            return
        tensors = {
            f"{part}:{name}": tensor.cpu().contiguous()
            for part in self.PARTS
            for name, tensor in getattr(state, part).items()
        }
        with replacing(self.path) as temporary:
            history = _HISTORY.dump_json(state.history).decode()
            save_file(tensors, temporary, {"format": str(FORMAT), "history": history})
        now = time.monotonic()
        self._next_time = now + max(MIN_SECONDS, (now - started) / MAX_OVERHEAD)
