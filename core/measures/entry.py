"""What the catalogue knows about one measure."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    meaning: str
    formula: str
    harder: Literal["higher", "lower"]
    low: float
    high: float
    log: bool  # best seen on a log axis
    family: str
