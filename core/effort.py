"""How long measuring should take."""

from collections.abc import Sequence


def step_seconds(rows: int, features: int) -> dict[str, float]:
    return dict.fromkeys(["plane", "lists", "votes", "tree", "interpolated", "balls"], 1.0)


def expected_seconds(rows_per_pair: Sequence[int], features: int) -> float:
    return sum(0.003 + 6e-11 * rows**2 * (features + 20) for rows in rows_per_pair)
