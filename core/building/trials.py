"""Whether the signature tells a source's scores and its best classifier, leaving out one source at a time."""

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.progress import Progress, silent
from ..classifiers.picking import Picker, regrets
from ..engine.names import FOREST
from ..reference.similar import NEIGHBOURS, SIZES, coordinates


def neighbours_trial(sources: pd.DataFrame) -> pd.DataFrame:
    """How far a source's score lies from the other sources' median, and from its neighbours' mean.

    `by_size` takes the neighbours by size alone. `gain_se` is the standard error of median − neighbours.
    """
    places = coordinates(sources)
    scores = {
        "AUC": sources["auc"].to_numpy(),
        "balanced error / guess": (sources["balanced_error"] / sources["balanced_error_guess"]).to_numpy(),
    }
    lines = []
    for name, truth in scores.items():
        guesses = {
            "median": np.array([np.median(np.delete(truth, at)) for at in range(len(truth))]),
            "by_size": _of_neighbours(places[:, : len(SIZES)], truth),
            "neighbours": _of_neighbours(places, truth),
        }
        misses = pd.DataFrame(guesses).sub(truth, axis=0).abs()
        gain = misses["median"] - misses["neighbours"]
        lines.append({"score": name, **misses.mean(), "gain_se": gain.sem()})
    return pd.DataFrame(lines)


def _of_neighbours(places: Floats, values: Floats) -> Floats:
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    np.fill_diagonal(distances, np.inf)
    return np.asarray(values[np.argsort(distances, axis=1, kind="stable")[:, :NEIGHBOURS]].mean(axis=1))


def picking_trial(sources: pd.DataFrame, progress: Progress = silent) -> pd.DataFrame:
    """Each way's regret (its pick's error above the best) in points.

    `gain` is how much less regret it has than the forest, and `over_best` than the best model on the others.
    Each has its standard error over the sources.
    """
    lost, by_source = 100 * regrets(sources), []
    for at, source in enumerate(sources["source"]):
        progress(f"Picking without {source}", at / len(sources))
        others = np.arange(len(sources)) != at
        picks = {
            "always the forest": FOREST,
            "best on other sources": lost[others].mean().idxmin(),
            "from the measures": Picker(sources[others]).pick(sources[~others]),
        }
        by_source.append({way: lost[pick].iloc[at] for way, pick in picks.items()})
    regret = pd.DataFrame(by_source)
    gain = regret.rsub(regret["always the forest"], axis=0)
    over_best = regret.rsub(regret["best on other sources"], axis=0)
    found = {"regret": regret.mean(), "gain": gain.mean(), "gain_se": gain.sem()}
    found |= {"over_best": over_best.mean(), "over_best_se": over_best.sem()}
    return pd.DataFrame(found).reset_index(names="pick")
