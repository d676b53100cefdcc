"""Plain data to typed data, forgiving how it was typed and naming the place of each error.

msgspec describes the types. Its own conversion is not used, since it can neither match keys
loosely nor name a coin by its id.
"""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, TypeVar, cast

from msgspec import Meta
from msgspec import inspect as types

from sandbox.files.words import match, plain_key, quoted, suggestion
from sandbox.model.errors import InputError, MisfitError
from sandbox.model.numbers import LONGEST_NUMBER, read_number, read_whole
from sandbox.model.phrase import Message, Phrase, joined, placed

# A key of one of these types also takes text in any unit of its kind, such as "60 cm".
Length = Annotated[float, Meta(extra={"unit": "mm"})]
Speed = Annotated[float, Meta(extra={"unit": "mm/s"})]
Spin = Annotated[float, Meta(extra={"unit": "rad/s"})]
Degrees = Annotated[float, Meta(extra={"unit": "deg"})]
Factor = Annotated[float, Meta(extra={"unit": "x"})]
Rate = Annotated[float, Meta(extra={"unit": "fps"})]
Mass = Annotated[float, Meta(extra={"unit": "g"})]

_Kind = TypeVar("_Kind")
_Record = types.DataclassType | types.StructType
_Sequence = types.ListType | types.VarTupleType
_ITEM_NAMES: dict[Message, str] = {
    "coins": "coin",
    "obstacles": "obstacle",
    "gestures": "gesture",
    "turns": "turn",
    "variants": "variant",
}
_SURROGATE = re.compile("[\ud800-\udfff]")


def from_data(data: Any, kind: type[_Kind], place: str = "") -> _Kind:
    """`data` as a `kind`, such as a dataclass. Each InputError starts with `place`."""
    return cast(_Kind, _at(place, data, _type_info(cast(Any, kind))))


def plain_keys(data: Mapping[Any, Any], known: Collection[str] = ()) -> dict[str, Any]:
    """The table with its keys in their plain spelling. Two spellings of one key are an error."""
    plain: dict[str, Any] = {}
    for key, value in data.items():
        name = key if key in known else plain_key(str(key))
        if name in plain:
            raise InputError(Phrase("value_error.key_twice", key=quoted(name)))
        plain[name] = value
    return plain


@cache
def _type_info(kind: Any) -> types.Type:
    return types.type_info(kind)


def _at(place: Message, value: Any, kind: types.Type) -> Any:
    try:
        return _convert(value, kind, place)
    except MisfitError as error:
        named = Phrase("error.misfit", place=place, fault=error.message)
        raise InputError(named if place else error.message) from None
    except InputError as error:
        # A coin or a gesture names itself, so its list need not.
        if not place or place in _ITEM_NAMES:
            raise
        raise InputError(placed(place, error.message)) from None


def _convert(value: Any, kind: types.Type, place: Message) -> Any:
    match kind:
        case types.FloatType():
            return _bounded(to_float(value), kind)
        case types.IntType():
            return _bounded(to_int(value), kind)
        case types.BoolType():
            return to_bool(value)
        case types.StrType():
            return _sized(to_text(value), kind, Phrase("value_error.characters"))
        case types.TupleType():
            return _fixed(value, kind)
        case types.ListType() | types.VarTupleType():
            return _sequence(value, kind, place)
        case types.DataclassType() | types.StructType():
            return _record(value, kind)
        case types.UnionType():
            return _either(value, kind, place)
        case types.EnumType():
            return kind.cls(to_choice(value, [each.value for each in kind.cls]))
        case types.LiteralType():
            choices = {str(each): each for each in kind.values}
            return choices[to_choice(value, choices)]
        case types.DictType():
            return {k: _at(str(k), each, kind.value_type) for k, each in _table(value).items()}
        case types.Metadata(extra={"unit": unit}):
            return to_float(value, unit)
        case types.Metadata():
            return _convert(value, kind.type, place)
        case types.AnyType():
            return value
    raise TypeError(f"a file cannot hold {kind}")


def _bounded(number: float, kind: types.IntType | types.FloatType) -> float:
    if kind.ge is not None and number < kind.ge:
        raise MisfitError(Phrase("value_error.too_small", least=kind.ge, value=described(number)))
    if kind.le is not None and number > kind.le:
        raise MisfitError(Phrase("value_error.too_large", most=kind.le, value=described(number)))
    return number


def _sized(value: Any, kind: types.StrType | _Sequence, things: Phrase) -> Any:
    if kind.min_length is not None and len(value) < kind.min_length:
        least = kind.min_length
        raise MisfitError(
            Phrase("value_error.too_few", least=least, things=things)
            if least > 1
            else Phrase("value_error.empty")
        )
    if kind.max_length is not None and len(value) > kind.max_length:
        raise MisfitError(
            Phrase("value_error.too_many", count=len(value), things=things, most=kind.max_length)
        )
    return value


def _table(value: Any) -> dict[Any, Any]:
    if not isinstance(value, dict):
        raise MisfitError(Phrase("value_error.not_table", value=described(value)))
    return value


def _fixed(value: Any, kind: types.TupleType) -> tuple[Any, ...]:
    count = len(kind.item_types)
    if not isinstance(value, list | tuple) or len(value) != count:
        raise MisfitError(Phrase("value_error.not_tuple", count=count, value=described(value)))
    return tuple([_convert(*pair, "") for pair in zip(value, kind.item_types, strict=True)])


def _sequence(value: Any, kind: _Sequence, place: Message) -> Collection[Any]:
    if isinstance(value, dict) and place in _ITEM_NAMES:
        raise MisfitError(Phrase("value_error.not_tables", key=place))
    if not isinstance(value, list | tuple):
        raise MisfitError(Phrase("value_error.not_list", value=described(value)))
    numbered = enumerate(_sized(value, kind, Phrase("value_error.entries")), 1)
    items = [
        _at(_item_name(place, number, each), each, kind.item_type) for number, each in numbered
    ]
    return items if isinstance(kind, types.ListType) else tuple(items)


def _item_name(place: Message, number: int, item: Any) -> Phrase:
    if place not in _ITEM_NAMES:
        return Phrase("error_place.entry", which=number)
    name = item.get("id") if isinstance(item, dict) else None
    return Phrase(f"error_place.{_ITEM_NAMES[place]}", which=described(name) if name else number)


def _record(value: Any, kind: _Record) -> Any:
    fields = {field.encode_name: field for field in kind.fields}
    given = {}
    for key, each in plain_keys(_table(value), fields).items():
        if key not in fields:
            raise InputError(
                Phrase("value_error.unknown_key", key=quoted(key), advice=_advice(key, fields))
            )
        field = fields[key]
        if each is not None or field.required or _allows_null(field.type):
            given[field.name] = _at(key, each, field.type)
    for key, field in fields.items():
        if field.required and field.name not in given:
            raise InputError(Phrase("value_error.missing_key", key=key))
    return kind.cls(**given)


def _advice(key: str, fields: dict[str, types.Field]) -> Message:
    """For an unknown key: the table that it belongs in, the nearest known key, or all of them."""
    for name, field in fields.items():
        inner = field.type
        if isinstance(inner, _Record) and any(each.encode_name == key for each in inner.fields):
            return Phrase("value_error.belongs_in", table=name)
    return suggestion(key, fields) or Phrase("value_error.keys_here", keys=", ".join(fields))


def _allows_null(kind: types.Type) -> bool:
    return isinstance(kind, types.UnionType) and kind.includes_none


def _either(value: Any, kind: types.UnionType, place: Message) -> Any:
    if value is None and kind.includes_none:
        return None
    members = [each for each in kind.types if not isinstance(each, types.NoneType)]
    misfits = []
    for member in sorted(members, key=lambda each: not _has_shape(value, each)):
        try:
            return _convert(value, member, place)
        except MisfitError as misfit:
            misfits.append(misfit)
    raise misfits[0]


def _has_shape(value: Any, kind: types.Type) -> bool:
    """Whether the value was evidently meant as this member of a union."""
    if isinstance(value, dict):
        return isinstance(kind, _Record | types.DictType)
    if isinstance(value, list | tuple):
        return isinstance(kind, _Sequence | types.TupleType)
    if isinstance(value, str):
        return isinstance(kind, types.StrType | types.LiteralType | types.EnumType)
    if isinstance(value, bool):
        return isinstance(kind, types.BoolType)
    return isinstance(kind, types.IntType | types.FloatType)


def described(value: Any) -> Message:
    """The value as a message shows it."""
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        return Phrase("value_error.a_table")
    if isinstance(value, list | tuple):
        return Phrase("value_error.a_list", count=len(value))
    if isinstance(value, int) and abs(value) >= 10**LONGEST_NUMBER:
        return Phrase("value_error.a_huge_number")
    return "null" if value is None else str(value)


def to_float(value: Any, unit: str = "") -> float:
    if isinstance(value, str):
        return read_number(value, unit)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise MisfitError(Phrase("value_error.not_number", value=described(value)))
    with suppress(OverflowError):
        if math.isfinite(value):
            return float(value)
    raise MisfitError(Phrase("value_error.infinite", value=described(value)))


def to_int(value: Any) -> int:
    if isinstance(value, str):
        return read_whole(value)
    if not to_float(value).is_integer():
        raise MisfitError(Phrase("value_error.not_whole", value=described(value)))
    return int(value)


def to_bool(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    word = match(str(value), ("true", "false")) if value in (0, 1) or type(value) is str else None
    if word is None:
        raise MisfitError(Phrase("value_error.not_bool", value=described(value)))
    return word == "true"


def to_text(value: Any) -> str:
    """A whole number passes as text, so that `id = 3` means `id = "3"`."""
    if isinstance(value, int) and not isinstance(value, bool):
        return str(to_int(value))
    if not isinstance(value, str):
        raise MisfitError(Phrase("value_error.not_text", value=described(value)))
    if _SURROGATE.search(value):
        raise MisfitError(Phrase("value_error.half_character", value=described(value)))
    return unicodedata.normalize("NFC", value).replace("\xa0", " ").strip()


def to_choice(value: Any, choices: Collection[str]) -> str:
    word = value if isinstance(value, str) else str(described(value))
    choice = match(word, choices)
    if choice is None:
        listed = Phrase("value_error.one_of", choices=", ".join(choices))
        wanted = listed if len(choices) > 2 else joined("error.either", list(choices))
        hint = suggestion(word, choices)
        fault = Phrase("value_error.not_choice", wanted=wanted, value=described(value))
        raise MisfitError(
            Phrase("value_error.with_hint", fault=fault, hint=hint) if hint else fault
        )
    return choice
