"""The test set's columns differ from the training set's."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...base.wording import counted, quoted
from ...data.dataset import Dataset
from ...engine.blend import Blend, blend_of
from ...engine.scores import in_words, shown_score, value_of
from ...engine.table import Table, make_table
from ..findings import Evidence, Finding, leave_out_or_trust, named
from ..moves import LEAST_MOVE, Move, Sides, move_of
from ..telling_words import telling_words, words_of
from .check import PAGE, Check, Scope

if TYPE_CHECKING:
    from ..study import Study

# A model must tell the two sets apart with this AUC, and its interval must end above the second figure.
_LEAST_AUC, _LEAST_SURE_AUC = 0.6, 0.53
_FALSE_MOVES = 0.01  # of all pairs of like sets, for each way to move, however many columns they have
_MOST_BARS = 12
_MOST_TOLD_ROWS = 2_000  # of each set


def _report(study: "Study") -> Iterator[Finding]:
    if not ((second := study.second_set) and second.can_compare):
        return
    both, seed = second.sides.take(~second.shared), study.seed
    sides = Sides(both.y.to_numpy(bool), both.encoded().groups, _FALSE_MOVES)
    sides = sides.of_columns(both.X, len(both.texts) + len(both.vectors))
    renamed = {name for each in second.test.notices if each.code == "new-categories" for name in each.columns}
    moves, told = _plain_moves(both, renamed, sides), None
    if not moves or both.texts or both.vectors:
        told = _telling_apart(both, seed)
    if told:
        moves |= _wide_moves(both, told.table, seed, sides)
    if moves:
        moved = sorted(moves, key=lambda name: -moves[name].share)
        how = "; ".join(f"{quoted(name)} {moves[name].how}" for name in moved)
        what = f"{counted(len(moved), 'column')} moved. In the test set, {how}."
    elif told:
        moved = list(told.importance.index[:2])
        what = (
            "No column moved alone, but a model tells the test rows from the training rows with an AUC of "
            f"{shown_score('auc', told.scores)}, mostly by {named(moved)}."
        )
    else:
        return
    outcome = "" if second.scores is None else f" The test rows get {in_words(study.metric, second.scores)}."
    bars = {name: moves[name].share for name in moved[:_MOST_BARS] if name in moves}
    title = "Share of rows that moved" + (f" (the first {len(bars)})" if len(moves) > len(bars) else "")
    yield Finding(
        "shift",
        "warning",
        what + outcome,
        "The cross-validated score may not carry over. Check how each set was collected, and leave out "
        "columns that drift or mark them as trusted.",
        PAGE,
        ("ignore", "trust"),
        moved,
        of_test_set=True,
        title="The test set is different",
        evidence=Evidence(title, bars, "share") if bars else None,
        actions=leave_out_or_trust(moved, "Expected"),
    )


def _plain_moves(both: Dataset, with_new_categories: set[str], sides: Sides) -> dict[str, Move]:
    columns = ((str(name), cells) for name, cells in both.X.items() if str(name) not in both.trusted)
    moves = {name: move_of(cells, sides, name in with_new_categories) for name, cells in columns}
    return {name: move for name, move in moves.items() if move}


def _telling_apart(both: Dataset, seed: int) -> Blend | None:
    table = make_table(both, seed, sample=False).without(both.trusted)
    places = np.where(table.labels, table.labels.cumsum(), (1 - table.labels).cumsum())
    told = blend_of(table.take(places <= _MOST_TOLD_ROWS), seed)
    auc, sure_auc = (value_of(told.scores, "auc", at) for at in ("value", "low"))
    return told if auc >= _LEAST_AUC and sure_auc >= _LEAST_SURE_AUC else None


def _wide_moves(both: Dataset, table: Table, seed: int, sides: Sides) -> dict[str, Move]:
    """A text or a vector is compared by the probability that the models give from it alone."""
    moves = {}
    for name in table.wide:
        held = blend_of(alone := table.only([name]), seed).held
        own = replace(
            sides, in_test=held.table.labels == table.classes.index("True"), subjects=held.table.groups
        )
        if (gap := own.distance(held.predictions[0, :, 0].astype(float))) >= LEAST_MOVE:
            words = words_of(telling_words(both, alone), "True") if name in table.texts else []
            how = f"more often says {named(words[:4], 4)}" if words else "differs, as a model of it shows"
            moves[name] = Move(gap, how)
    return moves


def _scope(study: "Study") -> Scope:
    if not (second := study.second_set):
        return Scope("a shift in new data", "no test set")
    return Scope("a shift in the test set", "" if second.can_compare else "too few rows")


CHECK = Check(("shift",), 2, _report, scope=_scope)
