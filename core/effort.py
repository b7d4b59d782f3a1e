"""How long measuring should take."""

from collections.abc import Sequence


def expected_seconds(rows_per_pair: Sequence[int], features: int) -> float:
    return sum(0.003 + 6e-11 * rows**2 * (features + 20) for rows in rows_per_pair)
