"""Lesson 7: one graph for the whole corpus, beside one for the sentence."""

import streamlit as st

from textgraph_core.figures import shortened
from textgraph_core.pictures.colours import GREY
from textgraph_core.pictures.layout import arrange
from textgraph_core.pictures.scene import Edge, Node, Scene
from textgraph_core.text.tokens import tokenize
from textgraph_core.translation import Phrase, tr
from textgraph_ui import empty_states, plain, store
from textgraph_ui.graph import component
from textgraph_ui.learn.context import Context, Question, node_scene

NEAR_DOCUMENTS, SHARED_WORDS = 5, 9


def show(context: Context) -> Question | None:
    numbers = context.forward()
    if not empty_states.has_documents(context.selection):
        return None
    index = store.training_index(context.selection.dataset)
    left, right = st.columns(2)
    with left:
        plain.caption(
            tr(
                "A corner of the graph of all {texts:,} training texts and {words:,} words.",
                texts=len(index.rows),
                words=len(index.vocabulary) - 1,
            )
        )
        component.draw(
            _corpus_corner(context),
            "corpus_graph",
        )
    with right:
        plain.caption(
            tr(
                "All that {title} needs for this sentence: {count} nodes.",
                title=context.title,
                count=len(numbers.words),
            )
        )
        scene = node_scene(numbers, tr("A text's own graph"))
        scene.note = tr("A new text simply gets a new graph.")
        component.draw(
            scene,
            "own_graph",
        )
    return Question(
        tr("You add a word that training never met. In which graph does it get a node?"),
        (Phrase("The corpus's"), Phrase("Its own"), Phrase("Both")),
        1,
        tr(
            "The corpus graph is fixed in training, and a text enters it as a bag of the "
            "words that it knows. A document's own graph is built afresh, in that text's "
            "order."
        ),
    )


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
        Node("your text", tr("your text"), kind="document", colour=GREY),
        *(Node(word, word) for word in words),
    ]
    edges = [Edge("your text", word, cut=True, colour=GREY, strength=0.3) for word in words]
    for row in index.nearest([context.sentence], NEAR_DOCUMENTS).row:
        text, label = dataset.frame.loc[row, ["text", "label"]]
        name, colour = f"document {row}", context.colours[label]
        nodes.append(
            Node(
                name,
                tr("document {row}", row=row),
                kind="document",
                colour=colour,
                title=f"{label}: {shortened(text, 200)}",
            )
        )
        held = {token.word for token in tokenize(text)}
        edges += [Edge(name, word, colour=colour, strength=0.3) for word in words if word in held]
    arrange(nodes, [(edge.a, edge.b, 1) for edge in edges])
    return Scene(
        str(hash(tuple(node.id for node in nodes))),
        nodes,
        edges,
        note=tr(
            "Dashed, and not counted: your text joins through {count} of {total} words.",
            count=len(words),
            total=len(own),
        ),
        title=tr("A corner of the corpus graph"),
        caption=tr("A document has its label's colour, and edges to those words that it holds."),
    )
