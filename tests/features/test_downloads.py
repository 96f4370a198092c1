"""Models and datasets through mirrors and proxies."""

import hashlib
import os
import shutil
import threading
from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub import constants

from tests.mocks import COMMIT, Mirror, socks_proxy
from tests.support import serving
from textgraph_core import Request, TextGraphError, cli, train
from textgraph_core.data import downloading
from textgraph_core.features import encoder, hub
from textgraph_core.features.hub import Checkpoint


@pytest.fixture(autouse=True)
def use(tmp_path, monkeypatch):
    """Sets HF_ENDPOINT and any proxy. The client reads its variables once, so it is reset."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("HF_"):
            monkeypatch.delenv(name)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    for name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
        monkeypatch.setattr(constants, name, 10)

    def use(endpoint, proxy=None):
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(
            constants,
            "HUGGINGFACE_CO_URL_TEMPLATE",
            endpoint + "/{repo_id}/resolve/{revision}/{filename}",
        )
        if proxy:
            monkeypatch.setenv("ALL_PROXY", proxy)
        huggingface_hub.close_session()

    yield use
    huggingface_hub.close_session()


def model_from(_address, _folder, progress=lambda _: None):
    return Checkpoint.named("acme/tiny").fetched(progress).folder() / "model.safetensors"


def dataset_from(address, folder, progress=None):
    checksum = hashlib.sha256(Path(folder, "model.safetensors").read_bytes()).hexdigest()
    remote = downloading.Remote(f"{address}/model.safetensors", checksum)
    return downloading.download([remote], Path(constants.HF_HUB_CACHE), "It", progress)[0]


either = pytest.mark.parametrize("fetch", [model_from, dataset_from])


def test_a_slow_mirror_serves_an_encoder_and_a_run_says_how_to_get_it_again(
    use, tiny_encoder, toy, tmp_path
):
    folder = shutil.copytree(tiny_encoder, tmp_path / "served")
    (folder / "own.py").write_text("")
    with serving(folder, mirror := Mirror.that(delay=5.2)) as address:
        use(address)
        request = Request(
            model="gcn", settings={"encoder": "acme/tiny", "epochs": 1}, calibrate=False
        )
        run = train(toy, request)
        assert run.predictor.encoder.checkpoint == Checkpoint("acme/tiny", COMMIT)
        assert not [path for path in mirror.asked if path.endswith(".py")]

        asked = len(mirror.asked)
        train(toy, request)
        shutil.rmtree(constants.HF_HUB_CACHE)
        encoder._loaded.clear()
        with pytest.raises(TextGraphError, match=f"`textgraph encoder acme/tiny@{COMMIT}`"):
            run.predictor.predict(["a new text"])
        assert len(mirror.asked) == asked
        assert cli.main(["encoder", f"acme/tiny@{COMMIT}"]) == 0
    assert run.predictor.predict(["a new text"])[0] in run.info.labels


@either
def test_through_a_socks_proxy(use, tiny_encoder, fetch):
    with serving(tiny_encoder, Mirror.that()) as address, socks_proxy(address) as (proxy, hosts):
        use(address, f"socks5h://{proxy}")
        fetched = fetch(address, tiny_encoder)
    assert fetched.read_bytes() == Path(tiny_encoder, "model.safetensors").read_bytes()
    assert set(hosts) == {"127.0.0.1"}


@either
def test_a_failure_names_the_real_host_and_cause(use, tiny_encoder, fetch, tmp_path, monkeypatch):
    def message(address, proxy=None):
        use(address, proxy)
        with pytest.raises(TextGraphError) as failure:
            fetch(address, tiny_encoder)
        assert address.removeprefix("http://") in str(failure.value)
        return str(failure.value)

    class Forbidding(Mirror):
        def do_GET(self):
            self.send_error(403)

    with serving(tmp_path, Forbidding) as address, socks_proxy(address) as (proxy, _):
        assert "answered with status 403" in message(address)
    assert "refused" in message(address)
    for module in (downloading, hub):
        monkeypatch.setattr(module, "TIMEOUT_SECONDS", 0.2)
    with serving(tmp_path, Mirror.that(delay=1)) as silent:
        assert "gave no answer in time" in message(silent)
    through = message(address, f"socks5://me:secret@{proxy}")
    assert f"through the proxy socks5://{proxy}," in through
    assert "secret" not in through
    assert "checksum" not in through


@either
def test_stop_ends_a_stalled_download_and_leaves_no_half_model(use, tiny_encoder, fetch):
    def stop_once_stalled(_share):
        if mirror.asked[-1:] and mirror.asked[-1].endswith(".safetensors"):
            raise InterruptedError

    mirror = Mirror.that(stalled=threading.Event())
    with serving(tiny_encoder, mirror) as address:
        use(address)
        before = set(threading.enumerate())
        with pytest.raises(InterruptedError):  # while the server still says nothing
            fetch(address, tiny_encoder, stop_once_stalled)
        assert Checkpoint("acme/tiny").find() is None
        stalled, mirror.stalled = mirror.stalled, None
        stalled.set()
        assert fetch(address, tiny_encoder).stat().st_size > 10_000
        for thread in set(threading.enumerate()) - before:
            thread.join(10)
