"""The one way to compile a function: numba, without the GIL, cached on disk.

numba is imported with the first kernel, so that a command that needs none starts quickly.
"""

import hashlib
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])
_ROOT = Path(__file__).resolve().parents[2]
_IMPORT = re.compile(
    rb"^ *(?:from|import) (sandbox[\w.]*)(?: import (\([^)]*\)|.*))?", re.MULTILINE
)

KERNELS: list[str] = []  # the full name of each kernel that has been imported
_before_compiling: ContextVar[Callable[[str], object] | None] = ContextVar("hook", default=None)


@contextmanager
def before_compiling(hook: Callable[[str], object]) -> Iterator[None]:
    """In this thread, call `hook` with the name of each kernel that is not in the cache.

    The cache is read again afterwards, so the hook may have another process fill it. It may also
    raise, and then nothing is compiled.
    """
    token = _before_compiling.set(hook)
    try:
        yield
    finally:
        _before_compiling.reset(token)


def kernel(function: _Function) -> _Function:
    """Compile `function` on its first call. Dividing by zero gives inf or nan, as in numpy."""
    from sandbox.jit.workarounds import jit

    KERNELS.append(_name_of(function))
    # Stamped now: by the first call, an upgrade may have replaced the files that were imported.
    stamp = source_stamp(Path(function.__code__.co_filename))
    make_cache = partial(_ForgivingCache, function, stamp)
    return cast(_Function, jit(function, make_cache, nogil=True, error_model="numpy"))


def inline_kernel(function: _Function) -> _Function:
    """A small kernel that is pasted into its callers, to spare a hot loop the call."""
    import numba

    return cast(_Function, numba.njit(inline="always", error_model="numpy")(function))


def _name_of(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__name__}"


@cache
def source_stamp(path: Path) -> str:
    """Changes with any of `sources_of(path)`. Compiled code holds copies of all that it uses."""
    digests = sorted(_read_source(source)[0] for source in sources_of(path))
    return hashlib.sha256(b"".join(digests)).hexdigest()


def sources_of(path: Path) -> set[Path]:
    """A file, and every file of the project that it imports, directly or through others."""
    found, waiting = {path}, [path]
    while waiting:
        new = _read_source(waiting.pop())[1] - found
        found |= new
        waiting += new
    return found


@cache
def _read_source(path: Path) -> tuple[bytes, set[Path]]:
    """A file's digest, and the project's files that it imports."""
    try:
        source = path.read_bytes()
    except OSError:  # typed at a prompt, where numba caches nothing
        return b"", set()
    imported = set()
    for module, names in _IMPORT.findall(source):
        place = _ROOT.joinpath(*module.decode().split("."))
        if not place.is_dir():
            imported.add(place.with_suffix(".py"))
            continue
        for name in re.findall(r"(\w+)(?: as \w+)?", names.decode()) or ["__init__"]:
            inside = place / f"{name}.py"
            imported.add(inside if inside.is_file() else place / "__init__.py")
    return hashlib.sha256(source).digest(), imported


class _ForgivingCache:
    """A damaged or unwritable cache costs a compile, never the run. numba calls these methods."""

    def __init__(self, function: Callable[..., Any], stamp: str, callee: bool) -> None:
        from sandbox.jit.workarounds import KernelCache

        self._name = _name_of(function)
        self._cache: KernelCache | None = None
        try:
            self._cache = KernelCache(function, stamp, callee=callee)
        except (OSError, RuntimeError):
            _tell_uncached()
        self.cache_path = self._cache and self._cache.cache_path

    def load_overload(self, signature: Any, context: Any) -> Any:
        loaded = self._load(signature, context)
        if loaded is None and self._cache and (hook := _before_compiling.get()):
            hook(self._name)
            loaded = self._load(signature, context)
        return loaded

    def _load(self, signature: Any, context: Any) -> Any:
        try:
            return self._cache and self._cache.load_overload(signature, context)
        except Exception:  # beyond a wrong checksum, a file may name a class that has gone
            _tell("The compile cache was damaged, so it is being rebuilt. Nothing is lost.")
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            if self._cache:
                self._cache.save_overload(signature, compiled)
        except OSError:
            _tell_uncached()


@cache
def _tell(message: str) -> None:
    logging.getLogger("sandbox").warning(message)


def _tell_uncached() -> None:
    _tell(
        "The compile cache cannot be written, so every start will be slow. "
        "Set NUMBA_CACHE_DIR to a folder that you can write to."
    )
