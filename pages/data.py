"""What did I upload, and was it read correctly?"""

from textgraph_core.translation import tr
from textgraph_ui import empty_states, selection, widgets
from textgraph_ui.data import catalogue, duplicates, overview, upload, versions

OF_A_DATASET = {
    "dataset": (tr("This dataset"), overview.show),
    "duplicates": (tr("Duplicates"), duplicates.show),
    "versions": (tr("Versions"), versions.show),
}
SOURCES = {"upload": (tr("Upload"), upload.show), "catalogue": (tr("Catalogue"), catalogue.show)}

with widgets.row(wrap=False):
    chosen = selection.pick(with_run=False)
    captions = {name: view[0] for views in (OF_A_DATASET, SOURCES) for name, view in views.items()}
    view = widgets.switch("data", captions)
    selection.page_menu(at_end=True)

if view in SOURCES:
    SOURCES[view][1]()
elif empty_states.has_documents(chosen):
    OF_A_DATASET[view][1](chosen)
