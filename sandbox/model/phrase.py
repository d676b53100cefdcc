"""Words that are chosen where something happens, and put into a language where they are shown."""

from collections.abc import Callable
from functools import cache
from string import Formatter
from typing import Any

from sandbox.model.folders import ASSETS, read_asset

_PLACED = "error.placed"


@cache
def phrases(code: str) -> dict[str, str]:
    """Every phrase of a language, by "section.key". Its folder has a file for each topic."""
    return {
        f"{name}.{key}": text
        for path in sorted((ASSETS / "languages" / code).glob("*.toml"))
        for name, section in read_asset(path).items()
        for key, text in section.items()
    }


class Phrase:
    """A key of the language files, and the values for its {places}. As a `str` it is English.

    A value may be another phrase, and a number gets the marks that the language writes it with.
    """

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values

    def __str__(self) -> str:
        return self.in_language("en")

    def __repr__(self) -> str:
        return f"Phrase({self.key!r}, **{self.values!r})"

    @property
    def name(self) -> str:
        """The key without its section."""
        return self.key.partition(".")[2]

    @property
    def cause(self) -> "Phrase":
        """The phrase without the places that `placed` has put before it."""
        inner = self.values["message"] if self.key == _PLACED else None
        return inner.cause if isinstance(inner, Phrase) else self

    def in_language(self, code: str) -> str:
        return _Filler(code).format(phrases(code)[self.key], **self.values)


Message = Phrase | str
"""Plain text stands as it is in every language, as a file's name or key does."""


def placed(place: object, message: Message) -> Phrase:
    """The message after the name of its place, such as a file, a key or a coin."""
    return Phrase(_PLACED, place=place, message=message)


def joined(key: str, parts: list[str]) -> Message:
    """One part or more, with the phrase `key` joining each {first} and {second}."""
    *most, last = parts
    return Phrase(key, first=joined(key, most), second=last) if most else last


class _Filler(Formatter):
    def __init__(self, code: str) -> None:
        self._code = code

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Phrase):
            return value.in_language(self._code)
        if isinstance(value, bool) or not isinstance(value, int | float):
            return format(value, format_spec)
        own = phrases(self._code)
        marks = {".": own["language.decimal_mark"], ",": own["language.thousands_mark"]}
        number = format(value, format_spec or ("d" if isinstance(value, int) else "g"))
        return "".join(marks.get(character, character) for character in number)


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def counted(count: int, noun: str, spell: Callable[[int], str] = "{:,}".format) -> str:
    return f"{spell(count)} {noun}{'' if count == 1 else 's'}"
