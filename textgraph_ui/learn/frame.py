"""What stands around each lesson: the sentence, the lesson's idea, and its question."""

import streamlit as st

from textgraph_core.analysis.forward_pass import MAX_TOKENS
from textgraph_core.data.samples import NEWS, SAMPLES, sentence_for
from textgraph_core.text.tokens import tokenize
from textgraph_core.translation import tr, translated
from textgraph_ui import actions, plain, state, widgets
from textgraph_ui.learn import sources
from textgraph_ui.learn.context import Context, Question
from textgraph_ui.learn.lessons import LESSONS, Lesson
from textgraph_ui.selection import Selection, follow_language

USUAL_WORDS = 12
LONGER = {
    "en": "A film that we saw last night was not very good",
    "zh": "我们昨天晚上一起看的那部电影其实不精彩",
}


def current_lesson() -> str:
    return state.get_choice("lesson", list(LESSONS))


def sentence_input(selection: Selection, lesson: Lesson) -> str:
    """It is the same typed text as on the other pages."""

    def typed(sentence: str) -> None:
        state.open_document(text=sentence.strip())
        follow_language(selection, sentence)

    sentence = state.get("edited") or state.get("text") or _usual_sentence(selection, lesson)
    if len(tokenize(sentence)) > MAX_TOKENS:
        actions.tell(
            tr(
                "A lesson takes up to {count} words, so this is only your text's start.",
                count=MAX_TOKENS,
            )
        )
        sentence = _opening(sentence)
    st.text_input(
        tr("Your sentence"),
        label_visibility="collapsed",
        icon=":material/edit:",
        **widgets.controlled("typed", sentence, typed),
    )
    return sentence


def _usual_sentence(selection: Selection, lesson: Lesson) -> str:
    """For the user's own data, the start of one of its documents."""
    sample, sentence = selection.sample, sentence_for(selection.dataset_id)
    if sample and sample.kind == "reviews" and lesson.needs_length:
        return LONGER[sample.language]
    if not sentence and selection.has_documents:
        openings = map(_opening, selection.dataset.frame.text[:20])
        sentence = max(openings, key=lambda text: len({token.word for token in tokenize(text)}))
    return sentence or SAMPLES[NEWS].sentence


def _opening(text: str) -> str:
    tokens = tokenize(text)[:USUAL_WORDS]
    return " ".join(text[: tokens[-1].end].split()) if tokens else ""


def lesson_switch() -> None:
    with widgets.row():
        tabs = {
            name: f"{n} {translated(lesson.tab)}"
            for n, (name, lesson) in enumerate(LESSONS.items(), 1)
        }
        widgets.switch("lesson", tabs)
        if not state.presenting():
            st.space("stretch")
            with st.popover(tr("Sources")):
                sources.show()


def show(name: str, selection: Selection, sentence: str) -> None:
    lesson, (answered, _, guess) = LESSONS[name], state.get("guess").partition("-")

    idea = "" if state.presenting() else lesson.idea  # there the teacher says it
    st.html(plain.line(plain.bold(lesson.title), idea))
    bar = widgets.row(key="question", wrap=False)
    if question := lesson.draw(Context(selection, sentence, revealed=answered == name)):
        with bar:
            _answer(name, question, guess) if answered == name else _ask(name, question)


def _ask(name: str, question: Question) -> None:
    st.html(plain.line(plain.bold(tr("Predict.")), question.prompt))
    for option in question.options:
        st.button(
            translated(option),
            key=f"{name}-{option}",
            on_click=_guess,
            args=(f"{name}-{option}",),
            type="primary",
        )


def _answer(name: str, question: Question, guess: str) -> None:
    right = question.options[question.right]
    mark = (
        tr("✓ {answer}.", answer=right)
        if guess == right
        else tr("✗ The answer is “{answer}”.", answer=right)
    )
    st.html(plain.line(plain.bold(mark), question.answer))
    if later := list(LESSONS)[list(LESSONS).index(name) + 1 :]:
        st.button(tr("Next"), on_click=lambda: state.put(lesson=later[0], node=None))


def _guess(guess: str) -> None:
    """The controls go back to their usual values, which now show the answer."""
    state.put(guess=guess, round=None, field=None, read=None)
