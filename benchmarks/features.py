"""The other commands, on data that nothing was tuned to, at two sizes ten times apart."""

import os
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path
from timeit import repeat
from unittest.mock import patch

import textgraph_core
from benchmarks import report
from benchmarks.commands import measure
from textgraph_core import Workspace

SHORT, LONG = 100, 1_000  # words in a figure's text
CHARACTERS_IN_A_WORD = 2  # of Chinese
# `{zh}` is waimai_10k, `{en}` is Banking77, and `{run}` is the latest run.
COMMANDS = {
    "`data`, to a workbook": "data {zh} --output {home}/data.xlsx",
    "`train`, Chinese, `tfidf`": "train {zh} --model tfidf",
    "`train`, Chinese, `pdgcn`": "train {zh} --model pdgcn",
    "`train`, Chinese, `texting`": "train {zh} --model texting",
    "`predict` of that run, to a workbook": "predict {run} {zh} --output {home}/said.xlsx",
    "`report` of that run": "report {run} --lang zh --output {home}/report.html",
    **{
        f"`train`, English, `{model}`": f"train {{en}} --model {model}"
        for model in ("cnn", "lstm", "fasttext", "transformer", "tensorgcn")
    },
    "`train`, English, `--graph dependency`": "train {en} --graph dependency",
    "`table` of `pdgcn` and `tfidf`, one seed": "table {en} --models pdgcn tfidf --seeds 1",
    "`graph`, to PNG": "graph --run sample-news-texting --text {text} --output {home}/graph.png",
}


# In this process, so with nothing left to load. `run` is TextING on `zh`.
CALLS = {
    "`load_dataset`, Chinese": "load_dataset(zh)",
    "`predict`, Chinese": "run.predictor.predict(texts)",
    "`explain`, Chinese": "explain(run.predictor, long_text)",
    "`document_graph`, to SVG": "document_graph(long_text, run).save(f'{home}/graph.svg')",
    "`report`": "report(run, f'{home}/report.html')",
}


def column(folder: Path | None, is_large: bool) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        values = {"home": scratch}
        for key, name in (("zh", "waimai_10k"), ("en", "banking77")):
            frame = report.dataset(name, folder).frame[["label", "text"]]
            frame.iloc[:: 1 if is_large else 10].to_csv(home / f"{key}.csv", index=False)
            values[key] = str(home / f"{key}.csv")
        values["text"] = " ".join(" ".join(frame.text).split()[: LONG if is_large else SHORT])
        for command in COMMANDS.values():
            values["run"] = Workspace(home).runs()[0].id
            seconds, _ = measure(home, *(part.format(**values) for part in shlex.split(command)))
            yield f"{seconds:.1f} s"
        yield from calls(home, values["zh"], LONG if is_large else SHORT)


def calls(home: Path, zh: str, words: int) -> list[str]:
    """A list, as the other column must not run while this one's workspace is the current one."""
    workspace = Workspace(home)
    oldest = next(info for info in reversed(workspace.runs()) if info.id.startswith("texting"))
    run, texts = workspace.run(oldest.id), textgraph_core.load_dataset(zh).frame.text.tolist()
    names = {name: getattr(textgraph_core, name) for name in textgraph_core.__all__}
    names |= {"home": home, "zh": zh, "run": run, "texts": texts}
    names["long_text"] = "".join(texts)[: CHARACTERS_IN_A_WORD * words]
    with patch.dict(os.environ, TEXTGRAPH_HOME=str(home)):
        times = (repeat(call, number=1, repeat=3, globals=names) for call in CALLS.values())
        return [f"{min(three):.2f} s" for three in times]


def main() -> None:
    data = report.parser(__doc__).parse_args().data
    titles = [*COMMANDS, *(f"From Python: {title}" for title in CALLS)]
    rows = zip(titles, column(data, is_large=False), column(data, is_large=True), strict=True)
    report.write_table("features", ["Command", "A tenth", "All"], rows)


if __name__ == "__main__":
    main()
