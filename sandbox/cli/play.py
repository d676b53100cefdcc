"""`coin-clusters play`: the window."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sandbox.cli.options import (
    FILE,
    Whole,
    checked_seed,
    load_command_scene,
    parse_players,
    plugin_option,
    read_clock,
    require_outputs,
)
from sandbox.files.inputs import unguarded, updating
from sandbox.files.language import LANGUAGES
from sandbox.files.records import is_record, load_record
from sandbox.files.rules import require_loaded
from sandbox.files.saves import GameFile, games_folder
from sandbox.files.scenes import find_scene
from sandbox.files.text import is_file
from sandbox.model.errors import InputError, naming
from sandbox.model.options import Conditions
from sandbox.model.phrase import counted
from sandbox.model.record import HUMAN, LEVELS, Record

if TYPE_CHECKING:
    from sandbox.game.seat import Seat
    from sandbox.window.navigation import Navigator


_Begin = Callable[["Navigator"], object]


@click.command("play")
@click.argument("source", metavar="[SCENE | RECORD]", required=False)
@click.option(
    "--players",
    "seats",
    metavar="A,B[,...]",
    help=f"2 to 6 of {HUMAN}, {', '.join(LEVELS[:-1])} and {LEVELS[-1]}.",
)
@click.option("--names", metavar="A[,...]", help="The people's names, in the order of their seats.")
@click.option("--clock", metavar="M[+S]", help="Minutes each, and seconds added for each move.")
@click.option("--no-hints", is_flag=True, help="Switch hints off for this game.")
@click.option("--no-undo", is_flag=True, help="Switch undo off for this game.")
@click.option("--real-hand", is_flag=True, help="Give the finger no help, so that it may shove.")
@click.option("--seed", type=Whole(), metavar="N", help="Decides the scatter and the tosses.")
@click.option("--lang", type=click.Choice(LANGUAGES, case_sensitive=False), help="The language.")
@click.option(
    "--record",
    type=FILE,
    help="Keep the game here too, rewritten after each turn. An earlier one is kept beside it.",
)
@plugin_option
def command(
    source: str | None,
    seats: str | None,
    names: str | None,
    clock: str | None,
    no_hints: bool,
    no_undo: bool,
    real_hand: bool,
    seed: int | None,
    lang: str | None,
    record: Path | None,
) -> None:
    """Open the window: on SCENE if a game is asked for, and otherwise on the start screen.

    With a RECORD, its game goes on.
    """
    players = None if seats is None else parse_players(seats, humans=True)
    timing = (0, 0) if clock is None else read_clock(clock)
    conditions = Conditions(real_hand, not no_hints, not no_undo, *timing)
    with unguarded():  # a record is no input, since its game may go on in it
        resumed = source and is_record(path := find_scene(source))
    if resumed:
        if seed is not None or names or conditions != Conditions():
            raise InputError(
                f"{source} is a game under way: it takes only --players, --record and --lang"
            )
        begin = _resuming(path, players, record)
    else:
        begin = _beginning(source, players, names, conditions, seed, record)
    open_window(begin, lang)


def _beginning(
    source: str | None,
    players: tuple[str, ...] | None,
    names: str | None,
    conditions: Conditions,
    seed: int | None,
    record: Path | None,
) -> _Begin:
    seated = bool(players or names or conditions != Conditions())
    if not seated and all(given is None for given in (source, seed, record)):
        return lambda go: go.tell_rules_left_off()
    scene = load_command_scene(source, len(players) if players else None)
    with naming(source or "default"):
        scene.position(0 if seed is None else checked_seed(seed))
        if not scene.rules.refereed and (seated or record):
            raise InputError(
                'it has referee = "off", so it is no game: it takes only --seed and --lang'
            )
    seats = _seats(players or (HUMAN,) * scene.rules.players, names) if seated else None
    require_outputs(record)

    def begin(go: "Navigator") -> None:
        go.record_file = GameFile(record, replacing=True) if record else None
        go.play(scene, seats, seed, conditions=conditions)

    return begin


def _resuming(path: Path, players: tuple[str, ...] | None, record: Path | None) -> _Begin:
    """The game goes on in its own file, unless it is finished or --record names another."""
    with updating(path):
        own, game = GameFile(path), load_record(path)
    with naming(path):
        if not game.scene.rules.refereed:
            raise InputError('it has referee = "off", so it is no game to go on with. Use replay')
        require_loaded(game.scene.rules)
        if players and len(players) != len(game.players):
            raise InputError(f"its game has {len(game.players)} players, not {len(players)}")
    require_outputs(record)
    file = copy = None
    if record:
        same = is_file(record) and record.samefile(path) and not game.over
        copy = own if same else GameFile(record, replacing=True)
    elif not game.over and path.resolve().parent == games_folder().resolve():
        file = own
    elif not game.over and os.access(path, os.W_OK):
        copy = own

    def begin(go: "Navigator") -> None:
        go.record_file = copy
        go.play_on(game, seats=_seats(players, None) if players else None, file=file)

    return begin


def _seats(players: tuple[str, ...], names: str | None) -> list["Seat"]:
    from sandbox.bots.matches import seats_named  # it brings numba, which --help does without

    given = re.split("[,;、，]", names) if names else []
    if len(given) > (people := players.count(HUMAN)):
        raise InputError(
            f"--names has {counted(len(given), 'name')} for {counted(people, 'human seat')}"
        )
    rest = iter(given)
    return seats_named(players, [next(rest, "") if each == HUMAN else "" for each in players])


def open_replay(record: Record, language: str | None = None) -> None:
    open_window(lambda go: go.replay(record), language)


def open_window(begin: _Begin, language: str | None) -> None:
    from sandbox.window.launch import run

    with unguarded():
        run(begin, language)
