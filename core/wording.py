"""Numbers and names as they are written for people."""

import math
from typing import Any


def number(value: float) -> str:
    """Three significant digits, without an exponent unless the value is tiny or huge."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞"
    return f"{value:,.0f}" if 999.5 <= abs(value) < 1e9 else f"{value:.3g}"


def percent(share: float) -> str:
    """With a decimal where rounding would hide the difference between a little and none."""
    return f"{share:.1%}" if 0 < share < 0.095 or 0.995 <= share < 1 else f"{share:.0%}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def pair_name(pair: Any) -> str:
    """Of a row of a table of pairs."""
    return f"{pair['class_a']} vs {pair['class_b']}"
