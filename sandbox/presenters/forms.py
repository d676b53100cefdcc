"""Forms: lists of fields that the window and the page each draw with their own controls."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sandbox.files.language import LANGUAGES, Language
from sandbox.files.settings import Settings
from sandbox.model.errors import InputError, MisfitError
from sandbox.model.numbers import SPELLINGS, read_number, read_whole
from sandbox.model.phrase import Phrase, phrases
from sandbox.model.schema import Field
from sandbox.presenters.seating import RefusedError

When = dict[str, list[Any]]
"""It holds while each of these fields has one of the listed values."""

MORE = "more"
"""The `page` of an expert's setting, which lies behind a button and has a note."""

_SLIDER_STEPS = 100  # at least, unless its numbers are whole


class FormOption(Struct, frozen=True):
    """While `when` does not hold it is not offered, and the nearest number stands in for it."""

    value: Any
    label: str
    note: str = ""
    when: When = {}


class FormSlider(Struct, frozen=True):
    """A figure that is typed may lie anywhere within `limits`, if those are wider."""

    least: float
    most: float
    step: float
    decimals: int
    unit: str = ""
    limits: tuple[float, float] | None = None

    @property
    def allowed(self) -> tuple[float, float]:
        return self.limits or (self.least, self.most)


class FormField(Struct, frozen=True):
    """A choice if it has `options`, or a `slider`, or else text or a switch as `value` is.

    It shows while `when` holds. A page is sent the value that it starts with, as "default".
    """

    key: str
    label: str
    value: Any = msgspec.field(name="default")
    options: list[FormOption] = []
    slider: FormSlider | None = None
    note: str = ""
    when: When = {}
    page: str = ""
    column: int = 0

    def accepts(self, value: Any) -> bool:
        if self.options:
            return any(value == option.value for option in self.options)
        if self.slider:
            least, most = self.slider.allowed
            return isinstance(value, int | float) and least <= value <= most
        return type(value) is type(self.value)

    def figure(self, say: Language) -> str:
        """A slider's number with its unit. One that was typed keeps up to two more decimals."""
        assert self.slider is not None
        fewest, value, unit = self.slider.decimals, self.value, self.slider.unit
        exact = (n for n in range(fewest, fewest + 3) if abs(round(value, n) - value) < 1e-9)
        number = say.number(value + 0, next(exact, fewest))
        return number + unit if unit == "°" else f"{number} {unit}".strip()

    def read(self, text: str) -> float:
        """The number that was typed for a slider, in any unit of its kind. Raises InputError."""
        assert self.slider is not None
        (least, most), unit = self.slider.allowed, self.slider.unit
        try:
            if isinstance(self.slider.step, int) and not unit:
                number: float = read_whole(text)
            else:
                number = read_number(text, SPELLINGS.get(unit, ""), most=max(most, -least))
            if not least <= number <= most:
                span = {"least": least, "most": most, "unit": unit and f" {unit}"}
                raise MisfitError(Phrase("value_error.out_of_range", value=text.strip(), **span))
        except MisfitError as error:
            misfit = Phrase("error.misfit", place=self.label, fault=error.message)
            raise InputError(misfit) from None
        return number


class FormPresenter(ABC):
    """A subclass lists its fields with their present values, and acts on a change."""

    def fields(self, say: Language) -> dict[str, FormField]:
        """Return the fields that show now, each with the options and the note that apply."""
        listed = list(self._fields(say))
        values = {field.key: field.value for field in listed}
        return {each.key: _as_shown(each, values) for each in listed if _holds(each.when, values)}

    def set_value(self, key: str, value: Any) -> None:
        """Change a field. A value that the form does not offer now is refused."""
        field = self.fields(Language("en")).get(key)
        if field is None or not field.accepts(value):
            raise RefusedError("not_allowed")
        self._set(key, value)

    @abstractmethod
    def _fields(self, say: Language) -> Iterable[FormField]: ...

    @abstractmethod
    def _set(self, key: str, value: Any) -> None: ...


def _holds(when: When, values: Mapping[str, Any]) -> bool:
    return all(values[key] in allowed for key, allowed in when.items())


def _as_shown(field: FormField, values: Mapping[str, Any]) -> FormField:
    offered = [option for option in field.options if _holds(option.when, values)]
    chosen = next((option for option in offered if option.value == field.value), None)
    if chosen is None and len(offered) < len(field.options):
        numbers = (option for option in offered if option.value is not None)
        chosen = min(numbers, key=lambda option: abs(option.value - field.value))
    if chosen is None:
        return field
    return replace(field, value=chosen.value, options=offered, note=chosen.note or field.note)


def note_on(say: Language, key: str) -> str:
    """Return the phrase "KEY_note", or nothing if the language files have none."""
    return phrases(say.code).get(f"{key}_note", "")


def worded_options(say: Language, section: str, values: Iterable[str]) -> list[FormOption]:
    """Return an option for each value, with the phrases "SECTION.VALUE" and its note."""
    return [
        FormOption(each, say(f"{section}.{each}"), note_on(say, f"{section}.{each}"))
        for each in values
    ]


def slider_for(declared: Field) -> FormSlider:
    """Return a slider between the limits of a model's number, in steps of a power of ten."""
    exponent = math.floor(math.log10((declared.most - declared.least) / _SLIDER_STEPS))
    if declared.type is int:
        exponent = max(exponent, 0)
    return FormSlider(declared.least, declared.most, 10**exponent, max(0, -exponent), declared.unit)


class SettingsForm(FormPresenter):
    """`remember` takes the changed settings by name."""

    def __init__(self, settings: Callable[[], Settings], remember: Callable[..., object]) -> None:
        self._settings, self._remember = settings, remember

    def _fields(self, say: Language) -> Iterable[FormField]:
        settings = self._settings()
        languages = [FormOption("system", say("settings.system"))]
        languages += [FormOption(code, Language(code)("language.name")) for code in LANGUAGES]
        credit = say("language.credit")
        return [
            FormField(
                "language", say("settings.language"), settings.language, languages, note=credit
            ),
            FormField("sound", say("settings.sound"), not settings.muted),
            FormField("show_landings", say("play.landings"), settings.show_landings),
            FormField("full_screen", say("settings.full_screen"), settings.full_screen),
        ]

    def _set(self, key: str, value: Any) -> None:
        self._remember(**({"muted": not value} if key == "sound" else {key: value}))
