"""The script that draws the figures, for the dashboard and the report."""

import re

from plotly.offline import get_plotlyjs

# As it loads, Plotly 5 fetches a style sheet for street maps from another site.
_OUTSIDE_STYLE = re.compile(r'"https://[^"]+/maplibre-gl\.css"')


def plotly_script() -> str:
    return _OUTSIDE_STYLE.sub('""', get_plotlyjs())
