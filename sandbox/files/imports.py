"""Which of the user's own modules some code imports, found without running any of it."""

import dis
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType

from sandbox.model.hooks import code_blocks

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
