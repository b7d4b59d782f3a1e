"""Texts as counts of words and of runs of characters, and the weights that those get."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.preprocessing import normalize

from ..base.arrays import Ints

Texts = NDArray[np.object_]
Sparse = Any  # SciPy ships no annotations; this is a matrix of compressed rows.

# In scripts without spaces each character is a word, and so is each emoji.
_ALONE = r"\u0e00-\u0e7f\u2600-\u27bf\u3040-\u30ff\u3400-\u9fff\U0001f300-\U0001faff"
WORD = rf"[{_ALONE}]|[^\W{_ALONE}]+(?:['’][a-z]{{1,2}}\b)?"
# Of each text, so many characters are searched for words, and so many for runs.
MOST_CHARACTERS, MOST_SPELLED = 20_000, 1_000
RUN = 4
_PLACES = 2**21  # for the words, and as many again for the runs
_BLOCK_ROWS = 10_000


def term_counts(texts: Texts) -> Sparse:
    """Words and pairs of words, then runs of characters. Each is known by its hash, so nothing is fitted."""
    plain = {"n_features": _PLACES, "alternate_sign": False, "norm": None, "dtype": np.float32}
    words = HashingVectorizer(token_pattern=WORD, ngram_range=(1, 2), **plain)
    runs = HashingVectorizer(analyzer="char_wb", ngram_range=(RUN, RUN), **plain)
    blocks = np.array_split(texts, len(texts) // _BLOCK_ROWS + 1)
    counts = [
        [words.transform(cut(block, MOST_CHARACTERS)), runs.transform(cut(block, MOST_SPELLED))]
        for block in blocks
    ]
    return sparse.bmat(counts, "csr")


def word_counts(texts: Texts, longest: int = 1) -> tuple[Sparse, Texts]:
    """The counts of phrases of up to so many words, and the phrases."""
    counter = CountVectorizer(token_pattern=WORD, ngram_range=(1, longest), dtype=np.float32)
    try:
        return counter.fit_transform(cut(texts, MOST_CHARACTERS)), counter.get_feature_names_out()
    except ValueError:  # No text has a word.
        return sparse.csr_matrix((len(texts), 0), dtype=np.float32), np.array([], object)


def cut(texts: Texts, characters: int) -> list[str]:
    return [text[:characters] for text in texts]


def used_columns(matrix: Sparse, most: int, least_rows: int = 2) -> tuple[Ints, Ints]:
    """The columns that so many rows fill, or the `most` commonest of them, and each one's number of rows."""
    columns, rows = np.unique(matrix.indices, return_counts=True)
    kept = np.sort(np.argsort(-rows, kind="stable")[: min(most, np.count_nonzero(rows >= least_rows))])
    return columns[kept], rows[kept]


def picked(matrix: Sparse, columns: Ints) -> Sparse:
    """These columns, which are in order. Indexing would pay for each of the millions that are empty."""
    places = np.searchsorted(columns, matrix.indices)
    kept = np.append(columns, -1)[places] == matrix.indices
    starts = np.append(0, np.cumsum(kept))[matrix.indptr]
    return sparse.csr_matrix((matrix.data[kept], places[kept], starts), (matrix.shape[0], len(columns)))


class TermWeights:
    """TF-IDF, fitted to some rows' counts. Words and runs of characters make up equal parts of a row."""

    def __init__(self, counts: Sparse, most: int) -> None:
        self.columns, rows = used_columns(counts, most)
        self._rarity = (1 + np.log((1 + counts.shape[0]) / (1 + rows))).astype(np.float32)

    def __call__(self, counts: Sparse) -> Sparse:
        weights = picked(counts, self.columns)
        if not len(self.columns):
            return weights
        weights.data = (1 + np.log(weights.data)) * self._rarity[weights.indices]
        words = np.searchsorted(self.columns, _PLACES)
        parts = [normalize(part) for part in (weights[:, :words], weights[:, words:]) if part.shape[1]]
        return sparse.hstack(parts, "csr") * np.float32(len(parts) ** -0.5)
