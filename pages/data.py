"""What did I upload, and was it read correctly?"""

from textgraph_ui import empty_states, selection, widgets
from textgraph_ui.views import catalogue, dataset, upload

with widgets.row(wrap=False):
    chosen = selection.pick(with_run=False)
    view = widgets.switch(
        "data", {"dataset": "This dataset", "upload": "Upload", "catalogue": "Catalogue"}
    )
    selection.page_menu(at_end=True)

if view == "upload":
    upload.show()
elif view == "catalogue":
    catalogue.show()
elif empty_states.has_documents(chosen):
    dataset.show(chosen.dataset)
