"""Slides as hands really make them, and what must hold of the verdict on any of them."""

import math

from sandbox.model.gesture import Drag, Flick, Push
from sandbox.model.move import Kind
from sandbox.model.tolerances import GRAVITY
from sandbox.physics.perform import perform
from sandbox.rules.moves import legal_moves
from sandbox.rules.paths import find_path
from sandbox.rules.referee import judge
from support.games import anywhere_in, class_of
from support.oracle import pattern_after, pattern_of


def as_shown(state, move):
    """The table just before the slide, with the mover turned over if it is to be."""
    position = state.position
    return position.with_coins(position.coin(move.coin).flipped()) if move.flip else position


def play_exactly(state, move):
    position = as_shown(state, move)
    trace = perform(position, Drag(move.coin, find_path(position, move)))
    return judge(state, trace, flipped=move.coin if move.flip else None)


def unsteady_slide(rng, state):
    """A sloppy, flicked or wild gesture as (coin flipped first, position, gesture)."""
    slides = [move for move in legal_moves(state) if move.kind is not Kind.FLIP]
    if not slides or rng.random() < 0.2:
        coin = rng.choice([coin for coin in state.position.coins if coin.on_table])
        if rng.random() < 0.2:
            return coin.id, state.position.with_coins(coin.flipped()), _wild(rng, coin)
        return None, state.position, _wild(rng, coin)
    kind = rng.choice(sorted({move.kind for move in slides}))
    move = anywhere_in(rng, rng.choice([move for move in slides if move.kind is kind]))
    position = as_shown(state, move)
    gesture = rng.choice([_sloppy, _sloppy, _flicked])(rng, position, move)
    return move.coin if move.flip else None, position, gesture


def _sloppy(rng, position, move):
    error = rng.choice([0.1, 0.4, 1.5, 4])
    path = find_path(position, move)[1:]
    path = (*path[: -1 : rng.choice([1, 4, 50])], path[-1])
    path = tuple((rng.gauss(x, error), rng.gauss(y, error)) for x, y in path)
    return Drag(move.coin, path, rng.uniform(150, 600), careful=rng.random() < 0.6)


def _flicked(rng, position, move):
    coin = position.coin(move.coin)
    distance = math.dist(coin.centre, move.at) + rng.uniform(-4, 8)
    speed = math.sqrt(2 * position.table.surface.friction * GRAVITY * max(distance, 1))
    angle = math.atan2(move.at[1] - coin.y, move.at[0] - coin.x) + rng.gauss(0, 0.02)
    return Flick(coin.id, speed, angle, rng.uniform(-0.3, 0.3))


def _wild(rng, coin):
    path = tuple((rng.gauss(coin.x, 25), rng.gauss(coin.y, 25)) for _ in range(rng.randint(2, 4)))
    return rng.choice(
        [
            Drag(coin.id, path, 500, careful=rng.random() < 0.5),
            Push(path, 400),
            Flick(coin.id, rng.uniform(0, 900), rng.uniform(0, math.tau), rng.uniform(-1, 1)),
        ]
    )


def touch_pairs(position):
    return {frozenset((first.id, second.id)) for first, second in position.touches()}


def faults_of(state, verdict):
    """Each way in which a verdict parts from the generator, or its table from the verdict."""
    before, after = state.position, verdict.position
    if not verdict.legal:
        return [] if after == before else ["the table was not put back"]
    flipped = verdict.flip and verdict.kind is not Kind.FLIP
    played = verdict.coin, verdict.kind.value, verdict.touches, flipped
    moves = legal_moves(state)
    lost_tosses = {(move.coin, "flip", (), False) for move in moves if state.rules.tosses(move)}
    checks = {"not a listed move": played in lost_tosses or played in map(class_of, moves)}
    if verdict.kind is not Kind.FLIP:
        mover = after.coin(verdict.coin)
        others = [coin for coin in after.coins if coin is not mover]
        kept = {pair for pair in touch_pairs(before) if mover.id not in pair}
        made = {frozenset((mover.id, other)) for other in verdict.touches}
        checks |= {
            "another coin moved": all(
                before.coin(coin.id) in (coin, coin.flipped()) for coin in others
            ),
            "the wrong coins turned": pattern_of(after.coins) == pattern_after(state, played),
            "the touches are not as named": touch_pairs(after) == kept | made,
            "the mover overlaps": all(mover.gap(coin) > 0 for coin in others if coin.on_table),
            "the mover is in an obstacle": all(o.gap(mover) > 0 for o in after.table.obstacles),
            "the mover overhangs": after.table.overhang(mover) < 0.001,
            "a coin still moves": not after.moving,
        }
    return [f"{fault}: {played}" for fault, holds in checks.items() if not holds]
