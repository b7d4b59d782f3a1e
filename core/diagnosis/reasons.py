"""Why the problem is as hard as it is, from the measures of the two classes that get confused most.

They are measured on a balanced sample: with a rare class, the best plane puts every row on one side.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.threads import serial_blas
from ..base.wording import counted, percent, quoted
from ..data.encoding import Encoded
from ..data.problem import problem_from, stratified
from ..engine.blend import Blend
from ..engine.catalogue import EXTRA_TREES
from ..engine.coding import Standardised
from ..engine.holding_out import HeldOut
from ..engine.learner import Fitted, quickly
from ..engine.table import Table
from ..explain.search import promising
from ..explain.votes import share_of_b, voters_for
from ..geometry.geometry import Geometry
from ..measures.compute import Row, compute, pair_row
from .causes import CLEAR, Bend, Confused, bend_of, causes, reason, straight_error
from .findings import Finding, named
from .floor import Floor

NO_PATTERN = "We found no pattern"
CLASS_ROWS, _MAPPED_ROWS = 400, 2_000
SET_SIZES = (1, 2, 3, 5, 8, 13, 30)
_MOST_PAIRED = 150  # prepared features, for trying every two together
_RARE = 0.25  # of an even share
_FEW_ROWS_PER_FEATURE = 10
_CREDIBLE_ROWS = 30
_NEAR_CHANCE = 0.12  # Further below 50%, no reader would call the neighbours' error that of random labels.


@dataclass(frozen=True, eq=False)
class Reasons:
    """`prepared` has the pair's measures once scaled and selected, where the data as given hides them.

    `words` has each class's telling words, where the data set has text. `nearest` is for the `Floor`.
    """

    pair: tuple[str, str] | None
    findings: list[Finding]
    prepared: Row | None = None

    @property
    def method(self) -> str:
        if self.pair is None:
            return ""
        return (
            "In these figures the classes count alike, and no row's own subject or copy counts as its "
            "neighbour. They can therefore differ from the scores and from the profile."
        )

    words: pd.DataFrame | None = None
    nearest: float = 0.5


class _Errors(NamedTuple):
    """Leave-one-out errors of the nearest neighbour (N3) and of a vote of ten."""

    nearest: float
    vote: float


class BalancedPair:
    """A balanced sample of two classes, standardised and with its categories coded one-hot."""

    def __init__(self, table: Table, labels: tuple[int, int], class_rows: int = CLASS_ROWS) -> None:
        self.all = table.take(np.isin(table.labels, labels))
        size = min(self.all.counts[list(labels)].min(), class_rows)
        self.table = self.all.take(balanced := stratified(self.all.labels, 0, size))
        self.b, self.in_b = labels[1], self.table.labels == labels[1]
        # Fitted to all of the pair's rows, since a few hundred say little of many categories.
        coding = Standardised.of(self.all)
        self._all_points, self.sources = coding(self.all), coding.sources
        self.points = self._all_points[balanced].astype(float)
        self.groups = self.table.units if self.table.units.max() + 1 < len(self.table) else None
        self.luck = 0.5 / len(self.table) ** 0.5  # the largest standard error that an error can have

    def errors(self, points: Floats) -> _Errors:
        nearest, vote = (
            np.nan_to_num(share_of_b(points, self.in_b, voters, groups=self.groups), nan=0.5)
            for voters in (1, voters_for(self.in_b))
        )
        wrong = np.where(np.isclose(vote, 0.5), 0.5, (vote > 0.5) != self.in_b)
        return _Errors(float(np.abs(nearest - self.in_b).mean()), float(wrong.mean()))

    def only(self, features: Ints) -> Floats:
        return np.asarray(self.points[:, np.isin(self.sources, features)])

    def plane(self, points: Floats) -> float:
        return compute(Geometry(problem_from(points, self.in_b)), ["L2"])["L2"]

    def measured(self, features: Ints) -> Row:
        """In the classes' own shares, as the problem on the map is."""
        rows = stratified(self.all.labels, _MAPPED_ROWS)
        points = self._all_points[rows][:, np.isin(self.sources, features)]
        return pair_row(Geometry(problem_from(points, self.all.labels[rows] == self.b)))


def confusion(held: HeldOut) -> pd.DataFrame:
    """The share of each class's rows that is taken for each class, where all classes count alike."""
    table, size = held.table, len(held.table.classes)
    prior = np.where(np.isin(np.arange(size), table.judged), table.counts, np.inf)
    taken = (held.predictions.mean(axis=0) / prior).argmax(axis=1)
    cells = np.bincount(table.labels * size + taken, minlength=size**2).reshape(size, size)
    names = pd.Index(table.classes)
    return pd.DataFrame(
        cells / np.maximum(table.counts, 1)[:, None], names.rename("true"), names.rename("taken for")
    )


def importance_of(table: Table, seed: int) -> Floats:
    """How much extra trees use each column."""
    with quickly():
        return Fitted(EXTRA_TREES, table, seed).importance


def reasons(encoded: Encoded, floor: Floor, labels: tuple[int, int], blend: Blend | None = None) -> Reasons:
    """`blend` is that of the numbers and categories, where the floor's has other columns too."""
    blend = blend or floor.blend
    table, pair = blend.table, BalancedPair(blend.table, labels)
    a, b = sorted(table.classes[label] for label in labels)
    if not pair.points.shape[1]:
        return Reasons((a, b), [_no_signal(0.5, pair.luck)])
    with serial_blas:
        everything = pair.errors(pair.points)
        importance = (
            blend.held.importance if len(table.classes) == 2 else importance_of(pair.table, blend.seed)
        )
        kept, selected = _selected(pair, importance, everything)
        columns, needed = [table.columns[at] for at in kept], max(CLEAR, 2 * pair.luck)
        # The columns were picked on these very rows, so their gain must pass the best of so many by luck.
        needed_of_picked = max(CLEAR, pair.luck * np.sqrt(2 * np.log(len(table.columns))))
        if floor.trend is None:
            is_clear = 0.5 - selected.vote >= max(0.15, 2.5 * needed_of_picked)
            if is_clear and 2 * len(kept) < len(table.columns):
                return Reasons((a, b), [_drowned(columns, selected), *rare(encoded)], pair.measured(kept))
            return Reasons((a, b), [_no_signal(everything.nearest, pair.luck), *rare(encoded)])
        reached = floor.reach(np.array(labels)).error
        given = pd.DataFrame(encoded.matrix[pair.table.places], columns=encoded.features)
        given = given.loc[:, given.columns.isin(table.names)]
        at_given = pair.errors(given.to_numpy())
        is_sparse = len(pair.table) < _FEW_ROWS_PER_FEATURE * pair.points.shape[1]
        overfit = pair.plane(pair.points) if is_sparse and len(pair.table) < 2 * CLASS_ROWS else 1.0
        gains = np.subtract(everything, selected).mean(), np.subtract(at_given, everything).mean()
        is_diluted = gains[0] >= needed_of_picked and 2 * len(kept) <= len(table.columns)
        # Where the models do clearly better than those few columns, they gain from the others too.
        is_diluted &= min(selected) - reached < 2 * needed
        prepared, bend = None, bend_of(blend, labels)
        # Trees also beat a plane merely by ignoring idle columns. Then it catches up once those are gone.
        if is_diluted and bend and 2 * pair.plane(pair.only(kept)) < bend.straight + bend.curved:
            bend = bend if bend.of_all else None
        if is_diluted or gains[1] >= needed:
            prepared = pair.measured(kept if is_diluted else np.unique(pair.sources))
    # Neighbours may lie across time, which the scores do not allow.
    nearest = min(selected.nearest + pair.luck, 0.5) if table.time is None else 0.5
    floor, straight = replace(floor, nearest=nearest), straight_error(blend, labels)
    if table.time is None and min(reached, straight) - min(selected) >= 2 * needed_of_picked:
        bend = Bend(straight, min(selected), "neighbours")
    is_few = reached - overfit >= 1.5 * CLEAR and overfit <= reached / 2
    few = _few_rows(f"{quoted(a)} and {quoted(b)}", pair, overfit, reached) if is_few else None
    found = causes(floor, Confused(labels, f"in {named(columns)}", columns), bend, few)
    if is_diluted:
        found.append(_irrelevant(columns, len(table.columns), everything, selected))
    if gains[1] >= needed:
        found.append(_units(given.var(), at_given, everything))
    return Reasons((a, b), [*found, *rare(encoded)], prepared, nearest=nearest)


def most_confused(held: HeldOut) -> tuple[int, int]:
    """Where nothing is confused, the probabilities still say which classes come closest."""
    judged, probabilities = held.table.judged, held.predictions.mean(axis=0)
    if len(judged) < 2:
        return 0, 1
    leaning = np.array(
        [probabilities[held.table.labels == label][:, judged].mean(axis=0) for label in judged]
    )
    # A class of a few rows is often the most confused by luck alone, so its shares count for less.
    credit = held.table.counts[judged, None] / (held.table.counts[judged, None] + _CREDIBLE_ROWS)
    mixed = confusion(held).to_numpy()[np.ix_(judged, judged)] + 1e-3 * leaning
    first, second = np.triu_indices(len(judged), 1)
    worst = ((mixed + mixed.T) * np.minimum(credit, credit.T))[first, second].argmax()
    return int(judged[first[worst]]), int(judged[second[worst]])


def _selected(pair: BalancedPair, importance: Floats, everything: _Errors) -> tuple[Ints, _Errors]:
    """The fewest features under which neighbours agree about as well as under any, most telling first."""
    usable = np.unique(pair.sources)
    ranked = usable[np.argsort(-importance[usable].round(9), kind="stable")]
    sets = [ranked[:size] for size in SET_SIZES if size < len(ranked)]
    if len(ranked) > 2:
        # Two features may decide the class together while the trees, among many others, miss both.
        tried = np.flatnonzero(np.isin(pair.sources, ranked[:_MOST_PAIRED]))[: 2 * _MOST_PAIRED]
        both = pair.sources[tried[list(promising(pair.points[:, tried], pair.in_b, 1)[1][0])]]
        sets.insert(2, ranked[np.isin(ranked, both)])
    trials = [*((features, pair.errors(pair.only(features))) for features in sets), (ranked, everything)]
    lowest = min(np.mean(errors) for _, errors in trials)
    allowed = lowest + np.sqrt(lowest * (1 - lowest) / len(pair.table))
    return next((features, errors) for features, errors in trials if np.mean(errors) <= allowed)


def _no_signal(nearest: float, luck: float) -> Finding:
    neighbours = f"{percent(nearest)} of rows lie nearest to a row of another class (N3)"
    if 0.5 - nearest > min(3 * luck, _NEAR_CHANCE):
        message = f"What our models learn does not carry over to new rows. Yet only {neighbours}."
        advice = "Neighbours may be of one subject or one period, or follow a pattern that our models miss."
        return reason("no-signal", "Nothing carries over to new rows", message, advice, [])
    message = (
        "Our models found nothing that tells the classes apart, though an intricate pattern could escape "
        f"them. As it is, {neighbours}, where random labels give 50%."
    )
    advice = "Check that this is the right label, and look for other columns or more rows."
    return reason("no-signal", NO_PATTERN, message, advice, [])


def _few_rows(classes: str, pair: BalancedPair, plane: float, reached: float) -> Finding:
    columns, coded = counted(len(pair.table.columns), "column"), pair.points.shape[1]
    if coded >= 2 * len(pair.table.columns):
        columns += f" ({coded:,} once each category has its own)"
    return reason(
        "few-rows",
        "There are few rows for so many columns",
        f"With {counted(len(pair.table) // 2, 'row')} in the smaller of {classes} for "
        f"{columns}, a model can learn the rows by heart. A straight "
        f"boundary gets {percent(plane)} of the rows that it was fitted to wrong (L2), yet the models get "
        f"{percent(reached)} of new ones wrong.",
        "Collect more rows or use fewer columns, and do not take a good fit for a good model.",
        [],
    )


def _irrelevant(columns: list[str], total: int, everything: _Errors, selected: _Errors) -> Finding:
    return reason(
        "irrelevant-features",
        "Most columns only add noise",
        f"Of the {total:,} columns, the clearest signal is in {named(columns)}. "
        f"With the rest left out, {_fall(everything, selected)}.",
        "Select columns before you use a model that relies on distances.",
        columns,
    )


def _drowned(columns: list[str], selected: _Errors) -> Finding:
    return reason(
        "irrelevant-features",
        "A few columns may hold a signal",
        f"Among all the columns our models find nothing, but a pattern shows in {named(columns)}. "
        f"There, the nearest neighbour's error (N3) is {percent(selected.nearest)}.",
        "Leave the other columns out and diagnose again, best on new rows, since these picked the columns.",
        columns,
    )


def _units(variances: "pd.Series[float]", given: _Errors, prepared: _Errors) -> Finding:
    loudest = str(variances.idxmax())
    return reason(
        "hidden-by-units",
        "Units and codes hide the structure",
        f"As given, {quoted(loudest)} makes up {percent(min(variances.max() / variances.sum(), 0.99))} "
        "of the distances between rows. Once numbers are standardised and categories coded one-hot, "
        f"{_fall(given, prepared)}.",
        "The score already allows for this, but scale the columns for any model that relies on distances.",
        [loudest],
        settings=("scale",),
        replaces="dominant-feature",
    )


def _fall(before: _Errors, after: _Errors) -> str:
    """The mean of both errors fell clearly, so the sentence quotes one that did."""
    if before.nearest - after.nearest >= CLEAR:
        what, start, end = "the nearest neighbour's error (N3)", before.nearest, after.nearest
    else:
        what, start, end = "the error of a vote among the nearest rows", before.vote, after.vote
    return f"{what} falls from {percent(start)} to {percent(end)}"


def rare(encoded: Encoded) -> list[Finding]:
    counts = encoded.class_counts
    rarest, total = min(counts, key=counts.__getitem__), sum(counts.values())
    if encoded.targets is not None or counts[rarest] >= _RARE * total / len(counts):
        return []
    message = (
        f"The class {quoted(rarest)} is rare, with {counts[rarest]:,} of {total:,} rows "
        f"({percent(counts[rarest] / total)}), so a model that never names it still has a low error."
    )
    advice = (
        "Judge by AUC or balanced error. If you know what each mistake costs, give those costs to Compare."
    )
    return [reason("rare-class", "One class is rare", message, advice, [], replaces="imbalance")]
