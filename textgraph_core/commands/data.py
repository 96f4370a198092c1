"""`textgraph data`"""

from argparse import Namespace

from textgraph_core.commands.shared import Result, dataset_from, output_path
from textgraph_core.data.dataset_file import dataset_file
from textgraph_core.data.health import findings
from textgraph_core.storage import replacing


def run(arguments: Namespace) -> Result:
    dataset = dataset_from(arguments)
    if output := output_path(arguments):
        with replacing(output) as scratch:
            scratch.write_bytes(dataset_file(dataset, output.suffix.lower()))
    info, labels, found = dataset.info, dataset.label_counts(), findings(dataset)
    splits = dataset.frame.split.value_counts().to_dict()
    reasons = dataset.skipped.reason.value_counts().to_dict()
    result = {
        "documents": info.documents,
        "labels": labels,
        "text_columns": info.text_columns,
        "label_column": info.label_column,
        "splits": splits,
        "skipped": len(dataset.skipped),
        "skipped_reasons": reasons,
        "notes": info.notes,
        "findings": {finding.title: len(finding.rows) for finding in found},
        "hash": info.hash,
    }
    lines = [
        f"{info.documents:,} documents: "
        + ", ".join(f"{count:,} {split}" for split, count in splits.items()),
        f"Text from {' + '.join(info.text_columns)}; labels from "
        f"{info.label_column or 'no column'}",
        *(f"{count:>9,}  {label}" for label, count in labels.items()),
        *(f"Skipped {count:,}: {reason}" for reason, count in reasons.items()),
        *info.notes,
        *(f"{finding.title} ({len(finding.rows):,}). {finding.detail}" for finding in found),
    ]
    return result, "\n".join(lines)
