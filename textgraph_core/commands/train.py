"""`textgraph train`"""

import sys
from argparse import Namespace
from typing import Any

from tqdm import tqdm

from textgraph_core.commands.shared import Result, dataset_from, request_from
from textgraph_core.figures import counted
from textgraph_core.runs.records import Epoch
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.devices import DeviceChoice
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.training import checked_settings, train


class BarMonitor(Monitor):
    def __init__(self, bar: "tqdm[Any]") -> None:
        super().__init__()
        self.bar = bar

    def stage(self, text: str) -> None:
        self.bar.set_description(text)

    def advance(self, text: str, share: float) -> None:
        if self.bar.unit != "%" or not self.bar.desc.startswith(text):
            self.bar.unit = "%"
            self.bar.set_postfix_str("", refresh=False)
            self.bar.set_description(text, refresh=False)
            self.bar.reset(100)
        self.bar.update(round(100 * share) - self.bar.n)

    def member(self, text: str) -> None:
        self.bar.write(text, file=sys.stderr)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.bar.write(text, file=sys.stderr)
        super().note(text)

    def device(self, choice: DeviceChoice) -> None:
        self.bar.write(f"Device: {choice.reason}", file=sys.stderr)

    def epochs(self, history: list[Epoch], planned: int) -> None:
        if not history:
            self.bar.unit = "epoch"
            self.bar.set_description("Training", refresh=False)
            self.bar.reset(planned)
        elif (accuracy := history[-1].validation_accuracy) is not None:
            self.bar.set_postfix_str(f"validation {accuracy:.1%}", refresh=False)
        self.bar.update(len(history) - self.bar.n)


def run(arguments: Namespace) -> Result:
    request, workspace = (
        request_from(
            arguments, seed=arguments.seed, name=arguments.name, calibrate=arguments.calibrate
        ),
        Workspace(),
    )
    checked_settings(request)
    workspace.check_writable()
    workspace.tidy()
    dataset = dataset_from(arguments)
    for note in dataset.info.notes:
        print(note, file=sys.stderr)
    if len(dataset.skipped):
        print(
            f"Skipped rows: {len(dataset.skipped):,}. `textgraph data` says why.", file=sys.stderr
        )
    dataset.trainable_labels()
    with tqdm(unit="epoch", leave=False) as bar:
        trained = train(dataset, request, BarMonitor(bar), workspace)
    workspace.add_dataset(dataset)
    workspace.add_run(trained)
    info, test = trained.info, trained.info.test
    result = {
        "run": info.id,
        "recipe": info.recipe,
        "folder": str(workspace.folder("run", info.id)),
        "accuracy": test.accuracy if test else None,
        "macro_f1": test.macro_f1 if test else None,
        "validation_accuracy": info.validation.accuracy if info.validation else None,
        "epochs": info.epochs,
        "seconds": info.seconds,
        "device": info.device,
        "vectors": info.vectors,
        "encoder": info.encoder,
        "calibrated": trained.predictor.calibrated,
        "notes": [*info.caveats(), *info.notes],
    }
    scores = "There are too few documents for a test split, so there is no score."
    if test:
        scores = (
            f"Accuracy {test.accuracy:.1%} and macro-F1 {test.macro_f1:.1%} on "
            f"{test.documents:,} test documents."
        )
    epochs = f"{counted(info.epochs, 'epoch')} in " if info.epochs else ""
    saved = f"{info.title} is saved as {info.id}, after {epochs}{info.seconds:.1f} s."
    return result, "\n".join([scores, *info.caveats(), saved])
