"""Along the bottom of the free table: the strip that controls time, and the experiment above it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from sandbox.art.charts import Chart
from sandbox.art.palette import AMBER, CORAL, CREAM, INK, MUTED, PANEL, PANEL_LINE
from sandbox.art.picture import png_bytes
from sandbox.files.atomic import write_bytes
from sandbox.files.saves import new_export_path
from sandbox.model.coin import Point
from sandbox.presenters.bench.bench import BenchExperiment, BenchView
from sandbox.presenters.bench.comparison import ShotFigures
from sandbox.presenters.free_table import FreeTable, FreeTableView
from sandbox.presenters.pointer import FRAME
from sandbox.window.chart import draw_chart, draw_key
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels.tilt import draw_tilt
from sandbox.window.services import Services
from sandbox.window.sheets.forms import FieldDrawer
from sandbox.window.widgets import Action, Control, Form, Span, Tone, button, track

_STRIP, _DOCK, _SIDE = 50, 290, 262  # layout units


class Dock:
    """While it is `enlarged`, the experiment covers the table."""

    def __init__(self, services: Services, table: FreeTable) -> None:
        self._services, self._table, self._bench = services, table, table.bench
        self.enlarged = False

    @property
    def height(self) -> float:
        """What it takes from the table's view."""
        return _STRIP + (_DOCK if self._bench.experiment else 0)

    def toggle(self, experiment: BenchExperiment) -> None:
        self.enlarged = False
        self._table.set_value(
            "experiment", None if self._bench.experiment is experiment else experiment
        )

    def draw(self, form: Form, area: Rect, view: FreeTableView) -> None:
        shown = view.bench
        whole = area if shown.experiment and self.enlarged else Stack(area).bottom(self.height)
        form.add("dock", Control(whole))
        form.layer.box(whole, PANEL)
        rows = Stack(whole)
        strip = rows.bottom(_STRIP, 0)
        for edge in (whole, strip):
            form.layer.box(edge._replace(height=1), PANEL_LINE)
        self._draw_strip(form, strip.inset(12, 8), view)
        if shown.experiment:
            self._draw_experiment(form, rows.rest.inset(16, 10), shown)

    def _draw_strip(self, form: Form, rect: Rect, view: FreeTableView) -> None:
        say, bench, timeline = form.say, self._bench, view.bench.timeline
        buttons, rest = rect.split(4 * 36, 10)
        rest, tabs = rest.split(-300, 12)
        past = timeline.length > 0
        icon = "play" if timeline.paused else "pause"
        controls: list[tuple[str, str, str, Action | None]] = [
            ("rewind", "first", "free.rewind", partial(bench.go_to, 0.0) if past else None),
            ("step_back", "previous", "free.step_back", partial(bench.step, -1) if past else None),
            ("pause", icon, f"free.{icon}", bench.pause),
            ("step", "next", "free.step", partial(bench.step, 1)),
        ]
        for (name, icon, tip, action), cell in zip(controls, buttons.columns(4, 3), strict=True):
            tone: Tone = "chosen" if name == "pause" and timeline.paused else "plain"
            button(form, name, cell, "", action, icon=icon, tone=tone, tip=say(tip))
        rest, slow = rest.split(-52, 6)
        rail, clock = rest.split(-58, 2)
        if past:
            span = Span(
                0.0, timeline.length, timeline.length / max(1, timeline.length // (FRAME / 8))
            )
            track(form, "scrub", rail, timeline.time, span, bench.go_to)
            form.text(clock, timeline.words, 13, AMBER, style="bold", align="right")
        else:
            form.layer.box(Rect.around(rail.centre, rail.width - 16, 4), PANEL_LINE, 0.5, radius=2)
        tone, tip = "chosen" if view.slow else "plain", say("free.slow")
        button(form, "slow", slow, "×1/5", self._table.toggle_slow, tone=tone, tip=tip)
        for each, cell in zip(BenchExperiment, tabs.columns(len(BenchExperiment), 4), strict=True):
            tone = "chosen" if each is view.bench.experiment else "plain"
            label, toggle = say(f"experiment.{each}"), partial(self.toggle, each)
            button(form, f"experiment.{each}", cell, label, toggle, tone=tone)

    def _draw_experiment(self, form: Form, rect: Rect, shown: BenchView) -> None:
        left, right = rect.split(-_SIDE, 14)
        main, side = Stack(left), Stack(right)
        if shown.experiment is BenchExperiment.TILT:
            self._draw_tilt(form, left, side, shown)
            return
        options, corner = main.top(30, 6).split(-32, 8)
        if shown.choice:
            FieldDrawer(form, self._table.set_value, prefix="").choice(options, shown.choice)
        enlarge, tip = partial(setattr, self, "enlarged", not self.enlarged), "bench.enlarge"
        tone: Tone = "chosen" if self.enlarged else "quiet"
        button(form, "enlarge", corner, "", enlarge, icon="frame", tone=tone, tip=form.say(tip))
        self._draw_exports(form, side.bottom(32, 6), shown)
        if shown.experiment is BenchExperiment.SHOTS:
            self._draw_shots(form, main.rest, side, shown)
            return
        if shown.chart:
            draw_chart(form, main.rest, shown.chart)
            draw_key(form, side, shown.chart)
        form.text(side.rest.inset(0, 6), shown.note, 12, MUTED, wrap=True)

    def _draw_shots(self, form: Form, rect: Rect, side: Stack, shown: BenchView) -> None:
        assert shown.chart is not None
        chart, timeline = shown.chart, shown.timeline
        plot = draw_chart(
            form, rect, chart, timeline.time if timeline.time < timeline.length else None
        )

        def scrub(point: Point) -> None:
            self._bench.go_to(chart.across.most * (point[0] - plot.x) / plot.width)

        form.add("graph", Control(plot, slide=scrub, click=lambda: None, takes_keys=False))
        if not shown.shots:
            form.text(side.rest.inset(0, 6), shown.note, 13, MUTED, wrap=True)
            return
        form.text(Stack(rect).top(18).split(-280)[1], shown.note, 11, MUTED, align="right")
        for shot in shown.shots:
            self._draw_row(form, side.top(36, 2), shot)

    def _draw_row(self, form: Form, rect: Rect, shot: ShotFigures) -> None:
        badge, rest = rect.split(22, 8)
        words, cross = rest.split(-24, 2)
        form.layer.disc(badge.centre, 10, shot.colour)
        form.text(badge, str(shot.number), 12.5, INK, style="bold", align="centre")
        table, figures = words.grid(1, 2, 0)
        form.text(table, shot.table, 11.5, MUTED)
        speed, distance, time = figures.columns(3, 0)
        form.text(speed._replace(width=speed.width + 8), shot.speed, 12.5)
        form.text(distance._replace(x=distance.x + 10), shot.distance, 12.5, style="bold")
        last = form.say("bench.fell_short") if shot.fell else shot.time
        form.text(time.split(12)[1], last, 12.5, CORAL if shot.fell else CREAM, align="right")
        forget, tip = partial(self._bench.forget, shot.number), form.say("bench.forget")
        button(
            form,
            f"forget.{shot.number}",
            cross.inset(0, 6),
            "",
            forget,
            icon="close",
            tone="quiet",
            tip=tip,
        )

    def _draw_exports(self, form: Form, rect: Rect, shown: BenchView) -> None:
        csv, chart, clears = (
            self._bench.csv(),
            shown.chart,
            shown.experiment is BenchExperiment.SHOTS,
        )
        actions: dict[str, Action | None] = {"csv": None, "picture": None}
        if csv and chart and not self._services.exporting:
            actions["csv"] = partial(self._export, ".csv", csv)
            actions["picture"] = partial(self._export, ".png", partial(_png, chart))
        if clears:
            actions["forget_all"] = self._bench.forget if shown.shots else None
        for (name, action), cell in zip(
            actions.items(), rect.columns(len(actions), 6), strict=True
        ):
            button(form, name, cell, form.say(f"bench.{name}"), action)

    def _export(self, suffix: str, make: Callable[[], bytes]) -> None:
        def write(_: Callable[[float], object]) -> Path:
            data = make()
            write_bytes(path := new_export_path(suffix), data)
            return path

        self._services.export(write)

    def _draw_tilt(self, form: Form, rect: Rect, side: Stack, shown: BenchView) -> None:
        tilt, say = shown.tilt, form.say
        start = None if tilt and tilt.running else self._bench.start_tilt
        button(form, "tilt", side.bottom(36), say("tilt.start"), start, tone="main")
        if tilt:
            draw_tilt(form, rect, tilt)
        else:
            form.text(rect, say("tilt.idle"), 14, MUTED, align="centre")
        if tilt and tilt.result:
            first, *others = tilt.result
            form.text(side.top(48, 2), first, 16, AMBER, style="bold", wrap=True, middle=True)
            for line in others:
                form.text(side.top(24, 2), line, 13.5)
        form.text(side.rest.inset(0, 6), shown.note, 12, MUTED, wrap=True)


def _png(chart: Chart) -> bytes:
    # matplotlib takes a while to import, and most runs never need it.
    from sandbox.art.chart_picture import chart_picture

    return png_bytes(chart_picture(chart))
