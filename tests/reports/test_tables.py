import csv
import io
import json
import os
import shlex
from statistics import fmean, stdev

import pytest

from tests.support import csv_text, dataset_of, noisy_rows, toy_rows
from textgraph_core import Request, TextGraphError, cli, register_graph, sweep, table, train
from textgraph_core.reports.printed_table import PrintedTable
from textgraph_core.trainers import planned, tables, worker
from textgraph_core.trainers.jobs import JobQueue
from textgraph_core.trainers.table_rows import PDGCN_TABLES

QUICK = Request(model="pdgcn", settings={"epochs": 2})


@pytest.fixture
def trainings(monkeypatch):
    """The requests that are trained."""
    seen = []

    def counting(dataset, request, **more):
        seen.append(request)
        return train(dataset, request, **more)

    monkeypatch.setattr(planned, "train", counting)
    return seen


@pytest.fixture
def textgraph(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.csv").write_text(csv_text(toy_rows()))

    def run(command):
        failed = cli.main([*shlex.split(command), "--json"])
        printed = capsys.readouterr()
        return printed.err if failed else json.loads(printed.out)

    return run


def test_a_cell_is_the_mean_and_deviation_of_the_runs_that_train_gives(toy):
    noisy = dataset_of(noisy_rows(40, 0.4))
    made = table([toy, noisy], [QUICK, "tfidf"], seeds=3)
    alone = (train(noisy, QUICK.having({}, seed=seed, calibrate=False)) for seed in range(3))
    scores = [100 * run.info.test.accuracy for run in alone]
    assert stdev(scores) > 0
    assert made.rows[0][::2] == [
        "PDGCN, epochs 2 (tuned)",
        f"{fmean(scores):.1f} ± {stdev(scores):.1f}",
    ]
    assert (len(made.runs), len(set(made.header)), made.is_complete) == (12, 3, True)
    for down, across in made.bold:
        column = [float(row[across].split()[0]) for row in made.rows]
        assert column[down] == max(column)


def test_it_resumes_cell_by_cell_and_tables_share_their_cells(
    toy, workspace, trainings, monkeypatch
):
    keep = planned.keep

    def interrupted(workspace, run):
        if len(trainings) == 3:
            raise KeyboardInterrupt
        keep(workspace, run)

    with monkeypatch.context() as patch:
        patch.setattr(planned, "keep", interrupted)
        with pytest.raises(KeyboardInterrupt):
            table([toy], [QUICK, "tfidf"], seeds=2)
    assert table([toy], [QUICK, "tfidf"], seeds=2).is_complete
    assert [request.seed for request in trainings] == [0, 0, 1, 1, 1]
    assert table([toy], [QUICK.having({"d": 10})], seeds=3).is_complete  # 10 is the default
    assert len(trainings) == 6
    assert len([run for run in workspace.runs() if run.sweep]) == 2  # the first seeds' models

    queue, (newer, older) = JobQueue(workspace), tables.tables(workspace)
    tables.delete_table(queue, older)
    assert newer.missing(workspace) == []
    tables.delete_table(queue, newer)
    assert (
        list((workspace.root / "cells").iterdir())
        == list((workspace.root / "runs").iterdir())
        == []
    )


def test_a_changed_graph_function_or_word_list_is_trained_again(toy, trainings, tmp_path):
    words = tmp_path / "stop.txt"
    words.write_text("the")
    row = Request(model="gcn", settings={"graph": "mine", "epochs": 1, "stop_words": str(words)})
    for gap in (1, 1, 2):
        register_graph("mine", lambda words, gap=gap: [(0, gap)])
        table([toy], [row], seeds=1)
    assert len(trainings) == 2
    words.write_text("barn")
    os.utime(words, (1, 1))
    table([toy], [row], seeds=1)
    assert len(trainings) == 3


def test_a_failed_run_leaves_its_cell_empty_and_the_rest_goes_on(textgraph, tmp_path):
    failing = "'pdgcn --min-documents 100'"
    message = textgraph(f"table toy.csv --models {failing} tfidf --seeds 1 --output t.csv")
    assert "PDGCN, min documents 100 (tuned) failed on toy" in message
    _, failed, finished = csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    assert (failed[1], float(finished[1]) > 70) == ("", True)


def test_in_the_background_a_stopped_run_is_not_kept(toy, workspace, monkeypatch):
    monkeypatch.setattr(JobQueue, "ensure_worker", lambda _: None)
    queue, made = JobQueue(workspace), tables.plan_table(workspace, [toy], [QUICK], 2)
    assert [tables.submit_table(queue, made) for _ in range(2)] == [2, 2]
    assert len(queue.jobs()) == 2
    with monkeypatch.context() as patch:
        patch.setattr(worker.JobMonitor, "should_stop", lambda self: bool(self.job.history))
        worker.run_job(queue, queue.jobs()[0].id)
    worker.work(queue, idle_seconds=0)
    assert [one.request.seed for one in made.missing(workspace)] == [0]
    assert tables.submit_table(queue, made) == 1
    worker.work(queue, idle_seconds=0)
    assert table([toy], [QUICK], seeds=2).runs.seed.tolist() == [0, 1]


def test_rows_take_recipes_and_settings(textgraph):
    rows = "tfidf 'pdgcn --edges none --name Plain' --over d --values 2 3 --both-recipes --epochs 1"
    assert [row[0] for row in textgraph(f"table toy.csv --seeds 1 --models {rows}")["rows"]] == [
        "TF-IDF, epochs 1 (tuned)",
        *(f"Plain, epochs 1, d {d} ({recipe})" for d in (2, 3) for recipe in ("tuned", "paper")),
    ]


@pytest.mark.parametrize("number", PDGCN_TABLES)
def test_one_command_gives_each_of_the_papers_tables(textgraph, number):
    made = textgraph(f"table toy.csv --pdgcn-table {number} --paper --seeds 1 --epochs 1")
    assert made["complete"]
    assert len({run["run"] for run in made["runs"]}) == len(PDGCN_TABLES[number].rows)
    assert all(row[0].endswith("(paper)") for row in made["rows"])


def test_its_table_4_has_the_sizes_that_the_paper_gives_as_formulas(textgraph):
    sizes = [row[1] for row in textgraph("table toy.csv --pdgcn-table 4")["rows"]]
    words = len({word for text, _ in toy_rows() for word in text.split()})
    assert sizes[:3] == [f"{n:,}" for n in ((120 + words) ** 2, (words + 3) ** 2, (words + 3) * 3)]


def test_it_writes_over_its_own_file_and_no_other(textgraph, tmp_path):
    command = "table toy.csv --models tfidf --output t.md --seeds"
    assert all(textgraph(f"{command} {seeds}")["complete"] for seeds in (1, 2))
    edited = (tmp_path / "t.md").read_text("utf-8") + "My remark"
    (tmp_path / "t.md").write_text(edited, "utf-8")
    assert "does not exist yet" in textgraph(f"{command} 2")
    assert (tmp_path / "t.md").read_text("utf-8") == edited


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--models bert", "no model 'bert'"),
        ("--models 'pdgcn --window 3'", "In the row"),
        ("--models 'texting --graph knn --window 3'", "window has no effect"),
        ("--models tfidf --window 3", "None of these models"),
        ("--models ''", "a model's name"),
        ("--values 1 2", "needs --over"),
        ("--seeds 0", "a seed"),
        ("--output t.pdf", ".csv or .md or .tex"),
        ("--output nowhere/t.md", "no folder"),
    ],
)
def test_a_bad_table_is_refused_before_any_training(textgraph, trainings, options, message):
    assert message in textgraph(f"table toy.csv {options}")
    assert trainings == []


def test_names_stay_text_in_every_format():
    name = "=a_b|<i>$x^2$</i> & 50% \\input{f}\n[*]"
    printed = PrintedTable(["Model", name], [[name, "9.0 ± 1.0"]], name, {(0, 1)})
    cells = list(csv.reader(io.StringIO(printed.file(".csv").decode("utf-8-sig"))))
    assert cells == [["Model", f"'{name}"], [f"'{name}", "9.0 ± 1.0"]]
    assert printed.markdown().splitlines()[2] == (
        r"| =a\_b\|\<i\>\$x^2\$\</i\> \& 50% \\input{f} \[\*\] | **9.0 ± 1.0** |"
    )
    assert printed.latex().splitlines()[8] == (
        r"=a\_b\textbar{}\textless{}i\textgreater{}\$x\textasciicircum{}2\$\textless{}/i"
        r"\textgreater{} \& 50\% \textbackslash{}input\{f\} {[}{*}{]} & \textbf{9.0 $\pm$ 1.0} \\"
    )
    assert "<i>" not in printed._repr_html_()


def test_a_sweep_from_python(toy, tmp_path):
    outcome = sweep(toy, QUICK, over="edges", seeds=2)
    assert outcome.summary.seeds.to_dict() == {"real": 2, "none": 2, "shuffled": 2}
    assert outcome.verdict in ("helps", "harms", "no-effect", "cannot-tell")
    for suffix in (".svg", ".md"):
        outcome.save(tmp_path / f"sweep{suffix}")
        written = (tmp_path / f"sweep{suffix}").read_text("utf-8")
        assert "Test accuracy" in written
        assert "shuffled" in written
    with pytest.raises(TextGraphError, match="no setting 'window'"):
        sweep(toy, QUICK, over="window")
