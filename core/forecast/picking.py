"""A trial: do the measures pick a better classifier than always taking the forest?"""

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

from ..classifiers.competence import panel_models
from ..classifiers.names import FOREST
from ..measures.catalogue import PAPER
from ..progress import Progress, silent
from .fitting import source_weights


def picking_trial(problems: pd.DataFrame, progress: Progress = silent) -> pd.DataFrame:
    """Each way's regret (its pick's error above the best) in points, leaving out one source at a time.

    `gain` is how much less regret it has than the forest, and `gain_se` that gain's error over sources.
    """
    # Where a model failed, whoever picked it is left with the majority guess.
    errors = problems[panel_models()].apply(lambda column: column.fillna(problems["majority"]))
    regrets = errors.sub(problems["best"], axis=0).to_numpy()
    measures = problems[[*PAPER, "rows", "features", "majority"]].rank(na_option="bottom").to_numpy()
    weights, sources = source_weights(problems), problems["source"].unique()
    by_source = []
    for done, source in enumerate(sources):
        progress(f"Picking without {source}", done / len(sources))
        test = (problems["source"] == source).to_numpy()
        trees = ExtraTreesRegressor(100, min_samples_leaf=5, max_features=0.5, random_state=0)
        trees.fit(measures[~test], regrets[~test], sample_weight=weights[~test])
        picks = {
            "always the forest": panel_models().index(FOREST),
            "best on other sources": (weights[~test] @ regrets[~test]).argmin(),
            "from the measures": trees.predict(measures[test]).argmin(axis=1),
        }
        by_source.append(
            {way: 100 * regrets[np.flatnonzero(test), pick].mean() for way, pick in picks.items()}
        )
    regret = pd.DataFrame(by_source)
    gain = regret.rsub(regret["always the forest"], axis=0)
    return pd.DataFrame({"regret": regret.mean(), "gain": gain.mean(), "gain_se": gain.sem()}).reset_index(
        names="pick"
    )
