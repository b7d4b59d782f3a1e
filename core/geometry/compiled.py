"""How the engine's loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, without the interpreter lock, and keep the result on disk where possible."""
    return _compiled(function)


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered for vector instructions. Infinities keep their meaning."""
    return _compiled(function, fastmath={"reassoc"})


def _compiled(function: Function, **options: object) -> Function:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(Function, njit(cache=True, **options)(function))
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return cast(Function, njit(**options)(function))
