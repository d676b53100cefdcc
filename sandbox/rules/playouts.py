"""Random play: one move without listing them all, and a game to its end."""

from sandbox.jit.kernels import inline_kernel, kernel
from sandbox.model.move import Move
from sandbox.model.state import GameState
from sandbox.rules.board import EVERY_MOVE, Board, Rng, Scratch, random_below, random_share
from sandbox.rules.effect import play
from sandbox.rules.generator import count_candidates, try_candidate
from sandbox.rules.house import allowed_moves, house_outcome
from sandbox.rules.listing import moves_of_rows
from sandbox.rules.loading import spare, spare_board
from sandbox.rules.moves import legal_moves
from sandbox.rules.outcome import UNDECIDED, winner_on

LONGEST_CIRCLING = 200  # moves with no new touch; with 12 coins a whole game seldom has 60
_TRIES_PER_CANDIDATE = 0.5  # past this, going through the candidates in order is the cheaper way
_DRAWS = 4  # that house rules may refuse, before listing every move is the cheaper way


@kernel
def _keep_one(scratch: Scratch, rng: Rng) -> None:
    """Choose among the landings just found: arcs by their length, notches evenly."""
    total = 0.0
    for index in range(scratch.found_count):
        weight = scratch.found[index].length or 1.0
        total += weight
        if index == 0 or random_share(rng) * total < weight:
            scratch.choice = scratch.found[index]


@inline_kernel
def _pick_among(board: Board, scratch: Scratch, rng: Rng, begin: int, end: int) -> bool:
    """Every candidate that has a landing is as likely as any other, by either of the two ways."""
    for _ in range(int(_TRIES_PER_CANDIDATE * (end - begin))):
        scratch.chosen = begin + random_below(rng, end - begin)
        if try_candidate(board, scratch, EVERY_MOVE, scratch.chosen):
            _keep_one(scratch, rng)
            return True
    good = 0
    for candidate in range(begin, end):
        if try_candidate(board, scratch, EVERY_MOVE, candidate):
            good += 1
            if random_share(rng) * good < 1:
                _keep_one(scratch, rng)
                scratch.chosen = candidate
    return good > 0


@kernel
def pick_move(board: Board, scratch: Scratch, rng: Rng) -> bool:
    """Put a random move in `scratch.choice`, or say that there is none.

    Classes are equally likely, but for the rare one of three touches: it shares the chance of
    the notch where it lies.
    """
    slides, candidates = count_candidates(board, scratch, EVERY_MOVE)
    first_choice = slides if board.rules.flip.stuck_only else candidates
    for begin, end in ((0, first_choice), (first_choice, candidates)):
        if _pick_among(board, scratch, rng, begin, end):
            return True
    return False


@kernel
def _pick_class(board: Board, scratch: Scratch, rng: Rng) -> int:
    """Leave every landing of a random move's class first in `scratch.found`, and count them."""
    if not pick_move(board, scratch, rng):
        return 0
    count = 0
    for index in range(try_candidate(board, scratch, EVERY_MOVE, scratch.chosen)):
        if scratch.found[index].pattern == scratch.choice.pattern:
            scratch.found[count] = scratch.found[index]
            count += 1
    return count


def random_move(state: GameState, rng: Rng) -> Move | None:
    """One of `legal_moves`, if there are any. House rules are asked only about those drawn."""
    if state.rules.players - len(state.out) == 1 or house_outcome(state):
        return None
    for _ in range(_DRAWS):
        board, scratch = spare_board(state), spare.scratch  # a house rule may have used them
        if not (count := _pick_class(board, scratch, rng)):
            return None
        drawn = moves_of_rows(state.position, board.position, scratch.found[:count])
        for move in allowed_moves(state, drawn):
            return move
    moves = legal_moves(state)
    return moves[random_below(rng, len(moves))] if moves else None


@kernel
def playout(board: Board, scratch: Scratch, rng: Rng) -> int:
    """Play at random to the end, in place. Gives the winner, or NOBODY.

    A game that only goes round in circles is cut short, which makes its winner a matter of chance.
    """
    most_seen = board.turn.seen_count + LONGEST_CIRCLING
    while True:
        can_move = board.turn.seen_count < most_seen and pick_move(board, scratch, rng)
        winner = winner_on(board, can_move)
        if winner != UNDECIDED:
            return winner
        play(board, scratch, scratch.choice, random_share(rng), random_share(rng) < 0.5)
