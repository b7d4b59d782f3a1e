"""One feature's distribution in each of the two classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .theme import CLASSES, Figure, layout, shortened

MOST_TICKS = 20


def class_histograms(feature: "pd.Series[Any]", pair: Sequence[str], levels: Sequence[str] = ()) -> Figure:
    """Of a line of the table of features. Each class sums to 100%, so that a rare one stays visible."""
    edges = np.array(feature["edges"])
    centres = (edges[1:] + edges[:-1]) / 2
    histograms, missing = feature[["histogram_a", "histogram_b"]], feature[["missing_a", "missing_b"]]
    bars = [
        {
            "type": "bar",
            "name": shortened(name) + (f" ({gaps / (sum(counts) + gaps):.0%} missing)" if gaps else ""),
            "x": centres.tolist(),
            "y": (np.array(counts) / (sum(counts) + gaps)).tolist(),
            "customdata": counts,
            "marker": {"color": look.colour, "opacity": 0.85 if levels else 0.6},
            "hovertemplate": "%{fullData.name}: %{customdata} rows (%{y:.0%})<extra></extra>",
        }
        for name, look, counts, gaps in zip(pair, CLASSES, histograms, missing, strict=True)
    ]
    across: dict[str, Any] = {"title": {"text": shortened(feature.name, 48)}}
    if levels:
        codes = list(range(0, len(levels), -(-len(levels) // MOST_TICKS)))
        across |= {"tickvals": codes, "ticktext": [shortened(levels[code], 14) for code in codes]}
    up = {"title": {"text": "Share of the class"}, "tickformat": ".0%"}
    packing = {"barmode": "group", "bargap": 0.25} if levels else {"barmode": "overlay", "bargap": 0}
    return {"data": bars, "layout": layout(xaxis=across, yaxis=up, hovermode="x", **packing)}
