import re
import tomllib

import pytest

from tests.support import ROOT
from textgraph_core import supported

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_each_lower_bound_is_the_version_that_is_tested():
    pinned = dict(re.findall(r"(\S+)==(\S+)", (ROOT / "requirements.txt").read_text()))
    bounds = dict(re.findall(r"([\w-]+)(?:\[\w+\])?>=([\d.]+)", " ".join(PROJECT["dependencies"])))
    assert bounds | {"pysocks": pinned["pysocks"]} == pinned


def test_pip_and_make_take_the_same_pythons():
    version = "{}.{}".format(*supported.PYTHON)
    assert PROJECT["requires-python"] == f">={version}"
    assert (ROOT / ".python-version").read_text().strip() == version


@pytest.mark.parametrize(
    ("computer", "words"),
    [
        (((3, 15), "Linux", "aarch64", "", True), ""),
        (((3, 14), "Darwin", "arm64", "14.0", True), ""),
        (((3, 14), "Windows", "AMD64", "", False), ""),
        (((3, 13), "Linux", "x86_64", "", True), "This is 3.13"),
        (((3, 15), "Linux", "x86_64", "", False), "a C compiler. This is 3.15"),
        (((3, 14), "Darwin", "x86_64", "15.1", True), "Apple silicon"),
        (((3, 14), "Darwin", "arm64", "13.6.1", True), "macOS 14 or later, and this is 13.6.1"),
        (((3, 14), "Windows", "ARM64", "", False), "x86-64"),
    ],
)
def test_make_names_what_it_cannot_be_installed_on(computer, words):
    found = supported.obstacle(*computer)
    assert words in found
    assert bool(found) == bool(words)
