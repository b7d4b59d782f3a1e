"""Test rows that the training set holds too."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...base.wording import counted, percent, rows_named
from ..findings import Action, Evidence, Finding
from .check import PAGE, Check

if TYPE_CHECKING:
    from ..study import Study


def _report(study: "Study") -> Iterator[Finding]:
    if not ((second := study.second_set) and second.shared.any()):
        return
    numbers, total = second.test.row_numbers[second.shared[second.in_test]].tolist(), len(second.test.y)
    yield Finding(
        "shared-rows",
        "warning",
        f"{counted(len(numbers), 'test row')} of {total:,} ({percent(len(numbers) / total)}) also "
        f"{'stands' if len(numbers) == 1 else 'stand'} among the training rows: {rows_named(numbers)}.",
        "A model has seen their answers, so remove them from one of the sets. The test score here leaves "
        "them out.",
        PAGE,
        ("test",),
        title="Test rows are in the training set",
        evidence=Evidence(
            "Test rows", {"Also in training": len(numbers), "New": total - len(numbers)}, "count"
        ),
        actions=(Action("Go on without the test set", {"test": None}),),
        rows=numbers,
    )


CHECK = Check(("shared-rows",), 3, _report)
