"""Typed records for kernels: a class's annotations give the layout, and mypy checks the fields.

A record goes from kernel to kernel as a bare pointer, so using one neither allocates nor counts
references. A field is a number, a bool, another `Struct`, or `Annotated[Array, element, shape]`.
"""

from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple, Protocol, Self, TypeVar, cast, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_Struct_co = TypeVar("_Struct_co", bound="Struct", covariant=True)


class Records(Protocol[_Struct_co]):
    """An array of records as a kernel uses it, so that mypy knows what each element is."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> _Struct_co: ...


class Struct:
    """A subclass only describes a layout. Its records are made by `new` and `array`."""

    @classmethod
    def new(cls) -> Self:
        """One record of zeros, whose fields are attributes in Python as they are in a kernel."""
        return cast(Self, _with_views(cls.array(1)))

    @classmethod
    def array(cls, count: int) -> Array:
        """`count` records of zeros. Memory is taken up only as they are written."""
        return np.zeros(count, dtype_of(cls))  # type: ignore[arg-type]  # a class is hashable


@cache
def dtype_of(struct: type[Struct]) -> np.dtype[Any]:
    fields: list[tuple[Any, ...]] = []
    for name, hint in get_type_hints(struct, include_extras=True).items():
        element, *shape = get_args(hint)[1:] or (hint,)
        fields.append((name, dtype_of(element) if issubclass(element, Struct) else element, *shape))
    # np.record would also show the fields as attributes, but takes ten times as long to reach one.
    layout = np.dtype(fields, align=True)
    members = {name: _reader(name, layout[name]) for name, *_ in fields}
    # numba finds a record's memory through `data`. numpy's own would first spell out the whole
    # layout as text, which for a large record is most of the time of a call.
    members["data"] = property(lambda record: record)
    record = type(struct.__name__, (np.void,), {**members, "__setattr__": np.void.__setitem__})
    return np.dtype((record, layout))


def _with_views(one: Array) -> Any:
    """The array's one record, which keeps a view of each array and record in it.

    Making those views is much of the time of a kernel in plain Python. They are taken from the
    array, since a view of the record would hold it, and numpy's cycles are never collected.
    """
    record = one[0]
    for name in one.dtype.names or ():
        part = one[name]
        if part.ndim > 1 or part.dtype.names:
            vars(record)[name] = part[0] if part.ndim > 1 else _with_views(part)
    return record


class _View(NamedTuple):
    """Reads a field that is an array or a record. Unlike a property, it yields to a kept view."""

    name: str

    def __get__(self, record: Any, owner: type) -> Any:
        return self if record is None else record[self.name]


def _reader(name: str, kind: np.dtype[Any]) -> object:
    """A narrow number is read as a wide one, since numba widens it before any arithmetic."""
    if kind.kind == "V":
        return _View(name)
    if kind.kind in "if" and kind.itemsize < 8:
        widen = int if kind.kind == "i" else float
        return property(lambda record: widen(record[name]))
    return property(itemgetter(name))
