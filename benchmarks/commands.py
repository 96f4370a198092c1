"""Time and peak memory of whole commands, each in a new process, and of calls from Python."""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from timeit import repeat

import pandas as pd
import psutil

from benchmarks import report
from textgraph_core import Request, Workspace, train
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.samples import NEWS, sample_file
from textgraph_core.estimator import GraphTextClassifier

MAIN_MODELS = ("pdgcn", "textlevel", "texting")
Row = list[object]


def measure(home: Path, *arguments: object) -> tuple[float, float]:
    """(seconds, peak gigabytes) of one `textgraph` command."""
    command = [sys.executable, "-m", "textgraph_core.cli", *map(str, arguments)]
    started, peak = time.perf_counter(), 0
    environment = {**os.environ, "TEXTGRAPH_HOME": str(home)}
    process = psutil.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.wait():
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - started, peak / 1e9


def row(title: str, measured: tuple[float, float]) -> Row:
    return [title, f"{measured[0]:.2f} s", f"{measured[1]:.2f} GB"]


def everyday(home: Path, files: dict[str, Path]) -> Iterator[Row]:
    sample, run, text = sample_file(NEWS), f"{NEWS}-texting", "Shares fell after the vote"
    yield row("`--help`", measure(home, "--help"))
    yield row("`data`, a sample", measure(home, "data", sample))
    yield row("`data`, 20NG", measure(home, "data", files["20ng"]))
    yield row("`graph`", measure(home, "graph", "--text", text))
    yield row("`explain`, one sentence", measure(home, "explain", run, "--text", text))
    yield row("`predict`, all of 20NG", measure(home, "predict", run, files["20ng"]))
    for model in MAIN_MODELS:
        yield row(f"`train`, R8, `{model}`", measure(home, "train", files["r8"], "--model", model))


def large(home: Path, files: dict[str, Path]) -> Iterator[Row]:

    for model in (*MAIN_MODELS, "window-gcn", "knn-sgc", "textgcn", "tfidf"):
        yield row(
            f"`train`, 20NG, `{model}`",
            measure(home, "train", files["20ng"], "--model", model),
        )


def scaling(home: Path, r8: pd.DataFrame) -> Iterator[Row]:
    """Ten times the input. R8's copies have their words shuffled, so none is a duplicate."""
    rng = random.Random(0)
    copies = [
        r8.assign(text=[" ".join(rng.sample(words, len(words))) for words in r8.text.str.split()])
        for _ in range(10)
    ]
    pd.concat(copies).to_csv(home / "large.csv", index=False)
    copies[0].to_csv(home / "small.csv", index=False)
    words = " ".join(r8.text).split()
    for name, length in (("small", 5_000), ("large", 50_000)):
        pd.DataFrame({"id": [1], "text": [" ".join(words[:length])]}).to_json(
            home / f"{name}.jsonl", orient="records", lines=True
        )
    for model in MAIN_MODELS:
        for title, command in (
            ("10 × R8, one epoch", ("train", "{}.csv", "--model", model, "--epochs", "1")),
            ("one 50,000-word text", ("predict", f"{NEWS}-{model}", "{}.jsonl")),
        ):
            small, big = (
                measure(
                    home,
                    *(str(home / part.format(size)) if "{}" in part else part for part in command),
                )
                for size in ("small", "large")
            )
            yield [
                f"`{model}`, {title}",
                f"{big[0]:.1f} s ({big[0] / small[0]:.1f} ×)",
                f"{big[1]:.2f} GB ({big[1] / small[1]:.1f} ×)",
            ]


def extremes(home: Path, r8: pd.DataFrame) -> Iterator[Row]:
    measure(home, "train", NEWS, "--model", "textlevel", "--window", 20, "--epochs", 1)
    run = next(one.id for one in Workspace(home).runs() if one.settings.get("window") == 20)
    text = pd.DataFrame({"id": [1], "text": [" ".join(r8.text)[:1_000_000]]})
    text.to_json(home / "longest.jsonl", orient="records", lines=True)
    title = "`predict`, `textlevel` at window 20, a text of 1,000,000 characters"
    yield row(title, measure(home, "predict", run, home / "longest.jsonl"))
    for labels in (100, 1_000):
        rows = r8.sample(20 * labels, replace=True, random_state=0)
        frame = pd.DataFrame({"text": rows.text.str[:200].to_numpy(), "split": "train"})
        dataset = Dataset.create("many", frame.assign(label=(frame.index % labels).astype(str)))
        run_info = train(
            dataset, Request(model="pdgcn", settings={"epochs": 2}, calibrate=False)
        ).info
        seconds = min(epoch.seconds for epoch in run_info.history)
        yield [f"A `pdgcn` epoch, {labels:,} labels of 20 rows", f"{seconds:.2f} s", ""]


def from_python(r8: pd.DataFrame) -> Iterator[Row]:
    words = " ".join(r8.text).split()
    for model in MAIN_MODELS:
        estimator = GraphTextClassifier.load(f"{NEWS}-{model}")
        names = {
            "estimator": estimator,
            "all": r8.text,
            **{f"text{n}": " ".join(words[:n]) for n in (100, 5_000, 50_000)},
        }
        calls = [
            "predict([text100])",
            "predict(all)",
            *(f"explain(text{n})" for n in (100, 5_000, 50_000)),
        ]
        yield [
            f"`{model}`",
            *(
                f"{1000 * min(repeat(f'estimator.{call}', number=1, globals=names)):.1f} ms"
                for call in calls
            ),
        ]


def main() -> None:
    parser = report.parser(__doc__)
    parser.add_argument("--tables", nargs="+", help="by default, all")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home, files, frames = Path(scratch), {}, {}
        for name in ("r8", "20ng"):
            frames[name] = report.dataset(name, options.data).frame[["split", "label", "text"]]
            files[name] = home / f"{name}.csv"
            frames[name].to_csv(files[name], index=False)
        header = ["Command", "Time", "Peak memory"]
        python_header = [
            "Model",
            "`predict`, 100 words",
            "`predict`, R8",
            "`explain`, 100 words",
            "5,000 words",
            "50,000 words",
        ]
        tables = {
            "commands": (header, everyday(home, files)),
            "large": (header, large(home, files)),
            "scaling": (header, scaling(home, frames["r8"])),
            "extremes": (header, extremes(home, frames["r8"])),
            "python": (python_header, from_python(frames["r8"])),
        }
        for name in options.tables or tables:
            report.write_table(name, *tables[name])


if __name__ == "__main__":
    main()
