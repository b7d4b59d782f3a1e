"""A number that a slider sets and the address keeps."""

from dataclasses import dataclass

from ..base.params import Params


@dataclass(frozen=True)
class Dial:
    name: str
    title: str
    low: float
    high: float
    step: float
    default: float
    unit: str = ""
    # Words for the positions from 0 up, where the dial is a choice and not an amount.
    stops: tuple[str, ...] = ()
    playable: bool = False

    def read(self, params: Params) -> float:
        """A whole number if the step is one."""
        kind = type(self.step)
        return params.number(self.name, kind(self.low), kind(self.high), kind(self.default))


def choice_dial(name: str, title: str, stops: tuple[str, ...]) -> Dial:
    return Dial(name, title, 0, len(stops) - 1, 1, 0, stops=stops)
