"""Coin Clusters: a table-top physics sandbox for a café game played with real coins.

The names in `__all__` are the public API, and every release keeps them working. The modules
under this package are not part of it. Importing it opens no window and loads only the plain
data: each name that needs numpy, numba or pymunk is fetched on its first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sandbox.model.coin import Coin, Face
from sandbox.model.errors import CoinClustersError, IllegalMoveError, InputError, PluginError
from sandbox.model.gesture import Drag, Flick, Flip, HandBack, Push
from sandbox.model.move import Foul, Kind, Move, Verdict
from sandbox.model.options import FlipStyle, Leave, MovesBy, OnFoul, Win
from sandbox.model.plugins import HouseRule
from sandbox.model.position import Position
from sandbox.model.record import Record, Turn
from sandbox.model.scene import Scene
from sandbox.model.state import GameState, Outcome, Reason
from sandbox.model.table import Contact, Edge, Obstacle, ObstacleKind, Patch, Surface, Table

if TYPE_CHECKING:
    from sandbox.art.picture import picture
    from sandbox.bots.analysis import Analysis, SearchCancelledError
    from sandbox.bots.env import env
    from sandbox.bots.levels import bot
    from sandbox.bots.matches import play_match
    from sandbox.bots.search import analyse
    from sandbox.files.records import load_record, save_record
    from sandbox.files.scenes import load_scene, save_scene
    from sandbox.game.game import Game
    from sandbox.game.seat import Bot
    from sandbox.lab.run import run_experiment
    from sandbox.lab.summary import Summary
    from sandbox.model.trace import Impact
    from sandbox.physics.shots import simulate_flicks
    from sandbox.physics.world import World
    from sandbox.rules.moves import legal_moves
    from sandbox.rules.paths import find_path
    from sandbox.rules.turns import apply_move

__all__ = [
    "Analysis",
    "Bot",
    "Coin",
    "CoinClustersError",
    "Contact",
    "Drag",
    "Edge",
    "Face",
    "Flick",
    "Flip",
    "FlipStyle",
    "Foul",
    "Game",
    "GameState",
    "HandBack",
    "HouseRule",
    "IllegalMoveError",
    "Impact",
    "InputError",
    "Kind",
    "Leave",
    "Move",
    "MovesBy",
    "Obstacle",
    "ObstacleKind",
    "OnFoul",
    "Outcome",
    "Patch",
    "PluginError",
    "Position",
    "Push",
    "Reason",
    "Record",
    "Scene",
    "SearchCancelledError",
    "Summary",
    "Surface",
    "Table",
    "Turn",
    "Verdict",
    "Win",
    "World",
    "analyse",
    "apply_move",
    "bot",
    "env",
    "find_path",
    "legal_moves",
    "load_record",
    "load_scene",
    "picture",
    "play_match",
    "run_experiment",
    "save_record",
    "save_scene",
    "simulate_flicks",
]

_HOMES = {
    "art.picture": ("picture",),
    "bots.analysis": ("Analysis", "SearchCancelledError"),
    "bots.levels": ("bot",),
    "game.seat": ("Bot",),
    "bots.search": ("analyse",),
    "bots.matches": ("play_match",),
    "files.records": ("load_record", "save_record"),
    "files.scenes": ("load_scene", "save_scene"),
    "game.game": ("Game",),
    "lab.run": ("run_experiment",),
    "lab.summary": ("Summary",),
    "model.trace": ("Impact",),
    "physics.shots": ("simulate_flicks",),
    "physics.world": ("World",),
    "bots.env": ("env",),
    "rules.moves": ("legal_moves",),
    "rules.paths": ("find_path",),
    "rules.turns": ("apply_move",),
}

if not TYPE_CHECKING:  # a type checker must still catch a misspelt name

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__

    def _png(shown: Position | Scene) -> bytes:
        from sandbox.art.picture import picture, png_bytes

        position = shown.position() if isinstance(shown, Scene) else shown
        return png_bytes(picture(position, (640, 400)))

    # How a notebook shows them. It is set here because the model may not import the art.
    Position._repr_png_ = Scene._repr_png_ = _png
