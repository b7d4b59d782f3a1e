"""The classes as the user knows them, and their own predictions of them."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.stats import rankdata

from ...base.arrays import Floats, Ints
from ...base.errors import InputError
from ...base.wording import counted, listed, number, quoted
from ...data.dataset import Dataset
from ...data.encoding import Encoded, as_text
from ...reading.spellings import fold

# Probabilities are often saved with two digits, each of which may be off by this much.
_ROUNDING = 0.005
# Another order of the classes must gain this much AUC, and so many standard errors, to be the true one.
_SWAP_GAIN, _SWAP_ERRORS = 0.2, 6


class Outputs(NamedTuple):
    """The classes in sorted order: the caller's own `values`, and their `names` in the data set."""

    values: NDArray[Any]
    names: tuple[str, ...]

    @classmethod
    def of(cls, data: Dataset, own: "pd.Series[Any] | None" = None) -> "Outputs":
        encoded = data.encoded()
        firsts = encoded.rows[np.unique(encoded.labels, return_index=True)[1]]
        values = np.array((data.y if own is None else own).iloc[firsts].tolist())
        if values.dtype.kind not in "biuf" or len(np.unique(values)) < len(values):
            values = np.array(encoded.classes, object)
        order = np.argsort(values)
        return cls(values[order], tuple(encoded.classes[at] for at in order))

    def among(self, classes: tuple[str, ...]) -> Ints:
        """The place of each among `classes`."""
        return np.array([classes.index(name) for name in self.names])

    def places(self, labels: "pd.Series[Any]") -> Floats:
        """Of labels however they are spelled: NaN for a missing one, and −1 for one that is no class."""
        codes, distinct = pd.factorize(labels)
        exact = {name: at for at, name in enumerate(self.names)}
        loose = {_plainly(name): at for name, at in exact.items()}
        found = [exact.get(as_text(label), loose.get(_plainly(label), -1)) for label in distinct]
        return np.array([*found, np.nan])[codes]


class Answers(NamedTuple):
    """`predictions` has a line for each row of X, which is NaN where it has none or no label."""

    predictions: Floats
    can_rank: bool


def read_answers(data: Dataset, outputs: Outputs) -> Answers:
    """From the data set's columns of predictions. The classes come in the order of `outputs`."""
    encoded = data.encoded()
    cells = data.predictions.iloc[encoded.rows]
    labels = np.argsort(outputs.among(encoded.classes))[encoded.labels]
    found = _of_labels(cells.iloc[:, 0], outputs) if cells.shape[1] == 1 else None
    found = _of_probabilities(cells, outputs, data.row_numbers[encoded.rows]) if found is None else found
    known = ~np.isnan(found).any(axis=1)
    if not known.any():
        raise InputError("The predictions are missing in every row that has a label.", "predictions")
    found[~known] = np.nan
    order = _true_order(found[known], labels[known], _independent_share(encoded))
    if (order != np.arange(len(order))).any():
        if order.tolist() != _numeric_order(outputs.names):
            raise _wrong_order(order, outputs.names, cells.shape[1])
        found = found[:, order]
    by_row = np.full((len(data.y), len(order)), np.nan)
    by_row[encoded.rows] = found
    return Answers(by_row, not np.isin(found[known], (0, 1)).all())


def _plainly(label: object) -> object:
    """1, 1.0 and True are one label, and so are Yes and yes."""
    text = fold(as_text(label))
    try:
        return float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return text


def _of_labels(cells: "pd.Series[Any]", outputs: Outputs) -> Floats | None:
    """None where the column holds the probabilities of one of two classes."""
    places = outputs.places(cells)
    if not (strange := cells[places < 0]).size:
        return np.where(np.isnan(places)[:, None], np.nan, places[:, None] == np.arange(len(outputs.names)))
    is_numeric = pd.api.types.is_numeric_dtype(cells)
    if is_numeric and len(outputs.names) == 2:
        return None
    if is_numeric and (strange % 1).any():
        raise _wrong_width(1, outputs)
    raise InputError(
        f"The predictions hold {_some(map(as_text, strange.unique()))}, but the classes are "
        f"{_some(outputs.names)}.",
        "predictions",
    )


def _of_probabilities(cells: pd.DataFrame, outputs: Outputs, row_numbers: Ints) -> Floats:
    count, width = len(outputs.names), cells.shape[1]
    if width not in (1, count):
        raise _wrong_width(width, outputs)
    if worded := [str(name) for name, kind in cells.dtypes.items() if kind.kind not in "biuf"]:
        raise InputError(
            f"Give one column of labels, or only probabilities; {quoted(worded[0])} holds words.",
            "predictions",
        )
    found = cells.to_numpy(float, copy=True, na_value=np.nan)
    if (outside := (found < -1e-6) | (found > 1 + 1e-6)).any():
        raise InputError(
            f"Probabilities lie between 0 and 1, but the predictions hold {number(found[outside][0])} in row "
            f"{row_numbers[outside.any(axis=1)][0]}.",
            "predictions",
        )
    found, named = found.clip(0, 1), [_class_in(str(name), outputs) for name in cells.columns]
    if width == 1:
        # A number in a lone column's name may as well count models.
        is_first = named == [0] and isinstance(_plainly(outputs.names[0]), str)
        return np.hstack([found, 1 - found] if is_first else [1 - found, found])
    sums = found.sum(axis=1)
    if (off := np.abs(sums - 1) > _ROUNDING * count + 1e-6).any():
        raise InputError(
            f"A row's probabilities must add up to 1, but those of row {row_numbers[off][0]} add up to "
            f"{number(sums[off][0])}.",
            "predictions",
        )
    return found[:, np.argsort(named)] if sorted(named) == list(range(count)) else found


def _class_in(column: str, outputs: Outputs) -> int:
    """The class that a column such as `cat`, `p_cat` or `P(cat)` is named after, or −1."""
    starts = [0, *(mark.end() for mark in re.finditer(r"[\W_]", column))]
    ends = [column[start:].removesuffix(")") if start else column for start in starts]
    return int(next((at for at in outputs.places(pd.Series(ends)) if at >= 0), -1))


def _independent_share(encoded: Encoded) -> float:
    return 1 if encoded.groups is None else len(np.unique(encoded.groups)) / len(encoded.groups)


def _true_order(probabilities: Floats, labels: Ints, independent: float) -> Ints:
    """For each class its column: its own, unless the labels leave no doubt that it is another."""
    rows, usual = len(labels), np.arange(probabilities.shape[1])
    counts = np.bincount(labels, minlength=len(usual))
    pairs = (counts * (rows - counts)).clip(1)
    ranks = pd.DataFrame(rankdata(probabilities, axis=0) - (rows + 1) / 2)
    # By class and column, how far the AUC lies above a half.
    lead = ranks.groupby(labels).sum().reindex(usual, fill_value=0).to_numpy() / pairs[:, None]
    order: Ints = linear_sum_assignment(lead + _SWAP_GAIN * np.eye(len(usual)), maximize=True)[1]
    moved = order != usual
    gain, error = lead[usual, order] - lead[usual, usual], np.sqrt(rows / (12 * pairs * independent))
    return order if gain[moved].sum() > _SWAP_ERRORS * error[moved].sum() else usual


def _numeric_order(names: tuple[str, ...]) -> list[int]:
    """A file's classes are text, in which 10 comes before 2; a model that read them as numbers differs."""
    values = list(map(_plainly, names))
    are_numbers = all(isinstance(value, float) for value in values)
    return np.argsort(np.argsort(np.array(values))).tolist() if are_numbers else []


def _wrong_order(order: Ints, names: tuple[str, ...], width: int) -> InputError:
    at = int(np.argmax(order != np.arange(len(order))))
    wanted = f"one column for each class, in the order {_some(names)}"
    if width == 1:
        wanted = "the labels as they are spelled in the data"
        wanted += f", or the probability of {quoted(names[1])}" if len(names) == 2 else ""
    return InputError(
        f"The classes seem to be in the wrong order, since what is predicted for {quoted(names[order[at]])} "
        f"fits {quoted(names[at])} far better; give {wanted}.",
        "predictions",
    )


def _wrong_width(width: int, outputs: Outputs) -> InputError:
    return InputError(
        f"The predictions have {counted(width, 'column')} of probabilities, but each of the "
        f"{len(outputs.names)} classes needs one, in the order {_some(outputs.names)}.",
        "predictions",
    )


def _some(names: Iterable[str]) -> str:
    return listed(map(quoted, names))
