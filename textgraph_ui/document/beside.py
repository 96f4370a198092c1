"""The open document beside something else: other models, or its nearest training documents."""

import streamlit as st
from markupsafe import Markup

from textgraph_core.analysis.attribution import Explanation
from textgraph_core.figures import shortened
from textgraph_core.models import entry_of
from textgraph_core.pictures.markup import say
from textgraph_core.pictures.passage import text_pieces
from textgraph_core.pictures.tints import Tints
from textgraph_core.runs.run import Run
from textgraph_core.translation import clauses, joined, tr
from textgraph_core.translation.terms import titled
from textgraph_ui import plain, state, store, tables
from textgraph_ui.document.picker import OpenDocument
from textgraph_ui.document.why import deciding_words, verdict
from textgraph_ui.scores import if_uncalibrated

SHOWN_TOKENS = 150
NEAREST = 10


def other_models(opened: OpenDocument) -> None:
    pair = [store.run(run_id) for run_id in state.get("pair").split(",") if run_id]
    runs = pair or [opened.run, *(store.run(info.id) for info in opened.selection.other_models())]
    cards = [(run, opened.explanation(run)) for run in runs]
    for first in range(0, len(cards), 2):
        for column, (run, found) in zip(
            st.columns(2, border=True), cards[first : first + 2], strict=False
        ):
            colours = opened.colours
            title = clauses(run.info.title, entry_of(run.info.model).source)
            if kept := next((one.name for one in run.info.candidates if one.kept), None):
                title = titled(title, kept)
            of_pair = tr(
                "on {dataset}, {id}", dataset=run.info.dataset.name, id=run.info.id
            ) * bool(pair)
            column.html(
                plain.small(joined([title, of_pair], " · "))
                + verdict(found, colours, opened.label)
                + if_uncalibrated(run)
                + plain.line(
                    say(
                        "Not {label}, because of {words}",
                        label=plain.chip(found.against, colours),
                        words=deciding_words(found, colours),
                    )
                )
                + _tinted_text(
                    run, opened.text, found, Tints.of(found, colours, list(found.words.values()))
                )
            )
    if pair:
        st.button(tr("Show the newest run of each model"), on_click=lambda: state.put(pair=None))
    elif len(runs) == 1:
        plain.notice(
            tr(
                "Only one model has been trained on this dataset. Train another, and it appears "
                "here."
            )
        )


def similar_documents(opened: OpenDocument) -> None:
    if not opened.selection.has_documents:
        plain.notice(tr("This view needs the dataset's documents."))
        return
    dataset = opened.selection.dataset
    plain.text(shortened(opened.text, 500))
    st.html(plain.bold(tr("The nearest training documents")))
    near = store.training_index(dataset).nearest([opened.text], NEAREST + 1)
    near = near[near.row != opened.row].head(NEAREST)
    table = dataset.frame.loc[near.row].assign(similarity=near.similarity.to_numpy())
    likeness = st.column_config.NumberColumn(
        tr("Likeness"), format="%.2f", help=tr("The cosine of their TF-IDF vectors.")
    )
    tables.documents(table, "similar", similarity=likeness, label=tr("Label"))


def _tinted_text(run: Run, text: str, found: Explanation, tint: Tints) -> Markup:
    pieces = (
        plain.tinted(written, *tint(found.words.get(word, 0.0))) if word else written
        for written, word in text_pieces(
            text, run.predictor.lead.splitter.tokenize(text), 0, SHOWN_TOKENS
        )
    )
    return plain.html('<div class="tg-excerpt" dir="auto">{}</div>', plain.joined(pieces))
