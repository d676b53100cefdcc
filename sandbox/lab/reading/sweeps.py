"""The ways in which an experiment's variants differ: its listed variants, and each swept key."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sandbox.files.typed import naming, typed
from sandbox.files.words import printable, quoted
from sandbox.lab.experiment import MAX_VARIANTS
from sandbox.lab.reading.keys import SettingKeys, VariantKeys
from sandbox.lab.reading.overrides import Settings, nested, under
from sandbox.model.errors import InputError

_MOST_KEYS = 10
_LONGEST_LABEL = 60  # characters
_LABELS = {"rules.players": "{} players", "scatter.count": "{} coins", "table.surface": "{}"}


@dataclass(frozen=True, slots=True)
class Option:
    """One value along an axis."""

    label: str
    settings: Settings


def listed_axis(variants: list[VariantKeys]) -> list[Option]:
    axis = []
    for number, keys in enumerate(variants, 1):
        label = one_line(keys.name) or f"variant {number}"
        with naming(f"variant {quoted(label)}"):
            axis.append(Option(label, nested(keys.settings())))
    return axis


def swept_axes(sweep: Settings) -> list[list[Option]]:
    with naming("sweep"):
        typed(sweep, SettingKeys)
        swept = dict(_leaves(sweep, ()))
        if len(swept) > _MOST_KEYS:
            raise InputError(f"{len(swept):,} keys are too many. The limit is {_MOST_KEYS}")
        last_words = [path[-1] for path in swept]
        axes = []
        for path, values in swept.items():
            key = ".".join(path)
            with naming(printable(key)):
                word = path[-1] if last_words.count(path[-1]) == 1 else key
                axes.append(_axis(path, values, word))
        return axes


def _leaves(table: Settings, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*path, key))
        else:
            yield (*path, key), value


def _axis(path: tuple[str, ...], values: Any, word: str) -> list[Option]:
    if not isinstance(values, list) or not values:
        raise InputError("give a list of the values to try, as in table.friction = [0.1, 0.3]")
    if len(values) > MAX_VARIANTS:
        raise InputError(f"{len(values):,} values are too many. The limit is {MAX_VARIANTS}")
    axis = []
    for number, value in enumerate(values, 1):
        form = _LABELS.get(".".join(path))
        label = form.format(_spelled(value)) if form else f"{word} = {_spelled(value)}"
        if len(label) > _LONGEST_LABEL:
            label = f"{word[:_LONGEST_LABEL]} no. {number}"
        axis.append(Option(one_line(label), nested(under(path, value))))
    return axis


def _spelled(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key}: {_spelled(each)}" for key, each in value.items())
    if isinstance(value, list):
        return "/".join(map(_spelled, value))
    return str(value).lower() if isinstance(value, bool) else str(value).strip()


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))
