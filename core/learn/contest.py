"""A comparison small enough to run while a page is drawn, for the lesson on the t-SE rule."""

from dataclasses import replace
from statistics import median

import pandas as pd

from ..base.progress import silent
from ..classifiers.costs import cost_and_se
from ..classifiers.timing import question, response_times
from ..classifiers.trials import TrialPlan, table_and_folds
from ..data.dataset import Dataset
from ..engine.catalogue import CONTESTANTS
from ..engine.holding_out import hold_out
from ..engine.learner import Fitted
from .once import once
from .recipe import ShapeRecipe

CONTEST = ShapeRecipe("moons", overlap=80)
CONTEST_ROWS = (100, 300, 1000)
ROUNDS = 5  # of timing, for which the first visitor waits


@once
def contest(rows: int) -> pd.DataFrame:
    """The table that the rule takes. Unlike compare(), this starts no process."""
    table, folds = table_and_folds(Dataset.of(*replace(CONTEST, rows=rows).sample()), TrialPlan(repeats=1))
    questions = {
        each.name: question(Fitted(each, table, 0), table, pd.DataFrame(), "batch") for each in CONTESTANTS
    }
    times = response_times(questions, silent, ROUNDS)
    lines = [
        (
            each.name,
            *cost_and_se(1.0 * (held.predictions.argmax(axis=2) != table.labels)),
            median(times[each.name]),
        )
        for each, held in hold_out(table, folds, CONTESTANTS, 0).items()
    ]
    return pd.DataFrame(lines, columns=["model", "cost", "se", "time"])
