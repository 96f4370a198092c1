"""Finding a text's nearest training documents by the words that they share."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from textgraph_core.arrays import Ints
from textgraph_core.data.dataset import Dataset
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.statistics import tfidf_matrix
from textgraph_core.text.vocabulary import Vocabulary

BLOCK_TEXTS = 256


@dataclass(frozen=True, eq=False)
class TrainingIndex:
    rows: Ints  # (M,) the dataset's training rows
    vocabulary: Vocabulary
    tfidf: sparse.csr_array  # (M, N)
    by_word: sparse.csr_array  # its transpose

    @staticmethod
    def of(dataset: Dataset) -> "TrainingIndex":
        rows = dataset.rows("train")
        corpus = Corpus.from_texts(dataset.frame.text.iloc[rows].tolist())
        vocabulary = Vocabulary.fit(corpus, min_documents=1)
        tfidf = tfidf_matrix(
            vocabulary.encode(corpus).known_counts(len(vocabulary)), vocabulary.idf
        )
        return TrainingIndex(rows, vocabulary, tfidf, tfidf.T.tocsr())

    def nearest(self, texts: list[str], count: int) -> pd.DataFrame:
        """Columns text (a place in `texts`), row and similarity (a cosine), nearest first."""
        documents = self.vocabulary.encode(Corpus.from_texts(texts))
        # Unknown words count towards a text's length, or one shared word could make a perfect
        # match.
        own = tfidf_matrix(documents.counts(), documents.idf)
        queries = sparse.csr_array(
            (own.data, documents.word_ids[own.indices], own.indptr),
            (len(texts), len(self.vocabulary)),
        )
        found = []
        for start in range(0, len(texts), BLOCK_TEXTS):
            for place, cosines in enumerate(
                (queries[start : start + BLOCK_TEXTS] @ self.by_word).toarray(), start
            ):
                best = np.argpartition(-cosines, min(count, len(cosines) - 1))[:count]
                found += [
                    (place, self.rows[i], cosines[i])
                    for i in best[np.argsort(-cosines[best])]
                    if cosines[i]
                ]
        return pd.DataFrame(found, columns=["text", "row", "similarity"]).astype(
            {"text": int, "row": int}
        )
