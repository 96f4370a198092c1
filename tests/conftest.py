import functools
import os

import pytest
from hypothesis import HealthCheck, settings

from tests import support
from textgraph_core.process import own_process

# Tiny tensors gain nothing from threads, and tests run side by side.
os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def tuned_process():
    with own_process():
        yield


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    from textgraph_core import Workspace

    monkeypatch.setenv("TEXTGRAPH_HOME", str(tmp_path / "workspace"))
    return Workspace()


@pytest.fixture(scope="session")
def toy():
    return support.dataset_of(support.toy_rows())


@pytest.fixture(scope="session")
def trained(toy):
    """A run on the toy dataset, trained once for each model and settings."""
    from textgraph_core import Request, train

    @functools.cache
    def run_of(model, **chosen):
        return train(toy, Request(model=model, settings={"epochs": 8, **chosen}, device="cpu"))

    return run_of


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return support.save_tiny_encoder(tmp_path_factory.mktemp("encoders") / "tiny")


@pytest.fixture
def shared_data():
    if not support.SHARED_DATA.is_dir():
        pytest.skip("the public data is not in ../shared/data")
    return support.SHARED_DATA
