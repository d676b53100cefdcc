"""A results folder. It belongs to one experiment, and to one run at a time."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from sandbox.files.atomic import require_writable, storing, write_bytes
from sandbox.files.documents import read_document, write_readable
from sandbox.files.inputs import unguarded
from sandbox.files.keeping import write_keeping
from sandbox.files.keys import from_data
from sandbox.files.locking import claim_folder
from sandbox.files.records import record_bytes
from sandbox.files.words import quoted
from sandbox.lab.experiment import Experiment
from sandbox.lab.journal import Journal, read_journal
from sandbox.lab.manifest import FORMAT, Manifest, as_stored, difference, manifest_of
from sandbox.lab.reading import AS_GIVEN
from sandbox.lab.rows import Row
from sandbox.model.errors import InputError
from sandbox.model.record import Record

MANIFEST, JOURNAL = "experiment.json", "games.log"
GAMES_CSV, SUMMARY, REPORT = "games.csv", "summary.json", "report.html"
RECHECK_CSV = "recheck.csv"
_RESULTS = (JOURNAL, GAMES_CSV, RECHECK_CSV, SUMMARY, REPORT)
_ELSEWHERE = "Choose another folder with --out"
NEW_FOLDER = "start a new folder with --out"


class ResultsFolder:
    """`experiment` is the one that its games are of, as the release that began it read it."""

    def __init__(self, path: Path, journal: Journal, experiment: Experiment) -> None:
        self.experiment = experiment
        self._path = path
        self._journal = journal

    def rows(self) -> Iterator[Row]:
        with storing(self._path / JOURNAL):
            yield from read_journal(self._path / JOURNAL)

    def append(self, row: Row) -> None:
        with storing(self._path / JOURNAL):
            self._journal.append(row)

    def write_example(self, place: int, record: Record) -> str:
        """Return the name of its file. A different file of that name is kept."""
        path = self._path / f"example-{place}.json"
        write_keeping(path, record_bytes(record, path))
        return path.name

    def write(self, name: str, data: bytes) -> None:
        if self.experiment.played_by is not None and name in (GAMES_CSV, RECHECK_CSV):
            write_keeping(self._path / name, data)  # a game that the journal has lost is only there
        else:
            write_bytes(self._path / name, data)


@contextlib.contextmanager
def open_folder(path: Path, experiment: Experiment) -> Iterator[ResultsFolder]:
    """Claim the folder, making it if need be. One that is refused is left as it was."""
    wanted = manifest_of(experiment)
    with storing(path):
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, not a folder. {_ELSEWHERE}")
        _held(path, experiment, wanted)
    for name in (MANIFEST, *_RESULTS):
        require_writable(path / name)
    with _locked(path):
        with storing(path):
            if (held := _held(path, experiment, wanted)) is None:
                write_readable(path / MANIFEST, msgspec.json.encode(wanted) + b"\n")
            journal = Journal(path / JOURNAL)
        try:
            yield ResultsFolder(path, journal, held or experiment)
        finally:
            with storing(path / JOURNAL):
                journal.close()


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    with storing(path):
        lock = claim_folder(path)
    if lock is None:
        raise InputError(
            f"{path} is in use by another run. Wait for it to end, or choose another folder"
        )
    try:
        yield
    finally:
        lock.release()


def _held(path: Path, experiment: Experiment, wanted: Manifest) -> Experiment | None:
    """None for a folder that is free to take. One that is another's raises InputError."""
    if not (path / MANIFEST).exists():
        for name in _RESULTS:
            if (path / name).exists():
                raise InputError(
                    f"{path} holds a {name}, but no {MANIFEST} to say which experiment it is "
                    f"from. {_ELSEWHERE}"
                )
        return None
    stored = _stored(path)
    if not _has_results(path):
        return None  # a run that failed before its first game may be mended and tried again
    if stored.format < FORMAT:
        with _reading(path):
            held = as_stored(stored, experiment)
    else:
        played_by = None if stored.release == wanted.release else stored.release
        held = difference(stored, wanted) or replace(experiment, played_by=played_by)
    if isinstance(held, str):
        raise InputError(
            f"{path} holds another experiment, {quoted(stored.name)}: {held}. Its games are never "
            f"mixed with others. Undo the change, or {NEW_FOLDER}"
        )
    return held


def holds_file_as_given(path: Path) -> bool:
    """Whether its games are of one unnamed variant, as earlier releases played a scene's file."""
    with storing(path):
        if not ((path / MANIFEST).is_file() and _has_results(path)):
            return False
    return [each.get("name") for each in _stored(path).variants] == [AS_GIVEN]


def _has_results(path: Path) -> bool:
    return any((path / name).exists() and (path / name).stat().st_size for name in _RESULTS)


def _stored(path: Path) -> Manifest:
    with _reading(path), unguarded():
        return from_data(read_document(path / MANIFEST, FORMAT), Manifest, str(path / MANIFEST))


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, msgspec.ValidationError) as error:
        cause = error if isinstance(error, InputError) else f"{path / MANIFEST}: {error}"
        raise InputError(
            f"{str(cause).rstrip('.')}. The folder is left as it is. {_ELSEWHERE}"
        ) from None
