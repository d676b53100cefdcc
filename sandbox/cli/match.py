"""`coin-clusters match`: games between bots, played through the physics."""

from collections import Counter
from pathlib import Path

import click

from sandbox.cli.options import (
    FILE,
    Whole,
    json_option,
    load_command_scene,
    parse_players,
    plugin_option,
    require_outputs,
    scene_argument,
    seed_option,
    tell_written,
)
from sandbox.cli.outcome import (
    outcome_data,
    player_name,
    result_of,
    tell_outcome,
    write_last_picture,
)
from sandbox.cli.output import print_json, print_table, progress, say
from sandbox.files.inputs import require_not_input
from sandbox.files.keeping import picture_format
from sandbox.files.records import save_record
from sandbox.model import limits
from sandbox.model.errors import InputError, naming
from sandbox.model.phrase import Phrase
from sandbox.model.record import LEVELS

_DEFAULT_LEVEL = "easy"


@click.command("match")
@scene_argument
@click.option(
    "--players",
    "seats",
    metavar="A,B[,...]",
    help=f"The bots, 2 to 6 of {', '.join(LEVELS)}. Default: {_DEFAULT_LEVEL} in each seat.",
)
@click.option("--games", type=Whole(), metavar="N", help="Play N games, on successive seeds.")
@click.option(
    "--starts", type=Whole(), metavar="N", help="Player N starts: 1 is the first one named."
)
@click.option("--first", type=Whole(), metavar="INDEX", help="The same, counted from 0 as in JSON.")
@click.option("--record", type=FILE, help="Keep the game, for replay.")
@click.option("--picture", type=FILE, help="Draw the final table, as PNG.")
@seed_option
@plugin_option
@json_option
def command(
    scene_name: str | None,
    seats: str | None,
    games: int | None,
    starts: int | None,
    first: int | None,
    record: Path | None,
    picture: Path | None,
    seed: int,
    as_json: bool,
) -> None:
    """Play SCENE between bots, every move through the finger, the physics and the referee.

    With --games they play a series: the players take turns to start, and each game's
    files are numbered.
    """
    named = None if seats is None else parse_players(seats, humans=False)
    scene = load_command_scene(scene_name, players=len(named) if named else None)
    players = named or (_DEFAULT_LEVEL,) * scene.rules.players
    count = 1 if games is None else games
    limits.require_within("--games", count, 1, limits.MAX_GAMES)
    first = _first_seat(starts, first, len(players))
    with naming(scene_name or "default"):
        scene.position(seed)
        if not scene.rules.refereed:
            raise InputError(Phrase("play_error.no_referee"))
    if picture:
        picture_format(picture)
    for path in filter(None, (record, picture)):
        require_outputs(_numbered(path, 0, count))
        for index in range(1, count):
            require_not_input(_numbered(path, index, count))

    from sandbox.bots.matches import play_match

    wins: Counter[int | None] = Counter()
    losers: tuple[int, ...] = ()
    with progress("Games" if count > 1 else "Turns", count if count > 1 else None) as advance:
        for index in range(count):
            starter = first if games is None else ((first or 0) + index) % len(players)
            on_turn = None if count > 1 else lambda _game: advance()
            played = play_match(
                scene, players, seed + index, first=starter, losers=losers, on_turn=on_turn
            )
            losers = played.beaten
            wins[played.winner] += 1
            if record:
                save_record(played, _numbered(record, index, count))
            if picture:
                write_last_picture(played, _numbered(picture, index, count))
            if as_json:
                print_json(outcome_data(played))
            elif count > 1:
                say(f"Seed {played.seed}: {result_of(played)}")
            advance()
    if as_json:
        return
    if count > 1:
        _tell_wins(players, wins)
    else:
        tell_outcome(played, coins=False)
    for path in filter(None, (record, picture)):
        _tell_files(path, count)


def _first_seat(starts: int | None, first: int | None, players: int) -> int | None:
    if starts is None:
        if first is not None and not 0 <= first < players:
            raise InputError(
                f"--first must be from 0 to {players - 1}, not {first}. To count the players "
                "from 1, use --starts"
            )
        return first
    if first is not None:
        raise InputError("--starts and --first both say who starts. Keep one")
    limits.require_within("--starts", starts, 1, players)
    return starts - 1


def _numbered(path: Path, index: int, count: int) -> Path:
    """game.json becomes game-01.json, game-02.json and so on, where there is more than one."""
    if count == 1:
        return path
    return path.parent / f"{path.stem}-{index + 1:0{len(str(count))}}{path.suffix}"


def _tell_files(path: Path, count: int) -> None:
    if count == 1:
        tell_written(path)
    else:
        say(f"Wrote {_numbered(path, 0, count)} to {_numbered(path, count - 1, count).name}")


def _tell_wins(players: tuple[str, ...], wins: Counter[int | None]) -> None:
    names: dict[int | None, str] = {
        seat: player_name(players, seat) for seat in range(len(players))
    }
    if wins[None]:
        names[None] = "Nobody"
    say()
    print_table(
        ("Player", "Wins", "Share"),
        [(name, wins[seat], f"{wins[seat] / wins.total():.0%}") for seat, name in names.items()],
    )
