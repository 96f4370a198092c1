"""Whether torch can be installed here. `make` runs this first, as pip would fail with no hint.

It must run on any Python 3, with nothing installed.
"""

import platform
import sys

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
OLDEST_MACOS = 14


def obstacle(python: "tuple[int, int]", system: str, machine: str, macos: str) -> str:
    if not OLDEST_PYTHON <= python <= NEWEST_PYTHON:
        return (
            "TextGraph Lab needs Python 3.11 to 3.14, and this is {}.{}. "
            "Name another, as in `make run PYTHON=python3.13`.".format(*python)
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
    found = obstacle(sys.version_info[:2], platform.system(), built_for, platform.mac_ver()[0])
    sys.exit(found or None)
