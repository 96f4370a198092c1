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
    (_, oldest), (_, newest) = supported.OLDEST_PYTHON, supported.NEWEST_PYTHON
    assert PROJECT["requires-python"] == f">=3.{oldest},<3.{newest + 1}"


@pytest.mark.parametrize(
    ("computer", "words"),
    [
        (((3, 11), "Linux", "aarch64", ""), ""),
        (((3, 14), "Darwin", "arm64", "14.0"), ""),
        (((3, 12), "Windows", "AMD64", ""), ""),
        (((3, 9), "Linux", "x86_64", ""), "3.11 to 3.14, and this is 3.9"),
        (((3, 15), "Linux", "x86_64", ""), "3.11 to 3.14, and this is 3.15"),
        (((3, 12), "Darwin", "x86_64", "15.1"), "Apple silicon"),
        (((3, 12), "Darwin", "arm64", "13.6.1"), "macOS 14 or later, and this is 13.6.1"),
        (((3, 12), "Windows", "ARM64", ""), "x86-64"),
    ],
)
def test_make_names_what_torch_cannot_be_installed_on(computer, words):
    found = supported.obstacle(*computer)
    assert words in found
    assert bool(found) == bool(words)
