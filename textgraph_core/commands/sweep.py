"""`textgraph sweep`"""

import json
from argparse import Namespace
from dataclasses import asdict

from tqdm import tqdm

from textgraph_core.analysis.sweep_conclusions import best_value, graph_test
from textgraph_core.commands.shared import Result, dataset_from, request_from
from textgraph_core.errors import TextGraphError
from textgraph_core.models import entry_of
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.jobs import JobQueue
from textgraph_core.trainers.sweeps import parse_values, queue_sweep, sweep_results, usual_values
from textgraph_core.trainers.worker import run_job


def run(arguments: Namespace) -> Result:
    setting = arguments.over.replace("-", "_")
    options = entry_of(arguments.model).settings.options()
    if setting not in options:
        raise TextGraphError(
            f"{arguments.model} has no setting {setting!r}. It has: {', '.join(options)}."
        )
    option = options[setting]
    values = (
        parse_values(option, " ".join(arguments.values))
        if arguments.values
        else usual_values(option)
    )
    dataset, queue = dataset_from(arguments), JobQueue(Workspace())
    queue.workspace.check_writable()
    queue.workspace.add_dataset(dataset)
    sweep = queue_sweep(
        queue, dataset.info.id, request_from(arguments), setting, values, arguments.seeds
    )
    try:
        for cell in tqdm(sweep.cells, desc="Sweep", unit="run", leave=False):
            run_job(queue, cell.run)
            if job := queue.read(cell.run):
                raise TextGraphError(f"{job.title} failed. {job.message}")
    finally:  # or the app would later train what is left, unasked
        for cell in sweep.cells:
            queue.stop(cell.run)

    results = sweep_results(sweep, queue.workspace.runs())
    if len(results.runs) < len(sweep.cells):
        raise TextGraphError("Some of the sweep's runs were stopped or deleted in the app.")
    result = {
        "sweep": sweep.id,
        "best": results.best[0],
        "tied": results.best[1:],
        "summary": json.loads(results.summary.reset_index().to_json(orient="records")),
        "runs": json.loads(results.runs.to_json(orient="records")),
    }
    if sweep.is_graph_test:
        tested = graph_test(sweep.runs, queue.workspace, dataset, sweep.model_name)
        gains = {control: asdict(gain) for control, gain in tested.gains.items()}
        result |= {"verdict": tested.verdict, "gains": gains}
        controls = entry_of(arguments.model).family.value
        conclusion = f"{tested.headline} {tested.evidence} {controls}"
    else:
        conclusion = best_value(sweep.runs, queue.workspace, dataset, sweep.model_name, setting)
    table = results.summary.round(4).to_string()
    return {**result, "conclusion": conclusion}, f"{table}\n{conclusion}"
