"""Searching a position: `solve` chooses the search, and `analyse` and `master` build on it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sandbox.bots.analysis import SETTLED, Analysis, Budget, Cancel, is_won, nodes_for, scaled
from sandbox.bots.marksman import MARKSMEN, adviser_for
from sandbox.bots.places import Places
from sandbox.bots.solver import (
    FINE,
    Root,
    Solution,
    Solver,
    chances_for,
    is_opening,
    is_proven,
    line_from,
    opening_move,
    quickest,
)
from sandbox.bots.tree_search import tree_search
from sandbox.model.errors import GAME_OVER, IllegalMoveError, InputError
from sandbox.model.gesture import HandBack
from sandbox.model.move import Move
from sandbox.model.options import FlipRule, FlipStyle
from sandbox.model.schema import checked
from sandbox.model.state import GameState
from sandbox.rules.moves import count_moves, legal_moves
from sandbox.rules.turns import after_hand_back, after_legal_move

_NODES_PER_ESTIMATING_PLAYOUT = 200  # playouts tell little of a game of two, so it gets few
_SOLVER_SHARE = 4  # with three or more players, the solver has one node in so many
_LINE_SHARE = 2  # the line and the proof get one more node for every so many
_COARSE_TRUST = 0.9  # no chance that is not solved goes further from even than this
_HAND_BACK_NODES = 20_000  # for twelve coins: the least that any bot has for that choice
_FEW_MOVES = 6  # with more plain moves than this on offer, only a solved result spends a token
_NOISE = 0.1  # of two estimates, one must be better by more than this


def solve(
    state: GameState,
    budget: Budget,
    seed: int = 0,
    *,
    hero: int | None = None,
    to_play: bool = False,
    places: Places = FINE,
    cancel: Cancel | None = None,
) -> Solution | Analysis:
    """Search a position with the solver, or with the tree search where that has to stand in.

    Either answer says whether it is `solved`, and gives each seat's `chances`. The solver searches
    from the side of `hero`, by default the player to move. `to_play` says that a good move matters
    more than the chances: the solver then gives up early on a position that is too large for it,
    and among three or more it first looks for a win against all the others.
    """
    # The solver is compiled, and cannot ask a rule in Python.
    if budget.nodes is None or state.rules.house or (len(state.still_in) > 2 and not to_play):
        return tree_search(state, budget.playouts, seed, cancel)
    solver = Solver(budget.nodes, cancel).load(state)
    if solver.over:
        return tree_search(state, 1)
    root = Root(solver, state.to_move if hero is None else hero, places)
    opening = to_play and is_opening(solver)
    if len(state.still_in) == 2:
        if opening:
            return Solution(solver, opening_move(solver, seed))
        return root.solve(scout=to_play)
    solver.left //= _SOLVER_SHARE
    if not opening and (solution := root.find_win(scout=True)).solved:
        return solution
    return _saving_tokens(state, budget.playouts, seed)


@checked
def analyse(
    state: GameState,
    nodes: int | None = None,
    seed: int = 0,
    *,
    fineness: int = 1,
    cancel: Cancel | None = None,
) -> Analysis:
    """The best move, each seat's chance, whether the position is solved, and the line of play.

    `nodes` is the budget, by default that of `master`, and the line may take half as much again.
    Where the turn may be handed back after a foul, each of the two choices has that budget.
    `fineness` multiplies the landing places that are tried. The same arguments give the same
    answer. The solver runs without the GIL and calls `cancel` about every 10 ms: once that
    returns true, it raises SearchCancelledError. A tree search that stands in runs to its end.
    In the flick game the chances allow for misses, by players with the usual tremor.
    """
    budget, places = nodes_for(state, nodes), FINE.finer(fineness)
    cancel = _require_cancel(cancel)
    if state.rules.flicked and legal_moves(state):
        adviser = adviser_for(state, nodes)
        return adviser.analysis_of(state, adviser.plan(state, seed, cancel))
    return _with_hand_back(
        state, partial(_analyse_moves, nodes=budget, seed=seed, places=places, cancel=cancel)
    )


def _analyse_moves(
    state: GameState, nodes: int, seed: int, places: Places, cancel: Cancel | None
) -> Analysis:
    found = solve(state, Budget.of_nodes(nodes), seed, to_play=True, places=places, cancel=cancel)
    analysis = _with_chances(found, nodes, seed)
    if not isinstance(found, Solution) or not found.solved:
        return analysis
    solver = found.solver
    solver.left = nodes // _LINE_SHARE
    best = quickest(solver, found.best, places)
    proven = is_proven(solver, best)
    line = line_from(solver, best, places)
    return replace(analysis, move=line[0], proven=proven, line=line)


def best_move(state: GameState, nodes: int, seed: int, cancel: Cancel | None = None) -> Analysis:
    """`analyse` of the moves alone, with no work spent on the line or on a proof."""
    found = solve(state, Budget.of_nodes(nodes), seed, to_play=True, cancel=cancel)
    return _with_chances(found, nodes, seed)


def choose_move(state: GameState, nodes: int, seed: int) -> tuple[Move, bool]:
    """The move to play and whether it is solved, with no work spent on the chances."""
    if _flips_cancel(state) and count_moves(plain := without_flips(state)) > _FEW_MOVES:
        return choose_move(plain, nodes, seed)[0], False  # the same nodes see further there
    found = solve(state, Budget.of_nodes(nodes), seed, to_play=True)
    if isinstance(found, Solution):
        return found.solver.move(found.best), found.solved
    if not isinstance(found.move, Move):
        raise IllegalMoveError(GAME_OVER)
    return found.move, found.solved


def should_hand_back(state: GameState, seed: int, nodes: int = 0) -> bool:
    """Every bot's choice after a foul. It trusts no estimate, which a fouler could outguess."""
    if state.fouled_by is None:
        return False
    if state.rules.flicked:
        return MARKSMEN["medium"].for_table(state).plan(state, seed).hands_back
    nodes = max(nodes, scaled(_HAND_BACK_NODES, len(state.position.coins)))
    even = (1 / len(state.still_in),) * state.rules.players

    def search(each: GameState) -> Analysis:
        analysis = best_move(each, nodes, seed)
        return analysis if analysis.solved else replace(analysis, chances=even)

    return isinstance(_with_hand_back(state, search).move, HandBack)


def _flips_cancel(state: GameState) -> bool:
    """Whether each player can answer the other's flip of a cluster by flipping it back."""
    flip, tokens = state.rules.flip, {state.tokens(seat) for seat in state.still_in}
    usual = flip.style is FlipStyle.CLUSTER and not (flip.toss or flip.stuck_only)
    return usual and not state.rules.house and len(state.still_in) == 2 and len(tokens) == 1


def without_flips(state: GameState) -> GameState:
    """The state with no flip for a player to choose. Automatic flips stay."""
    return replace(state, rules=replace(state.rules, flip=FlipRule()))


def _require_cancel(cancel: Cancel | None) -> Cancel | None:
    try:
        if cancel is not None:
            cancel()
    except TypeError:
        raise InputError(f"cancel must be a function of no arguments, not {cancel!r}") from None
    return cancel


def _saving_tokens(state: GameState, playouts: int, seed: int) -> Analysis:
    """The tree search's answer, but with tokens kept for the ending, where they decide games."""
    analysis = tree_search(state, playouts, seed)
    spends = isinstance(analysis.move, Move) and analysis.move.spends_token
    if analysis.solved or not spends or state.rules.flip.tokens is None:
        return analysis
    plain = without_flips(state)
    if count_moves(plain) <= _FEW_MOVES:
        return analysis
    saving = tree_search(plain, 1 + playouts // 4, seed)
    return replace(analysis, move=saving.move, line=saving.line)


def _with_chances(found: Solution | Analysis, nodes: int, seed: int) -> Analysis:
    if isinstance(found, Analysis):
        return found
    state, move = found.solver.state, found.solver.move(found.best)
    chance = round(found.best.lower, 6)
    if not found.solved:
        playouts = 1 + nodes // _NODES_PER_ESTIMATING_PLAYOUT
        rough = found.rough
        rough = max(chance, _estimate(state, move, playouts, seed)) if rough is None else rough
        chance = min(max(rough, 1 - _COARSE_TRUST), _COARSE_TRUST)
    return Analysis(move, chances_for(state, chance), found.solved, line=(move,))


def _estimate(state: GameState, move: Move, playouts: int, seed: int) -> float:
    """A search flatters the side to move, so take the mean of one before `move` and one after."""
    views = state, after_legal_move(state, move)
    return sum(tree_search(each, playouts, seed).chances[state.to_move] for each in views) / 2


def _with_hand_back(state: GameState, search: Callable[[GameState], Analysis]) -> Analysis:
    """Return the analysis of the better choice after a foul. `search` knows only of moves.

    Handing back leaves the fouler exactly where they were, so it is the choice unless moving is
    seen to be better. A search that is too weak to tell then loses nothing by the foul.
    """
    seat, moving = state.to_move, search(state)
    if state.fouled_by is None or moving.move is None or is_won(moving, seat):
        return moving
    back = search(after_hand_back(state))
    solved = moving.solved and back.solved
    margin = SETTLED if moving.solved or back.solved else _NOISE
    if moving.chances[seat] > back.chances[seat] + margin:
        best = moving
    else:
        best = replace(back, move=HandBack(), line=(HandBack(), *back.line))
    if is_won(best, seat):
        return best
    return replace(best, solved=solved, proven=moving.proven and back.proven)
