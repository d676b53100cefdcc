"""A device's list of its games: how each stands, in words, and in what order they come."""

from enum import IntEnum

from sandbox.files.language import Language
from sandbox.model.record import LEVELS
from sandbox.presenters.remarks import about_seat, as_seen_from, line_up
from sandbox.server.messages import GameList, KnownTable, ListedGame
from sandbox.server.store import TableOutline, TableStore, holder_of


class _Rank(IntEnum):
    FRIEND_WAITS = 0
    YOUR_MOVE = 1  # with nobody kept waiting
    PLAYING = 2
    WATCHING = 3
    OVER = 4


def game_list(say: Language, store: TableStore, known: list[KnownTable]) -> GameList:
    """A table that the server does not have is left out. It reads files, so call it in a thread."""
    games = []
    for each in known:
        if (changed := store.changed(each.table)) is None:
            continue
        if outline := store.outline(each.table):
            games.append(_listed(say, each, outline, changed))
        else:
            words = say("start.title"), say("games.damaged")
            games.append(ListedGame(each.table, *words, changed, _Rank.OVER, started=True))
    return GameList(games)


def _listed(say: Language, known: KnownTable, table: TableOutline, changed: float) -> ListedGame:
    record, holders = table.record, table.holders
    own = [seat for seat, holder in enumerate(holders) if holder == holder_of(known.token)]
    people = [
        n for n, name in enumerate(record.players) if not (name in LEVELS or n in record.bots)
    ]
    free, with_others = sum(holders[seat] is None for seat in people), own != people
    players = as_seen_from(say, record.players, own[0] if len(own) == 1 else None)
    yours = record.to_move in own and not (record.over or free)
    if not record.over:
        turn = about_seat(say, "server.to_move", players, record.to_move)
        status = say("server.waiting", n=free) if free else turn
    elif record.winner is None:
        status = say("seat.no_winner")
    else:
        status = about_seat(say, "seat.wins", players, record.winner)
    if yours:
        rank = _Rank.FRIEND_WAITS if with_others else _Rank.YOUR_MOVE
    else:
        rank = _Rank.OVER if record.over else _Rank.PLAYING if own else _Rank.WATCHING
    return ListedGame(
        known.table,
        line_up(say, players),
        status if own else say("game_list.watched", status=status),
        changed,
        rank,
        started=bool(record.turns),
        over=record.over,
        your_move=yours,
        with_friends=bool(own) and with_others and not record.over,
        previous=table.previous if own else None,
    )
