"""A game between bots, with every move played through the finger, the physics and the referee."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from sandbox.bots.hand import Hand
from sandbox.bots.levels import Bot, bot_named
from sandbox.game.game import Game
from sandbox.model.errors import IllegalMoveError, InputError
from sandbox.model.move import Move
from sandbox.model.record import Record
from sandbox.model.scene import Scene
from sandbox.model.tolerances import OVERLAP

PATIENCE = 20
"""Turns in a row with no legal move before a steady hand takes over, and again before the end."""

_STEADY = Hand()


def play_match(
    scene: Scene,
    players: Sequence[str | Bot],
    seed: int = 0,
    *,
    first: int | None = None,
    hand: Hand = _STEADY,
    on_turn: Callable[[Game], object] | None = None,
) -> Record:
    """Play one game. `players` has a level's name or a bot for each seat, and sets their number.

    `on_turn` is handed the game after each turn. Fouls cannot go on for ever: after 20 turns in
    a row with no legal move, a steady hand slides the next one. If 20 such slides fail too, the
    game is given up, and its record is not `over` and has no winner. So is one that has gone
    1,000 moves with no new touch, which `leave = "cluster"` allows.
    """
    if not scene.rules.refereed:
        raise InputError('bots need a referee, and this scene has referee = "off"')
    if isinstance(players, str):
        raise InputError('players must be a list with an entry for each seat: ["easy", "strong"]')
    bots = [_seated(player) for player in players]
    scene = replace(scene, rules=replace(scene.rules, players=len(bots)))
    game = Game(scene, seed, first=first, players=[_name_of(bot) for bot in bots])
    seeds = random.Random(f"match {seed}")
    misses = 0
    while not game.over and misses < 2 * PATIENCE and not game.state.circling:
        chosen = bots[game.to_move].choose(game.state, seeds.getrandbits(32))
        move = _require_legal(game, chosen)
        playing = hand if misses < PATIENCE else _STEADY
        for gesture in playing.gestures(game.state, move, seeds.getrandbits(32)):
            game.play(gesture)
        misses = 0 if game.turns[-1].verdict.legal else misses + 1
        if on_turn is not None:
            on_turn(game)
    return game.record()


def _seated(player: str | Bot) -> Bot:
    if isinstance(player, str):
        return bot_named(player)
    if isinstance(player, type) or not callable(getattr(player, "choose", None)):
        raise InputError(
            f"{player!r} cannot play. Give a level's name, or an object with a method "
            "choose(state, seed)"
        )
    return player


def _name_of(bot: Bot) -> str:
    return str(getattr(bot, "name", type(bot).__name__))


def _require_legal(game: Game, chosen: object) -> Move:
    """The legal move that a bot means, or IllegalMoveError."""
    who = f'the bot "{game.players[game.to_move]}" (player {game.to_move})'
    if not isinstance(chosen, Move):
        raise IllegalMoveError(f"{who} returned {chosen!r}. It must return one of the legal moves")
    wanted = (chosen.coin, chosen.kind, set(chosen.touches or ()), chosen.flip)
    what = f'{who} chose a {chosen.kind} of coin "{chosen.coin}"'
    for move in game.moves:
        if (move.coin, move.kind, set(move.touches), move.flip) != wanted:
            continue
        if chosen.at is None or not move.arcs:
            return move
        for arc in move.arcs if _is_point(chosen.at) else ():
            place = arc.nearest(chosen.at)
            if math.dist(place, chosen.at) <= OVERLAP:
                return replace(move, at=place)
        raise IllegalMoveError(f"{what} to {chosen.at}, which is on none of that move's arcs")
    raise IllegalMoveError(f"{what} touching {chosen.touches}, which is not a legal move")


def _is_point(at: Any) -> bool:
    return np.shape(at) == (2,) and all(isinstance(number, Real) for number in at)
