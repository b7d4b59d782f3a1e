"""Adherence balls: how large each row's is, and which are not inside another."""

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.progress import Progress, within
from .search import TIE, Index, Nearest, Search

STEP = "Growing the covering balls"
GROWTH = 0.55  # each step of growth, as a share of the smallest gap between the classes


class Balls(NamedTuple):
    radius: Floats
    retained: Bools


def radii(to_enemy: Floats, gap: float) -> Floats:
    """From the squared distances to each row's nearest enemy, and the least positive one to any."""
    step = GROWTH * math.sqrt(gap) if gap < math.inf else 1.0
    return np.asarray(step * np.maximum(np.floor(np.sqrt(to_enemy) / step * (1 + TIE)) - 1, 0))


def grow_balls(index: Index, lists: Nearest, progress: Progress) -> Balls:
    sites, side = np.arange(len(index.side)), index.side
    # At most one listed enemy is a twin, so the lists hold the smallest positive distance too.
    to_enemies = np.append(lists.lengths[1 - side, sites], lists.least[1 - side, sites])
    radius = radii(lists.least[1 - side, sites], to_enemies.min(where=to_enemies > 0, initial=np.inf))
    clearance = np.sqrt(lists.least[side, sites])
    inside = np.zeros(len(sites), dtype=bool)
    for own in (0, 1):
        # A ball fits inside another only if that is larger by more than the way to the nearest friend.
        small = np.flatnonzero((side == own) & (radius[side == own].max() - radius > clearance))
        search = Search(index, own, within(progress, own / 2, (own + 1) / 2), STEP)
        inside[small] = search.inside(small, radius, clearance)
    return Balls(radius[index.site_of_row] / index.zoom, ~inside[index.site_of_row])
