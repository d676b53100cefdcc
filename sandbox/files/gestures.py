"""Gestures in files: a script for `simulate`, and each turn of a record."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Required

from sandbox.files.documents import read_document
from sandbox.files.keys import Keys, from_data, keys_of, plain_keys, to_data
from sandbox.files.scenes import in_radians
from sandbox.model import limits
from sandbox.model.errors import InputError, naming
from sandbox.model.gesture import Drag, Flick, Flip, Gesture, HandBack, Push, Stroke
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.schema import Degrees, Limits, OneOf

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
_TypeName: Any = Annotated[str, OneOf(lambda: _TYPES)]
_LAST_STEP = 2**31 - 1
_FILE: Any = keys_of(
    gestures=Required[Annotated[list[Keys], Limits(most=limits.MAX_GESTURES)]], format=int
)
_FLICK: Any = keys_of(Flick, angle=Degrees, radians=float)


def load_gestures(path: str | Path) -> tuple[Gesture, ...]:
    data = read_document(path, FORMAT)
    with naming(path):
        return gestures_from_data(from_data(data, _FILE)["gestures"])


def gestures_from_data(entries: Iterable[dict[str, Any]]) -> tuple[Gesture, ...]:
    gestures = []
    for number, entry in enumerate(entries, 1):
        with naming(Phrase("error_place.gesture", which=number)):
            gestures.append(_gesture(plain_keys(entry)))
    return tuple(gestures)


def data_from_gesture(gesture: Gesture) -> dict[str, Any]:
    """A flick's angle is in radians, so that it comes back to the last bit."""
    data = {"type": _NAMES[type(gesture)], **to_data(gesture)}
    if isinstance(gesture, Flick):
        data["radians"] = data.pop("angle")
    return data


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
    kind = _TYPES[from_data(data.pop("type"), _TypeName, "type")]
    if kind is Flick:
        return Flick(**in_radians(from_data(data, _FLICK)))
    if kind is not Stroke:
        return from_data(data, kind)
    stroke = from_data({"coin": None, **data}, Stroke)
    steps = [0, *(step for step, _, _ in stroke.samples), stroke.lift, _LAST_STEP]
    if any(later < earlier for earlier, later in pairwise(steps)):
        raise InputError(Phrase("record_error.sample_order"))
    return stroke
