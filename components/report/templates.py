"""The templates of the report and of a notebook's displays. They escape whatever they are given."""

import math
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from ...core.base.version import VERSION
from ...core.base.wording import counted, number, pair_name, percent
from ...core.classifiers.outcomes import FAILED, best_first
from ...core.classifiers.picking import picking_advice
from ...core.classifiers.wording import duration, file_size, steps_of, with_se
from ...core.engine.metrics import TITLES
from ...core.engine.scores import shown
from ...core.measures.catalogue import symbol
from ..figures.trade_off import LOOKS
from . import parts, using

_PACKAGE = files(__package__.removesuffix(".components.report"))
_FILTERS = (
    number, percent, pair_name, best_first, duration, file_size, steps_of, with_se, counted,
    picking_advice, shown, symbol, parts.reliance_picture, parts.meaning_of,
    parts.score_cells, parts.picture,
    parts.feature_picture, parts.suspect_cells, parts.word_cells, parts.period_cells, parts.ladder_picture,
    using.headroom_cells, using.threshold_cells,
)  # fmt: skip


def filled(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def shipped(*paths: str) -> str:
    return "\n".join(_PACKAGE.joinpath(path).read_text(encoding="utf-8") for path in paths)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(lambda name: shipped(f"components/report/{name}")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {each.__name__: each for each in _FILTERS} | {"count": "{:,}".format}
    environment.tests["nan"] = math.isnan
    outcomes = {name: look.title for name, look in LOOKS.items()} | {FAILED: "Failed"}
    environment.globals.update(version=VERSION, outcomes=outcomes, titles=TITLES, next_steps=parts.next_steps)
    return environment
