"""Graphs as scenes, which the app, a notebook, a page and a figure all draw."""
