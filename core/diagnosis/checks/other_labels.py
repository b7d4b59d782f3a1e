"""The test set names its classes otherwise than the training set, so its score would mean nothing."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..findings import Action, Finding, named
from .check import PAGE, Check

if TYPE_CHECKING:
    from ..study import Study


def _report(study: "Study") -> Iterator[Finding]:
    if (second := study.second_set) and second.has_other_labels:
        yield Finding(
            "test-labels-differ",
            "warning",
            f"The training set's labels are {named(study.data.encoded().classes)}, but the test set's are "
            f"{named(second.classes)}, so the test set gets no score.",
            "Spell the labels alike in both sets.",
            PAGE,
            ("test",),
            title="The test set has other labels",
            actions=(Action("Go on without the test set", {"test": None}),),
        )


CHECK = Check(("test-labels-differ",), 4, _report)
