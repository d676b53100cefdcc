"""A Python file of house rules and bots, and the user's own modules that it imports.

Only `--plugin` leads here, since `load_plugins` runs the file's code.
"""

import copyreg
import dis
import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from sandbox.files.inputs import note_input
from sandbox.files.text import read_text
from sandbox.model.errors import InputError, PluginError
from sandbox.model.hooks import BOT_HOOKS, RULE_HOOKS, code_blocks, resembles
from sandbox.model.options import NamedRule
from sandbox.model.phrase import Message, Phrase, placed
from sandbox.model.plugins import described, is_bot, line_of, place_of, require_plugin

_NOT_THE_USERS = (Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parents[1])
_INSTALLED = {"site-packages", "dist-packages"}
_IMPORTERS = {"import_module", "__import__"}


def own_modules(names: Iterable[str]) -> dict[str, Path]:
    """The file of each of these modules that is the user's, and of those that they import."""
    waiting, seen, found = list(names), set(), {}
    while waiting:
        if not (name := waiting.pop()) or name in seen:
            continue
        seen.add(name)
        waiting.append(package := name.rpartition(".")[0])
        if (spec := _spec_of(name)) and spec.has_location and _is_own(Path(spec.origin or "")):
            found[name] = path = Path(spec.origin or "")
            with suppress(OSError, SyntaxError, ValueError):  # importing it will say what is wrong
                code = compile(path.read_bytes(), path, "exec", dont_inherit=True)
                waiting += imported_by(code, name if spec.submodule_search_locations else package)
    return found


def imported_by(code: CodeType, package: str = "") -> Iterator[str]:
    """Each name that may be a module which the code imports, inside its functions too."""
    for block in code_blocks(code):
        steps = [each for each in dis.get_instructions(block) if each.opname != "EXTENDED_ARG"]
        for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname == "IMPORT_NAME":
                with suppress(ImportError):  # a relative import outside any package
                    yield (name := resolve_name("." * level.argval + step.argval, package))
                    yield from (f"{name}.{member}" for member in members.argval or ())
        if _IMPORTERS.intersection(block.co_names):
            yield from (each for each in block.co_consts if isinstance(each, str))


def _spec_of(name: str) -> ModuleSpec | None:
    """Part by part, since `find_spec` would import the packages on the way."""
    top, *parts = name.split(".")
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):
        return None
    for part in parts:
        folders = spec and spec.submodule_search_locations
        spec = PathFinder.find_spec(part, list(folders)) if folders else None
    return spec


def _is_own(path: Path) -> bool:
    real = path.resolve()
    return _INSTALLED.isdisjoint(real.parts) and not any(map(real.is_relative_to, _NOT_THE_USERS))


_files: dict[str, str] = {}  # of each module that was loaded here, by its name
_sources: dict[str, str] = {}


def load_plugins(path: Path) -> tuple[Any, ...]:
    """One object of each class in the file that has a `name` and is a house rule or a bot."""
    source = read_text(path)
    plugins = _run(str(path), str(path.resolve().parent), source)
    if not plugins:
        raise InputError(Phrase("plugin_error.none", path=path))
    for module in own_modules(imported_by(compile(source, path, "exec"))).values():
        note_input(module)
    return plugins


def file_of(plugin: Any) -> str | None:
    """The file that `load_plugins` made it from, as it was given. None for a program's object."""
    return _files.get(type(plugin).__module__)


def source_of(plugin: Any) -> str | None:
    """The text that `load_plugins` ran to make it. None for a program's object."""
    return _sources.get(type(plugin).__module__)


@cache
def _run(filename: str, folder: str, source: str) -> tuple[Any, ...]:
    module = ModuleType(f"plugin_{hashlib.sha256((filename + source).encode()).hexdigest()[:16]}")
    module.__file__ = _files[module.__name__] = filename
    _sources[module.__name__] = source
    sys.modules[module.__name__] = module  # a dataclass looks its module up
    if folder not in sys.path:
        sys.path.append(folder)  # for its own helpers; last, so that it hides no other module
    try:
        exec(compile(source, filename, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        if isinstance(error, SyntaxError) and error.filename == filename:
            cause = placed(
                line_of(filename, error.lineno), Phrase("plugin_error.syntax", detail=error.msg)
            )
            raise PluginError(cause) from None
        place = place_of(error, filename) or filename
        raise PluginError(
            placed(place, Phrase("plugin_error.loading", exception=described(error)))
        ) from error
    classes = (each for each in vars(module).values() if isinstance(each, type))
    own = [each for each in dict.fromkeys(classes) if each.__module__ == module.__name__]
    plugins = tuple(_instance(each, filename) for each in own if _is_plugin(each, own))
    for index, plugin in enumerate(plugins):
        # A worker has no such file. It is sent the text, and makes its own object from that.
        copyreg.pickle(type(plugin), partial(_reduced, (filename, folder, source, index), plugin))
    return plugins


def _is_plugin(kind: type, classes: list[type]) -> bool:
    """Or is plainly meant as one, and so must be refused rather than passed over."""
    if "name" in vars(kind):
        return issubclass(kind, NamedRule) or is_bot(kind) or _is_meant_as_plugin(kind, classes)
    nameless = issubclass(kind, NamedRule) and not hasattr(kind, "name")
    return nameless and _is_meant_as_plugin(kind, classes)


def _is_meant_as_plugin(kind: type, classes: list[type]) -> bool:
    """It is no base of another class, takes no arguments, and has a method like a plug-in's."""
    if any(kind in other.__mro__[1:] for other in classes) or "__init__" in vars(kind):
        return False
    methods = {name: each for name, each in vars(kind).items() if inspect.isfunction(each)}
    return any(
        list(inspect.signature(method).parameters)[1:2] == ["state"]
        and any(resembles(name, hook) for hook in (*RULE_HOOKS, *BOT_HOOKS))
        for name, method in methods.items()
    )


def _instance(kind: type, filename: str) -> Any:
    try:
        plugin = kind()
        require_plugin(plugin)
    except (Exception, SystemExit) as error:
        place = place_of(error, filename) or _place_of_class(kind, filename)
        if isinstance(error, InputError):
            raise PluginError(placed(place, error.message)) from None
        raise PluginError(
            placed(
                place, Phrase("plugin_error.making", kind=kind.__name__, exception=described(error))
            )
        ) from error
    return plugin


def _place_of_class(kind: type, filename: str) -> Message:
    try:
        return line_of(filename, inspect.getsourcelines(kind)[1])
    except (OSError, TypeError, SyntaxError):
        return filename


def _reduced(origin: tuple[str, str, str, int], loaded: Any, plugin: Any) -> Any:
    """How to pickle an object of a loaded class. Others than the loaded one go as usual."""
    return (_revived, origin) if plugin is loaded else plugin.__reduce_ex__(2)


def _revived(filename: str, folder: str, source: str, index: int) -> Any:
    return _run(filename, folder, source)[index]
