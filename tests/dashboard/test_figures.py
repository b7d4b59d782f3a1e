import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from plotly.graph_objects import Figure

import separatrix
from separatrix.components.figures.axes import axis_for
from separatrix.components.figures.heat_map import heat_map
from separatrix.components.figures.histograms import histograms_figure
from separatrix.components.figures.maps import map_figure, with_clear_label
from separatrix.components.figures.matrix import matrix_figure
from separatrix.components.figures.moves import with_move
from separatrix.components.figures.points import PointColours
from separatrix.components.figures.profile import profile_figure
from separatrix.components.figures.theme import OWN
from separatrix.core.data.examples import example_file
from separatrix.core.reference.placing import Own, atlas

TAG = "<a href='x'>"


@pytest.fixture(scope="module")
def pairs():
    """An infinite F1, an undefined N2, and names that are markup."""
    return separatrix.measure([[0], [0], [0], [0], [1], [1]], [TAG, TAG, "b", "b", "c", "c"]).pairs


@pytest.fixture(scope="module")
def table(pairs):
    return atlas(own=[Own(TAG, pairs)], focus=(0, 0))


def test_a_log_axis_keeps_zero_and_infinity_apart_from_the_rest():
    values = [0, 0.001, 1, 100, np.inf]
    axis = axis_for("F1", values)
    assert axis.place(values).tolist() == [-3.5, -3, 0, 2, 2.5]
    ticks = dict(zip(*axis.ticks().values(), strict=True))
    assert (ticks[-3.5], ticks[0], ticks[2.5]) == ("0", "1", "∞")


def test_tiny_values_stand_at_a_marked_floor_so_that_the_rest_can_be_told_apart():
    values = [0, 1e-99, 1e-6, 0.01, 1]
    axis = axis_for("F2", values)
    assert axis.place(values).tolist() == [-7.2, -6, -6, -2, 0]
    assert dict(zip(*axis.ticks().values(), strict=True))[-6] == "≤10⁻⁶"
    assert axis_for("F2", [1e-30, 1e-26]).place([1e-30, 1e-26]).tolist() == [-30, -26]


def test_an_id_means_one_problem_in_every_atlas(pairs):
    first, second = Own("a.csv", pairs, "k1", 0), Own("b.csv", pairs, "k2", 1)
    tables = [
        atlas("none", [first, second]),
        atlas("range", [second._replace(place=0)], collection="wider"),
        atlas("standard", [first], collection="everyday"),
    ]
    assert all(each.index.is_unique for each in tables)
    names = pd.concat(tables)["name"].groupby(level=0)
    assert names.nunique().max() == 1
    assert (names.size() > 1).sum() == 944 + 3 + 3


def test_the_map_opens_on_the_bulk_and_on_the_users_problems(pairs):
    iris = separatrix.read(example_file("iris"))
    near = map_figure(atlas(own=[Own("iris", separatrix.measure(iris.X, iris.y).pairs)]), "none")["layout"]
    assert np.ptp(near["yaxis"]["range"]) < 0.5 * np.ptp(atlas()["PC2"])
    table = atlas(own=[Own("far", pairs)])
    far = map_figure(table, "none")["layout"]
    assert table["PC1"].tail(3).between(*far["xaxis"]["range"]).all()
    assert table["PC2"].tail(3).between(*far["yaxis"]["range"]).all()


def test_a_crowd_is_quiet_and_the_focused_pair_hides_no_other_data_set(pairs):
    crowd = pd.concat([pairs] * 20)
    table = atlas(own=[Own("many", crowd, "m", 0), Own("few", pairs, "f", 1)], focus=(0, 7))
    many, focused, few = matrix_figure(table, ["F1", "N1"])["data"][-3:]
    assert [id for id, _ in focused["customdata"]] == ["m-7"]
    assert many["marker"]["size"] < few["marker"]["size"] < focused["marker"]["size"]
    assert many["marker"]["line"]["width"] == 0


@pytest.mark.parametrize(
    "draw",
    [
        lambda table: map_figure(table, "none"),
        lambda table: map_figure(table, "none", "PC3", "PC4", PointColours("source", table["source"])),
        lambda table: map_figure(table, "none", "F1", "N2", PointColours("F2", table["F2"])),
        lambda table: matrix_figure(table, ["F1", "L1", "N2"]),
    ],
)
def test_every_problem_is_drawn_at_a_finite_place_and_names_stay_text(table, draw):
    figure = draw(table)
    Figure(figure)
    assert {point[0] for trace in figure["data"] for point in trace.get("customdata", [])} == set(table.index)
    assert TAG not in json.dumps(figure, allow_nan=False)


def test_a_problem_beyond_the_map_is_marked(table):
    assert "Beyond the map" in [trace.get("name") for trace in map_figure(table, "none")["data"]]


def test_each_histogram_counts_every_reference_problem_once(table):
    bars = [trace for trace in histograms_figure(table, ["F1"])["data"] if trace.get("type") == "bar"]
    members = [id for trace in bars for ids in trace["meta"]["members"] for id in ids]
    assert sorted(members) == sorted(table.index[:944])
    assert [sum(trace["y"]) for trace in bars] == [447, 397, 100]


def test_harder_is_to_the_right_in_every_strip_of_the_profile(table):
    layout = profile_figure(table, ["F3", "N1"])["layout"]
    assert layout["xaxis1"]["range"][0] > layout["xaxis1"]["range"][1]
    assert layout["xaxis2"]["range"][0] < layout["xaxis2"]["range"][1]


def test_the_heat_map_has_one_cell_a_pair(pairs):
    figure = heat_map(pairs, "F1", focused=0)
    [cells] = figure["data"]
    assert list(zip(cells["x"], cells["y"], cells["customdata"], strict=True)) == [
        (0, 1, 0),
        (0, 2, 1),
        (1, 2, 2),
    ]
    assert TAG not in json.dumps(figure, allow_nan=False)


def test_the_heat_map_of_many_classes_keeps_the_hardest_pairs_and_the_focused_one():
    pairs = pd.DataFrame(combinations(map(str, range(60)), 2), columns=["class_a", "class_b"])
    pairs["N1"] = np.random.default_rng(0).random(len(pairs))
    easiest = pairs["N1"].idxmin()
    figure = heat_map(pairs, "N1", easiest)
    [cells], names = figure["data"], [label["text"] for label in figure["layout"]["annotations"]]
    assert {easiest, *pairs["N1"].nlargest(12).index} <= set(cells["customdata"])
    named = [[names[x], names[y]] for x, y in zip(cells["x"], cells["y"], strict=True)]
    assert named == pairs.loc[cells["customdata"], ["class_a", "class_b"]].to_numpy().tolist()
    assert names[-1] == "The 26 of 60 classes with the hardest pairs by N1"


def test_a_merged_marker_lies_beside_all_that_it_stands_for_and_says_how_many(pairs):
    crowd = pd.concat([pairs] * 2000)
    crowd[["N1", "N3"]] = np.random.default_rng(0).random((len(crowd), 2))
    table = atlas(own=[Own("many", crowd)])
    [drawn] = [trace for trace in map_figure(table, "none", "N1", "N3", log=False)["data"] if "meta" in trace]
    assert len(drawn["x"]) <= 1200
    assert sorted(id for first, _, *rest in drawn["customdata"] for id in (first, *rest)) == sorted(
        table.index[944:]
    )
    first, words, *rest = max(drawn["customdata"], key=len)
    assert f"and {len(rest)} more" in words
    assert np.ptp(table.loc[[first, *rest], ["N1", "N3"]].to_numpy(), axis=0).max() < 0.05


def test_the_label_leaves_a_move_free_and_the_move_has_no_data_sets_colour():
    iris = separatrix.read(example_file("iris"))
    pairs = separatrix.measure(iris.X, iris.y).pairs.tail(1)
    the_map = map_figure(atlas(own=[Own("iris", pairs)], focus=(0, 0)), "none")
    moved = with_move(the_map, pairs, pairs.assign(N1=0.5), "Moved", "none")["data"][-1]
    assert moved["marker"]["color"] not in [look.colour for look in OWN]
    before = the_map["layout"]["annotations"][-1]
    span = np.ptp(the_map["layout"]["yaxis"]["range"])
    under = {"x": [before["x"] + 1.2], "y": [before["y"] - span * before["ay"] / 300]}
    after = with_clear_label(the_map, [under])["layout"]["annotations"][-1]
    assert abs(after["ay"] - before["ay"]) > 25
