"""Plots and words that follow controls. assets/learn.js is the other half.

The browser keeps one request in flight, and the answer is a frame: only what moves, never a whole map.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from dash import ALL, Dash, Input, Output, State, dcc, html
from plotly.io.json import to_json_plotly

from ....core.base.params import Params
from ....core.learn.recipe import Dial
from ...figures.theme import Figure
from ...widgets.frame import plot_frame

OPENING, REQUEST, FRAME = "learn-opening", "learn-request", "learn-frame"


@dataclass
class Frame:
    """Each plot holds only what it changes in the one on the page. `texts` and `bars` fill `slot`s."""

    plots: list[Figure]
    texts: dict[str, str] = field(default_factory=dict)
    bars: dict[str, float] = field(default_factory=dict)
    idle: list[str] = field(default_factory=list)  # the controls to disable, since they would do nothing


def moving(*marks: dict[str, Any]) -> Figure:
    """Traces over a plot that stays. It takes the same number of them in every frame."""
    return {"marks": list(marks)}


def control_id(name: Any) -> dict[str, Any]:
    """The control's value is the address's parameter of that name."""
    return {"learn": name}


def attributes(**values: Any) -> dict[str, Any]:
    return {name.replace("_", "-"): value for name, value in values.items()}


def slot(key: str, className: str = "") -> html.Span:
    return html.Span(className=className, **attributes(data_text=key))


def live_plot(
    position: int, title: str, help_text: str, figure: Figure | None, **options: Any
) -> html.Section:
    graph_id: Any = {"learn-plot": position}
    return plot_frame(graph_id, title, help_text, figure, height="var(--plot-height)", buttons=(), **options)


def choices(name: str, title: str, options: Mapping[Any, Any], value: Any, className: str) -> html.Div:
    listed: Any = [{"value": key, "label": label} for key, label in options.items()]
    control = dcc.RadioItems(id=control_id(name), options=listed, value=value, className=className)
    return html.Div(control, role="group", **attributes(aria_label=title))


def dial_control(dial: Dial, value: float) -> html.Div:
    if dial.stops:
        control = choices(dial.name, dial.title, dict(enumerate(dial.stops)), value, "segments")
        return html.Div([html.Label(dial.title), control], className="dial snug")
    slider = dcc.Slider(
        dial.low,
        dial.high,
        dial.step,
        value=value,
        id=control_id(dial.name),
        marks=None,
        updatemode="drag",
        allow_direct_input=False,
    )
    reading = html.Output(**attributes(data_reading=dial.name, data_unit=dial.unit))
    play = html.Button("Play", className="primary", **attributes(data_play=dial.name, data_last=dial.high))
    return html.Div(
        [html.Label([dial.title, reading]), slider, play if dial.playable else None],
        className="dial",
        role="group",
        **attributes(aria_label=dial.title),
    )


def stores(path: str, frame: Frame, defaults: Mapping[str, Any]) -> list[Any]:
    """A control at its default stays out of the address.

    The first frame is not in the store, which holds on to its last answer when the page is drawn again.
    """
    opening = vars(frame) | {"path": path, "defaults": dict(defaults), "visit": uuid4().hex}
    return [
        html.Data(id=OPENING, value=to_json_plotly(opening), hidden=True),
        html.P(className="overdue callout warning", role="alert"),
        dcc.Store(id=REQUEST),
        dcc.Store(id=FRAME),
    ]


def register(app: Dash, frame_at: Callable[[Sequence[str], Params], Frame]) -> None:
    plots, controls = {"learn-plot": ALL}, control_id(ALL)
    app.clientside_callback(
        "() => separatrix.learn.changed(dash_clientside.callback_context.inputs_list[0])",
        Input(controls, "value"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        """(opening, answer, figures) =>
        separatrix.learn.draw(opening, answer, figures, dash_clientside.callback_context.states_list[1])""",
        Output(plots, "figure"),
        Input(OPENING, "value"),
        Input(FRAME, "data"),
        State(plots, "figure"),
        State(controls, "value"),
    )

    @app.callback(Output(FRAME, "data"), Input(REQUEST, "data"), prevent_initial_call=True)
    def follow(request: Any) -> dict[str, Any]:
        asked = request if isinstance(request, dict) else {}
        params = asked.get("params")
        parts = str(asked.get("path")).split("/")[2:]
        return vars(frame_at(parts, Params(params if isinstance(params, dict) else {}))) | {
            "at": asked.get("at")
        }
