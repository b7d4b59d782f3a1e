"""Tables as CSV and LaTeX, in which users' text stays text."""

import math
import re
from numbers import Integral, Real

import pandas as pd

# Quotes already in front get one more, so that `unguarded` restores any text exactly.
_FORMULA = re.compile(r"'*(?:[\t\r\n]| *[=@]| *[+\-].)", re.DOTALL)
_NUMBER = re.compile(r"[+\-](?:\d+\.?\d*|\.\d+)(?:[eE][+\-]?\d+)?")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    # After the line break that ends a row, LaTeX would take these two for its arguments.
    | {"[": "{[}", "*": "{*}"}
)


def guarded(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets a quote in front. A class called -1 does not."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def unguarded(text: str) -> str:
    return text[1:] if guarded(text[1:]) == text and text.startswith("'") else text


def to_csv(frame: pd.DataFrame, *, header: bool = True) -> str:
    """Any table that users download, without its index and with every digit."""
    safe = frame.copy()
    for at, (_, column) in enumerate(frame.items()):
        if column.dtype.kind not in "biuf":
            safe.isetitem(at, column.astype(object).map(guarded).to_numpy())
    names = [str(guarded(name)) for name in frame.columns]
    # The writer quotes only the characters of its own line ending, and a bare \r ends a spreadsheet's row.
    text = safe.to_csv(index=False, header=header and names, lineterminator="\r\n")
    return re.sub(r'("[^"]*")|\r\n', lambda found: found[1] or "\n", text)


def to_latex(frame: pd.DataFrame) -> str:
    """A tabular for the booktabs package, with three significant digits."""
    alignment = "".join("r" if dtype.kind in "iuf" else "l" for dtype in frame.dtypes)
    rows = [tuple(frame.columns), *frame.itertuples(index=False, name=None)]
    head, *body = (" & ".join(map(_latex_cell, row)) + r" \\" for row in rows)
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def _latex_cell(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, Integral):
        return f"${cell}$"
    if isinstance(cell, Real):
        return _latex_number(float(cell))
    return "--" if cell is None else " ".join(str(cell).split()).translate(_LATEX)


def _latex_number(value: float) -> str:
    if math.isnan(value):
        return "--"
    if math.isinf(value):
        return r"$\infty$" if value > 0 else r"$-\infty$"
    digits, _, exponent = (f"{value:.0f}" if 100 <= abs(value) < 1e6 else f"{value:.3g}").partition("e")
    return rf"${digits} \times 10^{{{int(exponent)}}}$" if exponent else f"${digits}$"
