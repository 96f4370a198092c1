"""The sources' recipes are the sources', and every run says which recipe it has."""

import ast
import inspect
import shlex

import pytest

from textgraph_core import GraphTextClassifier, Request, cli, train
from textgraph_core.analysis.comparison import missing_recipes
from textgraph_core.models import MODELS
from textgraph_core.runs.reproduce import command_line, request_of
from textgraph_core.settings import Group

WITH_SOURCE = [name for name, entry in MODELS.items() if entry.has_paper_recipe]
# What each source states, in our settings' names.
STATED = {
    "textlevel": "window 4 nodes positions project False learning_rate 0.001 batch_size 32 "
    "combine max edge_weights trained readout sum dropout 0.5",
    "texting": "window 3 nodes words width 96 steps 2 word_learning_rate 0.0 readout mean "
    "dropout 0.5 vector_dropout 0.5 learning_rate 0.005",
    "pdgcn": "inputs one-hot weighting binary smoothing 0.0 unknown_words True width 200 d 10 "
    "dropout 0.5 orthogonality 1.0 learning_rate 0.01 batches 1",
    "window-gcn": "nodes positions readout mean dropout 0.5 learning_rate 0.005 "
    "word_learning_rate 0.0005",
    "knn-sgc": "graph knn k 0 loops False",
    "textgcn": "document_input one-hot document_weight 0.0 min_pmi 0.0 pmi_weight 1.0 width 200 "
    "residual False dropout 0.5 learning_rate 0.02",
    "tensorgcn": "document_input one-hot document_weight 0.0 min_pmi 0.0 pmi_weight 1.0 width 200 "
    "meaning_weight 1.0 residual False dropout 0.5",
    "cnn": "filter_width 5 filters 100 readout max dropout 0.5 batch_size 50",
    "lstm": "bidirectional False readout last",
    "fasttext": "bigrams True width 10 vectors random readout mean",
    "transformer": "readout mean dropout 0.1",
}
# The value of each of our own devices that turns it off.
OFF = {
    "emphasis": False,
    "schedule": "constant",
    "loss": "cross-entropy",
    "label_smoothing": 0,
    "word_dropout": 0,
    "gentle_start": False,
    "gate_start": 0,
    "pair_speed": 1,
    "start_scale": 0,
    "label_start": 1,
    "label_dropout": True,
    "score_scale": 1,
    "shrinkage": 0,
    "degree_power": 0,
    "word_speed": 1,
}


@pytest.mark.parametrize("model", WITH_SOURCE)
def test_the_sources_recipe_has_what_it_states_and_none_of_our_tuning(model):
    kind = MODELS[model].settings
    settings, stated = vars(kind.create({}, paper=True)), STATED[model].split()
    assert [str(settings[name]) for name in stated[::2]] == stated[1::2]
    assert {name: settings.get(name, off) for name, off in OFF.items()} == OFF
    # Our rules for choosing from the data are tuning too. Automatic k is the blog's own rule.
    automatic = [n for n, option in kind.options().items() if settings[n] == option.automatic]
    assert automatic in ([], ["k"])


@pytest.mark.parametrize("model", WITH_SOURCE)
def test_no_tuned_number_hides_in_a_models_file(model):
    tree = ast.parse(inspect.getsource(inspect.getmodule(MODELS[model].model_class())))
    constants = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    numbers = {value for value in constants if type(value) in (int, float)}
    assert numbers <= {0, 1, 2, 1e-9}


@pytest.mark.parametrize("model", WITH_SOURCE)
def test_a_run_keeps_its_recipe_wherever_it_goes(model, toy, workspace, capsys):
    run = train(toy, Request(model=model, settings={"epochs": 40}, paper=True, calibrate=False))
    assert run.info.test.accuracy >= 0.75
    assert run.info.settings.items() >= {**MODELS[model].settings.PAPER, "epochs": 40}.items()
    assert run.info.title == f"{MODELS[model].title}, epochs 40 ({MODELS[model].source_kind})"
    workspace.add_run(run)
    assert shlex.split(command_line(run.info))[-3:] == ["--paper", "--epochs", "40"]
    assert (request_of(run).paper, request_of(run).settings) == (True, {"epochs": 40})
    loaded = GraphTextClassifier.load(run.info.id)
    assert (loaded.paper, loaded.settings) == (True, {"epochs": 40})
    assert cli.main(["runs"]) == 0
    assert " paper " in next(
        row for row in capsys.readouterr().out.splitlines() if run.info.id in row
    )
    assert missing_recipes([run.info]) == [Request(model=model)]


def test_an_ensemble_has_its_members_recipe(toy, trained, workspace):
    paper = train(toy, Request(model="pdgcn", paper=True, calibrate=False))
    workspace.add_run(paper)
    members = {"members": f"{paper.info.id},tfidf"}
    assert train(toy, Request(model="ensemble", settings=members)).info.recipe == "mixed"
    assert trained("ensemble").info.recipe == "tuned"


def test_forms_lead_with_the_graph_the_rounds_and_the_vectors():
    options = MODELS["texting"].settings.options().values()
    main = {option.name for option in options if option.group is Group.MAIN}
    assert main == {"graph", "window", "k", "directed", "steps", "vectors", "encoder"}
    assert max(sum(option.group is group for option in options) for group in Group) <= 10


def test_the_baseline_lists_its_candidates_and_no_epochs(trained):
    info = trained("tfidf").info
    assert (info.history, info.epochs, len(info.candidates)) == ([], 0, 6)
    (kept,) = (one for one in info.candidates if one.kept)
    assert kept.validation_error == min(one.validation_error for one in info.candidates)
    assert kept.validation_accuracy == pytest.approx(info.validation.accuracy)
