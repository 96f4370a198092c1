"""Lessons on the models that build one graph for the whole corpus."""

import pandas as pd
import streamlit as st

from textgraph_core.analysis.label_graph import LabelGraph
from textgraph_core.errors import TextGraphError
from textgraph_core.figures import listed
from textgraph_core.text.tokens import tokenize
from textgraph_ui import charts, empty_states, plain, store, widgets
from textgraph_ui.colours import GREY
from textgraph_ui.graph import component
from textgraph_ui.graph.layout import arrange
from textgraph_ui.graph.scene import Edge, Node, Scene
from textgraph_ui.labels.label_graph import graph_of
from textgraph_ui.learn.context import RESERVE, Context, node_scene
from textgraph_ui.learn.sums import sum_table
from textgraph_ui.scores import if_uncalibrated

MOST_WORDS, MOST_LABELS = 13, 6
NEAR_DOCUMENTS, SHARED_WORDS = 5, 9

# (caption, the profile's column, its decimals, formula, meaning)
STEPS = {
    "counts": (
        "1 Counts",
        "documents",
        0,
        r"n_{wy}",
        "How many training documents hold the word and have the label.",
    ),
    "shares": (
        "2 Shares P",
        "P",
        2,
        r"P_{wy} = \frac{n_{wy} + s\,\pi_y}{\sum_{y'} n_{wy'} + s}",
        "Each row becomes a distribution. s imagined documents, spread like all the others "
        "(π), keep a rare word from looking certain.",
    ),
    "edges": (
        "3 Edges Q",
        "Q",
        2,
        r"Q_w = \frac{P_w}{\lVert P_w \rVert} \qquad A = QQ^\top",
        "These are the label-word edges. Two words are linked by the cosine of their rows.",
    ),
    "scores": (
        "4 Scores S",
        "score",
        2,
        r"H' = \sigma(\hat A HW + HW) \qquad S = H_W H_Y^\top / T",
        "Two GCN layers give each word and each label a vector. Their dot product is the "
        "word's score for the label, once the temperature T has calibrated it.",
    ),
    "sum": (
        "5 Sum",
        "",
        2,
        r"\text{logits} = G\,S",
        "Each word's scores are weighted by G, its weight in this text, and added up. "
        "Nothing else enters the prediction.",
    ),
}


def label_matching(context: Context) -> None:
    graph, sentence = graph_of(context.selection.run), context.sentence
    weights, shares = graph.contributions(sentence)
    if shares.empty:
        raise TextGraphError("This run knows none of the sentence's words. Try others.")
    labels = [name for name in graph.labels if name in shares.sum().nlargest(MOST_LABELS).index]
    strongest = shares.abs().max(axis=1).nlargest(MOST_WORDS).index
    words = [word for word in shares.index if word in strongest]
    left, right = st.columns([1, 1.7], gap="medium")
    with left:
        step = widgets.switch("step", {name: details[0] for name, details in STEPS.items()})
        _, column, decimals, formula, meaning = STEPS[step]
        st.latex(formula)
        plain.text(meaning)
        if left_out := _left_out(graph, sentence, len(shares), len(labels)):
            plain.caption(left_out)
        if not column:
            probabilities = pd.Series(
                context.classifier.probabilities([sentence])[0], context.classifier.labels
            ).sort_values(ascending=False)
            bars = plain.bars(list(probabilities.items()), context.colours, 4)  # type: ignore[arg-type]
            st.html(bars + if_uncalibrated(context.selection.run))
    with right:
        if column:
            table = _profiles(graph, words, labels, column, decimals)
        else:
            names = {word: f"{plain.abridged(word, 14)} × {weights[word]:.2f}" for word in words}
            table = sum_table(shares[labels], names, "word", "logits", decimals)
        figure = charts.heatmap(
            table.to_numpy(), list(table.index), list(table.columns), f".{decimals}f", 24
        )
        charts.show(figure, 440, "label_matching")


def _profiles(
    graph: LabelGraph, words: list[str], labels: list[str], column: str, decimals: int
) -> pd.DataFrame:
    """Words by labels. Where a row has a total, the labels left out get a column too."""
    whole = pd.DataFrame({word: graph.profile(word)[column] for word in words}, dtype=float)
    if column not in ("documents", "P"):
        return whole.loc[labels].T
    return sum_table(whole, {label: label for label in labels}, "label", "all", decimals).T


def _left_out(graph: LabelGraph, sentence: str, known: int, labels: int) -> str:
    written = dict.fromkeys(token.word for token in tokenize(sentence))
    unknown = [word for word in written if not graph.knows(word)]
    remarks = [
        f"The {MOST_WORDS} strongest of {known} known words." * (known > MOST_WORDS),
        f"The {labels} likeliest of {len(graph.labels)} labels." * (labels < len(graph.labels)),
        f"Not in the vocabulary, so adding nothing: {listed(unknown)}." * bool(unknown),
    ]
    return " ".join(filter(None, remarks))


def corpus_or_document(context: Context) -> None:
    numbers = context.forward()
    if not empty_states.has_documents(context.selection):
        return
    index = store.training_index(context.selection.dataset)
    left, right = st.columns(2)
    with left:
        plain.caption(
            f"A corner of the graph of all {len(index.rows):,} training texts and "
            f"{len(index.vocabulary) - 1:,} words."
        )
        component.draw(_corpus_corner(context), "corpus_graph", reserve=RESERVE + 30)
    with right:
        plain.caption(
            f"All that {context.title} needs for this sentence: {len(numbers.words)} nodes."
        )
        scene = node_scene(numbers)
        scene.note = "A new text simply gets a new graph."
        component.draw(scene, "own_graph", reserve=RESERVE + 30)


def _corpus_corner(context: Context) -> Scene:
    """The sentence, its rarest known words, and the nearest training documents that hold them."""
    dataset = context.selection.dataset
    index = store.training_index(dataset)
    own = list(dict.fromkeys(token.word for token in tokenize(context.sentence)))
    ids = dict(zip(own, index.vocabulary.lookup(own).tolist(), strict=True))
    words = sorted(
        (word for word in own if ids[word]), key=lambda word: -index.vocabulary.idf[ids[word]]
    )[:SHARED_WORDS]
    nodes = [
        Node("your text", "your text", kind="document", colour=GREY),
        *(Node(word, word) for word in words),
    ]
    edges = [Edge("your text", word, cut=True, colour=GREY, strength=0.3) for word in words]
    for row in index.nearest([context.sentence], NEAR_DOCUMENTS).row:
        text, label = dataset.frame.loc[row, ["text", "label"]]
        name, colour = f"document {row}", context.colours[label]
        nodes.append(
            Node(
                name,
                name,
                kind="document",
                colour=colour,
                title=f"{label}: {plain.shortened(text, 200)}",
            )
        )
        held = {token.word for token in tokenize(text)}
        edges += [Edge(name, word, colour=colour, strength=0.3) for word in words if word in held]
    arrange(nodes, [(edge.a, edge.b, 1) for edge in edges])
    return Scene(
        str(hash(tuple(node.id for node in nodes))),
        nodes,
        edges,
        note=f"Dashed: new text is folded in through its words; here {len(words)} of {len(own)}.",
    )
