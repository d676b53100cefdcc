"""The solver's view of a position, with the tree search for what is too large for it."""

from dataclasses import replace
from functools import partial

from sandbox.bots.analysis import Analysis
from sandbox.bots.budgets import nodes_for, scaled
from sandbox.bots.hand_back import with_hand_back
from sandbox.bots.lines import is_proven, line_from, quickest
from sandbox.bots.opening import is_opening, opening_move
from sandbox.bots.places import Places
from sandbox.bots.root import FINE, Root, Solution
from sandbox.bots.solver import Cancel, Solver
from sandbox.bots.tree_search import tree_search
from sandbox.model.errors import GAME_OVER, IllegalMoveError, InputError
from sandbox.model.gesture import HandBack
from sandbox.model.move import Move
from sandbox.model.options import FlipRule, FlipStyle
from sandbox.model.schema import checked
from sandbox.model.state import GameState
from sandbox.rules.moves import count_moves
from sandbox.rules.turns import after_legal_move

_NODES_PER_PLAYOUT = 12  # where the tree search stands in, `master` has `strong`'s playouts
_NODES_PER_ESTIMATING_PLAYOUT = 200  # playouts tell little of a game of two, so it gets few
_SOLVER_SHARE = 4  # with three or more players, the solver has one node in so many
_LINE_SHARE = 2  # the line and the proof get one more node for every so many
_COARSE_TRUST = 0.9  # no chance that is not solved goes further from even than this
_HAND_BACK_NODES = 20_000  # for twelve coins: the least that any bot has for that choice
_FEW_MOVES = 6  # with more plain moves than this on offer, only a solved result spends a token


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
    """
    nodes, places = nodes_for(state, nodes), FINE.finer(fineness)
    cancel = _require_cancel(cancel)
    return with_hand_back(
        state, partial(_analyse_moves, nodes=nodes, seed=seed, places=places, cancel=cancel)
    )


def _analyse_moves(
    state: GameState, nodes: int, seed: int, places: Places, cancel: Cancel | None
) -> Analysis:
    solver = Solver(nodes, cancel)
    found = _search(solver, state, seed, places)
    analysis = _with_chances(solver, found, nodes, seed)
    if not isinstance(found, Solution) or not found.solved:
        return analysis
    solver.left = nodes // _LINE_SHARE
    best = quickest(solver, found.best, places)
    proven = is_proven(solver, best)
    line = line_from(solver, best, places)
    return replace(analysis, move=line[0], proven=proven, line=line)


def best_move(state: GameState, nodes: int, seed: int, cancel: Cancel | None = None) -> Analysis:
    """`analyse` of the moves alone, with no work spent on the line or on a proof."""
    solver = Solver(nodes, cancel)
    return _with_chances(solver, _search(solver, state, seed, FINE), nodes, seed)


def choose_move(state: GameState, nodes: int, seed: int) -> tuple[Move, bool]:
    """The move to play and whether it is solved, with no work spent on the chances."""
    if _flips_cancel(state) and count_moves(plain := without_flips(state)) > _FEW_MOVES:
        return choose_move(plain, nodes, seed)[0], False  # the same nodes see further there
    solver = Solver(nodes)
    found = _search(solver, state, seed, FINE)
    if isinstance(found, Solution):
        return solver.move(found.best), found.solved
    if not isinstance(found.move, Move):
        raise IllegalMoveError(GAME_OVER)
    return found.move, found.solved


def should_hand_back(state: GameState, seed: int, nodes: int = 0) -> bool:
    """Every bot's choice after a foul. It trusts no estimate, which a fouler could outguess."""
    if state.fouled_by is None:
        return False
    nodes = max(nodes, scaled(_HAND_BACK_NODES, len(state.position.coins)))
    even = (1 / len(state.still_in),) * state.rules.players

    def search(each: GameState) -> Analysis:
        analysis = best_move(each, nodes, seed)
        return analysis if analysis.solved else replace(analysis, chances=even)

    return isinstance(with_hand_back(state, search).move, HandBack)


def _flips_cancel(state: GameState) -> bool:
    """Whether each player can answer the other's flip of a cluster by flipping it back."""
    flip, tokens = state.rules.flip, {state.flips[seat] for seat in state.still_in}
    usual = flip.style is FlipStyle.CLUSTER and not (flip.toss or flip.stuck_only)
    return usual and not state.rules.house and len(state.still_in) == 2 and len(tokens) == 1


def without_flips(state: GameState) -> GameState:
    return replace(state, rules=replace(state.rules, flip=FlipRule()))


def _require_cancel(cancel: Cancel | None) -> Cancel | None:
    try:
        if cancel is not None:
            cancel()
    except TypeError:
        raise InputError(f"cancel must be a function of no arguments, not {cancel!r}") from None
    return cancel


def _search(solver: Solver, state: GameState, seed: int, places: Places) -> Solution | Analysis:
    """The solver's answer, or the tree search's where that has to stand in."""
    playouts = 1 + solver.left // _NODES_PER_PLAYOUT
    if state.rules.house:  # the solver is compiled, and cannot ask a rule in Python
        return tree_search(state, playouts, seed, solver.cancel)
    if solver.load(state).over:
        return tree_search(state, 1)
    root, opening = Root(solver, state.to_move, places), is_opening(solver)
    if len(state.still_in) == 2:
        return Solution(opening_move(solver, seed)) if opening else root.solve(scout=True)
    solver.left //= _SOLVER_SHARE
    if not opening and (solution := root.find_win(scout=True)).solved:
        return solution
    return _saving_tokens(state, playouts, seed)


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


def _with_chances(solver: Solver, found: Solution | Analysis, nodes: int, seed: int) -> Analysis:
    if isinstance(found, Analysis):
        return found
    state, move, chance = solver.state, solver.move(found.best), round(found.best.lower, 6)
    if not found.solved:
        playouts = 1 + nodes // _NODES_PER_ESTIMATING_PLAYOUT
        rough = found.rough
        rough = max(chance, _estimate(state, move, playouts, seed)) if rough is None else rough
        chance = min(max(rough, 1 - _COARSE_TRUST), _COARSE_TRUST)
    chances = [(1 - chance) * (seat in state.still_in) for seat in range(state.rules.players)]
    chances[state.to_move] = chance
    return Analysis(move, tuple(chances), found.solved, line=(move,))


def _estimate(state: GameState, move: Move, playouts: int, seed: int) -> float:
    """A search flatters the side to move, so take the mean of one before `move` and one after."""
    views = state, after_legal_move(state, move)
    return sum(tree_search(each, playouts, seed).chances[state.to_move] for each in views) / 2
