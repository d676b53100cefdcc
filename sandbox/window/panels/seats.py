"""The players as the panels show them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sandbox.art.palette import CORAL, CREAM, INK, MUTED, NIGHT, PANEL, PANEL_RAISED, PLAYERS, mix
from sandbox.files.language import Language
from sandbox.game.clock import Clock
from sandbox.model.record import LEVELS
from sandbox.model.state import GameState
from sandbox.presenters.remarks import seat_name
from sandbox.window.layout import Rect, Stack
from sandbox.window.widgets import Form, draw_badge

_HURRY = 10  # s: with less, a clock turns red and shows tenths
_LEAST_NOTE = 10  # a seat's note is left out if it does not fit at this size


class SeatLine(NamedTuple):
    """`left` is the clock's seconds. `tokens` shows only with `flips`, and None is unlimited.

    `fouls` counts those in a row.
    """

    name: str
    note: str
    lit: bool
    out: bool
    left: float | None
    ticking: bool
    flips: bool
    tokens: int | None
    fouls: int


def draw_seats(
    form: Form,
    rows: Stack,
    players: Sequence[str],
    state: GameState,
    active: tuple[int | None, str],
    clock: Clock | None = None,
) -> None:
    """`active` is the seat to light up and what to say of it."""
    say, lines = form.say, []
    for seat, player in enumerate(players):
        lit, out, tokens = seat == active[0], seat in state.out, state.tokens(seat)
        note = say(f"level.{player}") if player in LEVELS else ""
        note = say("seat.out") if out else active[1] if lit else note
        left, ticking = (
            (clock.left(seat), lit and clock.to_move == seat) if clock else (None, False)
        )
        name, flips = seat_name(say, players, seat), tokens != 0 or bool(state.flips[seat])
        lines.append(
            SeatLine(name, note, lit, out, left, ticking, flips, tokens, state.fouls[seat])
        )
    draw_seat_lines(form, rows, lines)


def draw_seat_lines(form: Form, rows: Stack, lines: Sequence[SeatLine]) -> None:
    count = len(lines)
    height = 46 if count == 2 else 34 if count <= 4 else 27
    for seat, (name, note, lit, out, left, ticking, flips, tokens, fouls) in enumerate(lines):
        rect, colour = rows.top(height, 5), CREAM if lit else MUTED
        form.layer.box(rect, mix(PANEL, PLAYERS[seat], 0.16) if lit else PANEL_RAISED, radius=10)
        if lit:
            form.layer.box(rect, PLAYERS[seat], radius=10, stroke=1.4)
        badge, words = rect.inset(8, 0).split(26, 4)
        draw_badge(form, badge.centre, seat, 10 if count <= 4 else 9)
        if left is not None:
            words, dial = words.split(-66 if count == 2 else -52, 6)
            _draw_clock(form, dial.inset(0, height / 6), left, lit=ticking)
        if flips:
            words, purse = words.split(-38, 8)
            _draw_tokens(form, purse, tokens)
        fouls = 0 if out else fouls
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
