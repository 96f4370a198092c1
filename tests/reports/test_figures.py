import io
import pickle
from itertools import combinations

import matplotlib
import networkx as nx
import numpy as np
import pytest
from lxml import etree
from PIL import Image

from textgraph_core import GraphTextClassifier, TextGraphError, cli, document_graph, label_graph
from textgraph_core.analysis.model_view import word_graph
from textgraph_core.models import MODELS
from textgraph_core.pictures import canvas, figure_views

MARKUP = '<img src=x onerror="a"> $x^2$ \\frac{a}{ & ]]> \x01 barn wheat'
TEXT = "the old barn was near the wheat plough"


def texts_of(svg):
    return [one.text for one in etree.fromstring(svg).iter("{*}text")]


def test_a_figure_has_its_words_legend_setting_and_prediction_as_text(workspace):
    text, run = "央行下调贷款利率，银行股大涨", workspace.run("sample-chinese-texting")
    texts = texts_of(document_graph(text, run, window=4, label="体育").file(".svg"))
    assert {"央行", "利率", "for 财经", "for 体育"} <= set(texts)
    assert texts[0].startswith("Predicted: 财经, ")
    assert texts[0].endswith("Labelled: 体育")
    assert f"{run.info.byline} · window 4 · 6 words · 12 edges" in texts


@pytest.mark.parametrize("view", ["graph", "arcs", "matrix"])
def test_with_no_run_it_has_the_manuals_five_edges(view):
    texts = texts_of(document_graph("I love this movie", view=view).file(".svg"))
    assert f"window 3 · 4 {'positions' if view == 'arcs' else 'words'} · 5 edges" in texts
    assert {"i", "love", "this", "movie"} <= set(texts)


@pytest.mark.parametrize("model", MODELS)
def test_any_text_under_any_model_stays_text(model, trained):
    for text in ("", MARKUP):
        picture = document_graph(text, trained(model))
        svg = picture.file(".svg")
        assert ("$x^2$ \\frac{a}{ & ]]>" in "".join(texts_of(svg))) == bool(text)
        assert b"<img" not in svg + picture.file(".html")


def test_a_long_text_counts_what_is_left_out_and_no_labels_overlap(workspace, monkeypatch):
    text = " ".join(workspace.dataset("sample-news").frame.text[:30])
    run, placed, apart = workspace.run("sample-news-texting"), [], figure_views.apart

    def watched(wanted, extents, area):
        placed.extend(zip(centres := apart(wanted, extents, area), extents, strict=True))
        return centres

    monkeypatch.setattr(figure_views, "apart", watched)
    written = " ".join(texts_of(document_graph(text, run, words=150).file(".svg")))
    graph = word_graph(run.predictor, text)
    assert f"150 of {len(graph.words):,} words" in written
    assert f" of {len(graph.edges):,} edges" in written
    assert len(placed) == 150
    assert all(
        (abs(a - b) >= (one + other) / 2).any() for (a, one), (b, other) in combinations(placed, 2)
    )


def test_a_png_is_fit_for_print_whatever_the_users_style():
    with matplotlib.rc_context({"savefig.facecolor": "black", "savefig.bbox": "tight"}):
        image = Image.open(io.BytesIO(label_graph("r8-pdgcn").file(".png")))
    assert image.width > 2400
    assert image.info["dpi"] == pytest.approx((400, 400), abs=0.1)
    assert np.asarray(image.convert("L"))[0, 0] == 255


def test_a_letter_that_no_font_has_is_refused_and_not_drawn_as_a_box(monkeypatch):
    monkeypatch.setattr(canvas, "_family_with", lambda c: "DejaVu Sans" if c.isascii() else None)
    picture = document_graph("我喜欢这部电影")
    assert "电影" in texts_of(picture.file(".svg"))
    with pytest.raises(TextGraphError, match="Noto Sans CJK"):
        picture.file(".png")


def test_the_command_writes_what_python_does(tmp_path, trained, workspace):
    workspace.add_run(run := trained("texting"))
    output = str(tmp_path / "graph.svg")
    command = ["graph", "--run", run.info.id, "--text", TEXT, "--k", "2", "--output", output]
    assert [cli.main(command), cli.main(command)] == [0, 1]
    assert (tmp_path / "graph.svg").read_bytes() == document_graph(TEXT, run, k=2).file(".svg")


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: document_graph(TEXT, "sample-news-pdgcn", window=4), "does not read"),
        (lambda: document_graph(TEXT, "sample-news-texting", directed=True), "trained with"),
        (lambda: document_graph(TEXT, "sample-news-pdgcn", view="arcs"), "views are: graph"),
        (lambda: document_graph(TEXT).save("graph.jpg"), "must end in .svg"),
        (lambda: label_graph("sample-news-texting"), "Only a run of PDGCN"),
        (lambda: label_graph("sample-news-pdgcn", ["cookery"]), "business"),
    ],
)
def test_a_picture_that_cannot_be_drawn_says_why(draw, message):
    with pytest.raises(TextGraphError, match=message):
        draw()


def test_the_estimators_graph_shows_itself_and_is_still_a_plain_one_to_networkx():
    graph = GraphTextClassifier.load("sample-news-texting").graph("I love this movie")
    assert "Predicted" in graph._repr_html_()
    assert graph.subgraph(["i", "love"]).copy()._repr_html_() is None
    assert nx.utils.graphs_equal(pickle.loads(stored := pickle.dumps(graph)), graph)
    assert len(stored) < 2000
