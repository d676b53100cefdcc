"""The tables on disk. One file holds a table's seats and its record, so they change together."""

import hashlib
import logging
import re
import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from sandbox.files.atomic import storing
from sandbox.files.documents import read_document, write_readable
from sandbox.files.keys import from_data
from sandbox.files.locking import claim_folder
from sandbox.files.records import record_bytes, record_from_data
from sandbox.model.errors import InputError, StorageError, naming
from sandbox.model.phrase import Phrase
from sandbox.model.record import Record
from sandbox.presenters.seating import RefusedError
from sandbox.server.limits import ServerLimits

FORMAT = 1
_ID = re.compile(r"[0-9a-f]{32}")  # lower case only: some disks do not tell the cases apart
_HEAD_BYTES = 40


def new_id() -> str:
    return secrets.token_hex(16)


def new_token() -> str:
    return secrets.token_urlsafe(24)


def holder_of(token: str) -> str:
    """What is stored in place of a token, so that the file does not give the seat away."""
    return hashlib.sha256(token.encode()).hexdigest()


@dataclass(frozen=True)
class StoredTable:
    """`holders` has None for a bot's seat, and for one that nobody has taken yet."""

    record: Record
    holders: tuple[str | None, ...]
    revision: int = 1


@dataclass(frozen=True)
class _TableKeys:
    format: int
    finished: bool
    revision: int
    holders: tuple[str | None, ...]


class _Entry(NamedTuple):
    changed: float
    size: int
    finished: bool


class TableStore:
    """Any thread may call it. It keeps other servers out of its folder until it is closed."""

    def __init__(self, folder: Path, limits: ServerLimits) -> None:
        self._folder, self._limits = folder, limits
        self._lock = threading.Lock()
        with storing(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if (claim := claim_folder(folder)) is None:
                raise StorageError(Phrase("server_error.folder_in_use", folder=folder))
            self._claim = claim
            paths = (path for path in folder.glob("*.json") if _ID.fullmatch(path.stem))
            self._entries = {path.stem: _entry_of(path) for path in paths if path.is_file()}
        self.tidy()

    def close(self) -> None:
        self._claim.release()

    def __contains__(self, table_id: str) -> bool:
        return table_id in self._entries

    def require_room(self) -> None:
        entries, limits = [entry for _, entry in self._newest_first()], self._limits
        unfinished = sum(not entry.finished for entry in entries)
        if unfinished >= limits.tables or sum(e.size for e in entries) >= limits.stored_bytes:
            raise RefusedError("full")

    def load(self, table_id: str) -> StoredTable:
        if table_id not in self:
            raise RefusedError("no_table")
        try:
            return read_table(self._path(table_id))
        except InputError as error:
            logging.getLogger("sandbox").warning("%s", error)
            raise RefusedError("damaged") from None

    def save(self, table_id: str, table: StoredTable) -> None:
        path, record = self._path(table_id), table.record
        head = msgspec.json.encode(_TableKeys(FORMAT, record.over, table.revision, table.holders))
        data = b'%s,"record":%s}\n' % (head.removesuffix(b"}"), record_bytes(record, path))
        write_readable(path, data)
        with self._lock:
            self._entries[table_id] = _Entry(time.time(), len(data), record.over)
        if record.over:
            self.tidy()

    def tidy(self) -> None:
        """Delete the tables that are too old, and the oldest finished ones that take too much."""
        finished, oldest = 0, time.time() - self._limits.kept_seconds
        for table_id, entry in self._newest_first():
            finished += entry.size * entry.finished
            crowded_out = entry.finished and finished > self._limits.finished_bytes
            if entry.changed < oldest or crowded_out:
                with self._lock, suppress(OSError):
                    if self._entries.get(table_id) is entry:
                        self._path(table_id).unlink(missing_ok=True)
                        del self._entries[table_id]

    def _newest_first(self) -> list[tuple[str, _Entry]]:
        with self._lock:
            return sorted(self._entries.items(), key=lambda each: each[1].changed, reverse=True)

    def _path(self, table_id: str) -> Path:
        return self._folder / f"{table_id}.json"


def read_table(path: Path) -> StoredTable:
    data = read_document(path, FORMAT)
    with naming(path):
        played: Any = data.pop("record", None)
        keys = from_data(data, _TableKeys)
        if not isinstance(played, dict):
            raise InputError(Phrase("server_error.no_record"))
        record = record_from_data(played)
        record.scene.rules.require_house_rules()
        if len(keys.holders) != len(record.players):
            raise InputError(Phrase("server_error.holders"))
    return StoredTable(record, keys.holders, keys.revision)


def _entry_of(path: Path) -> _Entry:
    """Only the head is read, so that a server with many tables starts at once."""
    with path.open("rb") as file:
        finished = b'"finished":true' in file.read(_HEAD_BYTES)
    stat = path.stat()
    return _Entry(stat.st_mtime, stat.st_size, finished)
