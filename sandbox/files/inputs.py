"""The files that a command has read, so that nothing it writes takes their place.

Readers report here and `atomic` asks here, so a command need not list its inputs.
"""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path

from sandbox.model.errors import InputError
from sandbox.model.phrase import Phrase

_Identity = tuple[int, int] | str


@dataclass(frozen=True)
class _Files:
    """Each file by its identity, with the name that it was first given."""

    inputs: dict[_Identity, Path] = field(default_factory=dict)
    outputs: dict[_Identity, Path] = field(default_factory=dict)
    updated: _Identity | None = None


_files: ContextVar[_Files | None] = ContextVar("files", default=None)


def guarding_inputs() -> AbstractContextManager[None]:
    """Within this, and in this thread, a file that is read cannot be written."""
    return _using(_files.get() or _Files())


def unguarded() -> AbstractContextManager[None]:
    """For the program's own files, such as settings, which it reads and then writes again."""
    return _using(None)


def updating(path: Path | None) -> AbstractContextManager[None]:
    """Within this, `path` is read in order to be brought up to date, and so is no input."""
    files = _files.get()
    return _using(replace(files, updated=_identity(path)) if files and path else files)


def note_input(path: str | Path) -> None:
    """Raises InputError if the file has been named as an output."""
    files = _files.get()
    if files is None or not os.path.isfile(path):  # noqa: PTH113 (it never raises)
        return
    if (identity := _identity(path)) != files.updated:
        files.inputs.setdefault(identity, Path(path))
        if identity in files.outputs:
            require_not_input(files.outputs[identity])


def note_output(path: Path) -> None:
    """Raises InputError if the file is an input, or has been named for another output."""
    require_not_input(path)
    if (files := _files.get()) and not path.is_char_device():
        if (identity := _identity(path)) in files.outputs:
            raise InputError(Phrase("write_error.named_twice", path=path))
        files.outputs[identity] = path


def require_not_input(path: str | Path) -> None:
    if (files := _files.get()) and (read := files.inputs.get(_identity(path))):
        raise InputError(Phrase("write_error.an_input", path=path, input=read))


@contextmanager
def _using(files: _Files | None) -> Iterator[None]:
    token = _files.set(files)
    try:
        yield
    finally:
        _files.reset(token)


def _identity(path: str | Path) -> _Identity:
    """The same for each name of a file: through links, and where letter case is ignored."""
    real = os.path.realpath(path)  # which is where a write goes, even by way of new/..
    with suppress(OSError):
        status = Path(real).stat()
        if status.st_ino:  # some disks number no files
            return status.st_dev, status.st_ino
    return os.path.normcase(real)
