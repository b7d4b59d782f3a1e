"""Where the t-SE rule leaves a model."""

import pandas as pd

FAILED = "failed"
OVER_LIMIT = "over limit"  # fell at step 1
OUTSIDE_BAND = "outside band"  # fell at step 2
SLOWER = "slower"  # fell at step 3
TIED = "tied"
CHOSEN = "chosen"

_RANKS = {name: rank for rank, name in enumerate((CHOSEN, TIED, SLOWER, OUTSIDE_BAND, OVER_LIMIT, FAILED))}


def best_first(table: pd.DataFrame) -> pd.DataFrame:
    """By how far each model came, then by cost."""
    by_cost = table.sort_values("cost")
    return by_cost.sort_values("outcome", key=lambda names: names.map(_RANKS), kind="stable")


def models_with(table: pd.DataFrame, outcome: str, by: str = "time") -> list[str]:
    return table[table["outcome"] == outcome].sort_values(by)["model"].tolist()
