"""The three sources of word vectors, and the default choice between them."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open

from textgraph_core.arrays import Floats
from textgraph_core.errors import TextGraphError
from textgraph_core.features import BUILT_IN_VECTORS
from textgraph_core.features.vector_files import file_vectors
from textgraph_core.features.vectors import WordVectors
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.statistics import neighbour_pmi, unit_rows
from textgraph_core.text.vocabulary import Vocabulary, default_min_documents

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
MINILM_WIDTH = 256
CORPUS_WIDTH = 128
MIN_COVERAGE = 0.9


class HubUnreachableError(TextGraphError):
    pass


def choose_vectors(
    source: str, train: Corpus, vocabulary: Vocabulary, notify: Callable[[str], None]
) -> WordVectors:
    """Vectors from `source`: a built-in one, or the path of a GloVe or word2vec text file."""
    if source not in BUILT_IN_VECTORS:
        if not Path(source).is_file():
            names = ", ".join(BUILT_IN_VECTORS)
            raise TextGraphError(f"vectors must be {names} or a file, not {source}.")
        return file_vectors(Path(source), vocabulary)
    if source == "minilm":
        return minilm_vectors()
    # Text that is mostly outside ASCII is not English. MiniLM would only spell it letter by letter.
    if source == "auto" and _share(vocabulary, [w.isascii() for w in vocabulary.words]) > 0.5:
        try:
            vectors = minilm_vectors()
        except HubUnreachableError as error:
            notify(f"{error} Word vectors are learned from the training texts instead.")
        else:
            if coverage(vectors, vocabulary) >= MIN_COVERAGE:
                return vectors
    return corpus_vectors(train)


def coverage(vectors: WordVectors, vocabulary: Vocabulary) -> float:
    """The share of the training documents' words that have a vector."""
    return _share(vocabulary, [bool(rows) for rows in vectors.rows_of(vocabulary.words)])


@cache
def minilm_vectors() -> WordVectors:
    """MiniLM's input table of word pieces, reduced by PCA. The encoder is never run."""
    pieces = _hub_file("vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")
    with safe_open(_hub_file("model.safetensors"), framework="numpy") as weights:
        table = weights.get_tensor("embeddings.word_embeddings.weight")
    kept = [place for place, piece in enumerate(pieces) if not piece.startswith("[unused")]
    reduced = _principal_components(table[kept], MINILM_WIDTH)
    return WordVectors.pack("minilm", [pieces[place] for place in kept], reduced, pieces=True)


def corpus_vectors(train: Corpus) -> WordVectors:
    """Positive PMI of nearby words in the training split, reduced by a randomised SVD.

    Chinese is taken by character: most of its words are rare, but their characters are not.
    """
    from sklearn.utils.extmath import randomized_svd

    parts = train.in_parts()
    vocabulary = Vocabulary.fit(parts, default_min_documents(parts))
    pmi = neighbour_pmi(vocabulary.encode(parts), len(vocabulary), window=10)[1:]
    left, strengths, _ = randomized_svd(
        pmi, min(CORPUS_WIDTH, pmi.shape[0]), n_oversamples=0, n_iter=3, random_state=0
    )
    table = left * np.sqrt(strengths)  # U √Σ
    table[np.diff(pmi.indptr) == 0] = 0
    return WordVectors.pack("corpus", vocabulary.words[1:], unit_rows(table), pieces=True)


def _share(vocabulary: Vocabulary, chosen: list[bool]) -> float:
    return float(np.average(chosen, weights=vocabulary.document_frequency))


def _principal_components(table: Floats, width: int) -> Floats:
    centred = table - table.mean(axis=0)
    _, directions = np.linalg.eigh(centred.T @ centred)
    return centred @ directions[:, ::-1][:, :width]


def _hub_file(name: str) -> Path:
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(MINILM, name, revision=MINILM_REVISION)
    if isinstance(cached, str):
        return Path(cached)
    try:
        # The download retries for minutes; one short request tells at once whether it can work.
        url = hub.hf_hub_url(MINILM, name, revision=MINILM_REVISION)
        hub.get_hf_file_metadata(url, timeout=4)
        return Path(hub.hf_hub_download(MINILM, name, revision=MINILM_REVISION))
    except Exception as error:  # the client's errors share no narrower base
        raise HubUnreachableError("The model hub, huggingface.co, cannot be reached.") from error
