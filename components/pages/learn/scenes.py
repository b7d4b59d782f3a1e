"""One playground problem as a plot, a star on the map and a sentence, for the playground and the lessons."""

from ....core.base.wording import number
from ....core.learn.overlays import OVERLAYS, Overlay
from ....core.learn.recipe import ShapeRecipe, ShapeRows
from ....core.learn.solved import solve
from ...figures.journeys import star, trail
from ...figures.scene import scene_labels, scene_traces
from ...figures.theme import Figure
from .live import moving

SCENE_HELP = (
    "Blue circles are class a and red triangles class b; violet marks what the measure counts. "
    "Irrelevant features are measured but not drawn, so with them, rows that look close may be far apart. "
    "L1, L2 and L3 then draw each row at its distance from the plane."
)
MAP_TITLE = "The reference map"
CROPPED = "A few outlying problems lie outside the view; double-click to see them all."
MAP_HELP = (
    "The twelve measures of 944 problems, reduced to their first two principal components. "
    "The star is this problem, and the line behind it is where it has just been. " + CROPPED
)


def brief(value: float) -> str:
    """Five characters or so, for a reading that changes many times a second."""
    return "<.001" if 0 < value < 0.001 else number(round(value, 3) if value < 0.1 else value)


def scene(recipe: ShapeRecipe, overlay_name: str) -> tuple[Figure, Overlay]:
    """What changes in an `empty_scene`."""
    if solved := solve(recipe):
        problem = solved.geometry.problem
        sample, overlay = ShapeRows(problem.points, problem.in_b), OVERLAYS[overlay_name](solved.geometry)
    else:
        sample, overlay = (
            recipe.sample(),
            Overlay(
                [], "Paint at least one row of each class to measure them.", instead="Nothing is drawn yet."
            ),
        )
    return {"data": scene_traces(sample, overlay), "layout": {"annotations": scene_labels(overlay)}}, overlay


def star_with_trail(recipe: ShapeRecipe) -> Figure:
    solved = solve(recipe)
    return moving(trail(), star(solved.place) if solved else star())
