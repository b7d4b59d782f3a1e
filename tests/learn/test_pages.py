"""The Learn pages as the server draws them."""

import json
from types import SimpleNamespace

import pytest
from dash import Dash, html

from separatrix.components.pages.learn import page
from separatrix.components.pages.learn.lesson import PLACES
from separatrix.core.base.params import Params
from separatrix.core.learn.lessons import Sandbox
from separatrix.core.learn.recipe import ShapeRecipe

NOTHING_STORED = SimpleNamespace(result=lambda job: None, offer=lambda job: job.ticket)


@pytest.fixture(scope="module", autouse=True)
def _links_know_their_prefix():
    Dash("links")


def drawn(path, kind):
    view = SimpleNamespace(path=path, params=Params({}), queue=NOTHING_STORED)
    parts = list(page.layout(view)._traverse())
    assert not view.params.rejected
    return [part for part in parts if isinstance(part, kind)]


def destinations(path, className):
    return [
        json.loads(getattr(link, "data-go")) for link in drawn(path, html.A) if className in link.className
    ]


@pytest.mark.slow
def test_next_leads_through_every_step_to_the_paper():
    onward = [destinations(place.path, "next")[0]["path"] for place in PLACES]
    assert onward == [*(place.path for place in PLACES[1:]), "/learn/paper"]


def test_the_playground_opens_a_lesson_s_problem_with_the_measure_that_was_drawn():
    for place in (place for place in PLACES if isinstance(place.step.stage, Sandbox)):
        for scene, link in zip(place.step.stage.scenes, destinations(place.path, "onward"), strict=True):
            assert ShapeRecipe().updated(Params(link["params"])) == scene.recipe
            assert link["params"]["show"] == {"neighbour-rule": "N3"}.get(scene.overlay, scene.overlay)


def test_table_2_gives_the_paper_s_variance():
    assert "50.3%" in [cell.children for cell in drawn("/learn/paper/table", html.Td)]
