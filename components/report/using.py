"""A model in use as cells of text, so that the page and the report show the same."""

import pandas as pd

from ...core.base.wording import number, percent
from ...core.diagnosis.using.deciding import Decisions
from ...core.diagnosis.using.headroom import Headroom
from ...core.engine.metrics import TITLES
from ...core.engine.scores import shown


def headroom_cells(headroom: Headroom) -> pd.DataFrame:
    """Indexed by metric, without those that the user's answers cannot give."""
    gains = headroom.gains.dropna()
    lines = {
        metric: [
            TITLES[metric],
            *(shown(metric, line[whose]) for whose in ("yours", "ours")),
            _gain(metric, line["value"]),
            f"{_gain(metric, line['low'])} to {_gain(metric, line['high'])}",
        ]
        for metric, line in zip(gains.index, gains.to_dict("records"), strict=True)
    }
    return pd.DataFrame.from_dict(lines, "index", columns=["Score", "Yours", "Ours", "Room", "90% interval"])


def threshold_cells(decisions: Decisions) -> pd.DataFrame:
    lines = decisions.few_thresholds()
    return pd.DataFrame(
        {
            "Threshold": lines["threshold"].map(number),
            "Flagged": lines["flagged"].map("{:,}".format),
            "Precision": lines["precision"].map(percent, na_action="ignore"),
            "Recall": lines["recall"].map(percent),
        }
    )


def _gain(metric: str, value: float) -> str:
    is_share = shown(metric, 0.5).endswith("%")
    return (f"{value:+.1%}" if is_share else f"{value:+.3f}").replace("-", "−")
