"""Whether a change helps on rows that it did not touch. Removing hard rows improves any measure."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ..base.arrays import Bools, Floats, Ints
from ..base.wording import counted, percent
from ..data.folds import standard_error
from ..data.problem import Problem
from ..geometry.geometry import Geometry
from .holding_out import folds_of, vote_errors
from .rows import doubts
from .votes import share_of_b, voters_for

CLEAR = 2  # standard errors
# Rows count as picked for their hardness if it tells them from the others with this AUC, either way round.
_BY_HARDNESS = 0.7


def held_out(geometry: Geometry, inside: Bools, chosen: Bools, points: Floats) -> dict[str, Any]:
    """The error before and after on the rows `inside` the ranges, whose changed `points` are given.

    Each is that of the better of two models, since a weak one can gain from what harms a good one.
    Rows that are not `chosen` are still tested: a new row cannot be refused for being hard.
    """
    problem, place = geometry.problem, np.cumsum(inside) - 1
    hardness = _hardness_that_chose(geometry, chosen)
    tested, votes = [], []
    for fold in folds_of(problem):
        train, test = np.sort(fold.train), fold.test[inside[fold.test]]
        kept = (
            chosen[train]
            if hardness is None
            else _chosen_anew(problem.take(train), chosen[train], hardness[train])
        )
        left = train[kept & inside[train]]
        if len(test) and len(left):
            before = _votes(problem.points[train], problem.in_b[train], problem.points[test])
            votes.append([before, _votes(points[place[left]], problem.in_b[left], points[place[test]])])
            tested.append(test)
    if not tested:
        return {"held_out_rows": 0} | dict.fromkeys(("held_out_error", "held_out_se", "change_se"), np.nan)
    rows = problem.take(np.concatenate(tested))
    by_model, units = vote_errors(np.concatenate(votes, axis=2), rows.in_b), rows.roles.units
    errors = by_model[[0, 1], by_model.mean(axis=2).argmin(axis=1)]
    return {
        "held_out_rows": len(rows.in_b),
        "held_out_error": errors.mean(axis=1),
        "held_out_se": [standard_error(each, units) for each in errors],
        "change_se": [np.nan, standard_error(errors[1] - errors[0], units)],
    }


def gain_in_words(ends: pd.DataFrame) -> str:
    """Of a what-if's table."""
    (before, after), line = ends["held_out_error"], ends.iloc[-1]
    said = "Too few rows can be held out to tell whether the change helps."
    if line["held_out_rows"]:
        clear = abs(after - before) > CLEAR * line["change_se"]
        outcome = "No gain is shown" if not clear else "It helps" if after < before else "It does harm"
        said = (
            f"{outcome}: on the same {counted(line['held_out_rows'], 'held-out row')}, a simple model "
            f"gets {percent(before)} wrong before the change and {percent(after)} after it"
            f"{'.' if clear or after == before else ', a difference that may be luck.'}"
        )
    if unknown := line["unknown"]:
        said += f" {counted(unknown, 'row was', 'rows were')} left out because the value is unknown."
    return said


def _votes(points: Floats, in_b: Bools, queries: Floats) -> Floats:
    """For class b: the neighbours' in the first line, and a least-squares plane's in the second."""
    plane = make_pipeline(StandardScaler(), Ridge()).fit(points, in_b.astype(float))
    return np.array([share_of_b(points, in_b, voters_for(in_b), queries), plane.predict(queries)])


def _hardness_that_chose(geometry: Geometry, chosen: Bools) -> Floats | None:
    if chosen.all() or not chosen.any():
        return None
    hardness, _ = doubts(geometry)
    auc = (rankdata(hardness)[chosen].mean() - (chosen.sum() + 1) / 2) / (~chosen).sum()
    return hardness if max(auc, 1 - auc) >= _BY_HARDNESS else None


def _chosen_anew(seen: Problem, chosen: Bools, hardness: Floats) -> Bools:
    """The same places in each class's ranking, with the rows ranked by the training rows alone.

    Hardness has seen the held-out labels, so rows that it picked would agree with them even in noise.
    """
    if seen.in_b.all() or not seen.in_b.any():
        return chosen

    def ranking(values: Floats) -> Ints:
        return np.lexsort((values, seen.in_b))

    anew = np.empty_like(chosen)
    anew[ranking(doubts(Geometry(seen))[0])] = chosen[ranking(hardness)]
    return anew
