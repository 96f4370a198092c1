"""How training reports its progress and learns that it should stop."""

from pathlib import Path

from textgraph_core.data.downloading import Progress
from textgraph_core.runs.records import Epoch
from textgraph_core.trainers.devices import DeviceChoice
from textgraph_core.trainers.validation import NO_EPOCH, StoppedError


class Monitor:
    """Only collects notes. Background jobs and the command line override what they need."""

    def __init__(self, checkpoint_folder: Path | None = None) -> None:
        self.checkpoint_folder = checkpoint_folder
        self.notes: list[str] = []

    def stage(self, text: str) -> None:
        """What is happening before or after the epochs."""

    def advance(self, text: str, share: float) -> None:
        """A stage that knows how far it is."""

    def following(self, text: str) -> Progress:
        """For a long stage before the first epoch, which ends with an error on Stop."""

        def report(share: float) -> None:
            self.check_not_stopped()
            self.advance(text, share)

        return report

    def check_not_stopped(self) -> None:
        if self.should_stop():
            raise StoppedError(NO_EPOCH)

    def member(self, text: str) -> None:
        """Which member of an ensemble the reports after this one are about."""

    def note(self, text: str) -> None:
        """Something that the user should know at once. The run keeps it too."""
        if text not in self.notes:
            self.notes.append(text)

    def device(self, choice: DeviceChoice) -> None:
        pass

    def epochs(self, history: list[Epoch], planned: int) -> None:
        """Called before the first epoch and after each."""

    def should_stop(self) -> bool:
        return False
