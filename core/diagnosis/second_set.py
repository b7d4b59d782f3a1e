"""A test set beside the training set: its score, the columns that moved, and the rows that both hold."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, stats

from ..base.arrays import Bools, Floats
from ..base.errors import InputError
from ..base.notices import Notice
from ..base.wording import counted, percent, rows_named
from ..data.dataset import Dataset
from ..data.encoding import Encoded, as_text
from ..data.folds import copies, equal_rows, with_content
from .cases import FEWEST_CLASS_ROWS, Cases, make_cases
from .findings import PAGE, Evidence, Finding, named
from .models import folds_of, hold_out, predicted
from .scores import in_words, score_table, shown, value_of
from .telling_words import telling_words, words_of

_LEAST_AUC, _LEAST_SURE_AUC = 0.6, 0.53
_LEAST_MOVE, _FALSE_MOVES = 0.1, 0.01
_MOST_BARS = 5
_LUCKY_MATCHES = 0.2
_MOST_TOLD_ROWS = 2_000  # of each set


@dataclass(frozen=True, eq=False)
class Tested:
    """`scores` is None where the test rows have no labels. It leaves out those that are training rows too."""

    summary: str
    scores: pd.DataFrame | None
    notices: list[Notice]


def tested(train: Dataset, test: Dataset, blend: Floats, metric: str, seed: int) -> Tested:
    """`train` has its roles set, and `blend` is the weight of each small model."""
    both = _joined(train, test)
    in_test = np.arange(len(both.y)) >= len(train.y)
    sides = replace(both, y=pd.Series(in_test))
    shared = _in_both(sides.encoded(), in_test)
    scores = _scores(both.take(~shared), len(train.y), blend, seed)
    notices = [
        _shared_rows(test.row_numbers[shared[in_test]].tolist(), len(test.y)) if shared.any() else None,
        _shift(sides.take(~shared), scores, metric, seed),
    ]
    return Tested(test.summary, scores, [*filter(None, notices), *test.notices])


def _in_both(encoded: Encoded, in_test: Bools) -> Bools:
    """The test rows that equal a training row, unless they would by luck."""
    matrix, content = encoded.matrix, encoded.content
    equal = equal_rows(matrix if content is None else with_content(matrix, content).astype(float))
    matches = in_test & np.isin(equal, equal[~in_test])
    # The training rows show how often a row has its equal by luck.
    by_luck = (np.bincount(equal[~in_test])[equal[~in_test]] > 1).mean() * in_test.sum()
    if by_luck <= _LUCKY_MATCHES * matches.sum():
        return matches
    copied = copies(matrix, content)
    return matches & (copied is not None and np.isin(copied, copied[~in_test]))


def _joined(train: Dataset, test: Dataset) -> Dataset:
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
    y = pd.concat([train.y.astype(object), test.y.astype(object)], ignore_index=True).map(
        as_text, na_action="ignore"
    )
    subjects = None
    if train.group:
        theirs = test.X.get(train.group, test.beside.get(train.group, pd.Series(None, range(len(test.y)))))
        subjects = pd.concat([train.beside[train.group].astype(object), theirs.astype(object)])
    X = pd.concat(columns, axis=1) if columns else pd.DataFrame(index=y.index)
    texts, vectors = _joined_wide(train, test)
    both = Dataset(X, y, [], y.index.to_numpy() + 1, None, "", texts, None, None, train.texts, vectors)
    return replace(both, embeddings=train.embeddings, trusted=train.trusted).with_role("group", subjects)


def _joined_wide(train: Dataset, test: Dataset) -> tuple[pd.DataFrame, dict[str, Any]]:
    absent = [name for name in train.texts if name not in test.texts]
    for name, matrix in train.vectors.items():
        absent += [name] * (name not in test.vectors or test.vectors[name].shape[1] != matrix.shape[1])
    if absent:
        raise InputError(f"The test set lacks the training set's text or vectors in {named(absent)}.", "test")
    texts = pd.DataFrame({name: np.append(train.text(name), test.text(name)) for name in train.texts})
    return texts, {
        name: (sparse.vstack if sparse.issparse(matrix) else np.vstack)([matrix, test.vectors[name]])
        for name, matrix in train.vectors.items()
    }


def _scores(both: Dataset, training_rows: int, blend: Floats, seed: int) -> pd.DataFrame | None:
    cases = make_cases(both, seed, sample=False)
    in_test = both.encoded().rows[cases.places] >= training_rows
    if not in_test.any():
        return None
    train, test = cases.take(~in_test).sampled(), cases.take(in_test)
    return score_table(test, predicted(train, test, blend, seed)[None], seed, train.counts)


def _shared_rows(numbers: list[int], total: int) -> Finding:
    return Finding(
        "shared-rows",
        "warning",
        f"{counted(len(numbers), 'test row')} of {total:,} ({percent(len(numbers) / total)}) also "
        f"{'stands' if len(numbers) == 1 else 'stand'} among the training rows: {rows_named(numbers)}.",
        "A model has seen their answers, so remove them from one of the sets. The test score here leaves "
        "them out.",
        PAGE,
        ("test",),
        [],
        "Test rows are in the training set",
        Evidence("Test rows", {"Also in training": len(numbers), "New": total - len(numbers)}, "count"),
        {"test": None},
        numbers,
    )


def _shift(sides: Dataset, scores: pd.DataFrame | None, metric: str, seed: int) -> Finding | None:
    """The label of `sides` says whether a row is of the test set."""
    if min(sides.y.sum(), (~sides.y).sum()) < 2 * FEWEST_CLASS_ROWS:
        return None
    cases = make_cases(sides, seed, sample=False).without(sides.trusted)
    cases = cases.take(
        np.where(cases.labels, np.cumsum(cases.labels), np.cumsum(1 - cases.labels)) <= _MOST_TOLD_ROWS
    )
    held = hold_out(cases, folds_of(cases, seed), seed)
    told = score_table(held.cases, held.beliefs, seed)
    if value_of(told, "auc") < _LEAST_AUC or value_of(told, "auc", "low") < _LEAST_SURE_AUC:
        return None
    plain = cases.plain
    amounts = [_move(plain, at) for at in range(len(plain.names))]
    amounts += [_wide_move(cases.only([name]), seed) for name in cases.wide]
    moves = pd.Series(amounts, cases.columns).sort_values(ascending=False)
    # The critical distance of Kolmogorov and Smirnov, allowing for the number of columns.
    luck = np.sqrt(np.log(2 * len(moves) / _FALSE_MOVES) / 2 * (1 / cases.counts).sum())
    moved = [str(name) for name in moves.index[moves >= max(_LEAST_MOVE, luck)]]
    what = f"{named(moved)} moved" if moved else ""
    if not moved:
        moved = list(cases.by_column(held.importance).index[:2])
        what = f"no column moved alone, but {named(moved)} differ most when taken together"
    outcome = "" if scores is None else f" The test rows get {in_words(metric, scores)}."
    if set(moved) & set(cases.wide) and (words := words_of(telling_words(sides, cases), "True")):
        outcome = f" The test rows more often say {named(words[:4], 4)}.{outcome}"
    return Finding(
        "shift",
        "warning",
        f"A model tells the test rows from the training rows, with an AUC of "
        f"{shown('auc', value_of(told, 'auc'))}: {what}.{outcome}",
        "The cross-validated score may not carry over. Check how each set was collected, and leave out "
        "columns that drift or mark them as trusted.",
        PAGE,
        ("ignore", "trust"),
        moved,
        "The test set is different",
        Evidence(
            "Share of rows that moved", {str(n): float(v) for n, v in moves[:_MOST_BARS].items()}, "share"
        ),
        {"trust": moved},
    )


def _wide_move(cases: Cases, seed: int) -> float:
    """Of a text or a vector: the same gap, in what the models believe from it alone."""
    held = hold_out(cases, folds_of(cases, seed), seed)
    beliefs, first = held.beliefs[0, :, 0], held.cases.labels == 0
    return float(stats.ks_2samp(beliefs[first], beliefs[~first], method="asymp").statistic)


def _move(cases: Cases, at: int) -> float:
    """The largest gap between the two sets' shares: of rows below any number, or of any one category."""
    values, first = np.nan_to_num(cases.values[:, at], nan=-np.inf), cases.labels == 0
    if not cases.is_category[at]:
        return float(stats.ks_2samp(values[first], values[~first], method="asymp").statistic)
    codes = values.astype(np.intp)
    shares = [np.bincount(codes[side], minlength=codes.max() + 1) / side.sum() for side in (first, ~first)]
    return float(np.abs(shares[0] - shares[1]).max())
