"""The warning before a game is opened to the network, and the link that is then shown."""

from itertools import cycle

import pyglet
import segno
from PIL import Image

from sandbox.art.palette import AMBER, CORAL, MUTED, WHITE
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Action, Form, button

_QUIET_ZONE = 4  # modules


class InviteSheet(Sheet):
    """Nothing listens until one of the actions is taken. `go_on` resumes such a game."""

    title = "invite.title"
    size = (680, 360)
    first_focus = "sheet.cancel"

    def __init__(self, choose_game: Action, go_on: Action | None) -> None:
        self._choose_game, self._go_on = choose_game, go_on

    def draw_body(self, form: Form, rows: Stack) -> None:
        say = form.say
        cancel, *middle, new = rows.bottom(42, 12).columns(3 if self._go_on else 2, 12)
        form.text(rows.top(66, 8), say("invite.how"), 15, wrap=True)
        form.text(rows.rest, say("invite.warning"), 15, AMBER, wrap=True)
        button(form, "sheet.cancel", cancel, say("sheet.cancel"), self.close)
        for place in middle:
            button(form, "sheet.go_on", place, say("invite.go_on"), self._go_on)
        button(form, "sheet.confirm", new, say("invite.confirm"), self._choose_game, tone="main")


class LinkSheet(Sheet):
    """`links` has one for each of this computer's addresses. With `local`, it opens only here."""

    title = "invite.title"
    size = (760, 430)
    first_focus = "sheet.copy"

    def __init__(self, links: list[str], *, local: bool) -> None:
        self._links, self._local = cycle(links), local
        self._several = len(links) > 1
        self._show_next()

    def _show_next(self) -> None:
        self._link, self._copied = next(self._links), False

    def _copy(self) -> None:
        for window in pyglet.app.windows:
            window.set_clipboard_text(self._link)
        self._copied = True

    def draw_body(self, form: Form, rows: Stack) -> None:
        say = form.say
        code, words = rows.rest.split(rows.rest.height, 28)
        self._draw_code(form, code)
        rows = Stack(words)
        form.text(rows.top(88, 6), say("invite.scan"), 15, wrap=True)
        page, mark, table = self._link.partition("#")
        for line in (page, mark + table):
            form.text(rows.top(24, 0), line, 14, AMBER, style="bold")
        copy = say("invite.copied" if self._copied else "invite.copy")
        button(form, "sheet.copy", rows.bottom(42, 10), copy, self._copy, tone="main")
        if self._several:
            button(form, "sheet.other", rows.bottom(36, 8), say("invite.other"), self._show_next)
        note, colour = ("invite.no_network", CORAL) if self._local else ("invite.trouble", MUTED)
        form.text(rows.rest.inset(0, 10), say(note), 13, colour, wrap=True)

    def _draw_code(self, form: Form, rect: Rect) -> None:
        side = round(rect.width * form.layer.scale)
        form.layer.crisp((rect.x, rect.y), (side, side), Sprite(_qr_image, (self._link, side)))


def _qr_image(link: str, side: int) -> Image.Image:
    """Each module is a whole number of pixels, or a camera may misread it."""
    code = segno.make_qr(link)
    modules = int(code.symbol_size(1, _QUIET_ZONE)[0])
    dark = bytes(0 if each else 255 for row in code.matrix_iter(1, _QUIET_ZONE) for each in row)
    drawn = modules * max(1, side // modules)
    grid = Image.frombytes("L", (modules, modules), dark)
    image, margin = Image.new("RGB", (side, side), WHITE), (side - drawn) // 2
    image.paste(grid.resize((drawn, drawn), Image.Resampling.NEAREST), (margin, margin))
    return image
