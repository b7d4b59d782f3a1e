"""From probabilities to decisions: thresholds, calibration, and handing the least sure rows to a person."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base.arrays import Bools, Floats
from ...base.errors import InputError
from ...base.wording import listed, quoted
from ...classifiers.costs import cost_matrix
from .classes import Outputs

if TYPE_CHECKING:
    from ..study import Study

# The second class in sorted order is the one to flag, unless the first has less than this share of the rows.
_CLEARLY_RARER = 0.4
_STEPS, _FINE_STEPS = np.arange(101) / 100, np.arange(1, 10) / 1000
_FEW_STEPS = (0.05, 0.1, 0.3, 0.5, 0.7, 0.9)
_CALIBRATION_BINS, _ROWS_OF_A_BIN = 10, 30
_REFERRED = np.arange(51) / 100


@dataclass(frozen=True, eq=False)
class Decisions:
    """It holds no rows. `counts` has, by threshold, how many rows of the `positive` class and of the `other`
    are flagged, which are those with at least that probability of the first. `are_theirs` says whose.

    `calibration` has the mean probability and the true share in bins of equally many rows. `referral` has
    the error among the rest, once a share of the least sure rows goes to a person.
    """

    positive: str
    other: str
    are_theirs: bool
    counts: pd.DataFrame
    calibration: pd.DataFrame
    referral: pd.DataFrame

    @property
    def title(self) -> str:
        return f"Flagging {quoted(self.positive)} by {'your' if self.are_theirs else 'our'} probabilities"

    @property
    def class_counts(self) -> dict[str, int]:
        """In the order that a cost matrix has."""
        everyone = self.counts.iloc[0]
        return dict(
            sorted({self.positive: int(everyone["hits"]), self.other: int(everyone["alarms"])}.items())
        )

    def thresholds(self, costs: Any = None) -> pd.DataFrame:
        """`cost` is the mean over the rows."""
        hits, alarms, sizes = self.counts["hits"], self.counts["alarms"], self.class_counts
        own, other = (list(sizes).index(name) for name in (self.positive, self.other))
        matrix, missed, passed = (
            cost_matrix(costs, sizes),
            sizes[self.positive] - hits,
            sizes[self.other] - alarms,
        )
        total = matrix[own, own] * hits + matrix[own, other] * missed
        total += matrix[other, own] * alarms + matrix[other, other] * passed
        found = self.counts[["threshold"]].assign(
            precision=hits / (hits + alarms),
            recall=hits / sizes[self.positive],
            flagged=hits + alarms,
            cost=total / sum(sizes.values()),
        )
        found.attrs = {"positive": self.positive, "model": "yours" if self.are_theirs else "ours"}
        return found

    def few_thresholds(self) -> pd.DataFrame:
        """For a table in print."""
        lines = self.thresholds()
        return lines[lines["threshold"].isin(_FEW_STEPS)]


def can_decide(study: "Study") -> bool:
    return study.table.has_classes and len(study.table.classes) == 2


def decisions_of(study: "Study", positive: object = None) -> Decisions:
    """Of the user's probabilities, or else of ours."""
    study.given.require_classes("A threshold")
    if not can_decide(study):
        raise InputError("Thresholds are for a label of two classes; choose two.", "classes")
    theirs = study.theirs if study.theirs and study.theirs.has_probabilities else None
    held = theirs.held if theirs else study.blend.held
    table, name = held.table, _positive(study, positive)
    label = table.classes.index(name)
    # Rounded, or a probability of 0.7 in single precision would fall short of that threshold.
    said, is_positive = held.predictions[0, :, label].astype(float).round(7), table.labels == label
    return Decisions(
        name,
        table.classes[1 - label],
        bool(theirs),
        _counts(said, is_positive, table.weights),
        _calibration(said, is_positive, table.weights),
        _referral(said, is_positive, table.weights),
    )


def _positive(study: "Study", wanted: object) -> str:
    outputs, counts = Outputs.of(study.data, study.brought.y), study.data.encoded().class_counts
    first, second = outputs.names
    if wanted is None:
        return first if counts[first] < _CLEARLY_RARER * sum(counts.values()) else second
    if not (place := outputs.places(pd.Series([wanted]))[0]) >= 0:
        classes = listed(map(quoted, outputs.names), joint="or")
        raise InputError(f"The class to flag must be {classes}, not {wanted!r}.", "positive")
    return outputs.names[int(place)]


def _counts(said: Floats, is_positive: Bools, weights: Floats) -> pd.DataFrame:
    steps = np.union1d(_STEPS, _FINE_STEPS) if np.median(said) < _STEPS[1] else _STEPS
    reached = np.searchsorted(steps, said, "right") - 1
    hits, alarms = (
        np.bincount(reached, weights * rows, len(steps))[::-1].cumsum()[::-1].round().astype(int)
        for rows in (is_positive, ~is_positive)
    )
    return pd.DataFrame({"threshold": steps, "hits": hits, "alarms": alarms})


def _calibration(said: Floats, is_positive: Bools, weights: Floats) -> pd.DataFrame:
    count = int(np.clip(len(said) // _ROWS_OF_A_BIN, 2, _CALIBRATION_BINS))
    edges = np.quantile(said, np.arange(1, count) / count)
    bins = np.unique(np.searchsorted(edges, said), return_inverse=True)[1]
    means = [np.bincount(bins, weights * each) / np.bincount(bins, weights) for each in (said, is_positive)]
    return pd.DataFrame({"predicted": means[0], "observed": means[1], "rows": np.bincount(bins)})


def _referral(said: Floats, is_positive: Bools, weights: Floats) -> pd.DataFrame:
    surest = np.argsort(-np.abs(said - 0.5), kind="stable")
    kept, wrong = weights[surest].cumsum(), (weights * ((said >= 0.5) != is_positive))[surest].cumsum()
    last = np.searchsorted(kept, (1 - _REFERRED) * kept[-1]).clip(max=len(kept) - 1)
    return pd.DataFrame({"referred": _REFERRED, "error": wrong[last] / kept[last]})
