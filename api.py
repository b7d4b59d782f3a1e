"""The public functions. Each turns its arguments into a data set and hands that to the core."""

from .components.report.notebook import measure
from .core.classifiers.comparison import compare
from .core.classifiers.selection import choose
from .core.explain.explanation import explain
from .core.reading.reader import read
from .core.reference.forecast import forecast
from .core.reference.tables import reference

__all__ = ["choose", "compare", "explain", "forecast", "measure", "read", "reference"]
