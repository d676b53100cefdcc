"""How often the hand plays the move that a badly aiming mouse meant.

The mouse reports at 60 Hz on whole pixels, with up to a pixel of jitter each way, at three zooms.
It moves at 100 to 1,500 mm/s, grabs the coin up to 6 mm off centre, and half the time lets go the
moment it gets there. Each table has 24 coins, after 0 to 14 random moves. Each try goes through
the window's own `LiveHand`, the physics and the cafe referee. The players are synthetic.

With --window, xdotool makes the tries in the real window. With --real, the hand is the real one.
"""

import cmath
import math
import os
import random
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import shapely

from sandbox.files.records import load_record
from sandbox.files.scenes import save_scene
from sandbox.model.move import Kind
from sandbox.model.options import Rules
from sandbox.model.position import Position
from sandbox.model.scene import Scene, scatter
from sandbox.model.state import GameState
from sandbox.model.table import Table
from sandbox.model.tolerances import FINGER_RADIUS, TOUCH
from sandbox.rules.moves import legal_moves
from sandbox.rules.turns import after_legal_move
from support import mouse
from support.coins import heads, tails

ZOOMS = (1.0, 2.3, 6.0)  # pixels a mm
TARGET = 0.99
_YEN = (1, 5, 10, 50, 100, 500)
_TABLES = 60
_CLEAR = 1.0  # mm that a clear way keeps from every other coin
_NOTCHES = (-4, 0, 3)  # of the wheel, in the real window


@dataclass(frozen=True)
class Try:
    """The cursor goes along `way`. It means `coin` to end on `touches`, or on those and more."""

    way: list
    coin: str = ""
    touches: tuple = ()
    exactly: bool = True

    def outcome(self, verdict):
        if verdict is None or verdict.foul:
            return str(verdict.foul) if verdict else "no turn"
        ended, meant = set(verdict.touches), set(self.touches)
        right = verdict.coin == self.coin and (ended == meant if self.exactly else ended >= meant)
        return "meant" if right else "another move"


@cache
def crowded(seed):
    """A table and its legal moves."""
    rng = random.Random(seed)
    purse = [
        side(f"{side.__name__}{number}", value, 0, 0)
        for side in (heads, tails)
        for number, value in enumerate(2 * _YEN)
    ]
    state = GameState(Position(Table(), scatter(purse, Table(), seed)), Rules())
    for _ in range(seed % 15):
        move = rng.choice(legal_moves(state))
        at = rng.choice(move.arcs).point(rng.random())
        after = after_legal_move(state, replace(move, at=at))
        state = after if legal_moves(after) else state
    return state.position, legal_moves(state)


def _points(*places):
    return [(place.real, place.imag) for place in places]


def _grip(rng):
    return cmath.rect(rng.uniform(0, 6), rng.uniform(0, math.tau))


def _miss(rng, deviation):
    return complex(rng.gauss(0, deviation), rng.gauss(0, deviation))


def _is_clear(position, mover, target, end):
    """Whether the coin, going straight for `end`, meets the target and may stay there.

    It asks shapely and the written rules, and neither the hand nor the generator.
    """
    line = shapely.LineString([mover.centre, *_points(end)])
    met = line & shapely.Point(target.centre).buffer(mover.radius + target.radius, 64)
    if met.is_empty:
        return False
    stop = shapely.Point(met.coords[0])
    way = shapely.LineString([mover.centre, stop])
    for coin in position.coins:
        if coin not in (mover, target):
            centre, apart = shapely.Point(coin.centre), coin.radius + mover.radius
            held = mover.gap(coin) <= TOUCH
            if held and (coin.value >= target.value or stop.distance(centre) < apart + _CLEAR):
                return False
            if way.distance(centre) - apart < min(_CLEAR, mover.gap(coin)) - 1e-9:
                return False
    return True


def _aim_at_a_coin(position, moves, rng):
    """The cursor goes for a coin's centre, or up to 25 mm past it, and misses by about 2 mm."""
    move = rng.choice(moves)
    mover, target = position.coin(move.coin), position.coin(rng.choice(move.touches))
    if mover.gap(target) <= TOUCH:
        return None, False
    grip, centre = _grip(rng), complex(*target.centre)
    start = complex(*mover.centre) + grip
    ahead = (centre - start) / abs(centre - start)
    end = centre + ahead * complex(rng.choice((0, rng.uniform(0, 25))), rng.gauss(0, 2))
    clear = _is_clear(position, mover, target, end - grip)
    return Try(_points(start, end), mover.id, (target.id,), exactly=clear), clear


def dock(position, moves, rng):
    """At a coin, where the straight way is clear."""
    attempt, clear = _aim_at_a_coin(position, moves, rng)
    return attempt if clear else None


def blocked(position, moves, rng):
    """At a coin, straight through whatever is in the way."""
    attempt, clear = _aim_at_a_coin(position, moves, rng)
    return None if clear else attempt


def _on_a_ring(position, moves, rng, bulge):
    rings = [(move, arc) for move in moves for arc in move.arcs if not arc.radius]
    if not rings:
        return None
    move, ring = rng.choice(rings)
    start, end = complex(*position.coin(move.coin).centre), complex(*ring.centre) + _miss(rng, 0.7)
    if abs(end - start) < 10:
        return None  # when zoomed out, too little to tell from a click
    middle, grip = (start + end) / 2 + (end - start) * 1j * rng.uniform(-bulge, bulge), _grip(rng)
    return Try(_points(start + grip, middle + grip, end + grip), move.coin, move.touches)


def roll(position, moves, rng):
    """A roll that is dropped on its ring, by a way that bulges to either side."""
    return _on_a_ring(position, [move for move in moves if move.kind is Kind.ROLL], rng, 0.7)


def notch(position, moves, rng):
    """Straight to the ring of a notch, through whatever is in the way."""
    return _on_a_ring(position, [move for move in moves if move.kind is not Kind.ROLL], rng, 0)


def push(position, moves, rng):
    """As `dock`, with the finger on the table behind the coin."""
    if (attempt := dock(position, moves, rng)) is None:
        return None
    mover, target = position.coin(attempt.coin), position.coin(attempt.touches[0])
    centre, end = complex(*mover.centre), complex(*attempt.way[-1])
    start = centre - (end - centre) / abs(end - centre) * (mover.radius + FINGER_RADIUS + 3)
    (place,) = _points(start)
    room = min(math.dist(place, coin.centre) - coin.radius for coin in position.coins)
    clear = room > FINGER_RADIUS and _is_clear(position, mover, target, end)
    return replace(attempt, way=_points(start, end)) if clear else None


def scribble(position, moves, rng):
    """To and fro across the whole table and off it, with no move in mind."""
    corners = [(rng.uniform(-260, 260), rng.uniform(-200, 200)) for _ in range(3)]
    return Try([position.coin(rng.choice(moves).coin).centre, *corners])


def wild_push(position, moves, rng):
    """As `scribble`, from a place where the finger lands on the bare table."""
    while True:
        way = [(rng.uniform(-150, 150), rng.uniform(-110, 110)) for _ in range(4)]
        if all(math.dist(way[0], c.centre) > c.radius + FINGER_RADIUS for c in position.coins):
            return Try(way)


def draw_try(way_of, rng, seed=None):
    while True:
        position, moves = crowded(rng.randrange(_TABLES) if seed is None else seed)
        if attempt := way_of(position, moves, rng):
            return position, attempt


def draw_pace(rng):
    return rng.uniform(100, 1500), rng.choice((0.0, rng.uniform(0.05, 0.3)))


def outcomes(way_of, zoom, tries, *, real_hand=False, burst=1):
    """How many tries had each outcome, and how far at most another coin was moved."""
    rng, counts, stirred = random.Random(f"{way_of.__name__} {zoom}"), Counter(), 0.0
    for _ in range(tries):
        position, attempt = draw_try(way_of, rng)
        player, (speed, pause) = (
            mouse.Player(position, real_hand=real_hand, scale=zoom),
            draw_pace(rng),
        )
        player.drag(attempt.way, speed, rng=rng, pause=pause, burst=burst)
        counts[attempt.outcome(player.verdict)] += 1
        stirred = max(stirred, player.stirred)
    return counts, stirred


def window_outcomes(tries, folder):
    """The same, for `dock` and `roll` in the real window, at each zoom. Each try is undone."""
    from support.desktop import Desktop, camera_on, wait_until, xdotool

    rng, (position, _) = random.Random("window"), crowded(7)
    scene, record = folder / "crowded.toml", folder / "game.json"
    save_scene(Scene(position.coins), scene)

    def turns():
        return load_record(record).turns if record.exists() else ()

    with Desktop("play", scene, "--players", "human,human", "--record", record) as desktop:
        for notches in _NOTCHES:
            camera, counts = camera_on(position), Counter()
            for _ in range(abs(notches)):
                camera.zoom(math.copysign(1, notches))
            camera.arrive()
            desktop.wait_for_turn()
            keys = ["plus" if notches > 0 else "minus"] * abs(notches) or ["plus", "minus"]
            xdotool("key", "0", *keys, "sleep", 3)
            while counts.total() < tries:
                _, attempt = draw_try(roll if counts.total() % 4 == 3 else dock, rng, 7)
                speed, pause = draw_pace(rng)
                places = [
                    attempt.way[0],
                    *mouse.reports(attempt.way, speed, rng, pause, camera.scale),
                ]
                if desktop.sweep(camera, places):
                    try:
                        wait_until(turns, 20)
                    except TimeoutError:
                        counts["no turn"] += 1
                        continue
                    verdict = turns()[0].verdict
                    counts[attempt.outcome(verdict)] += 1
                    if attempt.outcome(verdict) != "meant":
                        print(f"  {attempt} ended on {verdict.touches}, at {speed:.0f} mm/s")
                    xdotool("key", "u")
                    wait_until(lambda: not turns())
                    xdotool("sleep", 0.2)
                    desktop.wait_for_turn()
            yield camera.scale, counts


def _report(name, zoom, counts, more="", *, aimed=False):
    """Print a line, and say whether it meets its targets."""
    share = counts["meant"] / counts.total()
    met = not counts["disturbed"] and (share >= TARGET or not aimed)
    others = "".join(f", {n} {what}" for what, n in counts.most_common() if what != "meant")
    meant = "" if name in ("scribble", "wild_push") else f", {share:.1%} as meant"
    print(
        f"{name:9} {zoom}: {counts.total()} tries{meant}"
        f"{f' (target {TARGET:.0%})' if aimed else ''}{others}{more}{'' if met else '  MISSED'}",
        flush=True,
    )
    return met


def main():
    quick, real, met = "--quick" in sys.argv, "--real" in sys.argv, True
    if "--window" in sys.argv:
        from support.display import virtual_display

        with tempfile.TemporaryDirectory() as folder, virtual_display():
            os.environ["COIN_CLUSTERS_HOME"] = folder
            total = Counter()
            for zoom, counts in window_outcomes(4 if quick else 70, Path(folder)):
                _report("window", f"{zoom:.1f} px/mm", counts)
                total += counts
        return 0 if _report("window", "all zooms", total, aimed=True) else 1
    sizes = {
        dock: 1000,
        roll: 200,
        notch: 200,
        blocked: 200,
        push: 100,
        scribble: 50,
        wild_push: 50,
    }
    for way_of, tries in sizes.items():
        for zoom in ZOOMS:
            counts, stirred = outcomes(
                way_of, zoom, tries // 10 if quick else tries, real_hand=real
            )
            more, aimed = f"; others moved {stirred:.2f} mm", way_of is dock
            met &= _report(way_of.__name__, f"{zoom} px/mm", counts, more, aimed=aimed)
    return 0 if met or real else 1


if __name__ == "__main__":
    sys.exit(main())
