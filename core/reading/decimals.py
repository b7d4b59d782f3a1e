"""Which decimal mark each column uses. 1,5 and 1.234,5 reveal it; 1,234 and 1.234 do not."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from .table import Mask, as_mask

_SAMPLED_CELLS, _FEWEST_ROWS = 200_000, 12
_EITHER = r"[1-9]\d{0,2}[.,]\d{3}"
_WITH_POINT = r"(?:\d[\d,'’\pZ]*)?\.\d+(?:[eE][-+]?\d+)?|\d{1,3}(?:,\d{2,3})+,\d{3}"
_WITH_COMMA = r"(?:\d[\d.'’\pZ]*)?,\d+(?:[eE][-+]?\d+)?|\d{1,3}(?:\.\d{3}){2,}"


@dataclass(frozen=True)
class Mark:
    sign: str
    doubtful_cell: str | None = None


def decimal_marks(columns: list[pa.Array]) -> list[Mark]:
    """A column's own cells decide; where they cannot, the other columns do."""
    if not columns:
        return []
    height = len(columns[0])
    sampled = min(height, max(_SAMPLED_CELLS // len(columns), _FEWEST_ROWS))
    cells = pa.concat_arrays([column.slice(0, sampled) for column in columns])

    def matches(number: str) -> Mask:
        pattern = rf"^[-+−($€£\s\pZ]*(?:{number})[-%)$€£\s\pZ]*$"
        return as_mask(pc.match_substring_regex(cells, pattern)).reshape(len(columns), sampled)

    either = matches(_EITHER)
    lead = (matches(_WITH_COMMA) & ~either).sum(axis=1) - (matches(_WITH_POINT) & ~either).sum(axis=1)
    file_lead = int(lead.sum())

    def mark(at: int) -> Mark:
        if evidence := lead[at] or file_lead:
            return Mark("," if evidence > 0 else ".")
        return Mark(".", cells[at * sampled + either[at].argmax()].as_py() if either[at].any() else None)

    return [mark(at) for at in range(len(columns))]
