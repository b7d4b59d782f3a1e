"""What ties rows together: their subject, being copies, and their place in time."""

from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from .encoding import Encoded
from .folds import copies, together


class Roles(NamedTuple):
    """One value for each row, or None where the rows have no such tie."""

    subjects: Ints | None = None
    copies: Ints | None = None
    time: Floats | None = None

    @classmethod
    def of(cls, encoded: Encoded, rows: Ints) -> "Roles":
        """Of these rows. A subject or a time that all of them share ties none to another."""
        coded = encoded.coded or encoded
        cells = coded.matrix[rows]
        for at, gaps in coded.gaps.items():
            cells[gaps[rows], at] = np.inf  # A missing cell equals only a missing cell, whatever fills it.
        subjects, time = encoded.groups, encoded.time
        exact = copies(
            coded.with_left_out(cells, rows), None if coded.content is None else coded.content[rows]
        )
        return cls(
            subjects[rows] if subjects is not None and np.ptp(subjects[rows]) else None,
            exact if encoded.families is None else together(exact, encoded.families[rows]),
            time[rows] if time is not None and np.ptp(time[rows]) else None,
        )

    @property
    def units(self) -> Ints | None:
        """Rows of one unit are no evidence for each other.

        Subjects that share a copied row are one unit, unless so many do that it is merely a common reading.
        """
        joined, subjects = together(self.subjects, self.copies), together(self.subjects)
        if joined is None or subjects is None:
            return joined
        return joined if 2 * (joined.max() + 1) > subjects.max() + 1 else subjects

    def take(self, chosen: Ints | Bools) -> "Roles":
        taken: list[Any] = [None if values is None else values[chosen] for values in self]
        return Roles(*taken)
