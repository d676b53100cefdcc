"""Plain exhaustive search over the stated landing places. It shares nothing with the bots."""

import math
import random
from dataclasses import replace

from sandbox.model.move import Kind
from sandbox.model.options import FlipStyle, Win
from sandbox.model.state import GameState
from sandbox.rules.geometry import cluster_of
from sandbox.rules.moves import has_move, legal_moves
from sandbox.rules.turns import after_legal_move


class TooLargeError(Exception):
    pass


def middles(state, move, arc):
    """The tree search's places: the middles of the arc's pieces of at most 60°."""
    pieces = max(1, math.ceil(round(math.degrees(arc.length) / 60, 7)))
    pieces = 1 if move.flip and state.rules.flip.toss else pieces
    return [(2 * piece + 1) / (2 * pieces) for piece in range(pieces)]


def ends_and_compass_points(_state, _move, arc):
    """The solver's places on a grid of four: 0.03 mm inside each end, east, north and so on."""
    if arc.length * arc.radius < 0.25:
        return [0.5]
    compass = [(turn * math.pi / 2 - arc.start) % math.tau / arc.length for turn in range(4)]
    if arc.length >= math.tau:
        return compass
    end = 0.03 / (arc.length * arc.radius)
    return [end, *(share for share in compass if end < share < 1 - end), 1 - end]


def places_by_arc(state, shares=middles):
    """A list of moves for each arc, notch or flip."""
    for move in legal_moves(state):
        if move.kind is Kind.FLIP:
            whole = state.rules.flip.style is FlipStyle.CLUSTER
            if not whole or move.coin == min(cluster_of(state.position, move.coin)):
                yield [move]
        for arc in move.arcs:
            yield [replace(move, at=arc.point(share)) for share in shares(state, move, arc)]


def mean(results):
    return tuple(sum(column) / len(results) for column in zip(*results, strict=True))


def best_for(seat, results):
    kept = []
    for result in results:
        if result[seat] == 1:
            return result
        kept.append(result)
    top = max(result[seat] for result in kept)
    return mean([result for result in kept if math.isclose(result[seat], top, abs_tol=1e-9)])


class Exhaustive:
    """Each seat's chance under best play. It gives up after `limit` positions."""

    def __init__(self, limit=math.inf, shares=middles):
        self.left, self.shares = limit, shares

    def chances(self, state, last=None):
        self.left -= 1
        if self.left < 0:
            raise TooLargeError
        arcs = list(places_by_arc(state, self.shares))
        if not arcs:
            winner = state.to_move if state.rules.win is Win.MISERE and last is not None else last
            return tuple(float(seat == winner) for seat in range(state.rules.players))
        seat = state.to_move
        return best_for(
            seat, (best_for(seat, (self.after(state, move) for move in arc)) for arc in arcs)
        )

    def after(self, state, move):
        tossed = (move.flip or move.kind is Kind.FLIP) and state.rules.flip.toss
        outcomes = (True, False) if tossed else (True,)
        states = [after_legal_move(state, move, lands_turned=turned) for turned in outcomes]
        return mean([self.chances(each, state.to_move) for each in states])


def successors(state, shares=middles):
    return (after_legal_move(state, move) for arc in places_by_arc(state, shares) for move in arc)


def wins_within(state, moves, shares=middles):
    afters = successors(state, shares)
    return moves > 0 and any(loses_within(after, moves - 1, shares) for after in afters)


def loses_within(state, moves, shares=middles):
    return all(wins_within(after, moves, shares) for after in successors(state, shares))


def late_states(scene, seed, out=frozenset()):
    """The states of a random game that still have a move, the last one first."""
    rng = random.Random(seed)
    state, states = GameState(scene.position(seed), scene.rules, out=out), []
    while has_move(state):
        states.append(state)
        moves = legal_moves(state)
        # Tokens are kept for the ending, where they matter.
        slides = [move for move in moves if move.kind is not Kind.FLIP and not move.flip]
        state = after_legal_move(state, rng.choice(slides or moves))
    return states[::-1]
