"""A rule as a sentence on a card, with a button for each blank, and the options of one blank."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from sandbox.art.palette import AMBER, CREAM, INK, MUTED, WHITE, mix
from sandbox.presenters.composer import Blank, ComposerView, SentencePart
from sandbox.window.layout import Rect, Stack
from sandbox.window.widgets import Control, Form, button, card

HEIGHT = 288
_PAPER, _LINE, _OPTION = 108, 45, 40
_SIZES = range(24, 11, -1)
_PADDING = 12
_GAP = 6


def draw_composer(
    form: Form,
    rect: Rect,
    view: ComposerView,
    blank: str,
    open_blank: Callable[[str], object],
    choose: Callable[[str], object],
) -> None:
    """The blanks are the controls "blank.KEY", and the options "option.RULE"."""
    card(form, "composer", rect)
    rows = Stack(rect.inset(12))
    paper = rows.top(_PAPER, 8)
    form.layer.box(paper, CREAM, radius=10)
    _draw_sentence(form, paper.inset(16, 0), view.parts, blank, open_blank)
    shown = next(each for each in view.blanks if each.key == blank)
    _draw_options(form, Stack(rows.rest.inset(6, 0)), shown, choose)


def _flowed(rect: Rect, widths: Sequence[float], height: float, gap: float) -> list[list[Rect]]:
    """Rows of places of these widths, each row centred, and all of them in the middle."""
    rows: list[list[float]] = [[]]
    for width in widths:
        if rows[-1] and sum(rows[-1]) + gap * len(rows[-1]) + width > rect.width:
            rows.append([])
        rows[-1].append(width)
    top = rect.centre[1] - ((height + gap) * len(rows) - gap) / 2
    places = []
    for number, row in enumerate(rows):
        left = rect.centre[0] - (sum(row) + gap * (len(row) - 1)) / 2
        lefts = (left + sum(row[:index]) + gap * index for index in range(len(row)))
        y = top + number * (height + gap)
        places.append([Rect(x, y, width, height) for x, width in zip(lefts, row, strict=True)])
    return places


def _words(parts: Sequence[SentencePart]) -> list[list[SentencePart]]:
    """Groups that no line may break: a blank keeps the comma or the particle that follows it."""
    groups: list[list[SentencePart]] = []
    for part in parts:
        if part.blank:
            groups.append([part])
            continue
        attached, space, rest = part.text.partition(" ")
        groups[-1].append(SentencePart(attached + space, ""))
        if rest:
            groups.append([SentencePart(rest, "")])
    return groups


def _width(form: Form, part: SentencePart, size: float) -> float:
    if part.blank:
        return form.width_of(part.text, size, "bold") + 2 * _PADDING + size
    return form.width_of(part.text, size) + 2


def _draw_sentence(
    form: Form,
    rect: Rect,
    parts: Sequence[SentencePart],
    blank: str,
    open_blank: Callable[[str], object],
) -> None:
    groups = _words(parts)
    for size in _SIZES:
        widths = [sum(_width(form, part, size) for part in group) for group in groups]
        if len(lines := _flowed(rect, widths, _LINE, 2)) <= 2:
            break
    for group, rest in zip(groups, (place for line in lines for place in line), strict=True):
        for part in group:
            place, rest = rest.split(_width(form, part, size))
            if part.blank:
                action = partial(open_blank, part.blank)
                _draw_blank(form, place.inset(2, 3), part, size, action, part.blank == blank)
            else:
                form.text(place, part.text, size, INK)


def _draw_blank(
    form: Form, rect: Rect, part: SentencePart, size: float, action: Callable[[], object], on: bool
) -> None:
    hovered = form.add(f"blank.{part.blank}", Control(rect, action))
    fill = AMBER if on else mix(CREAM, AMBER, 0.3)
    form.layer.box(rect, mix(fill, WHITE, 0.2 * hovered), radius=9)
    form.layer.box(rect, mix(fill, INK, 0.3), radius=9, stroke=1)
    words, mark = rect.inset(_PADDING - 3, 0).split(2 - size)
    form.text(words, part.text, size, INK, style="bold")
    form.icon((mark.centre[0] + 3, mark.centre[1] + 1), "down", INK, 0.62 * size)


def _draw_options(form: Form, rows: Stack, blank: Blank, choose: Callable[[str], object]) -> None:
    form.text(rows.top(20, 3), blank.title, 13, AMBER, style="bold", align="centre")
    form.text(rows.bottom(22, 3), blank.note, 13, MUTED, align="centre")
    columns = 2 if len(blank.options) in (2, 4) else 3
    lines = math.ceil(len(blank.options) / columns)
    height = min(rows.rest.height, lines * (_OPTION + _GAP) - _GAP)
    cells = Rect.around(rows.rest.centre, rows.rest.width, height).grid(columns, lines, _GAP)
    for option, cell in zip(blank.options, cells, strict=False):
        name, action = f"option.{option.rule}", partial(choose, option.rule)
        button(form, name, cell, option.label, action, tone="main" if option.chosen else "plain")
