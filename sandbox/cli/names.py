"""What the commands call players and coins when they speak to a person."""

from collections.abc import Sequence

from sandbox.model.coin import Coin, Point
from sandbox.model.currency import value_label
from sandbox.model.plugins import bot_names
from sandbox.model.position import Position
from sandbox.model.record import HUMAN


def player_name(players: Sequence[str], seat: int) -> str:
    """A person's own name, or else "Player 1" or "Player 2 (easy)". Only JSON counts from 0."""
    name, numbered = players[seat], f"Player {seat + 1}"
    if name == HUMAN:
        return numbered
    return f"{numbered} ({name})" if name in bot_names() or players.count(name) > 1 else name


def coin_name(position: Position, coin_id: str) -> str:
    """Such as "100 heads", with the id if another coin has that value and face."""
    coin = position.coin(coin_id)
    twins = any(each is not coin and _look(each) == _look(coin) for each in position.coins)
    return coin_with_id(coin) if twins else _look(coin)


def coin_with_id(coin: Coin) -> str:
    """Such as "100 heads (id 7)", for a coin that the reader may have to name in a file."""
    return f"{_look(coin)} (id {coin.id})"


def place_name(at: Point | None) -> str:
    return f"({at[0]:z.1f}, {at[1]:z.1f})" if at else ""


def _look(coin: Coin) -> str:
    return f"{value_label(coin.currency, coin.value)} {coin.face}"
