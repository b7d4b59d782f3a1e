"""How hard is a classification problem, why, and which classifier is enough?

The names in `__all__` are the public interface. Everything else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.base.errors import InputError
from .core.base.version import VERSION

if TYPE_CHECKING:
    from .api import choose, compare, diagnose, explain, forecast, measure, read, reference

__version__ = VERSION
__all__ = [
    "InputError",
    "choose",
    "compare",
    "diagnose",
    "explain",
    "forecast",
    "measure",
    "read",
    "reference",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `separatrix --help` does not wait for the numerical stack.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".api", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
