"""What a program hands over is converted to the type that is annotated, or refused at once.

A word passes for its enum or its preset, a list or an array for a tuple, and numpy's numbers for
Python's. Text is never a number here, as it may be in a file, and a bool or a nan never is.
"""

import inspect
import operator
import os
import reprlib
import sys
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import suppress
from enum import StrEnum
from functools import cache, partial, wraps
from numbers import Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, ParamSpec, TypeVar, Union, cast, get_args, get_origin

from sandbox.model.errors import InputError, MisfitError

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Converter = Callable[[Any], Any]
# What a message calls a class whose own name would not help.
_NAMES = {
    "str": "text",
    "Mapping": "a dict",
    "Path": "a path",
    "PathLike": "a path",
    "Callable": "a function",
    "NamedRule": "a HouseRule object",
}


class Word(StrEnum):
    """An enum whose members equal their words, and which refuses any other word."""

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f"{cls.__name__} {_misfit(_listed(cls), value)}")


class Checked:
    """A dataclass whose fields are converted or refused. `_check` may then ask more of them."""

    __slots__ = ()

    def __post_init__(self) -> None:
        kind: type = type(self)
        for name, exact, convert in _fields(kind):
            value = getattr(self, name)
            # Coins are made in loops, so the right type costs no call. nan - nan is true.
            if type(value) is not exact or (exact is float and value - value):
                object.__setattr__(self, name, _converted(name, value, convert))
        self._check()

    def _check(self) -> None:
        pass


def checked(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Convert or refuse each annotated argument of the function."""
    parameters = inspect.signature(function).parameters
    converters = {name: _converter(each.annotation) for name, each in parameters.items()}
    places = [name for name, each in parameters.items() if each.kind is each.POSITIONAL_OR_KEYWORD]

    @wraps(function)
    def checking(*args: Any, **named: Any) -> _Result:
        given = [_converted(n, each, converters[n]) for n, each in zip(places, args, strict=False)]
        for name in named.keys() & converters.keys():
            named[name] = _converted(name, named[name], converters[name])
        return function(*given, *args[len(places) :], **named)

    return checking


def _converted(name: str, value: Any, convert: _Converter) -> Any:
    try:
        return convert(value)
    except MisfitError as error:
        raise InputError(f"{name} {error}") from None


@cache
def _fields(kind: type) -> list[tuple[str, Any, _Converter]]:
    return [(name, hint, _converter(hint)) for name, hint in kind.__annotations__.items()]


def _converter(hint: Any) -> _Converter:
    origin, parts = get_origin(hint), get_args(hint)
    if hint in (Any, inspect.Parameter.empty) or getattr(hint, "_is_protocol", False):
        return lambda value: value
    if origin is Annotated:  # with a dict of the words that stand for values
        convert, words = _converter(parts[0]), parts[1]
        return lambda value: convert(words.get(value, value) if isinstance(value, str) else value)
    if origin in (Union, UnionType):
        members = [each for each in parts if each is not NoneType]
        return partial(_either, parts, [_converter(each) for each in members])
    if origin is Literal or (origin is None and issubclass(hint, Word)):
        return partial(_word, {str(each): each for each in parts or hint})
    if origin is tuple and parts[-1] is not ...:
        return partial(_fixed, [_converter(each) for each in parts])
    if origin is not None and origin is not Mapping and issubclass(origin, Iterable):
        return partial(
            _each, origin if origin is frozenset else tuple, parts[0], _converter(parts[0])
        )
    return _SCALARS.get(hint) or partial(_instance, origin or hint)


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


def _plain(value: Any) -> Any:
    """Python's own form of one of numpy's numbers or arrays."""
    return value.tolist() if hasattr(type(value), "tolist") else value


def _float(value: Any) -> float:
    number = value if type(value) is float else _plain(value)
    if type(number) not in (float, int):
        if isinstance(number, bool) or not isinstance(number, Real):
            raise _misfit("a number", value)
        number = float(number)
    if not abs(number) <= sys.float_info.max:
        raise _misfit("a finite number", value)
    return cast(float, number)


def _int(value: Any) -> int:
    number = value if type(value) is int else _float(value)
    if number != int(number):
        raise _misfit("a whole number", value)
    return int(number)


def _bool(value: Any) -> bool:
    if not isinstance(_plain(value), int) or value not in (0, 1):
        raise _misfit("True or False", value)
    return bool(value)


_SCALARS: dict[Any, _Converter] = {
    float: _float,
    int: _int,
    bool: _bool,
    str: lambda value: str(_instance(str, value)),
    Path: lambda value: Path(_instance(os.PathLike, value)),
}


def _word(words: dict[str, Any], value: Any) -> Any:
    if not isinstance(value, str) or value not in words:
        raise _misfit(_listed(words), value)
    return words[value]


def _instance(kind: Any, value: Any) -> Any:
    """A class whose method `named` gives its presets may be given by the name of one."""
    if isinstance(value, kind):
        return value
    if isinstance(value, str) and hasattr(kind, "named"):
        return _word(kind.named(), value)
    raise _misfit(_a(kind), value)


def _either(kinds: tuple[Any, ...], converters: list[_Converter], value: Any) -> Any:
    if value is None and NoneType in kinds:
        return None
    if len(converters) == 1:
        return converters[0](value)
    for convert in converters:
        with suppress(MisfitError):
            return convert(value)
    raise _misfit(_or(_wanted(each) for each in kinds if each is not NoneType), value)


def _items(value: Any, *, ordered: bool) -> tuple[Any, ...]:
    if type(value) is tuple:
        return value
    items = _plain(value)
    unfit = str | bytes | Mapping | Set if ordered else str | bytes | Mapping
    if not isinstance(items, Iterable) or isinstance(items, unfit):
        raise _misfit("a list", value)
    return tuple(items)


def _fixed(converters: list[_Converter], value: Any) -> tuple[Any, ...]:
    items = _items(value, ordered=True)
    if len(items) != len(converters):
        raise _misfit(_numbers(len(converters)), value)
    return tuple(map(operator.call, converters, items))


def _each(container: type, kind: Any, convert: _Converter, value: Any) -> Any:
    as_given: bool = type(value) is container
    if as_given and kind is not float and {kind}.issuperset(map(type, value)):
        return value
    items = _items(value, ordered=container is tuple and kind is not str)  # ids may be a set
    converted = []
    for number, item in enumerate(items, 1):
        try:
            converted.append(convert(item))
        except MisfitError as error:
            raise MisfitError(f"entry {number} {error}") from None
    return container(converted)
