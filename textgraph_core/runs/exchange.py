"""A run as one zip file, for another copy of the app."""

import io
import re
import zipfile
from pathlib import PurePosixPath

from textgraph_core.data.dataset import Dataset
from textgraph_core.data.formats.archives import zip_files
from textgraph_core.errors import TextGraphError
from textgraph_core.runs.records import new_id
from textgraph_core.runs.run import EXAMPLES, Run, files_of, read_info
from textgraph_core.runs.workspace import Workspace
from textgraph_core.storage import scratch_in

# Only these names are ever unpacked, so an archive cannot write anywhere else.
_ALLOWED = re.compile(r"(run(/member-\d\d)?|dataset)/[a-z]+\.(json|parquet|safetensors)")


def export_run(workspace: Workspace, run_id: str, *, with_documents: bool = False) -> bytes:
    folder = workspace.find("run", run_id)
    info = read_info(folder)
    files = {f"run/{name}": path for name, path in files_of(folder, info).items()}
    if with_documents:
        home = workspace.find("dataset", workspace.home_of(info, workspace.datasets()))
        files |= {f"dataset/{path.name}": path for path in sorted(home.iterdir())}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("README.txt", "A TextGraph Lab run. Import this file on the Train page.\n")
        for name, path in files.items():
            if _ALLOWED.fullmatch(name) and (with_documents or path.name != EXAMPLES):
                archive.write(path, name)
    return buffer.getvalue()


def import_run(workspace: Workspace, content: bytes, name: str) -> Run:
    """Check an exported run by loading it, then store it under a new id."""
    files = zip_files(content, name)
    if PurePosixPath("run/run.json") not in files:
        raise TextGraphError("{name} is not a run exported from TextGraph Lab.", name=name)
    with scratch_in(workspace.root) as scratch:
        for inner, data in files.items():
            if _ALLOWED.fullmatch(str(inner)):
                target = scratch / inner
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(data)
        run = Run.load(scratch / "run")
        if (scratch / "dataset").is_dir():
            sent = Dataset.load(scratch / "dataset")
            # Made anew, so that its id and hashes follow from its contents and not from its word.
            details = sent.info.model_dump(
                include={"credit", "notes", "text_columns", "label_column", "version"}
            )
            if sent.info.hash not in [info.hash for info in workspace.datasets()]:
                workspace.add_dataset(
                    Dataset.create(sent.info.name, sent.frame, sent.skipped, **details)
                )
    run.info = run.info.model_copy(update={"id": new_id(run.info.model), "sweep": None})
    workspace.add_run(run)
    return run
