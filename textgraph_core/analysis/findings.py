"""What the views over a whole dataset show.

On a large dataset each takes seconds. So its numbers, and no text, are kept in the workspace's
cache, and a worker that has nothing left to train works them out before anyone asks.
"""

from collections.abc import Callable, Iterator, Sequence
from io import BytesIO

import numpy as np
import pandas as pd

from textgraph_core.analysis import document_map, doubtful_labels, edge_worth, graph_sizes
from textgraph_core.analysis.error_signs import AGREED, SIGNS, all_agree, error_signs
from textgraph_core.analysis.predictions import beside_labels, held_out_predictions
from textgraph_core.analysis.similar import TrainingIndex
from textgraph_core.builders.own import file_version
from textgraph_core.data.dataset import Dataset
from textgraph_core.runs.run import Run
from textgraph_core.text.cache import Cache, key_of

# In characters. Above the second, preparing would keep the next job waiting for too long.
KEPT_FROM, PREPARED_UP_TO = 1_000_000, 50_000_000
REVISION = 1  # raise it when one of these analyses changes its results
_CACHE = Cache("findings", most_bytes=200_000_000)


def signs(
    run: Run,
    dataset: Dataset,
    others: Sequence[Run] = (),
    index_of: Callable[[Dataset], TrainingIndex] = TrainingIndex.of,
) -> pd.DataFrame:
    """`error_signs` of the run's errors."""
    errors = held_out_predictions(run, dataset).query("wrong")

    def work() -> pd.DataFrame:
        return error_signs(errors, run, dataset, index_of(dataset), others=())

    flags = _kept("signs", work, dataset, run, columns=list(SIGNS))
    return flags.assign(**{AGREED: all_agree(errors, others)})


def points(run: Run, dataset: Dataset) -> pd.DataFrame:
    """`document_map` of the run's held-out documents."""
    table = held_out_predictions(run, dataset)

    def work() -> pd.DataFrame:
        return document_map.document_map(run.predictor, table)[["x", "y"]]

    return _kept("map", work, dataset, run, columns=["x", "y"]).join(table)


def turned(run: Run, dataset: Dataset) -> pd.DataFrame:
    """`turned_by_edges` of the run's held-out documents."""
    table, labels = held_out_predictions(run, dataset), run.predictor.labels

    def work() -> pd.DataFrame:
        found = edge_worth.turned_by_edges(run.predictor, table)
        return found.assign(without=found.without.map(labels.index))[["without", "worth"]]

    found = _kept("edges", work, dataset, run, columns=["without", "worth"])
    return found.assign(without=np.array(labels)[found.without.to_numpy(int)]).join(table)


def cross_validated(dataset: Dataset) -> pd.DataFrame:
    def work() -> pd.DataFrame:
        return doubtful_labels.cross_validated(dataset)

    return _kept("folds", work, dataset, columns=dataset.trainable_labels())


def doubts(dataset: Dataset) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The training split's `cross_validated` probabilities, and its `doubtful_labels`."""
    probabilities, columns = cross_validated(dataset), ["doubt", "listed"]

    def work() -> pd.DataFrame:
        return doubtful_labels.doubtful_labels(probabilities, dataset)[columns]

    found = _kept("doubts", work, dataset, columns=columns)
    return probabilities, beside_labels(probabilities.loc[found.index], dataset).join(found)


def sizes(dataset: Dataset) -> pd.DataFrame:
    def work() -> pd.DataFrame:
        return graph_sizes.graph_sizes(dataset).reset_index(drop=True)

    return _kept("sizes", work, dataset, columns=graph_sizes.SIZES).set_axis(graph_sizes.GRAPHS)


def preparing(run: Run, dataset: Dataset) -> Iterator[object]:
    """It yields after each finding, so that it can be given up."""
    if not KEPT_FROM <= _characters(dataset) <= PREPARED_UP_TO or run.probabilities.empty:
        return
    yield signs(run, dataset)
    yield points(run, dataset)
    if edge_worth.has_edges(run.predictor):
        yield turned(run, dataset)
    yield doubts(dataset)
    yield sizes(dataset)


def _kept(
    name: str,
    work: Callable[[], pd.DataFrame],
    dataset: Dataset,
    run: Run | None = None,
    *,
    columns: Sequence[str],
) -> pd.DataFrame:
    """`work` gives these `columns`, whose names are not stored."""
    if _characters(dataset) < KEPT_FROM:
        return work()
    of_run = run and (run.info.id, run.info.created.isoformat(), file_version())
    key = key_of(REVISION, name, dataset.info.hash, of_run)
    if not (content := _CACHE.read([key]).get(key)):
        content = work().set_axis(list(map(str, range(len(columns)))), axis=1).to_parquet()
        _CACHE.write({key: content})
    return pd.read_parquet(BytesIO(content)).set_axis(pd.Index(columns, dtype=object), axis=1)


def _characters(dataset: Dataset) -> int:
    return int(dataset.frame.text.str.len().sum())
