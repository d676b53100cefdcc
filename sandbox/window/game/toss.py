"""The opening toss."""

import math
from collections.abc import Sequence
from dataclasses import replace

from sandbox.art.coins import look_of
from sandbox.art.palette import NIGHT
from sandbox.art.poses import EDGE_ON
from sandbox.model.coin import Coin, Face
from sandbox.presenters.game import TOSS_SECONDS
from sandbox.presenters.remarks import about_seat, seat_name
from sandbox.window.layout import Rect
from sandbox.window.widgets import Form, draw_badge, pill

_FLIGHT = 1.1  # s
_HALF_TURNS = 6
_FADE = 0.25  # s


def draw_toss(
    form: Form, area: Rect, players: Sequence[str], first: int, coin: Coin, age: float
) -> None:
    """With two players, heads is for the first seat. With more, the badge shows who won it."""
    say, share = form.say, min(1.0, age / _FLIGHT)
    alpha = min(1.0, (TOSS_SECONDS - age) / _FADE)
    landing = Face.TAILS if first % 2 else Face.HEADS
    width = math.cos(math.pi * _HALF_TURNS * (1 - share) ** 1.5)
    look = replace(look_of(coin), face=landing if width >= 0 else landing.opposite)
    lift = 4 * share * (1 - share)
    x, y = area.centre
    form.layer.box(area, NIGHT, 0.72 * alpha)
    form.layer.coin(
        (x, y - 30 - 60 * lift), 120 + 50 * lift, look, 0, max(EDGE_ON, abs(width)), alpha
    )
    if share < 1 and len(players) == 2:
        heads, tails = (seat_name(say, players, seat) for seat in (0, 1))
        pill(form, (x, y + 72), say("play.toss_sides", heads=heads, tails=tails), size=15)
    elif share < 1:
        pill(form, (x, y + 72), say("play.toss"), size=15)
    else:
        pill(form, (x, y + 72), about_seat(say, "seat.starts", players, first), size=20)
        draw_badge(form, (x, y + 118), first, 14)
