"""The challenge that is being made on the table of free play."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from sandbox.model.challenge import Challenge, Objective, Zone
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.presenters.placing import kept_on
from sandbox.window.free.table import FreeTable

COINS_NEEDED = {Objective.ZONE: 1, Objective.EDGE: 1, Objective.KNOCK_OUT: 2, Objective.GATE: 3}
_ZONE_DIAMETER, _RING_DIAMETER = 64.0, 110.0  # mm


class Draft:
    """It keeps what was asked for, and `challenge` fits that to the coins that are there now.

    While it is `shown`, the zone can be dragged, and `picking` names the part ("coin", "target"
    or "between") that the next click on a coin fills.
    """

    def __init__(self, table: FreeTable) -> None:
        self._table, opened = table, table.scene.challenge
        self.begun, self.shown = opened is not None, False
        self.picking: str | None = None
        self._asked: dict[str, Any] = {"goal": Objective.ZONE, "coin": "", "between": ()}
        if opened:
            self._asked = {name: getattr(opened, name) for name in Challenge.__slots__}

    @property
    def goal(self) -> Objective:
        return Objective(self._asked["goal"])

    def change(self, key: str, value: object) -> None:
        self._asked[key] = value

    def choose_goal(self, goal: Objective) -> None:
        """A ring to knock a coin out of is laid round that coin."""
        self._asked |= {"goal": goal, "target": None, "zone": None}
        self.picking = None

    def size_zone(self, diameter: float) -> None:
        if (challenge := self.challenge) and challenge.zone:
            self.change("zone", replace(challenge.zone, diameter=diameter))

    @property
    def challenge(self) -> Challenge | None:
        """None until it is begun, and while the table has too few coins for its goal."""
        return self._fitted_to(self._table.position) if self.begun else None

    def _fitted_to(self, position: Position) -> Challenge | None:
        asked, goal = self._asked, self.goal
        coins = sorted((coin for coin in position.coins if coin.on_table), key=lambda coin: coin.x)
        if len(coins) < COINS_NEEDED[goal]:
            return None
        ids = [coin.id for coin in coins]
        coin = asked["coin"] if asked["coin"] in ids else ids[0]
        others = [each for each in reversed(ids) if each != coin]
        target = asked.get("target") if asked.get("target") in others else None
        table, between, zone = position.table, [], asked.get("zone")
        if goal is Objective.GATE:
            picked = [each for each in asked["between"] if each in others]
            target, between = None, list(dict.fromkeys((*picked, *others)))[:2]
        elif goal is Objective.KNOCK_OUT:
            target = target or others[0]
            zone = zone or Zone(*position.coin(target).centre, _RING_DIAMETER)
        elif goal is Objective.ZONE:
            zone = zone or Zone(table.width / 4, table.height / 4, _ZONE_DIAMETER)
        asked |= {"coin": coin, "zone": zone}  # or these would jump about as the coins move
        fitted: dict[str, Any] = {
            "target": target,
            "between": between,
            "zone": zone and kept_on(table, zone),
        }
        fitted |= {"banks": asked.get("banks", 0) if table.has_rim else 0, "solution": ()}
        return Challenge(**asked | fitted)

    def as_scene(self) -> Scene:
        """The table with its challenge. A solution is kept only if nothing has been changed."""
        scene, opened = self._table.as_scene(), self._table.scene
        if self.begun:  # to the coins at this instant, since one may be falling
            scene = replace(scene, challenge=self._fitted_to(scene.position()))
        unsolved = opened.challenge and replace(opened.challenge, solution=())
        return opened if scene == replace(opened, challenge=unsolved) else scene

    def takes(self, place: Point) -> bool:
        """Whether a press there is meant for the challenge, and not for the tool in hand."""
        if not (self.shown and (challenge := self.challenge)):
            return False
        if self._table.position.coin_at(place):
            return self.picking is not None
        zone = challenge.zone
        return zone is not None and math.dist(place, zone.centre) <= zone.radius

    def press(self, place: Point) -> Callable[[Point], object] | None:
        """What dragging then does, if anything."""
        challenge, coin = self.challenge, self._table.position.coin_at(place)
        if challenge and coin and self.picking == "between":
            first = next(each for each in challenge.between if each != coin.id)
            self.change("between", (coin.id, first))
        elif coin and self.picking:
            self.change(self.picking, coin.id)
            self.picking = None
        elif challenge and challenge.zone:
            return partial(self._carry, challenge.zone, place)
        return None

    def _carry(self, zone: Zone, start: Point, place: Point) -> None:
        x, y = zone.x + place[0] - start[0], zone.y + place[1] - start[1]
        self.change("zone", replace(zone, x=round(x), y=round(y)))
