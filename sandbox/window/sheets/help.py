"""The rules in pictures, the options of the game in hand, and the keys."""

import sys
from functools import partial
from itertools import pairwise

from sandbox.art.illustrations import ILLUSTRATED, illustration, illustration_words
from sandbox.art.palette import AMBER, CORAL, CREAM, MINT, MUTED, PANEL_RAISED
from sandbox.art.poses import Pose
from sandbox.art.view import View
from sandbox.model.coin import Coin, Point
from sandbox.model.options import Rules
from sandbox.presenters.marks import halo, outline, pin
from sandbox.presenters.rules_in_force import rules_in_force, rules_summary
from sandbox.window.layout import Rect, Stack
from sandbox.window.marker import Marker
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Action, Form, choice, plate

_KEYS = {
    "mouse": ("drag", "click", "push", "flick", "flip", "zoom", "pan"),
    "game": ("pick", "place", "play", "turn", "hand_back", "undo", "hint", "past", "arcs"),
    "free": ("tools", "pause", "step", "slow", "again", "files"),
    "review": ("turns", "through", "best", "mistake"),
    "anywhere": ("focus", "view", "mute", "full", "help", "back"),
}
_COLUMNS = (("mouse", "free", "review"), ("game", "anywhere"))
_CONTROL = "Cmd" if sys.platform == "darwin" else "Ctrl"
_SCALE = 2.2  # layout units a mm


class HelpSheet(Sheet):
    """`rules` are those of the game on the table, if there is one."""

    title = "help.title"
    size = (1000, 680)

    def __init__(self, rules: Rules | None = None, page: str = "rules") -> None:
        self._rules, self._page = rules, page

    def draw_body(self, form: Form, rows: Stack) -> None:
        say = form.say
        gist, tabs = rows.top(44, 12).split(-330 if self._rules else -250, 24)
        form.text(gist, say("help.gist"), 14, wrap=True, middle=True)
        own = {"in_force": say("in_force.title")} if self._rules else {}
        pages = {"rules": say("help.rules"), **own, "keys": say("help.keys")}
        turn_to = partial(setattr, self, "_page")
        choice(form, "sheet.page", tabs.inset(0, 5), pages, self._page, turn_to)
        if self._rules and self._page == "in_force":
            _draw_in_force(form, rows, self._rules)
        elif self._page == "rules":
            if self._rules:
                _draw_summary(form, rows.bottom(44), self._rules, partial(turn_to, "in_force"))
            for rule, cell in zip(ILLUSTRATED, rows.rest.grid(3, 2, 16), strict=True):
                self._draw_rule(form, Stack(cell), rule)
        else:
            for groups, cell in zip(_COLUMNS, rows.rest.columns(2, 24), strict=True):
                column = Stack(cell)
                for group in groups:
                    self._draw_keys(form, column, group)

    def _draw_rule(self, form: Form, rows: Stack, rule: str) -> None:
        say, rect = form.say, rows.top(rows.rest.height - 100, 8)
        form.layer.box(rect, PANEL_RAISED, radius=10)
        view = View((0, 0), _SCALE, (round(rect.width), round(rect.height)))
        marker = Marker(form.layer, view, (rect.x, rect.y))
        coins, way = illustration(rule)
        marker.coins([Pose.of(coin) for coin in coins])
        _mark(marker, rule, coins[0], way)
        title, text = illustration_words(say, rule, self._rules or Rules())
        form.text(rows.top(24, 2), title, 16, AMBER, style="bold")
        form.text(rows.rest, text, 13.5, wrap=True)

    def _draw_keys(self, form: Form, rows: Stack, group: str) -> None:
        say = form.say
        form.text(rows.top(28, 2), say(f"keys.{group}"), 16, AMBER, style="bold")
        for name in _KEYS[group]:
            keys, _, meaning = say(f"keys.{name}").replace("Ctrl", _CONTROL).partition(" | ")
            left, right = rows.top(22, 2).split(190, 14)
            form.layer.box(left, PANEL_RAISED, radius=7)
            form.text(left.inset(8, 0), keys, 13, CREAM, style="bold", align="centre")
            form.text(right, meaning, 13.5, MUTED)
        rows.top(6, 0)


def _draw_summary(form: Form, rect: Rect, rules: Rules, explain: Action) -> None:
    plate(form, "sheet.in_force", rect, explain, "chosen")
    title, words = rect.inset(14, 2).split(110, 8)
    form.text(title, form.say("in_force.title"), 14, AMBER, style="bold")
    form.text(words, rules_summary(form.say, rules), 14, wrap=True, middle=True)


def _draw_in_force(form: Form, rows: Stack, rules: Rules) -> None:
    listed = rules_in_force(form.say, rules)
    for rule, cell in zip(listed, rows.rest.grid(1, max(6, len(listed))), strict=False):
        form.layer.box(cell, PANEL_RAISED, radius=10)
        title, words = cell.inset(18, 2).split(170, 12)
        form.text(title, rule.title, 16, AMBER, style="bold", wrap=True, middle=True)
        form.text(words, rule.text, 14.5, wrap=True, middle=True)


def _mark(marker: Marker, rule: str, mover: Coin, way: list[Point]) -> None:
    if way:
        *line, end = way
        for start, stop in pairwise(line[:-1]):
            marker.layer.line(marker.at(start), marker.at(stop), 2.6, MINT)
        marker.layer.arrow(marker.at(line[-2]), marker.at(line[-1]), 2.6, MINT)
        marker.draw([outline(end, mover.radius, MINT)])
    elif rule == "pinned":
        marker.draw([pin(mover)])
    elif rule == "trapped":
        marker.draw([halo(mover.centre, mover.radius, CORAL)])
