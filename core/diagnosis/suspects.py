"""One ranking of all rows, by how likely each one's label is to be wrong."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from ..base.arrays import Bools, Floats, Ints, Singles
from ..base.progress import Progress, within
from ..data.dataset import Dataset
from ..data.reduction import spread
from ..engine.blend import FittedBlend, blend_of
from ..engine.coding import Standardised
from ..engine.holding_out import folds_of
from ..engine.learner import Learner
from ..engine.race import gain
from ..engine.table import Table, make_table
from ..explain.evidence import row_evidence
from .study import Study
from .targets.suspects import judge_targets

# Friends and enemies are sought among the rows that the models learnt from, for this many suspects.
MOST_WITH_EVIDENCE = 20_000
_FEW_ROWS = 3_000
_CLEARLY_BETTER = 0.1  # the share of the loss that the race must have removed
# A label is doubted where its class's own rows are seldom doubted so much.
_MUCH_DOUBT, _SHARE_OF_USUAL = 0.8, 0.25
# Where classes merely overlap, a step of so many log odds holds more rows than all that lie beyond it.
# A gap is such a step with clearly fewer.
_STEP, _GAP = 1.5, 0.75
# Unless a quarter of a class's rows get this probability, the models know it too little to accuse any.
_RECOGNISED = 0.8
_LEAST_PROBABILITY = 1e-3


def suspect_rows(study: Study) -> pd.DataFrame:
    """Rows are named by their position in X."""
    data, encoded, seed, progress = study.data, study.data.encoded(), study.seed, study.progress
    # Every row needs a judge, so the past may learn from the future here.
    sample = everyone = replace(study.table, time=None)
    if len(sample) < len(encoded.labels):
        everyone = make_table(data, seed, sample=False)
        is_new = ~np.isin(everyone.places, sample.places)
        order = np.argsort(everyone.places)[sample.places]
        everyone = everyone.take(np.concatenate([order, np.flatnonzero(is_new)]))
    positions = encoded.rows[everyone.places]

    def looking(_: str, done: float) -> None:
        progress("Looking for wrong labels", done)

    if encoded.targets is None:
        judged = _judge_labels(study, sample, everyone, looking)
    else:
        judged = judge_targets(sample, everyone, encoded.targets[everyone.places], seed, looking)
    table = pd.DataFrame(judged | {"row": data.row_numbers[positions]}, pd.Index(positions, name="position"))
    if data.ids is not None:
        table["id"] = data.ids.to_numpy()[positions]
    if data.texts:
        table["text"] = data.joined_text()[positions]
    if sample.has_classes:
        progress("Finding each row's friend and enemy", 0.9)
        asked = np.argsort(-table["doubt"].fillna(0).to_numpy(), kind="stable")[:MOST_WITH_EVIDENCE]
        table = table.join(_evidence(data, everyone, np.union1d(asked, np.arange(len(sample)))))
    unlabelled = np.setdiff1d(np.arange(len(data.y)), positions)
    ranked = table.sort_values("doubt", ascending=False, kind="stable")
    return (
        ranked.reindex(ranked.index.append(pd.Index(unlabelled, name="position")))
        if len(unlabelled)
        else ranked
    )


def _judge_labels(study: Study, sample: Table, everyone: Table, progress: Progress) -> dict[str, Any]:
    """`everyone` starts with the rows of the `sample`."""
    seed = study.seed
    probabilities, weights = _probabilities(sample, seed, _judges(study), progress)
    if len(sample) < len(everyone):
        outside = everyone.take(np.arange(len(sample), len(everyone)))
        probabilities = np.vstack([probabilities, FittedBlend(weights, sample, seed).predict(outside)])
    given = probabilities[np.arange(len(everyone)), everyone.labels].astype(float)
    usual = np.bincount(everyone.labels, given) / everyone.counts
    names = np.array(sample.classes, dtype=object)
    is_judged = np.isin(everyone.labels, everyone.judged)
    is_likely = is_judged & _stand_apart(given, everyone.labels, _is_doubted(given, usual[everyone.labels]))
    if sample.wide:  # Models are often lost with unusual wording, so they must also be sure of another class.
        is_likely &= probabilities.max(axis=1) >= np.maximum(usual[probabilities.argmax(axis=1)], 0.5)
    return {
        "label": names[everyone.labels],
        "suggested": names[probabilities.argmax(axis=1)],
        # No model has seen the like of a class of one or two rows, which says nothing against them.
        "doubt": np.where(is_judged, (1 - given).clip(0, 1), np.nan),
        "likely_wrong": is_likely,
    }


def as_in_file(ranked: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """Some `lines` of the ranked suspects, with friends and enemies by the file's row numbers."""
    numbers = {
        name: lines[name].map(ranked["row"]).astype("Int64") for name in ("friend", "enemy") if name in lines
    }
    first = [name for name in ("row", "id") if name in lines]
    return lines.assign(**numbers).astype({"row": "Int64"})[[*first, *lines.columns.drop(first)]]


def _is_doubted(given: Floats, usual: Floats) -> Bools:
    return (1 - given >= _MUCH_DOUBT) & (given <= _SHARE_OF_USUAL * usual)


def _stand_apart(given: Floats, labels: Ints, doubted: Bools) -> Bools:
    """The `doubted` rows that a gap parts from their class. Overlap only thins out, and leaves no gap."""
    odds = logit(given.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))
    apart = np.zeros(len(given), bool)
    for label in np.unique(labels[doubted]):
        own = labels == label
        if np.quantile(given[own], 0.75) < _RECOGNISED:
            continue
        ordered, edges = np.sort(odds[own]), odds[own & doubted]
        beyond, reached = (np.searchsorted(ordered, edges + step, "right") for step in (0, _STEP))
        apart |= own & (odds <= edges.max(where=reached - beyond < _GAP * beyond, initial=-np.inf))
    return apart


def _judges(study: Study) -> list[Learner]:
    """The quick learners, unless those that won the race are clearly better."""
    quick = study.runs.quick(study.basis)
    return study.blend.leaders if gain(quick, study.blend) >= _CLEARLY_BETTER else list(quick.members)


def _probabilities(
    table: Table, seed: int, learners: list[Learner], progress: Progress
) -> tuple[Singles, dict[Learner, float]]:
    """Wrong labels mislead the models too, so a second round learns without the likeliest of them."""
    first = blend_of(table, seed, within(progress, 0, 0.25), folds_of(table, seed, 1), learners)
    given = first.held.predictions[0, np.arange(len(table)), table.labels].astype(float)
    doubted = _is_doubted(given, (np.bincount(table.labels, given) / table.counts)[table.labels])
    folds = folds_of(table, seed + 1, 3 if len(table) <= _FEW_ROWS else 2)
    folds = [replace(fold, train=fold.train[~doubted[fold.train]]) for fold in folds]
    second = blend_of(table, seed + 1, within(progress, 0.25, 0.8), folds, learners)
    return np.concatenate([first.held.predictions, second.held.predictions]).mean(axis=0), first.weights


def _evidence(data: Dataset, everyone: Table, rows: np.ndarray) -> pd.DataFrame:
    table, encoded = everyone.take(rows), data.encoded()
    plain = table.plain
    points = Standardised.of(plain)(plain).astype(float)
    if table.wide:  # The text and vectors count as much as all the other columns together.
        reduced = data.reduced.points[table.places]
        points = np.hstack([points / spread(points), reduced / spread(reduced)])
    found = row_evidence(encoded, points, table.places, table.places)
    positions = pd.Series(encoded.rows)
    found = found.assign(**{kin: found[kin].map(positions).astype("Int64") for kin in ("friend", "enemy")})
    return found.set_axis(encoded.rows[table.places]).astype({"boundary": "boolean"})
