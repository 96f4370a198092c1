import threading

import pytest

from tests.support import wait_for
from textgraph_core import TextGraphError
from textgraph_core.trainers import trials as module
from textgraph_core.trainers.trials import Trials


def test_a_variant_keeps_the_runs_other_settings_and_is_stored_nowhere(trained, toy, workspace):
    base = trained("texting", width=8)
    trials = Trials(base, toy)
    assert trials.get({"window": 3, "directed": False}) is base
    run = wait_for(lambda: trials.get({"window": 5, "directed": False}))
    assert run.info.settings == base.info.settings | {"window": 5}
    assert trials.finished({"window": 5}) is run
    assert (trials.progress, workspace.root.exists()) == ((1, 0), False)


def test_the_latest_wish_is_trained_next(trained, toy, monkeypatch):
    started, may_end, order = threading.Event(), threading.Event(), []

    def train(_, request):
        order.append(request.settings["window"])
        started.set()
        return may_end.wait()

    monkeypatch.setattr(module, "train", train)
    trials = Trials(trained("texting"), toy)
    trials.get({"window": 2})
    started.wait()
    for window in (4, 5, 6, 4, 2):
        trials.get({"window": window})
    may_end.set()
    wait_for(lambda: trials.progress == (4, 0))
    assert order == [2, 4, 6, 5]


def test_a_failure_reaches_whoever_asks(trained, toy):
    trials = Trials(trained("texting"), toy)
    with pytest.raises(TextGraphError, match="window"):
        wait_for(lambda: trials.get({"window": 99}))
