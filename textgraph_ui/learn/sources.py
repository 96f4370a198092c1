"""How the two blog posts' models differ from the papers whose names they carry."""

import streamlit as st

from textgraph_core.translation import tr


def show() -> None:
    rows = [
        (tr("The paper"), tr("The blog post with its name")),
        ("---", "---"),
        (
            tr(
                "**TextLevelGNN** trains a weight for each word pair, takes the largest message, "
                "and gates it with the word's own state."
            ),
            tr(
                "**Window-GCN** has two plain GCN layers with fixed weights, and a penalty that "
                "pulls neighbours together."
            ),
        ),
        (
            tr(
                "**TextING** links words by a sliding window and updates them twice with a gated "
                "unit."
            ),
            tr("**kNN-SGC** links similar words and sums them once, with no gates."),
        ),
    ]
    st.markdown(
        tr(
            "Two blog posts carry the names of papers but describe other models. Both are here, "
            "under names of their own."
        )
    )
    st.markdown("\n".join(f"| {paper} | {blog} |" for paper, blog in rows))
    st.markdown(
        tr(
            "The TextING post's code compares single numbers, whose cosine is always 1, so its "
            "graph is arbitrary. Here words are compared by their vectors."
        )
    )
