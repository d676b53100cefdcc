"""The parts of a panel that show a game: its seats, its rules, the card and the move list."""

import math
from collections.abc import Callable, Container, Sequence
from functools import partial

from sandbox.art.coins import CoinLook
from sandbox.art.palette import (
    AMBER,
    CORAL,
    CREAM,
    INK,
    MUTED,
    NIGHT,
    PANEL,
    PANEL_LINE,
    PANEL_RAISED,
    PLAYERS,
    RED,
    mix,
)
from sandbox.files.language import Language
from sandbox.model.coin import Point
from sandbox.model.currency import value_label
from sandbox.presenters.game_views import Card, RuleView, SeatView, TurnView
from sandbox.presenters.rules_in_force import SEPARATOR
from sandbox.window.layout import Rect, Stack
from sandbox.window.widgets import Action, Control, Form, draw_badge, draw_mistake_mark, plate

_MOST_HOUSE_LINES = 3  # a click on the rules shows all of a longer text
CARD_HEIGHT = 136
_RULES_SIZE, _RULES_LINE = 11.5, 16
_HURRY = 10  # s: with less, a clock turns red and shows tenths
_LEAST_NOTE = 10  # a seat's note is left out if it does not fit at this size
_ROW = 27
_BAR = 10  # layout units beside the rows, for the scroll bar
_LEAST_THUMB = 18


def draw_seats(
    form: Form, rows: Stack, seats: Sequence[SeatView], *, flips: bool, over: bool = False
) -> None:
    """With `flips`, each seat shows its tokens. Once the game is `over`, no clock is lit."""
    count = len(seats)
    height = 46 if count == 2 else 34 if count <= 4 else 27
    for seat, view in enumerate(seats):
        name, note, lit, out, left = view.name, view.note, view.active, view.out, view.clock
        rect, colour = rows.top(height, 5), CREAM if lit else MUTED
        form.layer.box(rect, mix(PANEL, PLAYERS[seat], 0.16) if lit else PANEL_RAISED, radius=10)
        if lit:
            form.layer.box(rect, PLAYERS[seat], radius=10, stroke=1.4)
        badge, words = rect.inset(8, 0).split(26, 4)
        draw_badge(form, badge.centre, seat, 10 if count <= 4 else 9)
        if left is not None:
            words, dial = words.split(-66 if count == 2 else -52, 6)
            _draw_clock(form, dial.inset(0, height / 6), left, lit=lit and not over)
        if flips:
            words, purse = words.split(-38, 8)
            _draw_tokens(form, purse, view.flips)
        fouls = 0 if out else view.fouls
        if count > 2 and left is not None and not out:
            note = ""  # the lit clock says it, and the name needs the room
        if count == 2 and (note or fouls):
            stacked = Stack(words.inset(0, 4))
            form.text(stacked.top(22, 0), name, 15, colour, style="bold")
            noted = _draw_fouls(form, stacked.rest, fouls)
            if form.width_of(note, _LEAST_NOTE) <= noted.width:
                form.text(noted, note, 12, colour)
        else:
            words = _draw_fouls(form, words, fouls)
            named, noted = words.split(words.width * 0.54)
            if note and form.width_of(note, _LEAST_NOTE) <= noted.width:
                form.text(noted, note, 11.5, colour, align="right")
                words = named
            form.text(words, name, 15 if count == 2 else 13, colour, style="bold")
    rows.top(6, 0)


def draw_score(form: Form, rows: Stack, score: Sequence[int]) -> None:
    place = rows.top(18, 8).inset(8, 0)
    form.heading(place, form.say("seat.score"))
    form.text(place, " – ".join(map(str, score)), 15, style="bold", align="right")


def clock_face(say: Language, left: float) -> str:
    """Rounded up, so that a clock shows zero only when the time is up."""
    if left < _HURRY - 0.1:
        return say.number(math.ceil(left * 10) / 10, 1)
    minutes, seconds = divmod(math.ceil(left), 60)
    return f"{minutes}:{seconds:02}"


def until_clock_changes(left: float) -> float:
    step = 0.1 if left <= _HURRY else 1.0
    return left % step or step


def _draw_clock(form: Form, rect: Rect, left: float, *, lit: bool) -> None:
    colour = CORAL if left <= _HURRY else CREAM if lit else MUTED
    form.layer.box(rect, colour if lit else NIGHT, radius=6)
    face, size = clock_face(form.say, left), 0.6 * rect.height
    form.text(rect, face, size, INK if lit else colour, style="bold", align="centre")


def _draw_fouls(form: Form, rect: Rect, fouls: int) -> Rect:
    """At the right of `rect`, if there are any. It returns the room that is left."""
    if not fouls:
        return rect
    rest, tally = rect.split(-26, 4)
    icon, number = tally.split(14, 1)
    form.icon(icon.centre, "close", CORAL, 16)
    form.text(number, str(fouls), 14, CORAL, style="bold")
    return rest


def _draw_tokens(form: Form, rect: Rect, tokens: int | None) -> None:
    icon, number = rect.split(18, 3)
    colour = MUTED if tokens == 0 else CREAM
    form.icon(icon.centre, "flip", colour, 16)
    if tokens is None:
        form.icon(number.centre, "endless", colour, 16)
    else:
        form.text(number, str(tokens), 14, colour, style="bold")


def draw_card(form: Form, rect: Rect, card: Card) -> None:
    form.layer.box(rect, CREAM, radius=12)
    rows = Stack(rect.inset(14, 10))
    title = rows.top(36, 4)
    if card.look:
        picture, title = title.split(36, 9)
        form.layer.coin(picture.centre, 36, card.look)
    form.text(title, card.headline, 18, mix(RED, INK, 0.2) if card.foul else INK, style="title")
    form.text(rows.rest, card.text, 13.5, mix(INK, CREAM, 0.12), wrap=True)


def draw_rules(
    form: Form, rows: Stack, summary: str, rules: Sequence[RuleView], explain: Action
) -> None:
    """The rules in force in brief, from the top of `rows`. A click has them explained."""
    lines: list[str] = []
    for brief in summary.split(SEPARATOR):
        if lines and form.width_of(lines[-1] + SEPARATOR + brief, _RULES_SIZE) <= rows.rest.width:
            lines[-1] += SEPARATOR + brief
        else:
            lines.append(brief)
    rect = rows.top(len(lines) * _RULES_LINE + 2, 5)
    plate(form, "rules", rect.inset(-4, 0), explain, "quiet", form.say("in_force.tip"))
    for line, cell in zip(lines, rect.grid(1, len(lines), 0), strict=True):
        form.text(cell, line, _RULES_SIZE, MUTED, align="centre")
    for rule in rules:
        if rule.house:
            count = math.ceil(1.15 * form.width_of(rule.text, _RULES_SIZE) / rows.rest.width)
            place = rows.top(min(count, _MOST_HOUSE_LINES) * _RULES_LINE + 2, 5)
            form.text(place, rule.text, _RULES_SIZE, AMBER, align="centre", wrap=True)


class MoveList:
    """It scrolls. `turns` words those from one index to another, and `go_to` takes a count of
    turns played.

    The row of turn N, from 1, is the control "turn.N". The list leaves out the first `start` turns.
    """

    def __init__(
        self,
        turns: Callable[[Language, int, int], list[TurnView]],
        go_to: Callable[[int], object],
        start: int = 0,
    ) -> None:
        self._turns, self._go_to, self._start = turns, go_to, start
        self._top = 0.0  # a touchpad scrolls by parts of a row
        self._followed: tuple[int, int] | None = None

    def draw(
        self, form: Form, rect: Rect, total: int, shown: int, mistakes: Container[int] = ()
    ) -> None:
        """Of `total` turns, `shown` is lit, and is scrolled into sight whenever it changes.

        `mistakes` holds the index of each turn that gave a win away.
        """
        start, shown = self._start, shown - self._start
        total, room = total - start, max(1, int(rect.height // _ROW))
        hidden = max(0, total - room)
        if self._followed != (shown, room):
            self._followed, self._top = (shown, room), min(shown - 1, max(shown - room, self._top))
        self._top = max(0, min(hidden, self._top))
        first, rect = round(self._top), rect._replace(height=room * _ROW)
        form.add("turns", Control(rect, scroll=self._scroll))
        if hidden:
            rect, bar = rect.split(-_BAR)
            self._draw_bar(form, bar, first / hidden, room / total, hidden)
        rows = Stack(rect)
        listed_turns = self._turns(form.say, start + first, start + min(total, first + room))
        for played, listed in enumerate(listed_turns, start + first + 1):
            row = rows.top(_ROW, 0)
            lit = played == start + shown
            control = Control(row, partial(self._go_to, played), takes_keys=False)
            if form.add(f"turn.{played}", control) or lit:
                form.layer.box(row, PANEL_RAISED, radius=7)
            if lit and shown < total:
                form.layer.box(row, AMBER, radius=7, stroke=1)
            _draw_row(form, row, listed, played - 1 in mistakes)

    def _scroll(self, notches: float) -> None:
        self._top -= notches

    def _draw_bar(self, form: Form, bar: Rect, along: float, share: float, hidden: int) -> None:
        length = min(bar.height - 1, max(_LEAST_THUMB, share * bar.height))
        travel = bar.height - length

        def slide(point: Point) -> None:
            self._top = hidden * (point[1] - bar.y - length / 2) / travel

        hovered = form.add("turns.bar", Control(bar, slide=slide))
        groove = bar.split(-5)[1]
        form.layer.box(groove, PANEL_LINE, 0.5, radius=2.5)
        thumb = groove._replace(y=bar.y + along * travel, height=length)
        form.layer.box(thumb, CREAM if hovered else MUTED, radius=2.5)


def _draw_row(form: Form, row: Rect, listed: TurnView, mistake: bool) -> None:
    card = listed.card
    number, rest = row.split(-4)[0].split(24, 4)
    form.text(number, str(listed.number or ""), 11.5, MUTED, align="right")
    badge, rest = rest.split(16, 5)
    draw_badge(form, badge.centre, listed.seat, 7.5)
    mover, rest = rest.split(53)
    if card.look:
        _draw_chip(form, mover, card.look)
    if listed.target:
        arrow, rest = rest.split(17)
        form.text(arrow, "→", 12, MUTED)
        target, rest = rest.split(53)
        _draw_chip(form, target, listed.target)
    words = card.headline
    if listed.target and listed.flip and form.width_of(words, 11) > rest.width:
        words = form.say("kind.flip")  # the arrow shows that it slid too
    if mistake:
        rest, mark = rest.split(-16, 4)
        draw_mistake_mark(form, mark.centre)
    colour = CORAL if card.foul or mistake else MUTED
    if listed.turned:
        _draw_turned(form, rest, listed.turned)
    elif not mistake or form.width_of(words, 11) <= rest.width:
        form.text(rest, words, 11.5, colour, align="right")


def _draw_turned(form: Form, rect: Rect, turned: Sequence[CoinLook]) -> None:
    """The flip sign, and the coin that turned over by itself, or how many did."""
    look = turned[0]
    words = value_label(look.currency, look.value) if len(turned) == 1 else f"×{len(turned)}"
    rest, label = rect.split(-min(form.width_of(words, 11.5), rect.width - 18), 3)
    form.text(label, words, 11.5, AMBER, align="right")
    if len(turned) == 1 and rest.width >= 33:
        rest, picture = rest.split(-17, 1)
        form.layer.coin(picture.centre, 17, look)
    form.icon(rest.split(-15)[1].centre, "flip", AMBER, 14)


def _draw_chip(form: Form, rect: Rect, look: CoinLook) -> None:
    picture, label = rect.split(19, 4)
    form.layer.coin(picture.centre, 19, look)
    form.text(label, value_label(look.currency, look.value), 12.5)
