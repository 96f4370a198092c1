"""What does the model get wrong, and why?"""

from textgraph_core.translation import tr
from textgraph_ui import empty_states, selection, widgets
from textgraph_ui.errors import causes, confusion, doubtful, edges

VIEWS = {
    "confusion": (tr("Confusions"), confusion.matrix_view),
    "labels": (tr("By label"), confusion.per_label_view),
    "causes": (tr("Causes"), causes.causes_view),
    "edges": (tr("Edges"), edges.show),
    "doubtful": (tr("Doubtful labels"), doubtful.show),
    "map": (tr("Map"), causes.map_view),
}

with widgets.row(wrap=False):
    chosen = selection.pick()
    view = widgets.switch("errors", {name: caption for name, (caption, _) in VIEWS.items()})
    selection.page_menu(at_end=True)

if empty_states.has_run(chosen):
    confusion.headline(chosen)
    VIEWS[view][1](chosen)
