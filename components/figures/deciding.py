"""Whether probabilities mean what they say, and what handing rows to a person buys."""

import pandas as pd

from ...core.base.wording import percent
from .theme import BLUE, LINE, Figure, layout, shortened

_SHARES = {"tickformat": ".1~%", "rangemode": "tozero"}


def calibration_figure(bins: pd.DataFrame, positive: str) -> Figure:
    top = float(bins[["predicted", "observed"]].max().max())
    ideal = {"x": [0, top], "y": [0, top], "mode": "lines", "line": {"color": LINE, "dash": "dot"}}
    about = [
        f"{line['rows']:,} rows: {percent(line['predicted'])} predicted, {percent(line['observed'])} observed"
        for line in bins.to_dict("records")
    ]
    found = _line(bins["predicted"], bins["observed"], about, "lines+markers")
    titles = f"Predicted chance of {shortened(positive)}", "Share that really is"
    return _figure([ideal | {"hoverinfo": "skip"}, found], *titles)


def referral_figure(referral: pd.DataFrame) -> Figure:
    about = [
        f"With {referred:.0%} to a person, {percent(error)} of the rest are wrong"
        for referred, error in zip(referral["referred"], referral["error"], strict=True)
    ]
    line = _line(referral["referred"], referral["error"], about, "lines")
    return _figure([line], "Rows that go to a person", "Error on the rest")


def _line(x: "pd.Series[float]", y: "pd.Series[float]", about: list[str], mode: str) -> dict[str, object]:
    places = {"x": x.round(5).tolist(), "y": y.round(5).tolist()}
    return {**places, "mode": mode, "line": {"color": BLUE}, "hovertext": about, "hoverinfo": "text"}


def _figure(traces: list[dict[str, object]], across: str, up: str) -> Figure:
    axes = {"xaxis": {"title": {"text": across}, **_SHARES}, "yaxis": {"title": {"text": up}, **_SHARES}}
    return {"data": traces, "layout": layout(**axes, showlegend=False)}
