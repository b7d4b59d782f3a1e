"""A few bars in plain HTML, which a page can hold any number of."""

from collections.abc import Sequence
from typing import Any

from dash import html

from ..report.parts import Picture


def bars(picture: Picture, controls: Sequence[Any] = ()) -> html.Figure:
    """`controls` has one for each bar, if any."""
    parts: list[Any] = [html.Figcaption(picture.title)] if picture.title else []
    guess = picture.guess and html.Div(className="sx-guess", style={"left": picture.guess.length})
    for at, (name, length, text, start, look) in enumerate(picture.bars):
        bar = html.Div(className=f"sx-bar {look}".strip(), style={"left": start, "width": length})
        track = html.Div([bar, guess])
        parts += [html.Span(name, title=name), track, html.B(text), *controls[at : at + 1]]
    if picture.guess:
        parts.append(html.Small(f"The dashed line is guessing, at {picture.guess.text}."))
    if picture.remark:
        parts.append(html.Small(picture.remark))
    return html.Figure(parts, className="sx-bars")
