"""`textgraph sweep`"""

import json
from argparse import Namespace

from tqdm import tqdm

from textgraph_core.analysis.comparison import graph_verdict
from textgraph_core.commands.shared import Result, dataset_from, request_from
from textgraph_core.errors import TextGraphError
from textgraph_core.models import model_class
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.jobs import JobQueue
from textgraph_core.trainers.sweeps import parse_values, queue_sweep, sweep_results, usual_values
from textgraph_core.trainers.worker import run_job


def run(arguments: Namespace) -> Result:
    setting = arguments.over.replace("-", "_")
    options = model_class(arguments.model).Settings.options()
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
    queue.workspace.add_dataset(dataset)
    sweep = queue_sweep(
        queue, dataset.info.id, request_from(arguments), setting, values, arguments.seeds
    )
    try:
        for cell in tqdm(sweep.cells, desc="Sweep", unit="run", leave=False):
            run_job(queue, cell.run)
            if job := queue.read(cell.run):
                raise TextGraphError(f"{job.request.name} failed. {job.message}")
    finally:  # or the app would later train what is left, unasked
        for cell in sweep.cells:
            queue.stop(cell.run)

    results = sweep_results(sweep, queue.workspace.runs())
    conclusion = f"Best on validation: {setting} {results.best}."
    if sweep.is_graph_test and arguments.seeds > 1 and results.runs.test.notna().all():
        conclusion = graph_verdict(results.runs)
    result = {
        "sweep": sweep.id,
        "best": results.best,
        "conclusion": conclusion,
        "summary": json.loads(results.summary.reset_index().to_json(orient="records")),
        "runs": json.loads(results.runs.to_json(orient="records")),
    }
    return result, f"{results.summary.round(4).to_string()}\n{conclusion}"
