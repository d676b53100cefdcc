"""Every use of numba's private parts, each with its reason. Tried on numba 0.62 and 0.68.

`pyproject.toml` caps numba because of this file. To raise the cap, run `tests/test_compiled.py`.
"""

import hashlib
import logging
import os
import pickle
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core import caching, cgutils, codegen, compiler, config, registry, serialize, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import OmittedArg
from numba.core.runtime import rtsys
from numba.core.targetconfig import TargetConfig
from numba.extending import intrinsic, overload

from sandbox.jit import background, plain
from sandbox.jit.processes import COMPILE
from sandbox.model.folders import cache_folder

_CHECKSUM_BYTES = 32
_NAME_DIGITS = 12
_PATIENCE = 120.0  # s: the process that holds a lane for longer may have been suspended
_STALE_AFTER = 86_400.0  # s: until then, another installation may share the folder and want it

Function = Callable[..., Any]
_Array = TypeVar("_Array")


@cache
def _tell(message: str) -> None:
    logging.getLogger("sandbox").warning(message)


def _tell_unsaved() -> None:
    _tell(
        "The compile cache cannot be written, so every start will be slow. "
        "Set NUMBA_CACHE_DIR to a folder that you can write to."
    )


# Where the cache is


@cache
def _writable_folder(source_folder: Path, chosen: str) -> Path:
    """numba (0.68) probes with `tempfile.TemporaryFile`, which on Windows tries two billion names
    in a folder that it may not write to (numba issue 8755). A plain `open` fails at once."""
    folders = [source_folder / "__pycache__", cache_folder()]
    for folder in [Path(chosen), *folders] if chosen else folders:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            probe = folder / f"probe-{secrets.token_hex(6)}"
            probe.touch()
            probe.unlink()
            return folder
    return Path(chosen) if chosen else folders[0]  # it may still be full, as in a read-only image


class _Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    def get_cache_path(self) -> str:
        return str(_writable_folder(Path(self._py_file).parent, config.CACHE_DIR))

    def ensure_cache_path(self) -> None:
        """A folder that is missing shows when a file is saved."""


# What is in it


class _CacheFiles:
    """One file for each signature, named by all that it was compiled from, with a checksum.

    numba (0.68) writes an index and then the data, under a name that it reuses. A kill or a full
    disk between the two leaves a new index that points to old code, and two processes can swap
    their entries. It also runs whatever bytes it finds, so a damaged file crashes every start.
    """

    def __init__(self, folder: str, name: str, stamp: str) -> None:
        self._folder, self._name = Path(folder), name
        self._stamp = _digest(stamp, numba.__version__, np.__version__, config.OPT)

    def _path(self, key: object) -> Path:
        return self._folder / f"{self._name}.{self._stamp}.{_digest(key)}.nbc"

    def load(self, key: object) -> Any:
        path = self._path(key)
        if stored := background.UNSAVED.get(path.name):
            _tell_unsaved()
        try:
            stored = stored or path.read_bytes()
        except OSError:
            return None
        checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(data).digest() != checksum:
            raise ValueError("these are not the bytes that were written")
        return pickle.loads(data)

    def save(self, key: object, compiled: Any) -> None:
        data, path = serialize.dumps(compiled), self._path(key)
        stored = hashlib.sha256(data).digest() + data
        draft = path.with_suffix(f".{secrets.token_hex(4)}")
        try:
            draft.write_bytes(stored)
            draft.replace(path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            # On Windows, another process may have written it and be reading it.
            if not (isinstance(error, PermissionError) and os.name == "nt" and path.exists()):
                background.UNSAVED[path.name] = stored
                _tell_unsaved()
        else:
            self._remove_stale()

    def _remove_stale(self) -> None:
        with suppress(OSError):
            for name in os.listdir(self._folder):  # noqa: PTH208 (a tenth of the time of `glob`)
                if name.startswith(f"{self._name}.") and self._stamp not in name:
                    path = self._folder / name
                    if time.time() - path.stat().st_mtime > _STALE_AFTER:
                        path.unlink()


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:_NAME_DIGITS]


class _MachineCode(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)
    suffix = "code"


class _Bitcode(_MachineCode):
    suffix = "callee"

    def reduce(self, result: Any) -> Any:
        result.fndesc.typemap = result.fndesc.calltypes = None  # not needed, and may not pickle
        return (
            result.library._get_module_for_linking().as_bitcode(),
            result.fndesc,
            result.signature,
        )

    def rebuild(self, context: Any, stored: Any) -> Any:
        bitcode, description, signature = stored
        library = _CalleeLibrary(context.codegen(), description.qualname)
        library._shared_module, library._finalized = llvm.parse_bitcode(bitcode), True
        return compiler.compile_result(
            entry_point=object(), library=library, fndesc=description, signature=signature
        )


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """numba (0.68) watches only a kernel's own file, so `stamp` stands for all of its sources."""

    def __init__(self, function: Function, stamp: str, *, callee: bool) -> None:
        self._impl_class = _Bitcode if callee else _MachineCode
        super().__init__(function)
        module = function.__module__.removeprefix("sandbox.")
        name = f"{module}.{function.__name__}.{self._impl.suffix}"
        self._cache_file = _CacheFiles(self.cache_path, name, stamp + self._impl.filename_base)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba (0.68) would first import all that it needs to compile, and SciPy with it, which
        is a fifth of a warm start. Finished code needs only the runtime that allocates arrays."""
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # beyond a wrong checksum, a file may name a class that has gone
            _tell("The compile cache was damaged, so it is being rebuilt. Nothing is lost.")
            return None


# Compiling a kernel that only other kernels call
#
# numba (0.68) gives every function wrappers for Python and for C, and turns it into machine code
# together with all that it calls. A caller then takes a copy and does it all again, so a kernel
# five calls deep is made five times. A callee needs none of that.


class _CalleeLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """The kernel that Python calls is optimised once, with all of its callees in it."""

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _CalleeCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Function) -> Any:
        state = self.state
        flags = state.flags
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        state.library = _CalleeLibrary(state.targetctx.codegen(), function.__qualname__)
        result = super().compile_extra(function)._replace(entry_point=object())
        result.library._ensure_finalized()
        state.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


class _Callee(registry.CPUDispatcher):  # type: ignore[misc]
    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """numba (0.68) would compile `f(0)` and `f(1)` separately, and then again for `f(n)`."""
        keywords = {name: types.unliteral(kind) for name, kind in dict(keywords).items()}
        return super().get_call_template(tuple(map(types.unliteral, arguments)), keywords)


# Calling a kernel from Python


class Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    """Python calls this, and kernels call its `_callee`.

    numba calls `_compile_for_args` whenever it has no machine code for a call, and then calls what
    that returns. So plain Python can stand in, at no cost once the machine code is there.
    """

    def __init__(self, function: Function, stamp: str, must_wait: Callable[[], bool]) -> None:
        options = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True}
        super().__init__(function, {}, options | {"error_model": "numpy"})
        self._stamp, self._must_wait = stamp, must_wait

    @cached_property
    def _callee(self) -> _Callee:
        callee = _Callee(self.py_func, {}, self.targetoptions, pipeline_class=_CalleeCompiler)
        callee._cache = KernelCache(self.py_func, self._stamp, callee=True)
        return callee

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._callee)

    def __reduce__(self) -> str:
        return str(self.py_func.__qualname__)  # by name, as a plain function is pickled

    def _compile_for_args(self, *arguments: Any) -> Any:
        if config.DISABLE_JIT or (background.is_compiling(self) and not self._must_wait()):
            return self._run_plain
        return super()._compile_for_args(*arguments)

    def _run_plain(self, *arguments: Any) -> Any:
        given = (each.value if isinstance(each, OmittedArg) else each for each in arguments)
        return plain.run(self.py_func, *given)

    def compile(self, signature: Any) -> Any:
        while not (machine_code := self._load(signature)):
            if os.environ.get(COMPILE) == "first" or not background.ask(self, signature):
                return self.compile_here(signature)
            if not self._must_wait():
                return self._run_plain
            background.wait_for(self)
        return machine_code

    def _load(self, signature: Any) -> Any:
        with global_compiler_lock:
            self._open_cache()
            if signature not in self.overloads:
                if not (result := self._cache.load_overload(signature, self.targetctx)):
                    return None
                self.targetctx.insert_user_function(
                    result.entry_point, result.fndesc, [result.library]
                )
                self.add_overload(result)
            return self.overloads[signature].entry_point

    def _open_cache(self) -> None:
        if not isinstance(vars(self)["_cache"], KernelCache):  # most kernels never come here
            self._cache = KernelCache(self.py_func, self._stamp, callee=False)

    def compile_here(self, signature: Any) -> Any:
        """Processes that share a cache take turns in a lane, and find each other's work."""
        import filelock

        self._open_cache()
        lock = filelock.FileLock(Path(self._cache.cache_path, f"{background.lane_of(self)}.lock"))
        with suppress(OSError, NotImplementedError):  # a disk with no locks, or out of patience
            lock.acquire(_PATIENCE)
        try:
            return super().compile(signature)
        finally:
            lock.release()


def borrowed(array: _Array) -> _Array:
    """The same array, with no count of its references. Python must own it, and keep it meanwhile.

    numba (0.68) counts a reference, atomically, for each array that one kernel hands to another.
    That was a large share of a physics step with few coins.
    """
    return array


@intrinsic  # type: ignore[untyped-decorator]
def _without_owner(_typing: Any, array: Any) -> Any:
    def build(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        view = context.make_array(array)(context, builder, value=values[0])
        view.meminfo = cgutils.get_null_value(view.meminfo.type)
        return view._getvalue()

    return array(array), build


@overload(borrowed, strict=False)  # type: ignore[untyped-decorator]
def _borrowed(array: Any) -> Function:
    return lambda array: _without_owner(array)


def compare_flags_quickly() -> None:
    """For a process that only compiles, since it changes numba for the whole process.

    numba (0.68) reads each of its thirty flags, three times over, whenever it looks up `min` or
    `max`. That was a sixth of the time of compiling.
    """

    @cache
    def defaults(kind: Any) -> dict[str, object]:
        return {name: option.default for name, option in kind.options.items()}

    TargetConfig.values = lambda flags: defaults(flags.__class__) | flags._values
    TargetConfig.__hash__ = lambda flags: len(flags.options)  # its own hashes only the names
