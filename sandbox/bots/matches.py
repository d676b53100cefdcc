"""Filling seats by name, and starting a match: new, resumed, a lesson's, or among bots."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from sandbox.bots.advice import best_defence
from sandbox.bots.levels import bot_named, with_hand_backs
from sandbox.files.saves import Autosave
from sandbox.files.settings import Setup
from sandbox.game.clock import TimeSource
from sandbox.game.game import Game, toss
from sandbox.game.goals import moves_left
from sandbox.game.hand import Hand
from sandbox.game.match import Match
from sandbox.game.seat import Bot, Seat, own_bot_seats
from sandbox.model.errors import InputError
from sandbox.model.move import Move
from sandbox.model.options import Conditions
from sandbox.model.plugins import bot_names, offered_bots
from sandbox.model.record import HUMAN, LEVELS, MASTER, Record
from sandbox.model.scene import Scene
from sandbox.model.schema import checked
from sandbox.model.state import GameState


def bot_seat(player: str | Bot, hand: Hand | None = None) -> Seat:
    """`player` is a level's name, or any object that can choose a move."""
    if isinstance(player, str):
        player = bot_named(player)
    elif isinstance(player, type) or not callable(getattr(player, "choose", None)):
        raise InputError(
            f"{player!r} cannot play. Give a level's name, or an object with a method "
            "choose(state, seed)"
        )
    return Seat(str(getattr(player, "name", type(player).__name__)), with_hand_backs(player), hand)


def seat_named(name: str) -> Seat:
    """Seat a level or a plug-in's bot by its name. Any other name is a person's."""
    return bot_seat(name) if name in bot_names() else Seat(name)


def seats_named(players: Sequence[str], names: Sequence[str] = ()) -> list[Seat]:
    """`players` has "human" or a level for each seat. A person takes the seat's name, if any."""
    named = [*names, *[""] * len(players)]
    return [
        Seat.person(name) if player == HUMAN else seat_named(player)
        for player, name in zip(players, named, strict=False)
    ]


def seats_of(record: Record, stand_in: str = "medium") -> tuple[Seat, ...]:
    """Return the record's seats, with the level `stand_in` for each bot that is not at hand."""
    bots = own_bot_seats(record)

    def seated(seat: int, name: str) -> Seat:
        if name in (offered_bots() if seat in bots else LEVELS):
            return bot_seat(name)
        return replace(bot_seat(stand_in), name=name, stand_in=True) if seat in bots else Seat(name)

    return tuple(seated(seat, name) for seat, name in enumerate(record.players))


def scene_of(setup: Setup, table: Scene | None = None) -> Scene:
    """With a `table`, the game is played on its coins as they lie."""
    return replace(table, rules=setup.rules()) if table else setup.scene()


def match_of(
    setup: Setup,
    seed: int,
    *,
    table: Scene | None = None,
    first: int | None = None,
    autosave: Autosave | None = None,
    now: TimeSource = time.monotonic,
) -> Match:
    """With no `first`, a toss decides who starts, on a built `table` too."""
    return Match(
        scene_of(setup, table),
        seats_named(setup.players, setup.names),
        seed,
        first=toss(len(setup.players), seed) if first is None else first,
        conditions=setup.conditions(),
        autosave=autosave,
        now=now,
    )


def resume_match(
    record: Record,
    turns: int | None = None,
    *,
    seats: Sequence[Seat] | None = None,
    stand_in: str = "medium",
    autosave: Autosave | None = None,
    now: TimeSource = time.monotonic,
) -> Match:
    """Go on after the record's first `turns` turns (default: all), by default in its own seats."""
    seats = seats or seats_of(record, stand_in)
    return Match.resume(record, turns, seats=seats, autosave=autosave, now=now)


def retry_of(record: Record, player: int) -> tuple[Record, list[Seat]]:
    """A record and seats for `resume_match`: a person has the seat `player`, against `master`.

    It is practice, so it has hints, undo and no clock, and counts towards no result.
    """
    seats = [bot_seat(MASTER) for _ in record.players]
    own = seats_of(record, MASTER)[player]
    seats[player] = Seat() if own.is_bot else own
    conditions = Conditions(real_hand=record.conditions.real_hand)
    return replace(record, conditions=conditions, turn_times=(), score=(), variation=True), seats


@dataclass
class _Defender:
    moves_left: Callable[[], int]

    def choose(self, state: GameState, seed: int) -> Move:
        return best_defence(state, self.moves_left())


def course_match(scene: Scene, autosave: Autosave | None = None) -> Match:
    """The learner starts, and every other seat holds out as long as it can."""
    goal = scene.goal
    assert goal is not None
    hand = Hand(flicks=True) if goal.kind == "flick" else None
    defender = Seat(MASTER, with_hand_backs(_Defender(lambda: moves_left(goal, match.game))), hand)
    seats = [Seat(hand=hand), *[defender] * (scene.rules.players - 1)]
    match: Match = Match(scene, seats, first=0, autosave=autosave)
    return match


@checked
def play_match(
    scene: Scene,
    players: Iterable[str | Bot],
    seed: int = 0,
    *,
    first: int | None = None,
    hand: Hand | None = None,
    losers: Sequence[int] = (),
    on_turn: Callable[[Game], object] | None = None,
) -> Record:
    """Play one game. `players` has a level's name or a bot for each seat, and sets their number.

    `on_turn` is handed the game after each turn. An abandoned game's record is not `over`.
    In a series, `losers` is the `beaten` of the record before.
    """
    seats = [bot_seat(player, hand) for player in players]
    return Match(scene, seats, seed, first=first, losers=losers).play_out(on_turn).record()
