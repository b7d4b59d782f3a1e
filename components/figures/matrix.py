"""Every chosen measure against every other."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ...core.measures.catalogue import symbol
from .axes import axis_for
from .maps import MARGIN
from .points import PointColours, groups, tooltips
from .theme import Figure, layout

FEW_MEASURES = 6


def matrix_figure(
    table: pd.DataFrame, measures: Sequence[str], colouring: PointColours | None = None, log: bool = True
) -> Figure:
    """The lower triangle alone, which takes a third less time to draw."""
    axes = [axis_for(name, table[name], log) for name in measures]
    is_roomy = len(measures) <= FEW_MEASURES
    traces = [
        {
            "type": "splom",
            "dimensions": [
                {"label": symbol(axis.name), "values": axis.place(rows[axis.name]).tolist()} for axis in axes
            ],
            "showupperhalf": False,
            # Plotly fails on a matrix of one cell.
            "diagonal": {"visible": len(measures) == 2},
            **trace,
            **tooltips(rows, measures, colouring),
        }
        for rows, trace in groups(table, colouring, size=5 if is_roomy else 3.5)
        if len(rows)
    ]
    ticks: dict[str, Any] = {}
    for number, axis in enumerate(axes, 1):
        settings = axis.ticks(4 if is_roomy else 3) | {"tickfont": {"size": 10}, "tickangle": 0}
        suffix = str(number) if number > 1 else ""
        ticks |= {f"xaxis{suffix}": settings, f"yaxis{suffix}": settings}
    return {"data": traces, "layout": layout(**ticks, showlegend=True, margin=MARGIN)}
