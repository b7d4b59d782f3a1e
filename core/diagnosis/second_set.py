"""A test set beside the training set: its score, and the rows that both hold."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse, stats

from ..base.arrays import Bools, Ints
from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.options import CLASSIFICATION
from ..data.dataset import Dataset, RoleColumn
from ..data.encoding import Encoded, as_text
from ..data.folds import copies, equal_rows, with_content
from ..data.rounding import rounded_copies
from ..engine.blend import Blend, FittedBlend
from ..engine.scores import score_table
from ..engine.table import FEWEST_CLASS_ROWS, make_table
from .findings import named

# Equal rows count as shared where luck would explain no more than this share of them.
_LUCKY_MATCHES = 0.2
_FALSE_ALARMS = 0.005
# So many rows do not come in the same order by luck, even in two sorted files, if every second one changes.
_RUN = 20


class SecondSet:
    """`sides` has the rows of both sets, labelled by whether they are `in_test`.

    `repeated` marks the training rows that equal another, which show how often that happens in this data.
    `in_runs` marks the test rows that also follow each other as training rows do.
    """

    def __init__(self, train: Dataset, test: Dataset, blend: Blend, group: RoleColumn) -> None:
        """`group` names the test set's column of subjects."""
        self.test, self._both, self._blend = test, _joined(train, test, group), blend
        self.in_test = np.arange(len(self._both.y)) >= len(train.y)
        self.sides = replace(self._both, y=pd.Series(self.in_test), date_parts=(), task=CLASSIFICATION)
        self.repeated, self.shared, self.in_runs = _equals(self.sides.encoded(), self.in_test)
        self.shared |= self.in_runs | rounded_copies(self.sides.encoded(), self.in_test)
        self.keeps_shared = bool(train.choices.get("keep_shared"))
        if self.keeps_shared:
            self.shared = np.zeros_like(self.shared)
        self.classes = sorted(set(self._both.y[self.in_test].dropna())) if blend.table.has_classes else []
        self.has_other_labels = bool(self.classes) and set(self.classes).isdisjoint(blend.table.classes)

    @property
    def can_compare(self) -> bool:
        """Whether both sets have enough rows of their own to show a shift."""
        return bool(np.bincount(self.in_test[~self.shared], minlength=2).min() >= 2 * FEWEST_CLASS_ROWS)

    @property
    def shares_beyond_luck(self) -> bool:
        """Equal training rows come in pairs, so they are half as much evidence."""
        usual, among = self.repeated.sum() // 2, len(self.repeated) // 2
        return bool(self.in_runs.any()) or _is_more(self.shared[self.in_test], usual, among)

    @property
    def of_known_subjects(self) -> int:
        """How many test rows are of a subject that the training set has."""
        subjects = self.sides.encoded().groups
        return 0 if subjects is None else int(np.isin(subjects[self.in_test], subjects[~self.in_test]).sum())

    @lazy
    def has_new_classes(self) -> bool:
        """Beyond luck: the training set's classes of one row show how often a fresh sample brings one."""
        if not self.classes:
            return False
        known, labels = self._both.y[~self.in_test].value_counts(), self._both.y[self.in_test].dropna()
        is_new = ~labels.isin(known.index).to_numpy()
        return self.has_other_labels or _is_more(is_new, int((known == 1).sum()), int(known.sum()))

    @lazy
    def scores(self) -> pd.DataFrame | None:
        """Of the labelled test rows that are no training rows too."""
        both, seed = self._both.take(~self.shared), self._blend.seed
        table = make_table(both, seed, sample=False)
        in_test = self.in_test[~self.shared][both.encoded().rows[table.places]]
        if self.has_other_labels or not in_test.any():
            return None
        train, test = table.take(~in_test).sampled(), table.take(in_test)
        return score_table(
            test, FittedBlend(self._blend.weights, train, seed).predict(test)[None], seed, train
        )


def _is_more(marked: Bools, usual: int, among: int) -> bool:
    counts = [[marked.sum(), (~marked).sum()], [usual, among - usual]]
    return bool(stats.fisher_exact(counts, "greater").pvalue < _FALSE_ALARMS)


def _equals(encoded: Encoded, in_test: Bools) -> tuple[Bools, Bools, Bools]:
    """The training rows that equal another; the test rows that equal one, beyond luck; and those in runs."""
    matrix, content = encoded.matrix, encoded.content
    equal = equal_rows(matrix if content is None else with_content(matrix, content).astype(float))
    (repeated, matches), in_runs = _matches(equal, in_test), _in_runs(equal, in_test)
    if repeated.mean() * in_test.sum() <= _LUCKY_MATCHES * matches.sum():
        return repeated, matches, in_runs
    copied = copies(matrix, content)
    if copied is None:
        return repeated, np.zeros_like(matches), in_runs
    return *_matches(copied, in_test), in_runs


def _matches(codes: Ints, in_test: Bools) -> tuple[Bools, Bools]:
    known = codes[~in_test]
    return np.bincount(known)[known] > 1, in_test & np.isin(codes, known)


def _in_runs(equal: Ints, in_test: Bools) -> Bools:
    """Where most rows have an equal by luck, only their order shows that two exports overlap."""
    if min(in_test.sum(), (~in_test).sum()) < _RUN:
        return np.zeros_like(in_test)
    weights = np.random.default_rng(0).integers(2**63, size=_RUN)
    runs = pd.factorize(sliding_window_view(equal, _RUN) @ weights)[0]
    is_varied = 2 * sliding_window_view(np.diff(equal) != 0, _RUN - 1).sum(axis=1) >= _RUN
    starts, ends = in_test[: len(runs)], in_test[_RUN - 1 :]
    counted = is_varied & (starts == ends)
    repeated, matches = _matches(runs[counted], starts[counted])
    found = np.zeros(len(runs))
    if repeated.sum() * starts.sum() <= _LUCKY_MATCHES * matches.sum() * len(repeated):
        found[counted] = matches
    return np.convolve(found, np.ones(_RUN)) > 0


def _joined(train: Dataset, test: Dataset, group: RoleColumn) -> Dataset:
    names, others = list(map(str, train.X.columns)), list(map(str, test.X.columns))
    if absent := [name for name in names if name not in others]:
        raise InputError(f"The test set lacks {named(absent, 4)}, which the training set has.", "test")
    columns = []
    for at, name in enumerate(names):
        first, second = train.X.iloc[:, at], test.X.iloc[:, at if names == others else others.index(name)]
        kinds = {pd.api.types.is_numeric_dtype(cells) for cells in (first, second) if cells.notna().any()}
        if len(kinds) > 1:
            raise InputError(f"The column {named([name])} holds numbers in only one of the two sets.", "test")
        joined = pd.concat([first, second], ignore_index=True)
        columns.append(joined if kinds == {True} else joined.astype(object).astype("category"))
    y = pd.concat([train.y.astype(object), test.y.astype(object)], ignore_index=True)
    y = y.map(as_text, na_action="ignore") if train.task == CLASSIFICATION else y.astype(float)
    subjects = None
    if train.group:
        theirs = test.X.get(group, test.beside.get(group, pd.Series(None, range(len(test.y)))))
        subjects = pd.concat([train.beside[train.group].astype(object), theirs.astype(object)])
    X = pd.concat(columns, axis=1) if columns else pd.DataFrame(index=y.index)
    texts, vectors = _joined_wide(train, test)
    # A date that the test set lacks cannot help there.
    parts = tuple(each for each in train.date_parts if test.beside[each[0]].notna().any())
    dates = {name: pd.concat([train.beside[name], test.beside[name]], ignore_index=True) for name, _ in parts}
    beside = texts.assign(**dates)
    both = Dataset(X, y, [], y.index.to_numpy() + 1, None, "", beside, None, None, train.texts, vectors)
    both = replace(
        both, embeddings=train.embeddings, trusted=train.trusted, date_parts=parts, task=train.task
    )
    return both.with_role("group", subjects)


def _joined_wide(train: Dataset, test: Dataset) -> tuple[pd.DataFrame, dict[str, Any]]:
    absent = [name for name in train.texts if name not in test.texts]
    for name, matrix in train.vectors.items():
        if name not in test.vectors or test.vectors[name].shape[1] != matrix.shape[1]:
            absent.append(name)
    if absent:
        raise InputError(f"The test set lacks the training set's text or vectors in {named(absent)}.", "test")
    texts = pd.DataFrame({name: np.append(train.text(name), test.text(name)) for name in train.texts})
    return texts, {
        name: (sparse.vstack if sparse.issparse(matrix) else np.vstack)([matrix, test.vectors[name]])
        for name, matrix in train.vectors.items()
    }
