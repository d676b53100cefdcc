"""The list of turns. It scrolls, and a click on a turn asks for the table after it."""

from collections.abc import Callable, Container
from functools import partial

from sandbox.art.coins import look_of
from sandbox.art.palette import AMBER, CORAL, CREAM, MUTED, PANEL_LINE, PANEL_RAISED
from sandbox.game.game import Game
from sandbox.model.coin import Coin, Point
from sandbox.model.currency import value_label
from sandbox.presenters.remarks import ListedTurn, move_list
from sandbox.window.layout import Rect, Stack
from sandbox.window.widgets import Control, Form, draw_badge, draw_mistake_mark

_ROW = 27
_BAR = 10  # layout units beside the rows, for the scroll bar
_LEAST_THUMB = 18


class MoveList:
    """`go_to` takes a count of turns played. The row of turn N, from 1, is the control "turn.N".

    The list leaves out the first `start` turns.
    """

    def __init__(self, game: Game, go_to: Callable[[int], object], start: int = 0) -> None:
        self._game, self._go_to, self._start = game, go_to, start
        self._top = 0.0  # a touchpad scrolls by parts of a row
        self._followed: tuple[int, int] | None = None

    def draw(self, form: Form, rect: Rect, shown: int, mistakes: Container[int] = ()) -> None:
        """Turn `shown` is lit, and is scrolled into sight whenever it changes.

        `mistakes` holds the index of each turn that gave a win away.
        """
        start, shown = self._start, shown - self._start
        total, room = len(self._game.turns) - start, max(1, int(rect.height // _ROW))
        hidden = max(0, total - room)
        if self._followed != (shown, room):
            self._followed, self._top = (shown, room), min(shown - 1, max(shown - room, self._top))
        self._top = max(0, min(hidden, self._top))
        first, rect = round(self._top), rect._replace(height=room * _ROW)
        form.add("turns", Control(rect, scroll=self._scroll))
        if hidden:
            rect, bar = rect.split(-_BAR)
            self._draw_bar(form, bar, first / hidden, room / total, hidden)
        rows = Stack(rect)
        for listed in move_list(form.say, self._game, start + first, start + first + room):
            row, played = rows.top(_ROW, 0), listed.index + 1
            lit = played == start + shown
            control = Control(row, partial(self._go_to, played), takes_keys=False)
            if form.add(f"turn.{played}", control) or lit:
                form.layer.box(row, PANEL_RAISED, radius=7)
            if lit and shown < total:
                form.layer.box(row, AMBER, radius=7, stroke=1)
            _draw_row(form, row, listed, listed.index in mistakes)

    def _scroll(self, notches: float) -> None:
        self._top -= notches

    def _draw_bar(self, form: Form, bar: Rect, along: float, share: float, hidden: int) -> None:
        length = min(bar.height - 1, max(_LEAST_THUMB, share * bar.height))
        travel = bar.height - length

        def slide(point: Point) -> None:
            self._top = hidden * (point[1] - bar.y - length / 2) / travel

        hovered = form.add("turns.bar", Control(bar, slide=slide))
        groove = bar.split(-5)[1]
        form.layer.box(groove, PANEL_LINE, 0.5, radius=2.5)
        thumb = groove._replace(y=bar.y + along * travel, height=length)
        form.layer.box(thumb, CREAM if hovered else MUTED, radius=2.5)


def _draw_row(form: Form, row: Rect, listed: ListedTurn, mistake: bool) -> None:
    remark = listed.remark
    number, rest = row.split(-4)[0].split(24, 4)
    form.text(number, str(listed.number or ""), 11.5, MUTED, align="right")
    badge, rest = rest.split(16, 5)
    draw_badge(form, badge.centre, listed.player, 7.5)
    mover, rest = rest.split(53)
    if remark.coin:
        _draw_chip(form, mover, remark.coin)
    if listed.target:
        arrow, rest = rest.split(17)
        form.text(arrow, "→", 12, MUTED)
        target, rest = rest.split(53)
        _draw_chip(form, target, listed.target)
    words = remark.headline
    if listed.target and listed.flip and form.width_of(words, 11) > rest.width:
        words = form.say("kind.flip")  # the arrow shows that it slid too
    if mistake:
        rest, mark = rest.split(-16, 4)
        draw_mistake_mark(form, mark.centre)
    colour = CORAL if remark.foul or mistake else MUTED
    if not mistake or form.width_of(words, 11) <= rest.width:
        form.text(rest, words, 11.5, colour, align="right")


def _draw_chip(form: Form, rect: Rect, coin: Coin) -> None:
    picture, label = rect.split(19, 4)
    form.layer.coin(picture.centre, 19, look_of(coin))
    form.text(label, value_label(coin.currency, coin.value), 12.5)
