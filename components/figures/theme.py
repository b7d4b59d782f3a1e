"""What all figures share. Figures are plain dictionaries: Plotly's classes take longer than the drawing."""

import html
from typing import Any, NamedTuple


def shortened(name: object, longest: int = 32) -> str:
    text = str(name)
    return as_text(text if len(text) <= longest else text[: longest - 1] + "…")


def legend_name(name: str, longest: int = 32) -> str:
    """Loses its middle if it is long, since names tend to differ at their ends."""
    return as_text(
        name if len(name) <= longest else f"{name[: (longest - 1) // 2]}…{name[-(longest // 2) :]}"
    )


Figure = dict[str, Any]


class Look(NamedTuple):
    title: str
    colour: str
    symbol: str


# Okabe and Ito's colours, which colour-blind readers can tell apart, with Ho and Basu's symbols.
BLUE, ORANGE, GREEN, VERMILION = "#2f86c5", "#e69f00", "#009e73", "#d55e00"
KINDS = {
    "separable": Look("Separable", BLUE, "diamond-open"),
    "nonseparable": Look("Not separable", ORANGE, "cross-thin-open"),
    "noise": Look("Noise", GREEN, "square-open"),
}
REGRESSION_KINDS = {
    "linear": KINDS["separable"]._replace(title="Nearly linear"),
    "other": KINDS["nonseparable"]._replace(title="Other real"),
    "noise": KINDS["noise"],
}
ACCENT = "#d81b60"
# The user's data sets, in the order in which they are listed.
OWN = (
    Look("", ACCENT, "star"),
    Look("", "#7c4dff", "circle"),
    Look("", "#8d5524", "triangle-up"),
    Look("", "#455a64", "hexagon"),
    Look("", "#00acc1", "triangle-down"),
    Look("", VERMILION, "pentagon"),
)
# The two classes of one problem.
CLASSES = (Look("", BLUE, "circle"), Look("", VERMILION, "triangle-up"))
SEQUENTIAL = [[0, "#fde725"], [0.25, "#5ec962"], [0.5, "#21918c"], [0.75, "#3b528b"], [1, "#6a1b8a"]]
# For filled cells, which unlike markers may be pale.
HEAT = [[0, "#fdf3dc"], [0.35, "#f3b95f"], [0.7, "#c8553d"], [1, "#5c1f45"]]
DIVERGING = [[0, BLUE], [0.5, "#c9ccd1"], [1, VERMILION]]
# The style sheet turns text in this colour light on a dark page. Lines are a grey that suits both.
INK = "#2b3140"
GRID = "rgba(128, 136, 152, 0.18)"
LINE = "rgba(128, 136, 152, 0.75)"
FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif"

_AXIS = {
    "gridcolor": GRID,
    "linecolor": GRID,
    "zeroline": False,
    "automargin": True,
    "title": {"standoff": 8},
}
TEMPLATE = {
    "layout": {
        "font": {"family": FONT, "size": 12, "color": INK},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "colorway": [BLUE, VERMILION, GREEN, ORANGE, "#7c4dff", ACCENT],
        "margin": {"l": 10, "r": 14, "t": 28, "b": 10},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": INK, "bordercolor": INK, "font": {"color": "white"}, "align": "left"},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemsizing": "constant",
            "traceorder": "normal",
        },
        "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": LINE, "activecolor": ACCENT, "orientation": "v"},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}


def kinds_of(problems: Any) -> dict[str, Look]:
    """The kinds of reference problem for an atlas, or for a row of one."""
    return REGRESSION_KINDS if "target" in problems else KINDS


def layout(**settings: Any) -> dict[str, Any]:
    return {"template": TEMPLATE, **settings}


def when_narrower(settings: dict[int, dict[str, Any]]) -> dict[str, Any]:
    """A layout's `meta`: by a width in pixels, what assets/plot.js changes in a plot narrower than that."""
    return {"narrower": sorted(settings.items())}


def as_text(name: object) -> str:
    """A user's words, made safe for Plotly, which draws tags and follows links."""
    return html.escape(str(name), quote=False)


def translucent(colour: str, opacity: float) -> str:
    """Of a colour written #rrggbb. Plotly 5 takes no eight-digit colours."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"


def own_look(position: int) -> Look:
    """When the colours come round again, they go with other symbols."""
    rounds, at = divmod(position, len(OWN))
    return OWN[at]._replace(symbol=OWN[(at + rounds) % len(OWN)].symbol)
