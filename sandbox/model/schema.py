"""The one schema: a key is declared once, as a field of a model.

    diameter: Annotated[Length, Limits(5, 200)] = 20.0

`fields_of` reads such declarations, for forms and writers. A `Dialect` turns them into validators
of pydantic-core. The dialect here is for a program's arguments: a word passes for its enum or its
preset, a list or an array for a tuple, and numpy's numbers for Python's. Text is never a number,
and nor is a bool or a nan. The dialect of files, in `files/keys.py`, forgives more.
"""

import inspect
import math
import operator
import os
import reprlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Set
from dataclasses import MISSING, dataclass, fields, replace
from enum import StrEnum
from functools import cache, partial, reduce, wraps
from itertools import pairwise
from numbers import Real
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    ParamSpec,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from pydantic_core import CoreSchema, SchemaValidator, ValidationError, core_schema

from sandbox.model.errors import InputError, MisfitError
from sandbox.model.limits import outside
from sandbox.model.phrase import Message, Phrase, placed

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


# Declaring a field


class Limits(NamedTuple):
    """The range of a number, or of the length of a text or a list."""

    least: float = -math.inf
    most: float = math.inf


class Unit(NamedTuple):
    """A file may give the number as text in any unit of this kind, such as "60 cm"."""

    unit: str


class OneOf(NamedTuple):
    """The words that a file or a form may give for a text, asked for when they are needed."""

    words: Callable[[], Collection[str]]


class Unlimited(NamedTuple):
    """None means no limit, which people write as "unlimited"."""

    unlimited: bool = True


UNLIMITED = "unlimited"
Limit = Annotated[int | None, Unlimited()]
Length = Annotated[float, Unit("mm")]
Speed = Annotated[float, Unit("mm/s")]
Spin = Annotated[float, Unit("rad/s")]
Mass = Annotated[float, Unit("g")]
Degrees = Annotated[float, Unit("deg")]
Factor = Annotated[float, Unit("x")]
Rate = Annotated[float, Unit("fps")]
Share = Annotated[float, Limits(0, 1)]


class Word(StrEnum):
    """An enum whose members equal their words, and which refuses any other word."""

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f"{cls.__name__} {_misfit(_listed(cls), value)}")


# Reading a declaration


@dataclass(frozen=True)
class Field:
    """All that is declared of a key. A field that holds a list has the `type` of its `entry`."""

    name: str
    type: Any
    default: Any = MISSING
    least: float = -math.inf
    most: float = math.inf
    unit: str = ""
    optional: bool = False
    unlimited: bool = False
    words: Callable[[], Collection[str]] | None = None
    entry: "Field | None" = None
    container: Any = tuple

    @property
    def many(self) -> bool:
        return self.entry is not None

    @property
    def choices(self) -> tuple[str, ...]:
        """Empty unless the field takes only certain words."""
        if self.entry:
            return self.entry.choices
        if self.words:
            return tuple(self.words())
        if get_origin(self.type) is Literal:
            return get_args(self.type)
        is_word = inspect.isclass(self.type) and issubclass(self.type, Word)
        return tuple(self.type) if is_word else ()


@cache
def fields_of(model: Any) -> dict[str, Field]:
    """The fields of a dataclass, by name and in their order."""
    hints = get_type_hints(model, include_extras=True)
    return {
        each.name: field_of(
            hints[each.name],
            each.name,
            each.default if each.default_factory is MISSING else each.default_factory(),
        )
        for each in fields(model)
    }


def field_of(hint: Any, name: str = "", default: Any = MISSING) -> Field:
    """What one annotation declares."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        marks = {key: each for mark in parts[1:] for key, each in mark._asdict().items()}
        return replace(field_of(parts[0], name, default), **marks)
    if origin in (Union, UnionType) and NoneType in parts:
        others = reduce(operator.or_, (each for each in parts if each is not NoneType))
        return replace(field_of(others, name, default), optional=True)
    iterable = inspect.isclass(origin) and issubclass(origin, Iterable)
    if iterable and not issubclass(origin, Mapping) and (origin is not tuple or ... in parts):
        entry = field_of(parts[0])
        container = frozenset if origin is frozenset else tuple
        return Field(name, entry.type, default, entry=entry, container=container)
    return Field(name, hint, default)


# Validating


class Dialect(ABC):
    """The forms in which values may come. The shapes and limits are the same in every dialect.

    Each method returns the value in its exact form, or raises MisfitError. A number or a bool
    that is exact already is passed by pydantic-core alone.
    """

    @abstractmethod
    def number(self, field: Field, value: Any) -> float:
        """An int or a float, as the field has it."""

    @abstractmethod
    def flag(self, value: Any) -> bool: ...

    @abstractmethod
    def entries(self, field: Field, value: Any) -> Collection[Any]: ...

    @abstractmethod
    def parts(self, count: int, value: Any) -> Collection[Any]:
        """Those of a tuple of fixed length, such as a point."""

    @abstractmethod
    def is_unlimited(self, value: Any) -> bool: ...

    @abstractmethod
    def other(self, field: Field) -> CoreSchema:
        """The schema of a text, a word, a model or a union."""

    def schema(self, field: Field) -> CoreSchema:
        schema = self._unless_none(field)
        if field.optional:
            schema = core_schema.nullable_schema(schema)
        if field.unlimited:
            schema = before(lambda value: None if self.is_unlimited(value) else value, schema)
        return schema

    def _unless_none(self, field: Field) -> CoreSchema:
        if field.entry:
            entry = self.schema(field.entry)
            return before(
                lambda value: sized(field, self.entries(field, value)),
                core_schema.frozenset_schema(entry, fail_fast=True)
                if field.container is frozenset
                else core_schema.tuple_schema([entry], variadic_item_index=0, fail_fast=True),
            )
        if get_origin(field.type) is tuple:
            parts = [self.schema(field_of(each)) for each in get_args(field.type)]
            return before(partial(self.parts, len(parts)), core_schema.tuple_schema(parts))
        if field.type is bool:
            return exact_or(core_schema.bool_schema(strict=True), self.flag)
        if field.type in (int, float):
            return exact_or(_exact_number(field), partial(self._number_within, field))
        return core_schema.any_schema() if field.type is Any else self.other(field)

    def _number_within(self, field: Field, value: Any) -> float:
        number = self.number(field, value)
        if not field.least <= number <= field.most:
            shown = value if type(value) is int else number
            raise MisfitError(outside(shown, field.least, field.most, field.unit))
        return number


BRANCH = "\0branch "
"""Starts the label of a union's branch, which pydantic-core lists among the places of an error."""
_EXACT = f"{BRANCH}exact"
before = core_schema.no_info_before_validator_function
converted = core_schema.no_info_plain_validator_function


def exact_or(exact: CoreSchema, convert: Callable[[Any], Any]) -> CoreSchema:
    """Take a value that fits `exact` as it is, and hand any other to `convert`."""
    branches = [(exact, _EXACT), (converted(convert), BRANCH)]
    return core_schema.union_schema([*branches], mode="left_to_right")


def _exact_number(field: Field) -> CoreSchema:
    if field.type is int:
        least, most = int(max(field.least, -sys.maxsize)), int(min(field.most, sys.maxsize))
        return core_schema.int_schema(ge=least, le=most, strict=True)
    within = core_schema.float_schema(
        ge=field.least, le=field.most, allow_inf_nan=False, strict=True
    )
    # Alone, even a strict float takes whatever has __float__, as numpy's bool does.
    return core_schema.chain_schema([core_schema.is_instance_schema((float, int)), within])


def sized(field: Field, value: Any) -> Any:
    """The text or list, if its length is within the field's limits."""
    if field.least <= len(value) <= field.most:
        return value
    things = Phrase("value_error.entries" if field.entry else "value_error.characters")
    if len(value) > field.most:
        raise MisfitError(
            Phrase("value_error.too_many", count=len(value), things=things, most=field.most)
        )
    raise MisfitError(
        Phrase("value_error.too_few", least=field.least, things=things)
        if field.least > 1
        else Phrase("value_error.empty")
    )


def first_fault(error: ValidationError) -> tuple[list[str | int], InputError | MisfitError]:
    """The keys and indexes that lead to the first fault, and the fault."""
    found = next(each for each in error.errors(include_url=False) if _EXACT not in each["loc"])
    path = [step for step in found["loc"] if not str(step).startswith(BRANCH)]
    if found["type"] == "missing":
        return path[:-1], InputError(Phrase("value_error.missing_key", key=path[-1]))
    fault = found.get("ctx", {}).get("error")
    if not isinstance(fault, InputError | MisfitError):
        raise error
    return path, fault


def refusal(places: Iterable[Message | int], fault: InputError | MisfitError) -> InputError:
    """The fault after the names of its places, the outermost first. A number is a list's index."""
    names: list[Message] = []
    for outer, place in pairwise(["", *places]):
        if not isinstance(place, int):
            names.append(place)
        elif not isinstance(outer, int):  # the parts of a point are not counted
            names.append(Phrase("error_place.entry", which=place + 1))
    message = fault.message
    if names and isinstance(fault, MisfitError):
        message = Phrase("error.misfit", place=names.pop(), fault=message)
    for name in reversed(names):
        message = placed(name, message)
    return InputError(message)


# A program's arguments


class Checked:
    """A dataclass whose fields are converted or refused. `_check` may then ask more of them."""

    __slots__ = ()

    def __post_init__(self) -> None:
        model: type = type(self)
        names, values_of, validate = _model_validator(model)
        given = values_of(self)
        try:
            exact = validate(given)
        except ValidationError as error:
            (index, *path), fault = first_fault(error)
            raise refusal([names[int(index)], *path], fault) from None
        if any(map(operator.is_not, given, exact)):
            for name, old, new in zip(names, given, exact, strict=True):
                if old is not new:
                    object.__setattr__(self, name, new)
        self._check()

    def _check(self) -> None:
        pass


def checked(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Convert or refuse each annotated argument of the function."""
    parameters = inspect.signature(function).parameters
    places = [name for name, each in parameters.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
    validators = {
        name: SchemaValidator(_ARGUMENTS.schema(field_of(each.annotation))).validate_python
        for name, each in parameters.items()
        if each.annotation is not each.empty
    }

    def exact(name: str, value: Any) -> Any:
        try:
            return validators[name](value) if name in validators else value
        except ValidationError as error:
            path, fault = first_fault(error)
            raise refusal([name, *path], fault) from None

    @wraps(function)
    def checking(*args: Any, **named: Any) -> _Result:
        named = {name: exact(name, each) for name, each in named.items()}
        return function(*map(exact, places, args), *args[len(places) :], **named)

    return checking


@cache
def _model_validator(model: type) -> tuple[tuple[str, ...], Callable[..., Any], Callable[..., Any]]:
    """The names of the fields, a function that gets their values, and one that validates those."""
    declared = fields_of(model)
    schema = core_schema.tuple_schema([_ARGUMENTS.schema(each) for each in declared.values()])
    get = operator.attrgetter(*declared)
    values_of = get if len(declared) > 1 else lambda made: (get(made),)
    return tuple(declared), values_of, SchemaValidator(schema).validate_python


class _ArgumentDialect(Dialect):
    def number(self, field: Field, value: Any) -> float:
        number = _plain(value)
        if isinstance(number, bool) or not issubclass(type(number), Real):
            raise _misfit("a number", value)
        if field.type is int and isinstance(number, int):
            return number
        if not abs(number) <= sys.float_info.max:
            raise _misfit("a finite number", value)
        if field.type is int and not float(number).is_integer():
            raise _misfit("a whole number", value)
        return int(float(number)) if field.type is int else float(number)

    def flag(self, value: Any) -> bool:
        if not isinstance(_plain(value), int) or value not in (0, 1):
            raise _misfit("True or False", value)
        return bool(value)

    def entries(self, field: Field, value: Any) -> Collection[Any]:
        if type(value) is field.container:
            return value  # type: ignore[no-any-return]
        return _items(value, ordered=field.container is tuple and field.type is not str)

    def parts(self, count: int, value: Any) -> Collection[Any]:
        items = value if type(value) is tuple else _items(value, ordered=True)
        if len(items) != count:
            raise _misfit(_numbers(count), value)
        return items

    def is_unlimited(self, value: Any) -> bool:
        return isinstance(value, str) and value == UNLIMITED

    def other(self, field: Field) -> CoreSchema:
        kind = get_origin(field.type) or field.type
        if kind in (Union, UnionType):
            members = get_args(field.type)
            if field.unlimited:
                return self._number_or_list(*map(field_of, members))
            branches = [(self.schema(field_of(each)), _EXACT) for each in members]
            either = core_schema.union_schema([*branches], mode="left_to_right")
            return exact_or(either, partial(_refuse, _or(map(_wanted, members))))
        if getattr(kind, "_is_protocol", False):
            return core_schema.any_schema()
        if kind is Literal:
            return converted(partial(_word, {each: each for each in field.choices}))
        if kind is str:
            return exact_or(core_schema.str_schema(strict=True), partial(_refuse, "text"))
        return exact_or(core_schema.is_instance_schema(kind), partial(_instance, kind))

    def _number_or_list(self, number: Field, numbers: Field) -> CoreSchema:
        """The value's shape says which is meant, so that a refusal can name that one's limits."""

        def branch(value: Any) -> str:
            listed = isinstance(_plain(value), Iterable) and not isinstance(value, str)
            return f"{BRANCH}{listed}"

        branches = {f"{BRANCH}{each.many}": self.schema(each) for each in (number, numbers)}
        return core_schema.tagged_union_schema(branches, branch)


_ARGUMENTS = _ArgumentDialect()
# What a message calls a class whose own name would not help.
_NAMES = {
    "str": "text",
    "Mapping": "a dict",
    "Path": "a path",
    "Callable": "a function",
    "NamedRule": "a HouseRule object",
}


def _plain(value: Any) -> Any:
    """Python's own form of one of numpy's numbers or arrays."""
    return value.tolist() if hasattr(type(value), "tolist") else value


def _items(value: Any, *, ordered: bool) -> tuple[Any, ...]:
    items = _plain(value)
    unfit = str | bytes | Mapping | Set if ordered else str | bytes | Mapping
    if not isinstance(items, Iterable) or isinstance(items, unfit):
        raise _misfit("a list", value)
    return tuple(items)


def _instance(kind: Any, value: Any) -> Any:
    """What stands for one: an enum's word, or the name of a preset that `kind.named` gives."""
    if issubclass(kind, Word):
        return _word({each.value: each for each in kind}, value)
    if isinstance(value, str) and hasattr(kind, "named"):
        return _word(kind.named(), value)
    if kind is Path and isinstance(value, os.PathLike):
        return Path(value)
    raise _misfit(_a(kind), value)


def _word(words: dict[str, Any], value: Any) -> Any:
    if not isinstance(value, str) or value not in words:
        raise _misfit(_listed(words), value)
    return words[value]


def _refuse(wanted: str, value: Any) -> None:
    raise _misfit(wanted, value)


def _misfit(wanted: str, value: Any) -> MisfitError:
    shown = f"the class {value.__name__}" if isinstance(value, type) else reprlib.repr(value)
    return MisfitError(f"must be {wanted}, not {_a(type(value)) if '...' in shown else shown}")


def _a(kind: type) -> str:
    name = kind.__name__
    return _NAMES.get(name) or f"{'an' if name[0] in 'AEIOaeio' else 'a'} {name}"


def _wanted(hint: Any) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    return _numbers(len(parts)) if origin is tuple and ... not in parts else _a(origin or hint)


def _numbers(count: int) -> str:
    return f"a list of {count} numbers"


def _or(choices: Iterable[str]) -> str:
    *most, last = choices
    return f"{', '.join(most)} or {last}" if most else last


def _listed(words: Iterable[str]) -> str:
    return _or(f'"{word}"' for word in words)
