"""The form that starts a job. Its fields follow from the model's settings dataclass."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textgraph_core.features.vector_sources import BUILT_IN
from textgraph_core.models import DEFAULT_MODEL, MODELS, model_class
from textgraph_core.runs.records import Request, Value
from textgraph_core.runs.workspace import Workspace
from textgraph_core.settings import Option
from textgraph_core.trainers.devices import DEVICES, choose_device
from textgraph_core.trainers.training import settings_of
from textgraph_ui import actions, plain, state, widgets
from textgraph_ui.data.overview import findings_of
from textgraph_ui.queueing import start_training
from textgraph_ui.scores import run_caption
from textgraph_ui.selection import Selection, distinct

LABELS = {"orthogonality": "λ (orthogonality)", "smoothness": "λ (smoothness)", "k": "k", "d": "d"}


def setting_label(name: str) -> str:
    return LABELS.get(name, name.replace("_", " ").capitalize())


def pick_model(
    name: str, models: Sequence[str] = tuple(MODELS), first: str = DEFAULT_MODEL, **layout: Any
) -> str:
    ordered = sorted(models, key=lambda model: model != first)
    captions = {
        model: f"{model_class(model).title}, {model_class(model).source}" for model in ordered
    }
    return widgets.select("Model", name, captions, **layout)


def show(selection: Selection, beside: DeltaGenerator) -> None:
    """The advanced settings go `beside` the form, where there is room for them."""
    selection.dataset.trainable_labels()
    model = pick_model("model")
    kind = model_class(model)
    st.caption(kind.summary)
    basic, start = widgets.row(), st.container(key="start_training")
    # A new job gives it a new key, which closes it and leaves the job in view.
    advanced = beside.expander("Advanced settings", key=f"advanced {state.get('job')}")
    paper = bool(kind.Settings.PAPER) and advanced.toggle(
        "Start from the source's own recipe", key=f"paper {model}"
    )
    defaults = vars(kind.Settings.create({}, paper=paper))
    values: dict[str, Value] = {}
    grid = advanced.container(horizontal=True, vertical_alignment="bottom")
    for name, option in sorted(
        kind.Settings.options().items(), key=lambda item: item[1].only_with is not None
    ):
        if option.only_with is None or values[option.only_with[0]] == option.only_with[1]:
            with (
                basic
                if option.basic
                else grid.container(width=400 if name in ("vectors", "members") else 190)
            ):
                values[name] = _field(selection, option, defaults[name], f"{model} {paper} {name}")
    with grid.container(horizontal=True, width=395):
        seed = widgets.number("Seed", 0, 1, key="seed", persist_state="session") or 0
        device = st.selectbox("Device", DEVICES, key="device", persist_state="session")

    with start:
        changed = {name: value for name, value in values.items() if value != defaults[name]}
        request = Request(model=model, settings=changed, paper=paper, seed=seed, device=device)
        key = f"train_{model}_{selection.dataset_id}"
        if st.button("Train", type="primary", width="stretch", key=key):
            actions.submit(partial(start_training, selection.dataset_id, request))
        with plain.reporting():
            settings_of(request)
            plain.caption(f"Device: {choose_device(device).reason}")
        if found := findings_of(selection.dataset):
            plain.caption(
                "The Data page points out: "
                f"{', '.join(finding.title.lower() for finding in found)}."
            )


def _field(selection: Selection, option: Option, default: Any, key: str) -> Value:
    label = setting_label(option.name)
    common: dict[str, Any] = {"key": key, "help": option.meaning, "persist_state": "session"}
    if option.name == "vectors":
        return _vectors(option, common)
    if option.name == "members":
        choices = {
            name: f"A new {model_class(name).title}"
            for name in MODELS
            if "members" not in model_class(name).Settings.options()
        }
        choices |= distinct({run.id: run_caption(run) for run in selection.runs})
        common["key"] += selection.dataset_id
        return ",".join(
            st.multiselect(label, list(choices), default.split(","), choices.__getitem__, **common)
        )
    if option.choices:
        return st.selectbox(label, option.choices, option.choices.index(default), **common)
    if isinstance(default, bool):
        return st.toggle(label, default, **common)
    if option.bounds is None:
        return str(st.text_input(label, default, **common))
    step: float = 1
    if isinstance(default, float):
        common["format"], step = "%g", abs(default) / 2 or 0.1
    # The value that stands for "choose from the data" is shown as an empty field.
    is_automatic = default == option.bounds[0] and f"{default:g} chooses" in option.meaning
    value = widgets.number(
        label, None if is_automatic else default, step, placeholder="auto", **common
    )
    return default if value is None else value


def _vectors(option: Option, common: dict[str, Any]) -> str:
    """A file is chosen by its name in the workspace: the browser never names a path."""
    workspace, box = Workspace(), st.container()
    file = st.file_uploader("Add a GloVe or word2vec text file", key="vector_upload")
    if file and st.session_state.get("vectors_stored") != file.file_id:
        with plain.reporting():
            st.session_state[common["key"]] = workspace.add_vector_file(file.name, file.getvalue())
            st.session_state["vectors_stored"] = file.file_id
    sources = {
        name: name for name in (*BUILT_IN, "random") if name in option.meaning
    } | workspace.vector_files()
    return sources[box.selectbox("Word vectors", list(sources), **common)]
