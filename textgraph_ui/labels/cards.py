"""What stands beside the label graph: a word's distribution, an edge's evidence, or a label."""

import numpy as np
import streamlit as st
from markupsafe import Markup

from textgraph_core.analysis.label_graph import LabelGraph, evidence
from textgraph_core.figures import counted, shortened, summands
from textgraph_core.pictures.markup import say
from textgraph_core.translation import enumerated, tr
from textgraph_ui import plain, state, widgets
from textgraph_ui.selection import Selection

CONTEXT_CHARACTERS = 45
EXAMPLES = 3
TELLING_WORDS, TIES, TYING_WORDS = 10, 4, 4
PIECES = 4


def label_card(selection: Selection, graph: LabelGraph, label: str, by: str) -> None:
    colours, column = selection.colours, graph.labels.index(label)
    telling = (
        plain.tinted(w, colours[label], 0.5) for w in graph.telling_words(label, TELLING_WORDS, by)
    )
    # The words that two labels have in common, each by its lesser share.
    shares = graph.even_shares[graph.counts[:, column] > 0]
    overlap = np.minimum(shares, shares[:, [column]]).sum(axis=0)
    others = [graph.labels[place] for place in np.argsort(-overlap) if place != column]
    ties = [
        (
            plain.chip(other, colours),
            enumerated(graph.shared_words([label, other], TYING_WORDS)) or tr("none"),
        )
        for other in others[:TIES]
    ]
    with st.container(border=True, key="label_card"):
        st.html(
            plain.html('<div class="tg-verdict">{}</div>', plain.chip(label, colours))
            + plain.small(
                tr(
                    "Its training documents hold {words}.",
                    words=counted(len(shares), "distinct word"),
                )
            )
            + plain.html(
                "<div><b>{}</b><br>{}</div>", tr("Telling words"), plain.joined(telling, " ")
            )
        )
        st.html(
            plain.line(plain.bold(tr("Words that it shares")))
            + plain.facts(ties)
            + plain.small(
                tr("The closest {count} of {total} labels.", count=TIES, total=len(others))
                * (len(others) > TIES)
            )
        )
        if st.button(tr("Its documents and errors")):
            state.open_run(selection.run_id)
            state.go("errors", errors="labels", of_label=label)


def word_card(selection: Selection, graph: LabelGraph, word: str, label: str) -> None:
    if not graph.knows(word):
        plain.notice(
            tr(
                "“{word}” is not in this run's vocabulary, so it has no edges.",
                word=shortened(word, 60),
            )
            if word
            else tr("This text has no word that the run knows.")
        )
        if word and (scores := graph.scores_of([word])[0]).any():
            label = label if label in graph.labels else graph.labels[scores.argmax()]
            with st.container(border=True):
                chip = plain.chip(label, selection.colours)
                st.html(
                    plain.line(
                        say(
                            "Its pieces give it {score:+.2f} for {label}",
                            score=scores[graph.labels.index(label)],
                            label=chip,
                        )
                    )
                    + _pieces(graph, word, label)
                )
        return
    profile, colours = graph.profile(word), selection.colours
    label = label if label in graph.labels else str(profile.score.idxmax())
    total, edge = int(profile.documents.sum()), profile.loc[label]
    counts = profile.documents[profile.documents > 0].sort_values(ascending=False)
    shares = [(str(name), count / total) for name, count in counts.items()]
    with st.container(border=True):
        st.html(
            plain.line(
                say(
                    "{word} is in {documents}",
                    word=plain.bold(word),
                    documents=counted(total, "training document"),
                )
            )
            + plain.bars(shares, colours, 5, lambda share: f"{share * total:,.0f}")
        )
    with st.container(border=True, key="evidence"):
        numbers = [
            (
                tr("Documents with both"),
                tr("{count:,.0f} of {total:,}", count=edge.documents, total=total),
            ),
            (tr("Edge Q, from the counts"), f"{edge.Q:.2f}"),
            (tr("Score S, from training"), f"{edge.score:+.2f}"),
        ]
        st.html(
            plain.html("<div><b>{}</b> – {}</div>", word, plain.chip(label, colours))
            + plain.facts(numbers)
            + _pieces(graph, word, label)
        )
        if selection.has_documents:
            _evidence(selection, word, label)
            if edge.documents > EXAMPLES:
                plain.caption(
                    tr(
                        "{count} of the {total:,.0f} documents.",
                        count=EXAMPLES,
                        total=edge.documents,
                    )
                )
        else:
            plain.caption(tr("Fetch or add the dataset to see the documents themselves."))


def _pieces(graph: LabelGraph, word: str, label: str) -> Markup:
    """The score as a sum, if the word has pieces."""
    parts = graph.score_parts(word, label)
    if not any(parts.index):
        return Markup()
    parts = parts.iloc[np.argsort(-parts.abs().to_numpy(), kind="stable")]
    rest = parts[PIECES:]
    names = [name or tr("the whole word") for name in parts.index[:PIECES]]
    names += [counted(len(rest), "other")] * bool(len(rest))
    values = summands(np.r_[parts[:PIECES], [rest.sum()] * bool(len(rest))], 2)
    rows = [
        (plain.html("<bdi>{}</bdi>", n), f"{v:+.2f}") for n, v in zip(names, values, strict=True)
    ]
    return plain.small(tr("The sum of these pieces; < and > mark a word's ends.")) + plain.facts(
        rows
    )


def _evidence(selection: Selection, word: str, label: str) -> None:
    dataset = selection.dataset
    for row, token in evidence(
        dataset, word, label, EXAMPLES, selection.run.predictor.lead.splitter
    ):
        text = dataset.frame.text.iloc[row]
        reach = CONTEXT_CHARACTERS if word.isascii() else CONTEXT_CHARACTERS // 3
        before, after = (
            text[max(0, token.start - reach) : token.start],
            text[token.end : token.end + reach],
        )
        marked = plain.tinted(text[token.start : token.end], selection.colours[label], 0.7)
        with widgets.row(wrap=False, gap="xsmall"):
            st.html(
                plain.html(
                    '<div style="font-size:0.87rem" dir="auto">…{}{}{}…</div>',
                    before,
                    marked,
                    after,
                )
            )
            if st.button(
                "",
                icon=":material/arrow_forward:",
                key=f"evidence_{row}",
                help=tr("Open its graph"),
                type="tertiary",
            ):
                state.open_document(row)
                state.go("document", word=word, pane=None)
