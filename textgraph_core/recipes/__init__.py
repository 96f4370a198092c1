"""Each model's settings, with two recipes for them: the tuned one, and its source's.

A class's defaults are the tuned recipe, and its PAPER is the source's. Every number that we tuned
is here, or acts only under a setting that PAPER turns off.
"""

from typing import Literal

# An ensemble whose members have different recipes is "mixed".
Recipe = Literal["tuned", "paper", "mixed"]
