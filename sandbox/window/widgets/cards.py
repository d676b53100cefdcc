"""Cards, banners, badges, progress bars and small plots."""

from collections.abc import Sequence
from itertools import pairwise

from sandbox.art.palette import (
    AMBER,
    CORAL,
    CREAM,
    INK,
    NIGHT,
    PANEL,
    PANEL_LINE,
    PLAYERS,
    Colour,
    mix,
)
from sandbox.model.coin import Point
from sandbox.window.draw.rect import Rect
from sandbox.window.widgets.form import Control, Form

_CORNER = 14


def card(form: Form, name: str, rect: Rect) -> None:
    """A raised card. Clicks on it do not reach the table beneath."""
    form.add(name, Control(rect))
    form.layer.box(rect._replace(y=rect.y + 5), (0, 0, 0), 0.5, radius=_CORNER, blur=16)
    form.layer.box(rect, PANEL, radius=_CORNER)
    form.layer.box(rect, PANEL_LINE, radius=_CORNER, stroke=1)


def pill(form: Form, centre: Point, text: str, colour: Colour = CREAM, size: float = 13) -> None:
    """A few words on a dark ground, readable on any surface."""
    rect = Rect.around(centre, form.width_of(text, size, "bold") + 22, 2 * size)
    form.layer.box(rect, NIGHT, 0.86, radius=size)
    form.text(rect.inset(10, 0), text, size, colour, style="bold", align="centre")


def draw_badge(form: Form, centre: Point, seat: int, radius: float = 10) -> None:
    """A seat's colour with its number, so that colour is never the only sign."""
    form.layer.disc(centre, radius, PLAYERS[seat])
    rect = Rect.around(centre, 2 * radius, 2 * radius)
    form.text(rect, str(seat + 1), 1.25 * radius, INK, style="bold", align="centre")


def draw_mistake_mark(form: Form, centre: Point) -> None:
    form.layer.disc(centre, 7.5, CORAL)
    form.text(Rect.around(centre, 15, 15), "?", 11, INK, style="bold", align="centre")


def plot_point(rect: Rect, shares: Point) -> Point:
    """Where (across, up), each from 0 to 1, lies in a plot."""
    return rect.x + shares[0] * rect.width, rect.bottom - shares[1] * rect.height


def curve(form: Form, rect: Rect, shares: Sequence[Point], colour: Colour) -> None:
    for start, end in pairwise(plot_point(rect, each) for each in shares):
        form.layer.line(start, end, 2, colour)


def progress_bar(form: Form, rect: Rect, share: float) -> None:
    form.layer.box(rect, PANEL_LINE, radius=rect.height / 2)
    form.layer.box(rect._replace(width=rect.width * share), AMBER, radius=rect.height / 2)


def task_box(form: Form, rect: Rect, task: str) -> None:
    """What a lesson, a puzzle or a challenge asks of the player."""
    form.layer.box(rect, mix(PANEL, AMBER, 0.12), radius=12)
    form.layer.box(rect, AMBER, radius=12, stroke=1.4)
    form.text(rect.inset(14, 8), task, 14, AMBER, style="bold", wrap=True, middle=True)


def ending_banner(form: Form, area: Rect) -> tuple[Rect, Rect]:
    """A card at the top of `area`. It returns the places for the result and for the buttons."""
    rect = Rect.around((area.centre[0], area.y + 46), 740, 64)
    card(form, "banner", rect)
    words, buttons = rect.inset(12).split(-290, 8)
    return words.inset(10, 0), buttons
