"""The review's graph of the chances, turn by turn."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from sandbox.art.palette import CREAM, MUTED, NIGHT, PANEL_LINE, PLAYERS, Colour
from sandbox.bots.review import Chances, Review
from sandbox.model.coin import Point
from sandbox.window.layout import Rect, Stack
from sandbox.window.widgets import Control, Form, draw_badge, draw_mistake_mark, plot_point

_DOT_SPACING = 5.0  # layout units


class ChancesGraph:
    """Solved stretches are solid lines over the winner's colour, and estimated ones are dotted.

    Two players share one line, which is high where the first is ahead.
    """

    def __init__(self, review: Review) -> None:
        self.chances, self._mistakes = review.chances, review.mistakes
        self._solved = [bool(each and each.solved) for each in review.analyses]
        self._last, self._seats = max(1, len(review.record.turns)), len(review.record.players)

    def draw(self, form: Form, rect: Rect, shown: int, go_to: Callable[[float], object]) -> None:
        rows = Stack(rect)
        _draw_legend(form, rows.bottom(16, 3))
        form.layer.box(rows.rest, NIGHT, radius=8)
        axis, plot = rows.rest.inset(10, 12).split(26, 2)

        def scrub(point: Point) -> None:
            go_to(self._last * (point[0] - plot.x) / plot.width)

        form.add("graph", Control(rows.rest, slide=scrub))
        self._draw_axis(form, axis)
        self._draw_winners(form, plot)
        form.layer.line(plot_point(plot, (0, 0.5)), plot_point(plot, (1, 0.5)), 1, PANEL_LINE)
        now = shown / self._last
        form.layer.line(plot_point(plot, (now, 0)), plot_point(plot, (now, 1)), 1, CREAM, 0.6)
        shared = self._seats == 2
        for seat in range(1 if shared else self._seats):
            points = self._points(plot, seat)
            self._draw_curve(form, points, CREAM if shared else PLAYERS[seat])
            if (here := points[shown]) and shared:
                form.layer.disc(here, 4, CREAM)
            elif here:
                draw_badge(form, here, seat, 7)
        for mistake in self._mistakes:
            draw_mistake_mark(form, plot_point(plot, ((mistake.index + 0.5) / self._last, 0.5)))

    def _points(self, plot: Rect, seat: int) -> list[Point | None]:
        return [
            plot_point(plot, (number / self._last, each[seat])) if each else None
            for number, each in enumerate(self.chances)
        ]

    def _draw_axis(self, form: Form, axis: Rect) -> None:
        for seat, (share, y) in enumerate(((100, axis.y), (0, axis.bottom))):
            if self._seats == 2:
                draw_badge(form, (axis.x + 8, y), seat, 7.5)
            else:
                label = form.say("unit.percent", n=share)
                form.text(Rect(axis.x - 6, y - 7, 34, 14), label, 9.5, MUTED)

    def _draw_winners(self, form: Form, plot: Rect) -> None:
        for number, chances in enumerate(self.chances):
            if chances and self._solved[number] and (winner := _winner(chances)) is not None:
                left, right = (
                    plot_point(plot, (min(1, max(0, (number + side) / self._last)), 0))[0]
                    for side in (-0.5, 0.5)
                )
                band = plot._replace(x=left, width=right - left)
                form.layer.box(band, PLAYERS[winner], 0.25)

    def _draw_curve(self, form: Form, points: Sequence[Point | None], colour: Colour) -> None:
        for number, (start, end) in enumerate(pairwise(points)):
            if start and end and self._solved[number] and self._solved[number + 1]:
                form.layer.line(start, end, 2.4, colour)
            elif start and end:
                _draw_dotted(form, start, end, colour)


def _winner(chances: Chances) -> int | None:
    return chances.index(1) if 1 in chances else None


def _draw_dotted(form: Form, start: Point, end: Point, colour: Colour) -> None:
    count = max(1, round(math.dist(start, end) / _DOT_SPACING))
    for dot in range(count):
        x, y = (a + (b - a) * dot / count for a, b in zip(start, end, strict=True))
        form.layer.disc((x, y), 1.2, colour, 0.85)


def _draw_legend(form: Form, rect: Rect) -> None:
    for name, cell in zip(("estimated", "solved"), rect.columns(2), strict=True):
        form.add(f"legend.{name}", Control(cell, tip=form.say(f"review.{name}_tip")))
        sample, words = cell.inset(8, 0).split(22, 6)
        ends = (sample.x, sample.centre[1]), (sample.right, sample.centre[1])
        if name == "solved":
            form.layer.line(*ends, 2.4, CREAM)
        else:
            _draw_dotted(form, *ends, CREAM)
        form.text(words, form.say(f"review.{name}"), 11.5, MUTED)
