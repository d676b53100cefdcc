"""The panel of a game, and the parts of it that lessons and puzzles share."""

from functools import partial

from sandbox.art.palette import MUTED
from sandbox.files.language import Language
from sandbox.presenters.card import doing, remark
from sandbox.presenters.game import TablePhase
from sandbox.presenters.remarks import about_seat, opening_remark, result
from sandbox.window.game.controller import GameController
from sandbox.window.game.look_back import LookBack
from sandbox.window.layout import Stack
from sandbox.window.panels import seats
from sandbox.window.panels.commentary import REMARK_HEIGHT, draw_remark, draw_rules
from sandbox.window.panels.tuning import TuningPanel
from sandbox.window.routes import Routes
from sandbox.window.services import Services
from sandbox.window.sheets.lists import ConfirmSheet
from sandbox.window.table.marks import Marker
from sandbox.window.widgets import Action, Form, button, choice, switch

_ROOM_FOR_TIP = 105  # layout units: with less, the move list needs it all


def draw_tools(form: Form, rows: Stack, play: GameController, services: Services) -> None:
    say = form.say
    hint, history = rows.bottom(40).split(-128, 8)
    free = play.may_touch and play.match.may_hint and not play.hints.search.running
    ask = play.ask_hint if free else None
    button(form, "hint", hint, say("play.hint"), ask, icon="hint", tone="main")
    undo, redo = history.columns(2)
    back, forward = play.undo if play.can_undo else None, play.redo if play.match.can_redo else None
    button(form, "undo", undo, "", back, icon="undo", tip=say("play.undo"))
    button(form, "redo", redo, "", forward, icon="redo", tip=say("play.redo"))
    on, toggle = services.settings.show_landings, partial(services.toggle, "show_landings")
    switch(form, "landings", rows.bottom(26, 4), say("play.landings"), on, toggle)
    if play.match.may_hand_back and play.person_to_move:
        draw_hand_back(form, rows, play.hand_back if play.may_hand_back else None)


def draw_hand_back(form: Form, rows: Stack, hand_back: Action | None) -> None:
    label = form.say("play.hand_back_key")
    button(form, "hand_back", rows.bottom(38, 6), label, hand_back, icon="hand_back", tone="chosen")


class MatchPanel:
    title, tab = "start.title", "game"

    def __init__(self, services: Services, go: Routes, play: GameController) -> None:
        self._services, self._go, self._play = services, go, play
        self.look_back = LookBack(play)
        self._tuning = TuningPanel(services, go.open, play.view, play.resurface)

    def new_game(self) -> None:
        self._go.offer_game()

    def close(self) -> None:
        """It has no work of its own under way."""

    def draw_table(self, marker: Marker) -> bool:
        """Whether the panel shows a table of its own in place of the game's."""
        return False

    def ending(self, say: Language) -> tuple[str, dict[str, Action]]:
        match = self._play.match
        actions: dict[str, Action] = {
            "again": partial(self._go.rematch, match),
            "review": lambda: self._go.replay(match.record()),
        }
        return result(say, match.record()), actions

    def _resigner(self) -> int | None:
        """The person to move or, while a bot moves, the only person still in."""
        match = self._play.match
        people = [seat for seat in range(len(match.seats)) if match.may_resign(seat)]
        return match.to_move if match.to_move in people else people[0] if len(people) == 1 else None

    def _ask_to_resign(self, seat: int) -> None:
        match, say = self._play.match, self._services.say
        question = about_seat(say, "play.resign_ask", match.game.players, seat)

        def resign() -> None:
            if match.may_resign(seat):  # a bot may have ended the game meanwhile
                self._play.forfeit(partial(match.resign, seat))

        self._go.open(ConfirmSheet("play.resign", question, resign))

    def draw(self, form: Form, rows: Stack) -> None:
        say, play, finger = form.say, self._play, self._play.finger
        tabs = {name: say(f"tab.{name}") for name in ("game", "table")}
        choice(form, "tab", rows.top(32, 12), tabs, self.tab, partial(setattr, self, "tab"))
        said = self.look_back.remark(say) or remark(say, play)
        said = said or opening_remark(say, play.game.state.rules)
        if self.tab == "table":
            self._tuning.draw(form, rows, play.rehearse if finger.shot and play.may_touch else None)
            if finger.ghost:
                finger.draw_figures(form, rows.rest)
            else:
                draw_remark(form, rows.top(REMARK_HEIGHT - 10), said)
            return
        game = play.game
        active = (
            (game.winner, say("seat.winner")) if play.ended else (game.to_move, doing(say, play))
        )
        tossing = play.phase in (TablePhase.TOSS, TablePhase.TOSSING)
        lit = (None, "") if tossing else active
        seats.draw_seats(form, rows, game.players, play.shown_state, lit, play.match.clock)
        if play.match.is_rematch:
            seats.draw_score(form, rows, play.match.score)
        draw_rules(form, rows, play.shown_state, self._go.open)
        draw_remark(form, rows.top(REMARK_HEIGHT, 10), said)
        (new, give_up), seat = rows.bottom(38).split(-128, 8), self._resigner()
        button(form, "new", new, say("play.new"), self.new_game)
        resign = None if seat is None or tossing else partial(self._ask_to_resign, seat)
        button(form, "resign", give_up, say("play.resign"), resign)
        draw_tools(form, rows, play, self._services)
        if game.state.rules.allows_flips and rows.rest.height > _ROOM_FOR_TIP:
            form.text(rows.bottom(20, 4), say("play.flip_tip"), 12, MUTED)
        if play.phase is not TablePhase.TOSSING:  # or the list would tell how the coin will fall
            self.look_back.draw_list(form, rows.rest)
