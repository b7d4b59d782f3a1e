"""The paper's figures, drawn from our collection, each beside what to notice and a way into the linked views."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from dash import html

from ....core.atlas import atlas
from ....core.learn.presets import PRESETS, Preset
from ....core.params import Params
from ....core.reference import paper
from ....core.reference.projection import projection
from ...address import link
from ...figures.histograms import histograms_figure
from ...figures.journeys import enlarged, study_map
from ...figures.maps import map_figure
from ...widgets.frame import card, plot_frame
from ...widgets.tables import plain_table
from .scenes import CROPPED

PLOT_HELP = (
    "Each mark is one of the 944 reference problems; point at it for its name. On a log axis, 0 stands apart."
)
TABLE_HELP = "Each measure's weight in each component. A weight of 0.3 or more, either way, is bold."
# The captions speak of the unscaled collection, whatever the rest of the app is set to.
AS_IN_THE_PAPER: dict[str, Any] = {"scale": None}


def layout(parts: Sequence[str], params: Params) -> html.Div:
    name = "/".join(parts) or "3"
    if name not in PRESETS:
        params.rejected.add("figure")
        name = "3"
    preset, table = PRESETS[name], atlas()
    panels = [_panel(at, preset, names, table) for at, names in enumerate(preset.panels)] or _tables()
    return html.Div(
        [_words(name, table), html.Div(panels, className=f"figures {preset.kind}")], className="lesson paper"
    )


def _words(name: str, table: pd.DataFrame) -> html.Article:
    preset = PRESETS[name]
    others = [
        link(_label(key), f"/learn/paper/{key}", className="current" if key == name else "")
        for key in PRESETS
    ]
    return html.Article(
        [
            html.P(f"Ho & Basu (2002), {'Figure ' * name.isdigit()}{_label(name)}", className="eyebrow"),
            html.H1(preset.title),
            html.P([html.B("The paper. "), preset.theirs]),
            html.P([html.B("Notice in ours. "), preset.ours(table)], className="callout"),
            html.Nav(html.Div(others, className="tabs"), className="steps"),
        ],
        className="words",
    )


def _label(name: str) -> str:
    return name if name.isdigit() else "Table 2"


def _panel(at: int, preset: Preset, names: tuple[str, ...], table: pd.DataFrame) -> html.Section:
    if preset.kind == "histograms":
        title, figure = ", ".join(names), histograms_figure(table, names)
        explore = {"view": "histograms", "m": ",".join(names)}
    else:
        title, explore = " × ".join(names), _explore_pair(names, preset.panels[at ^ 1])
        is_studies = preset.kind == "studies"
        figure = (
            study_map(["noise", "gaussians", "iris"], *names)
            if is_studies
            else map_figure(table, "none", *names)
        )
    help_text = f"{PLOT_HELP} {CROPPED}" if preset.kind == "studies" else PLOT_HELP
    iris: dict[str, Any] = {"data": "iris", "focus": None, "pair": None} if preset.kind == "studies" else {}
    footer = link("Brush it in the linked views", "/explore", "", **explore, **AS_IN_THE_PAPER, **iris)
    return plot_frame(f"learn-figure-{at}", title, help_text, enlarged(figure), height="auto", footer=footer)


def _explore_pair(first: tuple[str, ...], second: tuple[str, ...]) -> dict[str, str]:
    """This panel and its neighbour, side by side."""
    if first[0].startswith("PC"):
        return {"view": "pca"}
    return {"view": "pair", **dict(zip(("x", "y", "x2", "y2"), first + second, strict=True))}


def _tables() -> list[html.Section]:
    ours, shown = projection(), paper.LOADINGS.columns
    return [
        _loadings("The paper's", paper.LOADINGS, paper.VARIANCE_SHARES),
        _loadings(
            "Ours",
            ours.loadings[shown],
            list(ours.variance_shares[shown]),
            ["Cosine", *map(_cell, ours.cosines())],
        ),
    ]


def _loadings(title: str, loadings: pd.DataFrame, shares: Sequence[float], *more: list[str]) -> html.Section:
    rows: list[list[Any]] = [
        [
            name,
            *(html.B(_cell(weight)) if abs(round(weight, 2)) >= 0.3 else _cell(weight) for weight in weights),
        ]
        for name, *weights in loadings.itertuples()
    ]
    variance = ["Variance", *(f"{share:.1%}" for share in shares)]
    return card(title, TABLE_HELP, plain_table(["", *loadings.columns], [*rows, variance, *more], "numbers"))


def _cell(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")
