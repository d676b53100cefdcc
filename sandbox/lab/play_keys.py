"""An experiment's keys for who plays a variant and what is measured, with their defaults."""

import re
from dataclasses import dataclass, replace
from typing import Annotated

from sandbox.files.words import quoted
from sandbox.lab.experiment import (
    MAX_RUNGS,
    RUNG_RATIO,
    HandSettings,
    Proof,
    Skill,
    Solving,
    Variant,
)
from sandbox.lab.players import (
    MAX_NODES,
    MAX_PLAYOUTS,
    RANDOM,
    Player,
    effort,
    player_named,
    weakened,
)
from sandbox.model import limits
from sandbox.model.errors import InputError, naming
from sandbox.model.plugins import offered_bots
from sandbox.model.scene import Scene
from sandbox.model.schema import Limits

DEFAULT_PLAYOUTS = 100


@dataclass(frozen=True)
class _SkillBots:
    stronger: str | None = None
    weaker: str = RANDOM


@dataclass(frozen=True)
class _Ladder:
    top: str | None = None
    rungs: Annotated[int, Limits(1, MAX_RUNGS)] = 3


@dataclass(frozen=True)
class _Weakening:
    divisor: Annotated[int, Limits(2, MAX_NODES)] = RUNG_RATIO


@dataclass(frozen=True)
class PlayKeys:
    """A measure is `true` for its defaults, `false`, or a table. Left unset, `ladder` follows
    `skill` and `solve` follows `analysis`, so a file that has switched those off to save time does
    not pay for these."""

    players: str | Annotated[list[str], Limits(least=1)] = str(DEFAULT_PLAYOUTS)
    analysis: Annotated[int, Limits(0, MAX_PLAYOUTS)] | None = None
    skill: _SkillBots | bool = True
    hand: HandSettings | Annotated[tuple[HandSettings, ...], Limits(least=1)] | bool = False
    proof: Proof | bool = False
    ladder: _Ladder | bool | None = None
    solve: Solving | bool | None = None
    recheck: _Weakening | bool = True

    def bots(self) -> tuple[Player, ...]:
        """One bot stands for every seat."""
        words = self.players.split(",") if isinstance(self.players, str) else self.players
        with naming("players"):
            if len(words) > limits.MAX_PLAYERS:
                raise InputError(f"{len(words):,} are named. The limit is {limits.MAX_PLAYERS}")
            if isinstance(self.players, str) and re.search(r"\d,\d", self.players):
                raise InputError(
                    f"{quoted(self.players)} could be one number or several. Write one with no "
                    "comma, or several as a list, as in [100, 1000]"
                )
            return tuple(map(player_named, words))

    def variant(self, name: str, scene: Scene) -> Variant:
        bots, seats = self.bots(), scene.rules.players
        skill = self._skill(bots)
        named = {*bots, *((skill.stronger, skill.weaker) if skill else ())}
        variant = Variant(
            name,
            scene,
            bots * seats if len(bots) == 1 else bots,
            self._analysis(bots),
            skill,
            self._hands(seats),
            self._proof(seats),
            self._ladder(bots),
            self._solving(),
            plugin_bots=tuple(bot for each, bot in offered_bots().items() if each in named),
        )
        return replace(variant, recheck=self._recheck(variant))

    def _analysis(self, bots: tuple[Player, ...]) -> int:
        if self.analysis is not None:
            return self.analysis
        return next((bot for bot in bots if isinstance(bot, int)), DEFAULT_PLAYOUTS)

    def _skill(self, bots: tuple[Player, ...]) -> Skill | None:
        keys = _SkillBots() if self.skill is True else self.skill
        if not keys:
            return None
        with naming("skill"):
            weaker = player_named(keys.weaker)
            usual = next((bot for bot in bots if bot not in (weaker, RANDOM)), DEFAULT_PLAYOUTS)
            return Skill(usual if keys.stronger is None else player_named(keys.stronger), weaker)

    def _hands(self, seats: int) -> tuple[HandSettings, ...]:
        keys = HandSettings() if self.hand is True else self.hand
        if not keys:
            return ()
        hands = keys if isinstance(keys, tuple) else (keys,) * seats
        if len(hands) != seats:
            raise InputError(f"hand: a list needs one for each of {seats} seats, not {len(hands)}")
        return hands

    def _proof(self, seats: int) -> Proof | None:
        proof = Proof() if self.proof is True else self.proof
        # Among three or more, a player who must lose picks the winner, so there is none to prove.
        return proof if proof and seats <= 2 else None

    def _ladder(self, bots: tuple[Player, ...]) -> tuple[Player, ...]:
        asked = bool(self.skill and not self.hand) if self.ladder is None else self.ladder
        keys = _Ladder() if asked is True else asked
        if not keys:
            return ()
        with naming("ladder"):
            tops = bots if keys.top is None else (player_named(keys.top),)
            steps = [bot for bot in tops if effort(bot) >= RUNG_RATIO][:1]
            if not steps and self.ladder is not None:
                raise InputError('its top needs a budget to divide, as in top = "solver 3200"')
        while 0 < len(steps) <= keys.rungs and effort(steps[0]) >= RUNG_RATIO:
            steps.insert(0, weakened(steps[0], RUNG_RATIO))
        return tuple(steps)

    def _solving(self) -> Solving | None:
        asked = self.analysis != 0 if self.solve is None else self.solve
        return Solving() if asked is True else asked or None

    def _recheck(self, variant: Variant) -> Variant | None:
        keys = _Weakening() if self.recheck is True else self.recheck
        if not keys:
            return None
        players = tuple(weakened(bot, keys.divisor) for bot in variant.players)
        if players == variant.players:
            return None
        if skill := variant.skill:
            pair = weakened(skill.stronger, keys.divisor), weakened(skill.weaker, keys.divisor)
            skill = Skill(*pair) if pair[0] != pair[1] else None
        return variant.weaker(players, skill)
