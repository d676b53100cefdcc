"""`coin-clusters moves`: every legal move of a scene."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from sandbox.cli.options import json_option, load_command_scene, plugin_option, seed_option
from sandbox.cli.outcome import coin_with_id, place_name, player_name
from sandbox.cli.output import print_json, print_table, progress, say
from sandbox.model.coin import Point
from sandbox.model.errors import naming
from sandbox.model.move import Move
from sandbox.model.options import USUAL_REFEREE
from sandbox.model.phrase import counted
from sandbox.model.scene import Scene

if TYPE_CHECKING:
    from sandbox.game.game import Game


@click.command("moves")
@click.argument("scene_names", metavar="[SCENE]...", nargs=-1)
@seed_option
@plugin_option
@json_option
def command(scene_names: tuple[str, ...], seed: int, as_json: bool) -> None:
    """List every legal move of each SCENE, with a place to land.

    Places are in mm from the centre of the table. --json also gives a path to each.
    """
    # Every scene is read first, so that a bad one stops the command before any output.
    scenes = [(name, _refereed(load_command_scene(name))) for name in scene_names]
    scenes = scenes or [("default", load_command_scene(None))]
    from sandbox.game.game import Game
    from sandbox.rules.paths import find_paths

    games = []
    for name, scene in scenes:
        with naming(name):
            games.append((name, Game(scene, seed)))
    with progress("Finding moves", len(games)) as advance:
        for name, game in games:
            if as_json:
                moves = list(map(_move_data, game.moves, find_paths(game.position, game.moves)))
                print_json({"scene": name, "over": game.over, "moves": moves})
            else:
                _tell(name, game)
            advance()


def _refereed(scene: Scene) -> Scene:
    """Free play has no moves of its own, so its coins are taken as the start of a game."""
    if scene.rules.refereed:
        return scene
    return replace(scene, rules=replace(scene.rules, referee=USUAL_REFEREE[scene.rules.moves_by]))


def _move_data(move: Move, path: tuple[Point, ...] | None) -> dict[str, Any]:
    data: dict[str, Any] = {"coin": move.coin, "kind": move.kind, "touches": move.touches}
    if move.at is not None:
        data |= {"at": move.at, "path": path}
        if move.flip:
            data["flip"] = True
    return data


def _tell(name: str, game: "Game") -> None:
    if game.over:
        say(f"{name}: no move is left, so the game is over.", "bold")
        return
    names = {coin.id: coin_with_id(coin) for coin in game.position.coins}
    rows = [
        (
            names[move.coin],
            f"flip and {move.kind}" if move.flip and move.at else move.kind,
            " and ".join(names[each] for each in move.touches),
            place_name(move.at),
        )
        for move in game.moves
    ]
    title = f"{name}: {counted(len(rows), 'move')} for {player_name(game.players, game.to_move)}"
    print_table(("Coin", "Move", "Ends touching", "Lands at (mm)"), rows, title)
    say()
