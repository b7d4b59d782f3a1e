import json

import numpy as np
import pytest

from separatrix import InputError, choose
from separatrix.components.figures.trade_off import spread_labels, trade_off_figure
from separatrix.components.server.comparing import rule_from
from separatrix.core.base.params import Params, typed_number
from separatrix.core.classifiers.costs import CostChoice

RESULTS = {"model": ["<b>a</b>", "b", "c"], "cost": [0.1, 0.11, 0.9], "se": 0.01, "time": [10, 1, 0.001]}


def test_the_figure_marks_the_band_the_limit_and_the_choice():
    figure = trade_off_figure(choose(RESULTS, 2, 0.15))
    shapes = {shape["name"]: (shape["y0"], shape["y1"]) for shape in figure["layout"]["shapes"]}
    assert shapes == {"t-SE band": pytest.approx((0.1, 0.12)), "Limit": (0.15, 0.15)}
    chosen, _, far = figure["data"]
    assert (chosen["name"], chosen["x"], chosen["y"], chosen["error_y"]["array"]) == (
        "Chosen",
        [1],
        [0.11],
        [0.01],
    )
    assert far["y"][0] < figure["layout"]["yaxis"]["range"][1] < 0.2
    assert "c (0.9; 1 ms)" in [label["text"] for label in figure["layout"]["annotations"]]
    assert figure["layout"]["xaxis"]["ticktext"] == ["1 s", "2 s", "5 s", "10 s"]
    assert "<b>a" not in json.dumps(figure)


@pytest.mark.parametrize("changes", [{"time": 0}, {"cost": 0, "se": 0}, {"cost": [0, 0, 1], "se": 0}])
def test_the_figure_shows_every_model_of_an_odd_table(changes):
    figure = trade_off_figure(choose(RESULTS | changes))
    low, high = figure["layout"]["yaxis"]["range"]
    assert [low < y < high for trace in figure["data"] for y in trace["y"]] == [True] * 3
    json.dumps(figure, allow_nan=False)


def test_labels_of_one_spot_go_to_different_places():
    places = spread_labels(np.full((6, 2), 0.5), np.zeros(6), [["Naive Bayes"]] * 6)
    assert len({(place["xanchor"], place["ay"] // 14) for place in places}) == 6


def test_edited_costs_survive_the_address_and_a_change_of_classes():
    choice = CostChoice(["a", "b", "c"], "balanced").edited("c", "a", 2.5e20)
    again = CostChoice.from_params(Params({"costs": str(choice)}), choice.classes)
    assert again == choice
    assert again.matrix({"a": 5, "c": 5}).tolist() == [[0, 1], [2.5e20, 0]]
    assert again.matrix({"a": 5, "b": 5}).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("costs", ["free", "equal,0_2_1", "equal,0_1_-1", "equal,0_1_1e999", "equal,x"])
def test_costs_that_an_address_gets_wrong_are_reported(costs):
    params = Params({"costs": costs})
    assert str(CostChoice.from_params(params, ["a", "b"])) == "equal"
    assert params.rejected == {"costs"}


def test_numbers_as_people_type_them():
    assert rule_from(Params({"t": "0", "limit": " 0,125"})) == (0, 0.125)
    assert rule_from(Params({"limit": ""})) == (None, None)
    for typed in ("1,000", "-1", "nan", None):
        with pytest.raises(InputError):
            typed_number(typed, "A cost", 0)
