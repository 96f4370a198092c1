"""How do I put a run to work on new texts?"""

from textgraph_core.translation import tr
from textgraph_ui import empty_states, selection, widgets
from textgraph_ui.apply import growing, label_file

VIEWS = {
    "file": (tr("Label a file"), label_file.show),
    "label": (tr("Add a label"), growing.new_label_view),
    "grow": (tr("Grow the training set"), growing.pseudo_label_view),
}

with widgets.row(wrap=False):
    chosen = selection.pick()
    view = widgets.switch("apply", {name: caption for name, (caption, _) in VIEWS.items()})
    selection.page_menu(at_end=True)

if empty_states.has_run(chosen):
    VIEWS[view][1](chosen)
