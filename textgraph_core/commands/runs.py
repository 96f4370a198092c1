"""`textgraph runs`"""

from argparse import Namespace

import pandas as pd

from textgraph_core.commands.shared import Result
from textgraph_core.runs.workspace import Workspace


def run(_arguments: Namespace) -> Result:
    rows = [
        {
            "run": run.id,
            "name": run.name,
            "recipe": run.recipe,
            "dataset": run.dataset.id,
            "accuracy": run.test.accuracy if run.test else None,
            "caveats": " ".join(run.caveats()),
        }
        for run in Workspace().runs()
    ]
    return rows, pd.DataFrame(rows).round(4).to_string(index=False)
