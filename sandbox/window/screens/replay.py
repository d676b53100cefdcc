"""Looking back over a game, and at the lines that the solver would have played."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sandbox.art.animation import gif_bytes
from sandbox.art.palette import AMBER, CORAL, CREAM, MUTED, RED, Colour
from sandbox.art.picture import picture, png_bytes
from sandbox.bots.advice import with_centred_move
from sandbox.bots.analysis import Analysis, Cancel
from sandbox.bots.matches import retry_of
from sandbox.bots.review import Mistake
from sandbox.bots.search import analyse
from sandbox.files.atomic import write_bytes
from sandbox.files.language import Language
from sandbox.files.saves import new_export_path
from sandbox.game.game import Game
from sandbox.model.record import Record
from sandbox.presenters.animation import easing
from sandbox.presenters.game_views import TurnView, card_of, seat_views, turn_views
from sandbox.presenters.hints import (
    Hint,
    hint_from,
    hint_remark,
    mistake_remark,
    outlook_words,
    variation,
)
from sandbox.presenters.jobs import Latest
from sandbox.presenters.marks import ContactMarks
from sandbox.presenters.remarks import Remark, about_seat, moves_played, result, turn_remark
from sandbox.rules.geometry import pinned
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels.game import CARD_HEIGHT, MoveList, draw_card, draw_seats
from sandbox.window.panels.review import Reviewer
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.table.marks import Marker
from sandbox.window.table.playback import Playback, draw_still
from sandbox.window.table.view import TableView
from sandbox.window.widgets import (
    Action,
    Form,
    Span,
    button,
    button_row,
    card,
    choice,
    draw_mistake_mark,
    track,
)


@dataclass(frozen=True)
class BestLine:
    """Best play from a position of the game. `mistake` is what was played there, if it was one."""

    playback: Playback
    moves: MoveList
    hint: Hint
    mistake: Mistake | None


class ReplayScreen(Screen):
    """It shows the game as it was `played`, or else a `line` that branches off from it."""

    title = "replay.title"

    def __init__(self, services: Services, go: Routes, record: Record) -> None:
        self.record, self._tab = record, "graph"
        self.line: BestLine | None = None
        self._contacts = ContactMarks()
        self._hinting = Latest(services.thinker)
        self._asked = 0  # the position that the hint under way is for
        self._showing: Playback | None = None
        self._framed = record.positions
        view = TableView(
            go.layout,
            services.speaker,
            lambda: self._showing.position if self._showing else record.opening,
            lambda camera: camera.frame(*self._framed),
        )
        super().__init__(services, go, view)
        self.played = self._showing = Playback(view, Game.from_record(record))
        self._moves = _move_list(self.played)
        rules = record.scene.rules
        self.rules = rules if rules.refereed else None
        # No bot can judge a game without its house rules.
        self.reviewer = Reviewer(services, record) if self.rules and not rules.absent else None

    @property
    def playback(self) -> Playback:
        return self.line.playback if self.line else self.played

    @property
    def shown(self) -> int:
        """The turns played so far."""
        return self.playback.shown

    def close(self) -> None:
        super().close()
        self._hinting.cancel()
        if self.reviewer:
            self.reviewer.close()

    def _switch_to(self, line: BestLine | None) -> None:
        before, self.playback.playing = self.view.position, False
        self.line = line
        self._showing = self.playback
        self._framed = self.record.positions + (
            line.playback.game.record().positions if line else ()
        )
        if self.view.camera.automatic:
            self.view.frame()
        moved = before.coins != self.view.position.coins
        self.view.animation = easing(before, self.view.position) if moved else None

    def _show_line(self, number: int, analysis: Analysis) -> None:
        assert self.reviewer is not None
        playback = Playback(self.view, variation(self.record, number, analysis.line), number)
        hint = hint_from(playback.game.states[number], analysis)
        moves = _move_list(playback)
        self._switch_to(BestLine(playback, moves, hint, self.reviewer.mistakes.get(number)))

    def _show_better(self, mistake: Mistake) -> None:
        assert self.reviewer is not None
        if analysis := self.reviewer.review.analyses[mistake.index]:
            self._show_line(mistake.index, analysis)
            self.played.shown = mistake.index + 1

    def _show_mistake(self, mistake: Mistake) -> None:
        self._switch_to(None)
        self.played.go_to(mistake.index + 1)

    @property
    def _mistake(self) -> Mistake | None:
        """The turn that has just been shown, if it was one."""
        return self.reviewer.mistakes.get(self.shown - 1) if self.reviewer else None

    @property
    def _may_hint(self) -> bool:
        """A game that is still going on keeps its ban on hints."""
        record, busy = self.record, self.line or self._hinting.running
        if busy or not self.reviewer or not (record.over or record.conditions.hints):
            return False
        analysis = self.reviewer.review.analyses[self.shown]
        return analysis.move is not None if analysis else self.shown < self.played.last

    def _ask_hint(self) -> None:
        if not (self._may_hint and self.reviewer):
            return
        review, number = self.reviewer.review, self.shown

        def show(analysis: Analysis) -> None:
            if self.shown == number and not self.line:
                self._show_line(number, analysis)

        def find(cancel: Cancel) -> Analysis:
            state, known = review.states[number], review.analyses[number]
            best = known if known and known.solved else analyse(state, cancel=cancel)
            return with_centred_move(state, best, cancel)

        self.played.go_to(number)
        self._asked = number
        self._hinting.start_stoppable(find, show)

    def _retry(self, number: int) -> None:
        record, players = retry_of(self.record, self.played.game.states[number].to_move)
        self.go.play_on(record, number, seats=players)

    def _next_mistake(self) -> None:
        if self.reviewer and (mistake := self.reviewer.mistake_after(self.played.shown)):
            self._show_mistake(mistake)

    def key(self, key: str) -> bool:
        playback = self.playback
        actions: dict[str, Action] = {
            "left": playback.back,
            "right": playback.forward,
            "home": partial(playback.go_to, 0),
            "end": partial(playback.go_to, playback.last),
            "space": playback.toggle,
            "h": self._ask_hint,
            "n": self._next_mistake,
        }
        if self.line:
            actions["escape"] = partial(self._switch_to, None)
        elif mistake := self._mistake:
            actions["enter"] = partial(self._show_better, mistake)
        if key not in actions:
            return super().key(key)
        actions[key]()
        return True

    def _turn_remark(self, game: Game, shown: int) -> Remark:
        say = self.services.say
        if shown:
            return turn_remark(say, game, shown - 1)
        starts = about_seat(say, "seat.starts", self.record.players, self.record.first)
        return Remark(say("replay.opening"), starts)

    def _remark(self) -> Remark:
        say, line = self.services.say, self.line
        if line and self.shown == line.playback.first:
            remark = hint_remark(say, self.view.position, replace(line.hint, outlook=None))
            if line.playback.last > line.playback.first + 1:
                remark = replace(remark, text=say("review.step_on", move=remark.text))
            return replace(remark, headline=say("review.better_move")) if line.mistake else remark
        if self._hinting.running and self._asked == self.shown and not line:
            return Remark(say("play.hint"), say("play.hinting"))
        return self._turn_remark(self.playback.game, self.shown)

    def _export(self, suffix: str) -> None:
        """What is on show: the game, or the game as the line would have it go on."""
        services, game, position = self.services, self.playback.game, self.view.position
        record = game.record() if self.line else self.record
        captions = [self._turn_remark(game, at + 1).text for at in range(len(record.turns))]
        if record.over:
            captions.append(result(services.say, record))
        caption = self._turn_remark(game, self.shown).text

        def write(on_progress: Callable[[float], object]) -> Path:
            if suffix == ".gif":
                data = gif_bytes(record, captions=captions, on_progress=on_progress)
            else:
                data = png_bytes(picture(position, caption=caption, pinned=pinned(position)))
            write_bytes(path := new_export_path(suffix), data)
            return path

        services.export(write)

    def draw_table(self, marker: Marker, form: Form) -> None:
        line = self.line
        if self.view.animation:
            super().draw_table(marker, form)
            return
        if line and line.mistake and self.shown == line.playback.first:
            turn = self.record.turns[line.mistake.index]
            if turn.verdict.coin and turn.verdict.legal:
                mover = turn.verdict.position.coin(turn.verdict.coin)
                marker.route([(x, y) for _, x, y in turn.trail], RED)
                marker.outline(mover.centre, mover.radius, RED)
                draw_mistake_mark(form, marker.at(mover.centre))
        draw_still(marker, self.playback.game, self.shown, self._contacts, AMBER if line else None)

    def draw_over(self, form: Form, area: Rect) -> None:
        super().draw_over(form, area)
        say, line, mistake = form.say, self.line, self._mistake
        if line:
            form.layer.box(area, AMBER, stroke=4)
            playback = line.playback
            title = say("review.better_line" if line.mistake else "review.best_line")
            if step := playback.shown - playback.first:
                title = say("review.step", line=title, n=step, total=playback.last - playback.first)
            remark = Remark(title, "" if step else outlook_words(say, line.hint))
            actions: dict[str, Action] = {
                "retry": partial(self._retry, playback.first),
                "back": partial(self._switch_to, None),
            }
            _draw_banner(form, area, remark, AMBER, actions)
        elif mistake and self.reviewer:
            actions = {
                "show": partial(self._show_better, mistake),
                "retry": partial(self._retry, mistake.index),
            }
            _draw_banner(
                form, area, mistake_remark(say, self.reviewer.review, mistake), CORAL, actions
            )

    def draw_panel(self, form: Form, rows: Stack) -> None:
        say, record, game = form.say, self.record, self.playback.game
        if self.shown == self.playback.last and game.over:
            active = game.winner, say("seat.winner")
        else:
            active = game.states[self.shown].to_move, say("seat.to_move")
        seats = seat_views(say, record.players, game.states[self.shown], *active)
        draw_seats(form, rows, seats, flips=game.state.rules.allows_flips)
        draw_card(form, rows.top(CARD_HEIGHT - 16), card_of(self._remark()))
        for suffix, cell in zip(("png", "gif"), rows.bottom(32, 6).columns(2), strict=True):
            export = None if self.services.exporting else partial(self._export, f".{suffix}")
            button(form, suffix, cell, say(f"replay.{suffix}"), export)
        self._draw_hint_and_play_on(form, rows.bottom(36, 8))
        self._draw_transport(form, rows)
        if self.line:
            self.line.moves.draw(form, rows.rest, self.playback.last, self.shown)
        elif self.reviewer:
            self._draw_history(form, rows, self.reviewer)
        elif self.rules:
            self._moves.draw(form, rows.rest, self.playback.last, self.shown)

    def _draw_hint_and_play_on(self, form: Form, rect: Rect) -> None:
        say, record = form.say, self.record
        if self.rules:
            hint, rect = rect.split(100, 8)
            ask = self._ask_hint if self._may_hint else None
            button(form, "hint", hint, say("play.hint"), ask, icon="hint")
            play_on = partial(self.go.play_on, record, self.shown)
        else:
            play_on = partial(self.go.free_play, record.scene.showing(self.view.position))
        label = say("replay.play_on")
        button(form, "play_on", rect, label, None if self.line else play_on, tone="main")

    def _draw_history(self, form: Form, rows: Stack, reviewer: Reviewer) -> None:
        say, rules, turns = form.say, self.record.scene.rules, self.record.turns
        tabs = {name: say(f"replay.{name}") for name in ("graph", "moves")}
        switch, count = rows.top(28, 5).split(-56)
        choice(form, "tab", switch, tabs, self._tab, partial(setattr, self, "_tab"))
        played, total = (moves_played(rules, turns[:stop]) for stop in (self.shown, None))
        form.text(count, f"{played} / {total}", 12, MUTED, align="right")
        reviewer.draw_summary(form, rows.top(26, 6), self.shown, self._show_mistake)
        if self._tab == "graph":
            reviewer.graph.draw(form, rows.rest, self.shown, self.played.go_to)
        else:
            self._moves.draw(form, rows.rest, self.playback.last, self.shown, reviewer.mistakes)

    def _draw_transport(self, form: Form, rows: Stack) -> None:
        playback = self.playback
        actions: dict[str, Action] = {
            "first": partial(playback.go_to, 0),
            "previous": playback.back,
            "pause" if playback.playing else "play": playback.toggle,
            "next": playback.forward,
            "last": partial(playback.go_to, playback.last),
        }
        cells = rows.bottom(32, 2).columns(len(actions), 6)
        for (icon, action), cell in zip(actions.items(), cells, strict=True):
            button(form, "play" if icon == "pause" else icon, cell, "", action, icon=icon)
        span = Span(playback.first, playback.last, 1)
        track(form, "scrub", rows.bottom(24, 0), self.shown, span, playback.go_to)


def _draw_banner(
    form: Form, area: Rect, remark: Remark, colour: Colour, actions: dict[str, Action]
) -> None:
    rect = Rect.around((area.centre[0], area.y + 48), 750, 76)
    card(form, "banner", rect)
    words, buttons = rect.inset(14, 7).split(-340, 10)
    lines = Stack(words)
    form.text(lines.top(24, 0) if remark.text else words, remark.headline, 17, colour, style="bold")
    form.text(lines.rest, remark.text, 13, CREAM, wrap=True, middle=True)
    button_row(form, buttons.inset(0, 12), actions, "review.")


def _move_list(playback: Playback) -> MoveList:
    def turns(say: Language, start: int, stop: int) -> list[TurnView]:
        return turn_views(say, playback.game, start, stop)

    return MoveList(turns, playback.go_to, playback.first)
