import json

import numpy as np
import pytest
from plotly.graph_objects import Figure

import separatrix
from separatrix.components.figures.axes import axis_for
from separatrix.components.figures.heat_map import heat_map
from separatrix.components.figures.histograms import histograms_figure
from separatrix.components.figures.maps import map_figure
from separatrix.components.figures.matrix import matrix_figure
from separatrix.components.figures.points import PointColours
from separatrix.components.figures.profile import profile_figure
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
    assert sorted(id for trace in bars for ids in trace["meta"]["members"] for id in ids) == list(range(944))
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
