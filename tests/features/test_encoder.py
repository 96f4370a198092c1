"""Node features from a transformer. A tiny random one stands in, except under `needs_hub`."""

import json
import shutil

import numpy as np
import pytest
import torch

from tests.support import needs_hub, save_tiny_encoder
from textgraph_core import Request, TextGraphError, add_label, explain, train
from textgraph_core.analysis.faithfulness import check
from textgraph_core.analysis.model_view import word_graph
from textgraph_core.features import encoder, precision, transformer
from textgraph_core.features.known_encoders import checkpoint_of
from textgraph_core.models import MODELS, Family
from textgraph_core.models.base import Edits
from textgraph_core.runs.exchange import export_run, import_run
from textgraph_core.runs.reproduce import changed_settings
from textgraph_core.runs.run import Run
from textgraph_core.text.tokens import USUAL
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.validation import StoppedError

GRAPH_MODELS = [name for name, entry in MODELS.items() if entry.family is Family.DOCUMENT_GRAPH]
TEXTS = ["", "?!", "barn [SEP] zebra", "中文 \ud800 ok", "tide comet wheat " * 60]


def fitted(toy, folder, model="texting", monitor=None, calibrate=False, **settings):
    settings = {"encoder": folder, "epochs": 8, **settings}
    return train(toy, Request(model=model, settings=settings, calibrate=calibrate), monitor)


@pytest.fixture(scope="module")
def run(toy, tiny_encoder):
    return fitted(toy, tiny_encoder, calibrate=True)


@pytest.mark.parametrize("model", GRAPH_MODELS)
def test_each_document_graph_model_learns_reloads_and_explains(toy, tiny_encoder, model, tmp_path):
    run = fitted(toy, tiny_encoder, model, epochs=30)
    assert run.info.test.accuracy >= 0.75
    run.save(tmp_path / "run")
    again = Run.load(tmp_path / "run").predictor
    np.testing.assert_array_equal(again.probabilities(TEXTS), run.predictor.probabilities(TEXTS))
    assert again.probabilities([]).shape == (0, 3)
    for text in TEXTS:
        assert np.isfinite(list(explain(again, text).words.values())).all()
    assert word_graph(again, "barn wheat tide star", Edits(graph="knn", reach=1)).edge_list()


def test_a_node_is_the_mean_of_its_subwords_in_each_half_of_the_layers(tiny_encoder):
    model = transformer.Transformer(checkpoint_of(tiny_encoder).folder(), {})
    texts = ["comet", "Barn, cat"]  # [CLS] barn , c ##a ##t [SEP]
    found = model.token_states(texts, list(map(USUAL.spans, texts)))
    with torch.no_grad():
        inputs = model.tokenizer(texts[1], return_tensors="pt")
        zero, one, two = (
            h[0] for h in model.model(**inputs, output_hidden_states=True).hidden_states
        )
    states = torch.cat([(zero + one) / 2, two], dim=1)
    np.testing.assert_allclose(found[1:], [states[1], states[3:6].mean(dim=0)], atol=1e-4)


def test_a_long_text_is_read_to_its_end(run):
    table = run.predictor.encode(["the " * 500 + "barn", "the " * 500 + "star"]).token_vectors.table
    assert table.any(axis=1).all()
    assert not np.array_equal(table[500], table[-1])


def test_a_what_if_encodes_the_changed_text(run):
    predictor, text = run.predictor, "barn not tide not comet wheat"
    without = predictor.probabilities([text], Edits(removed=frozenset({"not"})))
    np.testing.assert_allclose(
        without, predictor.probabilities(["barn tide comet wheat"]), atol=1e-6
    )
    variants = predictor.split([text]).variants([[], ["not"]])
    expected = np.vstack([predictor.probabilities([text]), without])
    np.testing.assert_allclose(predictor.probabilities(variants), expected, atol=1e-6)
    assert check(predictor, text, explain(predictor, text)).top_fall > 0


def test_it_is_calibrated_and_takes_a_new_label(run, toy):
    assert run.predictor.calibrated
    extended = add_label(run, toy, "zoo", ["zebra yak", "yak lynx zebra", "lynx zebra"])
    assert extended.predictor.predict(["zebra lynx yak"]) == ["zoo"]


def test_other_seeds_and_graphs_encode_nothing_again(toy, tiny_encoder, monkeypatch, workspace):
    fitted(toy, tiny_encoder, epochs=1)
    monkeypatch.setattr(encoder.Encoder, "_transformer", None)
    assert fitted(toy, tiny_encoder, "gcn", edges="none").info.test.accuracy > 0.5
    assert b"barn" not in (workspace.root / "cache" / "encoded.sqlite").read_bytes()


def test_encoding_reports_its_progress_and_can_be_stopped(toy, tiny_encoder, monkeypatch):
    class Impatient(Monitor):
        shares = ()

        def advance(self, text, share):
            self.shares += (share,) * (text == "Encoding the texts")

        def should_stop(self):
            return len(self.shares) == 2

    monkeypatch.setattr(encoder, "TOKENS_AT_ONCE", 100)
    with pytest.raises(StoppedError):
        fitted(toy, tiny_encoder, monitor=(monitor := Impatient()))
    assert 0 < monitor.shares[0] < monitor.shares[1] < 1


def test_tuning_changes_only_the_top_layers_and_they_travel_with_the_run(
    toy, run, tiny_encoder, workspace
):
    tuned = fitted(toy, tiny_encoder, tune_layers=1)
    assert {name[:15] for name in tuned.predictor.encoder.tuned} == {"encoder.layer.1"}
    workspace.add_run(tuned)
    imported = import_run(workspace, export_run(workspace, tuned.info.id), "run.zip")
    tables = [
        one.predictor.encode(["barn tide"]).token_vectors
        for one in (run, tuned, workspace.run(imported.info.id))
    ]
    frozen, new, stored = (one.table * one.scales[:, None] for one in tables)
    np.testing.assert_array_equal(new, stored)
    np.testing.assert_allclose(new[:, :32], frozen[:, :32], atol=0.03)
    assert not np.array_equal(new[:, 32:], frozen[:, 32:])


def test_a_run_names_its_encoder_and_refuses_another_in_its_place(toy, tmp_path):
    folder = save_tiny_encoder(tmp_path / "mine")
    run = fitted(toy, folder, epochs=1)
    assert run.info.encoder.startswith(f"{folder} at ")
    save_tiny_encoder(tmp_path / "mine", seed=1)
    encoder._loaded.clear()
    with pytest.raises(TextGraphError, match="Put that folder back"):
        run.predictor.predict(["a new text"])


def test_a_models_own_code_is_never_run(toy, tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "custom")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(TextGraphError, match="code of its own"):
        fitted(toy, str(folder))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [(".", "holds no transformer"), ("/no/such", "no folder"), ("./a b", "neither")],
)
def test_what_is_no_encoder_is_refused(toy, name, message):
    with pytest.raises(TextGraphError, match=message):
        fitted(toy, name)


@pytest.mark.skipif("int8" not in precision.instructions(), reason="no int8 instructions")
def test_int8_is_close_and_no_row_depends_on_another():
    layer, x = torch.nn.Linear(64, 32), torch.randn(2, 3, 64) * torch.tensor([[[1]], [[100]]])
    with torch.no_grad():
        rounded = precision.Int8Linear(layer)
        np.testing.assert_allclose(rounded(x)[0], layer(x)[0], atol=0.03)
        np.testing.assert_allclose(rounded(x)[:1], rounded(x[:1]), atol=1e-6)


@needs_hub
@pytest.mark.parametrize(
    ("english", "text"), [(True, "I don't like it."), (False, "这家餐厅 ไม่อร่อย")]
)
def test_the_known_encoders_bear_low_precision(english, text):
    model = transformer.Transformer(
        checkpoint_of("auto", english).fetched(lambda _: None).folder(), {}
    )
    exact = model.token_states([text], [USUAL.spans(text)])
    model.model = precision.lowered(model.model, "cpu", bears_int8=True)
    error = model.token_states([text], [USUAL.spans(text)]) - exact
    assert exact.any(axis=1).all()
    assert np.linalg.norm(error) < 0.1 * np.linalg.norm(exact)


def test_an_encoder_brings_defaults_of_its_own_which_a_command_need_not_repeat(run, tiny_encoder):
    assert run.info.settings["vector_dropout"] == 0.6
    assert changed_settings(run.info) == {"encoder": tiny_encoder, "epochs": 8}
    kind, chosen = MODELS["texting"].settings, {"encoder": "auto", "vector_dropout": 0.35}
    assert kind.create(chosen).changed() == chosen
