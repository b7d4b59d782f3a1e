"""A regression's held-out predictions against its actual targets."""

from typing import Any

import pandas as pd

from ...core.base.wording import number
from .theme import BLUE, LINE, VERMILION, Figure, layout, shortened

PREDICTED = "Predicted against actual"
PREDICTED_HELP = (
    "Each row was predicted by models that never saw it. Of a large table, a random 1,000 rows are drawn. A "
    "cloud that leaves the line shows a bias, and one that fans out shows where the misses grow."
)


def predicted_figure(rows: pd.DataFrame, target: str) -> Figure:
    """Of a table with row, actual and predicted. Any rows that are `likely_wrong` stand out."""

    def points(own: pd.DataFrame, name: str, **marker: Any) -> dict[str, Any]:
        text = [
            f"Row {row:,.0f}: {number(actual)}, predicted {number(predicted)}"
            for row, actual, predicted in own[["row", "actual", "predicted"]].to_numpy(float)
        ]
        places = {"x": own["predicted"].tolist(), "y": own["actual"].tolist(), "hovertext": text}
        return {"name": name, "mode": "markers", "marker": marker, "hoverinfo": "text", **places}

    is_wrong = rows.get("likely_wrong", pd.Series(False, rows.index)).astype(bool)
    # Over the predictions alone, since one wild target would squeeze them into a line.
    ends = [float(rows["predicted"].min()), float(rows["predicted"].max())]
    line = {"mode": "lines", "line": {"color": LINE, "dash": "dot"}, "hoverinfo": "skip"}
    traces = [
        points(rows[~is_wrong], "Held-out rows", color=BLUE, size=5, opacity=0.5),
        {"name": "Exactly right", "x": ends, "y": ends, **line},
    ]
    if is_wrong.any():
        traces.append(points(rows[is_wrong], "Likely wrong", color=VERMILION, size=8, symbol="triangle-up"))
    titles = {"xaxis": f"Predicted {shortened(target)}", "yaxis": f"Actual {shortened(target)}"}
    axes = {key: {"title": {"text": title}} for key, title in titles.items()}
    return {"data": traces, "layout": layout(**axes, showlegend=True)}
