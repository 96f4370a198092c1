"""A document's graph and a label graph as pictures, for Python and the command line."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

from textgraph_core.analysis.attribution import explain
from textgraph_core.analysis.edge_worth import has_edges
from textgraph_core.analysis.label_graph import LabelGraph
from textgraph_core.analysis.leanings import leanings, rounds_of
from textgraph_core.analysis.model_view import graph_settings, reads
from textgraph_core.analysis.word_graph import untrained_graph
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.errors import TextGraphError
from textgraph_core.models import entry_of
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.models.classifier import Predictor
from textgraph_core.pictures.colours import label_colours
from textgraph_core.pictures.document_scene import (
    MOST_WORDS,
    USUAL_WORDS,
    document_scene,
    edges_caption,
    graph_scene,
    verdict,
    verdicts_by_reach,
)
from textgraph_core.pictures.label_scene import MOST_K, MOST_LABELS, telling_scene, usual_labels
from textgraph_core.pictures.outline import outline, outline_of, slider_for
from textgraph_core.pictures.picture import Picture
from textgraph_core.pictures.scene import Scene
from textgraph_core.pictures.tints import leaning_player
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.text.tokens import tokenize
from textgraph_core.translation import Phrase, enumerated
from textgraph_core.translation.terms import term

RunOrId = Run | str | PathLike[str]


def document_graph(
    text: str,
    run: RunOrId | None = None,
    *,
    label: str | None = None,
    view: str | None = None,
    words: int = USUAL_WORDS,
    **settings: Any,
) -> Picture:
    """The graph of `text`. With a `run`, it is what that model reads, coloured by its reasons.

    `label` is the true one, `view` is graph, arcs or matrix, and `words` the most that are drawn.
    `settings` are `graph`, `window` or `k` and, with no run, any other of a graph's.
    """
    if not 1 <= words <= MOST_WORDS:
        raise TextGraphError("A picture has from 1 to {most_words} words.", most_words=MOST_WORDS)
    if run is None:
        picture = Picture(_untrained_scene(text, GraphSettings.asked_for(settings), words))
    else:
        run = Workspace().open_run(run)
        edits = edits_asking_for(run.predictor, settings)
        picture = explained_graph(run.predictor, text, edits, label, words)
        picture.scene.source = run.info.byline
    scene = picture.scene
    scene.view = view or scene.views[0]
    if scene.view not in scene.views:
        raise TextGraphError("This graph's views are: {names}.", names=", ".join(scene.views))
    return picture


def label_graph(run: RunOrId, labels: Sequence[str] | None = None, steps: int = 5) -> Picture:
    """PDGCN's labels with their words. Each of the slider's `steps` brings more words."""
    run = Workspace().open_run(run)
    graph, colours = LabelGraph.of(run.predictor), label_colours(run.info.labels)
    if labels is None:
        is_few = len(graph.labels) <= MOST_LABELS
        labels = graph.labels if is_few else [graph.labels[n] for n in usual_labels(graph, colours)]
    labels = list(dict.fromkeys(labels))
    if not (1 <= len(labels) <= MOST_LABELS and set(labels) <= set(graph.labels)):
        raise TextGraphError(
            "Choose up to {most_labels} labels from: {names}.",
            most_labels=MOST_LABELS,
            names=", ".join(graph.labels),
        )
    scene = telling_scene(graph, labels, colours, min(max(steps, 1), MOST_K), "trained score", "")
    return Picture(replace(scene, source=run.info.byline))


def explained_graph(
    predictor: Predictor,
    text: str,
    edits: Edits = NO_EDITS,
    given: str | None = None,
    words: int = USUAL_WORDS,
) -> Picture:
    lead, colours = predictor.lead, label_colours(predictor.labels)
    found = explain(predictor, text, edits, given)
    fixed = outline(lead, text, found.words, words, edits.graph)
    scene = document_scene(lead, text, fixed, edits, found, colours, None)
    scene.title = verdict(found.probabilities, predictor, given)
    scene.source = enumerated(entry_of(member.name).title for member in predictor.members)
    scene.view = scene.views[0]
    if found.words and has_edges(predictor) and rounds_of(lead, text[:100]):
        drawn = {node.id for node in scene.nodes}
        scene.player = leaning_player(leanings(lead, text, edits), colours, drawn, None)
    return Picture(scene, partial(verdicts_by_reach, predictor, text, edits, given, scene.slider))


def edits_asking_for(predictor: Predictor, settings: dict[str, Any]) -> Edits:
    """A trained model can be given another graph, window or k, and no other change."""
    if not settings:
        return NO_EDITS
    if fixed := sorted(settings.keys() - {"graph", "window", "k"}):
        raise TextGraphError(
            "A run keeps the {fixed} setting that it was trained with.", fixed=fixed[0]
        )
    wanted, own = GraphSettings.asked_for(settings), graph_settings(predictor.lead)
    kind = None if own and own.graph == wanted.graph else wanted.graph
    edits = Edits(graph=kind, reach=settings.get("window") or settings.get("k"))
    if not reads(predictor.lead, edits):
        raise TextGraphError("This run does not read the {graph} graph.", graph=wanted.graph)
    return edits


def _untrained_scene(text: str, settings: GraphSettings, words: int) -> Scene:
    tokens, slider = tokenize(text), None
    if reach := settings.reach:
        slider = slider_for(reach, reach.value(settings, len({token.word for token in tokens})))
    widest = settings.with_reach(slider.high if slider else None)
    graph = untrained_graph(text, widest)
    if widest.applies("nodes"):  # a word that is one node has arcs at each of its positions
        graph = replace(graph, arcs=untrained_graph(text, replace(widest, nodes="positions")).arcs)
    graph = replace(graph, known=[True] * len(graph.words))  # there is no vocabulary
    # With no scores to go by, the first words are drawn, which hang together.
    scene = graph_scene(text, outline_of(graph, tokens, {}, words, slider), graph, slider)
    kind = "kNN" if settings.graph == "knn" else term(settings.graph)
    title = (
        Phrase("The directed {kind} graph", kind=kind)
        if settings.directed
        else Phrase("The {kind} graph", kind=kind)
    )
    return replace(scene, title=title, caption=edges_caption(settings))
