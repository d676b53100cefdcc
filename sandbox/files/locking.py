"""Taking turns with other programs at a folder.

The system holds each lock, so a program that was killed leaves none behind.
"""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from sandbox.files.atomic import unwritable
from sandbox.model.folders import user_folder
from sandbox.model.phrase import Phrase

_PATIENCE = 10.0  # s: a window holds the lock only for one write
_LOCK = ".lock"
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)


def claim_folder(folder: Path) -> filelock.BaseFileLock | None:
    """A lock that keeps others out until any thread releases it, or None if another has it.

    Some network shares have no locks. Such a folder is used without one.
    """
    lock = filelock.FileLock(folder / _LOCK, thread_local=False)
    try:
        with suppress(NotImplementedError):  # how filelock 3 reports ENOSYS
            lock.acquire(blocking=False)
    except filelock.Timeout:
        return None
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
    return lock


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold this while reading `path` and then writing it. One lock serves all of a user's files."""
    lock = filelock.FileLock(user_folder() / _LOCK)
    with suppress(OSError, NotImplementedError):  # a disk with no locks must not stop the write
        with suppress(filelock.Timeout):
            lock.acquire(_PATIENCE)
        if not lock.is_locked:
            raise unwritable(path, Phrase("write_error.locked"))
    try:
        yield
    finally:
        lock.release()
