"""What each feature does alone, with the two classes' histograms."""

from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Bools, Floats, Ints
from ..data.folds import Fold
from ..data.problem import Problem
from ..data.samples import strata
from ..geometry.features import describe_features
from .class_pair import ClassPair
from .holding_out import folds_of, vote_errors

BINS = 20
_BLOCK_CELLS = 500_000


def feature_table(pair: ClassPair) -> pd.DataFrame:
    """Best first. The histograms count each class's rows between the `edges`, in the feature's own units."""
    described, problem = pair.geometry.features, pair.problem
    values = {
        "fisher": described.fisher,
        "overlap": described.overlap_share,
        "efficiency": described.efficiency,
    }
    histograms = pd.DataFrame(_histograms(column, problem.in_b) for column in problem.unscaled.T)
    features = pd.DataFrame(values).join(histograms).set_axis(pd.Index(pair.encoded.features, name="feature"))
    error, strength = _alone(pair.nameless, described.fisher)
    return features.assign(error=error, strength=strength).sort_values(
        "strength", ascending=False, kind="stable"
    )


def _alone(problem: Problem, fisher: Floats) -> tuple[Floats, Floats]:
    """Each feature's error on held-out rows, and its Fisher ratio in a form that no category's name sways."""
    folds, kinds, strength = folds_of(problem), strata(problem.in_b) == 1, fisher.copy()
    errors = np.full(len(fisher), np.nan)
    if not folds:
        return errors, strength
    truth = np.concatenate([kinds[fold.test] for fold in folds])
    numbers, step = np.flatnonzero(~problem.is_category), max(_BLOCK_CELLS // len(kinds), 1)
    for start in range(0, len(numbers), step):
        values = problem.unscaled[:, block := numbers[start : start + step]]
        said = np.concatenate([_by_range(values[f.train], kinds[f.train], values[f.test]) for f in folds])
        errors[block] = (said != truth[:, None]).mean(axis=0)
    for at in np.flatnonzero(problem.is_category):
        codes = problem.unscaled[:, at].astype(np.intp)
        shares = np.concatenate([_by_category(codes, kinds, fold) for fold in folds])
        errors[at] = vote_errors(shares, truth).mean()
        if len(np.unique(codes)) > 2 and truth.any() and not truth.all():
            # Held-out shares of a useless feature lean slightly the wrong way, which is no strength.
            leans_rightly = shares[truth].mean() > shares[~truth].mean()
            strength[at] = describe_features(shares[:, None], truth).fisher[0] if leans_rightly else 0
    return errors, strength


def _by_category(codes: Ints, kinds: Bools, fold: Fold) -> Floats:
    """The second kind's share of the training rows in each tested row's category, or in all if it is new."""
    rows, second = (
        np.bincount(codes[fold.train], each, codes.max() + 1) for each in (None, kinds[fold.train])
    )
    return np.where(rows > 0, second / np.maximum(rows, 1), kinds[fold.train].mean())[codes[fold.test]]


def _by_range(values: Floats, kinds: Bools, asked: Floats) -> Bools:
    """For each feature, the kinds by its best rule of one range for one kind and the rest for the other."""
    order, each = np.argsort(values, axis=0), np.arange(values.shape[1])
    ordered, edge = np.take_along_axis(values, order, axis=0), np.full((1, len(each)), np.inf)
    cuts = np.concatenate([-edge, (ordered[:-1] + ordered[1:]) / 2, edge])
    can_cut = np.concatenate([edge > 0, ordered[:-1] < ordered[1:], edge > 0])
    lead = np.pad(np.where(kinds, 1, -1)[order].cumsum(axis=0), [(1, 0), (0, 0)])
    mistakes, said = [], []
    for kind, gained in ((True, lead), (False, -lead)):
        starts = np.where(can_cut, gained, np.inf)
        gains = np.where(can_cut, gained, -np.inf) - np.minimum.accumulate(starts, axis=0)
        end = gains.argmax(axis=0)
        start = np.where(np.arange(len(cuts))[:, None] <= end, starts, np.inf).argmin(axis=0)
        mistakes.append((kinds == kind).sum() - gains[end, each])
        said.append(((asked > cuts[start, each]) & (asked <= cuts[end, each])) == kind)
    return np.asarray(np.where(mistakes[0] <= mistakes[1], *said))


def _histograms(values: Floats, in_b: Bools) -> dict[str, Any]:
    """Categories and other small whole numbers get one bin each."""
    low, high = float(values.min()), float(values.max())
    above, span = values - low, high - low
    if span < BINS and (above == above.round()).all():
        start, width, count = -0.5, 1.0, int(span) + 1
    else:
        start, width, count = 0.0, span / BINS, BINS
    bins = np.minimum((above - start) / width, count - 1).astype(np.intp)
    return {
        "low": low,
        "high": high,
        "edges": (low + start + width * np.arange(count + 1)).tolist(),
        "histogram_a": np.bincount(bins[~in_b], minlength=count).tolist(),
        "histogram_b": np.bincount(bins[in_b], minlength=count).tolist(),
    }
