import math
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import separatrix
from separatrix.components.pages.learn import playground
from separatrix.core.base.cells import to_csv
from separatrix.core.base.params import Params
from separatrix.core.learn.exclusive_or import FORMS, race
from separatrix.core.learn.recipe import DIALS, MAX_LENGTH, SHAPES, ShapeRecipe
from separatrix.core.learn.solved import solve
from separatrix.core.measures.catalogue import PAPER
from separatrix.core.measures.compute import pair_row
from separatrix.core.reference.projection import projection

CENTRE = "i0i0"
recipes = st.builds(
    ShapeRecipe,
    shape=st.sampled_from([name for name in SHAPES if name != "blank"]),
    **{name: st.integers(dial.low, dial.high) for name, dial in DIALS.items()},
)


@given(recipes)
def test_a_recipe_gives_its_rows_on_the_canvas_and_survives_the_address(recipe):
    points, _ = recipe.sample()
    assert points.shape == (recipe.rows, 2 + recipe.extra)
    assert np.abs(points).max() <= 1
    address = {name: str(value) for name, value in recipe.params().items() if value is not None}
    assert ShapeRecipe().updated(Params(address)) == recipe


def test_each_slider_does_what_it_says():
    plain = ShapeRecipe("gaussians", 600)
    points, in_b = plain.sample()
    assert replace(plain, imbalance=90).sample().in_b.sum() == 60
    assert (replace(plain, noise=20).sample().in_b != in_b).mean() == pytest.approx(0.2, abs=0.01)
    assert replace(plain, rotation=90).sample().points == pytest.approx(points[:, ::-1] * [-1, 1])
    assert (replace(plain, extra=3).sample().points[:, :2] == points).all()
    assert not (replace(plain, draw=1).sample().points == points).all(axis=1).any()
    assert solve(replace(plain, overlap=100)).values["F1"] < 0.02


def test_more_rows_keep_the_rows_that_were_there():
    few, many = (
        set(map(tuple, ShapeRecipe(rows=rows, overlap=40, extra=2).sample().points)) for rows in (50, 90)
    )
    assert few < many


def test_painting_adds_a_row_where_the_dab_is():
    points, in_b = ShapeRecipe("blank", paint="a0000zzzz.b00zz").sample()
    assert points.tolist() == [[-1, -1], [1, 1], [-1, 1]]
    assert in_b.tolist() == [False, False, True]


def test_erasing_and_flipping_touch_only_the_rows_under_the_brush():
    plain = ShapeRecipe("random", 600, extra=1)
    points, in_b = plain.sample()
    under = np.hypot(*(points[:, :2] - 1 / 1295).T) <= 0.08
    assert under.any()
    assert (replace(plain, paint=f"e{CENTRE}").sample().points == points[~under]).all()
    assert (replace(plain, paint=f"f{CENTRE}{CENTRE}").sample().in_b == in_b ^ under).all()
    assert (replace(plain, paint=f"f{CENTRE}.f{CENTRE}").sample().in_b == in_b).all()


def test_the_longest_painting_is_measured():
    dabs = (MAX_LENGTH - 1) // 4
    recipe = ShapeRecipe().updated(Params({"paint": "a" + CENTRE * dabs, "extra": 20}))
    assert len(solve(recipe).geometry.problem.points) == 200 + dabs


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *product(["rows", "shape", "paint", "show"], ["<b>", -1, 1e9, ["a"], {"a": 1}]),
        ("rows", "601"),
        ("rows", "20.5"),
        ("extra", "nan"),
        ("paint", "ai0i"),
        ("paint", "ai0i0."),
        ("paint", "a" + CENTRE * (MAX_LENGTH // 4)),
    ],
)
def test_a_mangled_value_falls_back_and_is_named(name, value):
    params = Params({name: value, "overlap": "30"})
    assert playground.frame(params) == playground.frame(Params({"overlap": 30}))
    assert params.rejected == {name}


@pytest.mark.parametrize(
    "changes", [{}, {"paint": "aa0a0.bi0k0"}, {"paint": "aa0a0.bi0k0", "extra": 1}, {"shape": "moons"}]
)
def test_a_slider_is_disabled_just_when_it_would_change_nothing(changes):
    recipe = replace(ShapeRecipe("blank"), **changes)
    moved = {name: replace(recipe, **{name: dial.high}).sample().table() for name, dial in DIALS.items()}
    same = [name for name, table in moved.items() if table.empty or table.equals(recipe.sample().table())]
    assert playground.frame(Params(recipe.params())).idle == same


def test_the_brush_is_put_away_while_rows_are_not_at_their_x_and_y():
    assert playground.frame(Params({"extra": 3, "show": "L2"})).idle == ["tool"]
    assert playground.frame(Params({"extra": 3, "show": "N3"})).idle == []


@pytest.mark.parametrize("paint", ["", f"a{CENTRE}", f"a{CENTRE}.b{CENTRE}.e{CENTRE}"])
def test_without_both_classes_there_is_a_hint_and_no_number(paint):
    frame = playground.frame(Params({"shape": "blank", "paint": paint}))
    assert "each class" in frame.texts["tally"]
    assert {frame.texts[name] for name in PAPER} == {"–"}


@pytest.mark.parametrize(
    "recipe",
    [
        ShapeRecipe("spirals", overlap=20, extra=3, paint=f"b{CENTRE}"),
        ShapeRecipe("xor", 10),
        ShapeRecipe("blank", paint="aa0a0a0k0.bk0a0k0c0"),
    ],
)
def test_the_download_measures_as_the_playground_does(recipe, tmp_path):
    file = tmp_path / "problem.csv"
    file.write_text(to_csv(recipe.sample().table()), "utf-8")
    data = separatrix.read(file)
    pairs = separatrix.measure(data.X, data.y).pairs
    assert pairs[list(PAPER)].iloc[0].to_dict() == solve(recipe).values
    row = pd.DataFrame([pair_row(solve(recipe).geometry)])
    assert projection().project(row).iloc[0, :2].tolist() == pytest.approx(solve(recipe).place)


def test_the_forms_are_one_function_and_their_texts_are_what_is_timed():
    for form, text in zip(FORMS, race(100)["text"], strict=True):
        for a, b in product((0, 1), repeat=2):
            assert form.answer(a, b) == eval(text, {"a": a, "b": b, "math": math, "np": np}) == (a != b)
