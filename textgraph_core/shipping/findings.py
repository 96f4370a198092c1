"""The measured figures that the lessons quote. `make edges` writes them."""

from functools import cache

from pydantic import BaseModel

from textgraph_core.paths import SHIPPED

FILE = SHIPPED / "findings.json"


class Findings(BaseModel):
    """TextING's accuracy in %, as the mean of `seeds` runs."""

    seeds: int
    # The default, on test: by dataset, then by "real", "none", "shuffled", "tfidf" or "no vectors".
    edges: dict[str, dict[str, float]]
    # The small one that ships with puzzle-distance, on validation: by window.
    windows: dict[int, float]


@cache
def findings() -> Findings:
    return Findings.model_validate_json(FILE.read_bytes())
