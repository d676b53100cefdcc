"""Random play: one move without listing them all, and a game to its end."""

from sandbox.compiled import inline_kernel, kernel
from sandbox.rules.board import Board
from sandbox.rules.chance import random_below, random_share
from sandbox.rules.listing import count_offers, try_offer
from sandbox.rules.playing import play

_MOST_CIRCLING = 200  # moves with no new touch; with 12 coins a whole game seldom has 60
_TRIES_PER_OFFER = 0.5  # past this, going through the offers in order is the cheaper way


@kernel
def _keep_one(board: Board) -> None:
    """Choose among the landings just found: arcs by their length, notches evenly."""
    total = 0.0
    for index in range(board.found_count):
        weight = board.found[index].length or 1.0
        total += weight
        if index == 0 or random_share(board) * total < weight:
            board.choice[0] = board.found[index]


@inline_kernel
def _pick_among(board: Board, begin: int, end: int) -> bool:
    """Every offer that has a landing is as likely as any other, by either of the two ways."""
    for _ in range(int(_TRIES_PER_OFFER * (end - begin))):
        if try_offer(board, begin + random_below(board, end - begin)):
            _keep_one(board)
            return True
    good = 0
    for offer in range(begin, end):
        if try_offer(board, offer):
            good += 1
            if random_share(board) * good < 1:
                _keep_one(board)
    return good > 0


@kernel
def pick_move(board: Board) -> bool:
    """Put a random move in `board.choice[0]`, or say that there is none.

    Classes are equally likely, but for the rare one of three touches: it shares the chance of
    the notch where it lies.
    """
    slides, offers = count_offers(board)
    first_choice = slides if board.stuck_only else offers
    for begin, end in ((0, first_choice), (first_choice, offers)):
        if _pick_among(board, begin, end):
            return True
    return False


@kernel
def playout(board: Board) -> int:
    """Play at random to the end, in place. Gives the seat that moved last, or NOBODY.

    A game that only goes round in circles is cut short, which makes its winner a matter of chance.
    """
    most_seen = board.seen_count + _MOST_CIRCLING
    while board.seen_count < most_seen and pick_move(board):
        play(board, board.choice[0], random_share(board), random_share(board) < 0.5)
    return board.last
