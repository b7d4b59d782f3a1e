"""Each test reads a figure as a student would, counts what is drawn, and must arrive at the measure."""

import json
import re
from base64 import b64decode

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from separatrix.components.pages.learn.scenes import scene
from separatrix.core.learn.lessons import LESSONS
from separatrix.core.learn.overlays import OVERLAYS
from separatrix.core.learn.recipe import SHAPES, ShapeRecipe
from separatrix.core.learn.solved import solve
from separatrix.core.measures.catalogue import CATALOGUE

FLAT = [
    *(
        ShapeRecipe(shape, 80, overlap=30, noise=3, rotation=20, draw=2)
        for shape in SHAPES
        if shape != "blank"
    ),
    ShapeRecipe("gaussians"),
    ShapeRecipe("moons", imbalance=80, paint="ai0i0j0j0.eg0k0.fa0k0"),
    ShapeRecipe("blank", paint="aa0a0i0i0k0c0.bi0i0q0r0"),  # one row of each class on the same spot
]
# In the last, an irrelevant feature happens to be the best one.
WIDE = [
    ShapeRecipe("random", 30, extra=15),
    ShapeRecipe("rings", 60, extra=5),
    ShapeRecipe("random", extra=20),
]
ANY = [
    *FLAT,
    *WIDE,
    ShapeRecipe("random", imbalance=95),
    ShapeRecipe("blank", paint="aa0a0.bi0k0"),
]


class Drawing:
    def __init__(self, recipe, overlay):
        figure, self.overlay = scene(recipe, overlay)
        self.traces = json.loads(json.dumps(figure, allow_nan=False))["data"]
        self.labels = [label["text"] for label in figure["layout"]["annotations"]]
        self.value = solve(recipe).values.get(overlay)
        self.rows = np.vstack([self.points("a"), self.points("b")])
        self.in_b = np.arange(len(self.rows)) >= len(self.points("a"))

    def trace(self, name):
        (found,) = [trace for trace in self.traces if trace["name"] == name]
        return found

    def points(self, name):
        coded = (self.trace(name)[axis] for axis in "xy")
        values = [np.frombuffer(b64decode(each["bdata"]), each["dtype"]) for each in coded]
        return np.array(values, dtype=float).T.round(6)

    def stated(self):
        return [float(word) for word in re.findall(r"\b\d+(?:\.\d+)?", self.overlay.tally)]

    def outlines(self, name, corners=2):
        return self.points(name).reshape(-1, corners + 1, 2)[:, :corners]

    def lengths(self, name):
        return np.hypot(*np.diff(self.outlines(name), axis=1)[:, 0].T)

    def area(self, name):
        return np.ptp(self.points(name)[:-1], axis=0).prod() if self.points(name).size else 0

    def ringed(self, name):
        return sum(self.trace(name)["marker"].get("opacity", [1] * len(self.points(name))))


@pytest.mark.parametrize("recipe", ANY)
@pytest.mark.parametrize(
    ("measure", "rings"),
    [
        ("F3", "Outside"),
        ("L2", "Wrong side"),
        ("L3", "Wrong"),
        ("N1", "Touched"),
        ("N3", "Misled"),
        ("N4", "Wrong"),
    ],
)
def test_the_ringed_share_is_the_measure(recipe, measure, rings):
    drawing = Drawing(recipe, measure)
    assert drawing.ringed(rings) / len(drawing.rows) == pytest.approx(drawing.value)


@pytest.mark.parametrize("recipe", FLAT + WIDE)
def test_f1_from_the_boxes(recipe):
    drawing = Drawing(recipe, "F1")
    a, b = (drawing.outlines(f"{name}: mean ± σ", 5)[0, :4] for name in "ab")
    ratios = (a.mean(axis=0) - b.mean(axis=0)) ** 2 / (a.var(axis=0) + b.var(axis=0))
    assert ratios.max() == pytest.approx(drawing.value, rel=0.01)
    assert drawing.lengths("Gap")[0] == pytest.approx(abs(a.mean(0) - b.mean(0))[ratios.argmax()], abs=2e-4)


@pytest.mark.parametrize("recipe", FLAT)
def test_f2_from_the_areas(recipe):
    drawing = Drawing(recipe, "F2")
    assert drawing.area("Overlap") / drawing.area("All rows") == pytest.approx(drawing.value)


@pytest.mark.parametrize("recipe", WIDE)
def test_f3_rings_the_rows_outside_the_band(recipe):
    drawing = Drawing(recipe, "F3")
    band = drawing.outlines("Overlap", 5)[0]
    outside = ((drawing.rows < band.min(axis=0)) | (drawing.rows > band.max(axis=0))).any(axis=1)
    assert sorted(drawing.rows[outside].tolist()) == sorted(drawing.points("Outside").tolist())


def test_a_picture_says_when_it_is_not_of_x_and_y():
    assert Drawing(WIDE[0], "L2").labels == ["← Distance from the plane →"]
    assert Drawing(WIDE[-1], "F3").labels == ["← Irrelevant feature 5 →"]
    assert Drawing(WIDE[0], "N3").labels == Drawing(FLAT[0], "L2").labels == []
    assert "all 17 features" in Drawing(WIDE[0], "N3").overlay.tally


@pytest.mark.parametrize("recipe", FLAT + WIDE)
def test_l1_from_the_strokes_and_from_the_words(recipe):
    drawing = Drawing(recipe, "L1")
    short, margins, rows, *_, diagonal = drawing.stated()
    assert margins / rows / diagonal == pytest.approx(drawing.value, rel=0.02)
    margin = np.hypot(*np.diff(drawing.outlines("Margins").mean(axis=1), axis=0)[0]) / 2
    assert len(drawing.lengths("Shortfall")) == short
    assert drawing.lengths("Shortfall").sum() / margin == pytest.approx(margins, abs=0.06)
    if not recipe.extra:
        assert drawing.lengths("Diagonal")[0] == pytest.approx(diagonal, abs=0.005)
        assert drawing.lengths("Diagonal")[0] == pytest.approx(np.hypot(*np.ptp(drawing.rows, axis=0)))


def test_the_plane_is_not_said_to_make_the_fewest_errors():
    drawing = Drawing(ShapeRecipe("xor", imbalance=60), "L2")
    corners = drawing.rows @ [1, -1]
    fewest = min(((corners > edge) != drawing.in_b).sum() for edge in corners)
    assert fewest < drawing.ringed("Wrong side") == 80
    assert drawing.overlay.tally.endswith("The shortfall is least with one answer for all.")
    steps = [step for lesson in LESSONS.values() for step in lesson.steps]
    words = [*(step.text for step in steps), *(CATALOGUE[name].meaning for name in ("L1", "L2", "L3"))]
    assert not re.search("best (straight )?(line|plane)", " ".join(words))


@pytest.mark.parametrize("recipe", FLAT[:-1] + WIDE)
@pytest.mark.parametrize(("measure", "names"), [("L2", ("a", "b")), ("L3", ("Between a", "Between b"))])
def test_errors_from_the_side_of_the_line(recipe, measure, names):
    drawing = Drawing(recipe, measure)
    (start, end), region_b = drawing.outlines("Plane")[0], drawing.outlines("Side of b", 5)[0]
    normal = (end - start) @ [[0, 1], [-1, 0]]
    normal *= np.sign((region_b.mean(axis=0) - start) @ normal)
    a, b = ((drawing.points(name) - start) @ normal for name in names)
    assert ((a > 0).sum() + (b < 0).sum()) / len(drawing.rows) == pytest.approx(drawing.value)


@pytest.mark.parametrize("recipe", FLAT[:-1])
def test_n1_from_the_crossing_edges(recipe):
    drawing = Drawing(recipe, "N1")
    assert len(drawing.outlines("Tree")) + len(drawing.outlines("Crossing")) == len(drawing.rows) - 1
    touched = np.unique(drawing.outlines("Crossing").reshape(-1, 2), axis=0)
    assert len(touched) / len(drawing.rows) == pytest.approx(drawing.value)


@pytest.mark.parametrize("recipe", FLAT)
def test_n2_from_the_links(recipe):
    drawing = Drawing(recipe, "N2")
    assert drawing.lengths("To friend").mean() / drawing.lengths("To enemy").mean() == pytest.approx(
        drawing.value
    )


@pytest.mark.parametrize("recipe", FLAT[:-1])
def test_n4_from_the_dots(recipe):
    drawing = Drawing(recipe, "N4")
    rule = KNeighborsClassifier(1).fit(drawing.rows, drawing.in_b)
    wrong = (
        rule.predict(drawing.points("Between a")).sum() + (~rule.predict(drawing.points("Between b"))).sum()
    )
    assert wrong / len(drawing.rows) == pytest.approx(drawing.value)


@pytest.mark.parametrize("recipe", FLAT[:-1])
def test_the_neighbour_boundary_is_as_far_from_one_class_as_from_the_other(recipe):
    drawing = Drawing(recipe, "neighbour-rule")
    middles = drawing.outlines("Boundary").mean(axis=1)
    a, b = (np.hypot(*(middles[:, None] - drawing.points(name)).T).min(axis=0) for name in "ab")
    assert len(middles)
    assert a == pytest.approx(b, abs=3e-4)


@pytest.mark.parametrize("recipe", ANY)
def test_t1_from_the_balls(recipe):
    drawing = Drawing(recipe, "T1")
    balls = sum(np.isnan(drawing.points(f"Balls of {name}")[:, 0]).sum() for name in "ab")
    assert balls == len(drawing.points("Centres of a")) + len(drawing.points("Centres of b"))
    assert balls / len(drawing.rows) == pytest.approx(drawing.value)


@pytest.mark.parametrize("recipe", ANY)
def test_every_overlay_draws_every_row(recipe):
    counts = {len(Drawing(recipe, overlay).rows) for overlay in OVERLAYS}
    assert counts == {len(recipe.sample().points)}


@pytest.mark.parametrize(
    ("name", "layer", "without", "with_it"),
    [
        ("F2", "Overlap", ShapeRecipe("gaussians"), ShapeRecipe("moons")),
        ("L1", "Shortfall", ShapeRecipe("random", imbalance=95), ShapeRecipe("moons")),
        ("L1", "Shortfall", ShapeRecipe("gaussians"), ShapeRecipe("moons")),
        ("L2", "Wrong side", ShapeRecipe("gaussians"), ShapeRecipe("moons")),
        ("L3", "Wrong", ShapeRecipe("gaussians"), ShapeRecipe("moons")),
        ("N4", "Wrong", ShapeRecipe("gaussians"), ShapeRecipe("random")),
    ],
)
def test_a_note_gives_way_where_what_it_speaks_of_is_not_drawn(name, layer, without, with_it):
    for recipe, is_drawn in ((without, False), (with_it, True)):
        overlay = OVERLAYS[name](solve(recipe).geometry)
        assert any(each.name == layer and len(each.places) for each in overlay.layers) == is_drawn
        assert bool(overlay.instead) != is_drawn
