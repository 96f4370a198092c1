"""Which words does PDGCN tie to which labels, and on what evidence?"""

from textgraph_core.data.samples import NEWS
from textgraph_ui import empty_states, selection, widgets
from textgraph_ui.labels import label_graph

with widgets.row(wrap=False):
    chosen = selection.pick(suits=label_graph.suits, first=NEWS)
    view = widgets.switch("scope", {"labels": "Labels and words", "document": "One document"})
    selection.page_menu(at_end=True)

if empty_states.has_run(chosen, label_graph.MODEL, "a PDGCN run"):
    label_graph.show(chosen, one_document=view == "document")
