"""The test set names its classes otherwise than the training set, so its score means little."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..findings import Action, Finding, named
from .check import PAGE, Check

if TYPE_CHECKING:
    from ..study import Study


def _report(study: "Study") -> Iterator[Finding]:
    if not ((second := study.second_set) and second.has_new_classes):
        return
    known = study.data.encoded().classes
    if second.has_other_labels:
        message = (
            f"The training set's labels are {named(known)}, but the test set's are {named(second.classes)}, "
            "so the test set gets no score."
        )
    else:
        new, gone = sorted({*second.classes} - {*known}), sorted({*known} - {*second.classes})
        instead = f", and no row of {named(gone)}" if gone else ""
        message = (
            f"The test set has {named(new)}, which the training set lacks{instead}. The test score counts "
            "the rows of a new class as mistakes."
        )
    yield Finding(
        "test-labels-differ",
        "warning",
        message,
        "Spell the labels alike in both sets.",
        PAGE,
        ("test",),
        of_test_set=True,
        title="The test set has other labels",
        actions=(Action("Go on without the test set", {"test": None}),),
    )


CHECK = Check(("test-labels-differ",), 4, _report)
