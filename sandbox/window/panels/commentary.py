"""The referee's card, and the line that gives the rules in force."""

import math
from collections.abc import Callable
from functools import partial

from sandbox.art.coins import look_of
from sandbox.art.palette import AMBER, CREAM, INK, MUTED, RED, mix
from sandbox.model.state import GameState
from sandbox.presenters.remarks import Remark
from sandbox.presenters.rules_in_force import SEPARATOR, rules_in_force, rules_summary
from sandbox.window.layout import Rect, Stack
from sandbox.window.sheets.help import HelpSheet
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Form, plate

_MOST_HOUSE_LINES = 3  # a click on the rules shows all of a longer text
REMARK_HEIGHT = 136
_RULES_SIZE, _RULES_LINE = 11.5, 16


def draw_remark(form: Form, rect: Rect, remark: Remark) -> None:
    form.layer.box(rect, CREAM, radius=12)
    rows = Stack(rect.inset(14, 10))
    title = rows.top(36, 4)
    if remark.coin:
        picture, title = title.split(36, 9)
        form.layer.coin(picture.centre, 36, look_of(remark.coin))
    form.text(title, remark.headline, 18, mix(RED, INK, 0.2) if remark.foul else INK, style="title")
    form.text(rows.rest, remark.text, 13.5, mix(INK, CREAM, 0.12), wrap=True)


def draw_rules(form: Form, rows: Stack, state: GameState, show: Callable[[Sheet], object]) -> None:
    """The rules in force in brief, from the top of `rows`. A click has them explained."""
    lines: list[str] = []
    for brief in rules_summary(form.say, state.rules, state).split(SEPARATOR):
        if lines and form.width_of(lines[-1] + SEPARATOR + brief, _RULES_SIZE) <= rows.rest.width:
            lines[-1] += SEPARATOR + brief
        else:
            lines.append(brief)
    rect = rows.top(len(lines) * _RULES_LINE + 2, 5)
    explain = partial(show, HelpSheet(state.rules, "in_force"))
    plate(form, "rules", rect.inset(-4, 0), explain, "quiet", form.say("in_force.tip"))
    for line, cell in zip(lines, rect.grid(1, len(lines), 0), strict=True):
        form.text(cell, line, _RULES_SIZE, MUTED, align="centre")
    for rule in rules_in_force(form.say, state.rules) if state.rules.house else ():
        if rule.topic == "house":
            count = math.ceil(1.15 * form.width_of(rule.text, _RULES_SIZE) / rows.rest.width)
            place = rows.top(min(count, _MOST_HOUSE_LINES) * _RULES_LINE + 2, 5)
            form.text(place, rule.text, _RULES_SIZE, AMBER, align="centre", wrap=True)
