"""What the commands show of a game: the names of players and coins, the turns and the result."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sandbox.cli.output import print_table, say
from sandbox.files.keeping import write_image
from sandbox.files.language import Language
from sandbox.model.coin import Coin, Point
from sandbox.model.currency import value_label
from sandbox.model.options import Rules
from sandbox.model.phrase import counted
from sandbox.model.plugins import bot_names
from sandbox.model.position import Position
from sandbox.model.record import HUMAN, LEVELS, Forfeit, Record, Turn
from sandbox.model.state import Reason

_FORFEITS = {Reason.RESIGNATION: "resigned", Reason.TIME: "ran out of time"}
_MOST_ROWS = 40  # coins in a table for a person

PICTURE_SIZE = (1280, 800)  # pixels


def player_name(players: Sequence[str], seat: int) -> str:
    """A person's own name, or else "Player 1" or "Player 2 (easy)". Only JSON counts from 0."""
    name, numbered = players[seat], f"Player {seat + 1}"
    if name == HUMAN:
        return numbered
    return f"{numbered} ({name})" if name in bot_names() or players.count(name) > 1 else name


def coin_name(position: Position, coin_id: str) -> str:
    """Such as "100 heads", with the id if another coin has that value and face."""
    coin = position.coin(coin_id)
    twins = any(each is not coin and _look(each) == _look(coin) for each in position.coins)
    return coin_with_id(coin) if twins else _look(coin)


def coin_with_id(coin: Coin) -> str:
    """Such as "100 heads (id 7)", for a coin that the reader may have to name in a file."""
    return f"{_look(coin)} (id {coin.id})"


def place_name(at: Point | None) -> str:
    return f"({at[0]:z.1f}, {at[1]:z.1f})" if at else ""


def _look(coin: Coin) -> str:
    return f"{value_label(coin.currency, coin.value)} {coin.face}"


def outcome_data(record: Record) -> dict[str, Any]:
    return {
        "turns": [_turn_data(turn, record.scene.rules) for turn in record.turns],
        "coins": [
            {
                "id": coin.id,
                "value": coin.value,
                "face": coin.face,
                "x": float(coin.x),
                "y": float(coin.y),
                "turned": float(turned),
                "on_table": coin.on_table,
            }
            for coin, turned in _final_coins(record)
        ],
        "seconds": float(record.seconds),
        "to_move": record.to_move,
        "over": record.over,
        "winner": record.winner,
        "players": record.players,
        "first": record.first,
        "seed": record.seed,
        **({"forfeits": list(map(_forfeit_data, record.forfeits))} if record.forfeits else {}),
    }


def tell_outcome(record: Record, *, coins: bool) -> None:
    """The turns, then with `coins` where each one lies, then the result."""
    if record.scene.name:
        say(record.scene.name, "bold")
    if record.turns:
        _tell_turns(record)
        say()
    if coins:
        _tell_coins(record)
        say()
    say(f"{result_of(record)} Simulated time: {record.seconds:.2f} s.", "bold")


def result_of(record: Record) -> str:
    # These bring the compiler, which --help does without.
    from sandbox.bots.matches import seats_of
    from sandbox.presenters.remarks import moves_played

    if not record.scene.rules.refereed:
        return "All is at rest."
    if not record.over and all(seat.is_bot for seat in seats_of(record, LEVELS[0])):
        return f"The bots left the game unfinished after {counted(len(record.turns), 'turn')}."
    if not record.over:
        return f"{player_name(record.players, record.to_move)} is to move."
    if record.winner is None:
        return "No move is left, and nobody wins."
    moves = counted(moves_played(record.scene.rules, record.turns), "move")
    forfeits = "".join(
        f"{player_name(record.players, each.seat)} {_FORFEITS[each.reason]}. "
        for each in record.forfeits
    )
    return f"{forfeits}{player_name(record.players, record.winner)} wins after {moves}."


def _turn_data(turn: Turn, rules: Rules) -> dict[str, Any]:
    verdict, refereed = turn.verdict, rules.refereed
    return {
        "player": turn.player,
        "coin": verdict.coin,
        "legal": verdict.legal if refereed else None,
        "kind": verdict.kind,
        "touches": verdict.touches if refereed else _touched(turn.settled, verdict.coin),
        "foul": verdict.foul,
        "flip": verdict.flip,
        **({"penalty": turn.penalty} if rules.counts_fouls and turn.penalty else {}),
        **({"auto_flipped": turned} if (turned := [c.id for c in turn.auto_flipped]) else {}),
        **({"hand_back": True} if turn.handed_back else {}),
        "settled": [
            {"id": coin.id, "x": float(coin.x), "y": float(coin.y)} for coin in turn.settled.coins
        ],
    }


def _touched(position: Position, coin_id: str | None) -> list[str]:
    """With no referee to say so, what the mover ended on is read from the table."""
    pairs = ({first.id, second.id} for first, second in position.touches())
    return sorted(other for pair in pairs if coin_id in pair for other in pair - {coin_id})


def _final_coins(record: Record) -> list[tuple[Coin, float]]:
    """Each coin as it ended, with the angle that it has turned since the scene's start."""
    angles = {coin.id: coin.angle for coin in record.scene.coins}
    return [(c, c.angle - angles.get(c.id, 0.0)) for c in record.positions[-1].coins]


def _tell_turns(record: Record) -> None:
    from sandbox.game.game import Game
    from sandbox.presenters.remarks import move_list

    rows, refereed = [], record.scene.rules.refereed
    for listed in move_list(Language("en"), Game.from_record(record)):
        turn, remark = record.turns[listed.index], listed.remark
        mover = turn.verdict.coin
        coin = coin_name(turn.settled, mover) if mover else "-"
        if refereed:
            what = f"{remark.headline}. {remark.text}" if remark.foul else remark.text
            who = [player_name(record.players, turn.player)]
        else:  # free play has no players
            what = "Flipped." if turn.verdict.flip else f"At rest after {turn.seconds:.2f} s."
            who = []
        rows.append((listed.number or "-", *who, coin, what))
    print_table(("Move", *(["Player"] if refereed else []), "Coin", "What happened"), rows)


def _tell_coins(record: Record) -> None:
    coins = _final_coins(record)
    rows = [
        (
            value_label(coin.currency, coin.value),
            coin.face if coin.on_table else f"{coin.face}, fell off",
            coin.id,
            *(f"{figure:z.2f}" for figure in (coin.x, coin.y, turned)),
        )
        for coin, turned in coins[:_MOST_ROWS]
    ]
    print_table(("Value", "Face", "Id", "x (mm)", "y (mm)", "Turned (rad)"), rows)
    if len(coins) > _MOST_ROWS:
        say(f"... and {len(coins) - _MOST_ROWS:,} more, which --json lists.")


def write_last_picture(record: Record, path: Path, size: tuple[int, int] = PICTURE_SIZE) -> None:
    from sandbox.art.picture import picture

    write_image(path, picture(record.positions[-1], size, caption=result_of(record)))


def _forfeit_data(forfeit: Forfeit) -> dict[str, object]:
    return {"seat": forfeit.seat, "reason": forfeit.reason, "after": forfeit.after}
