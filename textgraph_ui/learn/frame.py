"""The list of lessons, and what stands around each: its idea, and one thing to try."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from textgraph_core.builders import builder_of
from textgraph_core.data.samples import ENGLISH, SENTENCES
from textgraph_core.models import DEFAULT_MODEL, LABEL_GRAPH_MODEL, entry_of
from textgraph_core.runs.records import RunInfo
from textgraph_core.text.tokens import tokenize
from textgraph_ui import plain, state, widgets
from textgraph_ui.learn import corpus_lessons, document_lessons
from textgraph_ui.learn.context import Context
from textgraph_ui.selection import Selection, follow_language

USUAL_WORDS = 12


@dataclass(frozen=True)
class Lesson:
    tab: str
    title: str
    idea: str
    to_try: str
    draw: Callable[[Context], None]
    model: str = DEFAULT_MODEL  # a model that suits it
    needs_reach: bool = False  # a graph with a window or k

    @property
    def need(self) -> str:
        return f"a run of {entry_of(self.model).title} or a model like it"

    def suits(self, run: RunInfo) -> bool:
        if entry_of(run.model).family is not entry_of(self.model).family:
            return False
        has_reach = "graph" in run.settings and builder_of(str(run.settings["graph"])).reach
        return run.settings["edges"] == "real" and bool(has_reach or not self.needs_reach)


LESSONS = {
    "graph": Lesson(
        "Graph",
        "From text to graph",
        "Words become nodes. A window links words that stand close together; kNN links words "
        "that are alike.",
        "Drag the slider to its lowest value, then up again. Which edges come first?",
        document_lessons.text_to_graph,
    ),
    "normalise": Lesson(
        "Normalise",
        "Normalising the adjacency",
        "A word with many neighbours would drown out the rest, so each edge gets a weight "
        "before it is used.",
        "Repeat one word three times in the sentence. What happens to the weights in its row?",
        document_lessons.normalising,
    ),
    "message": Lesson(
        "Messages",
        "One round of message passing",
        "Each node holds a list of numbers. It collects its neighbours' numbers, weighted, "
        "and updates its own.",
        "Step through the nodes, then pick a TextLevelGNN run above: it takes the largest "
        "message, not the sum.",
        document_lessons.message_passing,
    ),
    "field": Lesson(
        "Reach",
        "The receptive field",
        "After one round a node has heard its neighbours. After two, it has also heard theirs.",
        "Click the first word and drag the rounds up. Does the last word ever reach it?",
        document_lessons.receptive_field_lesson,
    ),
    "readout": Lesson(
        "Readout",
        "From nodes to one prediction",
        "The nodes are pooled into one vector for the document, and a last layer turns that "
        "into a score per label.",
        "Add a word from another topic to the sentence. Find its row, and watch the probabilities.",
        document_lessons.readout,
    ),
    "blur": Lesson(
        "Blur",
        "Why too wide a window blurs everything",
        "The more neighbours two words share, the more alike their messages are, until no "
        "word stands out.",
        "Use a sentence twice as long. How wide must the window be now before all nodes look "
        "alike?",
        document_lessons.blurring,
        needs_reach=True,
    ),
    "pdgcn": Lesson(
        "PDGCN",
        "PDGCN, from counts to label matching",
        "PDGCN links each word to the labels that it occurs under, and learns a score for "
        "every word and label.",
        "Go through the steps for a common word such as “the”, then for a rare one. Which "
        "counts can be trusted?",
        corpus_lessons.label_matching,
        LABEL_GRAPH_MODEL,
    ),
    "corpus": Lesson(
        "Corpus",
        "A corpus graph, or one graph per document",
        "TextGCN puts all documents into one graph. The later models give each document a "
        "small graph of its own.",
        "Type a word that the corpus lacks. In which of the two pictures does it still get a node?",
        corpus_lessons.corpus_or_document,
    ),
}

BLOG_DIFFERENCES = Path(__file__).with_name("papers_and_blogs.md").read_text(encoding="utf-8")


def current_lesson() -> Lesson:
    return LESSONS[state.get_choice("lesson", list(LESSONS))]


def sentence_input(selection: Selection) -> str:
    def typed(sentence: str) -> None:
        state.put(sentence=sentence.strip(), node=None)
        follow_language(selection, sentence)

    sentence = state.get("sentence") or _usual_sentence(selection)
    st.text_input(
        "Your sentence",
        label_visibility="collapsed",
        icon=":material/edit:",
        **widgets.controlled("sentence_widget", sentence, typed),
    )
    return sentence


def _usual_sentence(selection: Selection) -> str:
    """For the user's own data, the start of one of its documents."""
    if selection.dataset_id in SENTENCES or not selection.has_documents:
        return SENTENCES.get(selection.dataset_id, SENTENCES[ENGLISH])
    openings = ((text, tokenize(text)[:USUAL_WORDS]) for text in selection.dataset.frame.text[:20])
    text, tokens = max(openings, key=lambda opening: len({token.word for token in opening[1]}))
    return " ".join(text[: tokens[-1].end].split()) if tokens else SENTENCES[ENGLISH]


def lesson_switch() -> None:
    with widgets.row(wrap=False):
        widgets.switch(
            "lesson",
            {
                name: f"{number} {lesson.tab}"
                for number, (name, lesson) in enumerate(LESSONS.items(), 1)
            },
        )
        st.space("stretch")
        with st.popover("Papers and blogs"):
            st.markdown(BLOG_DIFFERENCES)


def show(lesson: Lesson, selection: Selection, sentence: str) -> None:
    st.html(plain.html("<div><b>{}.</b> {}</div>", lesson.title, lesson.idea))
    lesson.draw(Context(selection, sentence))
    plain.notice(plain.html("<b>Try this.</b> {}", lesson.to_try))
