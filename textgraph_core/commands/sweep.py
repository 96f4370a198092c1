"""`textgraph sweep`"""

import json
from argparse import Namespace
from dataclasses import asdict

from textgraph_core.commands.shared import Result, dataset_from, output_path, request_from
from textgraph_core.reports.sweep import SUFFIXES, sweep
from textgraph_core.trainers.sweeps import option_of, parse_values


def run(arguments: Namespace) -> Result:
    option, output = option_of(arguments.model, arguments.over), output_path(arguments, SUFFIXES)
    outcome = sweep(
        dataset_from(arguments),
        request_from(arguments),
        over=option.name,
        values=arguments.values and parse_values(option, " ".join(arguments.values)),
        seeds=arguments.seeds,
    )
    if output:
        outcome.save(output)
    result = {
        "sweep": outcome.sweep.id,
        "best": outcome.best[0],
        "tied": outcome.best[1:],
        "summary": json.loads(outcome.summary.reset_index().to_json(orient="records")),
        "runs": json.loads(outcome.runs.to_json(orient="records")),
        "conclusion": outcome.conclusion,
    }
    if tested := outcome.tested:
        gains = {control: asdict(gain) for control, gain in tested.gains.items()}
        result |= {"verdict": tested.verdict, "gains": gains}
    return result, repr(outcome)
