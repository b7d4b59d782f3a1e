"""The words that set each class apart from the others."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse, stats
from scipy.special import xlogy

from ..base.arrays import Floats, Ints
from ..data.dataset import Dataset
from ..data.words import word_counts
from ..engine.table import Table

MOST_WORDS = 8
COLUMNS = ["class", "word", "share", "elsewhere"]
# How many words of a class would be listed if the labels were random.
_FALSE_WORDS = 0.05
_FEWEST_TEXTS = 3


def telling_words(data: Dataset, table: Table) -> pd.DataFrame:
    """For each class, the words and pairs of words that it has more often than luck would give it.

    `share` is that of the class's texts which hold the word, and `elsewhere` that of the other texts.
    The copies of a text count once, and so do the rows of a subject in a class.
    """
    if not data.texts:
        return pd.DataFrame(columns=COLUMNS)
    first = np.unique(table.units * len(table.classes) + table.labels, return_index=True)[1]
    rows, labels = data.encoded().rows[table.places[first]], table.labels[first]
    texts = data.joined_text()[rows]
    counts, words = word_counts(texts, 2)
    present = np.flatnonzero(counts.getnnz(axis=0) >= _FEWEST_TEXTS)
    holds, words = counts[:, present].sign(), words[present]
    by_class = sparse.csr_matrix((np.ones(len(rows)), (labels, np.arange(len(rows))))) @ holds
    everywhere, lines = holds.getnnz(axis=0), []
    least = stats.norm.isf(_FALSE_WORDS / max(len(words), 1)) ** 2
    for label in np.unique(labels):
        own, size = by_class[label], int((labels == label).sum())
        others, rest = everywhere[own.indices] - own.data, max(len(rows) - size, 1)
        surprise = 2 * (_fit(own.data, size) + _fit(others, rest) - _fit(own.data + others, size + rest))
        telling = np.flatnonzero((own.data / size > others / rest) & (surprise >= least) & (own.data > 1))
        ranked = telling[np.lexsort((own.indices[telling], -surprise[telling].round(6)))]
        lines += [
            (table.classes[label], words[own.indices[at]], own.data[at] / size, others[at] / rest)
            for at in ranked[_distinct(words[own.indices[ranked]].tolist())]
        ]
    return pd.DataFrame(lines, columns=COLUMNS).sort_values("class", kind="stable", ignore_index=True)


def words_of(words: pd.DataFrame, label: str) -> list[str]:
    return words["word"][words["class"] == label].tolist()


def _fit(hits: Floats, size: int) -> Floats:
    """The log likelihood of so many hits under their own rate."""
    return np.asarray(xlogy(hits, hits / size) + xlogy(size - hits, 1 - hits / size))


def _distinct(phrases: Sequence[str]) -> Ints:
    """The places of the first few phrases that share no word with one before them."""
    seen: set[str] = set()
    kept: list[int] = []
    for at, phrase in enumerate(phrases):
        if seen.isdisjoint(phrase.split()) and len(kept) < MOST_WORDS:
            seen.update(phrase.split())
            kept.append(at)
    return np.array(kept, np.intp)
