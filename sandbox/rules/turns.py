"""Checking a move, and the state after it: the next player, the tokens and the patterns seen."""

import math
from dataclasses import replace

from sandbox.model.coin import Point
from sandbox.model.errors import GAME_OVER, IllegalMoveError
from sandbox.model.gesture import HandBack
from sandbox.model.move import Decision, Kind, Move, same_class
from sandbox.model.options import FlipStyle, Leave
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.schema import checked
from sandbox.model.state import GameState
from sandbox.model.tolerances import OVERLAP, TYPED
from sandbox.rules.contacts import cluster_of
from sandbox.rules.house import amended
from sandbox.rules.moves import has_move, legal_moves, slides_of
from sandbox.rules.playing import spare_position


def pattern_of(position: Position) -> int:
    """A 64-bit key for the faces and touches, the same in every process."""
    return int(spare_position(position).pattern)


def after_move(state: GameState, position: Position, *, flip: bool) -> GameState:
    """The state once a legal move has led to `position`. A `flip` costs the player a token."""
    flips = tuple(
        count + (flip and seat == state.to_move) for seat, count in enumerate(state.flips)
    )
    seen, idle = _idled(state, position) if state.rules.leave is Leave.CLUSTER else (state.seen, 0)
    movers = (state.to_move, *(seat for seat in state.last_movers if seat != state.to_move))
    to_move = state.next_player()
    fouls = tuple(0 if seat == state.to_move else count for seat, count in enumerate(state.fouls))
    return GameState(
        position, state.rules, to_move, flips, state.out, seen, movers, idle=idle, fouls=fouls
    )


def after_hand_back(state: GameState) -> GameState:
    """The state with the player who has just fouled to move again, or IllegalMoveError."""
    if state.fouled_by is None:
        raise IllegalMoveError(Phrase("play_error.no_hand_back"))
    return replace(state, to_move=state.fouled_by, fouled_by=None)


def _idled(state: GameState, position: Position) -> tuple[frozenset[int], int]:
    """The patterns that may not come back after a move to `position`, and the idle moves."""
    if len(list(position.touches())) > len(list(state.position.touches())):
        return frozenset(), 0  # touches never fall, so no earlier pattern can come back
    limit = state.rules.idle_limit
    if limit is not None and state.idle + 1 >= limit:
        return frozenset(), limit
    return state.seen | {pattern_of(state.position)}, state.idle + 1


def after_flip(state: GameState, coin_id: str, *, lands_turned: bool) -> Position:
    """The table after a flip that is a whole turn."""
    position, rule = state.position, state.rules.flip
    if rule.toss and not lands_turned:
        return position
    turned = cluster_of(position, coin_id) if rule.style is FlipStyle.CLUSTER else {coin_id}
    return position.with_coins(*(coin.flipped() for coin in position.coins if coin.id in turned))


def after_legal_move(state: GameState, move: Move, *, lands_turned: bool = True) -> GameState:
    """`apply_move` with no checks, for a move that is known to be legal in this state."""
    coin = state.position.coin(move.coin)
    if move.at is None or (state.rules.tosses(move) and not lands_turned):
        position = after_flip(state, coin.id, lands_turned=lands_turned)
        return after_house_rules(state, position, Move(coin.id, Kind.FLIP))
    landed = (coin.flipped() if move.flip else coin).moved_to(move.at)
    return after_house_rules(state, state.position.with_coins(landed), move)


def after_house_rules(state: GameState, position: Position, move: Move) -> GameState:
    """`after_move`, with whatever the house rules then change."""
    reached = after_move(state, position, flip=move.spends_token)
    if (changed := amended(reached, move)) is reached:
        return reached
    return after_move(state, changed.position, flip=False).with_standing(changed.standing)


@checked
def apply_move(state: GameState, move: Decision, *, lands_turned: bool = True) -> GameState:
    """Play one of the legal moves with no physics, or hand the turn back after a foul.

    `lands_turned` is the outcome of a toss.
    """
    if isinstance(move, HandBack):
        return after_hand_back(state)
    legal = require_legal(state, move)
    if legal.at is not None:
        if move.at is None:
            raise IllegalMoveError(Phrase("play_error.no_landing", kind=move.kind, id=move.coin))
        if math.dist(legal.at, move.at) <= TYPED:  # snapping would only add rounding
            legal = replace(legal, at=move.at)
    return after_legal_move(state, legal, lands_turned=lands_turned)


def require_allowed(state: GameState, decision: Decision) -> Decision:
    """`require_legal`, for what may also be a hand-back."""
    if isinstance(decision, Move):
        return require_legal(state, decision)
    after_hand_back(state)
    return decision


def require_legal(state: GameState, move: Move) -> Move:
    """The legal move that `move` means, with `at` snapped to its arc, or IllegalMoveError."""
    coin = state.position.coin(move.coin)
    if move.spends_token or state.rules.house or len(state.still_in) == 1:
        listed = legal_moves(state)  # whether a flip is allowed may depend on every coin
    else:
        listed = tuple(slides_of(state, coin.id))
    for legal in listed:
        if same_class(legal, move):
            at = legal.at if move.at is None or not legal.arcs else place_on(legal, move.at)
            return replace(legal, at=at)
    if len(state.still_in) == 1 or not has_move(state):
        raise IllegalMoveError(GAME_OVER)
    touching = Phrase("play_error.touching", ids=", ".join(move.touches)) if move.touches else ""
    raise IllegalMoveError(
        Phrase("play_error.illegal", kind=move.kind, id=move.coin, touching=touching)
    )


def place_on(move: Move, at: Point) -> Point:
    """The place on the move's arcs that `at` means, allowing for typed numbers."""
    for arc in move.arcs:
        if math.dist(place := arc.nearest(at), at) <= OVERLAP:
            return place
    raise IllegalMoveError(Phrase("play_error.off_arcs", kind=move.kind, id=move.coin, at=at))
