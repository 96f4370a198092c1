"""On a puzzle, a change to the graph trains the run again, and its accuracy joins a curve."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

import plotly.graph_objects as go
import streamlit as st

from textgraph_core.builders import builder_of
from textgraph_core.builders.builder import Reach
from textgraph_core.builders.settings import MAX_REACH
from textgraph_core.figures import counted
from textgraph_core.pictures.colours import ACCENT, GREY
from textgraph_core.runs.records import Value
from textgraph_core.runs.run import Run
from textgraph_core.trainers.trials import Trials
from textgraph_core.translation import sentences, tr, translated
from textgraph_core.translation.terms import setting_name
from textgraph_ui import charts, plain, reader, state, widgets
from textgraph_ui.document import graph_choice
from textgraph_ui.selection import Selection

ROUNDS, USUAL_K = (1, 2, 3, 4), 3
SWEPT = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20)
NO_EDGES: dict[str, Value] = {"edges": "none"}
POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Puzzle:
    task: str
    trials: Trials
    reach: Reach
    changes: dict[str, Value]  # the settings that the controls ask for

    @staticmethod
    def of(selection: Selection) -> "Puzzle | None":
        """None unless a puzzle is selected, with a run whose graph has a window or k."""
        sample, base = selection.sample, selection.run
        is_alone = base.predictor is base.predictor.lead
        if not (sample and sample.task and is_alone):
            return None
        if graph_choice.own_kind(base.predictor.lead) == graph_choice.OWN:
            return None
        choice, own = graph_choice.explained(base.predictor.lead), base.info.settings
        changes: dict[str, Value] = {
            "graph": choice.kind,
            "directed": state.get_flag("directed", bool(own["directed"])),
        }
        reach = builder_of(choice.kind).reach
        assert reach
        # An automatic k would differ from text to text, and so have no place on the curve.
        value = choice.reach or int(own[reach.setting]) or USUAL_K
        changes[reach.setting] = min(max(value, reach.lowest), MAX_REACH)
        if "steps" in own and (rounds := state.get_number("rounds")) in ROUNDS:
            changes["steps"] = int(rounds or 0)
        kept: dict[str, Trials] = st.session_state.setdefault("trials", {})
        trials = kept.setdefault(base.info.id, Trials(base, selection.dataset))
        return Puzzle(sample.task, trials, reach, changes)

    @cached_property
    def trained(self) -> Run | None:
        """Asked once, so that one page does not show two runs."""
        return self.trials.get(self.changes)

    def controls(self) -> None:
        own = self.trials.base.info.settings
        widgets.toggle(tr("Directed"), "directed", bool(own["directed"]))
        if "steps" in own:
            rounds = sorted({*ROUNDS, int(own["steps"])})
            captions = {str(n): str(n) for n in rounds} | {"1": counted(1, "round")}
            widgets.switch("rounds", captions, str(own["steps"]))

    def curve(self) -> None:
        if state.get_flag("no_edges"):
            self.trials.get(NO_EDGES)
        progress = self.trials.progress
        with st.container(border=True, key="curve"):
            headline = plain.line(plain.bold(self._headline()))
            st.html(
                plain.small(
                    sentences(tr("A generated puzzle: twin texts have the same words."), self.task)
                )
                + headline
            )
            charts.show(
                self._figure(),
                170,
                "puzzle_curve",
                tr("Validation accuracy by {setting}", setting=setting_name(self.reach.setting)),
            )
            with widgets.row(gap="xsmall"):
                st.button(
                    tr("Try each {setting}", setting=setting_name(self.reach.setting)),
                    on_click=self._sweep,
                )
                if progress[1] or self.trained is None:
                    reader.fragment(_watch, POLL_SECONDS)(self.trials, progress)
        # The first training would spend a second on this import, and the page is drawn already.
        import_module("sklearn.utils.extmath")

    def _at(self, value: int) -> dict[str, Value]:
        return {**self.changes, self.reach.setting: value}

    def _sweep(self) -> None:
        for value in reversed(SWEPT):
            if value >= self.reach.lowest:
                self.trials.get(self._at(value))

    def _headline(self) -> str:
        if self.trained is None:
            return tr("Training on this graph…")
        return tr("Trained on this graph: {accuracy:.0%} right", accuracy=_accuracy(self.trained))

    def _figure(self) -> go.Figure:
        name, values = (
            translated(setting_name(self.reach.setting)),
            range(self.reach.lowest, MAX_REACH + 1),
        )
        runs = {value: run for value in values if (run := self.trials.finished(self._at(value)))}
        points = go.Scatter(
            x=list(runs),
            y=[_accuracy(run) for run in runs.values()],
            mode="lines+markers",
            line_color=ACCENT,
            marker_size=[15 if run is self.trained else 8 for run in runs.values()],
            hovertemplate=f"{name} %{{x}}: %{{y:.0%}}<extra></extra>",
        )
        axes = {
            "xaxis": {"title": name, "range": [0, MAX_REACH + 1], "title_standoff": 2},
            "yaxis": {"title": tr("Validation"), "range": [0.38, 1.06], "tickformat": ".0%"},
        }
        figure, bag = go.Figure(points, axes), self.trials.finished(NO_EDGES)
        return figure.add_hline(
            _accuracy(bag) if bag else 0.5,
            line={"color": GREY, "dash": "dot"},
            annotation_text=tr("no edges: {accuracy:.0%}", accuracy=_accuracy(bag))
            if bag
            else tr("chance"),
            annotation_position="bottom right",
        )


def _accuracy(run: Run) -> float:
    assert run.info.validation
    return run.info.validation.accuracy


def _watch(trials: Trials, drawn: tuple[int, int]) -> None:
    # With none to come, the run was finished while the page was being drawn.
    if trials.progress != drawn or not drawn[1]:
        st.rerun()
    plain.caption(tr("{count} to train…", count=drawn[1]))
