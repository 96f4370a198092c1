"""The `textgraph` command: its arguments, its output, and its one message on failure."""

import argparse
import io
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from importlib import import_module
from typing import Any, NoReturn

from textgraph_core.builders import graph_names
from textgraph_core.errors import AmbiguousError, describe_failure
from textgraph_core.models import DEFAULT_MODEL, MODELS, model_groups
from textgraph_core.paths import graphs_file, use_graphs_file
from textgraph_core.process import own_process
from textgraph_core.translation import Phrase, language, sentences, translated
from textgraph_core.translation.catalogues import ENGLISH, languages

DATA_HELP = "a file, a folder, a zip, a catalogue name such as r8, or a stored dataset's id"
RUN_HELP = "a run's id, such as sample-news-texting, or its folder"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would refuse Chinese
            stream.reconfigure(encoding="utf-8")
    reader = ENGLISH
    try:
        argv = take_graphs_option(argv)
        if graphs_file():
            graph_names()  # a fault in that file is reported at once
        if argv[:1] == ["app"]:
            import_module("textgraph_core.commands.app").run(argv[1:])
            return 0
        arguments = build_parser(argv).parse_args(argv)
        with language(reader := arguments.lang):
            result, text = import_module(f"textgraph_core.commands.{arguments.command}").run(
                arguments
            )
        sys.stdout.writelines(_as_json(result) if arguments.json else [text])
        print()
    except KeyboardInterrupt:
        print("textgraph: interrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        return 0
    except Exception as error:
        hint = _how_to_choose(error) if isinstance(error, AmbiguousError) else ""
        with language(reader):
            message = translated(sentences(describe_failure(error), hint))
        print(f"textgraph: {message}", file=sys.stderr)
        return 1
    return 0


def program() -> NoReturn:
    """`main` in a process of its own."""
    is_server = "app" in sys.argv  # it runs for days, and should give memory back
    with nullcontext() if is_server else own_process():
        sys.exit(main())


def build_parser(argv: Sequence[str] = ()) -> Parser:
    """Only the command in `argv` gets the models' settings as options, which are slow to load."""
    model = _chosen_model(list(argv))
    parser = Parser(prog="textgraph", description="See how graph neural networks classify text.")
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, example: str) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name,
            help=purpose,
            description=purpose,
            epilog=f"Example: textgraph {name} {example}",
            allow_abbrev=False,
        )
        added.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="print one JSON value"
        )
        added.add_argument("--graphs", metavar="FILE", help="a Python file of your own graphs")
        added.add_argument(
            "--lang",
            choices=languages(),
            default=ENGLISH,
            help="of figures, tables, reports and errors",
        )
        return added

    command("app", "Start the app. Streamlit's options are passed on.", "--server.port 8600")

    data = command("data", "Show how a dataset is read, and what is wrong with it.", "reviews.csv")
    data.add_argument(
        "--output", metavar="FILE", help="also write the dataset whole, as .xlsx or .csv"
    )
    _add_data_arguments(data)

    graph = command("graph", "Show the graph of one text.", '--text "I love this movie" --window 3')
    subject = graph.add_mutually_exclusive_group(required=True)
    subject.add_argument("--text")
    subject.add_argument("--label-graph", action="store_true", help="a PDGCN run's, not a text's")
    graph.add_argument("--run", metavar="RUN", help="show what this run reads, and its prediction")
    picture = graph.add_argument_group("a picture")
    picture.add_argument("--output", metavar="FILE", help="as .svg, .png, .pdf or .html")
    picture.add_argument("--view", choices=("graph", "arcs", "matrix"))
    picture.add_argument("--words", type=int, metavar="N", help="the most to draw (default 40)")
    picture.add_argument("--label", help="the true one, to explain the prediction against")
    graph.add_argument("--graph", metavar="G", help="window, knn, dependency or one of your own")
    graph.add_argument(
        "--directed", action="store_true", default=None, help="point each edge at the later word"
    )
    reach = graph.add_mutually_exclusive_group()
    reach.add_argument(
        "--window", type=int, help="link words fewer than this many positions apart (default 3)"
    )
    reach.add_argument(
        "--k", type=int, help="link each word to its k most similar words; 0 chooses"
    )

    train = command(
        "train", "Train a model, and save the run where the app finds it.", "r8 --model pdgcn"
    )
    train.add_argument("--seed", type=int, default=0)
    train.add_argument("--name", default="", help="what the app calls the run")
    train.add_argument(
        "--no-calibrate",
        dest="calibrate",
        action="store_false",
        help="skip the cross-validation that calibrates a run on a small dataset",
    )
    _add_training_arguments(train, model)

    sweep = command(
        "sweep", "Try several values of one setting.", "mr --over window --values 2 3 5"
    )
    sweep.add_argument(
        "--over", required=True, metavar="SETTING", help="such as window, k, d or edges"
    )
    sweep.add_argument(
        "--values", nargs="+", help="default: a usual range, or all of the setting's choices"
    )
    sweep.add_argument("--seeds", type=int, default=3, help="runs for each value (default 3)")
    sweep.add_argument(
        "--output",
        metavar="FILE",
        help="its table as .csv, .md or .tex, or its chart as .svg, .png or .pdf",
    )
    _add_training_arguments(sweep, model)

    table = command(
        "table",
        "Train models on datasets, and give mean ± deviation over seeds. It resumes.",
        'r8 mr --models cnn pdgcn "pdgcn --edges none" --output table.tex',
    )
    _add_table_arguments(table, with_settings="table" in argv[:2])

    report = command("report", "Write one HTML file about a run.", "RUN --output report.html")
    report.add_argument("run", metavar="RUN", help=RUN_HELP)
    report.add_argument(
        "--output", metavar="FILE", default="report.html", help="default report.html"
    )
    report.add_argument(
        "--no-texts", dest="texts", action="store_false", help="leave out all text of the documents"
    )

    predict = command(
        "predict", "Label a text or a whole file.", "RUN new.xlsx --output labelled.xlsx"
    )
    predict.add_argument("run", metavar="RUN", help=RUN_HELP)
    predict.add_argument("data", metavar="DATA", nargs="?", help=DATA_HELP)
    predict.add_argument("--text", help="one text, in place of DATA")
    predict.add_argument(
        "--output", metavar="FILE", help="also write DATA with its labels, as .xlsx or .csv"
    )
    predict.add_argument(
        "--threshold", type=float, help="mark rows under this confidence for review (default 0.8)"
    )
    _add_reading_options(predict)

    explain = command(
        "explain", "Show which words decided a prediction.", 'RUN --text "Shares fell"'
    )
    explain.add_argument("run", metavar="RUN", help=RUN_HELP)
    explain.add_argument("--text", required=True)

    encoder = command("encoder", "Download an encoder, for use offline.", "multilingual")
    encoder.add_argument("name", metavar="NAME", help="english, multilingual, or NAME[@REVISION]")

    command("runs", "List the runs in the workspace.", "--json")
    return parser


def _how_to_choose(error: AmbiguousError) -> str:
    flag = error.option.replace("_", "-").replace("columns", "column")
    return sentences(
        Phrase("Choose with --{flag}: {choices}.", flag=flag, choices=", ".join(error.choices)),
        Phrase("Or name one label with --against-rest.") * (error.option == "several_labels"),
    )


def _as_json(result: object) -> Iterator[str]:
    """An iterator becomes a list, item by item, so that a long one is never whole in memory."""
    if not isinstance(result, Iterator):
        yield json.dumps(result)
        return
    yield "["
    for number, item in enumerate(result):
        yield ", " * bool(number) + json.dumps(item)
    yield "]"


def take_graphs_option(argv: list[str]) -> list[str]:
    """Act on --graphs, and return the other arguments. Their help lists the graphs."""
    early = Parser(prog="textgraph", add_help=False, allow_abbrev=False)
    early.add_argument("--graphs")
    found, rest = early.parse_known_args(argv)
    use_graphs_file(found.graphs)
    return rest if found.graphs else argv


def _chosen_model(argv: list[str]) -> str | None:
    """The model whose settings become options."""
    if not {"train", "sweep"} & set(argv[:2]):
        return None
    early = Parser(prog="textgraph", add_help=False, allow_abbrev=False)
    early.add_argument("--model", default=None if {"-h", "--help"} & set(argv) else DEFAULT_MODEL)
    model: str | None = early.parse_known_args(argv)[0].model
    return model


def _add_data_arguments(parser: argparse.ArgumentParser, **how_many: Any) -> None:
    parser.add_argument("data", metavar="DATA", help=DATA_HELP, **how_many)
    parser.add_argument("--test", metavar="DATA", help="a separate test file with the same columns")
    group = _add_reading_options(parser)
    group.add_argument(
        "--label-column", metavar="C", help="by name or by number from 1; a+b+c for one-hot"
    )
    group.add_argument(
        "--split-column", metavar="C", help="the column that says train or test; '' for none"
    )
    group.add_argument(
        "--several-labels",
        choices=("first", "skip", "combine"),
        help="what to do with rows that have several",
    )
    group.add_argument("--against-rest", metavar="LABEL", help="tell this label from all others")


def _add_reading_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("reading a file (all found by default)")
    group.add_argument(
        "--text-column", dest="text_columns", action="append", metavar="C", help="may be repeated"
    )
    group.add_argument("--encoding", help="such as gb18030")
    group.add_argument(
        "--delimiter", help="such as ';', tab or _!_, or '' for one text on each line"
    )
    group.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns"
    )
    group.add_argument("--header-row", type=int, metavar="N", help="which row does; 0 for none")
    group.add_argument("--sheet", help="the workbook's sheet to read")
    group.add_argument("--part", help="the file, folder or pattern to read in a folder or archive")
    return group


def _add_training_arguments(parser: argparse.ArgumentParser, model: str | None) -> None:
    parser.add_argument(
        "--model",
        choices=MODELS,
        default=DEFAULT_MODEL,
        metavar="M",
        help=f"{_models_by_group()}. Default: {DEFAULT_MODEL}. Add --help to see its settings",
    )
    parser.add_argument(
        "--paper", action="store_true", help="take the source's recipe, not the tuned one"
    )
    parser.add_argument("--device", default="auto", metavar="D", help="auto, cpu, cuda or mps")
    _add_data_arguments(parser)
    if model:
        import_module("textgraph_core.commands.shared").add_setting_options(parser, model)


def _add_table_arguments(parser: argparse.ArgumentParser, with_settings: bool) -> None:
    parser.add_argument("--seeds", type=int, default=3, help="runs for each cell (default 3)")
    parser.add_argument("--output", metavar="FILE", help="as .csv, .md or .tex")
    parser.add_argument(
        "--score", choices=("accuracy", "macro-f1", "validation"), default="accuracy"
    )
    parser.add_argument("--device", default="auto", metavar="D", help="auto, cpu, cuda or mps")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=int, default=1, help="runs to train at once (default 1)")
    where.add_argument(
        "--background", action="store_true", help="queue the runs, and return at once"
    )
    rows = parser.add_argument_group(
        "rows", "Any model's setting, such as --epochs 5, goes to each row that has it."
    )
    rows.add_argument(
        "--models",
        nargs="+",
        metavar="ROW",
        help="a model, or in quotes a model with its own options, --paper and --name among them. "
        f"{_models_by_group()}",
    )
    rows.add_argument(
        "--pdgcn-table", type=int, choices=range(2, 7), help="the rows of that table of the paper"
    )
    rows.add_argument("--over", metavar="SETTING", help="a row for each of its --values")
    rows.add_argument("--values", nargs="+")
    recipe = rows.add_mutually_exclusive_group()
    recipe.add_argument("--paper", action="store_true", help="take the sources' recipes")
    recipe.add_argument("--both-recipes", action="store_true", help="a row for each recipe")
    _add_data_arguments(parser, nargs="+")
    if with_settings:
        import_module("textgraph_core.commands.shared").add_every_setting(parser)


def _models_by_group() -> str:
    return ". ".join(f"{group}: {', '.join(names)}" for group, names in model_groups().items())


if __name__ == "__main__":
    program()
