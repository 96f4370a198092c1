"""Why does a bag of words fail, and how do messages mend it?"""

from textgraph_ui import empty_states, selection, widgets
from textgraph_ui.learn import frame
from textgraph_ui.learn.lessons import LESSONS

name = frame.current_lesson()
lesson = LESSONS[name]
with widgets.row(wrap=False):
    chosen = selection.pick(suits=lesson.suits, prefers=lesson.model)
    sentence = frame.sentence_input(chosen, lesson)
    selection.page_menu()

frame.lesson_switch()
if empty_states.has_run(chosen, lesson.model, lesson.need):
    frame.show(name, chosen, sentence)
