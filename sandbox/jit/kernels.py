"""The one way to compile a function: numba, without the GIL, cached on disk.

Until its machine code is ready, a kernel runs as plain Python while another process compiles it.
numba is imported with the first kernel, so that a command that needs none starts quickly.
"""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])
_ROOT = Path(__file__).resolve().parents[2]
_IMPORT = re.compile(
    rb"^ *(?:from|import) (sandbox[\w.]*)(?: import (\([^)]*\)|.*))?", re.MULTILINE
)

KERNELS: list[Any] = []  # each that has been imported
_compiled_only = ContextVar("compiled_only", default=False)


@contextmanager
def compiled_only(wanted: bool = True) -> Iterator[None]:
    """In this thread, wait for machine code. It is for a call that would outlast the compiling:
    plain Python is hundreds of times slower, and the change-over comes only between calls."""
    token = _compiled_only.set(wanted or _compiled_only.get())
    try:
        yield
    finally:
        _compiled_only.reset(token)


def kernel(function: _Function) -> _Function:
    """Have `function` compiled on its first call. Dividing by zero gives inf or nan."""
    from sandbox.jit.workarounds import Kernel

    # Stamped now: by the first call, an upgrade may have replaced the files that were imported.
    KERNELS.append(Kernel(function, source_stamp(_keep_source(function)), _compiled_only.get))
    return cast(_Function, KERNELS[-1])


def inline_kernel(function: _Function) -> _Function:
    """A small kernel that is pasted into its callers, to spare a hot loop the call."""
    compiled: Any = kernel(function)
    compiled.targetoptions["inline"] = "always"
    return cast(_Function, compiled)


def _keep_source(function: Callable[..., Any]) -> Path:
    from sandbox.jit.plain import SOURCES

    path = Path(function.__code__.co_filename)
    SOURCES[function.__code__.co_filename] = _read_source(path)[0]
    return path


@cache
def source_stamp(path: Path) -> str:
    """Changes with any of `sources_of(path)`. Compiled code holds copies of all that it uses."""
    texts = sorted(_read_source(source)[0] for source in sources_of(path))
    return hashlib.sha256(b"\0".join(texts)).hexdigest()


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
    """A file's bytes, and the project's files that it imports."""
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
    return source, imported
