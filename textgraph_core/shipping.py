"""Rebuilds pretrained/. It needs a network for R8 and for MiniLM's vectors."""

import shutil
import tempfile
from pathlib import Path

from textgraph_core.data import samples
from textgraph_core.data.assembling import assemble
from textgraph_core.data.loading import load_dataset
from textgraph_core.data.reading import read_table
from textgraph_core.data.table import ReadOptions
from textgraph_core.features.vector_sources import minilm_vectors
from textgraph_core.paths import SHIPPED
from textgraph_core.runs.records import Request
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.training import train

SAMPLE_MODELS = ("tfidf", "pdgcn", "textlevel", "texting")
R8_MODELS: tuple[str, ...] = ("pdgcn", "texting")


def rebuild() -> None:
    minilm_vectors()  # fails without the hub, where training would fall back on other vectors
    options = ReadOptions()
    plan = [(load_dataset("r8"), R8_MODELS)]
    with tempfile.TemporaryDirectory() as scratch:
        target = Workspace(Path(scratch))
        for sample_id, name in samples.NAMES.items():
            table = read_table(samples.sample_file(sample_id), options)
            dataset = assemble(table, name, options, id=sample_id, credit=samples.CREDIT)
            dataset.save(target.folder("dataset", sample_id))
            plan.append((dataset, SAMPLE_MODELS))
        for dataset, models in plan:
            for model in models:
                run = train(
                    dataset, Request(model=model, device="cpu"), run_id=f"{dataset.info.id}-{model}"
                )
                target.add_run(run)
                print(
                    run.info.id,
                    run.info.test and f"{run.info.test.accuracy:.1%}",
                    f"{run.info.size / 1e6:.1f} MB",
                )
        shutil.rmtree(SHIPPED, ignore_errors=True)
        shutil.copytree(scratch, SHIPPED, copy_function=shutil.copyfile)
        SHIPPED.chmod(0o755)


if __name__ == "__main__":
    rebuild()
