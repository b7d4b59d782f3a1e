import pytest

from separatrix.components.figures.theme import own_look
from separatrix.components.server.looks import pinned, turns_in
from separatrix.components.server.view import MOST_UPLOADS
from separatrix.core.base.params import Params


def test_an_upload_keeps_its_turn_when_an_earlier_one_expires():
    before = turns_in(Params({}), {"a": "data.csv", "b": "data.csv", "c": "other.csv"})
    after = turns_in(Params(pinned(before)), {"a": None, "b": "data.csv", "c": "other.csv"})
    assert [after["b"], after["c"]] == [before["b"], before["c"]] == [(1, 2), (2, 1)]


def test_a_new_upload_takes_a_free_place_and_a_new_number():
    assert turns_in(Params({"looks": "1.2"}), {"b": "data.csv", "c": "data.csv"})["c"] == (0, 3)


@pytest.mark.parametrize("written", ["x", "0.1,0.2", "1.0", "-1.1"])
def test_looks_that_an_address_gets_wrong_are_reported(written):
    params = Params({"looks": written})
    assert turns_in(params, {"a": "a", "b": "b"}) == {"a": (0, 1), "b": (1, 1)}
    assert params.rejected == {"looks"}


def test_all_that_can_be_shown_together_differ():
    assert len({own_look(place) for place in range(MOST_UPLOADS)}) == MOST_UPLOADS
