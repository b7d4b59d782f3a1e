"""No rule knows every leak, but the user does, once shown the columns that the score rests on."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...engine.scores import in_words, shown_score
from ..findings import Finding, leave_out_or_trust, named
from ..reliance import few_columns, refitted, strong_pair
from .check import PAGE, Check

if TYPE_CHECKING:
    from ..study import Study


def _report(study: "Study") -> Iterator[Finding]:
    few = few_columns(study) or strong_pair(study)
    if not (columns := [name for name in few if name not in study.data.trusted]):
        return
    metric, scores, without = study.metric, study.blend.scores, refitted(study, columns).scores
    it, are = ("it", "Is") if len(columns) == 1 else ("them", "Are")
    yield Finding(
        "rests-on-few",
        "info",
        f"{are} {named(columns)} known at the time of prediction? Without {it}, expect "
        f"{in_words(metric, without)}; with {it}, {shown_score(metric, scores)}.",
        f"If not, leave {it} out. If so, mark {it} as trusted.",
        PAGE,
        ("ignore", "trust"),
        columns,
        title=f"The score rests on {'one column' if len(columns) == 1 else 'two columns'}",
        actions=leave_out_or_trust(columns, "Known in time"),
    )


CHECK = Check(("rests-on-few",), 1, _report)
