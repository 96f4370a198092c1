"""Choosing a model and its recipe, on Train and on Compare."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from textgraph_core.models import DEFAULT_MODEL, MODELS, Entry, model_groups
from textgraph_ui import state, widgets


def pick_model(
    name: str, models: Sequence[str] = tuple(MODELS), first: str = DEFAULT_MODEL, **layout: Any
) -> str:
    """A select box has no groups, so each heading is an option that stands for its first model."""
    captions: dict[str, str] = {}
    stands_for = {}
    for heading, names in model_groups(models).items():
        if captions:  # the main models need none
            captions[heading], stands_for[heading] = f"── {heading} ──", names[0]
        captions |= {model: f"{MODELS[model].title}, {MODELS[model].source}" for model in names}
    chosen = state.get_choice(name, sorted(models, key=lambda model: model != first))
    state.put(**{name: chosen})

    def changed(new: str) -> None:
        state.put(**{name: stands_for.get(new, new)})

    shown = widgets.controlled(f"{name}_widget", chosen, changed)
    st.selectbox("Model", list(captions), format_func=captions.__getitem__, **shown, **layout)
    return chosen


def pick_recipe(entry: Entry) -> bool:
    """Whether to take the source's."""
    if not entry.has_paper_recipe:
        return False
    captions = {"tuned": "Tuned", "paper": f"The {entry.source_kind}'s"}
    chosen = state.get_choice("recipe", list(captions))
    differences = entry.settings().changed(paper=True)
    st.segmented_control(
        "Recipe",
        list(captions),
        format_func=captions.__getitem__,
        required=True,
        help=f"The tuned recipe is ours, and scores higher. It differs from the "
        f"{entry.source_kind}'s in {len(differences)} settings: "
        f"{', '.join(name.replace('_', ' ') for name in differences)}.",
        **widgets.bound("recipe", chosen),
    )
    return chosen == "paper"
