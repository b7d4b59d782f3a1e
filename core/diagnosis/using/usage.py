"""What a page, a report or the command shows of a model in use."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base.errors import InputError
from ...data.dataset import Dataset
from ...engine.scores import in_a_sentence, shown
from ...explain.class_pair import ClassPair
from ...explain.what_if import problem_of
from ...geometry.geometry import Geometry
from ...measures.compute import pair_row
from ...measures.profile import Settings, measure
from .deciding import Decisions, can_decide, decisions_of
from .segments import EVERY_MODEL, OURS, YOURS, segments_of

if TYPE_CHECKING:
    from ..study import Study

_HARD_FOR = {EVERY_MODEL: "every model tried", YOURS: "your model alone", OURS: "our blend alone"}
_NO_SEGMENTS = "No rule of one or two columns was confirmed as a place where it does worse."
_BY_SIZE = (
    "The errors grow with the size of the target, so rows are compared with others of like predictions."
)


@dataclass(frozen=True, eq=False)
class Usage:
    """Of the user's model where it `is_theirs`, and else of ours. Only two classes have `decisions`."""

    is_theirs: bool
    segments: pd.DataFrame
    decisions: Decisions | None

    @property
    def title(self) -> str:
        beyond = ", beyond what the target's size explains" if self._is_by_size else ""
        return f"Where {'your' if self.is_theirs else 'our'} model fails{beyond}"

    @property
    def sentences(self) -> list[str]:
        none = f"{_BY_SIZE} {_NO_SEGMENTS}" if self._is_by_size else _NO_SEGMENTS
        return list(map(self._sentence, self.segments.to_dict("records"))) or [none]

    @property
    def _is_by_size(self) -> bool:
        return bool(self.segments.attrs.get("by_size"))

    def _sentence(self, line: dict[Any, Any]) -> str:
        inside, outside, ours = (shown(line["metric"], line[at]) for at in ("inside", "outside", "ours"))
        others = "in other rows with like predictions" if self._is_by_size else "elsewhere"
        scores = f"{in_a_sentence(line['metric'])} {inside}, against {outside} {others}"
        scores += f"; ours has {ours} there" if self.is_theirs else ""
        return f"{line['rule']} ({line['rows']:,} rows): {scores}. Hard for {_HARD_FOR[line['hard_for']]}."


def usage_of(study: "Study") -> Usage:
    return Usage(bool(study.theirs), segments_of(study), decisions_of(study) if can_decide(study) else None)


def measured_segments(segments: pd.DataFrame, pair: ClassPair) -> pd.DataFrame:
    """The rule and the measures of each segment that holds both classes of the pair."""
    lines = {}
    for at, segment in segments.iterrows():
        rows = pair.members[np.isin(pair.encoded.rows[pair.members], segment["positions"])]
        if len(np.unique(pair.in_b[rows])) == 2:
            measures = pair_row(Geometry(problem_of(pair, rows, pair.encoded.features, pair.scale)))
            lines[at] = {"rule": segment["rule"], **measures}
    return pd.DataFrame.from_dict(lines, "index")


def measured_targets(segments: pd.DataFrame, data: Dataset, settings: Settings) -> pd.DataFrame:
    """The same of a regression, for each segment in which the target and a feature vary."""
    lines = {}
    for at, segment in segments.iterrows():
        with suppress(InputError):
            measures = (
                measure(data.take(segment["positions"]), replace(settings, scale="range"))
                .pairs.iloc[0]
                .to_dict()
            )
            lines[at] = {"rule": segment["rule"], **measures}
    return pd.DataFrame.from_dict(lines, "index")
