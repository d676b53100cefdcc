"""Who plays a seat: a person, a level, or any bot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sandbox.bots.levels import Bot, BuiltInBot, bot_named
from sandbox.game.hand import STEADY, Hand
from sandbox.model.errors import InputError
from sandbox.model.plugins import bot_names, offered_bots
from sandbox.model.record import HUMAN, LEVELS, Record, person_name


@dataclass(frozen=True, slots=True)
class Seat:
    """`name` goes into the record. `player` is None for a person, and else plays by `hand`.

    `stand_in` says that `player` is not the bot of that name, which was not at hand.
    """

    name: str = HUMAN
    player: Bot | None = None
    hand: Hand = STEADY
    stand_in: bool = False

    @classmethod
    def person(cls, name: str = HUMAN) -> "Seat":
        return cls(name if name == HUMAN else person_name(name) or HUMAN)

    @classmethod
    def bot(cls, player: str | Bot, hand: Hand = STEADY) -> "Seat":
        """`player` is a level's name, or any object that can choose a move."""
        if isinstance(player, str):
            player = bot_named(player)
        elif isinstance(player, type) or not callable(getattr(player, "choose", None)):
            raise InputError(
                f"{player!r} cannot play. Give a level's name, or an object with a method "
                "choose(state, seed)"
            )
        return cls(str(getattr(player, "name", type(player).__name__)), player, hand)

    @classmethod
    def named(cls, name: str) -> "Seat":
        """A level or a plug-in's bot by its name. Any other name is a person's."""
        return cls.bot(name) if name in bot_names() else cls(name)

    @property
    def is_bot(self) -> bool:
        return self.player is not None

    @property
    def level(self) -> str | None:
        is_level = isinstance(self.player, BuiltInBot) and not self.stand_in
        return self.name if is_level and self.name in LEVELS else None


def seats_named(players: Sequence[str], names: Sequence[str] = ()) -> list[Seat]:
    """`players` has "human" or a level for each seat. A person takes the seat's name, if any."""
    named = [*names, *[""] * len(players)]
    return [
        Seat.person(name) if player == HUMAN else Seat.named(player)
        for player, name in zip(players, named, strict=False)
    ]


def marked_in(record: Record, seats: Sequence[Seat]) -> Record:
    """The record, with all that `seats_of` needs to tell its people from its bots."""
    own = tuple(number for number, seat in enumerate(seats) if seat.is_bot and not seat.level)
    named = (number for number, seat in enumerate(seats) if not seat.is_bot and seat.name != HUMAN)
    return replace(record, bots=own, people=tuple(named) if _unmarked_are_bots(record) else ())


def _unmarked_are_bots(record: Record) -> bool:
    # Format 1 does not mark bots, but only `play_match` set a level against another name.
    return HUMAN not in record.players and bool(set(record.players) & set(LEVELS))


def seats_of(record: Record, stand_in: str) -> tuple[Seat, ...]:
    """The record's seats, with the level `stand_in` for each bot that is not at hand."""
    names, bots = record.players, record.bots
    if not bots and not record.people and _unmarked_are_bots(record):
        bots = tuple(seat for seat, name in enumerate(names) if name not in LEVELS)

    def seated(seat: int, name: str) -> Seat:
        if name in (offered_bots() if seat in bots else LEVELS):
            return Seat.bot(name)
        return replace(Seat.bot(stand_in), name=name, stand_in=True) if seat in bots else Seat(name)

    return tuple(seated(seat, name) for seat, name in enumerate(names))
