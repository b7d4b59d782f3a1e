"""Columns that look as if they name a subject with several rows: a person, a machine, a site."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ..base.arrays import Floats, Ints, Singles
from ..base.notices import merged
from .dataset import SUBJECTS, Dataset, subjects_notice
from .encoding import Encoded, subject_codes, with_gaps_apart
from .id_parts import FEWEST_SUBJECTS, id_part

_MANY_SUBJECTS = 20
_LEAST_REPEATED = 0.3  # share of the rows whose value occurs again
_LARGEST_SUBJECT = 0.25
_MOST_COLUMNS = 80  # looked at, as candidates and as evidence
_MOST_ROWS, _PEEKED_ROWS = 50_000, 100
_TEXT_TRAITS = 10  # components of the text and vectors
# In a larger table every rounded measurement repeats its values, and would have to be tried.
_MOST_ROWS_WITH_DECIMALS = 200_000
_INDICATORS = 4  # of a category or the label
# Of a column's variance: what is left within subjects where it is constant, and where rows are alike.
_CONSTANT, _ALIKE = 0.1, 0.85
_TELLING = 0.3
# Names that say "subject", such as patient, user_id, MouseID or customer no.
_SUBJECT_NAMES = re.compile(
    r"(?i:(subj|subject|patient|person|user|customer|client|participant|account|household|student|employee)"
    r"[\W_]*(id|no|nr|num|number|key|code|name)?\W*|(.*[\W_])?id|id[\W_].*)|.*[a-z]I[dD]"
)
# Names of what a model is meant to know again in use, and of amounts that happen to repeat.
_ORDINARY_NAMES = re.compile(
    r"(?i)product|item|sku|brand|article|categor|type|shop|store|city|town|zip|post_?code|region|country|suburb"
)
_AMOUNT_NAMES = re.compile(r"(?i)price|cost|amount|fee|salary|wage|income|total|balance")
# The spread of the subjects' sizes over their mean. Beyond it a few values are popular, as products are.
_POPULAR = 0.9


class Candidate(NamedTuple):
    name: str
    codes: Ints
    subjects: int
    likeness: float  # how much of the other columns' variance lies between subjects, on average
    label_likeness: float
    is_id_like: bool
    is_named: bool  # its name or its form says that these are subjects
    is_ordinary: bool  # its name or its values are those of products or places, which are no subjects
    is_measured: bool  # it has decimals and no sign of an id, so it may also tell the label


class _Column(NamedTuple):
    name: str
    codes: Ints  # in the order of the values, if those are numbers
    feature: int | None
    is_number: bool
    is_id_like: bool
    is_whole: bool = False
    is_worded: bool = False  # its values are words, and no codes


def subject_candidates(data: Dataset, quickly: bool = False) -> list[Candidate]:
    """Likeliest first. Only a model can tell whether keeping a subject's rows together changes the score.

    `quickly` passes over text, parts of ids and columns with decimals, to spare a large file's reading.
    """
    encoded = data.encoded()
    only_whole = quickly or len(encoded.labels) > _MOST_ROWS_WITH_DECIMALS
    columns = [
        column for column in _repeating(data, encoded, quickly, only_whole) if _could_be_subjects(column)
    ]
    if not columns:
        return []
    if not quickly and encoded.content is not None:
        room = _MOST_COLUMNS - _TEXT_TRAITS
        matrix = np.hstack([encoded.matrix[:, :room], data.reduced.points[:, :_TEXT_TRAITS]])
        encoded = replace(
            encoded, matrix=matrix, levels={a: v for a, v in encoded.levels.items() if a < room}
        )
    traits, sources = _traits(encoded)
    found = [judged for column in columns if (judged := _judged(column, traits, sources))]
    if not found:
        return []
    # A subject's age at entry tells subjects apart as well as its id does, so the id's looks break the tie.
    best = max(candidate.likeness for candidate in found)
    return sorted(
        found, key=lambda each: (max(best - each.likeness, 0.05), not each.is_id_like, -each.subjects)
    )


def _repeating(data: Dataset, encoded: Encoded, quickly: bool, only_whole: bool) -> Iterator[_Column]:
    for name, cells in data.beside.items():
        if name != data.time and name not in data.texts and cells.dtype.kind != "M":
            codes, is_worded = subject_codes(cells.iloc[encoded.rows]), _are_words(cells.head(_PEEKED_ROWS))
            if not quickly and (part := id_part(cells.iloc[encoded.rows], encoded)):
                codes, is_worded = part.codes, False
            yield _Column(str(name), codes, None, False, True, is_worded=is_worded)
    tried = ~(only_whole & (encoded.matrix[:_PEEKED_ROWS] % 1).any(axis=0))
    distinct = np.ones(len(encoded.features), np.intp)
    distinct[tried] += np.count_nonzero(np.diff(np.sort(encoded.matrix[:, tried], axis=0), axis=0), axis=0)
    repeating = (distinct >= FEWEST_SUBJECTS) & (distinct <= (1 - _LEAST_REPEATED / 2) * len(encoded.labels))
    if len(distinct) == 1 and not (data.texts or data.vectors):
        return
    for at in np.argsort(-distinct * repeating, kind="stable")[: min(repeating.sum(), _MOST_COLUMNS)]:
        name, values, levels = encoded.features[at], encoded.column(at).values, encoded.levels.get(at)
        codes = with_gaps_apart(pd.factorize(values, sort=True)[0])
        numbers_them = bool(np.nanmax(values) - np.nanmin(values) == distinct[at] - 1)
        is_id_like = bool(levels or numbers_them or _SUBJECT_NAMES.fullmatch(name))
        yield _Column(
            name, codes, at, levels is None, is_id_like, not np.nansum(values % 1), _are_words(levels or ())
        )


def _are_words(values: Iterable[object]) -> bool:
    texts = [str(value) for value in islice(values, _PEEKED_ROWS)]
    return 2 * sum(bool(re.search(r"[^\W\d]{2}.* .*[^\W\d]{2}|^\D+$", text)) for text in texts) > len(texts)


def _could_be_subjects(column: _Column) -> bool:
    codes, sizes = column.codes, np.bincount(column.codes)
    # A dozen values of very uneven sizes are colours or trades, unless the name says otherwise.
    is_named = column.feature is None or _SUBJECT_NAMES.fullmatch(column.name)
    if len(sizes) < _MANY_SUBJECTS and not is_named and sizes.std() > sizes.mean() / 2:
        return False
    return bool(
        np.count_nonzero(sizes > 1) >= FEWEST_SUBJECTS
        and sizes[sizes > 1].sum() >= _LEAST_REPEATED * len(codes)
        and sizes.max() <= _LARGEST_SUBJECT * len(codes)
    )


def _traits(encoded: Encoded) -> tuple[Singles, Ints]:
    """Standardised numbers and the commonest categories, and each one's feature; the label's is −1."""
    traits = [(-1, marks) for marks in _indicators(encoded.labels)]
    for at, values in enumerate(encoded.matrix.T[:_MOST_COLUMNS]):
        if at in encoded.levels:
            traits += [(at, marks) for marks in _indicators(values.astype(np.intp))]
        elif span := np.ptp(values):
            unit = (values - values.min()) / span
            traits.append((at, ((unit - unit.mean()) / unit.std()).clip(-3, 3).astype(np.float32)))
    return np.column_stack([values for _, values in traits]).astype(np.float32), np.array(
        [at for at, _ in traits]
    )


def _indicators(codes: Ints) -> list[np.ndarray]:
    """Categories of one size are all in or all out, so that their names have no say."""
    counts = np.bincount(codes)
    least = np.sort(counts)[::-1][:_INDICATORS].min()
    common = np.flatnonzero(counts >= max(least, 1))
    return [codes == code for code in common[: 8 * _INDICATORS]]


def _judged(column: _Column, traits: Singles, sources: Ints) -> Candidate | None:
    sizes = np.bincount(column.codes)
    repeated = np.flatnonzero(sizes > 1)
    # A run of neighbouring values, since neighbours are compared below.
    repeated = repeated[: max(np.searchsorted(sizes[repeated].cumsum(), _MOST_ROWS), 10 * FEWEST_SUBJECTS)]
    rows = np.flatnonzero(np.isin(column.codes, repeated))
    within, noise = _variance_within(column, traits[rows], np.searchsorted(repeated, column.codes[rows]))
    left, beyond_trend = (
        pd.DataFrame(within).groupby(sources).mean().drop([column.feature], errors="ignore").dropna().T
    ).to_numpy()
    if len(left) < 2 or np.isnan(within[sources == -1]).all():
        return None
    # Luck gives subjects of uneven size, and a study's design gives even ones.
    is_panel = bool(sizes.var() < sizes.mean() / 2 and sizes.mean() >= 3 and left[0] < 0.5)
    has_constant = ((left < _CONSTANT) & (beyond_trend < 0.3))[1:].any()
    are_alike = beyond_trend[1:].mean() < _ALIKE - noise or (
        column.feature is None and left[1:].min() < _ALIKE - noise
    )
    is_id_like = column.is_id_like or (is_panel and column.is_whole)
    is_named, is_popular = bool(_SUBJECT_NAMES.fullmatch(column.name)), sizes.std() > _POPULAR * sizes.mean()
    is_amount = _AMOUNT_NAMES.search(column.name) or (is_popular and not is_id_like)
    if column.is_number and is_amount and not is_named:
        return None
    if not (is_panel or has_constant or are_alike or (is_named and left[0] < _ALIKE - noise)):
        return None
    is_ordinary = bool(
        _ORDINARY_NAMES.search(column.name) or (is_popular and column.is_worded and not is_named)
    )
    # A study that gives each subject one label and as many rows has a form that no category has by luck.
    # A product may have it too, but its rows are drawn as any others, whereas visits are alike or take turns.
    is_study = is_panel and left[0] == 0 and np.abs(left[1:] - 1).max() > noise
    is_named |= bool(is_study and len(sizes) >= _MANY_SUBJECTS and not column.is_worded)
    likeness, of_label = float(1 - left.mean()), float(1 - left[0])
    is_measured = column.is_number and not (column.is_whole or is_id_like)
    looks = is_id_like, is_named, is_ordinary, is_measured
    return Candidate(column.name, column.codes, len(sizes), likeness, of_label, *looks)


def _variance_within(column: _Column, traits: Singles, codes: Ints) -> tuple[Floats, float]:
    """For each trait, the share of its variance that lies within subjects; then how much luck moves that.

    Rows of one age are alike too, but no more than those of the next age. So beside the plain share stands
    one that credits only what sets a subject apart from the next value.
    """
    sizes = np.bincount(codes)[:, None]
    members = sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))))
    means = members @ traits / sizes
    spread = np.maximum(members @ traits.astype(float) ** 2 / sizes - means**2, 0) * sizes / (sizes - 1)
    total = traits.var(axis=0, dtype=float)
    # A trait that hardly varies is constant within subjects by luck.
    total[total < max(0.02, 4 / len(codes))] = np.nan
    left = np.average(spread, axis=0, weights=sizes[:, 0] - 1) / total
    gaps = (np.diff(means, axis=0) ** 2 - (spread / sizes)[1:] - (spread / sizes)[:-1]) / 2
    apart = np.average(gaps, axis=0, weights=np.minimum(sizes[1:], sizes[:-1])[:, 0]) / total
    noise = 3 * np.sqrt(2 / len(sizes)) / (sizes.mean() - 1) ** 0.75
    return np.column_stack([left, 1 - apart if column.is_number else left]), float(noise)


def noting_subjects(data: Dataset) -> Dataset:
    """With a warning for the measures, which `X` also carries to a caller who passes it on alone."""
    column = data.group
    if column is None and data.X.shape[1]:
        candidates = subject_candidates(data, quickly=True)
        likely = (
            each
            for each in candidates
            if each.is_id_like and not each.is_ordinary and each.likeness >= _TELLING
        )
        column = next((each.name for each in likely if each.label_likeness >= _TELLING), None)
    if not column:
        return data
    data.X.attrs[SUBJECTS] = column
    return data.with_notices(merged(data.notices, [subjects_notice(column)]))
