"""Why a numeric target is as hard to predict as it is, from the fits and the columns' correlations."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from ...base.wording import counted, number, percent, quoted
from ...engine.blend import Blend
from ...engine.scores import shown, value_of
from ...engine.table import Table
from ..findings import Finding
from ..reasons import Reasons

# A plane is about as good if it loses less R² than the first figure, and clearly worse from the second on.
_AS_GOOD, _WORSE = 0.02, 0.04
_TIMES_AS_MUCH = 2  # Near an R² of 1, only the ratio of what is left unexplained shows a curve.
_MUCH_LEFT = 0.12  # of the variance, as for the headline "Easy"
_FEW_ROWS_PER_FEATURE = 10
_SKEWED, _TAIL = 1.0, 0.05
PAGE = "regression"


def target_reasons(blend: Blend, is_chance: bool) -> Reasons:
    found = [_no_signal(blend.table)] if is_chance else list(_of_the_fits(blend))
    return Reasons(None, [*found, *_few_rows(blend.table), *skewed(blend.table)])


def _reason(code: str, title: str, message: str, advice: str, page: str = PAGE) -> Finding:
    return Finding(code, "info", message, advice, page, title=title)


def _no_signal(table: Table) -> Finding:
    message = f"No model predicts held-out rows better than luck would.{_strongest(table)}"
    advice = "Check that this is the right target, and look for other columns."
    return _reason("no-signal", "Nothing carries over to new rows", message, advice, page="diagnosis")


def _of_the_fits(blend: Blend) -> Iterator[Finding]:
    tested, best = blend.held.table, value_of(blend.scores, "r2")
    plane = max(
        float(
            np.mean(
                [tested.task.scores(tested, each, tested.weights, None)["r2"] for each in held.predictions]
            )
        )
        for learner, held in blend.members.items()
        if learner.family == "plane"
    )
    both = f"an R² of {shown('r2', plane)}, and the blend of models {shown('r2', best)}"
    luck, gap = best - value_of(blend.scores, "r2", "low"), best - plane
    is_curved = gap >= luck and (
        gap >= _WORSE or (gap >= _AS_GOOD and 1 - plane >= _TIMES_AS_MUCH * (1 - best))
    )
    if is_curved and best > luck:
        message = f"A linear model reaches {both}."
        advice = "Use boosting or a network, or give a linear model curves and products of the columns."
        yield _reason("curved-relation", "The relation is not linear", message, advice)
    elif gap < _AS_GOOD and best > luck:
        message = f"A linear model reaches {both}."
        yield _reason("nearly-linear", "A linear model does about as well", message, "Start with one.")
    if 0 < best <= 1 - _MUCH_LEFT:
        message = f"The blend of models leaves {percent(1 - best)} of the target's variance unexplained."
        advice = "The learning curve says whether more rows would help. If not, look for new columns."
        yield _reason(
            "unexplained", "Part of the target is unexplained", message + _strongest(blend.table), advice
        )
    elif best <= 0:
        message = (
            "The models put held-out rows in a better order than luck, yet miss by as much as a constant."
        )
        advice = "Check whether the target's level moves between periods or subjects, or has wild values."
        yield _reason("unexplained", "The order carries over, but not the level", message, advice)


def _strongest(table: Table) -> str:
    """As C1, but of the numbers alone, since the codes of categories have no order."""
    plain = table.plain
    numbers = pd.DataFrame(plain.values, columns=plain.names).loc[:, ~plain.is_category]
    with np.errstate(invalid="ignore", divide="ignore"):
        strengths = numbers.rank().corrwith(pd.Series(table.targets).rank()).abs().dropna()
    if strengths.empty:
        return ""
    return (
        f" Of the numeric columns, {quoted(str(strengths.idxmax()))} follows the target most closely, with a "
        f"rank correlation of {strengths.max():.2f}."
    )


def _few_rows(table: Table) -> Iterator[Finding]:
    if len(table) < _FEW_ROWS_PER_FEATURE * len(table.columns):
        message = (
            f"With {counted(len(table), 'row')} for {counted(len(table.columns), 'column')}, there are only "
            f"{number(len(table) / len(table.columns))} rows for each (T2)."
        )
        advice = "Collect more rows or use fewer columns, and do not take a good fit for a good model."
        yield _reason("few-rows", "There are few rows for so many columns", message, advice, page="diagnosis")


def skewed(table: Table) -> Iterator[Finding]:
    skew = float(stats.skew(table.targets))
    # Normal targets have a skewness with a standard error of √(6 / n).
    if abs(skew) < max(_SKEWED, 3 * (6 / len(table)) ** 0.5):
        return
    squares = np.square(np.sort(np.sign(skew) * (table.targets - table.targets.mean())))
    share = squares[-int(np.ceil(_TAIL * len(table))) :].sum() / squares.sum()
    message = (
        f"The {'highest' if skew > 0 else 'lowest'} {_TAIL:.0%} of the targets make up {percent(share)} of "
        "their variance, and so weigh heavily in R² and the RMSE. The target was not transformed."
    )
    advice = "Go by the MAE for a typical row."
    if skew > 0 and table.task.in_units(table.targets).min() > 1e-9 * table.task.unit:
        advice += " If relative errors matter, diagnose the target's logarithm."
    yield _reason("skewed-target", "The target is skewed", message, advice)
