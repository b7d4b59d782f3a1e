"""A column with its cells read as numbers, and what they show."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..cells.table import Floats, Mask, RawColumn


@dataclass(frozen=True, eq=False)
class ParsedColumn:
    """`numbers` is NaN for missing cells and for words, and `text` keeps every cell as it was written."""

    name: str
    raw: RawColumn
    numbers: Floats
    is_word: Mask
    # A cell such as 1,234 whose value depends on a decimal mark that nothing in the file reveals.
    doubtful_cell: str | None = None
    decimal: str | None = None
    # The unit of `numbers`, and the other units that were converted to it.
    unit: str = ""
    converted: tuple[str, ...] = ()
    # The positions of two cells whose units do not convert, such as 19% and 20.
    unit_mix: tuple[int, int] | None = None

    @cached_property
    def text(self) -> pa.Array:
        return pc.cast(self.raw.cells, pa.string())

    @cached_property
    def word_count(self) -> int:
        return int(np.count_nonzero(self.is_word))

    @cached_property
    def number_count(self) -> int:
        return len(self.numbers) - int(np.count_nonzero(np.isnan(self.numbers)))

    @property
    def filled_count(self) -> int:
        return self.word_count + self.number_count

    @cached_property
    def distinct_numbers(self) -> Floats:
        # Asking for the counts makes NumPy sort, which is several times faster than its hashing.
        return np.unique(self.numbers[~np.isnan(self.numbers)], return_counts=True)[0]

    @cached_property
    def distinct_words(self) -> pa.Array:
        words = self.text.filter(self.is_word) if self.word_count else pa.array([], pa.string())
        return pc.unique(pc.utf8_trim_whitespace(words))

    @property
    def distinct_count(self) -> int:
        return len(self.distinct_numbers) + (len(self.distinct_words) if self.word_count else 0)

    @property
    def is_whole(self) -> bool:
        return bool(np.all(self.distinct_numbers == np.floor(self.distinct_numbers)))
