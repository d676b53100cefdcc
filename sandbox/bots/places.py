"""The landing places that the solver tries on an arc, which has endlessly many.

They are the arc's ends, the points of an even grid round the circle, and a place in every stretch
between two *critical angles* that those leave empty. At a critical angle the set of replies may
change, for one of two reasons:

- The gap between the mover and another coin becomes too wide for a third coin to touch both, or
  just wide enough for a third that rolls round either of them to pass.
- The mover comes to touch the spot where a third coin would rest against two others, so that a
  notch is blocked or made.

The grid is fixed to the table and not to the arc, so that moves in another order transpose.
"""

import math
from typing import NamedTuple

from sandbox.jit.kernels import kernel
from sandbox.model.limits import require_within
from sandbox.model.tolerances import HAIR, PASSAGE
from sandbox.model.trace import Floats
from sandbox.rules.board import MOVER_FLIPS, Board, Landing, PackedPosition
from sandbox.rules.geometry import SURELY_APART, SURELY_TOUCHING, crossing, distance_to
from sandbox.rules.loading import reads_clusters

MOST_PLACES = 512  # on one arc
_MOST_CRITICAL = 96
_MOST_FINENESS = 16
_INSET = 0.03  # mm: how far inside its arc an end is tried, so that rounding cannot leave the arc
_NARROWEST = 0.25  # mm: a shorter stretch gets no place of its own, since no player could hit it


class Places(NamedTuple):
    """`grid` places to a circle, with or without those at `critical` angles. Each space between
    two of them is then `split` into so many."""

    grid: int
    critical: bool
    split: int = 1

    def finer(self, times: int) -> "Places":
        """About `times` as many places, among which are all of these."""
        require_within("fineness", times, 1, _MOST_FINENESS)
        return self._replace(split=self.split * times)


@kernel
def _may_turn_over(board: Board) -> bool:
    return board.rules.flip.style == MOVER_FLIPS and bool(board.turn.tokens[board.turn.to_move] > 0)


@kernel
def _suits(board: Board, coin: int, other: int) -> bool:
    """Whether faces let `coin` end on `other`."""
    differ = bool(board.position.face[coin] != board.position.face[other])
    return other < board.position.count and (differ or _may_turn_over(board))


@kernel
def _attracts(board: Board, coin: int, other: int) -> bool:
    """Whether `other` could give `coin` a move. It errs towards yes."""
    position = board.position
    if position.touch_count[coin] == 0 or reads_clusters(board):
        return _suits(board, coin, other)
    anchor = position.neighbour[coin]
    dearer = position.value[other] > position.value[anchor]
    return _suits(board, coin, other) and bool(dearer or other == anchor)


@kernel
def _add_crossings(
    landing: Landing, x: float, y: float, distance: float, angles: Floats, count: int
) -> int:
    """Add the angles along the arc at which the mover's centre is `distance` from (x, y)."""
    x, y = x - landing.x, y - landing.y
    apart = math.sqrt(x * x + y * y)
    cosine = (apart**2 + landing.radius**2 - distance**2) / (2 * apart * landing.radius)
    if abs(cosine) < 1:
        bearing, half = math.atan2(y, x) - landing.start, math.acos(cosine)
        for angle in ((bearing - half) % math.tau, (bearing + half) % math.tau):
            if angle < landing.length and count < _MOST_CRITICAL:
                angles[count] = angle
                count += 1
    return count


@kernel
def _is_free(position: PackedPosition, mover: int, coin: int, by: int, x: float, y: float) -> bool:
    """Whether `coin` fits at (x, y), beside the coin `by`, if the mover is not in the way."""
    for slot in range(position.near_count[by]):
        other = position.near[by, slot]
        gap = distance_to(position, other, x, y) - position.radius[other] - position.radius[coin]
        if gap < 0 and other != mover and other != coin:
            return False
    return True


@kernel
def _add_corners(
    after: Board, landing: Landing, coin: int, first: int, angles: Floats, count: int
) -> int:
    """Add the angles at which the mover meets `coin` as that rests on `first` and a later coin."""
    position, mover = after.position, landing.coin
    radius = position.radius[coin] + HAIR
    reach = position.radius[mover] + position.radius[coin] + SURELY_APART
    for slot in range(position.near_count[first]):
        second = position.near[first, slot]
        if second < first or second in (mover, coin):
            continue
        suits = attracts = 0
        for other in (mover, first, second):
            suits += _suits(after, coin, other)
            attracts += _attracts(after, coin, other)
        if attracts == 0 or suits < 2:
            continue
        x, y = position.x[second] - position.x[first], position.y[second] - position.y[first]
        apart = math.sqrt(x * x + y * y)
        along, aside = crossing(
            apart, position.radius[first] + radius, position.radius[second] + radius
        )
        for side in (aside, -aside):
            at_x = position.x[first] + (along * x - side * y) / apart
            at_y = position.y[first] + (along * y + side * x) / apart
            near = (at_x - landing.x) ** 2 + (at_y - landing.y) ** 2 < (landing.radius + reach) ** 2
            if aside > 0 and near and _is_free(position, mover, coin, first, at_x, at_y):
                count = _add_crossings(landing, at_x, at_y, reach, angles, count)
    return count


@kernel
def _find_critical(after: Board, landing: Landing, angles: Floats) -> int:
    position, mover = after.position, landing.coin
    count = 0
    for coin in range(position.count):
        if coin == mover or position.touch_count[coin] > 1 or not position.on_table[coin]:
            continue
        for other in range(position.discs):
            span = position.radius[mover] + position.radius[other] + 2 * position.radius[coin]
            apart = distance_to(position, other, landing.x, landing.y)
            out_of_reach = apart > landing.radius + span + 2 * SURELY_TOUCHING
            if out_of_reach or other in (mover, coin) or not position.on_table[other]:
                continue
            count = _add_corners(after, landing, coin, other, angles, count)
            if other == landing.first:
                continue
            x, y = position.x[other], position.y[other]
            attracts = _attracts(after, coin, mover) or _attracts(after, coin, other)
            rolls = position.touch_count[coin] == 1 and position.neighbour[coin] in (mover, other)
            if attracts and _suits(after, coin, mover) and _suits(after, coin, other):
                count = _add_crossings(landing, x, y, span + 2 * SURELY_TOUCHING, angles, count)
            elif rolls:
                count = _add_crossings(landing, x, y, span + PASSAGE, angles, count)
    return count


@kernel
def _insert(angles: Floats, count: int, angle: float) -> None:
    """Add an angle to the first `count`, which are in order."""
    while count and angles[count - 1] > angle:
        angles[count] = angles[count - 1]
        count -= 1
    angles[count] = angle


@kernel
def _fill_stretches(
    landing: Landing, critical: Floats, critical_count: int, angles: Floats, count: int
) -> int:
    """Give a place to each stretch between critical angles that has none."""
    for index in range(critical_count):
        _insert(critical, index, critical[index])
    place = 0
    for index in range(critical_count + 1):
        begin = critical[index - 1] if index else 0.0
        end = critical[index] if index < critical_count else landing.length
        while place < count and angles[place] < begin:
            place += 1
        empty = place == count or angles[place] > end
        if empty and (end - begin) * landing.radius >= _NARROWEST:
            _insert(angles, count, (begin + end) / 2)
            count += 1
    return count


@kernel
def find_places(
    after: Board, landing: Landing, places: Places, spare: Floats, shares: Floats
) -> int:
    """Write how far along the arc each place lies, in order, and count them.

    `after` is the board once the mover has landed anywhere on the arc. `spare` and `shares` each
    have room for MOST_PLACES.
    """
    if landing.length * landing.radius < _NARROWEST:
        shares[0] = 0.5
        return 1
    whole = landing.length >= math.tau
    inset = 0.0 if whole else _INSET / landing.radius
    step = math.tau / places.grid
    count = 0
    if not whole:
        shares[0] = inset
        count += 1
    angle = inset + (-landing.start - inset) % step
    while angle < landing.length - inset - 1e-9:
        shares[count] = angle
        count += 1
        angle += step
    if not whole:
        shares[count] = landing.length - inset
        count += 1
    if places.critical:
        critical_count = _find_critical(after, landing, spare)
        count = _fill_stretches(landing, spare, critical_count, shares, count)
    for index in range(count):
        spare[index] = shares[index]
    spare[count] = spare[0] + math.tau
    split = min(places.split, MOST_PLACES // count)
    total = count * split if whole else (count - 1) * split + 1
    for index in range(total):
        before, part = divmod(index, split)
        angle = spare[before] + (spare[before + 1] - spare[before]) * part / split
        shares[index] = (angle - math.tau if angle > landing.length else angle) / landing.length
    return total
