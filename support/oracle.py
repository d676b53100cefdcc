"""A slow second opinion on the legal moves, by clipping polygons. It shares no code with the rules.

For each mover it draws the region where the centre may be, keeps the piece that holds the start,
and cuts that piece by which coins are touched. Polygons only approach circles, so `lean` moves
every limit by that many mm for the mover (above 0) or against it: an exact answer lies between.
"""

import math
from dataclasses import replace
from itertools import combinations

import shapely

from sandbox.model.options import FlipStyle, Leave

TOUCH = 0.3
LEAST_GAP, MOST_GAP, CLEAR_GAP = 0.01, 0.28, 0.32
PASSAGE = 0.15
OVERHANG = 0.05
SAG = 0.001  # mm between a polygon and its circle
BRACKET = 3 * SAG


def oracle_moves(state, earlier=(), lean=0.0):
    """The set of (coin, kind, touches, flipped). `earlier` holds the position before each move."""
    if _has_idled(state, earlier):
        state = replace(state, rules=replace(state.rules, leave=Leave.TOUCHED))
    coins = [coin for coin in state.position.coins if coin.on_table]
    rule = state.rules.flip
    banned = {pattern_of(p.coins) for p in earlier} if state.rules.leave is Leave.CLUSTER else set()

    def new(moves):
        return {move for move in moves if not banned or pattern_after(state, move) not in banned}

    def slides(flipped):
        return new(move for coin in coins for move in _slides(state, coins, coin, flipped, lean))

    moves = slides(False)
    if rule.style is FlipStyle.NEVER or _is_spent(state) or (rule.stuck_only and moves):
        return moves
    if rule.style is FlipStyle.MOVER:
        return moves | slides(True)
    fewest, most = {"free": (0, 0), "pinned": (2, math.inf)}.get(rule.style, (0, math.inf))
    flips = {
        (coin.id, "flip", (), False)
        for coin in coins
        if fewest <= len(_touching(coins, coin)) <= most
    }
    return moves | (flips if rule.toss else new(flips))


def _is_spent(state):
    rule, seat = state.rules.flip, state.to_move
    if rule.tokens is None:
        return False
    own = rule.tokens[seat] if isinstance(rule.tokens, tuple) else rule.tokens
    return state.flips[seat] >= own + (rule.loser_tokens if seat in state.losers else 0)


def _has_idled(state, earlier):
    limit = state.rules.idle_limit
    if limit is None or len(earlier) < limit:
        return False
    return len(pattern_of(earlier[-limit].coins)[1]) == len(pattern_of(state.position.coins)[1])


def _gap(a, b):
    return math.dist((a.x, a.y), (b.x, b.y)) - (a.diameter + b.diameter) / 2


def _touching(coins, coin):
    return [other for other in coins if other is not coin and _gap(coin, other) <= TOUCH + 1e-9]


def _cluster(coins, coin):
    cluster = [coin]
    for member in cluster:
        cluster += [other for other in _touching(coins, member) if other not in cluster]
    return cluster


def pattern_of(coins):
    """The coins that show heads, and the pairs that touch."""
    coins = [coin for coin in coins if coin.on_table]
    heads = frozenset(coin.id for coin in coins if coin.face == "heads")
    return heads, frozenset(frozenset((a.id, b.id)) for a in coins for b in _touching(coins, a))


def pattern_after(state, move):
    """`pattern_of` the table after a move, with all that it turns over."""
    mover, kind, touches, flipped = move
    coins, rule = [coin for coin in state.position.coins if coin.on_table], state.rules.flip
    heads, pairs = pattern_of(coins)
    if kind == "flip":
        coin = next(coin for coin in coins if coin.id == mover)
        turned = _cluster(coins, coin) if rule.style is FlipStyle.CLUSTER else [coin]
        return heads ^ {coin.id for coin in turned}, pairs
    kept = frozenset(pair for pair in pairs if mover not in pair)
    after = kept | {frozenset((mover, c)) for c in touches}
    held_by = {coin for pair in pairs - kept for coin in pair} - {mover}
    cluster = {mover}
    while more := {coin for pair in after if pair & cluster for coin in pair} - cluster:
        cluster |= more
    named = {
        "moved": {mover},
        "landed-on": set(touches) - held_by,
        "left": held_by - set(touches),
        "cluster": cluster,
    }
    turned = {c for each in state.rules.auto_flip if kind in each.after for c in named[each.coin]}
    return heads ^ ({mover} if flipped else set()) ^ turned, after


def _slides(state, coins, mover, flipped, lean):
    table = state.position.table
    held = _touching(coins, mover)
    across, up = (table.width - mover.diameter) / 2, (table.height - mover.diameter) / 2
    if len(held) > 1 or max(abs(mover.x) - across, abs(mover.y) - up) > OVERHANG + 1e-9:
        return
    others = [coin for coin in coins if coin is not mover]
    start = shapely.Point(mover.x, mover.y)
    spare = 0.0001 + lean
    floor = shapely.box(-across - spare, -up - spare, across + spare, up + spare)
    taken = [_disc(coin, mover, LEAST_GAP - lean) for coin in (*others, *table.obstacles)]
    bars, way_out = _bars(table, others, mover, lean)
    fits = floor.difference(shapely.union_all(taken))
    free = fits.difference(shapely.union_all(bars)) | way_out
    region = _piece_at(free, start)
    targets = [coin for coin in others if (coin.face != mover.face) != flipped]
    anchor = held[0] if held else None
    rim = _piece_at(region & _disc(anchor, mover, TOUCH), start) if anchor else None
    for touched, place in _parts(region & fits, others, targets, mover, lean):
        ids = tuple(sorted(coin.id for coin in touched))
        if anchor is None:
            yield mover.id, "join", ids, flipped
        elif anchor in touched:
            if len(touched) > 1 and not flipped and (place & rim).area > 0:
                yield mover.id, "roll", ids, False
        else:
            if state.rules.leave is Leave.CLUSTER:
                touched = [member for coin in touched for member in _cluster(others, coin)]
            if any(coin.value > anchor.value for coin in touched):
                yield mover.id, "leave", ids, flipped


def _disc(coin, mover, gap):
    radius = (coin.diameter + mover.diameter) / 2 + gap
    segments = math.ceil(math.pi / 4 / math.acos(1 - SAG / radius))
    return shapely.Point(coin.x, coin.y).buffer(radius, quad_segs=segments)


def _bars(table, others, mover, lean):
    """A thin bar across each passage that is too tight, between discs or out over the edge.

    Also the mover's way out to both sides, if it starts wedged in the middle of one.
    """
    needed = mover.diameter + PASSAGE - lean
    discs = [*others, *table.obstacles]
    tight = [(a, (b.x, b.y)) for a, b in combinations(discs, 2) if _gap(a, b) < needed]
    across, up = table.width / 2, table.height / 2
    for disc in discs:
        for foot in ((across, disc.y), (-across, disc.y), (disc.x, up), (disc.x, -up)):
            if math.dist((disc.x, disc.y), foot) - disc.diameter / 2 < needed:
                tight.append((disc, foot))
    lines, start, way_out = [], shapely.Point(mover.x, mover.y), shapely.Polygon()
    for disc, end in tight:
        line = (disc.x, disc.y), end
        if shapely.LineString(line).distance(start) < 0.025:
            wedge = math.sqrt((disc.diameter + mover.diameter) * 0.12)
            way_out |= start.buffer(wedge) & _disc(disc, mover, TOUCH)
        else:
            lines.append(line)
    half_width = 0.05 if lean < 0 else 0.02 - lean
    return [
        shapely.LineString(line).buffer(half_width, cap_style="flat") for line in lines
    ], way_out


def _piece_at(region, point):
    """The connected piece that the point is in, or lies against."""
    pieces = [piece for piece in shapely.get_parts(region) if piece.distance(point) < 2]
    return min(pieces, key=point.distance, default=shapely.Polygon())


def _parts(region, others, targets, mover, lean):
    """Each set of targets that can be touched in the region, clear of all else, and where."""
    touch = {coin.id: _disc(coin, mover, MOST_GAP + lean) for coin in targets}
    clear = {coin.id: _disc(coin, mover, CLEAR_GAP - lean) for coin in others}
    for index, first in enumerate(targets):
        parts = [([first], region & touch[first.id])]
        for coin in others:
            if coin is first or _gap(coin, first) > mover.diameter + 1:
                continue
            split = [(touched, place - clear[coin.id]) for touched, place in parts]
            if coin in targets[index + 1 :]:
                split += [([*touched, coin], place & touch[coin.id]) for touched, place in parts]
            parts = [(touched, place) for touched, place in split if place.area > 0]
        yield from ((touched, place) for touched, place in parts if place.area > 0)
