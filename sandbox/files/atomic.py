"""Writing a file so that a crash or a full disk leaves the old one whole."""

import errno
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from sandbox.files.inputs import require_not_input
from sandbox.model.errors import InputError, StorageError
from sandbox.model.phrase import Message, Phrase

_DRAFT_PREFIX = ".coin-clusters-draft-"
_ABANDONED_AFTER = 3600.0  # s: a draft this old was left by a process that was killed
_BUSY_WAITS = (0.01, 0.05, 0.2)  # s: on Windows, a virus scanner may hold the old file briefly
_MOST_LINKS = 40  # in a row, as on Linux
_FULL = Phrase("write_error.full")
_READ_ONLY = Phrase("write_error.read_only")
_NOT_A_FOLDER = Phrase("write_error.not_a_folder")
_CAUSES = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EACCES: _READ_ONLY,
    errno.EPERM: _READ_ONLY,
    errno.EROFS: _READ_ONLY,
    errno.EISDIR: Phrase("write_error.folder"),
    errno.ENOTDIR: _NOT_A_FOLDER,
    errno.EEXIST: _NOT_A_FOLDER,
}


def write_bytes(path: str | Path, data: bytes) -> None:
    """Replace the file in one step, making its folder if need be. Raises StorageError."""
    with storing(path):
        require_not_input(path)
        if (descriptor := _descriptor_named(Path(path))) is not None:
            sys.stdout.flush()
            with os.fdopen(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
            return
        if _is_stream(Path(path)):
            Path(path).write_bytes(data)
            return
        target = _prepare(path)
        with _draft_beside(target) as draft:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):  # there may be no old file, or no modes on this disk
                shutil.copymode(target, draft)
            _replace(draft, target)


def require_writable(path: str | Path) -> None:
    """Raise StorageError now, before long work, if the result could not be written there."""
    with storing(path):
        require_not_input(path)
        if _descriptor_named(Path(path)) is None and not _is_stream(Path(path)):
            with _draft_beside(_prepare(path)) as draft:
                draft.touch()


def is_replaced(path: str | Path) -> bool:
    """Whether writing there takes the place of a file, as writing to a pipe or a log does not."""
    return Path(os.path.realpath(path)).is_file() and _descriptor_named(Path(path)) is None


@contextmanager
def storing(path: str | Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into a StorageError that names the cause."""
    if "\0" in str(path):
        raise InputError(Phrase("write_error.null", path=repr(str(path))))
    try:
        yield
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0) or error.strerror or str(error)
        raise unwritable(path, cause) from None


def unwritable(path: str | Path, cause: Message) -> StorageError:
    return StorageError(Phrase("write_error.unwritable", path=path, cause=cause))


def _descriptor_named(path: Path) -> int | None:
    """The open file that a name like /dev/stdout stands for. To replace it, or even to open it
    again, would wipe a log that the shell is adding to."""
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if found := re.fullmatch(rf"/(?:dev|proc/{os.getpid()})/fd/(\d{{1,9}})", str(path)):
            return int(found[1])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _is_stream(path: Path) -> bool:
    """A device or a pipe, which must be written to and never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _prepare(path: str | Path) -> Path:
    """The real file behind any link, once its folder exists."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise OSError(errno.EISDIR, "")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "")
    target.parent.mkdir(parents=True, exist_ok=True)
    _sweep_once(target.parent)
    return target


@cache
def _sweep_once(folder: Path) -> None:
    with suppress(OSError):
        for draft in folder.glob(f"{_DRAFT_PREFIX}*"):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                draft.unlink()


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    draft = target.with_name(_DRAFT_PREFIX + secrets.token_hex(6))
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    for wait in _BUSY_WAITS:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(wait)
    draft.replace(target)
