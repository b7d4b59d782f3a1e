"""The one frame around every plot: title, help, loading state and download."""

from collections.abc import Sequence
from typing import Any

from dash import html

from ..figures.theme import Figure
from .plot import Plot

BRUSHES = ["select2d", "lasso2d"]
ZOOMS = ["zoom2d", "pan2d", "resetScale2d"]


def card(
    title: Any, help_text: Any, *children: Any, tools: Sequence[Any] = (), className: str = ""
) -> html.Section:
    """A titled box. `help_text` opens from the question mark."""
    about: dict[str, Any] = {"aria-label": "About this"}
    explained = html.Details([html.Summary("?", **about), html.Div(help_text)], className="help")
    header = html.Header(
        [html.H2(title), explained if help_text else None, html.Div(tools, className="tools")]
    )
    return html.Section([header, *children], className=f"frame {className}")


def plot_frame(
    graph_id: str,
    title: str,
    help_text: Any,
    figure: Figure | None = None,
    *,
    height: int | str = 380,
    controls: Sequence[Any] = (),
    footer: Any = None,
    buttons: Sequence[str] = ZOOMS,
    className: str = "",
    **props: Any,
) -> html.Section:
    """`buttons` are Plotly's mode bar's: add BRUSHES where it can be brushed. `props` go to the `Plot`."""
    config: Any = {
        "displaylogo": False,
        "showSendToCloud": False,
        "showTips": False,
        "plotGlPixelRatio": 1,
        "modeBarButtons": [list(buttons)],
        "displayModeBar": "hover" if buttons else False,
    }
    graph = Plot(
        id=graph_id, figure=figure, config=config, style={"height": height}, className="plot", **props
    )
    return card(
        title,
        help_text,
        html.Div(controls, className="controls") if controls else None,
        graph,
        footer,
        tools=[_download_button(title, kind) for kind in ("svg", "png")],
        className=className,
    )


def _download_button(title: str, kind: str) -> html.Button:
    attributes: dict[str, Any] = {"data-image": kind, "aria-label": f"Download “{title}” as {kind.upper()}"}
    return html.Button(kind.upper(), className="quiet", **attributes)
