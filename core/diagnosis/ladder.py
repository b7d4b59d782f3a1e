"""The ladder: what guessing, one column, a plane, boosting and the blend reach, and then the floor."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..base.wording import quoted
from ..engine.blend import Blend
from ..engine.catalogue import learners_for
from ..engine.holding_out import HeldOut, hold_out
from ..engine.metrics import HIGHER_IS_BETTER
from ..engine.one_column import by_one_column
from ..engine.scores import score_table, shown_score, value_of
from .floor import Floor, squared_error
from .study import Study

TITLES = {
    "guess": "Guessing",
    "column": "Best single column",
    "plane": "Linear model",
    "boosting": "Boosted trees",
    "best": "Blend of models",
    "yours": "Your model",
    "floor": "Best possible",
}
_SIMPLER = {"column": "the single column", "plane": "the linear model", "boosting": "the tree model"}
_PARTS = ["value", "low", "high"]


@dataclass(frozen=True, eq=False)
class Ladder:
    """Each of the `rungs` has a table of scores, with NaN where it has none. `titles` name them for readers.

    The table is in the metric `error`, and a picture is `drawn_in` the leading `metric` if that has a floor.
    """

    rungs: dict[str, pd.DataFrame]
    titles: dict[str, str]
    error: str
    metric: str
    drawn_in: str
    remark: str

    def table(self) -> pd.DataFrame:
        lines = self._lines(self.error)
        if self.metric == self.error:
            return lines
        names = {"value": self.metric, "low": f"{self.metric}_low", "high": f"{self.metric}_high"}
        return lines.join(self._lines(self.metric).rename(columns=names))

    def texts(self) -> dict[str, str]:
        """Each rung that has a score, as it is shown."""
        metric, rungs = self.drawn_in, self.rungs
        said = {rung: shown_score(metric, scores) for rung, scores in rungs.items()}
        said["floor"] = " to ".join(shown_score(metric, rungs["floor"], end) for end in ("low", "high"))
        return {rung: text for rung, text in said.items() if not np.isnan(value_of(rungs[rung], metric))}

    def _lines(self, metric: str) -> pd.DataFrame:
        lines = {rung: scores[_PARTS].loc[metric] for rung, scores in self.rungs.items()}
        return pd.DataFrame(lines).T.rename_axis(index="rung")


def ladder_of(study: Study, best: pd.DataFrame, floor: Floor, yours: pd.DataFrame | None = None) -> Ladder:
    """`best` are the scores that the diagnosis reports. No rung but the column's fits a model of its own."""
    blend, task = study.blend, study.table.task
    members = {**study.runs.quick(study.basis).members, **blend.members}
    boosted = [held for learner, held in members.items() if "boosting" in learner.name]
    trees = [held for learner, held in members.items() if learner.family == "trees"]
    planes = [held for learner, held in members.items() if learner.family == "plane"]
    name, column = _best_column(blend)

    def scores(rivals: list[HeldOut]) -> pd.DataFrame:
        if not rivals:
            return best * np.nan
        held = min(rivals, key=squared_error)
        return best if held is blend.held else score_table(held.table, held.predictions, study.seed)

    rungs = {
        "guess": best.assign(**dict.fromkeys(_PARTS, best["guess"])),
        "column": scores([column]),
        "plane": scores(planes),
        "boosting": scores(boosted or trees),
        "best": best,
        **({} if yours is None else {"yours": yours}),
    }
    rungs["floor"] = _covering(floor.scores, [rungs[rung] for rung in _SIMPLER])
    titles = TITLES | {"column": f"One column, {quoted(name)}"} if name else dict(TITLES)
    if not boosted:
        titles["boosting"] = "Trees"
    drawn_in = task.loss if np.isnan(value_of(floor.scores, study.metric)) else study.metric
    remark = f"{_on_the_blend(rungs, drawn_in)} {floor.remark}".strip()
    return Ladder(rungs, titles, task.error, study.metric, drawn_in, remark)


def _covering(floor: pd.DataFrame, reached: list[pd.DataFrame]) -> pd.DataFrame:
    """The floor is reckoned from the blend, but its range must take in what a simpler model has reached."""
    values = pd.concat([each["value"] for each in reached], axis=1)
    is_rising = pd.Series(HIGHER_IS_BETTER)[values.index]
    lowest, highest = values.min(axis=1).mask(is_rising), values.max(axis=1).where(is_rising)
    return floor.assign(low=floor["low"].clip(upper=lowest), high=floor["high"].clip(lower=highest))


def _on_the_blend(rungs: dict[str, pd.DataFrame], metric: str) -> str:
    """The blend's weights come from other folds, so it can lose to a model that is picked afterwards."""
    sign, best = -1 if HIGHER_IS_BETTER[metric] else 1, rungs["best"]
    losses = pd.Series({rung: sign * value_of(rungs[rung], metric) for rung in ("best", *_SIMPLER)})
    winner = str(losses.idxmin())
    if shown_score(metric, rungs[winner]) == shown_score(metric, best):
        return ""
    if value_of(best, metric, "low") <= sign * losses[winner] <= value_of(best, metric, "high"):
        return f"The blend trails {_SIMPLER[winner]} here, but within its own interval."
    return f"The blend trails {_SIMPLER[winner]} here, which may be the better choice."


def _best_column(blend: Blend) -> tuple[str, HeldOut]:
    """Its name is empty where the folds chose different columns. A text or a vector counts as one column."""
    table = blend.table
    if len(table.columns) <= 1:
        return "".join(table.columns), blend.held
    found = dict(_wide_columns(blend))
    if (plain := table.plain).names:
        held = by_one_column(plain, blend.folds)
        found[plain.names[held.importance.argmax()] if held.importance.max() > 0.5 else ""] = held
    return min(found.items(), key=lambda each: squared_error(each[1]))


def _wide_columns(blend: Blend) -> Iterable[tuple[str, HeldOut]]:
    for name in blend.table.wide:
        alone = blend.table.only([name])
        plane = next(learner for learner in learners_for(alone) if learner.family == "plane")
        yield name, hold_out(alone, blend.folds, [plane], blend.seed)[plane]
