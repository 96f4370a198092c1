"""The picture for each step of the PDGCN lesson."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import streamlit as st

from textgraph_core.analysis.label_counts import LabelCounts
from textgraph_core.analysis.label_graph import LabelGraph
from textgraph_core.arrays import Floats
from textgraph_core.data.dataset import Dataset
from textgraph_core.figures import abridged, counted, summands
from textgraph_core.pictures.label_scene import LABEL, Ring
from textgraph_core.pictures.markup import say
from textgraph_core.pictures.scene import Edge, Slider
from textgraph_core.runs.run import Run
from textgraph_core.text.statistics import unit_rows
from textgraph_core.trainers.orthogonality import label_products
from textgraph_core.translation import Phrase, tr
from textgraph_ui import charts, empty_states, plain, state, store, widgets
from textgraph_ui.graph import component
from textgraph_ui.labels.label_graph import graph_of
from textgraph_ui.learn.context import Context
from textgraph_ui.learn.formulas import symbol
from textgraph_ui.learn.sums import sum_table
from textgraph_ui.scores import if_uncalibrated

HEIGHT, STAGES, FIRST_STAGE = 400, 12, 4
LENDERS = 6


@dataclass(frozen=True)
class Part:
    """The words and labels that the lesson shows."""

    context: Context
    graph: LabelGraph
    words: list[str]
    labels: list[str]

    @property
    def counts(self) -> LabelCounts | None:
        selection = self.context.selection
        has_documents = empty_states.has_documents(selection)
        return _counts(selection.run, selection.dataset) if has_documents else None

    def table(self, column: str) -> pd.DataFrame:
        """Labels down, words across."""
        return pd.DataFrame({w: self.graph.profile(w)[column] for w in self.words}, dtype=float)


def growing(part: Part) -> None:
    if not (counts := part.counts):
        return
    stages = sorted({*np.geomspace(1, len(counts.targets), STAGES).round().astype(int).tolist()})
    last = len(stages) - 1
    usual = last if part.context.revealed else min(FIRST_STAGE, last)
    level = usual if (asked := state.get_number("read")) is None else min(asked, last)
    slider = Slider(tr("read"), 0, last, level, last, [counted(n, "document") for n in stages])
    ring = Ring.of(part.graph, part.labels, part.words, part.context.colours)
    note = tr("An edge's number is n. A thicker one has a larger share of its word's documents.")
    scene = ring.scene(dict.fromkeys(part.words, 0), slider, note, "")
    scene.nodes = [
        node if node.kind == "label" else replace(node, strength=0) for node in scene.nodes
    ]
    scene.edges, scene.title, scene.caption = [], tr("Counting words under labels"), note
    for stage, documents in enumerate(stages):
        n = counts.after(documents, part.words)
        Q = unit_rows(n)
        for row, column in np.argwhere(n):
            if (label := part.graph.labels[column]) in part.labels:
                edge = Edge(
                    part.words[row], LABEL + label, stage, part.context.colours[label], until=stage
                )
                edge.strength = round(float(Q[row, column]) ** 4, 2)
                edge.title = edge.relation = f"{n[row, column]:,.0f}"
                scene.edges.append(edge)
    component.draw(scene, "growing_graph", slide=lambda value: state.put(read=value))


def shares(part: Part) -> None:
    names = {label: label for label in part.labels}
    _heatmap(
        sum_table(part.table("P"), names, lambda n: counted(n, "other label"), tr("all"), 2).T,
        tr("P: each word's distribution over the labels"),
    )


def edges(part: Part) -> None:
    _heatmap(part.table("Q").loc[part.labels].T, tr("Q: the label–word edges"))


def scores(part: Part) -> None:
    _heatmap(part.table("score").loc[part.labels].T, tr("S: each word's trained scores"))


def total(part: Part) -> None:
    context = part.context
    weights, parts = part.graph.contributions(context.sentence)
    names = {word: f"{abridged(word, 14)} × {weights[word]:.2f}" for word in part.words}
    if part.graph.start.any():  # no word has a space in it, so this name is free
        parts.loc[" b"], names[" b"] = part.graph.start, tr("the bias b")
    _heatmap(
        sum_table(parts[part.labels], names, lambda n: counted(n, "other word"), "logits", 2),
        tr("The logits, as a sum over the words"),
        HEIGHT - 90,
    )
    answer = context.classifier.probabilities([context.sentence])[0].tolist()
    ranked = sorted(zip(context.classifier.labels, answer, strict=True), key=lambda one: -one[1])
    st.html(plain.bars(ranked, context.colours, 2) + if_uncalibrated(context.selection.run))


def unknown_word(part: Part) -> None:
    if not (counts := part.counts):
        return
    rarest_first = sorted(part.words, key=lambda word: part.graph.profile(word).documents.sum())
    options = {str(place): word for place, word in enumerate(rarest_first)}
    word = options[widgets.select(tr("The word to hide"), "hidden", options, width=240)]
    ties, estimated = counts.estimate(word)
    rows = {
        f"{abridged(other, 14)}, U = {tie:.1f}": part.graph.profile(str(other)).P.to_numpy()
        for other, tie in zip(ties.index[:LENDERS], ties, strict=False)
    }
    rows |= {
        tr("the estimate"): estimated,
        tr("from its own counts"): part.graph.profile(word).P.to_numpy(),
    }
    table = pd.DataFrame({name: summands(row, 2) for name, row in rows.items()}, part.graph.labels)
    _heatmap(
        table.loc[part.labels].T, tr("A word's distribution, from its neighbours'"), HEIGHT - 100
    )
    plain.caption(
        tr(
            "P of the closest {count} of the {total:,} words that lend to it.",
            count=min(LENDERS, len(ties)),
            total=len(ties),
        )
    )


def orthogonality(part: Part) -> None:
    selection = part.context.selection
    if not empty_states.has_documents(selection):
        return
    strength = part.graph.model.settings.orthogonality or 1.0
    for column, weight in zip(st.columns(2), (0.0, strength), strict=True):
        products = _label_products(selection.dataset, part.labels, weight)
        loss = float(np.square(products - np.eye(len(products))).mean())
        with column:
            st.html(
                plain.html(
                    "<div><b>λ = {:g}</b>: {} = {:.3f}</div>", weight, symbol("L_orth"), loss
                )
            )
            table = pd.DataFrame(products, part.labels, part.labels)
            _heatmap(
                table,
                tr("The labels' products at λ = {weight:g}", weight=weight),
                HEIGHT - 60,
                f"orthogonality {weight}",
            )
    st.html(plain.small(say("The cells are those of {matrix}.", matrix=symbol("H_Y H_Y") + "ᵀ")))


def _heatmap(
    table: pd.DataFrame, title: str, height: int = HEIGHT, key: str = "label_matching"
) -> None:
    figure = charts.heatmap(table.to_numpy(), list(table.index), list(table.columns), ".2f", 24)
    charts.show(figure, height, key, title)


@store.cached(2, Phrase("Counting…"))
def _counts(run: Run, dataset: Dataset) -> LabelCounts:
    return LabelCounts.of(graph_of(run), dataset)


@store.cached(4, Phrase("Training…"))
def _label_products(dataset: Dataset, labels: list[str], weight: float) -> Floats:
    return label_products(dataset, labels, weight)
