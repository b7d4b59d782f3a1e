"""Which classifier of the panel to try first, from a table's signature and with no model fitted to it."""

from collections.abc import Mapping
from functools import cache

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

from ..base.arrays import Floats
from ..engine.names import MAJORITY
from ..reference.similar import coordinates, whole_problems
from .competence import panel_models


def regrets(sources: pd.DataFrame) -> pd.DataFrame:
    """Each model's error above the best. Where one failed, whoever picked it is left with guessing."""
    errors: pd.DataFrame = sources[panel_models()].apply(lambda column: column.fillna(sources["majority"]))
    return errors.sub(errors.min(axis=1), axis=0)


class Picker:
    """Learns the models' regrets from the sources' signatures and the error of guessing, `majority`."""

    def __init__(self, sources: pd.DataFrame) -> None:
        trees = ExtraTreesRegressor(100, min_samples_leaf=5, max_features=0.5, random_state=0)
        self._trees = trees.fit(_inputs(sources), regrets(sources).to_numpy())

    def pick(self, table: pd.DataFrame) -> str:
        """For a table of one line."""
        return panel_models()[int(self._trees.predict(_inputs(table)).argmin())]


def first_to_try(signature: Mapping[str, float], majority: float) -> str:
    return _picker().pick(pd.DataFrame([{**signature, "majority": majority}]))


def picking_advice(model: str) -> str:
    if model == MAJORITY:
        return "From the measures alone, no classifier is likely to make fewer mistakes than guessing."
    return f"From the measures alone, the one to try first is: {model}."


@cache
def _picker() -> Picker:
    return Picker(whole_problems())


def _inputs(table: pd.DataFrame) -> Floats:
    return np.column_stack([coordinates(table), table["majority"]])
