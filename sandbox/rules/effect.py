"""What a move does to the table: its coin lands, and some coins turn over.

`_find_turned` alone says which. The generator's patterns (`pattern_after`), the searches and the
environment (`play`), and the referee and the library (`position_after`) all ask it.

No flip can make a game endless, since faces only decide which slides are legal. Under the `touched`
reading a slide adds a touch, or trades one for a touch between coins of a higher total value. Under
the `cluster` reading no pattern may come back, and a pattern has the faces after all that turns.
That leaves the flips that are a whole turn, and each of those costs a token.
"""

from sandbox.jit.kernels import inline_kernel, kernel
from sandbox.model.move import Move
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.model.unchecked import unchecked_replace
from sandbox.rules.board import (
    BY_CLUSTER,
    CLUSTER_FLIPS,
    FLIP,
    JOIN,
    KINDS,
    MOST_SEEN,
    NOBODY,
    TURNS_CLUSTER,
    TURNS_LANDED_ON,
    TURNS_LEFT,
    TURNS_MOVED,
    Board,
    Effect,
    Landing,
    PackedPosition,
    Scratch,
    pair_key,
)
from sandbox.rules.geometry import TOUCHING, distance_to, gap_between, place_along
from sandbox.rules.loading import (
    add_neighbours,
    reads_clusters,
    remove_neighbours,
    spare,
    spare_board,
)


@inline_kernel
def _find_turned(board: Board, effect: Effect) -> None:
    """List the coins that a move turns over. The board is as it was before the move."""
    effect.turned_count = 0
    if effect.kind == FLIP and board.rules.flip.style == CLUSTER_FLIPS:
        _turn_cluster(board.position, effect)
    elif effect.kind == FLIP or effect.flipped:
        _turn(effect, effect.coin)
    if board.rules.auto_flip[effect.kind]:
        _turn_automatically(board, effect)


@inline_kernel
def _turn(effect: Effect, coin: int) -> None:
    effect.turned[effect.turned_count] = coin
    effect.turned_count += 1


@kernel
def _turn_automatically(board: Board, effect: Effect) -> None:
    """Add the coins that `auto_flip` names after this slide, each of them once."""
    position, named = board.position, board.rules.auto_flip[effect.kind]
    anchor = position.neighbour[effect.coin] if effect.kind != JOIN else NOBODY
    if named & TURNS_CLUSTER:  # it holds the mover, all that it lands on, and perhaps its anchor
        _turn_cluster(position, effect)
        if named & TURNS_LEFT and not effect.reached[anchor]:
            _turn(effect, anchor)
        return
    if named & TURNS_MOVED:
        _turn(effect, effect.coin)
    if named & TURNS_LEFT:
        _turn(effect, anchor)
    if named & TURNS_LANDED_ON:
        for slot in range(effect.touch_count):
            if effect.touches[slot] != anchor:
                _turn(effect, effect.touches[slot])


@kernel
def _turn_cluster(position: PackedPosition, effect: Effect) -> None:
    """Add the cluster that the coin is in after the move, and mark its coins as `reached`."""
    for disc in range(position.discs):
        effect.reached[disc] = disc >= position.count  # no obstacle is a member
    done = effect.turned_count + (effect.kind != FLIP)  # a mover's old touch no longer links it
    effect.reached[effect.coin] = True
    _turn(effect, effect.coin)
    for slot in range(effect.touch_count):
        effect.reached[effect.touches[slot]] = True
        _turn(effect, effect.touches[slot])
    while done < effect.turned_count:
        coin = effect.turned[done]
        done += 1
        for slot in range(position.near_count[coin] if position.touch_count[coin] else 0):
            other = position.near[coin, slot]
            if not effect.reached[other] and gap_between(position, coin, other) <= TOUCHING:
                effect.reached[other] = True
                _turn(effect, other)


@inline_kernel
def pattern_after(board: Board, effect: Effect) -> int:
    """Return the key of the faces and touches after a move."""
    position, pattern = board.position, board.position.pattern
    if effect.kind != FLIP and position.touch_count[effect.coin]:
        pattern ^= pair_key(effect.coin, position.neighbour[effect.coin])
    for slot in range(effect.touch_count):
        pattern ^= pair_key(effect.coin, effect.touches[slot])
    _find_turned(board, effect)
    for slot in range(effect.turned_count):
        pattern ^= pair_key(effect.turned[slot], effect.turned[slot])
    return pattern


@kernel
def _count_turned(
    board: Board, effect: Effect, coin: int, kind: int, flipped: bool, touch_count: int
) -> int:
    """`_find_turned` for Python, which has put only the `touches` in the effect."""
    effect.coin, effect.kind, effect.flipped, effect.touch_count = coin, kind, flipped, touch_count
    _find_turned(board, effect)
    return effect.turned_count


def position_after(state: GameState, move: Move, *, lands_turned: bool = True) -> Position:
    """Return the table after a legal move. A toss that turns nothing over moves nothing either."""
    position = state.position
    if state.rules.tosses(move) and not lands_turned:
        return position
    board, effect, mover = spare_board(state), spare.effect, position.index(move.coin)
    for slot, coin in enumerate(move.touches):
        effect.touches[slot] = position.index(coin)
    count = _count_turned(
        board, effect, mover, KINDS.index(move.kind), move.flip, len(move.touches)
    )
    coins = list(position.coins)
    if move.at is not None:
        coins[mover] = unchecked_replace(coins[mover], x=move.at[0], y=move.at[1])
    for index in effect.turned[:count].tolist() if count else ():
        coins[index] = coins[index].flipped()
    return unchecked_replace(position, coins=tuple(coins))


@kernel
def spends_token(landing: Landing) -> bool:
    return landing.flipped or landing.kind == FLIP


@kernel
def is_toss(board: Board, landing: Landing) -> bool:
    """Whether chance decides if this move is made."""
    return board.rules.flip.toss and spends_token(landing)


@kernel
def play(board: Board, scratch: Scratch, landing: Landing, share: float, turned: bool) -> None:
    """Play a listed move, ending `share` of the way along its arc, and pass the turn.

    `turned` is the outcome of a toss, and means nothing otherwise. A toss that turns nothing over
    moves nothing either, but costs the token and the turn.
    """
    position, turn = board.position, board.turn
    made = turned or not is_toss(board, landing)
    if board.rules.leave == BY_CLUSTER:
        _count_idle_move(board, made and landing.touch_count > position.touch_count[landing.coin])
    if made:
        _describe(position, landing, scratch.effect)
        _find_turned(board, scratch.effect)
        _move_coins(position, landing, share, scratch.effect)
    if spends_token(landing):
        turn.tokens[turn.to_move] -= 1
    turn.last_mover = turn.to_move
    turn.played += 1
    turn.to_move = next_player(board)


@inline_kernel
def _describe(position: PackedPosition, landing: Landing, effect: Effect) -> None:
    """A landing names two of the coins that it touches. Any more lie beside its notch."""
    effect.coin, effect.kind, effect.flipped = landing.coin, landing.kind, landing.flipped
    effect.touch_count = min(landing.touch_count, 2)
    effect.touches[0], effect.touches[1] = landing.first, landing.second
    for slot in range(position.near_count[landing.first] if landing.touch_count > 2 else 0):
        other = position.near[landing.first, slot]
        reach = position.radius[other] + position.radius[landing.coin] + TOUCHING
        is_third = other < position.count and other != landing.coin and other != landing.second
        if is_third and distance_to(position, other, landing.x, landing.y) <= reach:
            effect.touches[effect.touch_count] = other
            effect.touch_count += 1


@inline_kernel
def _move_coins(position: PackedPosition, landing: Landing, share: float, effect: Effect) -> None:
    if landing.kind != FLIP:
        remove_neighbours(position, landing.coin)
        position.x[landing.coin], position.y[landing.coin] = place_along(landing, share)
        add_neighbours(position, landing.coin, position.discs)
    for slot in range(effect.turned_count):
        coin = effect.turned[slot]
        position.face[coin] ^= 1
        position.pattern ^= pair_key(coin, coin)


@kernel
def _count_idle_move(board: Board, new_touch: bool) -> None:
    """Note the pattern that is about to be left, for as long as it could come back."""
    turn = board.turn
    board.seen[turn.seen_count % MOST_SEEN] = board.position.pattern
    turn.seen_count += 1
    turn.idle = 0 if new_touch else min(turn.idle + 1, board.rules.idle_limit)
    if new_touch or not reads_clusters(board):
        turn.seen_count = 0  # touches never fall, and the touched reading cannot go round


@kernel
def next_player(board: Board) -> int:
    seat = (board.turn.to_move + 1) % board.rules.players
    while board.turn.out[seat]:
        seat = (seat + 1) % board.rules.players
    return seat
