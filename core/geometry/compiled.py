"""How the engine's loops are compiled."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import is_jitted

from ..base.arrays import Floats
from ..base.progress import Progress

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, without the interpreter lock, and keep the result on disk where possible."""
    return _compiled(function)


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered for vector instructions. Infinities keep their meaning."""
    return _compiled(function, fastmath={"reassoc"})


def plain(values: Floats) -> Floats:
    """A kernel is compiled anew for an array of another layout or type, and for a read-only one."""
    usable = values.flags.c_contiguous and values.flags.writeable and values.dtype == np.float64
    return values if usable else np.array(values, dtype=np.float64, order="C")


def announce(compiled: object, progress: Progress) -> bool:
    """Whether this kernel is still to be loaded, which the user is then told."""
    if is_new := not getattr(compiled, "overloads", True):
        progress("Loading compiled code, which is slow only the first time", 0)
    return is_new


def _compiled(function: Function, **options: object) -> Function:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    # numba names the cached file after the function, and renews it only when the function's own file changes.
    function.__qualname__ += "_" + _digest(repr(options), *_borrowed(function))
    try:
        return cast(Function, njit(cache=True, **options)(function))
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return cast(Function, njit(**options)(function))


def _borrowed(function: Callable[..., Any]) -> list[str]:
    """What may be compiled into this function from other files: their kernels' source, and numbers."""
    texts = []
    for name, value in function.__globals__.items():
        if isinstance(value, int | float):
            texts.append(f"{name} = {value!r}")
        elif is_jitted(value) and value.py_func.__globals__ is not function.__globals__:
            # Its name holds the digest of what it borrows in turn.
            texts += [value.py_func.__qualname__, Path(value.py_func.__code__.co_filename).read_text("utf-8")]
    return texts


def _digest(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:12]
