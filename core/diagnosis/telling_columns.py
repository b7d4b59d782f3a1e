"""Columns that nearly give the label away, by their values, by their gaps or by how they were made."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from ..base.arrays import Ints
from ..base.wording import number, percent, quoted
from ..data.folds import Fold
from ..data.leaks import FEWEST_ROWS, separating_columns
from ..engine.blend import blend_of
from ..engine.holding_out import folds_of
from ..engine.scores import value_of
from ..engine.table import Table
from .flags import flags_of
from .made_from_label import made_from_label
from .runs import Runs
from .targets.telling import formula_of, in_the_targets_order, is_made_from

# Balanced errors of one column alone, as shares of guessing's: worth holding rows out for, and telling.
_WORTH_TESTING, _NEARLY = 0.35, 0.15
_BINS = 48
_MOST_FITTED = 4  # If more columns than these follow a numeric target closely, none of them stands out.
# A class that has one value in this share of its rows was not measured there.
_ONE_VALUE = 0.8
# With more levels than this, and than so many a class, a column is an ordinary one such as a product's name.
_FEW_LEVELS, _LEVELS_OF_A_CLASS = 16, 3
# A mark of one class: at least this share of its rows have it, and at most this share of the others.
_MARKED, _STRAY = 0.4, 0.01
# Two columns go together where their ranks correlate by this, and by so many standard errors.
_RELATED, _SURE = 0.25, 3

Sign = Literal["values", "measurement", "gaps", "flags", "formula", "making", "joining"]


class TellingColumn(NamedTuple):
    """`error` is the task's loss, with any other flags or terms. `sign` follows its name in a sentence.

    No measurement is as good as one that `is_certain`, so that is asked about whatever the others can do.
    """

    column: str
    error: float
    is_certain: bool
    by: Sign = "values"
    sign: str = ""


def telling_columns(runs: Runs) -> list[TellingColumn]:
    """The most telling first."""
    table = replace(runs.table(runs.given).plain, time=None).without(runs.data.trusted)
    if not table.has_classes:
        return _of_numbers(runs, table) if len(table) >= 2 * FEWEST_ROWS else []
    if np.sort(table.counts)[-2] < FEWEST_ROWS:
        return []
    guess, found, folds = 1 - 1 / len(table.judged), {}, folds_of(table, runs.seed, 1)
    separating = separating_columns(runs.data.encoded())
    made = {name: (sign, is_sure) for name, sign, is_sure in made_from_label(runs.data.encoded())}
    few_levels = max(_FEW_LEVELS, _LEVELS_OF_A_CLASS * len(table.classes))
    scrambled = _scrambled_label(table)
    for name, values, is_category, gaps in zip(
        table.names, table.values.T, table.is_category, table.gaps.T, strict=True
    ):
        if gaps.any() and (by_gaps := _by_gaps(table, name, gaps)):
            found[name] = by_gaps
            continue
        codes = values.astype(np.intp) if is_category else np.unique(values, return_inverse=True)[1]
        has_few = codes.max() < few_levels
        # A number with few values, each of many rows, may be a code whose order means nothing.
        is_code = is_category or name == scrambled or (has_few and FEWEST_ROWS * codes.max() < len(table))
        seen = _balanced_error(table, _commonest(table, codes if is_code else _binned(table, codes)))
        error = _held_out_error(table, codes, is_code, folds) if seen <= _WORTH_TESTING * guess else seen
        if name in made:
            found[name] = TellingColumn(
                name, error, made[name][1] or name in separating, "making", made[name][0]
            )
        elif name in separating or (error <= _NEARLY * guess and (has_few or not is_category)):
            sign = f"alone gives {with_error(table, error)}"
            by: Sign = "measurement" if _is_measured(table, name) else "values"
            found[name] = TellingColumn(name, error, name in separating, by, sign)
    # A flag that is nearly the label by itself would make a group of any other flag.
    alone = [
        name for name, each in found.items() if each.by in ("gaps", "making") or _is_two_valued(table, name)
    ]
    if (flags := flags_of(table.without(alone))) and flags.error <= _NEARLY * guess:
        sign = f"together give {with_error(table, flags.error)}"
        for name in flags.columns:
            found[name] = TellingColumn(name, flags.error, name in separating, "flags", sign)
    return sorted(found.values(), key=lambda each: each.error)


def _scrambled_label(table: Table) -> str | None:
    """The one number whose values give the class as a code would, in no order. Several describe subjects."""
    found = []
    for at in np.flatnonzero(~table.is_category):
        _, first, codes = np.unique(table.values[:, at], return_index=True, return_inverse=True)
        said = _commonest(table, codes) if FEWEST_ROWS * len(first) <= len(table) else None
        if said is None or np.count_nonzero(np.diff(said[first])) <= 2 * len(table.judged):
            continue
        if _balanced_error(table, said) <= _NEARLY * (1 - 1 / len(table.judged)):
            found.append(table.names[at])
    return found[0] if len(found) == 1 else None


def _of_numbers(runs: Runs, table: Table) -> list[TellingColumn]:
    found, guess = {}, table.task.guesses(table)["rmse"]
    made = {name: (sign, is_sure) for name, sign, is_sure in made_from_label(runs.data.encoded())}
    ordered = {
        name: in_the_targets_order(table, at)
        for at, name in enumerate(table.names)
        if not table.is_category[at] or table.values[:, at].max() < _FEW_LEVELS
    }
    for name, gaps in zip(table.names, table.gaps.T, strict=True):
        if name in ordered and is_made_from(table.targets, ordered[name]):
            made[name] = "follows the order of the target without exception, as if it were made from it", True
        elif gaps.any() and is_made_from(table.targets, gaps.astype(float)):
            made[name] = "is missing exactly where the target lies on one side of a threshold", True
    with np.errstate(invalid="ignore", divide="ignore"):
        strengths = pd.DataFrame(ordered).rank().corrwith(pd.Series(table.targets).rank()).abs()
    strong = strengths[strengths >= (1 - _WORTH_TESTING**2) ** 0.5].nlargest(_MOST_FITTED).index
    for name in dict.fromkeys([*made, *strong]):
        error = value_of(blend_of(table.only([name]), runs.seed).scores, "rmse")
        if name in made:
            found[name] = TellingColumn(name, error, made[name][1], "making", made[name][0])
        elif error <= _NEARLY * guess:
            by: Sign = "values" if table.only([name]).is_category[0] else "measurement"
            found[name] = TellingColumn(name, error, False, by, f"alone gives {with_error(table, error)}")
    if formula := formula_of(table.without([name for name, each in found.items() if each.is_certain])):
        sign = f"together give {with_error(table, formula.error)}, as a {formula.kind}"
        found |= {
            name: TellingColumn(name, formula.error, False, "formula", sign) for name in formula.columns
        }
    return sorted(found.values(), key=lambda each: each.error)


def with_error(table: Table, error: float) -> str:
    if table.has_classes:
        return f"the label with a balanced error of {percent(error)}"
    return "the target exactly" if error == 0 else f"the target with an RMSE of {number(error)}"


def is_strong_alone(table: Table, name: str) -> bool:
    column = table.only([name])
    codes = np.unique(column.values[:, 0], return_inverse=True)[1]
    is_code = column.is_category[0] or codes.max() < _FEW_LEVELS
    seen = _balanced_error(table, _commonest(table, codes if is_code else _binned(table, codes)))
    return seen <= _WORTH_TESTING * (1 - 1 / len(table.judged))


def varying_with_others(table: Table, names: list[str], suspects: list[str]) -> list[str]:
    """Those that, within a class, go with a column that is no suspect. A noisy copy of the label does not."""
    numbers = pd.DataFrame(table.values, columns=table.names).loc[:, ~table.is_category]
    ranks = numbers.drop(columns=table.wide, errors="ignore").groupby(table.labels).rank(pct=True)
    others, least = ranks.drop(columns=suspects, errors="ignore"), max(_RELATED, _SURE / len(table) ** 0.5)
    with np.errstate(invalid="ignore", divide="ignore"):
        return [name for name in names if (others.corrwith(ranks[name]).abs() >= least).any()]


def _is_two_valued(table: Table, name: str) -> bool:
    return len(np.unique(table.values[:, table.names.index(name)])) <= 2


def _is_measured(table: Table, name: str) -> bool:
    """Whether it is a number that varies within every class, where a leak is mostly 0 for one of them."""
    column = table.only([name])
    by_class = (column.values[table.labels == label, 0] for label in table.judged)
    shares = (np.unique(values, return_counts=True)[1].max() / len(values) for values in by_class)
    return not column.is_category.any() and max(shares) < _ONE_VALUE


def _by_gaps(table: Table, name: str, gaps: np.ndarray) -> TellingColumn | None:
    for mark, marked in (("filled", ~gaps), ("missing", gaps)):
        counts = np.bincount(table.labels[marked], minlength=len(table.classes))
        label = int((counts / np.maximum(table.counts, FEWEST_ROWS)).argmax())
        own, stray = (
            counts[label] / table.counts[label],
            (counts.sum() - counts[label]) / (len(table) - table.counts[label]),
        )
        # The others must be enough rows for the mark's absence among them to be no luck.
        is_sure = counts[label] >= FEWEST_ROWS and own * (len(table) - table.counts[label]) >= FEWEST_ROWS
        if is_sure and own >= _MARKED and stray <= max(_STRAY, own - 0.95):
            error = _balanced_error(table, _commonest(table, gaps.astype(np.intp)))
            where = f"in {percent(own)} of the rows of {quoted(table.classes[label])}"
            sign = f"is {mark} {where}, and in {percent(stray)} of the rest"
            return TellingColumn(name, error, stray == 0, "gaps", sign)
    return None


def _binned(table: Table, ranks: Ints) -> Ints:
    """Bins that hold equal shares of the classes taken alike, so that a rare class gets bins of its own."""
    weight = np.bincount(ranks, 1 / table.counts[table.labels])
    bins = max(min(_BINS, len(table) // 8), 4 * len(table.judged))
    return np.asarray((weight.cumsum() - weight / 2) / weight.sum() * bins, np.intp)[ranks]


def _commonest(table: Table, codes: Ints, seen: Ints | slice = slice(None)) -> Ints:
    """For each row, the class with the largest share of its own rows under that row's code."""
    classes, labels = len(table.classes), table.labels[seen]
    weights = np.isin(labels, table.judged) / table.counts[labels]
    shares = np.bincount(codes[seen] * classes + labels, weights, (codes.max() + 1) * classes)
    return np.asarray(shares.reshape(-1, classes).argmax(axis=1))[codes]


def _held_out_error(table: Table, codes: Ints, is_category: bool, folds: list[Fold]) -> float:
    predictions = table.labels.copy()
    for fold in folds:
        if is_category:
            predictions[fold.test] = _commonest(table, codes, fold.train)[fold.test]
            continue
        tree = DecisionTreeClassifier(max_leaf_nodes=2 * len(table.judged) + 1, class_weight="balanced")
        tree.fit(codes[fold.train, None], table.labels[fold.train])
        predictions[fold.test] = tree.predict(codes[fold.test, None])
    return _balanced_error(table, predictions)


def _balanced_error(table: Table, predictions: Ints) -> float:
    missed = np.bincount(table.labels, predictions != table.labels, len(table.classes))
    return float((missed[table.judged] / table.counts[table.judged]).mean())
