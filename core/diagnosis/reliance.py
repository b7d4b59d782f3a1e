"""What the score rests on: the score without each of the few columns, or groups of them, that matter most."""

from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from ..base.arrays import Floats, Ints
from ..engine.blend import Blend
from ..engine.chance import SIGNIFICANT, p_value
from ..engine.coding import Standardised
from ..engine.holding_out import HeldOut, squared_errors
from ..engine.scores import value_of
from ..engine.table import Table
from .runs import Runs
from .telling_columns import telling_columns

if TYPE_CHECKING:
    from .study import Study

MOST_GROUPS = 3
_SCREENED_COLUMNS, _SCREENED_ROWS = 30, 4_000
# Numbers whose ranks correlate so well stand in for each other, so leaving one of them out shows nothing.
_ALIKE, _MOST_ALIKE = 0.9, 5
_STEPS, _ROWS_FOR_STEPS = (0.1, 0.3, 0.5, 0.7, 0.9), 200
_PAIRED_COLUMNS, _BINS = 12, 4
_LEAST_SAY_OF_TREES = 0.1
# Among fewer other columns than this, it is no news that one or two carry the score.
_FEWEST_OTHERS = 3
_LEAST_GAIN = 0.1  # A score that is hardly better than guessing flatters nobody.
# For one column and for two: the share of the gain that they must take along, and the estimate of that
# share which is worth fitting the models again for.
_LARGE = {1: (0.4, 0.35), 2: (2 / 3, 0.65)}


class Screened(NamedTuple):
    """`share` estimates how much of the predictions' variance no other column could supply."""

    columns: list[str]
    share: float


def reliance_of(study: "Study") -> pd.DataFrame:
    """In the leading metric. The columns whose loss costs most come first."""
    groups = [each.columns for each in study.runs.once(screened, study.runs.quick(study.basis))[:MOST_GROUPS]]
    if few := few_columns(study):
        groups = [few, *(each for each in groups if each != few)][:MOST_GROUPS]
    metric, task = study.metric, study.table.task
    scores = [refitted(study, columns).scores for columns in groups]
    table = pd.DataFrame([each.loc[metric, ["value", "low", "high"]] for each in scores])
    table.insert(0, "columns", groups)
    order = np.argsort([value_of(each, task.ranking) for each in scores], kind="stable")
    return table.iloc[order].reset_index(drop=True)


def few_columns(study: "Study") -> list[str]:
    """The one or two that much of the gain rests on. That is of squared error, which adds up over columns."""
    runs, basis, table = study.runs, study.basis, study.table
    quick = runs.quick(basis)
    if basis.keeps_leaks or len(table.columns) <= _FEWEST_OTHERS:
        return []
    if (gain := explained(quick.held)) < _LEAST_GAIN or p_value(quick.held) >= SIGNIFICANT:
        return []
    columns: list[str] = []
    estimate = 0.0
    for group in runs.once(screened, quick):
        columns, estimate = [*columns, *group.columns], estimate + group.share
        if len(columns) > min(max(_LARGE), len(table.columns) - _FEWEST_OTHERS) or {*columns} & {*table.wide}:
            break
        large, worth_fitting = _LARGE[len(columns)]
        if estimate < worth_fitting:
            continue
        without, loss = runs.quick(basis, columns), table.task.loss
        is_beyond_luck = value_of(without.scores, loss) > value_of(quick.scores, loss, "high")
        if is_beyond_luck and explained(without.held) < (1 - large) * gain:
            return columns
    return []


def strong_pair(study: "Study") -> list[str]:
    """Two that passed as honest measurements stand in for each other, so neither seems to matter alone."""
    runs, basis, columns = study.runs, study.basis, study.table.columns
    pair = [each.column for each in runs.once(telling_columns) if each.column in columns]
    if basis.keeps_leaks or len(pair) != 2 or len(columns) - len(pair) < _FEWEST_OTHERS:
        return []
    large, _ = _LARGE[len(pair)]
    kept, gain = explained(runs.quick(basis, pair).held), explained(runs.quick(basis).held)
    return pair if kept < (1 - large) * gain else []


def refitted(study: "Study", without: list[str]) -> Blend:
    """By the quick models, unless the slower ones are clearly better on this table."""
    runs, ranking = study.runs, study.table.task.ranking
    is_enough = value_of(runs.quick(study.basis).scores, ranking) >= value_of(
        study.blend.scores, ranking, "low"
    )
    return (runs.quick if is_enough else runs.best)(study.basis, without)


def explained(held: HeldOut) -> float:
    """The share of guessing's squared error that the predictions avoid."""
    truth, weights = held.table.task.truth(held.table), held.table.weights
    missed = squared_errors(held.table, held.predictions).mean(axis=0)
    guessed = squared_errors(held.table, np.average(truth, 0, weights))
    return float(1 - missed @ weights / max(guessed @ weights, 1e-300))


def screened(runs: Runs, blend: Blend) -> list[Screened]:
    """The likeliest first, with no model fitted again.

    A sum of one curve a column imitates the held-out predictions, and algebra says what that loses without
    a group. The strongest pair of columns is added. The rest is shared out as the trees use the columns.
    """
    use = blend.importance / (blend.importance.sum() or 1)
    names = [str(name) for name in use.index[:_SCREENED_COLUMNS]]
    rows = np.arange(min(len(blend.held.table), _SCREENED_ROWS))
    table, said = blend.held.table.only(names).plain.take(rows), blend.held.predictions[:, rows].mean(axis=0)
    groups, said = _groups(table, names), (said - said.mean(axis=0)).astype(float)
    lost, imitated = np.zeros(len(groups)), 0.0
    if table.names and (total := np.square(said).sum()) > 0:
        inputs, sources = _curves(table)
        inverse = np.linalg.inv(inputs.T @ inputs + np.eye(len(sources)))
        slopes = inverse @ (inputs.T @ said)
        left = said - inputs @ slopes
        pair, joint = _best_pair(table, names, left)
        imitated = 1 - (np.square(left).sum() - joint) / total
        for at, group in enumerate(groups):
            own = np.flatnonzero(np.isin(table.columns, group)[sources])
            lost[at] = (slopes[own] * np.linalg.solve(inverse[np.ix_(own, own)], slopes[own])).sum() / total
            lost[at] += joint / total if {*pair} & {*group} else 0
    shares = lost + max(1 - imitated, _LEAST_SAY_OF_TREES) * np.array([use[group].sum() for group in groups])
    return sorted(map(Screened, groups, shares.tolist()), key=lambda each: -each.share)


def _best_pair(table: Table, names: list[str], left: Floats) -> tuple[tuple[str, ...], float]:
    """The two columns whose grid of means takes most from the squares that are `left`, and how much."""
    bins = {}
    for name in [each for each in names if each in table.names][:_PAIRED_COLUMNS]:
        ranks = stats.rankdata(np.nan_to_num(table.values[:, table.names.index(name)], nan=-np.inf))
        bins[name] = ((ranks - 1) * _BINS / len(ranks)).astype(np.intp)
    gains: dict[tuple[str, ...], float] = {(): 0.0}
    for first, second in combinations(bins, 2):
        sizes = np.bincount(cells := _BINS * bins[first] + bins[second])
        taken = sum((np.bincount(cells, each) ** 2 / sizes.clip(1)).sum() for each in left.T)
        by_luck = np.count_nonzero(sizes) * np.square(left).sum() / len(left)
        gains[first, second] = float(taken - 2 * by_luck)
    return max(gains.items(), key=lambda each: each[1])


def _groups(table: Table, names: list[str]) -> list[list[str]]:
    ranks = pd.DataFrame(
        stats.rankdata(np.nan_to_num(table.values, nan=-np.inf), axis=0), columns=table.names
    )
    alike = ranks.corr().abs().reindex(index=names, columns=names) >= _ALIKE
    groups, left = [], list(names)
    while left:
        groups.append([left[0], *(name for name in left[1:] if alike[left[0]][name])][:_MOST_ALIKE])
        left = [name for name in left if name not in groups[-1]]
    return groups


def _curves(table: Table) -> tuple[Floats, Ints]:
    """A plane's inputs and a few steps along each number, and for each the place of its column."""
    coding = Standardised.of(table)
    inputs, sources = [coding(table)], [coding.sources]
    if len(table) >= _ROWS_FOR_STEPS:
        numbers = np.nan_to_num(table.values[:, ~table.is_category], nan=-np.inf)
        inputs += [numbers > cut for cut in np.quantile(numbers, _STEPS, axis=0, method="lower")]
        sources += [table.owners[~table.is_category]] * len(_STEPS)
    stacked = np.hstack(inputs, dtype=float)
    return stacked - stacked.mean(axis=0), np.concatenate(sources)
