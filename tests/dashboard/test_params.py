import pytest

from separatrix.core.base.params import Params


@pytest.mark.parametrize("value", ["x", "1.5", "11", "-1", "nan", "inf", [1], {"a": 1}, 10**400])
def test_a_number_that_is_not_allowed_gives_the_default_and_is_noted(value):
    params = Params({"n": value})
    assert params.number("n", 0, 10, 3) == 3
    assert params.rejected == {"n"}


def test_allowed_and_absent_values_are_not_noted():
    params = Params({"n": "4", "share": "0.5", "m": "b,a,b", "empty": ""})
    assert (params.number("n", 0, 10, 3), params.number("share", 0.0, 1.0, 0.0)) == (4, 0.5)
    assert (params.several("m", ["a", "b"], ["a"]), params.choice("empty", ["a"], "a")) == (["b", "a"], "a")
    assert params.rejected == set()


def test_unknown_choices_are_left_out():
    params = Params({"one": ["a"], "many": "a,z"})
    assert (params.choice("one", {"a"}, "b"), params.several("many", {"a"}, ["b"])) == ("b", ["a"])
    assert params.rejected == {"one", "many"}
