"""The screen of a review, with its graph of the chances."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

from sandbox.art.palette import AMBER, CORAL, CREAM, MUTED, NIGHT, PANEL_LINE, PLAYERS, Colour
from sandbox.files.atomic import write_bytes
from sandbox.files.saves import new_export_path
from sandbox.model.coin import Point
from sandbox.model.record import Record
from sandbox.presenters.review import (
    AnalysisView,
    Banner,
    GameReview,
    GraphPoint,
    Resumption,
    ReviewView,
)
from sandbox.window.layer import Frame
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels.game import CARD_HEIGHT, MoveList, draw_card, draw_seats
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.widgets import (
    Action,
    Control,
    Form,
    Span,
    button,
    button_row,
    card,
    choice,
    draw_badge,
    draw_mistake_mark,
    plate,
    plot_point,
    progress_bar,
    track,
)

_DOT_SPACING = 5.0  # layout units


class ReviewScreen(Screen):
    title = "replay.title"
    source: GameReview
    _shown: ReviewView

    def __init__(self, services: Services, go: Routes, record: Record) -> None:
        table = GameReview(record, services.thinker)
        self.rules, self._framed, self._tab = table.rules, table.positions, "graph"
        self.real_hand = record.conditions.real_hand
        self._moves = MoveList(table.turns, table.go_to)
        super().__init__(services, go, table, lambda camera: camera.frame(*table.positions))

    def close(self) -> None:
        self.source.close()

    def key(self, key: str) -> bool:
        table = self.source
        actions: dict[str, Action] = {
            "left": table.back,
            "right": table.forward,
            "home": partial(table.go_to, 0),
            "end": table.go_to_end,
            "space": table.play_or_pause,
            "h": table.hint,
            "n": table.next_mistake,
            "enter": table.show_better,
        }
        if "leave_line" in table.allowed:
            actions["escape"] = table.leave_line
        if key not in actions:
            return super().key(key)
        actions[key]()
        return True

    def _retry(self) -> None:
        record, turns, seats = self.source.retry()
        self.go.play_on(record, turns, seats=seats)

    def _play_on(self) -> None:
        if isinstance(start := self.source.play_on(), Resumption):
            self.go.play_on(start.record, start.turns)
        else:
            self.go.free_play(start)

    def _export(self, suffix: str) -> None:
        make = self.source.exporter(self.services.say, suffix)

        def write(on_progress: Callable[[float], object]) -> Path:
            data = make(on_progress)
            write_bytes(path := new_export_path(suffix), data)
            return path

        self.services.export(write)

    def draw(self, frame: Frame, form: Form) -> None:
        table = self.source
        self._shown = table.view(form.say)
        if table.positions is not self._framed:  # a line has begun or ended
            self._framed = table.positions
            self._moves = MoveList(table.turns, table.go_to, self._shown.first)
            if self.view.camera.automatic:
                self.view.frame()
        super().draw(frame, form)

    def draw_over(self, form: Form, area: Rect) -> None:
        super().draw_over(form, area)
        table, banner = self.source, self._shown.banner
        if banner and self._shown.on_line:
            form.layer.box(area, AMBER, stroke=4)
            _draw_banner(
                form, area, banner, AMBER, {"retry": self._retry, "back": table.leave_line}
            )
        elif banner:
            _draw_banner(
                form, area, banner, CORAL, {"show": table.show_better, "retry": self._retry}
            )

    def draw_panel(self, form: Form, rows: Stack) -> None:
        say, shown = form.say, self._shown
        draw_seats(form, rows, shown.seats, flips=shown.flips)
        draw_card(form, rows.top(CARD_HEIGHT - 16), shown.card)
        for suffix, cell in zip(("png", "gif"), rows.bottom(32, 6).columns(2), strict=True):
            export = None if self.services.exporting else partial(self._export, f".{suffix}")
            button(form, suffix, cell, say(f"replay.{suffix}"), export)
        rect = rows.bottom(36, 8)
        if self.rules:
            hint, rect = rect.split(100, 8)
            ask = self.source.hint if "hint" in shown.can else None
            button(form, "hint", hint, say("play.hint"), ask, icon="hint")
        play_on = self._play_on if "play_on" in shown.can else None
        button(form, "play_on", rect, say("replay.play_on"), play_on, tone="main")
        self._draw_transport(form, rows)
        if shown.analysis and not shown.on_line:
            self._draw_analysis(form, rows, shown.analysis)
        elif self.rules:
            self._moves.draw(form, rows.rest, shown.last, shown.shown)

    def _draw_transport(self, form: Form, rows: Stack) -> None:
        table, shown = self.source, self._shown
        actions: dict[str, Action] = {
            "first": partial(table.go_to, 0),
            "previous": table.back,
            "pause" if shown.playing else "play": table.play_or_pause,
            "next": table.forward,
            "last": table.go_to_end,
        }
        cells = rows.bottom(32, 2).columns(len(actions), 6)
        for (icon, action), cell in zip(actions.items(), cells, strict=True):
            button(form, "play" if icon == "pause" else icon, cell, "", action, icon=icon)
        span = Span(shown.first, shown.last, 1)
        track(form, "scrub", rows.bottom(24, 0), shown.shown, span, table.go_to)

    def _draw_analysis(self, form: Form, rows: Stack, analysis: AnalysisView) -> None:
        shown, tabs = self._shown, {name: form.say(f"replay.{name}") for name in ("graph", "moves")}
        switch, count = rows.top(28, 5).split(-56)
        choice(form, "tab", switch, tabs, self._tab, partial(setattr, self, "_tab"))
        form.text(count, shown.count, 12, MUTED, align="right")
        _draw_summary(form, rows.top(26, 6), analysis, self.source.next_mistake)
        if self._tab == "graph":
            _draw_graph(form, rows, analysis, len(shown.seats), shown.shown, self.source.go_to)
        else:
            self._moves.draw(form, rows.rest, shown.last, shown.shown, analysis.mistakes)


def _draw_banner(
    form: Form, area: Rect, banner: Banner, colour: Colour, actions: dict[str, Action]
) -> None:
    rect = Rect.around((area.centre[0], area.y + 48), 750, 76)
    card(form, "banner", rect)
    words, buttons = rect.inset(14, 7).split(-340, 10)
    lines = Stack(words)
    form.text(lines.top(24, 0) if banner.text else words, banner.headline, 17, colour, style="bold")
    form.text(lines.rest, banner.text, 13, CREAM, wrap=True, middle=True)
    button_row(form, buttons.inset(0, 12), actions, "review.")


def _draw_summary(form: Form, rect: Rect, analysis: AnalysisView, next_mistake: Action) -> None:
    """The progress, and then what was found. A click leads to the next mistake."""
    room = rect
    if analysis.mistakes:
        plate(form, "mistake", rect, next_mistake, tip=form.say("review.next"))
        form.icon((rect.right - 13, rect.centre[1]), "next", CORAL, 14)
        room = rect.inset(8, 0).split(-12)[0]
    found = analysis.mistakes and analysis.progress is None
    form.text(room, analysis.summary, 12, CORAL if found else MUTED)
    if analysis.progress is not None:
        progress_bar(form, Rect(rect.x, rect.bottom - 2, rect.width, 3), analysis.progress)


def _draw_graph(
    form: Form,
    rows: Stack,
    analysis: AnalysisView,
    seats: int,
    shown: int,
    go_to: Callable[[float], object],
) -> None:
    """Solved stretches are solid lines over the winner's colour, and estimated ones are dotted.

    Two players share one line, which is high where the first is ahead.
    """
    graph, shared = analysis.graph, seats == 2
    _draw_legend(form, rows.bottom(16, 3))
    form.layer.box(rows.rest, NIGHT, radius=8)
    axis, plot = rows.rest.inset(10, 12).split(26, 2)
    last = max(1, len(graph) - 1)

    def at(played: float, chance: float) -> Point:
        return plot_point(plot, (min(1, max(0, played / last)), chance))

    form.add(
        "graph", Control(rows.rest, slide=lambda p: go_to(last * (p[0] - plot.x) / plot.width))
    )
    _draw_axis(form, axis, shared=shared)
    for played, point in enumerate(graph):
        if point and point.winner is not None:
            left, right = at(played - 0.5, 0)[0], at(played + 0.5, 0)[0]
            form.layer.box(plot._replace(x=left, width=right - left), PLAYERS[point.winner], 0.25)
    form.layer.line(at(0, 0.5), at(last, 0.5), 1, PANEL_LINE)
    form.layer.line(at(shown, 0), at(shown, 1), 1, CREAM, 0.6)
    for seat in range(1 if shared else seats):
        places = [at(n, point.chances[seat]) if point else None for n, point in enumerate(graph)]
        _draw_curve(form, graph, places, CREAM if shared else PLAYERS[seat])
        if (here := places[shown]) and shared:
            form.layer.disc(here, 4, CREAM)
        elif here:
            draw_badge(form, here, seat, 7)
    for index in analysis.mistakes:
        draw_mistake_mark(form, at(index + 0.5, 0.5))


def _draw_axis(form: Form, axis: Rect, *, shared: bool) -> None:
    for seat, (share, y) in enumerate(((100, axis.y), (0, axis.bottom))):
        if shared:
            draw_badge(form, (axis.x + 8, y), seat, 7.5)
        else:
            form.text(
                Rect(axis.x - 6, y - 7, 34, 14), form.say("unit.percent", n=share), 9.5, MUTED
            )


def _draw_curve(
    form: Form, graph: Sequence[GraphPoint | None], places: Sequence[Point | None], colour: Colour
) -> None:
    for points, (start, end) in zip(pairwise(graph), pairwise(places), strict=True):
        if start and end:
            _draw_stretch(form, start, end, colour, solved=all(p and p.solved for p in points))


def _draw_stretch(form: Form, start: Point, end: Point, colour: Colour, *, solved: bool) -> None:
    if solved:
        form.layer.line(start, end, 2.4, colour)
        return
    count = max(1, round(math.dist(start, end) / _DOT_SPACING))
    for dot in range(count):
        x, y = (a + (b - a) * dot / count for a, b in zip(start, end, strict=True))
        form.layer.disc((x, y), 1.2, colour, 0.85)


def _draw_legend(form: Form, rect: Rect) -> None:
    for name, cell in zip(("estimated", "solved"), rect.columns(2), strict=True):
        form.add(f"legend.{name}", Control(cell, tip=form.say(f"review.{name}_tip")))
        sample, words = cell.inset(8, 0).split(22, 6)
        ends = (sample.x, sample.centre[1]), (sample.right, sample.centre[1])
        _draw_stretch(form, *ends, CREAM, solved=name == "solved")
        form.text(words, form.say(f"review.{name}"), 11.5, MUTED)
