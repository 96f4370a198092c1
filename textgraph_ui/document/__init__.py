"""The views of the Document graph page."""
