"""The other commands, on data that nothing was tuned to, at two sizes ten times apart."""

import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import report
from benchmarks.commands import measure
from textgraph_core import Workspace

SHORT, LONG = 100, 1_000  # words in a figure's text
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


def main() -> None:
    data = report.parser(__doc__).parse_args().data
    rows = zip(COMMANDS, column(data, is_large=False), column(data, is_large=True), strict=True)
    report.write_table("features", ["Command", "A tenth", "All"], rows)


if __name__ == "__main__":
    main()
