"""Why the problem is as hard as it is, from the measures of the two classes that get confused most.

They are measured on a balanced sample: with a rare class, the best plane puts every row on one side.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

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
from .findings import Finding, named

PAGE = "diagnosis"
CLASS_ROWS, _MAPPED_ROWS = 400, 2_000
SET_SIZES = (1, 2, 3, 5, 8, 13, 30)
_MOST_PAIRED = 150  # prepared features, for trying every two together
# Differences in error that are worth a sentence.
CLEAR, LOW = 0.05, 0.03
_RARE = 0.25  # of an even share
_FEW_ROWS_PER_FEATURE = 10
_CREDIBLE_ROWS = 30
_NEAR_CHANCE = 0.12  # Further below 50%, no reader would call the neighbours' error that of random labels.


@dataclass(frozen=True, eq=False)
class Reasons:
    """`prepared` has the pair's measures once scaled and selected, where the data as given hides them.

    `words` has each class's telling words, where the data set has text.
    """

    pair: tuple[str, str]
    findings: list[Finding]
    prepared: Row | None = None

    method = (
        "These figures are of equal numbers of rows from both classes, and no row's own subject or copy "
        "counts as its neighbour. They can therefore differ from those of the profile."
    )
    words: pd.DataFrame | None = None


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


def reasons(encoded: Encoded, blend: Blend, labels: tuple[int, int], is_chance: bool) -> Reasons:
    table, held, seed = blend.table, blend.held, blend.seed
    pair = BalancedPair(table, labels)
    a, b = sorted(table.classes[label] for label in labels)
    classes = f"{quoted(a)} and {quoted(b)}"
    if not pair.points.shape[1]:
        return Reasons((a, b), [_no_signal(0.5, pair.luck)])
    with serial_blas:
        everything = pair.errors(pair.points)
        importance = held.importance if len(table.classes) == 2 else importance_of(pair.table, seed)
        kept, selected = _selected(pair, importance, everything)
        columns, needed = [table.columns[at] for at in kept], max(CLEAR, 2 * pair.luck)
        # The columns were picked on these very rows, so their gain must pass the best of so many by luck.
        needed_of_picked = max(CLEAR, pair.luck * np.sqrt(2 * np.log(len(table.columns))))
        if is_chance:
            if 0.5 - selected.vote >= max(0.15, 2.5 * needed_of_picked) and 2 * len(kept) < len(
                table.columns
            ):
                return Reasons((a, b), [_drowned(columns, selected), *rare(encoded)], pair.measured(kept))
            return Reasons((a, b), [_no_signal(everything.nearest, pair.luck), *rare(encoded)])
        given = pd.DataFrame(encoded.matrix[pair.table.places], columns=encoded.features)
        given = given.loc[:, given.columns.isin(table.names)]
        at_given = pair.errors(given.to_numpy())
        plane, fitted = pair.plane(pair.only(kept)), pair_errors(blend, labels)
        is_sparse = len(pair.table) < _FEW_ROWS_PER_FEATURE * pair.points.shape[1]
        overfit = pair.plane(pair.points) if is_sparse and len(pair.table) < 2 * CLASS_ROWS else 1.0
        gains = np.subtract(everything, selected).mean(), np.subtract(at_given, everything).mean()
        is_diluted = gains[0] >= needed_of_picked and 2 * len(kept) <= len(table.columns)
        prepared = None
        if is_diluted or gains[1] >= needed:
            prepared = pair.measured(kept if is_diluted else np.unique(pair.sources))
    best, reached = min(*selected, fitted.blend), fitted.blend
    # A plane's error on the rows that it was fitted to flatters it, so its held-out error counts too.
    is_curved = (
        min(plane - best, fitted.straight - best) >= max(0.8 * CLEAR, pair.luck) and plane >= 1.3 * best
    )
    is_few = reached - overfit >= 1.5 * CLEAR and overfit <= reached / 2
    found = []
    if is_curved:
        found.append(_curved(classes, columns, plane, selected, reached))
    if is_few:
        found.append(_few_rows(classes, pair, overfit, reached))
    if best >= LOW and not (is_few and overfit == 0):
        found.append(_overlap(classes, columns, selected.nearest, reached, len(table.judged) > 2))
    if not found and max(plane, reached) < 2 * LOW:
        found.append(_apart(classes, columns, plane, len(table.judged) > 2))
    elif not found:
        found.append(unclear(classes, reached))
    if is_diluted:
        found.append(_irrelevant(columns, len(table.columns), everything, selected))
    if gains[1] >= needed:
        found.append(_units(given.var(), at_given, everything))
    return Reasons((a, b), [*found, *rare(encoded)], prepared)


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


class _Fitted(NamedTuple):
    straight: float
    blend: float


def pair_errors(blend: Blend, labels: tuple[int, int]) -> _Fitted:
    """Held-out balanced errors between the two classes alone."""
    table, (a, b) = blend.held.table, labels

    def error(probabilities: np.ndarray) -> float:
        says_b = probabilities[:, b] * table.counts[a] > probabilities[:, a] * table.counts[b]
        missed = says_b[table.labels == a], ~says_b[table.labels == b]
        return float(np.mean([each.mean() if len(each) else 0.5 for each in missed]))

    planes = (held for learner, held in blend.members.items() if learner.family == "plane")
    straight = min(error(held.predictions[0]) for held in planes)
    return _Fitted(straight, float(np.mean([error(each) for each in blend.held.predictions])))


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


def reason(code: str, title: str, message: str, advice: str, columns: list[str], **more: Any) -> Finding:
    return Finding(code, "info", message, advice, PAGE, columns=columns, title=title, **more)


def unclear(classes: str, reached: float) -> Finding:
    return reason(
        "reason-unclear",
        "The measures cannot tell why",
        f"The models mistake {percent(reached)} of the held-out rows of {classes}, and the measures of these "
        "rows show no clear cause.",
        "More rows would tell.",
        [],
    )


def _no_signal(nearest: float, luck: float) -> Finding:
    neighbours = f"{percent(nearest)} of rows lie nearest to a row of another class (N3)"
    if 0.5 - nearest > min(3 * luck, _NEAR_CHANCE):
        message = f"What the models learn does not carry over to held-out rows, although only {neighbours}."
        advice = "Neighbours may agree by luck, or because they are of one subject or one period."
        return reason("no-signal", "Nothing carries over to new rows", message, advice, [])
    message = f"No column tells the classes apart: {neighbours}, where random labels give 50%."
    advice = "Check that this is the right label, and look for other columns."
    return reason("no-signal", "The classes are mixed together", message, advice, [])


def _apart(classes: str, columns: list[str], plane: float, of_many: bool) -> Finding:
    subject = f"Even the closest classes, {classes}," if of_many else f"The classes {classes}"
    fit = f"misplaces only {percent(plane)} of their rows (L2)" if plane else "separates them perfectly"
    return reason(
        "classes-apart",
        "The classes lie apart",
        f"{subject} lie apart: a straight boundary in {named(columns)} {fit}.",
        "A simple model should be enough.",
        columns,
    )


def _curved(classes: str, columns: list[str], plane: float, selected: _Errors, reached: float) -> Finding:
    rival = (
        f"where the nearest neighbours miss {percent(min(selected))}"
        if min(selected) <= reached + 0.01
        else f"where trees miss {percent(reached)}"
    )
    return reason(
        "curved-boundary",
        "The boundary is curved",
        f"The boundary between {classes} is curved in {named(columns)}: a straight one misplaces "
        f"{percent(plane)} of rows (L2), {rival}.",
        "Use trees, boosting or neighbours rather than a linear model.",
        columns,
    )


def _overlap(classes: str, columns: list[str], nearest: float, reached: float, of_many: bool) -> Finding:
    subject = f"The classes confused most are {classes}. They" if of_many else f"The classes {classes}"
    return reason(
        "overlap",
        f"{'Two' if of_many else 'The'} classes overlap{' a little' if reached < 2 * LOW else ''}",
        f"{subject} overlap even in the most telling {'columns' if len(columns) > 1 else 'column'}, "
        f"{named(columns)}: "
        f"{percent(nearest)} of their rows lie nearest to the other class (N3), and the models mistake "
        f"{percent(reached)}.",
        "A bigger model does little against overlap; new columns or cleaner labels do more.",
        columns,
    )


def _few_rows(classes: str, pair: BalancedPair, plane: float, reached: float) -> Finding:
    return reason(
        "few-rows",
        "There are few rows for so many columns",
        f"With {counted(len(pair.table) // 2, 'row')} in the smaller of {classes} for "
        f"{counted(len(pair.table.columns), 'column')}, a straight boundary misplaces {percent(plane)} of "
        f"the rows that it was fitted to (L2), yet models miss {percent(reached)} of new ones.",
        "Collect more rows or use fewer columns, and do not take a good fit for a good model.",
        [],
    )


def _irrelevant(columns: list[str], total: int, everything: _Errors, selected: _Errors) -> Finding:
    return reason(
        "irrelevant-features",
        "Most columns only add noise",
        f"Of the {total:,} columns, the signal is in {named(columns)}. "
        "With the rest left out, the nearest neighbour's error (N3) falls from "
        f"{percent(everything.nearest)} to {percent(selected.nearest)}.",
        "Trees cope with this, but select columns before you use a model that relies on distances.",
        columns,
    )


def _drowned(columns: list[str], selected: _Errors) -> Finding:
    return reason(
        "irrelevant-features",
        "A few columns may hold a signal",
        f"Among all the columns the models find nothing, but in {named(columns)} alone the nearest "
        f"neighbour's error (N3) is {percent(selected.nearest)}.",
        "Leave the other columns out and diagnose again, best on new rows, since these picked the columns.",
        columns,
    )


def _units(variances: "pd.Series[float]", given: _Errors, prepared: _Errors) -> Finding:
    loudest = str(variances.idxmax())
    return reason(
        "hidden-by-units",
        "Units and codes hide the structure",
        f"As given, {quoted(loudest)} makes up {percent(min(variances.max() / variances.sum(), 0.99))} "
        "of the distances between rows. Once numbers are standardised and categories coded one-hot, the "
        f"nearest neighbour's error (N3) falls from {percent(given.nearest)} to {percent(prepared.nearest)}.",
        "The score already allows for this, but scale the columns for any model that relies on distances.",
        [loudest],
        settings=("scale",),
        replaces="dominant-feature",
    )


def rare(encoded: Encoded) -> list[Finding]:
    counts = encoded.class_counts
    rarest, total = min(counts, key=counts.__getitem__), sum(counts.values())
    if counts[rarest] >= _RARE * total / len(counts):
        return []
    message = (
        f"The class {quoted(rarest)} is rare, with {counts[rarest]:,} of {total:,} rows "
        f"({percent(counts[rarest] / total)}), so a model that never names it still has a low error."
    )
    advice = (
        "Judge by AUC or balanced error. If you know what each mistake costs, give those costs to Compare."
    )
    return [reason("rare-class", "One class is rare", message, advice, [], replaces="imbalance")]
