"""Arrows of velocity and of force on the coins, and the figures beside them."""

import heapq
import math
from collections.abc import Iterator

from sandbox.art.palette import CORAL, MINT, PLAYERS, Colour
from sandbox.files.language import Language
from sandbox.model.coin import Coin, Point
from sandbox.model.position import Position
from sandbox.model.tolerances import GRAVITY
from sandbox.physics.forces import forces_on
from sandbox.presenters import marks
from sandbox.presenters.bench.shots import with_states
from sandbox.presenters.finger import spin_words
from sandbox.presenters.marks import Label, Mark
from sandbox.presenters.pointer import Run

FRICTION, DOWNHILL = CORAL, PLAYERS[1]
"""The colours of the two forces along the table."""

_ARROW_SECONDS = 0.1  # an arrow reaches to where the coin would be this much later
_MOST_ARROWS, _LEAST_ARROW_SPEED = 100, 30.0  # mm/s
_MOST_SPINS, _LEAST_SPIN = 3, 5.0  # rad/s
_WEIGHT_LENGTH = 160.0  # mm: the arrow for the weight of the heaviest coin
_PER_MN = 1e3  # the physics counts in g mm/s², which is µN
_LEAST_FORCE = 1.0  # µN
_LABEL_ROOM = 20  # pixels


def velocity_arrow(coin: Coin, colour: Colour = MINT) -> list[Mark]:
    if coin.speed <= _LEAST_ARROW_SPEED:
        return []
    end = coin.x + coin.vx * _ARROW_SECONDS, coin.y + coin.vy * _ARROW_SECONDS
    return [marks.arrow(coin.centre, end, colour)]


def liveliest(position: Position, run: Run | None) -> Position:
    """Only the fastest coins, which are those that get arrows: as `run` has them, if given."""
    if run is None:
        lying = (coin for coin in position.coins if coin.on_table)
        return Position(position.table, tuple(heapq.nlargest(_MOST_ARROWS, lying, _speed)))
    states, lying_now = run.slide.states(), run.slide.on_table()
    fastest = [n for n in (-run.speeds()).argsort()[:_MOST_ARROWS].tolist() if lying_now[n]]
    coins = Position(position.table, tuple(run.before.coins[n] for n in fastest))
    return with_states(coins, states[fastest])


def _speed(coin: Coin) -> float:
    return coin.speed


def velocity_arrows(position: Position) -> list[Mark]:
    return [arrow for coin in position.coins for arrow in velocity_arrow(coin)]


def spin_labels(say: Language, position: Position) -> list[Label]:
    """A figure under each of the coins that spin fastest."""
    spinning = (c for c in position.coins if c.on_table and abs(c.spin) >= _LEAST_SPIN)
    return [
        Label((coin.x, coin.y - coin.radius), 0, spin_words(say, coin.spin), MINT, (0, 16), 11)
        for coin in heapq.nlargest(_MOST_SPINS, spinning, key=lambda coin: abs(coin.spin))
    ]


def _forces(position: Position, coins: list[Coin]) -> Iterator[tuple[Coin, Point, float, str]]:
    """For each force on these coins: the tip of its arrow, its size in mN and its name."""
    heaviest = max((coin.mass for coin in position.coins), default=1.0)
    scale = _WEIGHT_LENGTH / (heaviest * GRAVITY)
    for coin in coins:
        forces = forces_on(position.table, coin)
        for name, (x, y) in (("friction", forces.friction), ("downhill", forces.downhill)):
            if (size := math.hypot(x, y)) >= _LEAST_FORCE:
                yield coin, (coin.x + x * scale, coin.y + y * scale), size / _PER_MN, name


def _colour(force: str) -> Colour:
    return FRICTION if force == "friction" else DOWNHILL


def force_arrows(position: Position) -> list[Mark]:
    """The table's friction and the pull downhill, all to one scale."""
    forces = _forces(position, list(position.coins))
    return [marks.arrow(coin.centre, tip, _colour(name)) for coin, tip, _, name in forces]


def force_labels(say: Language, position: Position, coin_id: str) -> list[Label]:
    """The size of each force on one coin: friction above its arrow, and the pull below."""
    coins = [coin for coin in position.coins if coin.id == coin_id and coin.on_table]
    labels = []
    for coin, tip, size, name in _forces(position, coins):
        words = say(f"bench.{name}_force", n=say.number(size, 1))
        upper = tip[1] > coin.y + 1 or (tip[1] >= coin.y - 1 and name == "friction")
        edge = max(tip[1], coin.y + coin.radius) if upper else min(tip[1], coin.y - coin.radius)
        shift = 0, -_LABEL_ROOM if upper else 2 * _LABEL_ROOM
        labels.append(Label((tip[0], edge), 0, words, _colour(name), shift, 11))
    return labels
