"""A cost matrix as a preset and the cells that were changed, which is short enough for an address."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..errors import InputError
from ..params import Params
from .costs import MAX_COST, PRESETS, CostMatrix, cost_matrix

_EDIT = re.compile(r"(\d{1,4})_(\d{1,4})_(\d{1,30}(?:\.\d{1,30})?(?:e-?\d{1,3})?)", re.ASCII)


@dataclass(frozen=True)
class CostChoice:
    """Written as "equal,1_0_5": the preset, then true class, predicted class and cost, by position."""

    classes: Sequence[str]
    preset: str = "equal"
    edits: Mapping[tuple[str, str], float] = field(default_factory=dict)

    @classmethod
    def from_params(cls, params: Params, classes: Sequence[str]) -> "CostChoice":
        preset, *words = params.words("costs") or ["equal"]
        found = [(int(edit[1]), int(edit[2]), float(edit[3])) for edit in map(_EDIT.fullmatch, words) if edit]
        edits = {
            (classes[true], classes[predicted]): cost
            for true, predicted, cost in found
            if max(true, predicted) < len(classes) and cost <= MAX_COST
        }
        if preset not in PRESETS or len(edits) < len(words):
            params.rejected.add("costs")
            return cls(classes)
        return cls(classes, preset, edits)

    def edited(self, true: str, predicted: str, cost: float) -> "CostChoice":
        if unknown := [name for name in (true, predicted) if name not in self.classes]:
            raise InputError(f"The costs name the class {unknown[0]!r}, which is not in the data.")
        return replace(self, edits={**self.edits, (true, predicted): cost})

    def matrix(self, class_counts: Mapping[str, int]) -> CostMatrix:
        """For these classes, which may be only some."""
        matrix, place = cost_matrix(self.preset, class_counts), {n: at for at, n in enumerate(class_counts)}
        for (true, predicted), cost in self.edits.items():
            if true in place and predicted in place:
                matrix[place[true], place[predicted]] = cost
        return cost_matrix(matrix, class_counts)

    def suits(self, class_counts: Mapping[str, int]) -> bool:
        try:
            self.matrix(class_counts)
        except InputError:
            return False
        return True

    def __str__(self) -> str:
        edits = (
            f"{self.classes.index(true)}_{self.classes.index(predicted)}_{abs(cost):.12g}".replace("+", "")
            for (true, predicted), cost in self.edits.items()
        )
        return ",".join([self.preset, *edits])
