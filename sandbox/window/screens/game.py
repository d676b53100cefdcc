"""The one screen of a game, a lesson or a puzzle. It draws a presenter's views."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from sandbox.art.palette import AMBER, CORAL, CREAM, MUTED, NIGHT, PLAYERS
from sandbox.art.poses import EDGE_ON
from sandbox.model.position import Position
from sandbox.presenters.game import GamePresenter, GameSource
from sandbox.presenters.game_table import TOSS_SECONDS
from sandbox.presenters.game_views import Card, Command, CourseView, EndingView, GameView, TossView
from sandbox.window.layer import Frame
from sandbox.window.layout import Rect, Stack
from sandbox.window.marker import Marker, draw_labels
from sandbox.window.panels.game import (
    CARD_HEIGHT,
    MoveList,
    clock_face,
    draw_card,
    draw_rules,
    draw_score,
    draw_seats,
    until_clock_changes,
)
from sandbox.window.panels.shot import draw_shot
from sandbox.window.panels.tuning import TuningPanel
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.sheets.sheet import ConfirmSheet
from sandbox.window.widgets import (
    Action,
    Control,
    Form,
    Tone,
    button,
    button_row,
    card,
    choice,
    draw_badge,
    ending_banner,
    pill,
    switch,
    task_box,
)

_KEYS: dict[str, tuple[Command, ...]] = {
    "h": ("hint",),
    "b": ("hand_back",),
    "u": ("undo", "take_back"),
    "ctrl+z": ("undo", "take_back"),
    "r": ("redo",),
    "ctrl+y": ("redo",),
    "ctrl+shift+z": ("redo",),
}
_ROOM_FOR_TIP = 105  # layout units: with less, the move list needs it all
_TOSS_FLIGHT, _TOSS_FADE = 1.1, 0.25  # s
_TOSS_HALF_TURNS = 6


class GameScreen(Screen):
    """`exits` says where each of an ending's choices leads. It also has "new" for a game that is
    played here alone, or "link" for one that is shared."""

    def __init__(
        self,
        services: Services,
        go: Routes,
        game: GameSource,
        exits: Mapping[str, Action],
        title: str = "start.title",
    ) -> None:
        super().__init__(services, go, game.table)
        self.game, self._exits, self.title, self.rules = game, exits, title, game.rules
        self.real_hand = game.real_hand
        self.tunable = game if isinstance(game, GamePresenter) and game.may_resurface else None
        self._tuning = self.tunable and TuningPanel(
            services, go.open, self.view, self.tunable.resurface
        )
        self._tab, self._clock_face = "game", ""
        self._moves = MoveList(game.look_back.turns, game.look_back.go_to)
        self._seen: GameView | None = None  # in the frame that is being drawn
        self._at_rest: Position | None = game.table.position
        self._opening = game.look_back.positions[0].coins
        self._looking_back = False
        self._resigning: int | None = None  # the seat that an open sheet asks about

    def close(self) -> None:
        self.game.close()

    def watch_clock(self, *, covered: bool) -> bool:
        """A person's time runs only while they can see the table."""
        if changed := self.game.tick(paused=covered):
            self.play_sounds()
        self._close_stale_question(covered=covered)
        self._follow_with_camera()
        shown, left = self._clock_face, self.game.time_left
        self._clock_face = "" if left is None else clock_face(self.services.say, left)
        return changed or shown != self._clock_face

    @property
    def wakes_in(self) -> float | None:
        left = self.game.time_left
        return None if left is None else until_clock_changes(left)

    def _follow_with_camera(self) -> None:
        """Keep the coins in sight as they come to rest, and every position while looking back."""
        table, look_back, camera = self.game.table, self.game.look_back, self.view.camera
        looked, self._looking_back = self._looking_back, look_back.shown is not None
        if self._looking_back and not looked and camera.automatic:
            camera.frame(*look_back.positions)
        elif looked and not self._looking_back and camera.automatic:
            self.view.frame()
        was, self._at_rest = self._at_rest, None if table.moving else table.position
        if self._at_rest and (was is None or was.coins != self._at_rest.coins):
            opening, self._opening = self._opening, look_back.positions[0].coins
            seen = self.game.view(self.services.say)
            camera.keep_in_sight(self._at_rest)
            if opening != self._opening or (seen and seen.phase == "over" and camera.automatic):
                self.view.frame()

    def _allowed(self, seen: GameView, command: Command) -> Action | None:
        return self.game.commands[command] if command in seen.can else None

    def key(self, key: str) -> bool:
        if self.view.key(key):
            return True
        if not (key == "home" and self.game.table.moving) and self.game.look_back.press_key(key):
            return True
        # Escape must work even when a plug-in's failure leaves the game with no view.
        seen = self.game.view(self.services.say) if key in _KEYS or key == "enter" else None
        if seen and key == "h" and not seen.hints:
            self.services.tell("play.no_hints")
        elif seen and key in _KEYS:
            for action in filter(None, (self._allowed(seen, each) for each in _KEYS[key])):
                action()
        elif key == "a" and "new" in self._exits:
            self.services.toggle("show_landings")
        elif key == "n" and "new" in self._exits:
            self._exits["new"]()
        elif seen and seen.ending:
            self._exits[seen.ending.choices[0]]()
        else:
            return self.game.press_key(key) or self._leave_by(key)
        return True

    def _leave_by(self, key: str) -> bool:
        return super().key(key)

    def _ask_to_resign(self, seat: int, question: str) -> None:
        self.go.open(ConfirmSheet("play.resign", question, partial(self.game.resign, seat)))
        self._resigning = seat

    def _close_stale_question(self, *, covered: bool) -> None:
        """The game may end, or the player be put out, while they are asked whether to resign."""
        if not covered:
            self._resigning = None
        if self._resigning is None or (seen := self.game.view(self.services.say)) is None:
            return
        if seen.phase == "over" or seen.seats[self._resigning].out:
            self.go.open(None)

    def draw(self, frame: Frame, form: Form) -> None:
        self._seen = self.game.view(form.say)
        super().draw(frame, form)

    def draw_panel(self, form: Form, rows: Stack) -> None:
        if (seen := self._seen) is None:
            return
        past = self.game.look_back.view(form.say)
        said = past.card if past else seen.card
        if self._tuning:
            tabs = {name: form.say(f"tab.{name}") for name in ("game", "table")}
            choice(form, "tab", rows.top(32, 12), tabs, self._tab, partial(setattr, self, "_tab"))
        if self._tuning and self.tunable and self._tab == "table":
            self._tuning.draw(form, rows, self._allowed(seen, "rehearse"))
            if shot := self.tunable.rehearsal(form.say):
                draw_shot(form, rows.rest, shot)
            else:
                draw_card(form, rows.top(CARD_HEIGHT - 10), said)
            return
        if seen.course:
            self._draw_course(form, rows, seen.course, said)
        else:
            self._draw_players(form, rows, seen, said)
        self._draw_tools(form, rows, seen)
        if seen.watchers:
            form.text(rows.bottom(18, 4), form.say("invite.watchers", n=seen.watchers), 12, MUTED)
        if not (seen.flicking or seen.course) and rows.rest.height > _ROOM_FOR_TIP:
            form.text(rows.bottom(18, 4), form.say("swipe.in_sliding_game"), 12, MUTED)
        shown = self.game.look_back.shown
        self._moves.draw(form, rows.rest, seen.turns, seen.turns if shown is None else shown)

    def _draw_players(self, form: Form, rows: Stack, seen: GameView, said: Card) -> None:
        say, exits = form.say, self._exits
        draw_seats(form, rows, seen.seats, flips=seen.flips, over=seen.phase == "over")
        if seen.rematch:
            draw_score(form, rows, [seat.wins for seat in seen.seats])
        explain = partial(self.open_help, "in_force")
        draw_rules(form, rows, seen.summary, seen.rules, explain)
        draw_card(form, rows.top(CARD_HEIGHT, 10), said)
        first, give_up = rows.bottom(38).split(-128, 8)
        if "link" in exits:
            button(form, "link", first, say("invite.link"), exits["link"], icon="friend")
        else:
            button(form, "new", first, say("play.new"), exits["new"])
        seat = seen.resign
        resign = None if seat is None else partial(self._ask_to_resign, seat, seen.resign_question)
        button(form, "resign", give_up, say("play.resign"), resign)

    def _draw_course(self, form: Form, rows: Stack, course: CourseView, said: Card) -> None:
        heading = rows.top(32, 4)
        form.text(heading.split(-50)[0], course.title, 21, CREAM, style="bold")
        if course.place:
            form.text(heading, course.place, 12, MUTED, align="right")
        form.text(rows.top(146, 4), course.text, 15, CREAM if course.lesson else MUTED, wrap=True)
        task_box(form, rows.top(96, 10), course.task)
        if said.headline:
            draw_card(form, rows.top(CARD_HEIGHT, 10), said)
        for name, cell in zip(("retry", "list"), rows.bottom(38).columns(2), strict=True):
            button(form, name, cell, form.say(f"ending.{name}"), self._exits[name])

    def _draw_tools(self, form: Form, rows: Stack, seen: GameView) -> None:
        say, services, allowed = form.say, self.services, partial(self._allowed, seen)
        hint, history = rows.bottom(40).split(-128, 8)
        if seen.flips:
            rect, label = rows.bottom(32, 6), say("play.flip_key")
            button(form, "flip", rect, label, allowed("flip"), icon="flip")
        button(form, "hint", hint, say("play.hint"), allowed("hint"), icon="hint", tone="main")
        if "take_back" in self.game.commands:
            tip = say("invite.take_back")
            button(form, "undo", history, "", allowed("take_back"), icon="undo", tip=tip)
        else:
            undo, redo = history.columns(2)
            button(form, "undo", undo, "", allowed("undo"), icon="undo", tip=say("play.undo"))
            button(form, "redo", redo, "", allowed("redo"), icon="redo", tip=say("play.redo"))
            on, toggle = services.settings.show_landings, partial(services.toggle, "show_landings")
            switch(form, "landings", rows.bottom(26, 4), say("play.landings"), on, toggle)
        if hand_back := allowed("hand_back"):
            rect, label = rows.bottom(38, 6), say("play.hand_back_key")
            button(form, "hand_back", rect, label, hand_back, icon="hand_back", tone="chosen")

    def draw_table(self, marker: Marker, form: Form) -> None:
        marker.frame(self.game.frame(landings=self.services.settings.show_landings))
        if self.game.look_back.shown is None:
            draw_labels(marker, form, self.game.table.labels(form.say))

    def draw_over(self, form: Form, area: Rect) -> None:
        seen, past = self._seen, self.game.look_back.view(form.say)
        if past:
            self._draw_past(form, area, past.title)
        super().draw_over(form, area)
        if past or seen is None:
            return
        top, shared = (area.centre[0], area.y + 30), "link" in self._exits
        if seen.own_card:
            _draw_own_card(form, area, seen.own_card)
        if seen.toss:
            _draw_toss(form, area, seen.toss)
        elif seen.ending:
            self._draw_ending(form, area, seen.ending)
        elif seen.offer or "rematch" in seen.can:
            self._draw_question(form, area, seen)
        elif seen.warning or shared:
            pill(form, top, seen.warning or seen.notice or seen.status, AMBER, 16)
        elif self._tab == "table":
            _draw_whose_turn(form, area, seen)

    def _draw_past(self, form: Form, area: Rect, title: str) -> None:
        """It covers the table, so that a click there returns to the game and moves no coin."""
        close = self.game.look_back.close
        form.add("past", Control(area, close, scroll=self.view.camera.zoom, takes_keys=False))
        form.layer.box(area, AMBER, stroke=4)
        rect = Rect.around((area.centre[0], area.y + 42), 600, 56)
        card(form, "banner", rect)
        words, back = rect.inset(10).split(-210, 8)
        form.text(words.inset(10, 0), title, 17, AMBER, style="bold")
        button(form, "past.back", back, form.say("past.back"), close, tone="main")

    def _draw_ending(self, form: Form, area: Rect, ending: EndingView) -> None:
        room, buttons = ending_banner(form, area)
        size = min(26, 26 * room.width / form.width_of(ending.title, 26, "title"))
        form.text(room, ending.title, max(15, size), AMBER, style="title")
        button_row(form, buttons, {name: self._exits[name] for name in ending.choices}, "ending.")

    def _draw_question(self, form: Form, area: Rect, seen: GameView) -> None:
        """An open offer or, at the end of a shared game, the result and a rematch."""
        offer = seen.offer
        answers: dict[str, Command] = {"rematch": "rematch"}
        if offer and offer.agreed:
            answers = {"withdraw": "decline"}
        elif offer:
            answers = {"agree": "agree", "decline": "decline"}
        rect = Rect.around((area.centre[0], area.y + 46), 720, 64)
        card(form, "banner", rect)
        words, buttons = rect.inset(12).split(-130 * len(answers), 8)
        text = offer.text if offer else seen.status
        form.text(words.inset(10, 0), text, 16, AMBER, style="bold", wrap=True, middle=True)
        for (name, command), cell in zip(
            answers.items(), buttons.columns(len(answers)), strict=True
        ):
            tone: Tone = "plain" if command == "decline" else "main"
            label, action = form.say(f"invite.{name}"), self.game.commands[command]
            button(form, f"banner.{name}", cell, label, action, tone=tone)


def _draw_own_card(form: Form, area: Rect, own: Card) -> None:
    """It takes no clicks, since the player may need the table under it."""
    rect, words = Rect(area.x + 14, area.bottom - 56, 560, 42), f"{own.headline}  ·  {own.text}"
    rect = rect._replace(width=min(rect.width, form.width_of(words, 13) + 30))
    form.layer.box(rect, NIGHT, 0.86, radius=12)
    form.text(rect.inset(12, 2), words, 13, CORAL if own.foul else CREAM, wrap=True, middle=True)


def _draw_whose_turn(form: Form, area: Rect, seen: GameView) -> None:
    """For when the panel shows something other than the seats."""
    for number, seat in enumerate(seen.seats):
        if seat.active:
            clock = [] if seat.clock is None else [clock_face(form.say, seat.clock)]
            words = "  ·  ".join([seat.name, seat.note, *clock])
            pill(form, (area.centre[0], area.bottom - 30), words, PLAYERS[number])


def _draw_toss(form: Form, area: Rect, toss: TossView) -> None:
    share = min(1.0, toss.age / _TOSS_FLIGHT)
    alpha = min(1.0, (TOSS_SECONDS - toss.age) / _TOSS_FADE)
    width = math.cos(math.pi * _TOSS_HALF_TURNS * (1 - share) ** 1.5)
    look = toss.look if width >= 0 else replace(toss.look, face=toss.look.face.opposite)
    lift = 4 * share * (1 - share)
    x, y = area.centre
    form.layer.box(area, NIGHT, 0.72 * alpha)
    form.layer.coin(
        (x, y - 30 - 60 * lift), 120 + 50 * lift, look, 0, max(EDGE_ON, abs(width)), alpha
    )
    if share < 1:
        pill(form, (x, y + 72), toss.in_the_air, size=15)
    else:
        pill(form, (x, y + 72), toss.landed, size=20)
        draw_badge(form, (x, y + 118), toss.first, 14)
