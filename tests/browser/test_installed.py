"""The wheel, installed into a new virtual environment outside the checkout."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from playwright.sync_api import expect

from benchmarks import driver
from tests.support import ROOT


def install_wheel(folder):
    """The dependencies are borrowed from this environment; our own package is not."""
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    venv.create(folder / "env")
    paths = sysconfig.get_paths("venv", {"base": folder / "env", "platbase": folder / "env"})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder / "env",
        "install",
        "--no-deps",
        "--no-compile",
    ]
    subprocess.run([*install, *folder.glob("*.whl")], check=True, capture_output=True)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return str(scripts / "textgraph"), packages


def files_in(folder):
    return {path for path in folder.rglob("*") if "__pycache__" not in path.parts}


def test_the_installed_command_trains_and_starts_the_app(browser, tmp_path):
    textgraph, packages = install_wheel(tmp_path)
    installed, elsewhere = files_in(packages), tmp_path / "elsewhere"
    elsewhere.mkdir()
    train = [textgraph, "train", "sample-chinese", "--model", "pdgcn", "--no-calibrate", "--json"]
    result = json.loads(
        subprocess.run(train, cwd=elsewhere, check=True, capture_output=True).stdout
    )
    assert result["accuracy"] > 0.7

    with driver.server(tmp_path / "workspace", [textgraph, "app"], cwd=elsewhere) as address:
        app = driver.App(browser, address)
        app.open()
        assert app.edges() > 0
        assert app.graph.evaluate("(root) => root.panel.theme.accent") == "#5b3fd6"
        expect(app.page.get_by_role("button", name="Deploy")).to_have_count(0)
        app.open(f"train?run={result['run']}&model=window-gcn")
        app.page.locator(".st-key-start_training button").click()
        expect(app.page.locator(".st-key-run_card")).to_contain_text("Window-GCN")
        expect(app.page.locator(".st-key-run_card")).not_to_contain_text("as requested")
        app.open("?lang=zh")
        expect(app.graph.locator(".edge-count")).to_have_text("5 条边")
        assert all(url.startswith((address, "data:", "blob:")) for url in app.requests)
        app.page.close()
    assert files_in(packages) == installed
    assert files_in(elsewhere) == set()
