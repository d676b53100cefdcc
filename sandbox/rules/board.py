"""The game as compiled code sees it: one record with room for the most coins allowed.

A record goes from kernel to kernel as a bare pointer, so a search neither allocates nor counts
references. The classes here only describe the layouts; `new_board` and `new_rows` make them.
Kernels hold copies of these constants, so sandbox.compiled watches this file too.
"""

from operator import itemgetter
from typing import Annotated, Any, cast, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from sandbox.model.limits import MAX_PLAYERS, MAX_REFEREED_COINS

JOIN, ROLL, LEAVE, FLIP = range(4)
NO_FLIPS, FREE_FLIPS, CLUSTER_FLIPS, MOVER_FLIPS = range(4)
NOBODY = -1
SIDES = 4  # of the table, anticlockwise from the right
EDGE = MAX_REFEREED_COINS  # stands for the table's edge among the coins' indices
MOST_SEEN = 1 << 16

_COINS = MAX_REFEREED_COINS
_PAIRS = _COINS * (_COINS - 1) // 2
_MOST_LINKS = _PAIRS + SIDES * _COINS
_MOST_FOUND = 8 * _COINS

Rows = NDArray[Any]
_Floats = Annotated[Rows, np.float64, _COINS + SIDES]
_Ints = Annotated[Rows, np.int64, _COINS + SIDES]


def _layout(description: type) -> np.dtype[Any]:
    """The record type with a field for each annotation; an array gives its type and shape."""
    hints = get_type_hints(description, include_extras=True)
    fields = [(name, *(get_args(hint)[1:] or (hint,))) for name, hint in hints.items()]
    return np.dtype(fields, align=True)


class Landing:
    """One arc or notch where `coin` may end, or a flip that is a whole turn.

    `pattern` is the key of the faces and touches after the move, so landings with the same coin
    and pattern are one class. `first` and `second` are two of the coins touched, or NOBODY, and
    `gap` is the sum of the gaps to all of them. The last five fields are those of an Arc.
    """

    coin: int
    kind: int
    flipped: bool
    first: int
    second: int
    touch_count: int
    pattern: int
    gap: float
    x: float
    y: float
    radius: float
    start: float
    length: float


class Link:
    """A gap that the mover cannot pass, from coin `to` to the coin or EDGE `origin`.

    `slack` is how much wider than the mover it is.
    """

    origin: int
    to: int
    slack: float
    origin_x: float
    origin_y: float


class Fence:
    """The cycle that one link closes, and a box around it: boundless until it has been walked."""

    link: int
    left: float
    right: float
    bottom: float
    top: float


class Circle:
    x: float
    y: float
    radius: float


LANDING = _layout(Landing)


class Board:
    """Coins keep their indices from the position. One board serves one thread."""

    # The coins.
    count: int
    half_width: float
    half_height: float
    x: _Floats
    y: _Floats
    radius: _Floats
    value: _Ints
    face: _Ints
    on_table: Annotated[Rows, np.uint8, _COINS]
    touch_count: _Ints
    neighbour: _Ints  # the xor of the coins touched: the coin itself where there is only one
    near_gap: float  # no mover can feel two coins at once that are further apart than this
    near_count: _Ints
    near: Annotated[Rows, np.int64, (_COINS, _COINS)]

    # The rules and the turn.
    by_cluster: bool
    flip_style: int
    stuck_only: bool
    toss: bool
    players: int
    to_move: int
    last: int
    played: int
    out: Annotated[Rows, np.uint8, MAX_PLAYERS]
    tokens: Annotated[Rows, np.int64, MAX_PLAYERS]
    pattern: int
    seen_count: int
    luck: np.uint64

    # What is asked.
    only_mover: int  # the one coin whose slides are wanted, or NOBODY for all
    passage: float  # how much wider than the mover a gap must be
    thorough: bool  # whether a class that has snug arcs should get its loose ones too

    # The survey of a turn. A site is one coin, or two of one face, that a mover might end on.
    mover_count: int
    movers: _Ints
    site_count: int
    cluster: _Ints  # each coin's cluster, named by its first coin
    dearest: _Ints  # by cluster: its most valuable coin
    runner_up: _Ints  # by cluster: the best value without that coin

    # The coin in hand.
    mover: int
    flipped: bool
    shows: int
    anchor: int  # the one coin that it touches, or NOBODY
    linked_for: int  # the mover whose links are at hand
    link_count: int
    fence_count: int
    last_fence: int  # the one that last stopped the mover, and so is likely to again
    found_count: int

    # Scratch.
    queue_count: int
    queue: _Ints
    mark: _Ints
    depth: _Ints  # how many links lead to a coin from the root of its tree
    way_in: _Ints  # the last of those links
    shadow_middle: _Floats
    shadow_half: _Floats
    patch_begin: int  # the first of `found` that lies in the patch being searched
    crowd_count: int
    crowd: _Ints  # the two coins of a site, then the others that come close to its notch
    choice: Annotated[Rows, LANDING, (1,)]
    fences: Annotated[Rows, _layout(Fence), _MOST_LINKS]
    circles: Annotated[Rows, _layout(Circle), 3 * _COINS]
    found: Annotated[Rows, LANDING, _MOST_FOUND]
    sites: Annotated[Rows, np.int64, (_COINS + _PAIRS + 1, 2)]
    links: Annotated[Rows, _layout(Link), _MOST_LINKS]
    seen: Annotated[Rows, np.int64, MOST_SEEN]


def _field(name: str) -> property:
    return property(itemgetter(name), lambda record, value: record.__setitem__(name, value))


# np.record would also show the fields as attributes, but takes ten times as long to reach one.
_Record = type("_Record", (np.void,), {name: _field(name) for name in get_type_hints(Board)})
_BOARD = np.dtype((_Record, _layout(Board)))


def new_board() -> Board:
    return cast(Board, np.zeros(1, _BOARD)[0])


def new_rows(count: int) -> Rows:
    return np.empty(count, LANDING)
