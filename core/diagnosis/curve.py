"""The learning curve, and its forecast for twice the rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.progress import within
from ..engine.blend import blend_of
from ..engine.holding_out import folds_of
from ..engine.metrics import HIGHER_IS_BETTER, Z
from ..engine.scores import in_a_sentence, shown
from .study import Study
from .subsets import part_of

_SHARES = (1 / 8, 1 / 4, 1 / 2)
_FEWEST_ROWS, _FEWEST_CLASS_ROWS = 20, 3
# The part of a loss that more rows remove usually falls as their square root; the whole never much faster.
_DECAY, _FASTEST_DECAY = 0.5, 0.7
_WORTH_COLLECTING = 0.005, 0.1  # a gain, and that gain as a share of the loss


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
    for name in dict.fromkeys(["error", metric]):
        value, low, high = (
            np.array([scores[at][name] for scores in tables]) for at in ("value", "low", "high")
        )
        losses = 1 - value if HIGHER_IS_BETTER[name] else value
        ahead = _forecast(rows, losses, (high[-1] - low[-1]) / (2 * Z), 2 * total)
        ahead = 1 - ahead if HIGHER_IS_BETTER[name] else ahead
        lines[name] = [*value, ahead]
        if name == "error":
            # The gain may be none, or twice what is forecast.
            below, above = np.hypot([value[-1] - low[-1], high[-1] - value[-1]], value[-1] - ahead)
            lines["low"], lines["high"] = [*low, max(ahead - below, 0)], [*high, min(ahead + above, 1)]
            lines["measured"] = [True] * len(rows) + [False]
    return lines


def curve_advice(curve: pd.DataFrame, metric: str) -> str:
    now, ahead = curve[metric].iloc[-2:]
    loss, title = (
        1 - now if HIGHER_IS_BETTER[metric] else now,
        in_a_sentence(metric),
    )
    helps = abs(ahead - now) >= max(_WORTH_COLLECTING[0], _WORTH_COLLECTING[1] * loss)
    move = f"from {shown(metric, now)} to about {shown(metric, ahead)}"
    rows = f"{curve['rows'].iloc[-1]:,}"
    if shown(metric, now) == shown(metric, ahead):
        return f"More rows will hardly help: with {rows}, the {title} should stay near {shown(metric, now)}."
    lead = "More rows should help" if helps else "More rows will help only a little"
    return f"{lead}: with {rows}, the {title} should go {move}."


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
