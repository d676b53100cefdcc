"""Making frozen models from values that are right already, where checking would cost the most.

A frozen dataclass sets each field through a slow call. A *draft* is an object of a subclass that
sets them as any object does, and becomes the real model when its `__class__` is set to that.
"""

from collections.abc import Callable
from dataclasses import fields, make_dataclass
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

_Model = TypeVar("_Model")


@cache
def draft_of(model: Any) -> Any:
    """Return the class of a model's drafts, which begin with no field set."""
    plain = {name: getattr(object, name) for name in ("__init__", "__setattr__", "__delattr__")}
    return type(f"{model.__name__}Draft", (model,), {"__slots__": (), **plain})


@cache
def _parts(model: Any) -> tuple[Any, Callable[..., None], Callable[[Any], tuple[Any, ...]]]:
    """The class of drafts, a function that sets all their fields, and one that gets them all."""
    names = [each.name for each in fields(model)]
    twin: Any = make_dataclass(model.__name__, names, repr=False, eq=False)
    return draft_of(model), twin.__init__, attrgetter(*names)


def unchecked_replace(original: _Model, **changes: Any) -> _Model:
    """Return `dataclasses.replace(original, **changes)`, given changes in their exact form."""
    model = original.__class__
    draft, fill, values_of = _parts(model)  # type: ignore[arg-type]
    made: _Model = draft()
    fill(made, *values_of(original))
    for name in changes:
        setattr(made, name, changes[name])
    made.__class__ = model
    return made
