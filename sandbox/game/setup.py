"""From the choices for a new game, or from a position to try again, to its match."""

import time
from dataclasses import replace

from sandbox.files.saves import Autosave
from sandbox.files.settings import Setup
from sandbox.game.clock import TimeSource
from sandbox.game.game import toss
from sandbox.game.match import Match
from sandbox.game.seat import Seat, seats_named, seats_of
from sandbox.model.options import Conditions
from sandbox.model.record import MASTER, Record
from sandbox.model.scene import Scene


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


def retry_of(record: Record, player: int) -> tuple[Record, list[Seat]]:
    """A record and seats for `Match.resume`: a person has the seat `player`, against `master`.

    It is practice, so it has hints, undo and no clock, and counts towards no result.
    """
    seats = [Seat.bot(MASTER) for _ in record.players]
    own = seats_of(record, MASTER)[player]
    seats[player] = Seat() if own.is_bot else own
    conditions = Conditions(real_hand=record.conditions.real_hand)
    return replace(record, conditions=conditions, turn_times=(), score=(), variation=True), seats
