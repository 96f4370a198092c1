"""Label Studio's JSON export, in which the label lies deep inside each task."""

from typing import Any


def with_plain_labels(record: dict[str, Any]) -> dict[str, Any]:
    """A task as its own fields and its `label`. Where annotators differ, it has several."""
    annotations = record.get("annotations")
    if not (isinstance(annotations, list) and isinstance(record.get("data"), dict)):
        return record
    choices = (
        choice
        for annotation in annotations
        if isinstance(annotation, dict) and not annotation.get("was_cancelled")
        for result in annotation.get("result", [])
        for choice in result.get("value", {}).get("choices", [])
    )
    return {"id": record.get("id"), **record["data"], "label": list(dict.fromkeys(choices))}
