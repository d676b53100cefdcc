"""A flicking challenge: what to do with one coin, in as few flicks as one can."""

import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import InputError
from sandbox.model.gesture import Flick
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.schema import Checked, Length, Limits, Word
from sandbox.model.table import PresetName, Table, preset_surfaces


class Objective(Word):
    ZONE = "zone"
    EDGE = "edge"
    GATE = "gate"
    KNOCK_OUT = "knock-out"


@dataclass(frozen=True, slots=True)
class Zone(Checked):
    """A circle chalked on the table. A coin is in it when its centre is."""

    x: Length
    y: Length
    diameter: Annotated[Length, Limits(1, limits.MAX_TABLE_SIDE)]

    @property
    def centre(self) -> Point:
        return self.x, self.y

    @property
    def radius(self) -> float:
        return self.diameter / 2

    def holds(self, coin: Coin) -> bool:
        return coin.on_table and math.dist(self.centre, coin.centre) <= self.radius


class Score(NamedTuple):
    """The lesser is the better: fewer flicks, and then fewer mm from the perfect place."""

    flicks: int
    distance: float


@dataclass(frozen=True, slots=True)
class Challenge(Checked):
    """Only `coin` may be flicked, and it is played from where it lies.

    `zone`: `target`, or else the coin itself, must stop in the zone. `edge`: it must stop `within`
    mm of the edge. `gate`: the coin must pass `between` two others, and touch neither.
    `knock-out`: `target` must leave the zone, and every other coin that is in it must stay.

    Each flick must bounce off the rim `banks` times, have `spin`, and be `clean` of any coin but
    the target. With `surfaces`, the challenge is played afresh on each of those presets.
    """

    goal: Objective
    coin: str
    par: Annotated[int, Limits(1, limits.MAX_PAR)] = 2
    zone: Zone | None = None
    target: str | None = None
    within: Annotated[Length, Limits(0.1, limits.MAX_TABLE_SIDE)] = 20.0
    between: tuple[str, ...] = ()
    banks: Annotated[int, Limits(0, limits.MAX_BANKS)] = 0
    spin: bool = False
    clean: bool = False
    surfaces: Annotated[tuple[PresetName, ...], Limits(most=limits.MAX_ROUNDS)] = ()
    solution: Annotated[tuple[Flick, ...], Limits(most=limits.MAX_SOLUTION)] = ()

    def _check(self) -> None:
        if unknown := set(self.surfaces) - set(preset_surfaces()):
            raise InputError(Phrase("challenge_error.no_preset", name=min(unknown)))
        goal, gate = self.goal, self.goal is Objective.GATE
        if (self.zone is None) == (self.goal in (Objective.ZONE, Objective.KNOCK_OUT)):
            raise InputError(
                Phrase("challenge_error.takes_no", goal=goal, key="zone")
                if self.zone
                else Phrase("challenge_error.needs_zone", goal=goal)
            )
        if self.goal is Objective.KNOCK_OUT and self.target is None:
            raise InputError(Phrase("challenge_error.needs_target", goal=goal))
        if gate and self.target is not None:
            raise InputError(Phrase("challenge_error.takes_no", goal=goal, key="target"))
        if len(self.between) != 2 * gate:
            raise InputError(
                Phrase("challenge_error.needs_gate", goal=goal)
                if gate
                else Phrase("challenge_error.takes_no", goal=goal, key="between")
            )
        if len(set(self.coin_ids)) < len(self.coin_ids):
            raise InputError(Phrase("challenge_error.same_coin"))

    @property
    def coin_ids(self) -> tuple[str, ...]:
        """The ids of the coins that have a part in it."""
        return self.coin, *([] if self.target is None else [self.target]), *self.between

    def check(self, position: Position) -> None:
        """Raise InputError unless it is meant for this table and these coins."""
        for coin_id in self.coin_ids:
            position.index(coin_id)
        table, zone = position.table, self.zone
        if self.banks and not table.has_rim:
            raise InputError(Phrase("challenge_error.needs_rim"))
        if zone and (abs(zone.x) > table.width / 2 or abs(zone.y) > table.height / 2):
            raise InputError(Phrase("challenge_error.zone_off_table", x=zone.x, y=zone.y))


def distance_to_edge(table: Table, coin: Coin) -> float:
    """How much further the coin could go: until it falls, or until it touches the rim."""
    return max(0.0, -table.overhang(coin) + (0 if table.has_rim else coin.radius))
