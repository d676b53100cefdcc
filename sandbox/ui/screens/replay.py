"""Looking back over a game."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sandbox.art.animation import gif_bytes
from sandbox.art.palette import AMBER, CREAM, MUTED, NIGHT, PANEL_LINE, PLAYERS, RED
from sandbox.art.picture import picture, png_bytes
from sandbox.bots.review import Chances, chances_in, turning_move
from sandbox.files.atomic import write_bytes
from sandbox.files.saves import new_export_path
from sandbox.game.game import Game
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.model.record import Record
from sandbox.rules.contacts import pinned
from sandbox.ui.draw.rect import Rect, Stack
from sandbox.ui.jobs import Latest
from sandbox.ui.screens import commentary, seats
from sandbox.ui.screens.commentary import Remark
from sandbox.ui.screens.screen import Screen
from sandbox.ui.table.contacts import ContactMarks
from sandbox.ui.table.marks import Marker
from sandbox.ui.table.motion import Motion, easing, playback
from sandbox.ui.widgets.buttons import button
from sandbox.ui.widgets.cards import curve, plot_point
from sandbox.ui.widgets.form import Action, Control, Form
from sandbox.ui.widgets.inputs import Span, track

if TYPE_CHECKING:
    from sandbox.ui.app import App

_BREATH = 0.5  # s between turns while playing through


class ReplayScreen(Screen):
    """`shown` counts the turns played so far. `chances` fills in as the bots judge each state."""

    def __init__(self, app: "App", record: Record) -> None:
        self.record = record
        self.shown = 0
        self.chances: list[Chances] = []
        self._positions = record.positions
        self._states = Game.from_record(record).states
        self._contacts = ContactMarks()
        self._playing = False
        self._judging = Latest(app.thinker)
        super().__init__(app)
        self.frame_view()
        self.camera.arrive()
        if record.scene.rules.refereed:
            app.go.need_bots()
            self._judge_next()

    @property
    def position(self) -> Position:
        return self._positions[self.shown]

    @property
    def _last(self) -> int:
        return len(self.record.turns)

    def frame_view(self) -> None:
        self.camera.frame(*self._positions)

    def close(self) -> None:
        super().close()
        self._judging.cancel()

    def _judge_next(self) -> None:
        def keep(chances: Chances) -> None:
            self.chances.append(chances)
            self._judge_next()

        if (number := len(self.chances)) <= self._last:
            self._judging.start(partial(chances_in, self.record, self._states, number), keep)

    def go_to(self, number: float) -> None:
        number = max(0, min(self._last, round(number)))
        self._playing = False
        if number != self.shown or (self.motion and not self.motion.skippable):
            shown, self.shown = self.position, number
            self.motion = easing(shown, self.position)

    def forward(self) -> None:
        """Show the next turn as it was played."""
        if self.shown < self._last:
            before, turn = self.position, self.record.turns[self.shown]
            self.shown += 1
            self.motion = playback(before, turn, turn.gestures, self._rest)
        else:
            self._playing = False

    def _rest(self) -> None:
        if self._playing:
            self.motion = Motion.pause(self.position, _BREATH, self._play_on_through)

    def _play_on_through(self) -> None:
        if self._playing:
            self.forward()

    def _toggle(self) -> None:
        self._playing = not self._playing
        if self._playing:
            self.shown %= max(1, self._last)
            self.forward()

    def key(self, key: str) -> bool:
        actions: dict[str, Action] = {
            "left": partial(self.go_to, self.shown - 1),
            "right": self.forward,
            "home": partial(self.go_to, 0),
            "end": partial(self.go_to, self._last),
            "space": self._toggle,
        }
        if key not in actions:
            return super().key(key)
        actions[key]()
        return True

    def _remark(self, shown: int) -> Remark:
        say = self.app.say
        if not shown:
            starts = seats.about_seat(say, "seat.starts", self.record.players, self.record.first)
            return Remark(say("replay.opening"), starts)
        verdict = self.record.turns[shown - 1].verdict
        return commentary.verdict_remark(say, self._positions[shown - 1], verdict)

    def _export(self, suffix: str) -> None:
        app, record, position = self.app, self.record, self.position
        captions = [self._remark(shown + 1).text for shown in range(self._last)]
        if record.over:
            captions.append(seats.result(app.say, record.players, record.winner))
        caption = self._remark(self.shown).text

        def write() -> Path:
            if suffix == ".gif":
                data = gif_bytes(record, captions=captions)
            else:
                data = png_bytes(picture(position, caption=caption, pinned=pinned(position)))
            write_bytes(path := new_export_path(suffix), data)
            return path

        app.tell(app.say("replay.exporting"))
        app.exporter.submit(write, lambda path: app.tell(app.say("notice.saved", path=path)))

    def draw_table(self, marker: Marker, form: Form) -> None:
        turn = self.record.turns[self.shown - 1] if self.shown and not self.motion else None
        if turn:
            colour = RED if turn.verdict.foul else PLAYERS[turn.player]
            marker.route([(x, y) for _, x, y in turn.trail], colour, 0.8)
        super().draw_table(marker, form)
        if not self.motion:
            self._contacts.draw(marker, self.position, {c.id: c for c in self.position.coins})

    def draw_panel(self, form: Form, rows: Stack) -> None:
        say, record = self.app.say, self.record
        self.draw_header(form, rows, say("replay.title"))
        if self.shown == self._last and record.over:
            active = record.winner, say("seat.winner")
        else:
            active = self._states[self.shown].to_move, say("seat.to_move")
        seats.draw_seats(form, rows, say, record.players, self._states[self.shown], active)
        commentary.draw_remark(
            form, rows.top(commentary.REMARK_HEIGHT - 16), self._remark(self.shown)
        )
        for suffix, cell in zip(("png", "gif"), rows.bottom(36).columns(2), strict=True):
            button(form, suffix, cell, say(f"replay.{suffix}"), partial(self._export, f".{suffix}"))
        go = self.app.go
        if record.scene.rules.refereed:
            play_on = partial(go.play_on, record, self.shown)
        else:
            play_on = partial(go.free_play, record.scene.showing(self.position))
        button(form, "play_on", rows.bottom(38, 12), say("replay.play_on"), play_on, tone="main")
        self._draw_transport(form, rows)
        if record.scene.rules.refereed:
            self._draw_chances(form, rows)

    def _draw_transport(self, form: Form, rows: Stack) -> None:
        actions: dict[str, Action] = {
            "first": partial(self.go_to, 0),
            "previous": partial(self.go_to, self.shown - 1),
            "pause" if self._playing else "play": self._toggle,
            "next": self.forward,
            "last": partial(self.go_to, self._last),
        }
        cells = rows.bottom(36, 4).columns(len(actions), 6)
        for (icon, action), cell in zip(actions.items(), cells, strict=True):
            button(form, "play" if icon == "pause" else icon, cell, "", action, icon=icon)
        track(form, "scrub", rows.bottom(26, 0), self.shown, Span(0, self._last, 1), self.go_to)

    def _draw_chances(self, form: Form, rows: Stack) -> None:
        say, last = self.app.say, max(1, self._last)
        title, count = rows.top(20, 0).split(-60)
        form.heading(title, say("replay.chances"))
        form.text(count, f"{self.shown} / {self._last}", 12, MUTED, align="right")
        judged = len(self.chances) > self._last
        turning = turning_move(self.chances) if judged and self.record.over else None
        if turning:
            form.text(rows.top(20, 4), say("replay.turning", n=turning), 12, AMBER)
        else:
            form.text(rows.top(20, 4), "" if judged else say("replay.judging"), 12, MUTED)
        form.layer.box(rows.rest, NIGHT, radius=8)
        plot = rows.rest.inset(8, 10)

        def scrub(point: Point) -> None:
            self.go_to(last * (point[0] - plot.x) / plot.width)

        form.add("graph", Control(rows.rest, slide=scrub))
        form.layer.line(plot_point(plot, (0, 0.5)), plot_point(plot, (1, 0.5)), 1, PANEL_LINE)
        if turning:
            band = Rect(plot_point(plot, ((turning - 1) / last, 1))[0], plot.y, 0, plot.height)
            form.layer.box(band._replace(width=plot.width / last), AMBER, 0.22)
        now = self.shown / last
        form.layer.line(plot_point(plot, (now, 0)), plot_point(plot, (now, 1)), 1, CREAM, 0.6)
        for seat in range(len(self.record.players)):
            line = [(number / last, each[seat]) for number, each in enumerate(self.chances)]
            curve(form, plot, line, PLAYERS[seat])
            if self.shown < len(line):
                seats.draw_badge(form, plot_point(plot, line[self.shown]), seat, 7)
        for share in (0, 1):
            x, y = plot_point(plot, (0, share))
            label = say("unit.percent", n=100 * share)
            form.text(Rect(x + 8, y - (0 if share else 14), 50, 14), label, 10, MUTED)
