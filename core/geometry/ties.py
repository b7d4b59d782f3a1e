"""When two distances are equal."""

import numpy as np

from .compiled import kernel

TIE = 1e-9
SQUARED_TIE = (1 + TIE) ** 2


@kernel
def length_rank(squared: float) -> int:
    """A squared distance rounded to 30 bits, as an integer that sorts as it does.

    Being within TIE is not transitive, so it cannot order edges. This can, and lengths of one rank are
    always within TIE of each other.
    """
    return int((np.float64(squared).view(np.int64) + (1 << 22)) >> 23)
