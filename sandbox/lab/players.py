"""The bots that an experiment names, and the same bots with smaller budgets."""

import re

from sandbox.bots.analysis import MASTER_NODES, PLAYOUTS
from sandbox.files.keys import to_int
from sandbox.files.words import choose, match
from sandbox.model import limits
from sandbox.model.errors import InputError, MisfitError
from sandbox.model.plugins import bot_names, offered_bots
from sandbox.model.record import MASTER

Player = str | int
"""A level, a plug-in's bot, "solver N" with N nodes a move, or a tree search's playouts a move."""

RANDOM = "random"
MAX_PLAYOUTS = 1_000_000
MAX_NODES = 10_000_000
_SOLVER = "solver "


def player_named(word: str) -> Player:
    solver = re.fullmatch(r"\s*solver[\s:_]*(.*\d.*)", word, re.IGNORECASE)
    if solver and not match(word, offered_bots()):
        return f"{_SOLVER}{_budget(solver[1], 'nodes', MAX_NODES)}"
    # A plug-in's name starts with a letter, and may hold digits.
    if word.strip()[:1].isalpha() or not any(character.isdigit() for character in word):
        try:
            return choose(word, bot_names())
        except InputError as error:
            raise InputError(
                f'{error} A number of playouts will do too, or "solver 3200"'
            ) from None
    return _budget(word, "playouts", MAX_PLAYOUTS)


def _budget(word: str, unit: str, most: int) -> int:
    try:
        count = to_int(word)
    except MisfitError as error:
        raise InputError(f"a number of {unit} {error}") from None
    limits.require_within(f"a bot's {unit}", count, 1, most)
    return count


def nodes_of(player: Player) -> int | None:
    """None unless it is a solver."""
    if isinstance(player, str) and player.startswith(_SOLVER):
        return int(player.removeprefix(_SOLVER))
    return MASTER_NODES if player == MASTER else None


def playouts_of(player: Player) -> int | None:
    """None unless it is a tree search."""
    return player if isinstance(player, int) else PLAYOUTS.get(player)


def effort(player: Player) -> int:
    """Its nodes or its playouts, or 0 if it has neither."""
    return nodes_of(player) or playouts_of(player) or 0


def weakened(player: Player, divisor: int) -> Player:
    """With its budget divided. A bot that has no budget stays as it is."""
    if nodes := nodes_of(player):
        return f"{_SOLVER}{max(1, nodes // divisor)}"
    playouts = playouts_of(player)
    return max(1, playouts // divisor) if playouts else player
