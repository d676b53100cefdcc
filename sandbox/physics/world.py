"""Coins on a table, moved on one fixed step at a time."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sandbox.model import limits
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.model.table import Contact, Surface
from sandbox.model.tolerances import FINGER_RADIUS, GRAVITY
from sandbox.model.trace import Floats, Impact
from sandbox.physics.cells import empty_cells, file_all
from sandbox.physics.layout import DISC, FREE, IMPACT, NONE, STATE, TABLE
from sandbox.physics.space import Space
from sandbox.physics.stepping import begin_step, end_step, write_rows

_CELL = 3.0  # radii of the largest disc
_IMPACTS_KEPT = 256  # between two calls of take_impacts; more could not be heard
_ABSURD = 1e9  # no valid position holds a place, speed or spin this large
_PAD_MOMENT = 1e12  # g mm²: a finger does not turn


class World:
    """`discs` holds the coins in the position's order, then the pad of the finger.

    A coin at rest sleeps: it has no body in the pymunk space and costs nothing until something
    is about to touch it.
    """

    def __init__(self, position: Position) -> None:
        self._start = position
        self.pad = count = len(position.coins)
        self.discs = np.zeros(count + 1, DISC)
        self.tables = np.zeros(1, TABLE)
        self.cells = empty_cells(count + 1)
        self.found = np.zeros(count + 1, np.int64)
        self._awake = np.zeros(count + 1, np.int64)
        self._changed = np.zeros(2 * (count + 1), np.int64)
        self._impacts = np.zeros(_IMPACTS_KEPT, IMPACT)
        self.states: Floats = np.ndarray(
            (count, len(STATE)), np.float64, self.discs, strides=(DISC.itemsize, 8)
        )
        """A live view with a row (x, y, angle, vx, vy, spin) for each coin."""
        self.busy = False
        """Whether anything has still to move."""
        self.space = Space(self.discs)
        self._set_out_coins()
        self._set_out_table()
        self.set_surface(position.table.surface)

    def _set_out_coins(self) -> None:
        coins, discs = self._start.coins, self.discs[: self.pad]
        given = np.array(
            [(c.x, c.y, c.angle, c.vx, c.vy, c.spin, c.diameter, c.mass, c.hole) for c in coins]
        ).reshape(len(coins), len(STATE) + 3)
        diameter, mass, hole = given[:, len(STATE) :].T
        sound = (diameter >= limits.MIN_DIAMETER) & (mass >= limits.MIN_MASS)
        sound &= (hole >= 0) & (hole < diameter) & (np.abs(given) < _ABSURD).all(axis=1)
        if not sound.all():
            self._start.check(refereed=False)  # pymunk takes a NaN silently, or aborts
        self.states[:] = given[:, : len(STATE)]
        discs["radius"], discs["mass"], discs["hole"] = diameter / 2, mass, hole / diameter
        discs["moment"] = [coin.moment for coin in coins]
        discs["on_table"] = [coin.on_table for coin in coins]
        discs["home_x"], discs["home_y"] = discs["x"], discs["y"]
        self.discs["row"], self.discs["force"], self.discs["stuck"] = NONE, -1.0, True
        for index, coin in enumerate(coins):
            if coin.moving:
                self.launch(index, coin.vx, coin.vy, coin.spin)

    def _set_out_table(self) -> None:
        table = self.tables[0]
        table["half_width"] = self._start.table.width / 2
        table["half_height"] = self._start.table.height / 2
        table["largest_radius"] = max(FINGER_RADIUS, self.discs["radius"].max())
        table["cell"] = _CELL * table["largest_radius"]
        table["first_pushed"] = NONE
        file_all(self.discs, self.tables, self.cells)

    @property
    def surface(self) -> Surface:
        return self._start.table.surface

    def set_surface(self, surface: Surface) -> None:
        self._start = self._start.with_surface(surface)
        table = self.tables[0]
        table["braking"] = surface.friction * GRAVITY
        table["holding"] = surface.static_friction * GRAVITY
        table["restitution"], table["coin_friction"] = surface.restitution, surface.coin_friction
        table["on_rim"] = surface.contact == Contact.RIM
        self.space.set_coin_friction(surface.coin_friction)

    def launch(self, index: int, vx: float, vy: float, spin: float) -> None:
        """Give a coin the impulse that leaves it with this velocity and spin."""
        disc = self.discs[index]
        disc["vx"], disc["vy"], disc["spin"] = vx, vy, spin
        disc["leads"] = False
        if vx or vy or spin:
            disc["stuck"], self.busy = False, True
            self._wake(index)

    def hold(self, index: int, force: float, torque: float) -> None:
        """Put the finger on a disc. It drives it with at most this force and torque."""
        self.discs[index]["held"] = True
        self._wake(index)
        self.space.grip(index, force, torque)

    def let_go(self, index: int) -> None:
        self.discs[index]["held"] = False
        self.space.let_go(index)

    def lower_pad(self, place: Point, radius: float, mass: float) -> None:
        pad = self.discs[self.pad]
        pad["x"], pad["y"], pad["radius"], pad["mass"] = *place, radius, mass
        pad["moment"], pad["is_pad"], pad["on_table"] = _PAD_MOMENT, True, True
        file_all(self.discs, self.tables, self.cells)

    def lift_pad(self) -> None:
        self.let_go(self.pad)
        self.discs[self.pad]["on_table"] = False
        file_all(self.discs, self.tables, self.cells)

    def _wake(self, index: int) -> None:
        disc, table = self.discs[index], self.tables[0]
        disc["mode"] = FREE
        if not disc["awake"]:
            disc["awake"] = True
            self._awake[table["awake"]] = index
            table["awake"] += 1

    def plan_step(self) -> None:
        """The first half of a step. After it, where each disc will end up is known."""
        discs, tables, awake, space = self.discs, self.tables, self._awake, self.space
        changes, differs, squeezed = begin_step(
            discs, tables, self.cells, awake, self.found, self._changed, self._impacts, space.rows
        )
        if changes and space.update(self._changed[:changes]):
            differs = write_rows(discs, tables, awake, space.rows)
        if differs:
            space.send()
        if squeezed != space.easing:
            space.ease_apart(squeezed)

    def finish_step(self) -> None:
        self.space.step()
        self.busy = end_step(self.discs, self.tables, self.cells, self._awake, self.space.rows)

    def step(self) -> None:
        self.plan_step()
        self.finish_step()

    def on_table(self) -> NDArray[np.bool_]:
        return np.array(self.discs["on_table"][: self.pad])

    def strays(self) -> Floats:
        return np.array(self.discs["stray"][: self.pad])

    def take_impacts(self) -> list[Impact]:
        heard = self._impacts[: self.tables["impacts"][0]].tolist()
        self.tables["impacts"] = 0
        return [Impact(first, second, speed) for speed, first, second in heard]

    def position(self) -> Position:
        coins = list(self._start.coins)
        on_table = self.discs["on_table"].tolist()
        for index, state in enumerate(self.states.tolist()):
            coin = coins[index]
            if state != [coin.x, coin.y, coin.angle, coin.vx, coin.vy, coin.spin]:
                changes = dict(zip(STATE, state, strict=True))
                coins[index] = replace(coin, on_table=on_table[index], **changes)
        return Position(self._start.table, tuple(coins))
