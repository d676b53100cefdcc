"""The shipped fonts. No text depends on what the machine has installed."""

from functools import cache, lru_cache
from io import BytesIO
from typing import Literal

from PIL import Image, ImageDraw, ImageFont

from sandbox.folders import ASSETS

Style = Literal["text", "bold", "title"]

_FILES = {"text": "text.otf", "bold": "bold.otf", "title": "title.ttf"}
_PROBE_PIXELS = 24
_NO_CHARACTER = "\uffff"


@cache
def _font_bytes(style: Style) -> bytes:
    # FreeType cannot open every Windows path, so Python reads the file.
    return (ASSETS / "fonts" / _FILES[style]).read_bytes()


@lru_cache(maxsize=64)
def font(style: Style, pixels: float) -> ImageFont.FreeTypeFont:
    """The font with an em of `pixels`. "title" has Latin letters only."""
    return ImageFont.truetype(
        BytesIO(_font_bytes(style)), max(1, pixels), layout_engine=ImageFont.Layout.BASIC
    )


def covers(style: Style, text: str) -> bool:
    """Whether the font has a glyph for every character of `text`, line breaks aside."""
    return all(_has_glyph(style, character) for character in set(text) - {"\n"})


@lru_cache(maxsize=8192)
def _has_glyph(style: Style, character: str) -> bool:
    # Pillow does not expose the character map, but a missing glyph draws as the same box.
    return _print_of(style, character) != _print_of(style, _NO_CHARACTER)


@lru_cache(maxsize=8)
def _print_of(style: Style, character: str) -> tuple[float, bytes]:
    probe = font(style, _PROBE_PIXELS)
    paper = Image.new("L", (2 * _PROBE_PIXELS, 2 * _PROBE_PIXELS))
    ImageDraw.Draw(paper).text((_PROBE_PIXELS // 2, 0), character, fill=255, font=probe)
    return probe.getlength(character), paper.tobytes()
