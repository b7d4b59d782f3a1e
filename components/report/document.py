"""One HTML file that holds everything it shows, and asks no server for anything."""

import math
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined, Template
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from ...core.base.version import VERSION
from ...core.base.wording import number, pair_name, percent
from ...core.classifiers.comparison import Comparison
from ...core.classifiers.outcomes import FAILED, best_first
from ...core.classifiers.wording import duration, file_size, steps_of, with_se
from ...core.diagnosis.diagnosis import Diagnosis
from ...core.measures.catalogue import CATALOGUE, PAPER
from ...core.measures.profile import Profile
from ...core.measures.summary import HARDEST_RULE
from ...core.reading.choices import Choices
from ...core.reference.placing import percentiles
from ..figures.theme import KINDS
from ..figures.trade_off import LOOKS, trade_off_figure
from . import recipe
from .figures import profile_figures

MOST_LISTED_PAIRS = 45
_PACKAGE = files(__package__.removesuffix(".components.report"))
_SHEETS = ("assets/base.css", "assets/widgets.css", "assets/overview.css", "components/report/report.css")


@dataclass(frozen=True, eq=False)
class Compared:
    """`address` is the page that repeats the comparison; without one, the command's defaults do."""

    comparison: Comparison
    settings: dict[str, str]
    address: str | None = None


@dataclass(frozen=True, eq=False)
class Contents:
    """`focus` is a position among the diagnosis's pairs."""

    file: str
    checksum: str | None  # None for an example, which is no file of the user's
    choices: Choices
    found: Diagnosis
    focus: int
    compared: Compared | None = None


def render(contents: Contents) -> str:
    found, profile = contents.found, contents.found.profile
    pairs, pair = profile.pairs, profile.pairs.iloc[contents.focus].to_dict()
    figures = profile_figures(contents.file, found.pairs, contents.focus)
    if contents.compared:
        figures["trade-off"] = trade_off_figure(contents.compared.comparison)
    order = found.pairs.order
    return _template().render(
        contents=contents,
        summary=found.summary,
        verdict=found.assessment,
        notices=found.notices,
        pair=pair,
        is_hardest=order[0] == contents.focus,
        shares=percentiles({name: pair[name] for name in PAPER}, found.pairs.scale),
        pairs=pairs,
        listed=pairs.iloc[order[:MOST_LISTED_PAIRS]].to_dict("records"),
        summaries=found.pairs.summaries(PAPER),
        drawn=list(figures),
        # This encoder spells out <, > and /, so no name can end the script or open a comment in it.
        figures=to_json_plotly(figures),
        **_reproduction(contents, profile, order[0]),
    )


def _reproduction(contents: Contents, profile: Profile, hardest: int) -> dict[str, Any]:
    # A limit on rows that no pair reached changes nothing.
    settings = profile.settings if contents.found.is_sampled else replace(profile.settings, max_rows=None)
    pair = profile.pairs.iloc[contents.focus]
    extra = [] if contents.focus == hardest else ["--pair", pair["class_a"], pair["class_b"]]
    extra += ["--compare"] if contents.compared and not contents.compared.address else []
    return {
        "settings": settings,
        "choices": recipe.choices_made(contents.choices),
        "command": recipe.command_line(contents.file, contents.choices, settings, extra),
        "python": recipe.python_lines(contents.file, contents.choices, settings),
    }


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "number": number,
        "percent": percent,
        "pair_name": pair_name,
        "count": "{:,}".format,
    }
    environment.filters |= {
        each.__name__: each for each in (best_first, duration, file_size, steps_of, with_se)
    }
    environment.tests["nan"] = math.isnan
    constants = {
        "version": VERSION,
        "measures": [CATALOGUE[name] for name in PAPER],
        "kinds": KINDS.values(),
        "outcomes": {name: look.title for name, look in LOOKS.items()} | {FAILED: "Failed"},
        "hardest_rule": HARDEST_RULE,
        "style": "\n".join(map(_text, _SHEETS)),
        "plotly": get_plotlyjs(),
    }
    return environment.from_string(_text("components/report/report.html"), constants)


def _text(path: str) -> str:
    return _PACKAGE.joinpath(path).read_text(encoding="utf-8")
