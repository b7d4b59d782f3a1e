"""One ranking of all rows, by how likely each one's label is to be wrong."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Singles
from ..base.progress import Progress, within
from ..data.dataset import Dataset
from ..data.reduction import spread
from ..explain.evidence import row_evidence
from .cases import Cases, make_cases
from .models import Preparer, folds_of, hold_out, predicted

# Friends and enemies are sought among the rows that the models learnt from, for this many suspects.
MOST_WITH_EVIDENCE = 20_000
_FEW_ROWS = 3_000
# A label is likely to be wrong where its class's own rows are hardly ever doubted so much.
_LIKELY_DOUBT, _LIKELY_SHARE = 0.8, 0.25


def suspect_rows(data: Dataset, cases: Cases, seed: int, progress: Progress) -> pd.DataFrame:
    """`cases` are the data set's, or a sample of them. Rows are named by their position in X."""
    encoded = data.encoded()
    # Every row needs a judge, so the past may learn from the future here.
    cases = replace(cases, time=None)
    beliefs, blend = _beliefs(cases, seed, progress)
    everyone = cases
    if len(cases) < len(encoded.labels):
        progress("Judging the rows outside the sample", 0.8)
        everyone = make_cases(data, seed, sample=False)
        is_new = ~np.isin(everyone.places, cases.places)
        order = np.argsort(everyone.places)[cases.places]
        everyone = everyone.take(np.concatenate([order, np.flatnonzero(is_new)]))
        outside = everyone.take(np.arange(len(cases), len(everyone)))
        beliefs = np.vstack([beliefs, predicted(cases, outside, blend, seed)])
    given = beliefs[np.arange(len(everyone)), everyone.labels].astype(float)
    usual = np.bincount(everyone.labels, given) / everyone.counts
    names, positions = np.array(cases.classes, dtype=object), encoded.rows[everyone.places]
    is_judged = np.isin(everyone.labels, everyone.judged)
    is_likely = is_judged & _is_likely(given, usual[everyone.labels])
    if cases.wide:  # Models are often lost with unusual wording, so they must also be sure of another class.
        is_likely &= beliefs.max(axis=1) >= np.maximum(usual[beliefs.argmax(axis=1)], 0.5)
    table = pd.DataFrame(
        {
            "label": names[everyone.labels],
            "suggested": names[beliefs.argmax(axis=1)],
            # No model has seen the like of a class of one or two rows, which says nothing against them.
            "doubt": np.where(is_judged, (1 - given).clip(0, 1), np.nan),
            "likely_wrong": is_likely,
            "row": data.row_numbers[positions],
        },
        pd.Index(positions, name="position"),
    )
    if data.ids is not None:
        table["id"] = data.ids.to_numpy()[positions]
    if data.texts:
        table["text"] = data.joined_text()[positions]
    progress("Finding each row's friend and enemy", 0.9)
    asked = np.argsort(-table["doubt"].fillna(0).to_numpy(), kind="stable")[:MOST_WITH_EVIDENCE]
    table = table.join(_evidence(data, everyone, np.union1d(asked, np.arange(len(cases)))))
    unlabelled = np.setdiff1d(np.arange(len(data.y)), positions)
    ranked = table.sort_values("doubt", ascending=False, kind="stable")
    return (
        ranked.reindex(ranked.index.append(pd.Index(unlabelled, name="position")))
        if len(unlabelled)
        else ranked
    )


def _is_likely(given: Floats, usual: Floats) -> np.ndarray:
    return (1 - given >= _LIKELY_DOUBT) & (given <= _LIKELY_SHARE * usual)


def _beliefs(cases: Cases, seed: int, progress: Progress) -> tuple[Singles, Floats]:
    """Wrong labels mislead the models too, so a second round learns without the likeliest of them."""
    first = hold_out(cases, folds_of(cases, seed, 1), seed, within(progress, 0, 0.25))
    given = first.beliefs.mean(axis=0)[np.arange(len(cases)), cases.labels].astype(float)
    doubted = _is_likely(given, (np.bincount(cases.labels, given) / cases.counts)[cases.labels])
    folds = folds_of(cases, seed + 1, 3 if len(cases) <= _FEW_ROWS else 2)
    folds = [replace(fold, train=fold.train[~doubted[fold.train]]) for fold in folds]
    second = hold_out(cases, folds, seed + 1, within(progress, 0.25, 0.8))
    return np.concatenate([first.beliefs, second.beliefs]).mean(axis=0), first.blend


def _evidence(data: Dataset, everyone: Cases, rows: np.ndarray) -> pd.DataFrame:
    cases, encoded = everyone.take(rows), data.encoded()
    points = Preparer(cases.plain).standardised(cases.plain).astype(float)
    if cases.wide:  # The text and vectors count as much as all the other columns together.
        reduced = data.reduced.points[cases.places]
        points = np.hstack([points / spread(points), reduced / spread(reduced)])
    found = row_evidence(encoded, points, cases.places, cases.places)
    positions = pd.Series(encoded.rows)
    found = found.assign(**{kin: found[kin].map(positions).astype("Int64") for kin in ("friend", "enemy")})
    return found.set_axis(encoded.rows[cases.places]).astype({"boundary": "boolean"})
