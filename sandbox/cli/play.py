"""`coin-clusters play`: the window."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from sandbox.cli.options import FILE, checked_seed, parse_players, require_outputs, scene_argument
from sandbox.files.language import LANGUAGES
from sandbox.files.scenes import load_scene
from sandbox.files.typed import naming
from sandbox.model.errors import InputError
from sandbox.model.record import Record

if TYPE_CHECKING:
    from sandbox.ui.navigation import Navigator


@click.command("play")
@scene_argument
@click.option(
    "--players",
    "seats",
    metavar="A,B[,...]",
    help="2 to 6 of human, random, easy, medium and strong.",
)
@click.option("--seed", type=int, metavar="N", help="Decides the scatter and the tosses.")
@click.option("--lang", type=click.Choice(LANGUAGES, case_sensitive=False), help="The language.")
@click.option("--record", type=FILE, help="Keep the game here too, rewritten after each turn.")
def command(
    scene_name: str | None,
    seats: str | None,
    seed: int | None,
    lang: str | None,
    record: Path | None,
) -> None:
    """Open the window: on SCENE if a game is asked for, and otherwise on the start screen."""
    players = None if seats is None else parse_players(seats, humans=True)
    scene = load_scene(scene_name, players=len(players) if players else None)
    with naming(scene_name or "default"):
        scene.position(0 if seed is None else checked_seed(seed))
        if not scene.rules.refereed and (players or record):
            raise InputError('--players and --record need a game, but it has referee = "off"')
    require_outputs(record, inputs=(scene_name,))

    def begin(go: "Navigator") -> None:
        go.record_path = record
        if any(given is not None for given in (scene_name, players, seed, record)):
            go.play(scene, players, seed)

    from sandbox.ui.launch import run

    run(begin, lang)


def open_replay(record: Record, language: str | None = None) -> None:
    from sandbox.ui.launch import run

    run(lambda go: go.replay(record), language)
