"""The rules in pictures, the options of the game in hand, and the keys."""

import math
import sys
from functools import partial

from sandbox.art.illustrations import SIZE, illustration_image
from sandbox.art.palette import AMBER, CREAM, MUTED, PANEL_RAISED
from sandbox.model.options import Rules
from sandbox.presenters.help import COMMON_CARDS, GameInPlay, HelpCard, gist_of, help_cards
from sandbox.presenters.rules_in_force import rules_in_force, rules_summary
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Action, Form, choice, plate, stepper

_KEYS = {
    "mouse": ("drag", "click", "push", "flick", "flip", "zoom", "pan"),
    "game": ("pick", "place", "play", "turn", "hand_back", "undo", "hint", "past", "arcs"),
    "free": ("tools", "pause", "step", "slow", "again", "files"),
    "review": ("turns", "through", "best", "mistake"),
    "anywhere": ("focus", "view", "mute", "full", "help", "back"),
}
_COLUMNS = (("mouse", "free", "review"), ("game", "anywhere"))
_CONTROL = "Cmd" if sys.platform == "darwin" else "Ctrl"
_OWN_CARDS_A_PAGE = 4


class HelpSheet(Sheet):
    """`game` is the one on the table, if there is one."""

    title = "help.title"
    size = (1000, 680)

    def __init__(self, game: GameInPlay | None = None, page: str = "rules") -> None:
        self._game, self._page, self._cards_page = game or GameInPlay(), page, 0
        self._rules = game.rules if game else None

    def draw_body(self, form: Form, rows: Stack) -> None:
        say = form.say
        gist, tabs = rows.top(44, 12).split(-330 if self._rules else -250, 24)
        form.text(gist, gist_of(say, self._game.rules), 14, wrap=True, middle=True)
        own = {"in_force": say("in_force.title")} if self._rules else {}
        pages = {"rules": say("help.rules"), **own, "keys": say("help.keys")}
        turn_to = partial(setattr, self, "_page")
        choice(form, "sheet.page", tabs.inset(0, 5), pages, self._page, turn_to)
        if self._rules and self._page == "in_force":
            _draw_in_force(form, rows, self._rules)
        elif self._page == "rules":
            self._draw_cards(form, rows, help_cards(say, self._game))
        else:
            for groups, cell in zip(_COLUMNS, rows.rest.columns(2, 24), strict=True):
                column = Stack(cell)
                for group in groups:
                    self._draw_keys(form, column, group)

    def turn_cards(self, page: int) -> None:
        self._cards_page = page

    def _draw_cards(self, form: Form, rows: Stack, cards: list[HelpCard]) -> None:
        """The first page has those of every game. This game's own follow, with more room."""
        common, own = cards[:COMMON_CARDS], cards[COMMON_CARDS:]
        pages = 1 + math.ceil(len(own) / _OWN_CARDS_A_PAGE)
        if self._rules:
            summary = rows.bottom(52 if own else 44)
            if own:
                summary, corner = summary.split(-140, 12)
                labels = {page: f"{page + 1} / {pages}" for page in range(pages)}
                corner = corner.inset(0, 8)
                stepper(form, "sheet.cards", corner, labels, self._cards_page, self.turn_cards)
            _draw_summary(form, summary, self._rules, partial(setattr, self, "_page", "in_force"))
        if self._cards_page == 0:
            for card, cell in zip(common, rows.rest.grid(3, 2, 16), strict=True):
                lines = Stack(cell)
                _draw_card(form, lines.top(cell.width * SIZE[1] / SIZE[0], 4), lines, card)
        else:
            own = own[(self._cards_page - 1) * _OWN_CARDS_A_PAGE :]
            for card, cell in zip(own, rows.rest.grid(1, _OWN_CARDS_A_PAGE), strict=False):
                picture, words = cell.split(cell.height * SIZE[0] / SIZE[1], 16)
                _draw_card(form, picture, Stack(words), card)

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


def _draw_card(form: Form, picture: Rect, lines: Stack, card: HelpCard) -> None:
    form.layer.picture(picture, Sprite(illustration_image, (card.illustration,)))
    form.text(lines.top(22, 0), card.title, 16, AMBER, style="bold")
    form.text(lines.rest, card.text, 13.5, wrap=True)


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
