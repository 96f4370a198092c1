"""Lesson 6: PDGCN, from counts to a prediction, and the paper's two other ideas."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from textgraph_core.errors import TextGraphError
from textgraph_core.figures import counted, listed
from textgraph_core.translation import Phrase, sentences, tr, translated
from textgraph_ui import plain, widgets
from textgraph_ui.labels.label_graph import graph_of, news_hint
from textgraph_ui.learn import pdgcn_views as views
from textgraph_ui.learn.context import YES_OR_NO, Context, Question
from textgraph_ui.learn.formulas import glossary, stacked

MOST_WORDS, MOST_LABELS = 12, 6


@dataclass(frozen=True)
class Step:
    caption: str
    formula: str
    meaning: str
    symbols: dict[str, str]
    draw: Callable[[views.Part], None]


STEPS = {
    "counts": Step(
        Phrase("Counts"),
        "n_wy",
        Phrase(
            "Each training document adds 1 to the edge from each of its words to its label. Drag "
            "the slider, and watch the graph grow."
        ),
        {"n_wy": Phrase("how many documents hold the word w and have the label y")},
        views.growing,
    ),
    "shares": Step(
        Phrase("Shares"),
        "P_wy = (n_wy + s π_y) / (Σ_y n_wy + s)",
        Phrase("Each word's counts become a distribution over the labels."),
        {
            "s": Phrase(
                "{smoothing:g} imagined document, so that a rare word does not look certain"
            ),
            "π_y": Phrase("the label's share of all counts"),
        },
        views.shares,
    ),
    "edges": Step(
        Phrase("Edges"),
        "Q_w = P_w / ‖P_w‖,  A = QQᵀ",
        Phrase(
            "Each row of P, brought to length 1, gives the word's edges to the labels. In the "
            "whole graph, two words are also linked, by the cosine of their rows here."
        ),
        {
            "P_w": Phrase("the word's row of P"),
            "A": Phrase("the adjacency of all words and labels"),
        },
        views.edges,
    ),
    "scores": Step(
        Phrase("Scores"),
        "S = H_W H_Yᵀ / T",
        Phrase(
            "Two GCN layers over A give each word and each label a vector. Their dot product is "
            "the word's score for the label."
        ),
        {
            "H_W": Phrase("the words' vectors"),
            "H_Y": Phrase("the labels'"),
            "T": Phrase("the temperature, {temperature:.2f}"),
        },
        views.scores,
    ),
    "sum": Step(
        Phrase("Sum"),
        "logits = G S",
        Phrase(
            "The words' scores are weighted and added up. That is a bag of words again: this "
            "graph knows which labels a word meets, but not which word stands next to it."
        ),
        {"G": Phrase("each word's weight in this text")},
        views.total,
    ),
    "unknown": Step(
        Phrase("Unknown words"),
        "P_unknown = U P_known",
        Phrase(
            "A word that is only in unlabelled texts has no counts. It borrows the distributions "
            "of the words that it occurs with. Here one's counts are hidden, to see how close "
            "that comes."
        ),
        {
            "U": Phrase(
                "the mutual information of two words; each estimate is then scaled to sum to 1"
            )
        },
        views.unknown_word,
    ),
    "orthogonality": Step(
        Phrase("Orthogonality"),
        "L_orth = MSE(H_Y H_Yᵀ, I)",
        Phrase(
            "If the labels' vectors stand at right angles, a word can raise one label's score and "
            "leave the rest alone. So λ times this joins the loss. Two small models are trained "
            "here."
        ),
        {
            "H_Y": Phrase("the labels' vectors"),
            "I": Phrase("1 on the diagonal, and 0 elsewhere"),
            "λ": Phrase("the loss's weight"),
        },
        views.orthogonality,
    ),
}


def show(context: Context) -> Question:
    graph = graph_of(context.selection.run)
    _, shares = graph.contributions(context.sentence)
    shares = shares[[graph.knows(word) for word in shares.index]] if len(shares) else shares
    if shares.empty:
        raise TextGraphError("This run knows none of the sentence's words. Try others.")
    labels = [name for name in graph.labels if name in shares.sum().nlargest(MOST_LABELS).index]
    strongest = shares.abs().max(axis=1).nlargest(MOST_WORDS).index
    part = views.Part(context, graph, [word for word in shares.index if word in strongest], labels)
    step = STEPS[widgets.switch("step", {name: step.caption for name, step in STEPS.items()})]
    left, right = st.columns([1, 2.2], gap="medium")
    with left:
        bias = " + b" * bool(step.draw is views.total and graph.start.any())
        st.latex(stacked([step.formula + bias]), width="content")
        plain.text(step.meaning)
        values = {
            "smoothing": graph.model.settings.smoothing,
            "temperature": graph.classifier.temperature,
        }
        st.html(
            glossary(
                (name, translated(text).format(**values)) for name, text in step.symbols.items()
            )
        )
        if left_out := _left_out(part, len(shares)):
            plain.caption(left_out)
        news_hint(context.selection)
    with right:
        step.draw(part)
    return _question(part)


def _question(part: views.Part) -> Question:
    profiles = {word: part.graph.profile(word) for word in part.words}
    common = max(profiles, key=lambda word: profiles[word].documents.sum())
    telling = max(profiles, key=lambda word: profiles[word].Q.max())
    about = [
        tr(
            "“{word}” is in {documents}, and at most {share:.0%} of them have one label.",
            word=word,
            documents=counted(int(profiles[word].documents.sum()), "document"),
            share=profiles[word].share.max(),
        )
        for word in dict.fromkeys([common, telling])
    ]
    return Question(
        tr(
            "Of these words, training meets “{word}” most. Will it get the strongest edge?",
            word=common,
        ),
        YES_OR_NO,
        int(common != telling),
        sentences(*about, tr("An edge is strong where a word's documents agree.")),
    )


def _left_out(part: views.Part, known: int) -> str:
    written = part.context.classifier.split([part.context.sentence]).words
    unknown, labels = [word for word in written if not part.graph.knows(word)], part.graph.labels
    ignored = tr("Not in the vocabulary, so adding nothing: {words}.", words=listed(unknown))
    if part.context.classifier.vocabulary.pieces:
        ignored = tr(
            "Not in the vocabulary, so adding only its pieces' scores: {words}.",
            words=listed(unknown),
        )
    remarks = [
        tr("The {count} strongest of {total} known words.", count=MOST_WORDS, total=known)
        * (known > MOST_WORDS),
        tr(
            "The {count} likeliest of {total} labels.",
            count=MOST_LABELS,
            total=len(labels),
        )
        * (len(labels) > MOST_LABELS),
        ignored * bool(unknown),
    ]
    return sentences(*remarks)
