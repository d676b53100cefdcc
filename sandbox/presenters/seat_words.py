"""What the players are called, and how a result is worded."""

from collections.abc import Sequence

from sandbox.files.language import Language
from sandbox.model.options import OnFoul, Win
from sandbox.model.plugins import bot_names
from sandbox.model.record import HUMAN, LEVELS, Record

_YOU = "\0"  # no person's name can hold it


def is_you(players: Sequence[str], seat: int) -> bool:
    alone = players[seat] == HUMAN and sum(each not in bot_names() for each in players) == 1
    return alone or players[seat] == _YOU


def as_seen_from(say: Language, players: Sequence[str], you: int | None) -> list[str]:
    """The players as one reader at a shared table knows them: only the seat `you` is "you"."""
    return [
        _YOU if seat == you else say("seat.player", n=seat + 1) if name == HUMAN else name
        for seat, name in enumerate(players)
    ]


def seat_name(say: Language, players: Sequence[str], seat: int) -> str:
    if is_you(players, seat):
        return say("seat.you")
    if players[seat] == HUMAN:
        return say("seat.player", n=seat + 1)
    if players[seat] not in LEVELS:
        return players[seat]
    alone = sum(player in LEVELS for player in players) == 1
    return say("seat.computer") if alone else say("seat.computer_n", n=seat + 1)


def about_seat(say: Language, key: str, players: Sequence[str], seat: int) -> str:
    """A phrase about a player. Each has a twin, "key_you", since the verb changes."""
    if is_you(players, seat):
        return say(f"{key}_you")
    return say(key, name=seat_name(say, players, seat))


def clock_name(say: Language, seconds: int) -> str:
    """Each person's time for a game."""
    if seconds % 60:
        return say("unit.time", n=seconds)
    return say("new.minutes", n=seconds // 60) if seconds else say("new.no_clock")


def line_up(say: Language, players: Sequence[str]) -> str:
    """Who plays whom, with each computer by its level."""
    names = (
        say(f"level.{player}") if player in LEVELS else seat_name(say, players, seat)
        for seat, player in enumerate(players)
    )
    return say("games.versus" if len(players) == 2 else "games.comma").join(names)


def result(say: Language, record: Record, players: Sequence[str] = ()) -> str:
    """`players` replaces the record's own names."""
    if record.winner is None:
        return say("seat.no_winner")
    wins = about_seat(say, "seat.wins", players or record.players, record.winner)
    if _ended_by_forfeit(record):
        return say(f"seat.by_{record.forfeits[-1].reason}", wins=wins)
    rules = record.scene.rules
    stuck = record.turns and record.turns[-1].verdict.legal and not rules.house
    return say("in_force.misere_won", wins=wins) if stuck and rules.win is Win.MISERE else wins


def _ended_by_forfeit(record: Record) -> bool:
    """Of three or more players, one may leave and so hand the turn to another who is stuck."""
    if not record.forfeits or record.forfeits[-1].after < len(record.turns):
        return False
    out = {forfeit.seat for forfeit in record.forfeits}
    for turn in record.turns:
        out.update(turn.standing.out if turn.standing else ())
        if turn.penalty is OnFoul.LOSE:
            out.add(turn.player)
    return len(out) >= len(record.players) - 1
