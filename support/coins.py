"""Short ways to set out coins in a test."""

from sandbox.model.coin import Face
from sandbox.model.currency import load_currency
from sandbox.model.options import Rules
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.model.table import Table


def heads(coin_id, value, x, y, currency="yen"):
    return load_currency(currency).mint(coin_id, value, Face.HEADS, (float(x), float(y)))


def tails(coin_id, value, x, y, currency="yen"):
    return heads(coin_id, value, x, y, currency).flipped()


def position_of(*coins, table=None):
    return Position(table or Table(), coins)


def scattered(count=12, currency="yen", table=None, **rules):
    purse = load_currency(currency).purse(count)
    coins = tuple(heads(str(i), value, 0, 0, currency) for i, value in enumerate(purse, 1))
    return Scene(coins, table or Table(), Rules(**rules), currency=currency, scattered=True)
