"""How does each model work, on my own sentence?"""

from textgraph_ui import empty_states, selection, widgets
from textgraph_ui.learn import frame

lesson = frame.current_lesson()
with widgets.row(wrap=False):
    chosen = selection.pick(suits=lesson.suits)
    sentence = frame.sentence_input(chosen)
    selection.page_menu()

frame.lesson_switch()
if empty_states.has_run(chosen, lesson.model, lesson.need):
    frame.show(lesson, chosen, sentence)
