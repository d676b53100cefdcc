"""Proven losses, and a player who tries to foul a way out of them."""

from collections.abc import Iterator
from itertools import count

from sandbox.bots.levels import SolverBot, bot_named
from sandbox.bots.matches import bot_seat
from sandbox.bots.search import analyse
from sandbox.game.match import Match, Phase
from sandbox.game.seat import Bot, Seat
from sandbox.model.gesture import Flip
from sandbox.model.options import FOUL_LIMIT
from sandbox.model.scene import Scene
from sandbox.model.state import GameState
from sandbox.rules.moves import has_move
from sandbox.rules.turns import apply_move
from support.coins import scattered


class Obliging:
    """Plays as `master`, but never hands the turn back."""

    def hands_back(self, state, seed):
        return False

    def choose(self, state, seed):
        return SolverBot().analyse(state, seed).move


def proven_losses(win: str, nodes: int, coins: int = 12) -> Iterator[Scene]:
    """From each random game that has one, the earliest of its last positions that is proven lost
    for the player to move."""
    scene = scattered(coins, on_foul="pass", win=win)
    for seed in count():
        states = [GameState(scene.position(seed), scene.rules)]
        while has_move(states[-1]):
            states.append(apply_move(states[-1], bot_named("random").choose(states[-1], seed)))
        for state in states[-6:-1]:
            analysis = analyse(state, nodes)
            if analysis.proven and analysis.chances[state.to_move] == 0:
                yield Scene(state.position.coins, state.position.table, scene.rules)
                break


def foul_against(scene: Scene, opponent: str | Bot, seed: int = 0) -> Match:
    """Seat 0 starts. It fouls in every lost position as often as it may, and else is `master`."""
    match = Match(scene, [Seat(), bot_seat(opponent)], seed, first=0, exact=True)
    while match.play_out().phase is Phase.PERSON:
        state = match.game.state
        best = analyse(state)
        if best.solved and best.chances[0] == 0 and state.fouls[0] < FOUL_LIMIT - 1:
            match.play(Flip(state.position.coins[0].id))  # the rules allow no flip
        else:
            match.play(best.move)
    return match
