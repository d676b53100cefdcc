"""The shipped currencies, and the coins that they mint."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated

from sandbox.model.coin import Coin, Face, Point
from sandbox.model.errors import InputError
from sandbox.model.folders import ASSETS, read_asset
from sandbox.model.phrase import Phrase
from sandbox.model.schema import OneOf

CURRENCIES = ("yen", "euro", "usd", "gbp")
CurrencyCode = Annotated[str, OneOf(lambda: CURRENCIES)]
_SUBUNITS = 100
# The sign of the main unit and of its hundredth. Yen have no hundredths, so they need no sign.
_SIGNS = {"euro": ("€", "c"), "usd": ("$", "¢"), "gbp": ("£", "p")}


def label_parts(currency: str, value: int) -> tuple[str, str, str]:
    """The sign before the number, the number, and the sign after it. A sign may be empty."""
    if currency not in _SIGNS:
        return "", str(value), ""
    unit, subunit = _SIGNS[currency]
    whole, rest = divmod(value, _SUBUNITS)
    if not whole:
        return "", str(rest), subunit
    return unit, f"{whole}.{rest:02}" if rest else str(whole), ""


def value_label(currency: str, value: int) -> str:
    """`value`, in the currency's smallest unit, as "500", "50c", "€2", "25¢" or "£1.50"."""
    return "".join(label_parts(currency, value))


@dataclass(frozen=True, slots=True)
class Denomination:
    """`value` is in the currency's smallest unit; diameter and hole in mm, mass in g.

    A coin whose `diameter` is from corner to corner also has one `across_flats`.
    """

    value: int
    diameter: float
    mass: float
    hole: float = 0.0
    across_flats: float | None = None

    @property
    def mean_diameter(self) -> float:
        """That of the circle which a camera finds round the coin."""
        return (self.diameter + (self.across_flats or self.diameter)) / 2


@dataclass(frozen=True, slots=True)
class Currency:
    code: str
    denominations: tuple[Denomination, ...]

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(each.value for each in self.denominations)

    def purse(self, count: int) -> tuple[int, ...]:
        """The values of `count` coins: the denominations in turn, from the smallest."""
        return tuple(sorted(self.values[i % len(self.values)] for i in range(count)))

    def mint(self, coin_id: str, value: int, face: Face, centre: Point = (0.0, 0.0)) -> Coin:
        for each in self.denominations:
            if each.value == value:
                size = (each.diameter, each.mass, each.hole)
                return Coin(coin_id, value, face, *centre, *size, currency=self.code)
        known = ", ".join(map(str, self.values))
        raise InputError(
            Phrase("table_error.no_value", currency=self.code, value=value, known=known)
        )


@cache
def load_currency(code: str) -> Currency:
    if code not in CURRENCIES:
        raise InputError(Phrase("value_error.no_currency", code=code, known=", ".join(CURRENCIES)))
    data = read_asset(ASSETS / "currencies" / f"{code}.toml")
    return Currency(code, tuple(Denomination(**coin) for coin in data["coins"]))
