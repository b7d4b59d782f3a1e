"""Whether a diagnosis passes in CI. It judges saved results, so that those of a resumed run count too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..diagnosis.checks import TRUST_CODES
from ..engine.metrics import HIGHER_IS_BETTER
from ..engine.scores import in_a_sentence
from .diagnosing import doubts_of
from .results import Fields

_INDEX_OF_CODES = Path(__file__).parents[2] / "docs" / "notices.md"


@dataclass(frozen=True)
class Gate:
    """`min_score` is the worst leading score that passes, so for an error it is the most."""

    strict: bool = False
    codes: tuple[str, ...] = ()
    min_score: float | None = None

    def failures(self, found: Fields) -> list[str]:
        raised = [each["code"] for each in found["findings"] if each["code"] in self.codes]
        doubts = doubts_of(found) if self.strict else []
        return [*dict.fromkeys([*doubts, *raised]), *self._of_the_score(found)]

    def _of_the_score(self, found: Fields) -> Iterator[str]:
        if (limit := self.min_score) is None:
            return
        metric, tested = found["metric"], found["test"] and found["test"]["scores"]
        name = f"{'test ' if tested else ''}{in_a_sentence(metric)}"
        value = (tested or found["scores"])[metric]["value"]
        if not tested and "test-labels-differ" in doubts_of(found):
            yield "no test score to hold against --min-score"
        elif value is None:
            yield f"no {name} to hold against --min-score"
        elif metric.endswith("error") and limit > 1:  # Meant as a percentage, it would let everything pass.
            yield f"the {name} is a share from 0 to 1, so --min-score cannot be {limit:g}"
        elif value < limit if HIGHER_IS_BETTER[metric] else value > limit:
            yield f"{name} {value:.4g} is {'below' if value < limit else 'above'} {limit:g}"


def known_codes() -> set[str]:
    """The manual's page of notices lists them all, as a heading or as a link to another page."""
    index = _INDEX_OF_CODES.read_text("utf-8")
    linked = re.findall(r"\[([a-z\d-]+)\]\(\w+\.md#\1\)", index)
    return {*TRUST_CODES, *linked, *re.findall(r"(?m)^### ([a-z\d-]+)$", index)}
