"""The form that starts a job. Its fields follow from the model's settings dataclass."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textgraph_core.features import NO_ENCODER
from textgraph_core.models import MODELS, entry_of
from textgraph_core.recipes.ensemble import EnsembleSettings
from textgraph_core.runs.records import Request, Value
from textgraph_core.runs.workspace import Workspace
from textgraph_core.settings import Group, Option
from textgraph_core.trainers.devices import DEVICES, choose_device
from textgraph_core.trainers.training import checked_settings
from textgraph_core.translation import Phrase, enumerated, reshaped, sentences, tr, translated
from textgraph_core.translation.terms import term
from textgraph_ui import actions, plain, state, widgets
from textgraph_ui.data.overview import findings_of
from textgraph_ui.model_picker import pick_model, pick_recipe
from textgraph_ui.queueing import start_training
from textgraph_ui.scores import run_caption
from textgraph_ui.selection import Selection, distinct
from textgraph_ui.train.costs import cost_of

# The main settings stand in this order. Any others follow.
LEADING = ("graph", "window", "k", "steps", "vectors", "encoder", "directed")
FIELD_WIDTH, MAIN_WIDTH, WIDE_FIELDS = 190, 128, {"vectors": 200, "encoder": 200, "members": 400}


class FileSetting(NamedTuple):
    kind: str  # the workspace's folder
    prompt: str


FILES = {
    "dictionary": FileSetting("word_lists", Phrase("Add a dictionary: one term on each line")),
    "stop_words": FileSetting("word_lists", Phrase("Add a stop list: one word on each line")),
    "vectors": FileSetting("vectors", Phrase("Add word vectors: a GloVe or word2vec text file")),
}


def show(selection: Selection, beside: DeltaGenerator) -> None:
    """The advanced settings go `beside` the form, where there is room for them."""
    selection.dataset.trainable_labels()
    model = pick_model("model")
    entry = entry_of(model)
    st.caption(translated(sentences(tr("{sentence}.", sentence=entry.group), entry.summary)))
    paper = pick_recipe(entry)
    main, start = widgets.row(vertical_alignment="bottom"), st.container(key="start_training")
    # A new job gives it a new key, which closes it and leaves the job in view.
    advanced = beside.expander(tr("Advanced settings"), key=f"advanced {state.get('job')}")

    options = entry.settings.options()
    groups: list[Group] = [
        g for g in Group if g is not Group.MAIN and any(o.group is g for o in options.values())
    ]
    tabs = dict(
        zip(groups, advanced.tabs([translated(group.value) for group in groups]), strict=True)
    )
    rows = {
        group: tab.container(horizontal=True, vertical_alignment="bottom")
        for group, tab in tabs.items()
    }
    rows[Group.MAIN] = main
    order = sorted(options, key=lambda name: (*LEADING, name).index(name))
    places = {name: rows[options[name].group].empty() for name in order}

    # An encoder brings other defaults, and a field with another default needs another key.
    chosen = {"encoder": st.session_state.get(f"{model} {paper} encoder", NO_ENCODER)}
    own = entry.settings.recipe_for(chosen, paper)
    recipe = vars(entry.settings.create(own, paper=paper))
    values = dict(recipe)
    keys = {
        name: f"{model} {paper} {name}" + " again" * (name in own and not paper) for name in options
    }
    with tabs[Group.WORDS]:
        for name in filter(options.__contains__, FILES):
            _add_file(name, keys[name])
    # A setting that depends on others is drawn after them, into the place that was kept for it.
    for name in sorted(order, key=lambda name: options[name].only_if is not None):
        if (option := options[name]).applies(values):
            usual = MAIN_WIDTH if option.group is Group.MAIN else FIELD_WIDTH
            with places[name].container(width=WIDE_FIELDS.get(name, usual)):
                values[name] = _field(selection, option, recipe[name], keys[name])
    with rows[Group.TRAINING].container(horizontal=True, width=2 * FIELD_WIDTH + 15):
        seed = widgets.number(tr("Seed"), 0, 1, key="seed", persist_state="session") or 0
        device = st.selectbox(
            tr("Device"),
            DEVICES,
            format_func=_terms(DEVICES),
            key=widgets.reworded("device"),
            persist_state="session",
        )

    changed = {name: value for name, value in values.items() if value != recipe[name]}
    with start:
        _start(
            selection, Request(model=model, settings=changed, paper=paper, seed=seed, device=device)
        )


def _start(selection: Selection, request: Request) -> None:
    key = f"train_{request.model}_{selection.dataset_id}"
    if st.button(tr("Train"), type="primary", width="stretch", key=key):
        actions.submit(partial(start_training, selection.dataset_id, request))
    with plain.reporting():
        settings = checked_settings(request)
        device = choose_device(request.device)
        if cost := cost_of(settings, selection.dataset, device.name):
            plain.caption(cost)
        plain.caption(tr("Device: {reason}", reason=device.reason))
    if found := findings_of(selection.dataset):
        titles = enumerated(reshaped(finding.title, str.lower) for finding in found)
        plain.caption(tr("The Data page points out: {titles}.", titles=titles))


def _field(selection: Selection, option: Option, default: Any, key: str) -> Value:
    label = translated(option.title)
    common: dict[str, Any] = {
        "key": widgets.reworded(key),
        "help": translated(option.meaning),
        "persist_state": "session",
    }
    if option.name in FILES:
        # A file is chosen by its name in the workspace: the browser never names a path.
        files = Workspace().files(FILES[option.name].kind)
        names: dict[str, str] = {name: term(name) for name in option.offered} or {"": tr("(none)")}
        names |= {name: name for name in files}
        chosen = st.selectbox(label, list(names), format_func=widgets.captions(names), **common)
        return files.get(chosen, chosen)
    if option.name == "members":
        choices = {
            name: tr("A new {title}", title=entry.title)
            for name, entry in MODELS.items()
            if entry.settings is not EnsembleSettings
        }
        choices |= distinct({run.id: run_caption(run) for run in selection.runs})
        common["key"] += selection.dataset_id
        return ",".join(widgets.several(label, choices, default=default.split(","), **common))
    if offered := option.offered:
        return st.selectbox(label, offered, offered.index(default), _terms(offered), **common)
    if isinstance(default, bool):
        return st.toggle(label, default, **common)
    if option.bounds is None:
        return str(st.text_input(label, default, **common))
    step: float = 1
    if isinstance(default, float):
        common["format"], step = "%g", abs(default) / 2 or 0.1
    # The value that stands for "choose from the data" is shown as an empty field.
    empty = default if option.automatic is None else type(default)(option.automatic)
    hint = f"{default:g}" if option.automatic is None else translated(term("auto"))
    shown = None if default == option.automatic else default
    value = widgets.number(label, shown, step, placeholder=hint, **common)
    return empty if value is None else value


def _terms(names: Sequence[str]) -> Callable[[str], str]:
    return widgets.captions({name: term(name) for name in names})


def _add_file(setting: str, key: str) -> None:
    """A new file becomes the choice of the field with this key."""
    kind, prompt = FILES[setting]
    file = st.file_uploader(translated(prompt), key=f"{setting}_upload")
    if file and st.session_state.get(f"{setting}_stored") != file.file_id:
        with plain.reporting():
            st.session_state[key] = Workspace().add_file(kind, file.name, file.getvalue())
            st.session_state[f"{setting}_stored"] = file.file_id
