"""The solver: the best move of a position, its line of play and its proof, within a budget.

`Solver` puts one question at a time to the depth-first search of `alphabeta.py`. `Root` decides
which moves to solve first, and with which places. Every move is first screened with few places,
under a cap on its nodes that keeps tripling, so an easy win is found before a hard move can use up
the budget. A move that passes is then checked against the finer places. Only if none passes are
the mover's own finer places tried as well.
"""

import random
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sandbox.bots.alphabeta import MOST_DEPTH, History, SearchStack, Transposition, begin, search
from sandbox.bots.analysis import MASTER_NODES, SETTLED, Cancel, SearchCancelledError
from sandbox.bots.places import MOST_PLACES, Places, find_places
from sandbox.jit.kernels import compiled_only
from sandbox.model.move import Move
from sandbox.model.state import GameState
from sandbox.rules.board import FLIP, Board, PackedPosition
from sandbox.rules.effect import play
from sandbox.rules.loading import copy_board, load_board, spare
from sandbox.rules.moves import all_rows, move_of
from sandbox.rules.outcome import UNDECIDED, winner_on
from sandbox.rules.turns import after_legal_move

NO_HORIZON = 1 << 62
_MOST_PLAIN_COINS = 5  # as in a lesson: plain Python solves that sooner than it is compiled
_SLICE = 2_000  # nodes between two looks at `cancel`: about 10 ms with twelve coins
_LEAST_COST = 4  # nodes: a question takes about that long even if the table has its answer
_MOST_TABLE_BITS = 21  # 64 MB
_MOST_HISTORY_BITS = 18
COARSE = Places(grid=2, critical=False)
FINE = Places(grid=6, critical=True)
_FIRST_CAP = 30  # nodes
_CAP_GROWTH = 3
_LEAST_CAP = 10
_SIBLING_WEIGHT = 0.5  # of a place's promise, for each better place on its arc
# Each is a share of the nodes, and the share of the moves that must be settled by then.
_SCOUTING = ((0.1, 0.01), (0.3, 0.1))
_MOST_ARCS = 48  # `master` hardly ever solves a position with more arcs and notches than this
_CANDIDATES = 8


class Question(NamedTuple):
    """What is the hero's chance, if it lands on `own` places and the others on `others`?

    It loses a game that outlasts `horizon` moves. If `strict`, it also loses wherever another
    player could land on an arc, so what it still wins holds for every landing place.
    """

    hero: int
    own: Places
    others: Places
    horizon: int = NO_HORIZON
    strict: bool = False


@dataclass(slots=True, eq=False)
class Choice:
    """A row and a place on it, with what is known so far of its value for the side to move."""

    row: int
    share: float
    lower: float = 0.0
    upper: float = 1.0
    moves: int = 0  # to the end of the game, in the line that gave the bounds
    nodes: int = 0  # spent on it
    answered: int = 0  # how many of the replies to it have been dealt with

    @property
    def settled(self) -> bool:
        return self.upper - self.lower < SETTLED


class _Stacks(threading.local):
    """A stack has space for the largest game, so each thread keeps one. Little of it is touched."""

    stack: SearchStack | None = None


_stacks = _Stacks()


class Solver:
    """The tables last as long as the solver does, so it serves the positions of one game best
    from the last to the first. It stays in one thread, and must `load` again after another solver
    has been used there."""

    def __init__(self, nodes: int, cancel: Cancel | None = None) -> None:
        self.left, self.cancel = int(nodes), cancel
        bits = max(self.left, 512).bit_length()
        self._table = Transposition.array(1 << min(bits, _MOST_TABLE_BITS))
        self._histories = History.array(1 << min(bits, _MOST_HISTORY_BITS))
        if _stacks.stack is None:
            _stacks.stack = SearchStack.new()
        self._stack = _stacks.stack
        self._board: Board = self._stack.boards[0]
        self._below: Board = self._stack.boards[1]
        self._question: Question | None = None

    def load(self, state: GameState) -> "Solver":
        """Turn to a position. Where the game is `over`, `winner` is a seat or NOBODY."""
        self.state = state
        self.rows = all_rows(load_board(state, self._board))
        spends_token = self.rows["flipped"] | (self.rows["kind"] == FLIP)
        self.plain_rows: list[int] = np.flatnonzero(~spends_token).tolist()
        self.winner = winner_on(self._board, len(self.rows) > 0)
        self.over = self.winner != UNDECIDED
        self._question = None
        return self

    def after(self, row: int) -> Board:
        """The board after landing in the middle of a row's arc, until the solver is next used."""
        copy_board(self._board, self._below)
        play(self._below, spare.scratch, self.rows[row], 0.5, True)
        return self._below

    def shares(self, row: int, places: Places) -> list[float]:
        """How far along a row's arc each of its places lies."""
        if not self.rows[row].length:
            return [0.5]
        shares = np.empty(MOST_PLACES)
        count = find_places(self.after(row), self.rows[row], places, np.empty(MOST_PLACES), shares)
        return list(shares[:count].tolist())

    def promise(self, row: int) -> float:
        """The priority that the search would now give a row."""
        self._begin(row, 0.5, 0.0)
        self.left -= self._stack.nodes
        return float(self._stack.branches[0].priority)

    def move(self, choice: Choice) -> Move:
        return move_of(self.state, self.rows[choice.row], choice.share)

    def examine(self, choice: Choice, question: Question, nodes: int, alpha: float = 0.0) -> None:
        """Narrow the choice's bounds, with at most about `nodes`, if its value is over `alpha`."""
        stack, nodes = self._stack, min(nodes, self.left)
        if question != self._question:
            self._question = question
            stack.hero, stack.horizon, stack.strict = question.hero, *question[3:]
            stack.places[:] = question.own, question.others
            timed = question.horizon < MOST_DEPTH
            stack.salt = hash((*question._replace(horizon=timed), *sorted(self.state.out)))
        self._begin(choice.row, choice.share, alpha)
        while True:
            if self.cancel is not None and self.cancel():
                raise SearchCancelledError
            most = min(nodes, stack.nodes + _SLICE)
            with compiled_only(len(self.state.position.coins) > _MOST_PLAIN_COINS):
                search(stack, spare.scratch, self._table, self._histories, most)
            if stack.depth < 0 or stack.nodes >= nodes:
                break
        spent = max(_LEAST_COST, int(stack.nodes))
        self.left -= spent
        choice.nodes += spent
        choice.answered = max(choice.answered, int(stack.frames[1].tried))
        if stack.depth < 0:
            lower, upper = float(stack.result.lower), float(stack.result.upper)
            choice.moves = int(stack.result.moves)
            choice.lower, choice.upper = max(choice.lower, lower), min(choice.upper, upper)

    def _begin(self, row: int, share: float, alpha: float) -> None:
        self._stack.rows[0], self._stack.nodes = self.rows[row], 0
        begin(self._stack, spare.scratch, self._histories, share, alpha)


@dataclass(frozen=True, slots=True)
class Solution:
    """`best` has its bounds against the fine places if `solved`, and else against the coarse ones.

    `rough` is the value on the coarse places, if the nodes sufficed for those but not for the fine.
    """

    solver: Solver
    best: Choice
    solved: bool = False
    rough: float | None = None

    @property
    def chances(self) -> tuple[float, ...]:
        """By seat: exact if it is `solved`, and else even."""
        chance = round(self.best.lower, 6) if self.solved else 0.5
        return chances_for(self.solver.state, chance)


def chances_for(state: GameState, chance: float) -> tuple[float, ...]:
    """Return each seat's chance, where the player to move has `chance` against all the others."""
    chances = [(1 - chance) * (seat in state.still_in) for seat in range(state.rules.players)]
    chances[state.to_move] = chance
    return tuple(chances)


class Root:
    """The position that `solver` has loaded. The `hero` loses if the game outlasts `horizon`."""

    def __init__(
        self, solver: Solver, hero: int, places: Places = FINE, horizon: int | None = None
    ) -> None:
        self._solver, self._hero, self._places = solver, hero, places
        self._horizon = NO_HORIZON if horizon is None else horizon

    def choices(self, places: Places) -> list[Choice]:
        """On each arc the places nearer its middle come first, since a hand hits those best."""
        return [
            Choice(row, share)
            for row in range(len(self._solver.rows))
            for share in sorted(self._solver.shares(row, places), key=lambda s: abs(s - 0.5))
        ]

    def first_moves(self) -> list[Choice]:
        """Return the choices at twice the fine places.

        A win on a narrow stretch is the usual fault in a solved loss, and only at the first move
        does the cost of more places not multiply.
        """
        return self.choices(self._places.finer(2) if self._places.critical else self._places)

    def find_win(self, *, scout: bool = False) -> Solution:
        """Look among the coarse places only. Nothing but a certain win comes back solved.

        A `scout` gives up the rest of its nodes if the first of them settle too few moves.
        """
        choices, screen = self.choices(COARSE), self._question(COARSE, COARSE)
        if scout:
            self._scout(choices, screen)
        if best := self._sift(choices, screen, least=1.0):
            return Solution(self._solver, best, solved=True)
        best = self._most_hopeful(choices)
        decided = all(choice.upper < best.lower + SETTLED for choice in choices)
        return Solution(self._solver, best, rough=best.lower if decided else None)

    def solve(self, *, scout: bool = False) -> Solution:
        first = self.find_win(scout=scout)
        if first.solved or self._solver.left <= 0:
            return first
        choices = self.first_moves()
        if best := self.best_of(choices):
            return Solution(self._solver, best, solved=True)
        hope = self._most_hopeful(choices)
        outlasts = first.best.upper == 0 and hope.upper > 0 and hope.nodes > first.best.nodes
        if outlasts or hope.lower > first.best.lower:
            return Solution(self._solver, hope, rough=max(hope.lower, first.best.lower))
        return first

    def best_of(self, choices: list[Choice]) -> Choice | None:
        """Return the best choice, valued against the fine places, or None if the nodes run out."""
        best = self._sift(choices, self._question(self._places, COARSE), least=0.0)
        return self._most_hopeful(choices) if best and best.upper == 0 else best

    def longest_defence(self) -> Choice | None:
        """Return the move that holds out longest in a lost position, if the nodes suffice."""
        for replies in (COARSE, self._places):
            choices = self.choices(self._places)
            self._deepen(choices, self._question(self._places, replies))
            if not any(choice.lower for choice in choices):
                break
        lost = [choice for choice in choices if choice.upper == 0]
        return max(lost, key=lambda each: (each.moves, each.nodes), default=None)

    def _question(self, mover: Places, replies: Places) -> Question:
        if self._solver.state.to_move == self._hero:
            return Question(self._hero, mover, replies, self._horizon)
        return Question(self._hero, replies, mover, self._horizon)

    def _scout(self, choices: list[Choice], screen: Question) -> None:
        solver, nodes = self._solver, self._solver.left
        for share, least_settled in _SCOUTING:
            if self._deepen(choices, screen, nodes - int(share * nodes)):
                return
            if sum(choice.settled for choice in choices) < least_settled * len(choices):
                solver.left = 0
                return

    def _sift(self, choices: list[Choice], screen: Question, least: float) -> Choice | None:
        """The best choice, once it has been checked, if it is worth at least `least`."""
        checked: list[Choice] = []
        while self._deepen(choices, screen):
            best = max(choices, key=lambda choice: choice.lower)
            if best.lower < least - SETTLED:
                break
            if best in checked or best.upper == 0:
                return best
            if not self._check(best):
                break
            checked.append(best)
        return None

    def _check(self, choice: Choice) -> bool:
        """Give a choice its value against the fine places, and say whether the nodes sufficed.

        A win needs only the mover's coarse places, if it can be had with those.
        """
        for own in (COARSE, self._places):
            trial = Choice(choice.row, choice.share, nodes=choice.nodes)
            self._solver.examine(trial, self._question(own, self._places), self._solver.left)
            if not trial.settled:
                return False
            if trial.lower > 1 - SETTLED:
                break
        choice.lower, choice.upper = trial.lower, trial.upper
        choice.moves, choice.nodes = trial.moves, trial.nodes
        return True

    def _deepen(self, choices: list[Choice], question: Question, reserve: int = 0) -> bool:
        """Search until none can beat the best (true), or only `reserve` nodes are left (false)."""
        solver = self._solver
        cap = max([_FIRST_CAP, *(each.nodes for each in choices if not each.settled)])
        while True:
            alpha = max(choice.lower for choice in choices)
            hopes = [each for each in choices if each.upper > alpha + SETTLED]
            if not hopes or solver.left <= reserve:
                return not hopes
            for rank, choice in enumerate(self._ranked(hopes), 1):
                if cap // rank < _LEAST_CAP or alpha > 1 - SETTLED or solver.left <= reserve:
                    break
                solver.examine(choice, question, min(cap // rank, solver.left - reserve), alpha)
                alpha = max(alpha, choice.lower)
            cap *= _CAP_GROWTH

    def _ranked(self, choices: Sequence[Choice]) -> list[Choice]:
        promise = {row: self._solver.promise(row) for row in sorted({c.row for c in choices})}
        weights = {}
        for choice in sorted(choices, key=lambda each: -each.answered):
            weights[choice] = promise[choice.row] * (1 + choice.answered) ** 0.5
            promise[choice.row] *= _SIBLING_WEIGHT
        return sorted(choices, key=lambda each: -weights[each])

    def _most_hopeful(self, choices: Sequence[Choice]) -> Choice:
        """A move that has not been refuted, with a token only if need be. Of those, or else of
        the lost ones, the move that has held out longest."""
        return max(
            choices,
            key=lambda each: (
                each.lower + each.upper,
                each.settled or each.row in self._solver.plain_rows,
                0 if each.settled else each.answered,
                each.nodes,
            ),
        )


def is_proven(solver: Solver, best: Choice) -> bool:
    """Whether `best` gets its value, and no move more, wherever any coin lands.

    Each side must get its share in a search that gives up wherever the other has an arc.
    """
    state = solver.state
    if best.lower > SETTLED:
        sure = Choice(best.row, best.share)
        solver.examine(sure, Question(state.to_move, COARSE, COARSE, strict=True), solver.left // 4)
        if sure.lower < best.lower - SETTLED:
            return False
    if best.lower > 1 - SETTLED:
        return True
    if solver.rows["length"].any():
        return False
    question = Question(state.next_player(), COARSE, COARSE, strict=True)
    for row in range(len(solver.rows)):
        rival = Choice(row, 0.5)
        solver.examine(rival, question, solver.left // 4, best.lower)
        if rival.upper > best.lower + SETTLED:
            return False
    return True


def quickest(solver: Solver, win: Choice, places: Places) -> Choice:
    """The shortest win that a third of the nodes left can find, if `win` is a certain one."""
    if win.lower < 1 - SETTLED:
        return win
    kept = solver.left - solver.left // 3
    solver.left -= kept
    while win.moves > 1 and solver.left > 0:
        solution = Root(solver, solver.state.to_move, places, win.moves - 1).solve()
        if not solution.solved or solution.best.lower < 1 - SETTLED:
            break
        win = solution.best
    solver.left += kept
    return win


def line_from(solver: Solver, best: Choice, places: Places) -> tuple[Move, ...]:
    """After `best`, the winner hurries and the loser holds out. It moves the solver on."""
    line: list[Move] = []
    hero = solver.state.to_move if best.lower > SETTLED else solver.state.next_player()
    while True:
        state = solver.state
        if line and state.to_move == hero:
            best = quickest(solver, best, places)
        line.append(solver.move(best))
        if state.rules.tosses(line[-1]) or solver.load(after_legal_move(state, line[-1])).over:
            return tuple(line)
        root = Root(solver, hero, places)
        if solver.state.to_move != hero and best.lower > 1 - SETTLED:
            following = root.longest_defence()
        else:
            solution = root.solve()
            following = solution.best if solution.solved else None
        if following is None:
            return tuple(line)
        best = following


def is_opening(solver: Solver) -> bool:
    """Whether there are too many moves to solve. A budget beyond `master`'s always tries."""
    return len(solver.plain_rows) > _MOST_ARCS and solver.left <= MASTER_NODES


def opening_move(solver: Solver, seed: int) -> Choice:
    """Return the best of a few random moves, so that games differ. It never spends a token.

    Playouts choose no better than chance in the opening. These moves aim to keep the ending long,
    since the side that sees further then has more turns in which to find a win.
    """
    rows = random.Random(f"opening {seed}").sample(solver.plain_rows, _CANDIDATES)
    return Choice(max(rows, key=lambda row: _steps_left(solver.after(row).position)), 0.5)


def _steps_left(position: PackedPosition) -> int:
    """How many dearer values the coins that touch just one other could yet leave it for."""
    columns = position.value, position.face, position.touch_count, position.neighbour
    values, faces, touches, neighbours = (each[: position.count].tolist() for each in columns)
    kinds = set(zip(values, faces, strict=True))
    return sum(
        face != faces[coin] and value > values[neighbours[coin]]
        for coin in range(len(values))
        if touches[coin] == 1
        for value, face in kinds
    )
