"""The paper's figures from our collection, each with what to notice and a way into the linked views."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from dash import html

from ....core.learn.presets import COMPONENT_PAIRS, PRESETS, Preset
from ....core.reference import paper
from ....core.reference.placing import atlas
from ....core.reference.projection import COMPONENTS, projection
from ...figures.histograms import histograms_figure
from ...figures.journeys import backdrop, enlarged, study_map
from ...figures.maps import map_figure
from ...figures.theme import Figure, own_look
from ...server.address import link
from ...server.looks import listing, turns_of
from ...server.store import GAUSSIANS, Upload, example_upload
from ...server.view import View
from ...widgets.frame import card, plot_frame
from ...widgets.tables import plain_table
from .scenes import CROPPED

# The case studies that the linked views can show beside the user's data sets.
STUDIES = ("iris", GAUSSIANS)
PLOT_HELP = "The 944 reference problems, by kind. Point at a mark to read it. On a log axis, 0 stands apart."
TABLE_HELP = "Each measure's weight in each component. A weight of 0.3 or more, either way, is bold."


def layout(parts: Sequence[str], view: View) -> html.Div:
    name = "/".join(parts) or "3"
    if name not in PRESETS:
        view.params.rejected.add("figure")
        name = "3"
    preset, table = PRESETS[name], atlas()
    panels = [_panel(at, preset, table, view) for at in range(len(preset.panels))] or _tables()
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
            html.P(
                f"Ho & Basu (2002), {f'Figure {name}' if name.isdigit() else _label(name)}",
                className="eyebrow",
            ),
            html.H1(preset.title),
            html.P([html.B("The paper. "), preset.theirs]),
            html.P([html.B("Notice in ours. "), preset.ours(table)], className="callout"),
            html.Nav(html.Div(others, className="tabs"), className="pager"),
        ],
        className="words",
    )


def _label(name: str) -> str:
    return name if name.isdigit() else "Table 2"


def _panel(at: int, preset: Preset, table: pd.DataFrame, view: View) -> html.Section:
    names = preset.panels[at]
    title = "The twelve measures" if preset.kind == "histograms" else " × ".join(names)
    help_text = f"{PLOT_HELP} {CROPPED}" if names[0] in COMPONENTS else PLOT_HELP
    footer = link("Brush it in the linked views", "/explore", **_linked_views(at, preset, view))
    figure = _figure(preset, names, table, view)
    return plot_frame(f"learn-figure-{at}", title, help_text, figure, height="auto", footer=footer)


def _figure(preset: Preset, names: tuple[str, ...], table: pd.DataFrame, view: View) -> Figure:
    if preset.kind == "histograms":
        figure = histograms_figure(table, names)
        figure["layout"]["grid"] |= {"rows": 4, "columns": 3, "ygap": 0.5}
        return figure
    x, y = names
    if preset.kind == "studies":
        turns = turns_of(_with_studies(view), view.turns)
        looks = {name: own_look(turns[name].place) for name in STUDIES}
        return study_map(["noise", "gaussians", "iris"], x, y, looks)
    figure = backdrop(x, y) if x in COMPONENTS else enlarged(map_figure(table, "none", x, y))
    if len(preset.panels) > 2:
        figure["layout"]["yaxis"]["title"] = {"text": y}
    return figure


def _with_studies(view: View) -> list[Upload]:
    return [*view.uploads, *map(example_upload, STUDIES)]


def _linked_views(at: int, preset: Preset, view: View) -> dict[str, Any]:
    """The panel with its neighbour, unscaled as the captions assume."""
    if preset.kind == "histograms":
        return {"scale": None, "view": "histograms", "m": ",".join(preset.panels[at])}
    if preset.kind == "studies":
        shown = listing(_with_studies(view), view.turns) | {"focus": view.upload.token}
        return {"scale": None, "view": "pca", **shown}
    if preset.panels == COMPONENT_PAIRS:
        return {"scale": None, "view": "pca"}
    axes = zip(("x", "y", "x2", "y2"), preset.panels[at] + preset.panels[at ^ 1], strict=True)
    return {"scale": None, "view": "pair", **dict(axes)}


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
