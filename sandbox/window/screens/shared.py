"""A game that the window hosts for friends in their browsers. Leaving it stops the server."""

import time
from functools import partial
from typing import get_args

from sandbox.art.palette import AMBER, MUTED
from sandbox.presenters.remarks import Remark, turn_remark
from sandbox.server import messages
from sandbox.server.invitation import Invitation
from sandbox.server.messages import Card, GameView, Question, SeatView
from sandbox.server.store import StoredTable
from sandbox.window.game.panel import draw_hand_back
from sandbox.window.game.shared_table import SharedTable
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels import seats
from sandbox.window.panels.commentary import REMARK_HEIGHT, draw_remark, draw_rules
from sandbox.window.panels.move_list import MoveList
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.sheets.invitation import LinkSheet
from sandbox.window.sheets.lists import ConfirmSheet
from sandbox.window.table.marks import Marker
from sandbox.window.widgets import Action, Form, Tone, button, card, pill

_POLL_SECONDS = 0.04  # the server's thread cannot wake the window


class SharedScreen(Screen):
    """With no `table_id`, the table is new."""

    title = "start.title"

    def __init__(
        self, services: Services, go: Routes, stored: StoredTable, table_id: str | None = None
    ) -> None:
        invitation = Invitation(services.say, stored, table_id)
        self.table = SharedTable(services, go.layout, invitation, stored.record)
        super().__init__(services, go, self.table.view)
        self.mouse, self.rules = self.table, stored.record.scene.rules
        self._link = LinkSheet(invitation.link, local=invitation.server.address.is_local)
        self._listed, self._list = self.table.game, MoveList(self.table.game, self._look_at)
        self._waiting, self._link_shown, self._clocks = False, False, ""

    def close(self) -> None:
        self.table.invitation.close()

    def watch_clock(self, *, covered: bool) -> bool:
        """The link shows by itself while a seat is free, and goes when the last one is taken."""
        changed, state = self.table.catch_up(), self.table.state
        self._link_shown &= covered
        waited, self._waiting = self._waiting, state is not None and state.phase == "waiting"
        if self._waiting and not (waited or covered):
            self._show_link()
        elif waited and not self._waiting and self._link_shown:
            self.go.open(None)
        left = [self._left(seat) for seat in state.seats if seat.ticking] if state else []
        shown = self._clocks
        self._clocks = "".join(seats.clock_face(self.services.say, n or 0) for n in left)
        return changed or shown != self._clocks

    @property
    def wakes_in(self) -> float:
        return 0.0 if self.table.frame.moving or self.table.holding else _POLL_SECONDS

    def _show_link(self) -> None:
        self.go.open(self._link)
        self._link_shown = True

    def _left(self, seat: SeatView) -> float | None:
        passed = (time.monotonic() - self.table.told_at) * seat.ticking
        return None if seat.clock is None else max(0.0, seat.clock - passed)

    def _look_at(self, played: int) -> None:
        self.table.past = None
        if played < len(self.table.game.turns):
            self.table.send(messages.AskPast, turn=played - 1)

    def _propose(self, question: Question) -> None:
        self.table.send(messages.Propose, question=question)

    def key(self, key: str) -> bool:
        table, key = self.table, "enter" if key == "space" else key
        if key == "escape" and table.past:
            table.past = None
        elif key in get_args(messages.Key) and table.can("move"):
            table.send(messages.PressKey, key=key)
        elif key == "escape":
            self.go.open(
                ConfirmSheet("invite.leave", self.services.say("invite.leave_ask"), self.go.home)
            )
        elif key == "h" and table.can("hint"):
            table.send(messages.AskHint)
        elif key == "b" and table.can("hand_back"):
            table.send(messages.HandTurnBack)
        elif key in ("u", "ctrl+z") and table.can("take_back"):
            self._propose("take_back")
        else:
            return self.view.key(key)
        return True

    def _ask_to_resign(self, seat: int) -> None:
        resign = partial(self.table.send, messages.Resign, seat=seat)
        self.go.open(ConfirmSheet("play.resign", self.services.say("play.resign_ask_you"), resign))

    def draw_table(self, marker: Marker, form: Form) -> None:
        self.table.draw(marker)

    def draw_panel(self, form: Form, rows: Stack) -> None:
        say, table, state = form.say, self.table, self.table.state
        link, give_up = rows.bottom(38).split(-128, 8)
        button(form, "link", link, say("invite.link"), self._show_link, icon="friend")
        if state is None:
            return
        resign = None if state.resign is None else partial(self._ask_to_resign, state.resign)
        button(form, "resign", give_up, say("play.resign"), resign)
        hint, back = rows.bottom(40).split(-128, 8)
        ask = partial(table.send, messages.AskHint) if table.can("hint") else None
        button(form, "hint", hint, say("play.hint"), ask, icon="hint", tone="main")
        undo = partial(self._propose, "take_back") if table.can("take_back") else None
        button(form, "undo", back, "", undo, icon="undo", tip=say("invite.take_back"))
        if table.can("hand_back"):
            draw_hand_back(form, rows, partial(table.send, messages.HandTurnBack))
        seats.draw_seat_lines(form, rows, [self._line(state, seat) for seat in state.seats])
        if state.rematch:
            seats.draw_score(form, rows, [seat.wins for seat in state.seats])
        draw_rules(form, rows, table.game.state, self.go.open)
        draw_remark(form, rows.top(REMARK_HEIGHT, 10), self._remark(state.card))
        if state.watchers:
            form.text(rows.bottom(18, 4), say("invite.watchers", n=state.watchers), 12, MUTED)
        if self._listed is not table.game:
            self._listed, self._list = table.game, MoveList(table.game, self._look_at)
        self._list.draw(
            form, rows.rest, table.past.turn + 1 if table.past else len(table.game.turns)
        )

    def _line(self, state: GameView, seat: SeatView) -> seats.SeatLine:
        return seats.SeatLine(
            seat.name,
            seat.note,
            seat.active,
            seat.out,
            self._left(seat),
            seat.ticking,
            state.flips,
            seat.flips,
            seat.fouls,
        )

    def _remark(self, said: Card) -> Remark:
        table = self.table
        if table.past:
            return turn_remark(self.services.say, table.game, table.past.turn)
        coins = {coin.id: coin for coin in table.game.position.coins}
        return Remark(said.headline, said.text, coins.get(said.coin or ""), said.foul)

    def draw_over(self, form: Form, area: Rect) -> None:
        super().draw_over(form, area)
        say, table, state = form.say, self.table, self.table.state
        if state is None:
            return
        if offer := state.offer:
            decline = partial(table.send, messages.Decline)
            agree = partial(self._propose, offer.question)
            actions: dict[str, Action] = (
                {"withdraw": decline} if offer.agreed else {"agree": agree, "decline": decline}
            )
            self._draw_banner(form, area, offer.text, actions)
        elif state.phase == "over":
            self._draw_banner(
                form, area, state.status, {"rematch": partial(self._propose, "rematch")}
            )
        else:
            words = say("invite.past") if table.past else state.status
            pill(form, (area.centre[0], area.y + 30), words, AMBER, 16)

    @staticmethod
    def _draw_banner(form: Form, area: Rect, text: str, actions: dict[str, Action]) -> None:
        rect = Rect.around((area.centre[0], area.y + 46), 720, 64)
        card(form, "banner", rect)
        words, buttons = rect.inset(12).split(-130 * len(actions), 8)
        form.text(words.inset(10, 0), text, 16, AMBER, style="bold", wrap=True, middle=True)
        for (name, action), cell in zip(
            actions.items(), buttons.columns(len(actions)), strict=True
        ):
            tone: Tone = "main" if name in ("agree", "rematch") else "plain"
            button(form, f"banner.{name}", cell, form.say(f"invite.{name}"), action, tone=tone)
