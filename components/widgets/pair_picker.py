"""Chooses the pair of classes that every page focuses on."""

from typing import Any

from dash import Dash, Input, dcc, html

from ...core.base.wording import pair_name
from ..server.address import drive
from ..server.view import View
from .controls import dropdown

PICKER = "pair-picker"
# Of up to 19,900 pairs. The heat map and the table reach the others.
MOST_LISTED = 500


def pair_picker(view: View) -> Any:
    """Nothing, for a data set of two classes. A page may hold one."""
    pairs = view.pairs.table
    if len(pairs) == 1:
        return None
    listed = dict.fromkeys([*view.pairs.order[:MOST_LISTED], view.pair_position])
    rows = zip(listed, pairs.iloc[list(listed)].to_dict("records"), strict=True)
    options = {at: (f"{pair['file']}: " if "file" in pair else "") + pair_name(pair) for at, pair in rows}
    label = f"Target ({len(pairs):,})" if view.is_regression else f"Pair ({len(pairs):,}, hardest first)"
    return dropdown(PICKER, label, options, view.pair_position)


def pair_follower(signal: str) -> html.Span:
    """A page that holds one is not drawn again for another pair. Its `ADDRESS` changes, and so does the
    store `signal`, on which the page must redraw all that depends on the pair."""
    attributes: dict[str, Any] = {"data-follows-pair": signal}
    return html.Span(dcc.Store(id=signal), hidden=True, **attributes)


def register(app: Dash) -> None:
    drive(app, "pair", Input(PICKER, "value"))
