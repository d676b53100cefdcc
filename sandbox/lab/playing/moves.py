"""Playing one game, exactly or through the physics."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from sandbox.bots.analysis import Analysis, analyse
from sandbox.bots.hand import Hand
from sandbox.bots.levels import Bot, SearchBot, bot_named
from sandbox.bots.match import play_match
from sandbox.game.game import Game
from sandbox.lab.experiment import Grip, Player, Variant
from sandbox.model.move import Kind, Move
from sandbox.model.position import Position
from sandbox.model.record import Turn
from sandbox.model.state import GameState
from sandbox.rules.moves import has_move
from sandbox.rules.turns import apply_move


@dataclass(frozen=True, slots=True)
class Step:
    """A legal move made from `state`, with the mover's own analysis if it made one."""

    state: GameState
    flip: bool
    analysis: Analysis | None = None


@dataclass(frozen=True, slots=True)
class Played:
    """`turns` holds every turn, fouls too, of a game that went through the physics."""

    steps: list[Step]
    winner: int | None
    ending: Position
    turns: tuple[Turn, ...] | None = None


def play(
    variant: Variant, opening: Position, players: Sequence[Player], first: int, seed: int
) -> Played:
    if variant.hand is not None:
        return _play_by_hand(variant, variant.hand, opening, players, first, seed)
    return _play_exactly(GameState(opening, variant.scene.rules, first), players, seed)


def _bot(player: Player) -> Bot:
    return bot_named(player) if isinstance(player, str) else SearchBot(player)


def _play_exactly(state: GameState, players: Sequence[Player], seed: int) -> Played:
    luck = random.Random(f"lab moves {seed}")
    steps: list[Step] = []
    while not state.circling:
        # Both are drawn on every turn, so that variants keep the same luck for as long as they can.
        move_seed, lands_turned = luck.getrandbits(32), luck.random() < 0.5
        move, analysis = _choose(players[state.to_move], state, move_seed)
        if move is None:
            return Played(steps, steps[-1].state.to_move if steps else None, state.position)
        steps.append(Step(state, move.flip or move.kind is Kind.FLIP, analysis))
        state = apply_move(state, move, lands_turned=lands_turned)
    return Played(steps, None, state.position)


def _choose(player: Player, state: GameState, seed: int) -> tuple[Move | None, Analysis | None]:
    """No move means that the game is over."""
    if isinstance(player, str):
        return bot_named(player).choose(state, seed) if has_move(state) else None, None
    analysis = analyse(state, player, seed)
    return analysis.move, analysis


def _play_by_hand(
    variant: Variant,
    grip: Grip,
    opening: Position,
    players: Sequence[Player],
    first: int,
    seed: int,
) -> Played:
    bots = [_bot(player) for player in players]
    hand = Hand(grip.tremor, grip.flicks)
    record = play_match(variant.scene.showing(opening), bots, seed, first=first, hand=hand)
    before = zip(Game.from_record(record).states, record.turns, strict=False)
    steps = [Step(state, turn.verdict.flip) for state, turn in before if turn.verdict.legal]
    return Played(steps, record.winner, record.positions[-1], record.turns)
