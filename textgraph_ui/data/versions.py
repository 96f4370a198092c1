"""A dataset's versions: what changed in each, and what that did to the score."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from textgraph_core.analysis.version_effect import version_effect
from textgraph_core.data.records import DatasetInfo
from textgraph_core.runs.records import RunInfo
from textgraph_core.runs.run import read_probabilities
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import clauses, tr, translated
from textgraph_core.translation.terms import titled
from textgraph_ui import saving, state, store, tables
from textgraph_ui.selection import Selection


def show(selection: Selection) -> None:
    workspace = Workspace()
    family, runs = workspace.versions(selection.dataset.info), workspace.runs()
    numbers = {info.id: f"v{info.version}" for info in family}

    def effect(info: DatasetInfo) -> str:
        lines = (effect_of(run, info, family, runs) for run in _runs_on(info, runs))
        return next(filter(None, lines), "")

    table = pd.DataFrame(
        {
            tr("Version"): [
                numbers[info.id] + " ◂" * (info.id == selection.dataset_id) for info in family
            ],
            tr("From"): [numbers.get(info.parent or "", "") for info in family],
            tr("Documents"): [info.documents for info in family],
            tr("What changed"): [
                translated(info.change) or tr("As it was read.") for info in family
            ],
            tr("What it did"): [effect(info) for info in family],
        },
        index=list(numbers),
    )
    wide = {tr("What it did"): st.column_config.TextColumn(width=850)}
    if clicked := tables.clicked_row(table, "versions", column_config=wide):
        state.open_dataset(clicked)
        st.rerun()
    saving.table_file(
        table,
        "versions",
        tr(
            "Click a version to open it. Its effect shows once the same model is trained on it "
            "and on the one before; both are scored against the newer labels."
        ),
    )


def effect_of(
    run: RunInfo, version: DatasetInfo, datasets: Sequence[DatasetInfo], runs: Sequence[RunInfo]
) -> str | None:
    """Against the run with the same settings on the version before, if there is one."""
    parent = next((info for info in datasets if info.id == version.parent), None)
    alike = [
        other
        for other in (_runs_on(parent, runs) if parent else [])
        if (other.model, other.settings) == (run.model, run.settings)
    ]
    if not (parent and alike):
        return None
    before = min(alike, key=lambda other: other.seed != run.seed)
    effect = _effect(parent.id, before.id, version.id, run.id)
    return effect and translated(
        titled(clauses(run.title, f"v{parent.version} → v{version.version}"), effect)
    )


def _runs_on(dataset: DatasetInfo, runs: Sequence[RunInfo]) -> list[RunInfo]:
    return [run for run in runs if run.dataset.hash == dataset.hash and not run.sweep]


@store.cached(32)
def _effect(old: str, before: str, new: str, after: str) -> str | None:
    one, other = (read_probabilities(Workspace().find("run", run)) for run in (before, after))
    effect = version_effect(store.dataset(old), one, store.dataset(new), other)
    return effect.describe() if effect else None
