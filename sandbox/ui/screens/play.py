"""A refereed game, as the window shows it."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sandbox.art import sound
from sandbox.art.motion import Pose
from sandbox.art.palette import AMBER, CREAM, MINT, MUTED, PLAYERS, RED
from sandbox.files.saves import new_game_path
from sandbox.game.game import Game
from sandbox.model.coin import Coin
from sandbox.model.move import Kind
from sandbox.model.options import FlipStyle
from sandbox.model.scene import Scene
from sandbox.rules.contacts import cluster_of
from sandbox.ui.draw.rect import Rect, Stack
from sandbox.ui.screens import commentary, seats
from sandbox.ui.screens.commentary import Remark
from sandbox.ui.screens.toss import TOSS_SECONDS, draw_toss
from sandbox.ui.screens.turn_taking import TurnTakingScreen
from sandbox.ui.sheets.new_game import NewGameSheet
from sandbox.ui.table.contacts import ContactMarks
from sandbox.ui.table.marks import Marker
from sandbox.ui.table.motion import Motion
from sandbox.ui.widgets.buttons import button, choice, switch
from sandbox.ui.widgets.cards import card, pill
from sandbox.ui.widgets.form import Action, Form

if TYPE_CHECKING:
    from sandbox.ui.app import App

_DOCK_SIGHT = 18.0  # mm: the nearest landing place shows once the coin is this close


class PlayScreen(TurnTakingScreen):
    """`scene` is what "play again" deals from. A game from a scattered purse opens with a toss."""

    def __init__(
        self, app: "App", game: Game, scene: Scene | None = None, path: Path | None = None
    ) -> None:
        super().__init__(app, game, self.paths_for(app, path))
        self._scene = scene
        self._tab = "game"
        self._contacts = ContactMarks()
        self._toss: Motion | None = None
        if scene and scene.scattered:
            toss = Motion.pause(self.position, TOSS_SECONDS, self.carry_on)
            self.motion = self._toss = replace(toss, skippable=True)
            app.speaker.play(sound.toss)
        else:
            self.carry_on()

    def paths_for(self, app: "App", path: Path | None) -> list[Path]:
        copy, app.go.record_path = app.go.record_path, None
        return [path or new_game_path(), *([copy] if copy else [])]

    @property
    def _tossing(self) -> bool:
        return self.motion is not None and self.motion is self._toss

    @property
    def _in_hand(self) -> Coin | None:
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

    def draw_under(self, marker: Marker, poses: list[Pose]) -> None:
        if self.hint and self.hint.move.at:
            marker.route(self.hint.path, AMBER)
            marker.outline(self.hint.move.at, self.position.coin(self.hint.move.coin).radius, AMBER)
        coin = self._in_hand
        if coin is None:
            self._draw_last_move(marker)
        elif self.run:
            marker.outline(coin.centre, coin.radius, CREAM, 0.6)
        elif self.picker and self.picker.lifted and (at := self.picker.move.at):
            marker.coins([Pose.of(coin.moved_to(at))], 0.55)
            marker.outline(at, coin.radius, MINT)

    def _draw_last_move(self, marker: Marker) -> None:
        turns = self.game.turns
        if turns and turns[-1].verdict.legal and turns[-1].trail and not (self.motion or self.run):
            path = [(x, y) for _, x, y in turns[-1].trail]
            marker.route(path, PLAYERS[turns[-1].player], 0.55)

    def draw_marks(self, marker: Marker, form: Form) -> None:
        position = self.position
        if self.ghost:
            return
        where = {pose.coin.id: (pose.x, pose.y) for pose in self.poses()}
        lying = {c.id: c.moved_to(where[c.id]) for c in position.coins if c.id in where}
        held = self._in_hand
        rings = dict.fromkeys(self.ringed_coins(), AMBER)
        if held:
            rings[held.id] = AMBER
        elif not rings and self.game.turns and (verdict := self.game.turns[-1].verdict).foul:
            rings |= dict.fromkeys((verdict.coin or "", *verdict.blamed), RED)
        for coin_id, colour in rings.items():
            if coin := lying.get(coin_id):
                marker.halo(coin.centre, coin.radius, colour)
        if held and held.id in lying and (self.app.settings.show_landings or self.picker):
            self._draw_landings(marker, lying[held.id])
        self._contacts.draw(marker, position, lying)

    def ringed_coins(self) -> frozenset[str]:
        if self.hint is None:
            return (
                frozenset(move.coin for move in self.game.moves) if self._must_flip else frozenset()
            )
        move = self.hint.move
        if move.kind is Kind.FLIP and self.game.state.rules.flip.style is FlipStyle.CLUSTER:
            return cluster_of(self.position, move.coin)
        return frozenset({move.coin})

    def _draw_landings(self, marker: Marker, coin: Coin) -> None:
        arcs = [arc for move in self.slides_of(coin.id) for arc in move.arcs]
        marker.landings(coin, arcs)
        places = [arc.point(arc.nearest_share(coin.centre)) for arc in arcs]
        nearest = min(places, key=partial(math.dist, coin.centre), default=None)
        if self.run and nearest and 1 < math.dist(nearest, coin.centre) < _DOCK_SIGHT:
            marker.outline(nearest, coin.radius, MINT, 0.9)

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
        say, game, held = self.app.say, self.game, self._in_hand
        if held and self.picker and self.picker.lifted:
            return Remark(say("play.place_title"), say("play.place"), held)
        if held:
            slides = self.slides_of(held.id)
            return commentary.advice(say, self.position, game.state.rules.leave, held, slides)
        if self.hint:
            return self._hint_remark()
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

    def _hint_remark(self) -> Remark:
        assert self.hint is not None
        say, hint = self.app.say, self.hint
        coin = self.position.coin(hint.move.coin)
        action = "flip" if hint.move.kind is Kind.FLIP else "turn" if hint.move.flip else "slide"
        text = say(f"play.hint_{action}", coin=say.coin(coin))
        if hint.chance is not None:
            percent = round(100 * hint.chance)
            outlook = {100: "won", 0: "lost"}.get(percent, "chance") if hint.proven else "chance"
            text += " " + say(f"play.hint_{outlook}", n=percent)
        return Remark(say("play.hint"), text, coin)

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
        self.draw_players(form, rows)
        commentary.draw_remark(form, rows.top(commentary.REMARK_HEIGHT, 10), self.remark())
        button(form, "new", rows.bottom(38), say("play.new"), self.new_game)
        self.draw_tools(form, rows)
        if self.game.state.rules.flip.style is not FlipStyle.NEVER:
            form.text(rows.bottom(20, 4), say("play.flip_tip"), 12, MUTED)
        commentary.draw_turns(form, rows.rest, say, self.game.turns)

    def draw_players(self, form: Form, rows: Stack) -> None:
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
