"""The dataset and run that all pages share, and the row that picks them."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import streamlit as st

from textgraph_core.data.catalogue import CATALOGUE
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.records import shown_name
from textgraph_core.data.samples import (
    SAMPLE_LANGUAGES,
    SAMPLES,
    Sample,
    language_of,
    readers_sample,
    sample_id,
)
from textgraph_core.errors import MissingError
from textgraph_core.models import BASELINE, DEFAULT_MODEL
from textgraph_core.pictures.colours import label_colours
from textgraph_core.runs.records import RunInfo
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import Phrase, current_language, joined, tr, translated
from textgraph_core.translation.catalogues import languages, own_name
from textgraph_core.translation.terms import titled
from textgraph_ui import actions, plain, state, store, widgets
from textgraph_ui.copying import copyable
from textgraph_ui.scores import run_caption


@dataclass(frozen=True)
class Selection:
    dataset_id: str
    dataset_name: str
    has_documents: bool  # a run may outlive its dataset, or ship without it
    runs: list[RunInfo]  # of this dataset, newest first, without the runs of sweeps
    run_id: str | None
    missing: str | None  # says what the link names and the workspace lacks
    stored_runs: int  # in the whole workspace, when `runs` was read

    def catch_up(self) -> None:
        """After reading the queue: a job that has ended since would be in neither list."""
        if len(Workspace().runs()) != self.stored_runs:
            st.rerun()

    def require(self) -> None:
        if self.missing:
            raise MissingError(self.missing)

    @property
    def dataset(self) -> Dataset:
        return store.dataset(self.dataset_id)

    @property
    def sample(self) -> Sample | None:
        return SAMPLES.get(self.dataset_id)

    @property
    def run(self) -> Run:
        assert self.run_id
        return store.run(self.run_id)

    @property
    def colours(self) -> Mapping[str, str]:
        return label_colours(self.run.info.labels)

    def other_models(self) -> list[RunInfo]:
        """The newest run of each model besides the selected one's."""
        newest = {run.model: run for run in reversed(self.runs)}
        return [run for model, run in newest.items() if model != self.run.info.model]


def pick(
    with_run: bool = True,
    suits: Callable[[RunInfo], bool] = lambda _: True,
    prefers: str | None = None,
    first: str = "reviews",
) -> Selection:
    """Draw the pickers. A page that the shared run does not suit shows another, for itself.

    So does one that `prefers` a model with a shipped run, until the user picks a run. `first` is
    the kind of sample for a visit that starts on this page.
    """
    workspace = Workspace()
    stored, all_runs = {info.id: info for info in workspace.datasets()}, workspace.runs()
    home = partial(workspace.home_of, datasets=list(stored.values()))

    own = {key: info.name for key, info in stored.items() if key not in SAMPLES}
    names = own | {key: stored[key].name for key in SAMPLES if key in stored}
    names |= {home(run): run.dataset.name for run in all_runs if home(run) not in stored}
    wanted = next((run for run in all_runs if run.id == state.get("run")), None)
    dataset_id = state.get("dataset") or (home(wanted) if wanted else readers_sample(first))
    digest = stored[dataset_id].hash if dataset_id in stored else None

    def belongs(run: RunInfo) -> bool:
        return run.dataset.hash == digest if digest else home(run) == dataset_id

    runs = [run for run in all_runs if belongs(run) and (not run.sweep or run is wanted)]
    suitable = [run for run in runs if suits(run)]
    shown = wanted if wanted in suitable else _stand_in(suitable, dataset_id)
    preferred = next((run for run in suitable if run.id == f"{dataset_id}-{prefers}"), None)
    missing = None
    if dataset_id not in names:
        missing = Phrase(
            "The dataset {id!r} is not in this workspace. Pick another above.", id=dataset_id
        )
    elif with_run and state.get("run") and wanted not in runs:
        missing = Phrase(
            "The run {id!r} is not in this workspace. Pick another above.", id=state.get("run")
        )
        shown = None
    state.put(
        dataset=dataset_id, run=state.get("run") or (shown.id if shown and with_run else None)
    )
    if (
        preferred
        and state.get("run") == f"{dataset_id}-{DEFAULT_MODEL}"
        and not state.get("chosen")
    ):
        shown = preferred

    def choose(run_id: str) -> None:
        state.open_run(run_id)
        state.put(chosen=1 if prefers else None)

    def caption(key: str, name: str) -> str:
        if key in CATALOGUE and key not in stored:
            return tr("{dataset} (not fetched)", dataset=name)
        if key not in stored:
            return tr("{dataset} (no documents)", dataset=name)
        info = stored[key]
        return (
            titled(joined([f"v{info.version}", info.base_name], " · "), info.change)
            if info.change
            else name
        )

    captions = {key: caption(key, name) for key, name in names.items()}
    _picker(
        Phrase("Dataset"), tr("Choose a dataset"), captions, dataset_id, state.open_dataset, 200
    )
    if with_run:
        _picker(
            Phrase("Run"),
            tr("Choose a run") if suitable else tr("No run yet"),
            {run.id: run_caption(run) for run in suitable},
            shown.id if shown else None,
            choose,
            290,
        )
    state.set_subject(shown.byline if shown and with_run else names.get(dataset_id, ""))
    return Selection(
        dataset_id,
        names.get(dataset_id, dataset_id),
        dataset_id in stored,
        runs,
        shown.id if shown else None,
        missing,
        len(all_runs),
    )


def _stand_in(runs: list[RunInfo], dataset_id: str) -> RunInfo | None:
    """The run to show where none that suits is selected. Once shown, no newer one displaces it."""
    before: set[str] = st.session_state.setdefault(f"stand_ins_for_{state.get('run')}", set())
    usual = f"{dataset_id}-{DEFAULT_MODEL}"
    chosen = min(
        runs,
        key=lambda run: (run.id not in before, run.id != usual, run.model == BASELINE),
        default=None,
    )
    if chosen and state.get("run"):  # otherwise it becomes the selected run
        before.add(chosen.id)
    return chosen


def follow_language(selection: Selection, text: str) -> None:
    """Change to the sample in the language of most of `text`: this one could only guess."""
    if switched := _open_twin(selection.dataset_id, language_of(text)):
        actions.tell(
            tr(
                "Switched to {name}, since most of this text is in its script. The dataset picker "
                "switches back.",
                name=shown_name(switched, SAMPLES[switched].name),
            )
        )


def _open_twin(dataset_id: str, language: str | None) -> str | None:
    """Returns the sample of the same kind in `language`, if there was a change to it."""
    sample = SAMPLES.get(dataset_id)
    if not sample or language == sample.language or language not in SAMPLE_LANGUAGES:
        return None
    suited, run_id = sample_id(sample.kind, language), state.get("run")
    twin = run_id.replace(dataset_id, suited)
    state.open_dataset(suited, twin if twin != run_id else None)
    return suited


def _change_language(code: str) -> None:
    """The examples change with the words, unless the user has a text or a run of their own open."""
    dataset_id = state.get("dataset")
    state.put(lang=code)
    is_shipped = state.get("run", dataset_id).startswith(dataset_id)
    if is_shipped and not (state.get("text") or state.get("edited")):
        _open_twin(dataset_id, code)


def distinct(captions: Mapping[str, str]) -> dict[str, str]:
    """A select box tells its options apart by their captions, so equal ones get their id."""
    captions = {key: translated(caption) for key, caption in captions.items()}
    counts = Counter(captions.values())
    return {
        key: f"{caption} ({key[-4:]})" if counts[caption] > 1 else caption
        for key, caption in captions.items()
    }


def _picker(
    label: str,
    placeholder: str,
    captions: Mapping[str, str],
    value: str | None,
    changed: Callable[[str], None],
    width: int,
) -> None:
    options = distinct(captions)
    st.selectbox(
        translated(label),
        list(options),
        format_func=options.__getitem__,
        label_visibility="collapsed",
        placeholder=placeholder,
        width=round(width * 1.15) if state.presenting() else width,
        **widgets.controlled(f"{label}_picker", value if value in options else None, changed),
    )


def page_menu(at_end: bool = False) -> None:
    """Language, presentation and the link. `at_end` is for a row that nothing else fills."""
    if at_end:
        st.space("stretch")
    with st.popover(
        "", icon=":material/translate:", help=tr("Language, presenting and links"), key="page_menu"
    ):
        st.segmented_control(
            tr("Language"),
            languages(),
            format_func=own_name,
            required=True,
            label_visibility="collapsed",
            **widgets.controlled("lang_widget", current_language(), _change_language),
        )
        widgets.toggle(tr("Presentation: larger labels, fewer words"), "present")
        if st.button(
            tr("Make a link to this view"), help=tr("The link includes any text that you typed.")
        ):
            with plain.reporting():
                copyable(state.link(), "link_to_copy")
