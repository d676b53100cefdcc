"""The challenge that is being made on the free table."""

import math
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import partial
from typing import Any

from sandbox.files.language import Language
from sandbox.model.challenge import Challenge, Objective, Zone
from sandbox.model.coin import Point
from sandbox.model.limits import MAX_BANKS
from sandbox.model.position import Position
from sandbox.presenters.forms import FormField, FormPresenter, FormSlider, worded_options
from sandbox.presenters.placing import kept_on

_COINS_NEEDED = {Objective.ZONE: 1, Objective.EDGE: 1, Objective.KNOCK_OUT: 2, Objective.GATE: 3}
_ZONE_DIAMETER, _RING_DIAMETER = 64.0, 110.0  # mm
_ZONE, _WITHIN = FormSlider(10, 300, 2, 0, "mm"), FormSlider(2, 60, 1, 0, "mm")
_PAR, _BANKS = FormSlider(1, 10, 1, 0), FormSlider(0, MAX_BANKS, 1, 0)
_THREE_SURFACES = ("cloth", "marble", "ice")


class Draft(FormPresenter):
    """It keeps what was asked for, and `challenge` fits that to the coins that are there now.

    `picking` names the part ("coin", "target" or "between") that the next press on a coin fills.
    """

    def __init__(self, position: Callable[[], Position], opened: Challenge | None) -> None:
        self._position, self.begun = position, opened is not None
        self.picking: str | None = None
        self._asked: dict[str, Any] = {"goal": Objective.ZONE, "coin": "", "between": ()}
        if opened:
            self._asked = {field.name: getattr(opened, field.name) for field in fields(opened)}

    @property
    def _goal(self) -> Objective:
        return Objective(self._asked["goal"])

    @property
    def challenge(self) -> Challenge | None:
        return self.fitted_to(self._position())

    def fitted_to(self, position: Position) -> Challenge | None:
        """Return None until it is begun, and while there are too few coins for its goal."""
        if not self.begun:
            return None
        asked, goal = self._asked, self._goal
        coins = sorted((coin for coin in position.coins if coin.on_table), key=lambda coin: coin.x)
        if len(coins) < _COINS_NEEDED[goal]:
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
            "banks": asked.get("banks", 0) if table.has_rim else 0,
            "solution": (),
        }
        return Challenge(**asked | fitted)

    def _fields(self, say: Language) -> Iterator[FormField]:
        """With too few coins there is only the goal, whose note says so."""

        def field(key: str, value: float, slider: FormSlider | None = None) -> FormField:
            return FormField(key, say(f"draft.{key}"), value, slider=slider)

        challenge, goal = self.challenge, self._goal
        few = "" if challenge else say("draft.few", n=_COINS_NEEDED[goal])
        yield FormField(
            "objective", "", goal, worded_options(say, "objective", Objective), note=few
        )
        if challenge is None:
            return
        parts = "coin", "between" if goal is Objective.GATE else "target"
        idle = "draft.zone_tip" if challenge.zone else "draft.tip"
        tip = say(f"draft.{self.picking}_tip" if self.picking else idle)
        yield FormField("pick", "", self.picking, worded_options(say, "draft", parts), note=tip)
        if challenge.zone:
            yield field("zone", challenge.zone.diameter, _ZONE)
        elif goal is Objective.EDGE:
            yield field("within", challenge.within, _WITHIN)
        yield field("par", challenge.par, _PAR)
        if self._position().table.has_rim:
            yield field("banks", challenge.banks, _BANKS)
        for key in ("spin", "clean", "surfaces"):
            yield field(key, bool(getattr(challenge, key)))

    def _set(self, key: str, value: Any) -> None:
        if key == "objective":  # the new goal lays its own zone
            self._asked |= {"goal": value, "target": None, "zone": None}
            self.picking = None
        elif key == "pick":
            self.picking = None if self.picking == value else value
        elif key == "zone":
            if (challenge := self.challenge) and challenge.zone:
                self._asked[key] = replace(challenge.zone, diameter=value)
        elif key == "surfaces":
            self._asked[key] = _THREE_SURFACES if value else ()
        else:
            self._asked[key] = int(value) if key in ("par", "banks") else value

    def takes(self, place: Point) -> bool:
        """Whether a press there is meant for the challenge, and not for the tool in hand."""
        if not (challenge := self.challenge):
            return False
        if self._position().coin_at(place):
            return self.picking is not None
        zone = challenge.zone
        return zone is not None and math.dist(place, zone.centre) <= zone.radius

    def press(self, place: Point) -> Callable[[Point], object] | None:
        """Pick a coin or take hold of the zone, and return what dragging then does."""
        challenge, coin = self.challenge, self._position().coin_at(place)
        if challenge and coin and self.picking == "between":
            first = next(each for each in challenge.between if each != coin.id)
            self._asked["between"] = coin.id, first
        elif coin and self.picking:
            self._asked[self.picking], self.picking = coin.id, None
        elif challenge and challenge.zone:
            return partial(self._carry, challenge.zone, place)
        return None

    def _carry(self, zone: Zone, start: Point, place: Point) -> None:
        x, y = zone.x + place[0] - start[0], zone.y + place[1] - start[1]
        self._asked["zone"] = replace(zone, x=round(x), y=round(y))
