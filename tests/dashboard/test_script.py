import re
from importlib.metadata import version

import pytest

from separatrix.components.figures.script import TRACE_TYPES, lean_script, plotly_script

pytestmark = pytest.mark.skipif(version("plotly").startswith("5."), reason="Plotly 5 is sent whole")


@pytest.fixture(scope="module")
def whole():
    return plotly_script()


def test_the_lean_script_holds_our_types_of_trace_and_the_licences(whole):
    lean = lean_script(whole)
    kept = set(re.findall(r'moduleType:"trace",name:"(\w+)"', lean))
    assert kept >= {"scatter", *TRACE_TYPES}
    assert kept.isdisjoint({"scatter3d", "scattermap", "sankey", "pie"})
    assert len(lean) < 0.4 * len(whole)
    assert (lean[:200], lean[-1000:]) == (whole[:200], whole[-1000:])


@pytest.mark.parametrize("mark", [".version=", ".register([", 'name:"splom"', "=0)"])
def test_a_script_that_is_built_in_another_way_is_left_whole(whole, mark):
    other = whole.replace(mark, " ".join(mark))
    assert len(lean_script(other)) == len(other)
