"""Which model and setting is better, and does the graph help at all?"""

from textgraph_core.translation import tr
from textgraph_ui import selection, widgets
from textgraph_ui.compare import graph_sizes, runs, sweeps, table

VIEWS = {
    "runs": (tr("Runs"), runs.show),
    "sweep": (tr("Sweep a setting"), sweeps.sweep_view),
    "graph": (tr("Does the graph help?"), sweeps.graph_test_view),
    "table": (tr("Table"), table.show),
    "sizes": (tr("Graph sizes"), graph_sizes.show),
}

with widgets.row(wrap=False):
    chosen = selection.pick(with_run=False)
    view = widgets.switch("compare", {name: caption for name, (caption, _) in VIEWS.items()})
    selection.page_menu(at_end=True)

chosen.require()
VIEWS[view][1](chosen)
