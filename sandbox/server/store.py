"""The tables on disk. One file holds a table's seats and its record, so they change together."""

import hashlib
import logging
import re
import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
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

FORMAT = 2
TABLE_ID = re.compile(r"[0-9a-f]{32}")  # lower case only: some disks do not tell the cases apart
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
    """`holders` has None for a bot's seat, and for one that nobody has taken yet.

    A rematch names the table that keeps the `previous` game. That one names the table where play
    goes on, the `latest`. Format 1 has neither.
    """

    record: Record
    holders: tuple[str | None, ...]
    revision: int = 1
    previous: str | None = None
    latest: str | None = None


@dataclass(frozen=True)
class _TableKeys:
    format: int
    finished: bool
    revision: int
    holders: tuple[str | None, ...]
    previous: str | None = None
    latest: str | None = None


class _Unread(msgspec.Struct, frozen=True):
    pass


class RecordOutline(msgspec.Struct, frozen=True):
    """What a list of games needs of a record. It is much quicker to read than the whole."""

    players: tuple[str, ...]
    turns: tuple[_Unread, ...]
    to_move: int = 0
    over: bool = False
    winner: int | None = None
    bots: tuple[int, ...] = ()


class TableOutline(msgspec.Struct, frozen=True):
    holders: tuple[str | None, ...]
    record: RecordOutline
    previous: str | None = None
    latest: str | None = None


class _FileEntry(NamedTuple):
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
            paths = (path for path in folder.glob("*.json") if TABLE_ID.fullmatch(path.stem))
            self._entries = {path.stem: _entry_of(path) for path in paths if path.is_file()}
        self.tidy()

    def close(self) -> None:
        self._claim.release()

    def __contains__(self, table_id: str) -> bool:
        return table_id in self._entries

    def require_room(self) -> None:
        """For a new table. One that lies idle does not count as open."""
        idle_since = time.time() - self._limits.idle_seconds
        entries = (entry for _, entry in self._oldest_first())
        if sum(e.changed > idle_since and not e.finished for e in entries) >= self._limits.tables:
            raise RefusedError("full")
        self.require_space()

    def require_space(self) -> None:
        if self._excess() >= 0:
            raise RefusedError("full")

    def _excess(self) -> int:
        with self._lock:
            return sum(entry.size for entry in self._entries.values()) - self._limits.stored_bytes

    def changed(self, table_id: str) -> float | None:
        """When the table last changed, in seconds since 1970. None if there is no such table."""
        entry = self._entries.get(table_id)
        return entry.changed if entry else None

    def outline(self, table_id: str) -> TableOutline | None:
        """None if there is no such table, or its file is damaged."""
        entry = self._entries.get(table_id)
        return _outline(self._path(table_id), entry) if entry else None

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
        links = table.previous, table.latest
        keys = _TableKeys(FORMAT, record.over, table.revision, table.holders, *links)
        head = msgspec.json.encode(keys)
        data = b'%s,"record":%s}\n' % (head.removesuffix(b"}"), record_bytes(record, path))
        write_readable(path, data)
        with self._lock:
            self._entries[table_id] = _FileEntry(time.time(), len(data), record.over)
        if record.over:
            self.tidy()

    def tidy(self) -> None:
        """Delete idle tables with no move, and old finished games while there is no space.

        An unfinished game with a move in it is never deleted, and nor is a damaged file.
        """
        now, limits, excess = time.time(), self._limits, self._excess()
        for table_id, entry in self._oldest_first():
            age = now - entry.changed
            crowded_out = entry.finished and excess >= 0 and age > limits.finished_seconds
            if crowded_out or (age > limits.idle_seconds and self._is_unplayed(table_id)):
                with self._lock, suppress(OSError):
                    if self._entries.get(table_id) is entry:
                        self._path(table_id).unlink(missing_ok=True)
                        del self._entries[table_id]
                        excess -= entry.size

    def _is_unplayed(self, table_id: str) -> bool:
        table = self.outline(table_id)
        return table is not None and not (table.record.turns or table.record.over or table.previous)

    def _oldest_first(self) -> list[tuple[str, _FileEntry]]:
        with self._lock:
            return sorted(self._entries.items(), key=lambda each: each[1].changed)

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
    return StoredTable(record, keys.holders, keys.revision, keys.previous, keys.latest)


@lru_cache(maxsize=10_000)
def _outline(path: Path, _version: _FileEntry) -> TableOutline | None:
    return read_outline(path)


def read_outline(path: Path) -> TableOutline | None:
    """None if the file is damaged."""
    try:
        table = msgspec.json.decode(path.read_bytes(), type=TableOutline, strict=False)
    except (OSError, ValueError, RecursionError):
        return None
    record, seats = table.record, range(len(table.holders))
    sound = len(record.players) == len(seats) and {record.to_move, record.winner or 0} <= {*seats}
    return table if sound else None


def _entry_of(path: Path) -> _FileEntry:
    """Only the head is read, so that a server with many tables starts at once."""
    with path.open("rb") as file:
        finished = b'"finished":true' in file.read(_HEAD_BYTES)
    stat = path.stat()
    return _FileEntry(stat.st_mtime, stat.st_size, finished)
