"""Game records as JSON: the scene, then a line for each turn with what it changed."""

import logging
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from sandbox.files.atomic import is_replaced, unwritable
from sandbox.files.changes import change_between
from sandbox.files.documents import read_document, write_readable
from sandbox.files.gestures import data_from_gesture
from sandbox.files.keeping import write_work
from sandbox.files.record_reading import FORMAT, looks_like_record, record_from_data
from sandbox.files.scenes import data_from_scene
from sandbox.files.surfaces import data_from_surface
from sandbox.files.typed import naming
from sandbox.model import limits
from sandbox.model.checks import checked
from sandbox.model.gesture import Gesture, Stroke
from sandbox.model.options import Conditions
from sandbox.model.phrase import Phrase
from sandbox.model.plugins import offering
from sandbox.model.position import Position
from sandbox.model.record import Record, Turn

# numpy's numbers are the only other kind that a record may hold.
_encode = msgspec.json.Encoder(enc_hook=lambda number: number.item()).encode
# The window saves after every turn, so the lines of the last record are kept. They are found by
# identity, since hashing a turn costs as much as writing it; holding the objects keeps ids unique.
_kept: dict[tuple[int, int], tuple[Position, Turn, bytes]] = {}


@checked
def load_record(path: str | Path, *, plugins: Sequence[Any] = ()) -> Record:
    """The game in a record file. No physics is run: the file holds every position.

    Its house rules are needed in `plugins` only to play on.
    """
    data = read_document(path, FORMAT)
    with naming(path), offering(plugins):
        return record_from_data(data)


def is_record(path: Path) -> bool:
    """Whether the file is a record and not a scene. Its own reader will judge its format."""
    return looks_like_record(read_document(path, sys.maxsize))


@checked
def save_record(record: Record, path: str | Path) -> None:
    """Write all of the record. Only past the size limit do the oldest turns lose detail.

    A different file of that name is first kept beside it, unless it is this game, earlier on.
    """
    data = record_bytes(record, path)
    (write_readable if _continues(data, path) else write_work)(path, data)


def _continues(data: bytes, path: str | Path) -> bool:
    """Whether the file holds an unfinished game, which `data` has too with more turns."""
    try:
        if not is_replaced(path) or Path(path).stat().st_size >= len(data):
            return False
        old, new = msgspec.json.decode(Path(path).read_bytes()), msgspec.json.decode(data)
        alike = all(old[key] == new[key] for key in ("scene", "players", "seed", "first"))
        return alike and not old["over"] and old["turns"] == new["turns"][: len(old["turns"])]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):  # it is no record
        return False


def record_bytes(record: Record, path: str | Path) -> bytes:
    """The content of a record's file. `path` is only named in messages."""
    if len(record.turns) * len(record.opening.coins) > limits.MAX_COIN_TURNS:
        cause = Phrase("write_error.too_long", limit=limits.MAX_COIN_TURNS)
        raise unwritable(path, cause)
    head = _encode(_head(record)).removesuffix(b"}") + b',"turns":[\n'
    lines = _lines(record)
    excess = len(head) + sum(len(line) + 4 for line in lines) - limits.MAX_FILE_BYTES
    for index, (before, turn) in enumerate(zip(record.positions, record.turns, strict=False)):
        if excess <= 0:
            break
        _tell_of_thinning(str(path))
        short = _line(before, _thinned(turn))
        excess -= len(lines[index]) - len(short)
        lines[index] = short
    return head + b",\n".join(lines) + b"\n]}\n"


def _head(record: Record) -> dict[str, Any]:
    surface = record.next_surface
    names = ("bots", "people", "forfeits", "turn_times", "score", "variation")
    optional = {
        "next_surface": surface and data_from_surface(surface),
        "conditions": record.conditions != Conditions() and record.conditions,
        **{name: getattr(record, name) for name in names},
    }
    return {
        "format": FORMAT,
        **{key: each for key, each in optional.items() if each},
        "players": record.players,
        "seed": record.seed,
        "first": record.first,
        "to_move": record.to_move,
        "over": record.over,
        "winner": record.winner,
        "scene": data_from_scene(record.scene, exact=True),
        "opening": change_between(record.scene.position(record.seed), record.opening),
        "opening_seconds": record.opening_seconds,
    }


def _lines(record: Record) -> list[bytes]:
    global _kept
    kept, lines = {}, []
    for before, turn in zip(record.positions, record.turns, strict=False):
        key = id(before), id(turn)
        kept[key] = _kept.get(key) or (before, turn, _line(before, turn))
        lines.append(kept[key][-1])
    _kept = kept
    return lines


def _line(before: Position, turn: Turn) -> bytes:
    verdict = turn.verdict
    details = {
        "gestures": [data_from_gesture(gesture) for gesture in turn.gestures],
        "coin": verdict.coin,
        "kind": verdict.kind,
        "touches": verdict.touches,
        "foul": verdict.foul,
        "penalty": turn.penalty,
        "blamed": verdict.blamed,
        "flip": verdict.flip,
        "seconds": turn.seconds,
        "after": change_between(before, verdict.position),
        "settled": change_between(verdict.position, turn.settled),
        "trail": turn.trail,
        "standing": turn.standing,
    }
    return _encode({"player": turn.player, **{key: each for key, each in details.items() if each}})


def _thinned(turn: Turn) -> Turn:
    """The turn with its positions and verdict, but only the ends of the finger's way."""
    gestures = tuple(_ends_of(gesture) for gesture in turn.gestures)
    return replace(turn, gestures=gestures, trail=turn.trail[:1] + turn.trail[1:][-1:])


def _ends_of(gesture: Gesture) -> Gesture:
    if isinstance(gesture, Stroke):
        return replace(gesture, samples=gesture.samples[:1] + gesture.samples[1:][-1:])
    return gesture


@cache
def _tell_of_thinning(path: str) -> None:
    logging.getLogger("sandbox").warning(
        "%s has reached the size limit: its oldest turns keep their positions, "
        "but not the finger's way.",
        path,
    )
