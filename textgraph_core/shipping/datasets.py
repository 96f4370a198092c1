"""The samples, made anew from their files or their patterns."""

from textgraph_core.data.assembling import assemble
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.reading import read_table
from textgraph_core.data.samples import SAMPLES, generating, sample_file
from textgraph_core.data.table import ReadOptions


def sample_dataset(sample_id: str) -> Dataset:
    sample, options = SAMPLES[sample_id], ReadOptions()
    if not sample.is_generated:
        table = read_table(sample_file(sample_id), options)
        return assemble(table, sample.name, options, id=sample_id, credit=sample.credit)
    frame = (
        generating.puzzle(sample.kind, sample.language)
        if sample.task
        else generating.reviews(sample.language)
    )
    return Dataset.create(sample.name, frame, id=sample_id, credit=sample.credit)
