"""Tuning a surface with sliders, measuring one with a protractor and a ruler, and naming it."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, count
from typing import Any, NamedTuple

from msgspec import Struct

from sandbox.files.language import Language
from sandbox.measure.surfaces import (
    friction_from_distances,
    measured_surface,
    restitution_from_ruler,
    set_by_hand,
    static_friction_from_tilt,
    with_earlier_measurements,
)
from sandbox.model import limits
from sandbox.model.errors import InputError, MisfitError
from sandbox.model.numbers import read_number
from sandbox.model.phrase import Phrase
from sandbox.model.schema import fields_of
from sandbox.model.table import FIGURES, Surface, preset_surfaces
from sandbox.presenters.forms import (
    MORE,
    FormField,
    FormOption,
    FormPresenter,
    FormSlider,
    note_on,
    slider_for,
    worded_options,
)
from sandbox.presenters.seating import RefusedError

_NOT_TUNED = ("name", "look", "standing", "source")
_EXPERT = ("coin_friction", "contact")
_ANY_FRICTION = 0.0, limits.MAX_FRICTION
# The model allows frictions far past any table's, which would crowd the useful ones together.
SLIDERS = {
    "friction": FormSlider(0.01, 1.0, 0.01, 2, limits=_ANY_FRICTION),
    "static_friction": FormSlider(0.01, 1.2, 0.01, 2, limits=_ANY_FRICTION),
    "coin_friction": FormSlider(0.0, 1.0, 0.01, 2, limits=_ANY_FRICTION),
}


def surface_name(say: Language, surface: Surface) -> str:
    return say(f"surface.{surface.name}") if surface.name in Surface.named() else surface.name


def _is_tuned(surface: Surface) -> bool:
    """Whether it bears a preset's name without its figures."""
    preset = Surface.named().get(surface.name, surface)
    return any(getattr(preset, key) != getattr(surface, key) for key in FIGURES)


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
    """The presets, a slider for each number of `Surface`, then its choices.

    A preset counts as chosen only while its figures are unchanged. The phrases are "tuning.KEY".
    """

    def __init__(
        self, surface: Callable[[], Surface], resurface: Callable[[Surface], object]
    ) -> None:
        self._surface, self._resurface = surface, resurface

    def standing(self, say: Language) -> str:
        """Return the surface's name, with how far its figures can be trusted."""
        surface = self._surface()
        standing = "tuned" if _is_tuned(surface) else surface.standing
        return say(f"standing.{standing}", name=surface_name(say, surface))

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
                slider = (SLIDERS.get(key) or slider_for(declared)) if numeric else None
                label, value = say(f"tuning.{key}"), getattr(surface, key)
                note, page = note_on(say, f"tuning.{key}"), MORE if key in _EXPERT else ""
                fields.append(FormField(key, label, value, options, slider, note, page=page))
        presets = preset_surfaces()
        chosen = surface.name if surface.name in presets and not _is_tuned(surface) else None
        options = worded_options(say, "surface", presets)
        preset = FormField("surface", say("new.surface"), chosen, options, note=self.standing(say))
        return [preset, *sorted(fields, key=lambda field: field.slider is None)]

    def _set(self, key: str, value: Any) -> None:
        surface = self._surface()
        changed = preset_surfaces()[value] if key == "surface" else tuned(surface, **{key: value})
        if changed != surface:
            self._resurface(changed)


class _Test(NamedTuple):
    figure: str  # the field of `Surface` that it measures
    law: Callable[..., float]
    keys: tuple[str, ...]  # the fields that hold the law's arguments


_TESTS = {
    "slide": _Test("friction", friction_from_distances, ("known", "on_known", "on_mine")),
    "tilt": _Test("static_friction", static_friction_from_tilt, ("degrees",)),
    "ruler": _Test("restitution", restitution_from_ruler, ("striker", "target")),
}
# For each field: the unit of a bare number, and the most that it could mean.
_UNITS = {
    "degrees": ("deg", 90.0),
    **dict.fromkeys(("on_known", "on_mine", "striker", "target"), ("mm", math.inf)),
}


class HandTestView(Struct, frozen=True):
    """`result` is empty until the fields give the `figure`. `fault` says why they give none."""

    name: str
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
    """The test by distances, the tilt test and the ruler test. Any may be left empty.

    `saved` holds the user's surfaces, which may serve as the known one, as the presets may.
    """

    def __init__(self, saved: Mapping[str, Surface] | None = None) -> None:
        self._surfaces, self._known = {**preset_surfaces(), **(saved or {})}, "paper"
        self._typed = dict.fromkeys(_UNITS, "")

    def view(self, say: Language) -> MeasuringView:
        fields, tests = self.fields(say), []
        for name, test in _TESTS.items():
            result, fault = self._result(name), self._fault(name)
            tests.append(
                HandTestView(
                    name=name,
                    title=say(f"measure.{name}_title"),
                    instructions=say(f"measure.{name}"),
                    fields=[fields[key] for key in test.keys],
                    figure=say(f"tuning.{test.figure}"),
                    result=""
                    if result is None
                    else say.number(result, 3 if name == "slide" else 2),
                    fault=say.message(fault) if fault else "",
                )
            )
        can_use = any(each.result for each in tests) and not any(each.fault for each in tests)
        return MeasuringView(tests, can_use)

    def surface(self, say: Language, base: Surface) -> Surface:
        """Return `base` with what was measured."""
        if not self.view(say).can_use:
            raise RefusedError("not_allowed")
        figures: dict[str, Any] = {test.figure: self._result(name) for name, test in _TESTS.items()}
        known = self._surfaces[self._known]
        return measured_surface(base, say("measure.name"), beside=known, **figures)

    def _fields(self, say: Language) -> Iterator[FormField]:
        options = [
            FormOption(name, f"{surface_name(say, each)} · µ {say.figure(round(each.friction, 3))}")
            for name, each in self._surfaces.items()
        ]
        known = self._surfaces[self._known]
        note = say(f"standing.{known.standing}", name=surface_name(say, known))
        yield FormField("known", say("measure.known"), self._known, options, note=note)
        for key, text in self._typed.items():
            yield FormField(key, say(f"measure.{key}"), text)

    def _set(self, key: str, value: Any) -> None:
        if key == "known":
            self._known = value
        else:
            self._typed[key] = value

    def _argument(self, key: str) -> float | Surface:
        if key == "known":
            return self._surfaces[self._known]
        unit, most = _UNITS[key]
        return read_number(self._typed[key], unit, most=most)

    def _result(self, test: str) -> float | None:
        try:
            return _TESTS[test].law(*map(self._argument, _TESTS[test].keys))
        except (InputError, MisfitError):
            return None

    def _fault(self, test: str) -> Phrase | None:
        """Return why this test gives no figure, or None if it does or a field is still empty."""
        keys = [key for key in _TESTS[test].keys if key in self._typed]
        filled = [key for key in keys if self._typed[key].strip()]
        for key in filled:
            try:
                self._argument(key)
            except MisfitError as error:
                return Phrase("error.misfit", place=Phrase(f"measure.{key}"), fault=error.message)
        wrong = len(filled) == len(keys) and self._result(test) is None
        return Phrase(f"measure.{test}_wrong") if wrong else None
