"""What each measure counts, as layers over a picture of the rows, and how to read that picture."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.spatial import Voronoi

from ..base.arrays import Bools, Floats
from ..base.wording import number
from ..geometry.geometry import Geometry
from ..geometry.plane import Plane
from .recipe import ShapeRecipe

# "a" and "b" belong to a class; "counted" is what the measure counts, and "divisor" what it divides by;
# "rule" is a classifier's boundary.
Role = Literal["a", "b", "counted", "divisor", "rule", "guide"]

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


class View(NamedTuple):
    """Takes the place of x and y where what is counted lies along an irrelevant feature. Up is still y."""

    across: str
    rows: Floats


class Overlay(NamedTuple):
    layers: list[Layer]
    tally: str  # the count in words, with the numbers that the measure is made of
    fades_rows: bool = False
    view: View | None = None
    instead: str = ""  # of the note's `picture`, where that speaks of something that is not drawn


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
    """The least shortfall may come from giving every point the same decision value."""
    return math.hypot(*plane.weights) < 1e-4


class EdgeOn(NamedTuple):
    """A plane as a line, among points that keep their decision values."""

    line: Plane
    place: Callable[[Floats], Floats]
    view: View | None


def edge_on(geometry: Geometry) -> EdgeOn:
    """With more than two features, x and y do not tell a row's side, so its distance is drawn across."""
    points, plane = geometry.problem.points, geometry.plane
    if points.shape[1] == 2 or is_flat(plane):
        return EdgeOn(plane, lambda rows: rows, None)
    reach = 1.06 * max(np.abs(plane.decision(points)).max(), 1)

    def place(rows: Floats) -> Floats:
        return np.column_stack([plane.decision(rows) / reach, rows[:, 1]])

    upright = Plane(np.array([reach, 0]), np.ones(2), np.zeros(2), 0, plane.slack)
    return EdgeOn(upright, place, View("Distance from the plane", place(points)))


def facing(points: Floats, feature: int) -> tuple[list[int], View | None]:
    """The two columns to draw so that this feature is one of them."""
    if feature < 2:
        return [0, 1], None
    return [feature, 1], View(_feature(feature).capitalize(), points[:, [feature, 1]])


def plane_lines(name: str, role: Role, plane: Plane, levels: tuple[int, ...]) -> Layer:
    """Where the decision value takes each level."""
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


def means_and_spreads(geometry: Geometry) -> Overlay:
    best = int(geometry.features.fisher.argmax())
    columns, view = facing(geometry.problem.points, best)
    points, along = geometry.problem.points[:, columns], columns.index(best)
    layers, means, spreads = [], [], []
    for role, members in classes(geometry.problem.in_b):
        mean, spread = points[members].mean(axis=0), points[members].std(axis=0)
        arms = np.diag(spread)
        layers.append(box(f"{role}: mean ± σ", role, mean - spread, mean + spread))
        layers.append(lines("", role, mean - arms, mean + arms))
        means.append(mean)
        spreads.append(spread[along])
    start = means[0][None]
    end = np.where(np.arange(2) == along, means[1], start)
    tally = (
        f"Along {_feature(best)} the means are {abs(means[0] - means[1])[along]:.3f} apart, "
        f"with spreads of {spreads[0]:.3f} and {spreads[1]:.3f}."
    )
    gap = [lines("", "guide", end, means[1][None]), lines("Gap", "counted", start, end)]
    return Overlay([*layers, *gap], tally, fades_rows=True, view=view)


def overlap_box(geometry: Geometry) -> Overlay:
    points, features = geometry.problem.points, geometry.features
    layers = [
        box("All rows", "guide", points.min(axis=0), points.max(axis=0)),
        box("Overlap", "counted", features.overlap_low, features.overlap_high),
    ]
    width, height, *unseen = features.overlap_share
    rest = f", and {np.prod(unseen):.1%} of the features not drawn" if unseen else ""
    tally = f"The overlap takes {width:.1%} of the width and {height:.1%} of the height{rest}."
    apart = " or ".join(name for name, share in (("x", width), ("y", height)) if not share)
    instead = f"The classes do not overlap along {apart}, so there is no box to shade." if apart else ""
    return Overlay(layers, tally, instead=instead)


def rows_outside_overlap(geometry: Geometry) -> Overlay:
    points, features = geometry.problem.points, geometry.features
    best = int(features.efficiency.argmax())
    outside = (points[:, best] < features.overlap_low[best]) | (points[:, best] > features.overlap_high[best])
    columns, view = facing(points, best)
    low, high, along = features.overlap_low[columns], features.overlap_high[columns], np.equal(columns, best)
    layers = [
        box("Overlap", "guide", np.where(along, low, -FAR), np.where(along, high, FAR)),
        box("", "guide", low, high),
        rings("Outside", points[:, columns], outside),
    ]
    tally = f"{_of(outside)} rows lie outside the overlap along {_feature(best)}."
    instead = "" if outside.any() else "Both classes reach everywhere, so no row is ringed."
    return Overlay(layers, tally, view=view, instead=instead)


def shortfalls(geometry: Geometry) -> Overlay:
    points, plane = geometry.problem.points, geometry.plane
    line, place, view = edge_on(geometry)
    layers = [*plane_sides(line), plane_lines("Margins", "guide", line, (-1, 1))]
    sign = np.where(geometry.problem.in_b, 1, -1)
    slack = 1 - sign * plane.decision(points)
    short = slack > 1e-6
    if not is_flat(plane):
        starts, normal = place(points)[short], line.weights
        moves = np.outer((sign * slack)[short], normal) / (normal @ normal)
        layers.append(lines("Shortfall", "counted", starts, starts + moves))
    rows, features = points.shape
    if features == 2:
        low, high = points.min(axis=0), points.max(axis=0)
        corners = np.array([low, [high[0], low[1]], high, [low[0], high[1]]])
        layers.append(lines("All rows", "guide", corners, np.roll(corners, 1, axis=0)))
        layers.append(lines("Diagonal", "divisor", low[None], high[None]))
    which = "the dashed diagonal" if features == 2 else f"the diagonal of all {features} features"
    tally = (
        f"{np.count_nonzero(short)} rows fall short by {plane.slack:.1f} margins in all. L1 divides that by "
        f"{rows} rows and by {which}, {number(math.hypot(*geometry.features.span))}."
    )
    instead = "" if short.any() else "Every row is clear of its class's margin, so none falls short."
    if is_flat(plane):
        instead = "One answer for all has no plane and no margins, so the shortfall cannot be drawn."
    return Overlay(layers, tally + _plane_remark(plane), view=view, instead=instead)


def plane_errors(geometry: Geometry) -> Overlay:
    points, plane = geometry.problem.points, geometry.plane
    line, place, view = edge_on(geometry)
    errors = plane.errors(points, geometry.problem.in_b)
    tally = f"{_of(errors)} rows are on the wrong side.{_plane_remark(plane)}"
    instead = "" if errors.any() else "The line makes no error, so no row is ringed."
    if is_flat(plane):
        instead = "One answer for all needs no line, and gets the ringed rows wrong."
    layers = [*plane_sides(line), rings("Wrong side", place(points), errors)]
    return Overlay(layers, tally, view=view, instead=instead)


def interpolated_plane_errors(geometry: Geometry) -> Overlay:
    (points, in_b), plane = geometry.interpolated, geometry.plane
    line, place, view = edge_on(geometry)
    errors = plane.errors(points, in_b)
    tally = f"{_of(errors)} in-between points are on the wrong side.{_plane_remark(plane)}"
    layers = [*plane_sides(line), *_in_between(place(points), in_b, errors)]
    return Overlay(layers, tally, fades_rows=True, view=view, instead=_if_none_misplaced(errors))


def spanning_tree(geometry: Geometry) -> Overlay:
    points, in_b, tree = geometry.problem.points, geometry.problem.in_b, geometry.tree
    crosses = in_b[tree[:, 0]] != in_b[tree[:, 1]]
    touched = np.bincount(tree[crosses].ravel(), minlength=len(points)) > 0
    layers = [
        lines("Tree", "guide", *points[tree[~crosses].T]),
        lines("Crossing", "counted", *points[tree[crosses].T]),
        rings("Touched", points, touched),
    ]
    return Overlay(layers, f"{_of(touched)} rows touch an edge that joins the classes.{_unseen(points)}")


def friends_and_enemies(geometry: Geometry) -> Overlay:
    points, near = geometry.problem.points, geometry.neighbours
    paired = near.friend >= 0
    layers = [
        lines("To enemy", "guide", points, points[near.enemy]),
        lines("To friend", "counted", points[paired], points[near.friend[paired]]),
    ]
    friend = near.friend_distance[paired].mean() if paired.any() else 0
    enemy = near.enemy_distance.mean()
    tally = f"On average the nearest friend is {friend:.3f} away, the nearest enemy {enemy:.3f}."
    return Overlay(layers, tally + _unseen(points))


def neighbour_errors(geometry: Geometry) -> Overlay:
    points, near = geometry.problem.points, geometry.neighbours
    wrong = near.vote_error > 0
    layers = [
        lines("To friend", "guide", points[~wrong], points[near.friend[~wrong]]),
        lines("To enemy", "counted", points[wrong], points[near.enemy[wrong]]),
        rings("Misled", points, near.vote_error),
    ]
    return Overlay(
        layers, f"{_of(near.vote_error)} rows are nearer to an enemy than to any friend.{_unseen(points)}"
    )


def neighbour_rule(geometry: Geometry) -> Overlay:
    """N3 again, under the boundary that all the rows together draw."""
    links = neighbour_errors(geometry)
    regions = neighbour_regions(geometry.problem.points, geometry.problem.in_b)
    return Overlay([*regions, links.layers[-1]], links.tally)


def interpolated_neighbour_errors(geometry: Geometry) -> Overlay:
    errors, (points, in_b) = geometry.interpolated_errors, geometry.interpolated
    # The boundary alone: shading every row's cell would double what each move of a slider sends.
    boundary = neighbour_regions(geometry.problem.points, geometry.problem.in_b)[-1:]
    tally = f"{_of(errors)} in-between points are nearest to a row of the other class.{_unseen(points)}"
    layers = [*boundary, *_in_between(points, in_b, errors)]
    return Overlay(layers, tally, fades_rows=True, instead=_if_none_misplaced(errors))


def retained_balls(geometry: Geometry) -> Overlay:
    points, balls = geometry.problem.points, geometry.balls
    discs = np.column_stack([points[:, :2], balls.radius])
    kept = [(role, discs[members & balls.retained]) for role, members in classes(geometry.problem.in_b)]
    layers = [Layer(f"Balls of {role}", role, "discs", own) for role, own in kept]
    layers += [Layer(f"Centres of {role}", role, "dots", own[:, :2]) for role, own in kept]
    tally = f"{_of(balls.retained)} balls are kept; the rest lie inside another.{_unseen(points)}"
    return Overlay(layers, tally, fades_rows=True)


def rows_alone(geometry: Geometry) -> Overlay:
    rows, features = geometry.problem.points.shape
    return Overlay([], f"{rows} rows for {features} features.")


def _in_between(points: Floats, in_b: Bools, errors: Floats) -> list[Layer]:
    dots = [Layer(f"Between {role}", role, "dots", points[members, :2]) for role, members in classes(in_b)]
    return [*dots, rings("Wrong", points, errors)]


def _if_none_misplaced(errors: Floats) -> str:
    return "" if errors.any() else "The small dots are those points, and none is misplaced."


def _of(counted: Floats | Bools) -> str:
    return f"{round(float(counted.sum()), 2):g} of {len(counted)}"


def _feature(column: int) -> str:
    return "xy"[column] if column < 2 else f"irrelevant feature {column - 1}"


def _plane_remark(plane: Plane) -> str:
    return " The shortfall is least with one answer for all." if is_flat(plane) else ""


def _unseen(points: Floats) -> str:
    return (
        f" Distances use all {points.shape[1]} features, not only these two." if points.shape[1] > 2 else ""
    )


OVERLAYS: dict[str, Callable[[Geometry], Overlay]] = {
    "F1": means_and_spreads,
    "F2": overlap_box,
    "F3": rows_outside_overlap,
    "L1": shortfalls,
    "L2": plane_errors,
    "L3": interpolated_plane_errors,
    "N1": spanning_tree,
    "N2": friends_and_enemies,
    "N3": neighbour_errors,
    "N4": interpolated_neighbour_errors,
    "T1": retained_balls,
    "T2": rows_alone,
    "neighbour-rule": neighbour_rule,
}


class Note(NamedTuple):
    picture: str
    misleads: str
    case: ShapeRecipe


# tests/learn/test_claims.py measures every case.
NOTES = {
    "F1": Note(
        "Each box is a class's mean, give or take one standard deviation.",
        "Rings share their centre, so F1 is near 0 though the classes never touch.",
        ShapeRecipe("rings"),
    ),
    "F2": Note(
        "It is the shaded box's share of the box around all rows.",
        "A slanted margin overlaps on both axes, though one line separates it.",
        ShapeRecipe("margin"),
    ),
    "F3": Note(
        "Ringed rows lie where only one class reaches.",
        "A few wrong labels stretch the overlap, and F3 drops from 1 to under a half.",
        ShapeRecipe("gaussians", noise=2),
    ),
    "L1": Note(
        "Each stroke takes a row to its class's margin.",
        "Irrelevant features enlarge the box, so L1 of random labels falls by more than half.",
        ShapeRecipe("random", extra=20),
    ),
    "L2": Note(
        "Another line may make fewer errors than the ringed ones.",
        "With 95% of rows in one class, random labels score about 5%.",
        ShapeRecipe("random", imbalance=95),
    ),
    "L3": Note(
        "The small dots are those points; ringed ones are misplaced.",
        "With 30 rows and 22 features, random labels score a perfect 0.",
        ShapeRecipe("random", rows=30, extra=20),
    ),
    "N1": Note(
        "The shortest tree joins all rows, and its bold edges cross between the classes.",
        "Over half of a thinly sampled margin counts as boundary, though one line separates it.",
        ShapeRecipe("margin", rows=40),
    ),
    "N2": Note(
        "Bold links go to a row's nearest friend, faint ones to its nearest enemy.",
        "Irrelevant features even out all distances: clean rings score near 1, as noise does.",
        ShapeRecipe("rings", extra=20),
    ),
    "N3": Note(
        "Every row is linked to its nearest neighbour, and ringed if that is an enemy.",
        "A wrong label also misleads its neighbour: N3 is well above the error of a plain line.",
        ShapeRecipe("gaussians", noise=10),
    ),
    "N4": Note(
        "The small dots are those points; ringed ones fall in the other class's territory.",
        "In 22 dimensions each point stays nearest to its parents, so random labels score near 0.",
        ShapeRecipe("random", extra=20),
    ),
    "T1": Note(
        "A ball that lies inside another is dropped; the rest are drawn.",
        "Thin rings keep most of their balls, though no row is in doubt.",
        ShapeRecipe("rings"),
    ),
    "T2": Note(
        "It counts rows and features, and never looks at a label.",
        "Random labels score exactly as well as two distant clouds of the same size.",
        ShapeRecipe("random"),
    ),
}
