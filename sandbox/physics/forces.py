"""The forces that a table puts on a coin, by the same law that moves it."""

import math
from dataclasses import dataclass
from functools import lru_cache

from sandbox.jit.kernels import kernel
from sandbox.jit.structs import Array, Records
from sandbox.model.coin import Coin, Point
from sandbox.model.position import Position
from sandbox.model.table import Table
from sandbox.physics.coasting import drag_on
from sandbox.physics.engine import Engine
from sandbox.physics.layout import Disc, Discs, TableState
from sandbox.physics.terrain import lay_surfaces


@dataclass(frozen=True, slots=True)
class Forces:
    """Along the table, in g mm/s², which is µN. `torque` is the friction's, in µN mm.

    At rest, `friction` is as much of the static friction as it takes to hold the coin.
    """

    friction: Point = (0.0, 0.0)
    downhill: Point = (0.0, 0.0)
    torque: float = 0.0


def forces_on(table: Table, coin: Coin) -> Forces:
    """Those of the table alone, without any from a finger or from what the coin touches."""
    if not coin.on_table:
        return Forces()
    discs = Disc.array(1)
    disc: Disc = discs[0]
    disc.x, disc.y, disc.vx, disc.vy, disc.spin = coin.x, coin.y, coin.vx, coin.vy, coin.spin
    disc.radius, disc.hole = coin.radius, coin.hole / coin.diameter
    x, y, torque, holding = _drag_of_first(discs, _packed(table))
    pull_x, pull_y = table.downhill_gravity
    if table.slope and not coin.moving:
        share = min(1.0, holding / math.hypot(pull_x, pull_y))
        x, y = -share * pull_x, -share * pull_y
    mass = coin.mass
    return Forces((mass * x, mass * y), (mass * pull_x, mass * pull_y), mass * torque)


def would_slip(position: Position) -> bool:
    """Whether a coin lies where friction alone could not hold it. It may lean on something."""
    return bool(position.table.slope and Engine(position).discs["slips"].any())


@lru_cache(maxsize=4)
def _packed(table: Table) -> Array:
    tables = TableState.array(1)
    lay_surfaces(tables[0], table)
    return tables


@kernel
def _drag_of_first(discs: Discs, tables: Records[TableState]) -> tuple[float, float, float, float]:
    disc = discs[0]
    under = drag_on(disc, tables[0], disc.x, disc.y, (disc.vx, disc.vy, disc.spin))
    return under.x, under.y, under.torque, under.holding
