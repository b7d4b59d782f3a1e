"""Whether the score can be trusted. A check is one file here, and one line in the list."""

from . import (
    label_spellings,
    leaks,
    near_copies,
    other_labels,
    rests_on_few,
    row_order,
    shared_rows,
    shift,
    subjects,
    time_order,
    worse_on_test,
)

# Each settles its part of the basis in this order, under what those before it found.
CHECKS = (
    label_spellings.CHECK,
    subjects.CHECK,
    near_copies.CHECK,
    time_order.CHECK,
    row_order.CHECK,
    leaks.CHECK,
    other_labels.CHECK,
    shared_rows.CHECK,
    shift.CHECK,
    rests_on_few.CHECK,
    worse_on_test.CHECK,
)
TRUST_CODES = tuple(code for check in CHECKS for code in check.codes)
