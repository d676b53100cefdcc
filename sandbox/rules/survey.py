"""What a turn offers before any geometry: the movers, the sites and what each coin is worth."""

from sandbox.compiled import kernel
from sandbox.model.tolerances import OVERLAP
from sandbox.rules.board import CLUSTER_FLIPS, MOST_SEEN, NOBODY, Board
from sandbox.rules.chance import pair_key
from sandbox.rules.geometry import ROUNDING, TOUCHING, gap_between, room_at


@kernel
def find_clusters(board: Board) -> None:
    for coin in range(board.count):
        board.cluster[coin] = NOBODY
    for root in range(board.count):
        if board.cluster[root] != NOBODY:
            continue
        board.cluster[root] = board.dearest[root] = board.queue[0] = root
        board.runner_up[root] = 0
        waiting = 1
        while waiting:
            waiting -= 1
            coin = board.queue[waiting]
            for slot in range(board.near_count[coin]):
                other = board.near[coin, slot]
                if board.cluster[other] != NOBODY or gap_between(board, coin, other) > TOUCHING:
                    continue
                board.cluster[other] = root
                board.queue[waiting] = other
                waiting += 1
                best = board.value[board.dearest[root]]
                board.runner_up[root] = max(board.runner_up[root], min(best, board.value[other]))
                if board.value[other] > best:
                    board.dearest[root] = other


@kernel
def _can_slide(board: Board, coin: int) -> bool:
    """A coin that already hangs over the edge cannot slide without a foul."""
    room = room_at(board, coin, board.x[coin], board.y[coin])
    return bool(
        board.on_table[coin] & (board.touch_count[coin] < 2) & (room >= -OVERLAP - ROUNDING)
    )


@kernel
def survey(board: Board) -> None:
    movers = sites = 0
    for coin in range(board.count):
        if not board.on_table[coin]:
            continue
        board.movers[movers] = coin
        movers += _can_slide(board, coin) & (board.only_mover in (NOBODY, coin))
        board.sites[sites, 0] = board.sites[sites, 1] = coin
        sites += 1
        for slot in range(board.near_count[coin]):
            other = board.near[coin, slot]
            # Written first and kept only if it counts: a branch here is never predicted.
            board.sites[sites, 0], board.sites[sites, 1] = coin, other
            sites += (other > coin) & (board.face[other] == board.face[coin])
    board.mover_count, board.site_count = movers, sites
    board.linked_for = NOBODY
    if board.by_cluster or board.flip_style == CLUSTER_FLIPS:
        find_clusters(board)


@kernel
def take_up(board: Board, coin: int, flipped: bool) -> None:
    """Make `coin` the mover, turned over first if `flipped`."""
    board.mover, board.flipped = coin, flipped
    board.shows = board.face[coin] ^ flipped
    board.anchor = board.neighbour[coin] if board.touch_count[coin] == 1 else NOBODY


@kernel
def is_worthwhile(board: Board, coin: int) -> bool:
    """Whether touching `coin` gives the mover the right to leave its anchor."""
    if board.anchor == NOBODY:
        return True
    worth = board.value[coin]
    if board.by_cluster:
        cluster = board.cluster[coin]
        dearest = board.dearest[cluster]
        worth = board.runner_up[cluster] if dearest == board.mover else board.value[dearest]
    return bool(worth > board.value[board.anchor])


@kernel
def is_promising(board: Board, first: int, second: int) -> bool:
    """Whether faces and values let the mover end on a site. A lone coin is given twice."""
    if board.face[first] == board.shows or first == board.mover or second == board.mover:
        return False
    if first == board.anchor or second == board.anchor:
        return first != second and not board.flipped
    return is_worthwhile(board, first) or is_worthwhile(board, second)


@kernel
def lifted_pattern(board: Board) -> int:
    """The pattern with the mover touching nothing and showing the face that it will land with."""
    pattern = board.pattern
    if board.anchor != NOBODY:
        pattern ^= pair_key(board.mover, board.anchor)
    if board.flipped:
        pattern ^= pair_key(board.mover, board.mover)
    return pattern


@kernel
def is_repetition(board: Board, pattern: int) -> bool:
    for slot in range(min(board.seen_count, MOST_SEEN)):  # noqa: SIM110 (numba has no any())
        if board.seen[slot] == pattern:
            return True
    return False
