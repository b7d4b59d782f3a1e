"""A Plotly figure that is drawn when it comes into view. assets/plot.js is the other half.

dcc.Graph draws every plot of a page at once, and again on each change, whether or not it can be seen.
"""

from typing import Any

from dash.development.base_component import Component


class Plot(Component):
    """Reports `clickData` and `selectedData` as dcc.Graph does. A cleared selection has no points.

    `seen=False` turns true when the plot first comes into view, so that its figure can be sent then.
    `selection` links it to other plots; see assets/brushing.js.
    """

    _namespace, _type = "separatrix", "Plot"

    def __init__(self, **props: Any) -> None:
        self._prop_names = self.available_properties = [
            *("id", "className", "style", "config", "figure"),
            *("seen", "selection", "clickData", "selectedData"),
        ]
        self._valid_wildcard_attributes = self.available_wildcard_properties = []
        super().__init__(**props)  # type: ignore[no-untyped-call]
