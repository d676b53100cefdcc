"""A refereed game, as the window shows it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sandbox.art import sound
from sandbox.art.palette import AMBER, MUTED, PLAYERS
from sandbox.art.poses import Pose
from sandbox.game.game import Game
from sandbox.model.coin import Coin
from sandbox.model.move import Kind
from sandbox.model.options import FlipStyle
from sandbox.model.scene import Scene
from sandbox.rules.contacts import cluster_of
from sandbox.ui.draw.rect import Rect, Stack
from sandbox.ui.screens import commentary, seats
from sandbox.ui.screens.commentary import Remark
from sandbox.ui.screens.game_marks import GameMarks
from sandbox.ui.screens.toss import TOSS_SECONDS, draw_toss
from sandbox.ui.screens.turn_taking import TurnTakingScreen
from sandbox.ui.sheets.new_game import NewGameSheet
from sandbox.ui.table.marks import Marker
from sandbox.ui.table.motion import Motion
from sandbox.ui.widgets.buttons import button, choice, switch
from sandbox.ui.widgets.cards import card, pill
from sandbox.ui.widgets.form import Action, Form

if TYPE_CHECKING:
    from sandbox.ui.app import App


class PlayScreen(TurnTakingScreen):
    """`scene` is what "play again" deals from. A game from a scattered purse opens with a toss."""

    def __init__(
        self, app: "App", game: Game, scene: Scene | None = None, path: Path | None = None
    ) -> None:
        super().__init__(app, game, path)
        self._scene = scene
        self._tab = "game"
        self._marks = GameMarks(self)
        self._toss: Motion | None = None
        if scene and scene.scattered:
            toss = Motion.pause(self.position, TOSS_SECONDS, self.carry_on)
            self.motion = self._toss = replace(toss, skippable=True)
            app.speaker.play(sound.toss)
        else:
            self.carry_on()

    @property
    def _tossing(self) -> bool:
        return self.motion is not None and self.motion is self._toss

    @property
    def in_hand(self) -> Coin | None:
        """The coin being moved, aimed or chosen by keyboard, where it lay before."""
        held = self.run.slide.mover if self.run and not self.ghost else None
        chosen = self.aim.coin.id if self.aim else self.picker.coin if self.picker else None
        coin_id = held or chosen or self.game.turned_over
        return self.position.coin(coin_id) if coin_id else None

    @property
    def _must_flip(self) -> bool:
        flips = (move.flip or move.kind is Kind.FLIP for move in self.game.moves)
        return self.may_touch and not self.game.turned_over and all(flips)

    @property
    def _doing(self) -> str:
        doing = "to_move" if self.human_to_move else "moving" if self.motion else "thinking"
        return self.app.say(f"seat.{doing}")

    def key(self, key: str) -> bool:
        if key == "a":
            self._show_landings(not self.app.settings.show_landings)
        elif key == "n":
            self.new_game()
        elif key == "enter" and self.ended and not self.motion:
            next(iter(self.ending()[1].values()))()
        else:
            return super().key(key)
        return True

    def _show_landings(self, on: bool) -> None:
        self.app.remember(show_landings=on)

    def new_game(self) -> None:
        self.app.open(NewGameSheet(self.app))

    def _play_again(self) -> None:
        game = self.game
        scene = self._scene or replace(game.scene, scattered=True)
        self.app.go.play(replace(scene, table=self.position.table), game.players)

    def draw_under(self, marker: Marker) -> None:
        self._marks.draw_under(marker)

    def draw_marks(self, marker: Marker, form: Form, poses: list[Pose]) -> None:
        self._marks.draw_over(marker, poses)

    def ringed_coins(self) -> frozenset[str]:
        if self.hint is None:
            return (
                frozenset(move.coin for move in self.game.moves) if self._must_flip else frozenset()
            )
        move = self.hint.move
        if move.kind is Kind.FLIP and self.game.state.rules.flip.style is FlipStyle.CLUSTER:
            return cluster_of(self.position, move.coin)
        return frozenset({move.coin})

    def draw_over(self, form: Form, area: Rect) -> None:
        super().draw_over(form, area)
        game = self.game
        if self._toss and self._tossing:
            coin = max(self.position.coins, key=lambda coin: coin.value)
            draw_toss(form, area, self.app.say, game.players, game.to_move, coin, self._toss.age)
        elif self.ended and not self.motion:
            self._draw_ending(form, area)
        elif self._tab == "table":
            seat = game.to_move
            whose = f"{seats.seat_name(self.app.say, game.players, seat)}  ·  {self._doing}"
            pill(form, (area.centre[0], area.bottom - 30), whose, PLAYERS[seat])

    def ending(self) -> tuple[str, dict[str, Action]]:
        """The result in words, and what may come next. Enter chooses the first."""
        game = self.game
        actions: dict[str, Action] = {
            "again": self._play_again,
            "review": lambda: self.app.go.replay(game.record()),
        }
        return seats.result(self.app.say, game.players, game.winner), actions

    def _draw_ending(self, form: Form, area: Rect) -> None:
        title, actions = self.ending()
        rect = Rect.around((area.centre[0], area.y + 46), 660, 64)
        card(form, "banner", rect)
        words, buttons = rect.inset(12).split(-330, 8)
        form.text(words.inset(10, 0), title, 26, AMBER, style="title")
        cells = buttons.columns(len(actions))
        for number, ((name, action), cell) in enumerate(zip(actions.items(), cells, strict=True)):
            label = self.app.say(f"ending.{name}")
            button(form, f"ending.{name}", cell, label, action, tone="plain" if number else "main")

    def remark(self) -> Remark:
        say, game, held = self.app.say, self.game, self.in_hand
        if held and self.picker and self.picker.lifted:
            return Remark(say("play.place_title"), say("play.place"), held)
        if held:
            slides = self.slides_of(held.id)
            return commentary.advice(say, self.position, game.state.rules.leave, held, slides)
        if self.hint:
            return commentary.hint_remark(say, self.position, self.hint, flick=self.hand.flicks)
        if self.hinting.running:
            return Remark(say("play.hint"), say("play.hinting"))
        if self.ended and not (game.turns and game.turns[-1].verdict.foul):
            return Remark(say("play.over_title"), say("play.over" if game.turns else "play.empty"))
        fouled = bool(game.turns and game.turns[-1].verdict.foul)
        if self._must_flip and not fouled:
            return Remark(say("play.must_flip_title"), say("play.must_flip"))
        if game.turns:
            return commentary.verdict_remark(say, game.states[-2].position, game.turns[-1].verdict)
        return self.opening_remark()

    def opening_remark(self) -> Remark:
        return Remark(self.app.say("play.begin_title"), self.app.say("play.begin"))

    def draw_panel(self, form: Form, rows: Stack) -> None:
        say = self.app.say
        self.draw_header(form, rows, say("start.title"))
        tabs = {name: say(f"tab.{name}") for name in ("game", "table")}
        choice(form, "tab", rows.top(32, 12), tabs, self._tab, partial(setattr, self, "_tab"))
        if self._tab == "table":
            self.tuning.draw(form, rows)
            if self.ghost:
                self.draw_shot(form, rows)
            else:
                commentary.draw_remark(form, rows.top(commentary.REMARK_HEIGHT - 10), self.remark())
            return
        self._draw_players(form, rows)
        commentary.draw_remark(form, rows.top(commentary.REMARK_HEIGHT, 10), self.remark())
        button(form, "new", rows.bottom(38), say("play.new"), self.new_game)
        self.draw_tools(form, rows)
        if self.game.state.rules.flip.style is not FlipStyle.NEVER:
            form.text(rows.bottom(20, 4), say("play.flip_tip"), 12, MUTED)
        commentary.draw_turns(form, rows.rest, say, self.game.turns)

    def _draw_players(self, form: Form, rows: Stack) -> None:
        say, game = self.app.say, self.game
        if self._tossing:
            active: tuple[int | None, str] = (None, "")
        elif self.ended:
            active = game.winner if game.over else None, say("seat.winner")
        else:
            active = game.to_move, self._doing
        seats.draw_seats(form, rows, say, game.players, game.state, active)

    def draw_tools(self, form: Form, rows: Stack) -> None:
        say = self.app.say
        hint, history = rows.bottom(40).split(-128, 8)
        ask = self.ask_hint if self.may_touch and not self.hinting.running else None
        button(form, "hint", hint, say("play.hint"), ask, icon="hint", tone="main")
        undo, redo = history.columns(2)
        back = self.undo if self.can_undo else None
        button(form, "undo", undo, "", back, icon="undo", tip=say("play.undo"))
        forward = self.redo if self.game.can_redo else None
        button(form, "redo", redo, "", forward, icon="redo", tip=say("play.redo"))
        on = self.app.settings.show_landings
        switch(form, "landings", rows.bottom(26, 4), say("play.landings"), on, self._show_landings)
