"""New rows as a table like the one that a model was fitted to, without the rows of that table."""

from dataclasses import replace

import numpy as np

from ..base.arrays import Floats
from ..data.dataset import Dataset
from ..data.date_parts import date_codes
from ..data.encoding import read_column
from ..data.words import term_counts
from .table import Table


class Layout:
    """A table numbers the categories by its own rows, so this keeps the number that each was given."""

    def __init__(self, data: Dataset, table: Table) -> None:
        encoded = data.encoded()
        self._empty, self._features = table.take(np.arange(0)), encoded.features
        self._codes: dict[str, Floats] = {}
        for at, levels in encoded.levels.items():
            name, given = encoded.features[at], encoded.column(at).values[table.places]
            own = table.values[:, table.names.index(name)]
            # The first is for missing cells. What the table never held gets a code that no model has seen.
            self._codes[name] = np.full(len(levels) + 1, own.max() + 1)
            self._codes[name][np.nan_to_num(given + 1).astype(np.intp)] = own

    def table_of(self, data: Dataset) -> Table:
        """Of every row, in its order. `data` was read like the training set, and needs no labels."""
        rows, like = len(data.X), self._empty
        cells = {str(name): column for name, column in data.X.items()}
        values, gaps = np.empty((rows, len(like.names))), np.zeros((rows, len(like.names)), bool)
        for at, name in enumerate(self._features):
            given = read_column(name, cells[name]).values
            gaps[:, at] = np.isnan(given)
            is_category = name in self._codes
            values[:, at] = (
                self._codes[name][np.nan_to_num(given + 1).astype(np.intp)] if is_category else given
            )
        values[:, np.isin(like.names, data.dates)] = date_codes(data)
        for name in like.vectors:
            values[:, np.array(like.names) == name] = data.vectors[name]
        sparse = {
            name: term_counts(data.text(name)) if name in like.texts else data.vectors[name]
            for name in like.sparse
        }
        return replace(
            like,
            values=values,
            gaps=gaps,
            targets=np.zeros(rows, like.targets.dtype),
            labels=np.zeros(rows, np.intp),
            places=np.arange(rows),
            weights=np.ones(rows),
            copies=None,
            groups=None,
            time=None,
            sparse=sparse,
        )
