"""How hard is a classification problem, why, and which classifier is enough?

The names in `__all__` are the public interface. Everything else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.errors import InputError
from .core.version import VERSION

if TYPE_CHECKING:
    from .components.notebook import measure
    from .core.classifiers.comparison import compare
    from .core.classifiers.selection import choose
    from .core.explain.explanation import explain
    from .core.forecast.prediction import forecast
    from .core.reading.reader import read
    from .core.reference.tables import reference

__version__ = VERSION
__all__ = ["InputError", "choose", "compare", "explain", "forecast", "measure", "read", "reference"]

# Imported on first use, so that `separatrix --help` does not wait for the numerical stack.
_HOMES = {
    "choose": ".core.classifiers.selection",
    "compare": ".core.classifiers.comparison",
    "explain": ".core.explain.explanation",
    "forecast": ".core.forecast.prediction",
    "measure": ".components.notebook",
    "read": ".core.reading.reader",
    "reference": ".core.reference.tables",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
