"""Warnings about data that would make the measures mislead."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.notices import Notice
from ..base.wording import counted, listed, quoted
from .encoding import Encoded
from .folds import equal_rows, with_content
from .leaks import separating_columns

SMALL_CLASS = 10
IMBALANCE = 0.85
DOMINANT_SHARE, DOMINANT_SPREAD = 0.5, 5


def check(encoded: Encoded, scale: str, trusted: Collection[str] = ()) -> list[Notice]:
    if encoded.targets is not None:
        return [notice for notice in (_coded(encoded), *repeats(encoded)) if notice]
    counts = np.bincount(encoded.labels, minlength=len(encoded.classes))
    variances = encoded.matrix.var(axis=0)
    found = [
        _leak(encoded, trusted),
        _few_rows(encoded, counts, int(np.count_nonzero(np.ptp(encoded.matrix, axis=0)))),
        _small_classes(encoded, counts),
        _imbalance(encoded, counts),
        _dominant_feature(encoded, variances) if scale == "none" else None,
        _coded(encoded),
    ]
    return [*(replace(notice, of_measures=True) for notice in found if notice), *repeats(encoded)]


def _small_classes(encoded: Encoded, counts: Ints) -> Notice | None:
    small = [at for at in np.argsort(counts, kind="stable") if counts[at] < SMALL_CLASS]
    if not small:
        return None
    names = listed(f"{quoted(encoded.classes[at])} ({counted(counts[at], 'row')})" for at in small)
    return Notice(
        "small-class",
        "warning",
        f"{'One class is' if len(small) == 1 else 'Some classes are'} too small to judge: {names}.",
        "A pair with so few rows can look easy by luck; add rows or leave the class out.",
        settings=("classes",),
    )


def _imbalance(encoded: Encoded, counts: Ints) -> Notice | None:
    large, small = counts.argmax(), counts.argmin()
    share = counts[large] / (counts[large] + counts[small])
    if share < IMBALANCE:
        return None
    score = f"{share:.0%}" if share < 0.99 else f"{np.floor(share * 1000) / 1000:.1%}"
    return Notice(
        "imbalance",
        "warning",
        f"With {counts[large]:,} rows of {quoted(encoded.classes[large])} against {counts[small]:,} of "
        f"{quoted(encoded.classes[small])}, always guessing the larger class scores {score}.",
        "Judge error rates against that score, not against a coin.",
    )


def _few_rows(encoded: Encoded, counts: Ints, features: int) -> Notice | None:
    """Cover (1965): a plane can split d + 1 points in general position in every way, and 2(d + 1) in half."""
    first, second = np.argsort(counts, kind="stable")[:2]
    rows = int(counts[first] + counts[second])
    if rows >= 2 * (features + 1):
        return None
    pair = (
        f" in {quoted(encoded.classes[first])} and {quoted(encoded.classes[second])}"
        if len(counts) > 2
        else ""
    )
    return Notice(
        "few-rows",
        "warning",
        f"With {rows:,} rows{pair} for {counted(features, 'feature')}, "
        f"{'any labelling is' if rows <= features + 1 else 'most labellings are'} linearly separable, "
        "even at random.",
        "Do not take separability for ease; add rows or use fewer features.",
    )


def _leak(encoded: Encoded, trusted: Collection[str]) -> Notice | None:
    if not (leaks := [name for name in separating_columns(encoded.coded or encoded) if name not in trusted]):
        return None
    return Notice(
        "possible-leak",
        "warning",
        f"{'The feature' if len(leaks) == 1 else 'Each of'} {listed(map(quoted, leaks))} separates the "
        "classes alone, which may be a leak of the label.",
        "Ignore it if it would not be known when predicting.",
        settings=("ignore",),
        columns=leaks,
    )


def _dominant_feature(encoded: Encoded, variances: Floats) -> Notice | None:
    varying = np.sort(variances[variances > 0])
    if len(varying) < 2:
        return None
    share = varying[-1] / varying.sum()
    if share < DOMINANT_SHARE or varying[-1] < DOMINANT_SPREAD**2 * np.median(varying[:-1]):
        return None
    return Notice(
        "dominant-feature",
        "warning",
        f"The feature {quoted(encoded.features[variances.argmax()])} makes up {min(share, 0.99):.0%}"
        f"{' or more' if share > 0.99 else ''} of the squared distances between rows.",
        "Standardise the features so that the others count too.",
        settings=("scale",),
        columns=[encoded.features[variances.argmax()]],
    )


def _coded(encoded: Encoded) -> Notice | None:
    """Two categories are 0 and 1 under any coding."""
    names = [encoded.features[at] for at, levels in encoded.levels.items() if len(levels) > 2]
    if not names:
        return None
    return Notice(
        "categories-coded",
        "info",
        f"The measures count the categories of {listed(map(quoted, names))} as 0, 1, 2 and so on, which puts "
        "them in an order.",
        "Code them one-hot if they have none.",
        settings=("categories",),
        columns=names,
    )


def repeats(encoded: Encoded) -> list[Notice]:
    cells, labels = encoded.with_left_out(encoded.matrix), encoded.labels
    # A column that became the subjects or the time still tells rows apart.
    roles = (encoded.groups if encoded.group_noun == "subject" else None, encoded.time)
    cells = (
        np.column_stack([cells, *known]) if (known := [each for each in roles if each is not None]) else cells
    )
    groups = equal_rows(with_content(cells, encoded.content))
    if encoded.targets is not None:
        labels = np.unique(encoded.targets, return_inverse=True)[1]
    keys = np.sort(groups * len(labels) + labels)
    labelled = keys[np.diff(keys, prepend=-1) > 0]
    labels_in_group = np.bincount(labelled // len(labels))
    copies, conflicts = len(labels) - len(labelled), int(np.count_nonzero(labels_in_group[groups] > 1))
    duplicates = Notice(
        "duplicate-rows",
        "warning" if copies >= len(labels) / 20 else "info",
        f"{counted(copies, 'row repeats', 'rows repeat')} an earlier row, label included.",
        "A copy is its original's nearest neighbour, which flatters the measures; remove accidental ones.",
    )
    clashes = Notice(
        "conflicting-labels",
        "warning",
        f"{conflicts:,} rows have the same features as a row of another class.",
        "No classifier can get them all right; check their labels or add a feature that tells them apart.",
    )
    # Like rows with different numeric targets are ordinary noise.
    found = ((duplicates, copies), (clashes, conflicts and encoded.targets is None))
    return [notice for notice, is_found in found if is_found]
