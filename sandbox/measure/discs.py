"""The disc in a film, whose known size gives the scale: a coin by name, or any diameter."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any

from sandbox.files.words import printable
from sandbox.measure.media import refusal
from sandbox.model import limits
from sandbox.model.currency import CURRENCIES, load_currency, value_label
from sandbox.model.errors import InputError, MisfitError
from sandbox.model.folders import ASSETS, read_asset
from sandbox.model.numbers import MILLIMETRES, read_number, split_unit
from sandbox.model.phrase import Phrase

_USUAL_THICKNESS = 2.0  # mm


@dataclass(frozen=True, slots=True)
class FilmedDisc:
    """In mm. A tilted camera sees the wall too, so the thickness matters a little."""

    diameter: float
    thickness: float = _USUAL_THICKNESS

    def __post_init__(self) -> None:
        least, most = limits.MIN_DIAMETER, limits.MAX_DIAMETER
        limits.require_within(Phrase("error_place.diameter"), self.diameter, least, most, "mm")


def _coin_disc(currency: str, value: int) -> FilmedDisc:
    """`value` is in the currency's smallest unit."""
    sizes = {each.value: each.mean_diameter for each in load_currency(currency).denominations}
    return FilmedDisc(
        sizes[value], _names()[currency]["thickness"].get(str(value), _USUAL_THICKNESS)
    )


def disc_named(typed: str) -> FilmedDisc:
    """From what people type: "1 euro", "€2", "100 yen", "100円", "quarter", "50p", "$0.25"."""
    coins = coins_named(typed)
    shown = printable(typed.strip()[:40])
    if not coins:
        raise refusal("unknown_coin", coin=shown)
    if len(coins) > 1:
        choices = [
            f'"{value_label(code, value)}"' if value >= 100 and code != "yen"
            else f'"{value} {_names()[code]["say"]}"'
            for code, value in coins
        ]  # fmt: skip
        raise refusal("which_coin", coin=shown, choices=", ".join(choices))
    return _coin_disc(*coins[0])


def disc_typed(typed: str) -> FilmedDisc:
    """For a form with one field: a coin's name, or a diameter such as "23,5 mm"."""
    if split_unit(typed)[1] in MILLIMETRES:
        try:
            return FilmedDisc(read_number(typed, "mm", most=limits.MAX_DIAMETER))
        except MisfitError as error:
            place = Phrase("error_place.diameter")
            raise InputError(Phrase("error.misfit", place=place, fault=error.message)) from None
    return disc_named(typed)


def coins_named(typed: str) -> list[tuple[str, int]]:
    text = unicodedata.normalize("NFKC", typed).casefold().replace("é", "e").replace("è", "e")
    names = _names()
    words = [
        str(names["numbers"].get(word, word))
        for word in re.findall(
            r"\d+(?:[.,]\d+)?|[a-z]+|[^\s\w.,'\"_-]|[^\W\d_a-z]+", text.replace("u.s.", "us")
        )
        if word not in names["ignored"]
    ]
    amounts = [word for word in words if re.fullmatch(r"\d{1,6}([.,]\d{1,2})?", word)]
    words = [word for word in words if word not in amounts]
    if len(amounts) > 1 or not (amounts or words):
        return []
    amount = read_number(amounts[0]) if amounts else None
    return [
        (code, value)
        for code in CURRENCIES
        for value in _values(names[code], amount, words)
        if value in load_currency(code).values
    ]


def _values(names: dict[str, Any], amount: float | None, words: list[str]) -> set[int]:
    """What the words can mean in one currency."""
    if any(word not in (*names["units"], *names["country"]) for word in words):
        return set()
    # In "20 euro cents" and "quarter dollar" the smaller unit counts.
    worths = [names["units"][word] for word in words if word in names["units"]]
    if not worths and amount is None:
        return set()
    count = 1 if amount is None else amount
    values = (count * worth for worth in ([min(worths)] if worths else {1, names["whole"]}))
    return {round(value) for value in values if abs(value - round(value)) < 1e-6}


@cache
def _names() -> dict[str, Any]:
    return read_asset(ASSETS / "coin_names.toml")
