"""What does the model see in this text, and what changes with its graph?"""

from textgraph_core.translation import tr
from textgraph_ui import empty_states, selection, widgets
from textgraph_ui.document import beside, picker, picture, why
from textgraph_ui.document.puzzle import Puzzle

with widgets.row(wrap=False):
    chosen = selection.pick()
    picker.controls(chosen)
    selection.page_menu()

if empty_states.has_run(chosen):
    puzzle = Puzzle.of(chosen)
    opened = picker.open_document(chosen, puzzle.trained if puzzle else None)
    stage, panel = widgets.stage_and_panel()
    with panel:
        pane = widgets.switch(
            "pane",
            {"graph": tr("This model"), "models": tr("All models"), "similar": tr("Similar")},
        )
    with stage:
        scene = None
        if pane == "graph":
            scene = picture.show(opened, puzzle)
        elif pane == "models":
            beside.other_models(opened)
        else:
            beside.similar_documents(opened)
    with panel:
        why.panel(opened, scene, puzzle)
