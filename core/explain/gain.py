"""Whether a change helps on rows that it did not touch. Removing hard rows improves any measure."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Bools, Floats, Ints
from ..base.wording import counted
from ..engine.learner import quickly
from ..engine.metrics import guesses
from ..engine.scores import in_a_sentence, shown
from ..engine.table import Table
from ..geometry.geometry import Geometry
from .class_pair import ClassPair
from .judging import (
    CLEAR,
    as_loss,
    beats_guess,
    by_neighbours,
    by_plane,
    coded_points,
    folds_if_any,
    score,
    score_se,
)
from .rows import doubts

# Rows count as picked for their hardness if it tells them from the others with this AUC, either way round.
_BY_HARDNESS = 0.7
_OF_ERROR = ("held_out_error", "held_out_se", "change_se")
_OF_SCORE = ("held_out_score", "held_out_score_se", "score_change_se")


@quickly()
def held_out(
    pair: ClassPair, inside: Bools, chosen: Bools, changed: Callable[[Table, Table], Floats]
) -> dict[str, Any]:
    """The scores before and after on the table's rows `inside` the ranges. `changed` gives the new points.

    Rows that are not `chosen` are still tested: a new row cannot be refused for being hard.
    """
    table, hardness = pair.table, _hardness_that_chose(pair, chosen)
    tested, said = [], {metric: list[Any]() for metric in ("error", pair.metric)}
    for fold in folds_if_any(table, pair.seed):
        train, test = np.sort(fold.train), fold.test[inside[fold.test]]
        kept = chosen[train] if hardness is None else _chosen_anew(pair, train, chosen, hardness)
        if len(test) and len(left := train[kept & inside[train]]):
            before, after, asked = map(table.take, (train, left, test))
            ends = [(coded_points(pair.scale, before, asked), before), (changed(after, asked), after)]
            for metric, parts in said.items():
                parts.append([_simple_models(metric, points, seen.labels == 1) for points, seen in ends])
            tested.append(test)
    found: dict[str, Any] = {"held_out_rows": sum(map(len, tested)), "metric": pair.metric}
    if not tested:
        return found | dict.fromkeys([*_OF_ERROR, *_OF_SCORE, "guess"], (np.nan, np.nan))
    rows = table.take(np.concatenate(tested))
    for metric, (value, se, change_se) in (("error", _OF_ERROR), (pair.metric, _OF_SCORE)):
        old, new = (_better(metric, end, rows.labels) for end in np.concatenate(said[metric], axis=2))
        found[value] = [score(metric, each, rows.labels) for each in (old, new)]
        found[se] = [score_se(metric, each, rows) for each in (old, new)]
        found[change_se] = [np.nan, score_se(metric, new, rows, old)]
    return found | {"guess": [guesses(rows.labels)[pair.metric]] * 2}


def gain_in_words(ends: pd.DataFrame) -> str:
    """Of a what-if's table."""
    (before, after), line = ends["held_out_score"], ends.iloc[-1]
    said, metric = "Too few rows can be held out to tell whether the change helps.", line["metric"]
    if pd.notna(after):
        clear = abs(after - before) > CLEAR * line["score_change_se"]
        if not beats_guess(metric, ends).any():
            outcome = "The simple models do no better than a guess, so they cannot tell"
        elif not clear:
            outcome = "No gain is shown"
        elif as_loss(metric, after - before) < 0:
            outcome = "It helps"
        else:
            outcome = "A suspected leak is gone" if line["leaks"] < ends["leaks"].iloc[0] else "It does harm"
        ending = "." if clear or after == before else ", a difference that may be luck."
        said = (
            f"{outcome}: on the same {counted(line['held_out_rows'], 'held-out row')}, a simple model's "
            f"{in_a_sentence(metric)} is {shown(metric, before)} before the change and "
            f"{shown(metric, after)} after it{ending}"
        )
    if unknown := line["unknown"]:
        said += f" {counted(unknown, 'row was', 'rows were')} left out because the value is unknown."
    return said


def _simple_models(metric: str, points: Floats, in_b: Bools) -> Floats:
    """A line for each model, of the points that follow the labelled ones."""
    seen, asked = np.split(points, [len(in_b)])
    return np.array([model(metric, seen, in_b, asked) for model in (by_neighbours, by_plane)])


def _better(metric: str, by_model: Floats, labels: Ints) -> Floats:
    """A weak model can gain from what harms a good one, so only the better one speaks."""
    return np.asarray(min(by_model, key=lambda each: as_loss(metric, score(metric, each, labels))))


def _hardness_that_chose(pair: ClassPair, chosen: Bools) -> Floats | None:
    if chosen.all() or not chosen.any():
        return None
    hardness = _hardness(pair, np.arange(len(chosen)))
    auc = score("auc", hardness, chosen.astype(np.intp))
    return hardness if max(auc, 1 - auc) >= _BY_HARDNESS else None


def _hardness(pair: ClassPair, rows: Ints) -> Floats:
    return doubts(Geometry(pair.problem_at(pair.table.places[rows])), pair.metric)


def _chosen_anew(pair: ClassPair, train: Ints, chosen: Bools, hardness: Floats) -> Bools:
    """The same places in each class's ranking, with the rows ranked by the training rows alone.

    Hardness has seen the held-out labels, so rows that it picked would agree with them even in noise.
    """
    labels, kept = pair.table.labels[train], chosen[train]
    if np.ptp(labels):
        kept[np.lexsort((_hardness(pair, train), labels))] = kept[np.lexsort((hardness[train], labels))]
    return kept
