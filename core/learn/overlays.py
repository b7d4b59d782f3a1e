"""What each measure counts, taken from the geometry that gives its value."""

from collections.abc import Callable

import numpy as np

from ..base.arrays import Bools, Floats
from ..geometry.geometry import Geometry
from .layers import (
    FAR,
    Layer,
    Overlay,
    box,
    classes,
    is_flat,
    lines,
    neighbour_regions,
    plane_lines,
    plane_sides,
    rings,
)


def means_and_spreads(geometry: Geometry) -> Overlay:
    points, best = geometry.problem.points, int(geometry.features.fisher.argmax())
    layers, means, spreads = [], [], []
    for role, members in classes(geometry.problem.in_b):
        mean, spread = points[members].mean(axis=0), points[members].std(axis=0)
        arms = np.diag(spread[:2])
        layers.append(box(f"{role}: mean ± σ", role, mean - spread, mean + spread))
        layers.append(lines("", role, mean[:2] - arms, mean[:2] + arms))
        means.append(mean)
        spreads.append(spread[best])
    start = means[0][None]
    end = np.where(np.arange(points.shape[1]) == best, means[1], start)
    tally = (
        f"Along {_feature(best)} the means are {abs(means[0] - means[1])[best]:.3f} apart, "
        f"with spreads of {spreads[0]:.3f} and {spreads[1]:.3f}."
    )
    gap = [lines("", "guide", end, means[1][None]), lines("Gap", "counted", start, end)]
    return Overlay([*layers, *gap], tally, fades_rows=True)


def overlap_box(geometry: Geometry) -> Overlay:
    points, features = geometry.problem.points, geometry.features
    layers = [
        box("All rows", "guide", points.min(axis=0), points.max(axis=0)),
        box("Overlap", "counted", features.overlap_low, features.overlap_high),
    ]
    width, height, *unseen = features.overlap_share
    rest = f", and {np.prod(unseen):.1%} of the features not drawn" if unseen else ""
    return Overlay(
        layers, f"The overlap takes {width:.1%} of the width and {height:.1%} of the height{rest}."
    )


def rows_outside_overlap(geometry: Geometry) -> Overlay:
    points, features = geometry.problem.points, geometry.features
    best = int(features.efficiency.argmax())
    low, high = features.overlap_low, features.overlap_high
    outside = (points[:, best] < low[best]) | (points[:, best] > high[best])
    along = np.arange(len(low)) == best
    band = (
        [box("Overlap", "guide", np.where(along, low, -FAR), np.where(along, high, FAR))] if best < 2 else []
    )
    layers = [*band, box("", "guide", low, high), rings("Outside", points, outside)]
    return Overlay(layers, f"{_of(outside)} rows lie outside the overlap along {_feature(best)}.")


def shortfalls(geometry: Geometry) -> Overlay:
    points, in_b, plane = geometry.problem.points, geometry.problem.in_b, geometry.plane
    layers = [*plane_sides(plane), plane_lines("Margins", "guide", plane, (-1, 1))]
    sign = np.where(in_b, 1, -1)
    slack = 1 - sign * plane.decision(points)
    short = slack > 1e-6
    if not is_flat(plane):
        normal = plane.weights[:2]
        moves = np.outer((sign * slack)[short], normal) / (normal @ normal)
        layers.append(lines("Shortfall", "counted", points[short], points[short, :2] + moves))
    tally = f"{_of(short)} rows fall short of their margin, by {plane.slack:.1f} margins in all."
    return Overlay(layers, tally + _plane_remark(geometry))


def plane_errors(geometry: Geometry) -> Overlay:
    points = geometry.problem.points
    errors = geometry.plane.errors(points, geometry.problem.in_b)
    tally = f"{_of(errors)} rows are on the wrong side.{_plane_remark(geometry)}"
    return Overlay([*plane_sides(geometry.plane), rings("Wrong side", points, errors)], tally)


def interpolated_plane_errors(geometry: Geometry) -> Overlay:
    errors = geometry.plane.errors(*geometry.interpolated)
    tally = f"{_of(errors)} in-between points are on the wrong side.{_plane_remark(geometry)}"
    return Overlay([*plane_sides(geometry.plane), *_in_between(geometry, errors)], tally, fades_rows=True)


def spanning_tree(geometry: Geometry) -> Overlay:
    points, in_b, tree = geometry.problem.points, geometry.problem.in_b, geometry.tree
    crosses = in_b[tree[:, 0]] != in_b[tree[:, 1]]
    touched = np.isin(np.arange(len(points)), tree[crosses])
    layers = [
        lines("Tree", "guide", *points[tree[~crosses].T]),
        lines("Crossing", "counted", *points[tree[crosses].T]),
        rings("Touched", points, touched),
    ]
    return Overlay(layers, f"{_of(touched)} rows touch an edge that joins the classes.")


def friends_and_enemies(geometry: Geometry) -> Overlay:
    points, near = geometry.problem.points, geometry.neighbours
    paired = near.friend >= 0
    layers = [
        lines("To enemy", "guide", points, points[near.enemy]),
        lines("To friend", "counted", points[paired], points[near.friend[paired]]),
    ]
    friend = near.friend_distance[paired].mean() if paired.any() else 0
    enemy = near.enemy_distance.mean()
    return Overlay(
        layers, f"On average the nearest friend is {friend:.3f} away, the nearest enemy {enemy:.3f}."
    )


def neighbour_errors(geometry: Geometry) -> Overlay:
    points, near = geometry.problem.points, geometry.neighbours
    wrong = near.vote_error > 0
    layers = [
        lines("To friend", "guide", points[~wrong], points[near.friend[~wrong]]),
        lines("To enemy", "counted", points[wrong], points[near.enemy[wrong]]),
        rings("Misled", points, near.vote_error),
    ]
    return Overlay(layers, f"{_of(near.vote_error)} rows are nearer to an enemy than to any friend.")


def neighbour_rule(geometry: Geometry) -> Overlay:
    """N3 again, under the boundary that all the rows together draw."""
    (*_, misled), tally, _ = neighbour_errors(geometry)
    return Overlay([*neighbour_regions(geometry.problem.points, geometry.problem.in_b), misled], tally)


def interpolated_neighbour_errors(geometry: Geometry) -> Overlay:
    errors = geometry.interpolated_errors
    # The boundary alone: shading every row's cell would double what each move of a slider sends.
    boundary = neighbour_regions(geometry.problem.points, geometry.problem.in_b)[-1:]
    tally = f"{_of(errors)} in-between points are nearest to a row of the other class."
    return Overlay([*boundary, *_in_between(geometry, errors)], tally, fades_rows=True)


def retained_balls(geometry: Geometry) -> Overlay:
    points, balls = geometry.problem.points, geometry.balls
    discs = np.column_stack([points[:, :2], balls.radius])
    kept = [(role, discs[members & balls.retained]) for role, members in classes(geometry.problem.in_b)]
    layers = [Layer(f"Balls of {role}", role, "discs", own) for role, own in kept]
    layers += [Layer(f"Centres of {role}", role, "dots", own[:, :2]) for role, own in kept]
    tally = f"{_of(balls.retained)} balls are kept; the rest lie inside another."
    return Overlay(layers, tally, fades_rows=True)


def rows_alone(geometry: Geometry) -> Overlay:
    rows, features = geometry.problem.points.shape
    return Overlay([], f"{rows} rows for {features} features.")


def _in_between(geometry: Geometry, errors: Floats) -> list[Layer]:
    points, in_b = geometry.interpolated
    dots = [Layer(f"Between {role}", role, "dots", points[members, :2]) for role, members in classes(in_b)]
    return [*dots, rings("Wrong", points, errors)]


def _of(counted: Floats | Bools) -> str:
    return f"{round(float(counted.sum()), 2):g} of {len(counted)}"


def _feature(column: int) -> str:
    return "xy"[column] if column < 2 else "an irrelevant feature"


def _plane_remark(geometry: Geometry) -> str:
    if is_flat(geometry.plane):
        return " No line does better than one answer for all."
    return " The line is a slice of the plane." if geometry.problem.points.shape[1] > 2 else ""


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
