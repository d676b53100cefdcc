"""The one way to compile a function: numba, without the GIL, cached on disk."""

import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

_Function = TypeVar("_Function", bound=Callable[..., Any])
_PACKAGE = Path(__file__).resolve().parent
# Compiled code holds copies of the kernels and constants that it uses from other packages.
_ALSO_COMPILES = {"bots": ("rules",)}
_may_compile = ContextVar("may_compile", default=True)


class NotCachedError(Exception):
    """A kernel would have to be compiled inside `cached_only`."""


@contextmanager
def cached_only() -> Iterator[None]:
    """In this thread, raise NotCachedError rather than compile."""
    token = _may_compile.set(False)
    try:
        yield
    finally:
        _may_compile.reset(token)


@cache
def _tell(message: str) -> None:
    logging.getLogger("sandbox").warning(message)


@cache
def _source_stamp(package: str) -> str:
    """Changes with any source that a package's kernels draw on. numba watches only one file."""
    digest = hashlib.sha256()
    for name in ("model", package, *_ALSO_COMPILES.get(package, ())):
        for path in sorted((_PACKAGE / name).glob("*.py")):
            source = path.read_bytes()
            if path.name in ("limits.py", "tolerances.py") or b"sandbox.compiled" in source:
                digest.update(source)
    return digest.hexdigest()


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A damaged or unwritable cache costs a compile, never the run."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        package = Path(function.__code__.co_filename).parent.name
        self._cache_file._source_stamp = _source_stamp(package)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            loaded = super().load_overload(signature, context)
        except Exception:  # a damaged file can fail in any way while it is decoded
            _tell("The compile cache was damaged, so it is being rebuilt. Nothing is lost.")
            self._write(self.flush)
            loaded = None
        if loaded is None and not _may_compile.get():
            raise NotCachedError
        return loaded

    def save_overload(self, signature: Any, data: Any) -> None:
        self._write(super().save_overload, signature, data)

    @staticmethod
    def _write(action: Callable[..., None], *arguments: Any) -> None:
        try:
            action(*arguments)
        except Exception:
            _tell_uncached()


def _tell_uncached() -> None:
    _tell(
        "The compile cache cannot be written, so every start will be slow. "
        "Set NUMBA_CACHE_DIR to a folder that you can write to."
    )


def kernel(function: _Function) -> _Function:
    """Compile `function` on its first call. Dividing by zero gives inf or nan, as in numpy."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    if compiled is not function:  # NUMBA_DISABLE_JIT hands the function back
        try:
            compiled._cache = _ForgivingCache(function)
        except (OSError, RuntimeError, AttributeError):  # no folder, or numba changed inside
            _tell_uncached()
    return cast(_Function, compiled)


def inline_kernel(function: _Function) -> _Function:
    """A small kernel that is pasted into its callers, to spare a hot loop the call."""
    return cast(_Function, numba.njit(inline="always", error_model="numpy")(function))
