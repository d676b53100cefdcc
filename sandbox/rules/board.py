"""The game as compiled code sees it: records with space for the most coins allowed.

Kernels take what they need of four things, each of which serves one thread at a time:

- A `Board` is a game state. Only `loading.py` and `effect.py` change one, and they leave it
  ready for any query.
- A `Query` says which moves are wanted, and a `Mover` is the coin that is being tried.
- A `Scratch` is working memory. It holds nothing from one call of `list_moves`, `any_move`,
  `pick_move`, `playout` or `play` to the next, so one serves any number of boards.
- An `Rng` is the random state. It rests on the SplitMix64 mixer, as the keys of patterns do, so
  both are the same in every thread, process and machine.

So those five may be called in any order. A depth-first search keeps a `Board.array` with one for
each depth: it goes down by `copy_board` and `play`, and has nothing to undo. The kernels below the
five need `survey` first, which holds until the board changes or the scratch serves another board.

Kernels hold copies of these constants, so sandbox.jit.kernels watches this file too.
"""

import zlib
from typing import Annotated, Any, NamedTuple

import numpy as np

from sandbox.jit.kernels import kernel
from sandbox.jit.structs import Array, Struct, dtype_of
from sandbox.model.limits import MAX_OBSTACLES, MAX_PLAYERS, MAX_REFEREED_COINS
from sandbox.model.move import Kind
from sandbox.model.options import AutoCoin, FlipStyle, Leave, Win

KINDS = (Kind.JOIN, Kind.ROLL, Kind.LEAVE, Kind.FLIP)
JOIN, ROLL, LEAVE, FLIP = range(len(KINDS))
AUTO_COINS = (AutoCoin.MOVED, AutoCoin.LANDED_ON, AutoCoin.LEFT, AutoCoin.CLUSTER)
TURNS_MOVED, TURNS_LANDED_ON, TURNS_LEFT, TURNS_CLUSTER = (1 << n for n in range(len(AUTO_COINS)))
NOBODY = -1
SIDES = 4  # of the table, anticlockwise from the right
NO_FACE = 2  # an obstacle's, beside heads at 0 and tails at 1
MOST_SEEN = 1 << 16

_COINS = MAX_REFEREED_COINS
_DISCS = _COINS + MAX_OBSTACLES
EDGE = _DISCS  # stands for the table's edge among the discs' indices
_PAIRS = _COINS * (_COINS - 1) // 2
_MOST_LINKS = _DISCS * (_DISCS - 1) // 2 + SIDES * _DISCS
_Floats = Annotated[Array, np.float64, _DISCS + SIDES]
_Ints = Annotated[Array, np.int64, _DISCS + SIDES]


def packed(option: Any) -> Any:
    """An option as a number. None is unlimited, and a word's number depends on that word alone.

    Automatic flips become the TURNS_ bits for each kind of move.
    """
    if isinstance(option, tuple):
        return tuple(
            sum({1 << AUTO_COINS.index(each.coin) for each in option if kind in each.after})
            for kind in KINDS
        )
    if isinstance(option, str):
        return zlib.crc32(option.encode())
    return 1 << 62 if option is None else option


class PackedFlipRule(Struct):
    style: int
    stuck_only: bool
    toss: bool


class PackedRules(Struct):
    """The fields of `Rules` that kernels read. One that is named here is loaded and copied."""

    players: int
    leave: int
    flip: PackedFlipRule
    win: int
    idle_limit: int
    auto_flip: Annotated[Array, np.uint8, len(KINDS)]


BY_CLUSTER, MISERE = packed(Leave.CLUSTER), packed(Win.MISERE)
NO_FLIPS, FREE_FLIPS = packed(FlipStyle.NEVER), packed(FlipStyle.FREE)
CLUSTER_FLIPS, MOVER_FLIPS = packed(FlipStyle.CLUSTER), packed(FlipStyle.MOVER)
PINNED_FLIPS, ANY_FLIPS = packed(FlipStyle.PINNED), packed(FlipStyle.ANY)


class PackedPosition(Struct):
    """Coins keep their indices from the `Position`, and obstacles follow them. Both are discs.

    An obstacle is in the `near` lists, but is never touched.
    """

    count: int  # of coins
    discs: int
    half_width: float
    half_height: float
    near_gap: float  # no mover can feel two coins at once that are further apart than this
    pattern: int  # the key of the faces and touches
    x: _Floats
    y: _Floats
    radius: _Floats
    value: _Ints
    face: _Ints
    on_table: Annotated[Array, np.uint8, _DISCS]
    touch_count: _Ints
    neighbour: _Ints  # the xor of the coins touched: the coin itself where there is only one
    near_count: _Ints
    near: Annotated[Array, np.int64, (_DISCS, _DISCS)]


class PackedTurn(Struct):
    to_move: int
    last_mover: int  # of the players still in, or NOBODY
    players_in: int
    played: int  # moves since the board was loaded
    idle: int  # as in `GameState`
    seen_count: int
    out: Annotated[Array, np.uint8, MAX_PLAYERS]
    tokens: Annotated[Array, np.int64, MAX_PLAYERS]


class Board(Struct):
    rules: PackedRules
    turn: PackedTurn
    position: PackedPosition
    seen: Annotated[Array, np.int64, MOST_SEEN]  # the patterns that may not come back


class Query(NamedTuple):
    only_mover: int = NOBODY  # the one coin whose slides are wanted, or NOBODY for all
    thorough: bool = False  # whether a class that has snug arcs should get its loose ones too


EVERY_MOVE = Query()


class Mover(NamedTuple):
    coin: int
    x: float
    y: float
    radius: float
    anchor: int  # the one coin that it touches, or NOBODY
    flipped: bool  # whether it is turned over before it slides
    passage: float  # how much wider than the mover a gap must be


class Landing(Struct):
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


def new_rows(count: int) -> Array:
    """Return an empty array for `count` landings."""
    return np.empty(count, dtype_of(Landing))


class Link(Struct):
    """A gap that the mover cannot pass, from disc `to` to the disc or EDGE `origin`."""

    origin: int
    to: int
    slack: float  # how much wider than the mover it is
    origin_x: float
    origin_y: float


class Fence(Struct):
    """The cycle that one link closes, and a box around it: boundless until it has been walked."""

    link: int
    left: float
    right: float
    bottom: float
    top: float


class LinkGraph(Struct):
    """One mover's links, as a spanning forest and the fences that the other links close."""

    mover: int  # or NOBODY, until `find_links`
    link_count: int
    fence_count: int
    last_fence: int  # the one that last stopped the mover, and so is likely to again
    queue_count: int
    queue: _Ints
    mark: _Ints
    depth: _Ints  # how many links lead to a coin from the root of its tree
    parent_link: _Ints  # the last of those links
    fences: Annotated[Array, Fence, _MOST_LINKS]
    links: Annotated[Array, Link, _MOST_LINKS]


class Circle(Struct):
    x: float
    y: float
    radius: float


class Effect(Struct):
    """One move as `effect.py` is asked about it, and the coins that it turns over."""

    coin: int
    kind: int
    flipped: bool  # whether the coin is turned over before it slides
    touch_count: int
    touches: _Ints  # the coins that it ends on, in no order
    turned_count: int
    turned: _Ints  # a coin that is flipped before its slide and after it is here twice
    reached: Annotated[Array, np.uint8, _DISCS]  # by the walk through a cluster


class Scratch(Struct):
    # Written by `survey`. A site is one coin, or two of one face, that a mover might end on.
    mover_count: int
    site_count: int
    movers: _Ints
    sites: Annotated[Array, np.int64, (_COINS + _PAIRS + 1, 2)]
    cluster: _Ints  # each coin's cluster, named by its first coin
    best_coin: _Ints  # by cluster: its most valuable coin
    second_value: _Ints  # by cluster: the best value without that coin
    stack: _Ints
    graph: LinkGraph

    # Written while one site is tried.
    effect: Effect
    blocked_middle: Annotated[Array, np.float64, 2 * _DISCS]
    blocked_half: Annotated[Array, np.float64, 2 * _DISCS]
    nearby_count: int
    nearby: _Ints  # the two coins of a site, then the others that come close to its notch
    circles: Annotated[Array, Circle, 3 * _DISCS]
    patch_begin: int  # the first of `found` that lies in the patch being searched
    found_count: int
    found: Annotated[Array, Landing, 8 * _COINS]
    choice: Landing  # the answer of `pick_move`
    chosen: int  # the candidate that it came from


_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST_FACTOR = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_FACTOR = np.uint64(0x94D049BB133111EB)


@kernel
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_FACTOR
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_FACTOR
    return bits ^ (bits >> np.uint64(31))


class Rng(Struct):
    state: np.uint64


def new_rng(seed: int) -> Rng:
    rng = Rng.new()
    rng.state = _mix(np.uint64(int(seed) % (1 << 63)))
    return rng


@kernel
def random_share(rng: Rng) -> float:
    """A number from 0 up to, but short of, 1."""
    rng.state += _STRIDE
    return float(np.int64(_mix(rng.state) >> np.uint64(11))) * 2.0**-53


@kernel
def random_below(rng: Rng, count: int) -> int:
    return int(random_share(rng) * count)


@kernel
def pair_key(first: int, second: int) -> int:
    """What a touch adds to a pattern's key, by xor. A coin paired with itself means tails."""
    number = 1 + min(first, second) * MAX_REFEREED_COINS + max(first, second)
    return np.int64(_mix(np.uint64(number) * _STRIDE))  # type: ignore[return-value]
