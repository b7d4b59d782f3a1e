"""What can be drawn over a problem's rows, in the plane of its first two features."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.spatial import Voronoi

from ..base.arrays import Bools, Floats
from ..geometry.plane import Plane

# "a" and "b" belong to a class; "counted" is what the measure counts; "rule" is a classifier's boundary.
Role = Literal["a", "b", "counted", "rule", "guide"]

# Well outside the canvas: what reaches this far looks endless.
FAR = 4.0


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    role: Role
    # rings, dots: (k, 2). lines: (k, 2, 2). areas, and regions, which have no outline: (k, corners, 2).
    # discs: (k, 3), the centre and the radius.
    kind: Literal["rings", "dots", "lines", "areas", "regions", "discs"]
    places: Floats
    # How much each ring counts: a tie counts in part.
    weights: Floats | None = None


class Overlay(NamedTuple):
    layers: list[Layer]
    tally: str  # the count, in words
    fades_rows: bool = False


def classes(in_b: Bools) -> tuple[tuple[Role, Bools], tuple[Role, Bools]]:
    return ("a", ~in_b), ("b", in_b)


def rings(name: str, points: Floats, weights: Floats | Bools) -> Layer:
    counted = weights > 0
    return Layer(name, "counted", "rings", points[counted, :2], weights[counted].astype(float))


def lines(name: str, role: Role, starts: Floats, ends: Floats) -> Layer:
    return Layer(name, role, "lines", np.stack([starts[:, :2], ends[:, :2]], axis=1))


def box(name: str, role: Role, low: Floats, high: Floats) -> Layer:
    corners = [[low[0], low[1]], [high[0], low[1]], [high[0], high[1]], [low[0], high[1]]]
    return Layer(
        name, role, "areas", np.array([corners] if (low <= high)[:2].all() else []).reshape(-1, 4, 2)
    )


def is_flat(plane: Plane) -> bool:
    """The program's best answer may be to give every point of the canvas the same decision value."""
    return bool(np.hypot(*plane.weights[:2]) < 1e-4)


def plane_lines(name: str, role: Role, plane: Plane, levels: tuple[int, ...]) -> Layer:
    """Where the decision value takes each level, with any further features at 0."""
    if is_flat(plane):
        return Layer(name, role, "lines", np.empty((0, 2, 2)))
    normal = plane.weights[:2]
    feet = np.outer(np.array(levels) - plane.offset, normal) / (normal @ normal)
    along = FAR * np.array([-normal[1], normal[0]]) / np.hypot(*normal)
    return lines(name, role, feet - along, feet + along)


def plane_sides(plane: Plane) -> list[Layer]:
    """The plane, between the two regions that it gives to the classes."""
    line = plane_lines("Plane", "rule", plane, (0,))
    if is_flat(plane) or np.abs(line.places.mean(axis=1)).max() > FAR / 2:
        return [box("", "b" if plane.offset > 0 else "a", np.full(2, -FAR), np.full(2, FAR))]
    ends, towards_b = line.places[0], FAR * plane.weights[:2] / np.hypot(*plane.weights[:2])
    a, b = (np.vstack([ends, ends[::-1] + side * towards_b])[None] for side in (-1, 1))
    return [Layer("Side of a", "a", "regions", a), Layer("Side of b", "b", "regions", b), line]


def neighbour_regions(points: Floats, in_b: Bools) -> list[Layer]:
    """The nearest-neighbour rule's boundary between its two regions. With more features it has no picture."""
    if points.shape[1] > 2:
        return []
    corners = 3 * FAR * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])  # these close every row's cell
    cells = Voronoi(np.vstack([points, corners]))
    between_rows = (cells.ridge_points < len(points)).all(axis=1)
    sides = in_b[cells.ridge_points[between_rows]]
    ridges = np.array(cells.ridge_vertices)[between_rows][sides[:, 0] != sides[:, 1]]
    outlines = [cells.regions[region] for region in cells.point_region[: len(points)]]
    most = max(map(len, outlines))
    padded = cells.vertices[[outline + outline[-1:] * (most - len(outline)) for outline in outlines]]
    regions = [Layer(f"Side of {role}", role, "regions", padded[members]) for role, members in classes(in_b)]
    return [*regions, Layer("Boundary", "rule", "lines", cells.vertices[ridges])]
