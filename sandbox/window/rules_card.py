"""The rules card on paper: one page that fits both A4 and US Letter. Lengths are in mm."""

from collections.abc import Sequence
from io import BytesIO

from PIL import Image, ImageDraw

from sandbox.art.fonts import Style
from sandbox.art.illustrations import SIZE, illustration_image
from sandbox.art.palette import AMBER, INK, WHITE, mix
from sandbox.files.language import Language
from sandbox.presenters.help import HelpCard
from sandbox.window import lettering
from sandbox.window.layout import Rect, Stack

_DPI = 300
_PIXELS = _DPI / 25.4  # to the mm
_PAGE = Rect(0, 0, 210, 279)
_CARD = Rect(14, 14, 182, 222)
_RULED = mix(INK, WHITE, 0.6)
_TEXT = 3.5


class RulesCard:
    """The last of `cards` is the house rule. `clipped` lists text that did not fit."""

    def __init__(self, say: Language, cards: Sequence[HelpCard]) -> None:
        self.image = Image.new("RGB", _in_pixels(_PAGE)[2:], WHITE)
        self.clipped: list[str] = []
        *usual, own = cards
        self._frame(_CARD, 5)
        rows = Stack(_CARD.inset(8, 7))
        self._text(rows.top(15, 2), say("start.title"), 10, "title", centred=True)
        self._text(rows.top(20, 2), say.sentences([say("page.setting_up"), say("help.gist")]))
        self._text(rows.bottom(10, 1), say("page.real_foul"))
        self._house_rule(rows.bottom(44, 3), own)
        for card, cell in zip(usual, rows.rest.grid(3, 2, 4), strict=True):
            lines = Stack(cell)
            self._picture(lines.top(cell.width * SIZE[1] / SIZE[0], 1.5), card)
            self._text(lines.top(5.6, 0), card.title, 3.9, "bold")
            self._text(lines.rest, card.text)

    def pdf(self) -> bytes:
        file = BytesIO()
        self.image.save(file, "PDF", resolution=_DPI, quality=92)
        return file.getvalue()

    def _house_rule(self, rect: Rect, card: HelpCard) -> None:
        ImageDraw.Draw(self.image).rounded_rectangle(
            _corners(rect), 3 * _PIXELS, outline=AMBER, width=round(0.8 * _PIXELS)
        )
        picture, words = rect.inset(4).split(62, 5)
        self._picture(Rect.around(picture.centre, 62, 62 * SIZE[1] / SIZE[0]), card)
        lines = Stack(words)
        self._text(lines.top(8, 1), card.title, 5, "bold")
        self._text(lines.rest, card.text, 4.2)

    def _picture(self, rect: Rect, card: HelpCard) -> None:
        x, y, width, height = _in_pixels(rect)
        picture = illustration_image(card.illustration, on_white=True)
        self.image.paste(picture.resize((width, height), Image.Resampling.LANCZOS), (x, y))
        self._frame(rect, 2)

    def _frame(self, rect: Rect, radius: float) -> None:
        pen = ImageDraw.Draw(self.image)
        pen.rounded_rectangle(_corners(rect), radius * _PIXELS, outline=_RULED, width=3)

    def _text(
        self,
        rect: Rect,
        text: str,
        size: float = _TEXT,
        style: Style = "text",
        *,
        centred: bool = False,
    ) -> None:
        x, y, width, height = _in_pixels(rect)
        lines, pixels, cut = lettering.fit(
            text, style, round(size * _PIXELS), (width, height), True
        )
        self.clipped += [text] * cut
        for number, line in enumerate(lines):
            letters = lettering.paint_line(line, style, pixels)
            left = x + centred * (width - letters.width) // 2
            self.image.paste(INK, (left, y + number * letters.height), letters)


def _in_pixels(rect: Rect) -> tuple[int, int, int, int]:
    x, y, width, height = (round(length * _PIXELS) for length in rect)
    return x, y, width, height


def _corners(rect: Rect) -> tuple[int, int, int, int]:
    x, y, width, height = _in_pixels(rect)
    return x, y, x + width, y + height
