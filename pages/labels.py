"""Which words does PDGCN tie to which labels, and on what evidence?"""

from textgraph_core.translation import tr
from textgraph_ui import empty_states, selection, widgets
from textgraph_ui.labels import label_graph

with widgets.row(wrap=False):
    chosen = selection.pick(suits=label_graph.suits, first="news")
    view = widgets.switch(
        "scope", {"labels": tr("Labels and words"), "document": tr("One document")}
    )
    selection.page_menu(at_end=True)

if empty_states.has_run(chosen, label_graph.MODEL, tr("a PDGCN run")):
    label_graph.show(chosen, one_document=view == "document")
