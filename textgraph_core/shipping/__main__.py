"""Builds what pretrained/ lacks, with a network. To rebuild something, delete its folder first."""

from textgraph_core.data.loading import load_dataset
from textgraph_core.data.samples import SAMPLES
from textgraph_core.features.vector_sources import minilm_vectors
from textgraph_core.features.vectors import VECTOR_FILES
from textgraph_core.paths import COMPACT_VECTORS, SHARED_VECTORS, SHIPPED
from textgraph_core.runs.workspace import Workspace
from textgraph_core.shipping.datasets import sample_dataset
from textgraph_core.shipping.minilm import compact_table, reduced_table
from textgraph_core.shipping.plan import planned_runs
from textgraph_core.trainers.training import train

for folder, table in ((SHARED_VECTORS, reduced_table), (COMPACT_VECTORS, compact_table)):
    if not folder.exists():
        vectors = table()
        folder.mkdir(parents=True)
        vectors.save(folder)
target = Workspace(SHIPPED)
for sample_id in SAMPLES:
    if not target.has("dataset", sample_id):
        sample_dataset(sample_id).save(target.folder("dataset", sample_id))
for dataset_id, run_id, request in planned_runs():
    if target.has("run", run_id):
        continue
    run = train(load_dataset(dataset_id), request, run_id=run_id)
    target.add_run(run)
    if run.predictor.lead.vectors is minilm_vectors():
        for name in VECTOR_FILES:
            (target.folder("run", run_id) / "member-00" / name).unlink()
    print(run_id, run.info.test and f"{run.info.test.accuracy:.1%}")
for path in SHIPPED.rglob("*"):  # a workspace is private, but these are for every user
    path.chmod(0o755 if path.is_dir() else 0o644)
