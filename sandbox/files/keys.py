"""Plain data to models and back, by the schema. Reading forgives how a key or a value was typed."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import MISSING, is_dataclass, replace
from enum import Enum
from functools import cache, partial
from types import UnionType
from typing import Any, ClassVar, Required, TypeVar, Union, cast, get_args, get_origin

from pydantic_core import CoreSchema, SchemaValidator, ValidationError, core_schema

from sandbox.files.words import choose, match, plain_key, quoted, suggestion
from sandbox.model.errors import InputError, MisfitError
from sandbox.model.numbers import LONGEST_NUMBER, read_number, read_whole
from sandbox.model.phrase import Message, Phrase, joined
from sandbox.model.schema import (
    BRANCH,
    UNLIMITED,
    Dialect,
    Field,
    before,
    converted,
    field_of,
    fields_of,
    first_fault,
    refusal,
    sized,
)

Keys = dict[str, Any]
_Kind = TypeVar("_Kind")
# The lists whose entries a message names, as in 'coin "a"' and "turn 3".
_ENTRY_NAMES: dict[object, str] = {
    "coins": "coin",
    "obstacles": "obstacle",
    "patches": "patch",
    "gestures": "gesture",
    "turns": "turn",
    "variants": "variant",
}
_SURROGATE = re.compile("[\ud800-\udfff]")


def from_data(data: Any, kind: type[_Kind], place: Message = "") -> _Kind:
    """`data` as a `kind`: a dataclass, a `keys_of` or any annotation. Errors start with `place`."""
    try:
        return cast(_Kind, _validator(cast(Any, kind)).validate_python(data))
    except ValidationError as error:
        path, fault = first_fault(error)
        raise refusal([*filter(None, [place]), *_places(data, path)], fault) from None


def to_data(
    made: Any, *, without: Collection[str] = (), always: Collection[str] | None = None
) -> Keys:
    """The keys of a dataclass, `without` some, and less those that are None.

    With `always`, any other key is left out while it has its default.
    """
    data = {}
    for name, field in _fields(type(made)).items():
        value = getattr(made, name)
        if name in without:
            continue
        if value is None and field.unlimited:
            value = UNLIMITED
        usual = value is None or (always is not None and value == field.default)
        if not usual or name in (always or ()):
            data[name] = _plain(value, field)
    return data


def _plain(value: Any, field: Field) -> Any:
    if value is not None and is_dataclass(field.type):
        return [to_data(each) for each in value] if field.many else to_data(value)
    return value.value if isinstance(value, Enum) else value


class _Table:
    """What `keys_of` makes."""

    fields: ClassVar[dict[str, Field]]


def keys_of(
    *models: Any, without: Collection[str] = (), optional: Collection[str] = (), **own: Any
) -> Any:
    """The type of a table that a file spells otherwise than its `models`.

    It has their fields, `without` some. The `optional` ones need not be given, even if they have
    no default. Its `own` keys exist only in files, or have another type there, and are optional
    unless marked `Required`. It is read as a dict of the keys that are given and are not null.
    """
    fields = {
        name: replace(field, default=None) if name in optional else field
        for model in models
        for name, field in _fields(model).items()
        if name not in without
    }
    for name, hint in own.items():
        required = get_origin(hint) is Required
        fields[name] = field_of(get_args(hint)[0], name) if required else field_of(hint, name, None)
    return type("Keys", (_Table,), {"fields": fields})


def build(model: type[_Kind], keys: Keys, **given: Any) -> _Kind:
    """The dataclass, from those of the keys that are its fields. What is `given` wins."""
    return model(**among(keys, _fields(model)) | given)


def among(keys: Keys, names: Collection[str]) -> Keys:
    """Those of the keys that have these names."""
    return {name: each for name, each in keys.items() if name in names}


def plain_keys(data: Mapping[Any, Any], known: Collection[str] = ()) -> Keys:
    """The table with its keys in their plain spelling. Two spellings of one key are an error."""
    plain: Keys = {}
    for key, value in data.items():
        name = key if key in known else plain_key(str(key))
        if name in plain:
            raise InputError(Phrase("value_error.key_twice", key=quoted(name)))
        plain[name] = value
    return plain


def _fields(kind: Any) -> dict[str, Field]:
    """Empty unless it is a dataclass or a `keys_of`."""
    if is_dataclass(kind):
        return fields_of(cast(Any, kind))
    return kind.fields if isinstance(kind, type) and issubclass(kind, _Table) else {}


@cache
def _validator(kind: Any) -> SchemaValidator:
    return SchemaValidator(_FileDialect().schema(field_of(kind)))


def _places(data: Any, path: list[str | int]) -> list[Message | int]:
    """The path in words. A coin or a turn names itself, so its list need not."""
    places: list[Message | int] = []
    for step in path:
        if isinstance(step, str):
            found = (each for key, each in data.items() if step in (key, plain_key(str(key))))
            data = next(found, {})
            places.append(step)
            continue
        data = data[step]
        if places and (noun := _ENTRY_NAMES.get(places[-1])):
            name = data.get("id") if isinstance(data, dict) else None
            places[-1] = Phrase(f"error_place.{noun}", which=described(name) if name else step + 1)
        else:
            places.append(step)
    return places


class _FileDialect(Dialect):
    def number(self, field: Field, value: Any) -> float:
        return (to_int if field.type is int else _to_float)(value, field.unit)

    def flag(self, value: Any) -> bool:
        spelt = value in (0, 1) or isinstance(value, str)
        word = match(str(value), ("true", "false")) if spelt else None
        if word is None:
            raise MisfitError(Phrase("value_error.not_bool", value=described(value)))
        return word == "true"

    def entries(self, field: Field, value: Any) -> Collection[Any]:
        if isinstance(value, dict) and field.name in _ENTRY_NAMES:
            raise MisfitError(Phrase("value_error.not_tables", key=field.name))
        if not isinstance(value, list | tuple):
            raise MisfitError(Phrase("value_error.not_list", value=described(value)))
        return value

    def parts(self, count: int, value: Any) -> Collection[Any]:
        if not isinstance(value, list | tuple) or len(value) != count:
            raise MisfitError(Phrase("value_error.not_tuple", count=count, value=described(value)))
        return value

    def is_unlimited(self, value: Any) -> bool:
        a_word = isinstance(value, str) and not any(map(str.isdigit, value))
        return a_word and _to_choice({UNLIMITED: True}, value)

    def other(self, field: Field) -> CoreSchema:
        origin = get_origin(field.type)
        if origin in (Union, UnionType):
            return self._by_shape([field_of(each) for each in get_args(field.type)])
        if origin is dict:
            values = self.schema(field_of(get_args(field.type)[1]))
            return before(_table, core_schema.dict_schema(values_schema=values))
        if _shape_of(field) is dict:
            return self._table_of(field.type)
        if field.words:
            return converted(lambda value: choose(_to_text(value), field.choices))
        if field.type is str:
            return converted(lambda value: sized(field, _to_text(value)))
        if not field.choices:
            raise TypeError(f"a file cannot hold {field.type}")
        return converted(partial(_to_choice, {str(each): each for each in field.choices}))

    def _by_shape(self, members: list[Field]) -> CoreSchema:
        """A table, a list or a single value is read as the member of that shape, or the first."""
        shapes = [_shape_of(each) for each in members]

        def branch(value: Any) -> str:
            shape = next((each for each in (dict, list) if isinstance(value, each)), None)
            shape = list if isinstance(value, tuple) else shape
            return f"{BRANCH}{shapes.index(shape) if shape in shapes else 0}"

        branches = {f"{BRANCH}{n}": self.schema(each) for n, each in enumerate(members)}
        return core_schema.tagged_union_schema(branches, branch)

    def _table_of(self, kind: Any) -> CoreSchema:
        fields, is_model = _fields(kind), is_dataclass(kind)
        required = {name for name, each in fields.items() if each.default is MISSING}
        keeps_null = required | {name for name in fields if is_model and fields[name].optional}

        def known_keys(value: Any) -> Keys:
            given = _table(value)
            if not given.keys() <= fields.keys():
                given = plain_keys(given, fields)
                if (unknown := next((key for key in given if key not in fields), None)) is not None:
                    advice = _advice(unknown, fields)
                    raise InputError(
                        Phrase("value_error.unknown_key", key=quoted(unknown), advice=advice)
                    )
            return {
                key: each for key, each in given.items() if each is not None or key in keeps_null
            }

        members = {
            name: core_schema.typed_dict_field(self.schema(each), required=name in required)
            for name, each in fields.items()
        }
        schema = before(known_keys, core_schema.typed_dict_schema(members))
        if not is_model:
            return schema
        return core_schema.no_info_after_validator_function(lambda keys: kind(**keys), schema)


def _shape_of(field: Field) -> type | None:
    if field.many:
        return list
    return dict if is_dataclass(field.type) or _fields(field.type) else None


def _advice(key: str, fields: dict[str, Field]) -> Message:
    """For an unknown key: the table that it belongs in, the nearest known key, or all of them."""
    for name, field in fields.items():
        if not (field.optional or field.many) and key in _fields(field.type):
            return Phrase("value_error.belongs_in", table=name)
    return suggestion(key, fields) or Phrase("value_error.keys_here", keys=", ".join(fields))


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


def to_int(value: Any, unit: str = "") -> int:
    if isinstance(value, str):
        return read_whole(value, unit)
    if not _to_float(value).is_integer():
        raise MisfitError(Phrase("value_error.not_whole", value=described(value)))
    return int(value)


def _to_float(value: Any, unit: str = "") -> float:
    if isinstance(value, str):
        return read_number(value, unit)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise MisfitError(Phrase("value_error.not_number", value=described(value)))
    with suppress(OverflowError):
        if math.isfinite(value):
            return float(value)
    raise MisfitError(Phrase("value_error.infinite", value=described(value)))


def _to_text(value: Any) -> str:
    """A whole number passes as text, so that `id = 3` means `id = "3"`."""
    if isinstance(value, int) and not isinstance(value, bool):
        return str(to_int(value))
    if not isinstance(value, str):
        raise MisfitError(Phrase("value_error.not_text", value=described(value)))
    if _SURROGATE.search(value):
        raise MisfitError(Phrase("value_error.half_character", value=described(value)))
    return unicodedata.normalize("NFC", value).replace("\xa0", " ").strip()


def _to_choice(choices: Mapping[str, Any], value: Any) -> Any:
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
    return choices[choice]


def _table(value: Any) -> dict[Any, Any]:
    if not isinstance(value, dict):
        raise MisfitError(Phrase("value_error.not_table", value=described(value)))
    return value
