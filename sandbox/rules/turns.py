"""Checking a move, and the state after a move, a foul, a hand-back or a player going out."""

import math
from dataclasses import replace

from sandbox.model.coin import Point
from sandbox.model.errors import GAME_OVER, IllegalMoveError
from sandbox.model.gesture import HandBack
from sandbox.model.move import Decision, Kind, Move, same_class
from sandbox.model.options import FOUL_LIMIT, Leave, OnFoul
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.schema import checked
from sandbox.model.state import GameState, Reason
from sandbox.model.tolerances import OVERLAP, TYPED
from sandbox.model.unchecked import unchecked_replace
from sandbox.rules.effect import position_after
from sandbox.rules.house import amended
from sandbox.rules.loading import spare_position
from sandbox.rules.moves import has_move, legal_moves, slides_of
from sandbox.rules.outcome import outcome


def pattern_of(position: Position) -> int:
    """A 64-bit key for the faces and touches, the same in every process."""
    return int(spare_position(position).pattern)


def after_move(state: GameState, position: Position, *, flip: bool) -> GameState:
    """The state once a legal move has led to `position`. A `flip` costs the player a token."""
    mover, flips, fouls, movers = state.to_move, state.flips, state.fouls, state.last_movers
    if flip:
        flips = (*flips[:mover], flips[mover] + 1, *flips[mover + 1 :])
    if fouls[mover]:
        fouls = (*fouls[:mover], 0, *fouls[mover + 1 :])
    seen, idle = _idled(state, position) if state.rules.leave is Leave.CLUSTER else (state.seen, 0)
    return unchecked_replace(
        state,
        position=position,
        to_move=state.next_player(),
        flips=flips,
        seen=seen,
        last_movers=(mover, *[seat for seat in movers if seat != mover]),
        out_by=Reason.FOULS,
        idle=idle,
        fouls=fouls,
        fouled_by=None,
        previous=state.position,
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


def after_legal_move(state: GameState, move: Move, *, lands_turned: bool = True) -> GameState:
    """`apply_move` with no checks, for a move that is known to be legal in this state."""
    position = position_after(state, move, lands_turned=lands_turned)
    if state.rules.tosses(move) and not lands_turned:
        move = Move(move.coin, Kind.FLIP)
    return after_house_rules(state, position, move)


def after_house_rules(state: GameState, position: Position, move: Move) -> GameState:
    """`after_move`, with whatever the house rules then change."""
    reached = after_move(state, position, flip=move.spends_token)
    if (changed := amended(reached, move)) is reached:
        return reached
    if changed.position is not position:  # which decides the patterns seen and the idle moves
        reached = after_move(state, changed.position, flip=move.spends_token)
    return reached.with_turn_state(changed.turn_state)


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
        if 0 < math.dist(legal.at, move.at) <= TYPED:  # snapping would only add rounding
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


def penalty_for(state: GameState) -> OnFoul:
    """Return what a foul would cost. It must never serve as a pass: parity decides this game."""
    if state.rules.counts_fouls and state.fouls[state.to_move] + 1 >= FOUL_LIMIT:
        return OnFoul.LOSE
    if state.rules.on_foul is not OnFoul.PASS:
        return state.rules.on_foul
    passed = after_foul(state, OnFoul.PASS)
    ended = outcome(passed)
    # A player who has no move, and does not win by that, could only hand the turn back.
    return OnFoul.RETRY if ended and ended.winner != passed.to_move else OnFoul.PASS


def after_foul(state: GameState, penalty: OnFoul) -> GameState:
    """The state once the player to move has fouled, and paid that penalty."""
    fouler = state.to_move
    if state.rules.counts_fouls:
        fouls = tuple(count + (seat == fouler) for seat, count in enumerate(state.fouls))
        state = replace(state, fouls=fouls, fouled_by=None)
    if penalty is OnFoul.LOSE:
        return after_going_out(state, fouler, Reason.FOULS)
    if penalty is OnFoul.PASS:
        return replace(state, to_move=state.next_player(), fouled_by=fouler)
    return state


def after_going_out(state: GameState, seat: int, reason: Reason) -> GameState:
    """The state without that player. Whoever gets their turn gets their choice after a foul too."""
    state = replace(state, out=state.out | {seat}, out_by=reason)
    if seat == state.to_move:
        state = replace(state, to_move=state.next_player())
    return replace(state, fouled_by=None) if state.fouled_by in (seat, state.to_move) else state
