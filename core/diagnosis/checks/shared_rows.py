"""Test rows that the training set holds too."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...base.wording import counted, percent, rows_named
from ..findings import Action, Evidence, Finding
from .check import PAGE, Check

if TYPE_CHECKING:
    from ..study import Study

# So large a share is a warning even where the training rows repeat as often, as after oversampling.
_MANY = 0.2
# Where no training row repeats, two rows and this share are enough.
_FEW = 0.01


def _report(study: "Study") -> Iterator[Finding]:
    if not ((second := study.second_set) and second.shared.any()):
        return
    numbers, total = second.test.row_numbers[second.shared[second.in_test]].tolist(), len(second.test.y)
    least = _MANY if second.repeated.any() else _FEW
    is_clear = second.shares_beyond_luck or len(numbers) >= max(least * total, min(2, total))
    advice = "A model has seen their answers, so remove them from one of the sets."
    if not is_clear:
        advice = "So few may be equal by luck, to judge by how often the training rows repeat."
    yield Finding(
        "shared-rows",
        "warning" if is_clear else "info",
        f"{counted(len(numbers), 'test row')} of {total:,} ({percent(len(numbers) / total)}) also "
        f"{'stands' if len(numbers) == 1 else 'stand'} among the training rows: {rows_named(numbers)}.",
        f"{advice} The test score here leaves them out. If they are cases of their own, keep them.",
        PAGE,
        ("keep_shared",),
        of_test_set=True,
        title="Test rows are in the training set",
        evidence=Evidence(
            "Test rows", {"Also in training": len(numbers), "New": total - len(numbers)}, "count"
        ),
        actions=(Action("They are other cases: keep them", {"keep_shared": True}),),
        rows=numbers,
    )


CHECK = Check(("shared-rows",), 3, _report)
