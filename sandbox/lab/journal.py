"""The file that each game is added to the moment that it ends.

A line is a checksum and a row in JSON. A line that a crash cut short, or that was damaged
later, fails its checksum and is passed over; that game is simply played again.
"""

import logging
import os
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from sandbox.lab.rows import Row

_SYNC_SECONDS = 2.0  # a power cut can cost the games of this long; a killed process costs none
_LONGEST_LINE = 1 << 16  # bytes; the ending of the largest game takes a tenth of this
_DECODER = msgspec.json.Decoder(Row)


def read_journal(path: Path) -> Iterator[Row]:
    if not path.exists():
        return
    damaged = 0
    with path.open("rb") as file:
        while line := file.readline(_LONGEST_LINE):
            if (row := _row_of(line)) is not None:
                yield row
            elif line.endswith(b"\n") and line.strip():
                damaged += 1
    if damaged:
        logging.getLogger("sandbox").warning(f"{path}: passed over {damaged:,} damaged lines.")


def _checksum(body: bytes) -> bytes:
    return b"%08x" % zlib.crc32(body)


def _row_of(line: bytes) -> Row | None:
    checksum, _, body = line.strip().partition(b" ")
    try:
        return _DECODER.decode(body) if checksum == _checksum(body) else None
    except (ValueError, RecursionError):
        return None


class Journal:
    """Appends rows with no buffer of its own. Raises OSError where the disk refuses."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("a+b", buffering=0)
        self._synced = time.monotonic()
        try:
            self._mend_last_line()
        except OSError:
            self._file.close()
            raise

    def append(self, row: Row) -> None:
        body = msgspec.json.encode(row)
        line = b"%s %s\n" % (_checksum(body), body)
        while line:
            line = line[self._file.write(line) :]
        if time.monotonic() - self._synced > _SYNC_SECONDS:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()

    def close(self) -> None:
        with self._file:
            os.fsync(self._file.fileno())

    def _mend_last_line(self) -> None:
        """Leave the file ending in a whole line, so that the next row starts one of its own."""
        size = self._file.seek(0, os.SEEK_END)
        self._file.seek(max(0, size - _LONGEST_LINE))
        last = self._file.read().rpartition(b"\n")[2]
        if _row_of(last) is not None:
            self._file.write(b"\n")
        elif last:
            self._file.truncate(size - len(last))
