"""Gestures in files: a script for `simulate`, and each turn of a record."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from sandbox.files.documents import read_document
from sandbox.files.keys import Degrees, Speed, from_data, plain_keys
from sandbox.files.scenes import angle_from
from sandbox.files.words import choose
from sandbox.model import limits
from sandbox.model.errors import InputError, naming
from sandbox.model.gesture import Drag, Flick, Flip, Gesture, HandBack, Push, Stroke
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position

FORMAT = 1
_TYPES: dict[str, type[Gesture]] = {
    "drag": Drag,
    "push": Push,
    "flick": Flick,
    "flip": Flip,
    "stroke": Stroke,
    "hand-back": HandBack,
}
_NAMES = {kind: name for name, kind in _TYPES.items()}
_LAST_STEP = 2**31 - 1


@dataclass(frozen=True)
class _FileKeys:
    gestures: Annotated[list[dict[str, Any]], Meta(max_length=limits.MAX_GESTURES)]
    format: int = FORMAT


@dataclass(frozen=True)
class _FlickKeys:
    coin: str
    speed: Speed
    angle: Degrees | None = None
    radians: float | None = None
    offset: float = 0.0


def load_gestures(path: str | Path) -> tuple[Gesture, ...]:
    data = read_document(path, FORMAT)
    with naming(path):
        return gestures_from_data(from_data(data, _FileKeys).gestures)


def gestures_from_data(entries: Iterable[dict[str, Any]]) -> tuple[Gesture, ...]:
    gestures = []
    for number, entry in enumerate(entries, 1):
        with naming(Phrase("error_place.gesture", which=number)):
            gestures.append(_gesture(plain_keys(entry)))
    return tuple(gestures)


def data_from_gesture(gesture: Gesture) -> dict[str, Any]:
    """A flick's angle is in radians, so that it comes back to the last bit."""
    data = {field.name: getattr(gesture, field.name) for field in fields(gesture)}
    if isinstance(gesture, Flick):
        data["radians"] = data.pop("angle")
    given = {key: each for key, each in data.items() if each is not None}
    return {"type": _NAMES[type(gesture)], **given}


def aimed_at(position: Position, gestures: Iterable[Gesture]) -> tuple[Gesture, ...]:
    """The gestures, each naming a coin that is there. Case is forgiven where only one coin fits."""
    ids = {coin.id for coin in position.coins}
    aimed = []
    for number, gesture in enumerate(gestures, 1):
        if (
            not isinstance(gesture, Push | HandBack)
            and gesture.coin is not None
            and gesture.coin not in ids
        ):
            alike = [each for each in ids if each.casefold() == gesture.coin.casefold()]
            with naming(Phrase("error_place.gesture", which=number)):
                coin = position.coin(alike[0] if len(alike) == 1 else gesture.coin)
            gesture = replace(gesture, coin=coin.id)
        aimed.append(gesture)
    return tuple(aimed)


def _gesture(data: dict[str, Any]) -> Gesture:
    if "type" not in data:
        raise InputError(Phrase("record_error.no_type"))
    word = from_data(data.pop("type"), str, "type")
    with naming("type"):
        kind = _TYPES[choose(word, _TYPES)]
    path = data.get("path")
    if isinstance(path, list) and len(path) > limits.MAX_PATH_POINTS:
        raise InputError(
            Phrase("record_error.long_path", count=len(path), limit=limits.MAX_PATH_POINTS)
        )
    if kind is Flick:
        keys = from_data(data, _FlickKeys)
        return Flick(keys.coin, keys.speed, angle_from(keys.angle, keys.radians), keys.offset)
    if kind is Stroke:
        return _checked(from_data({"coin": None, **data}, Stroke))
    return from_data(data, kind)


def _checked(stroke: Stroke) -> Stroke:
    steps = [step for step, _, _ in stroke.samples]
    if not steps:
        raise InputError(Phrase("record_error.no_samples"))
    if any(later < earlier for earlier, later in pairwise([0, *steps, stroke.lift, _LAST_STEP])):
        raise InputError(Phrase("record_error.sample_order"))
    far = limits.MAX_REACH
    for _, x, y in stroke.samples:
        limits.require_within(Phrase("error_place.sample"), max(abs(x), abs(y)), 0, far, "mm")
    limits.require_within("shove_scale", stroke.shove_scale, 0, far)
    return stroke
