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


def row(title: str, goal: str, measured: tuple[float, float]) -> Row:
    return [title, f"{measured[0]:.2f} s", f"{measured[1]:.2f} GB", goal]


def everyday(home: Path, files: dict[str, Path]) -> Iterator[Row]:
    sample, run, text = sample_file(NEWS), f"{NEWS}-texting", "Shares fell after the vote"
    yield row("`--help`", "0.5 s", measure(home, "--help"))
    yield row("`data`, a sample", "2 s", measure(home, "data", sample))
    yield row("`data`, 20NG", "", measure(home, "data", files["20ng"]))
    yield row("`graph`", "", measure(home, "graph", "--text", text))
    yield row("`explain`, one sentence", "", measure(home, "explain", run, "--text", text))
    yield row("`predict`, all of 20NG", "", measure(home, "predict", run, files["20ng"]))
    for model, goal in zip(MAIN_MODELS, ("10 s", "20 s", "40 s"), strict=True):
        yield row(
            f"`train`, R8, `{model}`", goal, measure(home, "train", files["r8"], "--model", model)
        )


def large(home: Path, files: dict[str, Path]) -> Iterator[Row]:
    goals = {"pdgcn": "45 s, 2 GB", "textgcn": "6 GB"}
    for model in (*MAIN_MODELS, "window-gcn", "knn-sgc", "textgcn", "tfidf"):
        yield row(
            f"`train`, 20NG, `{model}`",
            goals.get(model, "2 GB"),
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
                "12 ×",
            ]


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
    parser.add_argument("--tables", nargs="+", default=["commands", "large", "scaling", "python"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home, files, frames = Path(scratch), {}, {}
        for name in ("r8", "20ng"):
            frames[name] = report.dataset(name, options.data).frame[["split", "label", "text"]]
            files[name] = home / f"{name}.csv"
            frames[name].to_csv(files[name], index=False)
        header = ["Command", "Time", "Peak memory", "Goal"]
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
            "python": (python_header, from_python(frames["r8"])),
        }
        for name in options.tables:
            report.write_table(name, *tables[name])


if __name__ == "__main__":
    main()
