"""The learning curve, and whether more rows would help."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.progress import within
from ..engine.blend import blend_of
from ..engine.holding_out import folds_of
from ..engine.metrics import HIGHER_IS_BETTER, IN_UNITS, Z
from ..engine.scores import in_a_sentence, shown
from .study import Study
from .subsets import part_of

_SHARES = (1 / 8, 1 / 4, 1 / 2)
_FEWEST_ROWS, _FEWEST_CLASS_ROWS = 20, 3
# The part of a loss that more rows remove usually falls as their square root; the whole never much faster.
_DECAY, _FASTEST_DECAY = 0.5, 0.7
_WORTH_COLLECTING = 0.003, 0.04  # a gain, and that gain as a share of the loss
_VAGUE = 0.08  # An interval as wide as this could hide a gain that is worth having.
_VAGUE_SHARE = 0.15  # The same for an RMSE, as a share of it.


def learning_curve(study: Study) -> pd.DataFrame:
    """Each line is what a table of so many rows would give. `low` and `high` are the error's."""
    table, seed, metric, total = study.table, study.seed, study.metric, len(study.data.encoded().labels)
    fewest = max(_FEWEST_ROWS, _FEWEST_CLASS_ROWS * len(table.judged))
    shares = [share for share in _SHARES if share * len(table) >= fewest] or [_SHARES[-1]]
    tables, done = [], np.cumsum([0, *shares]) / sum(shares)
    for at, share in enumerate(shares):
        folds = [replace(fold, train=part_of(table, fold.train, share)) for fold in folds_of(table, seed, 1)]
        part = within(
            lambda _, done: study.progress("Drawing the learning curve", done), done[at], done[at + 1]
        )
        tables.append(blend_of(table, seed, part, folds, study.blend.leaders).scores)
    rows, tables = np.array([*shares, 1]) * len(table), [*tables, study.blend.scores]
    lines = pd.DataFrame({"rows": [*rows.round().astype(int), 2 * total]})
    for name in dict.fromkeys([table.task.error, metric]):
        value, low, high = (
            np.array([scores[at][name] for scores in tables]) for at in ("value", "low", "high")
        )
        losses = 1 - value if HIGHER_IS_BETTER[name] else value
        ahead = _forecast(rows, losses, (high[-1] - low[-1]) / (2 * Z), 2 * total)
        ahead = 1 - ahead if HIGHER_IS_BETTER[name] else ahead
        lines[name] = [*value, ahead]
        if name == table.task.error:
            # The gain may be none, or twice what is forecast.
            below, above = np.hypot([value[-1] - low[-1], high[-1] - value[-1]], value[-1] - ahead)
            lines["low"], lines["high"] = (
                [*low, max(ahead - below, 0)],
                [*high, min(ahead + above, np.inf if name in IN_UNITS else 1)],
            )
            lines["measured"] = [True] * len(rows) + [False]
    return lines


def curve_advice(curve: pd.DataFrame, metric: str) -> str:
    """Only the direction, since the forecast's figure misses by about as much as "no change" does."""
    measured = curve[curve["measured"]]
    start, end = measured.iloc[max(len(measured) - 3, 0)], measured.iloc[-1]
    before, now, title = shown(metric, start[metric]), shown(metric, end[metric]), in_a_sentence(metric)
    move = f"stayed at {now}" if before == now else f"went from {before} to {now}"
    seen = f"from {start['rows']:,} to {end['rows']:,} rows, the {title} {move}"
    if is_rising(curve, metric):
        return f"More rows should help: {seen}."
    if end["high"] - end["low"] > (_VAGUE_SHARE * end["rmse"] if "rmse" in end else _VAGUE):
        return f"More rows would make the score surer, but we cannot tell if they would improve it: {seen}."
    return f"More rows show no clear gain so far: {seen}."


def is_rising(curve: pd.DataFrame, metric: str) -> bool:
    """Whether the score was still improving, by more than luck and by enough to matter."""
    losses = (1 - curve[metric] if HIGHER_IS_BETTER[metric] else curve[metric]).to_numpy()
    now, ahead = losses[-2:]
    needed = max(0 if metric in IN_UNITS else _WORTH_COLLECTING[0], _WORTH_COLLECTING[1] * now)
    return bool(min(now - ahead, losses[max(len(losses) - 4, 0)] - now) >= needed > 0)


def _forecast(rows: Floats, losses: Floats, noise: float, ahead: int) -> float:
    """Fits a + b / √rows, trusting the larger samples more, and goes on from the last point.

    `noise` is that point's standard error. A slope counts as far as it stands out from it.
    """
    if not np.isfinite(losses).all():
        return float(losses[-1])
    (slope, _), covariance = np.polyfit(
        rows**-_DECAY, losses, 1, w=(rows / rows[-1]) ** _DECAY / noise, cov="unscaled"
    )
    slope = max(slope, 0) ** 3 / (slope**2 + covariance[0, 0])
    gain = slope * (rows[-1] ** -_DECAY - ahead**-_DECAY)
    return float(max(losses[-1] - gain, losses[-1] * (rows[-1] / ahead) ** _FASTEST_DECAY))
