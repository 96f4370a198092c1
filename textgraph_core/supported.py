"""Whether the libraries can be installed here. `make` asks first, as pip would fail with no hint.

It must run on any Python 3, with nothing installed.
"""

import platform
import shutil
import sys

PYTHON = (3, 14)  # for a later one, CleverCSV has no wheel
OLDEST_MACOS = 14


def obstacle(python: "tuple[int, int]", system: str, machine: str, macos: str, has_cc: bool) -> str:
    if python < PYTHON or (python > PYTHON and not has_cc):
        return (
            "TextGraph Lab needs Python 3.14, or a later one and a C compiler. This is {}.{}. "
            "Delete any .venv, and name another: `make run PYTHON=python3.14`.".format(*python)
        )
    if system == "Darwin" and machine != "arm64":
        return (
            "On a Mac, torch needs Apple silicon and a Python that is built for it, not for Intel."
        )
    if system == "Darwin" and int(macos.partition(".")[0]) < OLDEST_MACOS:
        return f"torch needs macOS {OLDEST_MACOS} or later, and this is {macos}."
    if system == "Windows" and machine != "AMD64":
        return "On Windows, TextGraph Lab needs a Python that is built for x86-64."
    return ""


if __name__ == "__main__":
    # On Windows, `platform.machine` names the processor, even under an x86-64 Python.
    built_for = "AMD64" if "AMD64" in sys.version else platform.machine()
    computer = (platform.system(), built_for, platform.mac_ver()[0])
    found = obstacle(sys.version_info[:2], *computer, has_cc=bool(shutil.which("cc")))
    sys.exit(found or None)
