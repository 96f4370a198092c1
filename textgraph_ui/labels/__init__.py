"""The views of the Label graph page."""
