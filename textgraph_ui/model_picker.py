"""Choosing a model and its recipe, on Train and on Compare."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from textgraph_core.models import DEFAULT_MODEL, MODELS, Entry, model_groups
from textgraph_core.translation import clauses, enumerated, tr, translated
from textgraph_core.translation.terms import setting_words, term
from textgraph_ui import state, widgets


def pick_model(
    name: str, models: Sequence[str] = tuple(MODELS), first: str = DEFAULT_MODEL, **layout: Any
) -> str:
    """A select box has no groups, so each heading is an option that stands for its first model."""
    captions: dict[str, str] = {}
    stands_for = {}
    for heading, names in model_groups(models).items():
        if captions:  # the main models need none
            captions[heading], stands_for[heading] = f"── {translated(heading)} ──", names[0]
        captions |= {model: clauses(MODELS[model].title, MODELS[model].source) for model in names}
    chosen = state.get_choice(name, sorted(models, key=lambda model: model != first))
    state.put(**{name: chosen})

    def changed(new: str) -> None:
        state.put(**{name: stands_for.get(new, new)})

    shown = widgets.controlled(f"{name}_widget", chosen, changed)
    st.selectbox(
        tr("Model"), list(captions), format_func=widgets.captions(captions), **shown, **layout
    )
    return chosen


def pick_recipe(entry: Entry) -> bool:
    """Whether to take the source's."""
    if not entry.has_paper_recipe:
        return False
    captions = {
        "tuned": tr("Tuned"),
        "paper": tr("The {source}'s", source=term(entry.source_kind)),
    }
    chosen = state.get_choice("recipe", list(captions))
    differences = entry.settings().changed(paper=True)
    st.segmented_control(
        tr("Recipe"),
        list(captions),
        format_func=captions.__getitem__,
        required=True,
        help=tr(
            "The tuned recipe is ours, and scores higher. It differs from the {source}'s in "
            "{count} settings: {names}.",
            source=term(entry.source_kind),
            count=len(differences),
            names=enumerated(map(setting_words, differences)),
        ),
        **widgets.bound("recipe", chosen),
    )
    return chosen == "paper"
