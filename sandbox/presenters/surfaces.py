"""Tuning a surface with sliders, measuring one with a protractor and a ruler, and naming it."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, count
from typing import Any, NamedTuple

from msgspec import Struct

from sandbox.files.language import Language
from sandbox.measure.surfaces import (
    measured_surface,
    restitution_from_ruler,
    set_by_hand,
    static_friction_from_tilt,
    with_earlier_measurements,
)
from sandbox.model.errors import InputError, MisfitError
from sandbox.model.numbers import read_number
from sandbox.model.phrase import Phrase
from sandbox.model.schema import fields_of
from sandbox.model.table import Surface
from sandbox.presenters.forms import (
    FormField,
    FormPresenter,
    FormSlider,
    slider_for,
    worded_options,
)
from sandbox.presenters.seating import RefusedError

_NOT_TUNED = ("name", "look", "standing", "source")
# The model allows frictions far past any table's, which would crowd the useful ones together.
_SLIDERS = {
    "friction": FormSlider(0.01, 1.0, 0.01, 2),
    "static_friction": FormSlider(0.01, 1.2, 0.01, 2),
    "coin_friction": FormSlider(0.0, 1.0, 0.01, 2),
}


def tuned(surface: Surface, **figures: Any) -> Surface:
    """Return `surface` with these figures set by hand. One that is None stays as it is.

    Static friction follows sliding friction, and can never be the smaller.
    """
    changed = surface
    for key, value in figures.items():
        if value is None:
            continue
        if key == "friction":
            changed = changed.with_friction(value)
        elif key == "static_friction":
            changed = replace(changed, static_friction=value, friction=min(value, changed.friction))
        else:
            changed = replace(changed, **{key: value})
    return surface if changed == surface else set_by_hand(surface, changed)


class TuningForm(FormPresenter):
    """A slider for each number of `Surface`, then its choices, with the phrases "tuning.KEY"."""

    def __init__(
        self, surface: Callable[[], Surface], resurface: Callable[[Surface], object]
    ) -> None:
        self._surface, self._resurface = surface, resurface

    def standing(self, say: Language) -> str:
        """Return the surface's name, with how far its figures can be trusted."""
        surface = self._surface()
        preset = Surface.named().get(surface.name)
        standing = "tuned" if preset not in (None, surface) else surface.standing
        name = say(f"surface.{surface.name}") if preset else surface.name
        return say(f"standing.{standing}", name=name)

    def renamed(self, say: Language, name: str, saved: Mapping[str, Surface]) -> Surface:
        """Return the surface to save under `name`, or under a free name like it.

        Saving a surface again under its own name updates it, and keeps what was measured for it.
        """
        surface = self._surface()
        if name.casefold() in Surface.named():
            name = say("tuning.my", name=name)
        if name != surface.name:
            spares = (f"{name} {number}" for number in count(2))
            name = next(each for each in chain([name], spares) if each not in saved)
        surface = replace(surface, name=name)
        if name in saved:
            return with_earlier_measurements(surface, saved[name], newer=True)
        return surface

    def _fields(self, say: Language) -> list[FormField]:
        surface, fields = self._surface(), []
        for key, declared in fields_of(Surface).items():
            if key not in _NOT_TUNED:
                options = worded_options(say, "tuning", declared.choices)
                numeric = declared.type in (int, float)
                slider = (_SLIDERS.get(key) or slider_for(declared)) if numeric else None
                label, value = say(f"tuning.{key}"), getattr(surface, key)
                fields.append(FormField(key, label, value, options, slider))
        return sorted(fields, key=lambda field: field.slider is None)

    def _set(self, key: str, value: Any) -> None:
        surface = self._surface()
        if (changed := tuned(surface, **{key: value})) != surface:
            self._resurface(changed)


class _Test(NamedTuple):
    figure: str  # the field of `Surface` that it measures
    law: Callable[..., float]
    keys: tuple[str, ...]  # the fields that hold the law's arguments


_TESTS = {
    "tilt": _Test("static_friction", static_friction_from_tilt, ("degrees",)),
    "ruler": _Test("restitution", restitution_from_ruler, ("striker", "target")),
}
# For each field: the unit of a bare number, and the most that it could mean.
_UNITS = {"degrees": ("deg", 90.0), "striker": ("mm", math.inf), "target": ("mm", math.inf)}


class HandTestView(Struct, frozen=True):
    """`result` is empty until the fields give the `figure`. `fault` says why they give none."""

    title: str
    instructions: str
    fields: list[FormField]
    figure: str
    result: str
    fault: str


class MeasuringView(Struct, frozen=True):
    tests: list[HandTestView]
    can_use: bool


class MeasuringForm(FormPresenter):
    """The tilt test and the ruler test. Either may be left empty."""

    def __init__(self) -> None:
        self._typed = dict.fromkeys(_UNITS, "")

    def view(self, say: Language) -> MeasuringView:
        fields, tests = self.fields(say), []
        for name, test in _TESTS.items():
            result, fault = self._result(name), self._fault(name)
            tests.append(
                HandTestView(
                    title=say(f"measure.{name}_title"),
                    instructions=say(f"measure.{name}"),
                    fields=[fields[key] for key in test.keys],
                    figure=say(f"tuning.{test.figure}"),
                    result="" if result is None else say.number(result, 2),
                    fault=say.message(fault) if fault else "",
                )
            )
        can_use = any(each.result for each in tests) and not any(each.fault for each in tests)
        return MeasuringView(tests, can_use)

    def surface(self, say: Language, base: Surface) -> Surface:
        """Return `base` with what was measured."""
        if not self.view(say).can_use:
            raise RefusedError("not_allowed")
        tilt, ruler = self._result("tilt"), self._result("ruler")
        return measured_surface(base, say("measure.name"), static_friction=tilt, restitution=ruler)

    def _fields(self, say: Language) -> Iterator[FormField]:
        return (FormField(key, say(f"measure.{key}"), text) for key, text in self._typed.items())

    def _set(self, key: str, value: Any) -> None:
        self._typed[key] = value

    def _number(self, key: str) -> float:
        unit, most = _UNITS[key]
        return read_number(self._typed[key], unit, most=most)

    def _result(self, test: str) -> float | None:
        try:
            return _TESTS[test].law(*map(self._number, _TESTS[test].keys))
        except (InputError, MisfitError):
            return None

    def _fault(self, test: str) -> Phrase | None:
        """Return why this test gives no figure, or None if it does or a field is still empty."""
        keys = _TESTS[test].keys
        filled = [key for key in keys if self._typed[key].strip()]
        for key in filled:
            try:
                self._number(key)
            except MisfitError as error:
                return Phrase("error.misfit", place=Phrase(f"measure.{key}"), fault=error.message)
        wrong = len(filled) == len(keys) and self._result(test) is None
        return Phrase(f"measure.{test}_wrong") if wrong else None
