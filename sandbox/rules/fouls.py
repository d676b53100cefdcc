"""What a foul costs. It must never serve as a pass, since parity decides this game."""

from dataclasses import replace

from sandbox.model.options import FOUL_LIMIT, OnFoul
from sandbox.model.state import GameState, Reason
from sandbox.rules.outcome import outcome


def penalty_for(state: GameState) -> OnFoul:
    """What a foul would cost the player to move."""
    if state.rules.on_foul is not OnFoul.PASS:
        return state.rules.on_foul
    if state.fouls[state.to_move] + 1 >= FOUL_LIMIT:
        return OnFoul.LOSE
    passed = after_foul(state, OnFoul.PASS)
    ended = outcome(passed)
    # A player who has no move, and does not win by that, could only hand the turn back.
    return OnFoul.RETRY if ended and ended.winner != passed.to_move else OnFoul.PASS


def after_foul(state: GameState, penalty: OnFoul) -> GameState:
    """The state once the player to move has fouled, and paid that penalty."""
    fouler = state.to_move
    if state.rules.on_foul is OnFoul.PASS:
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
