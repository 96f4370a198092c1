"""Lessons on the models that build one graph for the whole corpus."""

import numpy as np
import pandas as pd
import streamlit as st

from textgraph_core.errors import TextGraphError
from textgraph_core.text.tokens import tokenize
from textgraph_ui import charts, empty_states, plain, store, widgets
from textgraph_ui.colours import GREY
from textgraph_ui.graph import component
from textgraph_ui.graph.layout import arrange
from textgraph_ui.graph.scene import Edge, Node, Scene
from textgraph_ui.lessons.context import RESERVE, Context, node_scene
from textgraph_ui.views.label_graph import graph_of

MOST_WORDS, MOST_LABELS = 13, 6
NEAR_DOCUMENTS, SHARED_WORDS = 5, 9

# (caption, the profile's column, how to print it, formula, meaning)
STEPS = {
    "counts": (
        "1 Counts",
        "documents",
        ".0f",
        r"n_{wy}",
        "How many training documents hold the word and have the label.",
    ),
    "shares": (
        "2 Shares P",
        "P",
        ".2f",
        r"P_{wy} = \frac{n_{wy} + s\,\pi_y}{\sum_{y'} n_{wy'} + s}",
        "Each row becomes a distribution. s imagined documents, spread like all the others "
        "(π), keep a rare word from looking certain.",
    ),
    "edges": (
        "3 Edges Q",
        "Q",
        ".2f",
        r"Q_w = \frac{P_w}{\lVert P_w \rVert} \qquad A = QQ^\top",
        "These are the label-word edges. Two words are linked by the cosine of their rows.",
    ),
    "scores": (
        "4 Scores S",
        "score",
        ".1f",
        r"H' = \sigma(\hat A HW + HW) \qquad S = H_W H_Y^\top",
        "Two GCN layers give each word and each label a vector. Their dot product is the "
        "word's score for the label.",
    ),
    "sum": (
        "5 Sum",
        "",
        ".2f",
        r"\text{logits} = G\,S",
        "Each word's scores are weighted by G, its weight in this text, and added up. "
        "Nothing else enters the prediction.",
    ),
}


def label_matching(context: Context) -> None:
    graph = graph_of(context.selection.run)
    _, shares = graph.contributions(context.sentence)
    if shares.empty:
        raise TextGraphError("This run knows none of the sentence's words. Try others.")
    logits = shares.sum()
    labels = [label for label in graph.labels if label in logits.nlargest(MOST_LABELS).index]
    words = list(shares.index[:MOST_WORDS])
    left, right = st.columns([1, 1.7], gap="medium")
    with left:
        step = widgets.switch("step", {name: details[0] for name, details in STEPS.items()})
        _, column, figures, formula, meaning = STEPS[step]
        st.latex(formula)
        plain.text(meaning)
        if not column:
            probabilities = pd.Series(
                context.classifier.probabilities([context.sentence])[0], context.classifier.labels
            )
            st.html(
                plain.bars(
                    [
                        (str(label), share, plain.percent(share))
                        for label, share in probabilities.nlargest(4).items()
                    ],
                    context.colours,
                )
            )
    with right:
        if column:
            values, names = (
                np.array([graph.profile(word)[column][labels] for word in words], dtype=float),
                words,
            )
        else:
            values, names = (
                np.vstack([shares.loc[words, labels], logits[labels]]),
                [*words, "logits"],
            )
        charts.show(charts.heatmap(values, names, labels, figures), 440, "label_matching")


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
            f"All that {context.model.title} needs for this sentence: {len(numbers.words)} nodes."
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
        note="Dashed: new text is not in the graph. It is folded in through its words.",
    )
