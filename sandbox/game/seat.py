"""Who plays a seat: a person or a bot. `sandbox.bots.matches` finds a bot by its name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from sandbox.game.hand import STEADY, Hand
from sandbox.game.planner import Shot
from sandbox.game.tremor import USUAL_TREMOR
from sandbox.model.move import Decision
from sandbox.model.options import Rules
from sandbox.model.record import HUMAN, LEVELS, Record, person_name
from sandbox.model.state import GameState


class Bot(Protocol):
    """A player. If it has a `name`, records use that in place of its class's name.

    After a foul, a match first decides for it whether to hand the turn back. To decide that
    itself, a bot has a method `hands_back(state, seed)`, which returns True or False.
    """

    def choose(self, state: GameState, seed: int) -> Decision:
        """One of `legal_moves(state)`, with `at` left alone or moved to any place on its arcs.

        Where `state.fouled_by` is a seat, it may also be `HandBack()`.
        """


class BuiltInBot:
    """Its moves come straight from the generator, so they need no second check. Its `choose`
    also weighs handing the turn back."""

    @property
    def tremor(self) -> float:
        """That of its own hand in the flick game."""
        return USUAL_TREMOR

    def aim(self, state: GameState, seed: int, tremor: float) -> Decision | Shot:
        """`choose` for the flick game, by a player who knows the hand that will shoot."""
        raise NotImplementedError


@dataclass(frozen=True, slots=True)
class Seat:
    """`name` goes into the record. `player` is None for a person, and else plays by `hand`.
    With no `hand`, it is steady in the sliding game, and has its own tremor in the flick game.

    The match asks only the player's `choose`, which may hand the turn back after a foul.
    `stand_in` says that `player` is not the bot of that name, which was not at hand.
    """

    name: str = HUMAN
    player: Bot | None = None
    hand: Hand | None = None
    stand_in: bool = False

    @classmethod
    def person(cls, name: str = HUMAN) -> "Seat":
        return cls(name if name == HUMAN else person_name(name) or HUMAN)

    @property
    def is_bot(self) -> bool:
        return self.player is not None

    def hand_under(self, rules: Rules) -> Hand:
        if self.hand or not (rules.flicked and self.is_bot):
            return self.hand or STEADY
        return Hand(self.player.tremor if isinstance(self.player, BuiltInBot) else USUAL_TREMOR)

    @property
    def level(self) -> str | None:
        is_level = isinstance(self.player, BuiltInBot) and not self.stand_in
        return self.name if is_level and self.name in LEVELS else None


def marked_in(record: Record, seats: Sequence[Seat]) -> Record:
    """The record, with all that `own_bot_seats` needs to tell its people from its bots."""
    own = tuple(number for number, seat in enumerate(seats) if seat.is_bot and not seat.level)
    named = (number for number, seat in enumerate(seats) if not seat.is_bot and seat.name != HUMAN)
    return replace(record, bots=own, people=tuple(named) if _unmarked_are_bots(record) else ())


def _unmarked_are_bots(record: Record) -> bool:
    # Format 1 does not mark bots, but only `play_match` set a level against another name.
    return HUMAN not in record.players and bool(set(record.players) & set(LEVELS))


def own_bot_seats(record: Record) -> tuple[int, ...]:
    """Return the record's seats that were played by a bot other than a level."""
    if not record.bots and not record.people and _unmarked_are_bots(record):
        return tuple(seat for seat, name in enumerate(record.players) if name not in LEVELS)
    return record.bots
