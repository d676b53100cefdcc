"""Telling whether a plug-in is the one that played a folder's games."""

import hashlib
import inspect
import random
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from sandbox.files.inputs import note_input
from sandbox.files.plugins import imported_by, own_modules, source_of
from sandbox.model.hooks import code_blocks

_PLAIN = (type(None), bool, int, float, complex, str)
_DEEPEST = 100  # objects within objects
_CHANCE = (random.Random, np.random.Generator, np.random.RandomState)  # these differ in each run


def fingerprints(plugin: Any) -> dict[str, str]:
    """A digest of each thing that decides how it plays, by the words that a refusal has for it.

    Those are its file, the user's modules that it imports, and the values that it holds. Of a
    script or a notebook only what the plug-in uses counts, since the rest may ask for more games.
    """
    contents, found = _Contents(), {}
    described = contents.of(plugin)
    if (source := source_of(plugin)) is not None:
        found["the text"] = _digest(source.encode())
        contents.modules.update(imported_by(compile(source, "plug-in", "exec")))
    for name, path in sorted(own_modules(contents.modules).items()):
        note_input(path)
        found[f"the module {name}"] = _file_digest(path)
    if source is None and not _is_unimportable(type(plugin)):
        with suppress(TypeError):  # its own file counts even where it is installed
            found["the text"] = _file_digest(Path(inspect.getfile(type(plugin))))
    return found | {"the code or the values": described}


class _Contents:
    """Digests an object alike in every run, as a pickle does not, and notes its modules."""

    def __init__(self) -> None:
        self.modules: set[str] = set()
        self._seen: dict[int, tuple[object, str]] = {}  # each is held, to keep its id

    def of(self, thing: Any, depth: int = 0) -> str:
        if type(thing) in _PLAIN:
            return repr(thing)
        if id(thing) not in self._seen:
            self._seen[id(thing)] = thing, "itself"  # for what refers back to it
            label, parts = self._parts(thing) if depth < _DEEPEST else ("deep", ())
            digests = [self.of(part, depth + 1) for part in parts]
            unordered = type(thing) in (set, frozenset, dict)
            described = repr((label, sorted(digests) if unordered else digests))
            self._seen[id(thing)] = thing, _digest(described.encode())
        return self._seen[id(thing)][1]

    def _parts(self, thing: Any) -> tuple[str, Iterable[object]]:
        """What kind of thing it is, and what it holds."""
        if type(thing) in (list, tuple, set, frozenset, dict):
            return type(thing).__name__, thing.items() if isinstance(thing, dict) else thing
        if isinstance(thing, bytes | bytearray):
            return _digest(bytes(thing)), ()
        if isinstance(thing, ModuleType):
            self.modules.add(thing.__name__)
            return thing.__name__, ()
        if isinstance(thing, CodeType):
            return "code", (thing.co_code, thing.co_names, thing.co_consts)
        if isinstance(thing, type | FunctionType):
            return self._definition(thing)
        if isinstance(thing, property):
            return "property", (thing.fget,)
        if inspect.getattr_static(thing, "__wrapped__", None):
            return "wrapper", (thing.__wrapped__,)
        return "object", (type(thing), None if isinstance(thing, _CHANCE) else _state(thing))

    def _definition(self, thing: type | FunctionType) -> tuple[str, Iterable[object]]:
        if not _is_unimportable(thing):
            self.modules.add(thing.__module__)
            return f"{thing.__module__}.{thing.__qualname__}", ()
        if isinstance(thing, type):
            members = {
                name: each
                for name, each in vars(thing).items()
                if not name.startswith("__") or inspect.isfunction(each)
            }
            return "class", (thing.__bases__, members)
        code, known = thing.__code__, thing.__globals__
        self.modules.update(imported_by(code))
        names = {name for block in code_blocks(code) for name in block.co_names}
        used = {
            name: known[name] for name in sorted(names & known.keys()) if not name.startswith("__")
        }
        enclosed = []
        for cell in thing.__closure__ or ():
            with suppress(ValueError):  # it may be empty
                enclosed.append(cell.cell_contents)
        return "function", (code, thing.__defaults__, thing.__kwdefaults__, enclosed, used)


def _state(thing: Any) -> object:
    """What a pickle would hold of it, or None where there can be none, as of an open file."""
    try:
        reduced = thing.__reduce_ex__(2)
        return reduced if isinstance(reduced, str) else [*reduced[1:3], *_items(reduced[3:5])]
    except Exception:  # a user's object may fail in any way
        return None


def _items(iterators: tuple[Any, ...]) -> list[list[object]]:
    return [list(each or ()) for each in iterators]


def _is_unimportable(thing: type | FunctionType) -> bool:
    """It belongs to a script, a notebook, a file that --plugin ran, or a function."""
    module = sys.modules.get(thing.__module__)
    has_file = thing.__module__ != "__main__" and getattr(module, "__spec__", None) is not None
    return not has_file or "<locals>" in thing.__qualname__


def _file_digest(path: Path) -> str:
    try:
        return _digest(path.read_bytes().replace(b"\r\n", b"\n"))
    except OSError:
        return "unreadable"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
