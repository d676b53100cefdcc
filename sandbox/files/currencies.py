"""The shipped currencies."""

from functools import cache

from sandbox.model.currency import Currency, Denomination
from sandbox.model.errors import InputError
from sandbox.model.folders import ASSETS, read_asset
from sandbox.model.phrase import Phrase

CURRENCIES = ("yen", "euro", "usd", "gbp")


@cache
def load_currency(code: str) -> Currency:
    if code not in CURRENCIES:
        raise InputError(Phrase("value_error.no_currency", code=code, known=", ".join(CURRENCIES)))
    data = read_asset(ASSETS / "currencies" / f"{code}.toml")
    return Currency(code, tuple(Denomination(**coin) for coin in data["coins"]))
