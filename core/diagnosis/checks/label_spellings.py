"""Two spellings of one class look like two classes that no model can tell apart."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..findings import Action, Finding
from .check import Check

if TYPE_CHECKING:
    from ..study import Study

CODE = "label-spellings"
_ACTIONS = (Action("Merge them", {"merge_labels": True}), Action("Keep them apart", {"merge_labels": False}))


def _report(study: "Study") -> Iterator[Finding]:
    for notice in study.data.notices:
        if notice.code == CODE and notice.severity == "warning":
            yield Finding(**vars(notice), title="Are these one class?", actions=_ACTIONS)


CHECK = Check((CODE,), 9, _report)
