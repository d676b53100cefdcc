"""The shipped fonts. Only a character that they lack is taken from a font of the system."""

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from io import BytesIO
from itertools import groupby
from typing import Any, Literal

from PIL import Image, ImageDraw, ImageFont

from sandbox.model.coin import Point
from sandbox.model.folders import ASSETS

Style = Literal["text", "bold", "title"]

_FILES = {"text": "text.otf", "bold": "bold.otf", "title": "title.ttf"}
# Pillow looks for these in the system's font folders. The first that has a character sets it.
_SYSTEM_FILES = {
    "win32": ("segoeui.ttf", "YuGothM.ttc", "malgun.ttf", "msyh.ttc", "seguisym.ttf"),
    "darwin": ("Helvetica.ttc", "AppleSDGothicNeo.ttc", "Arial Unicode.ttf", "Apple Symbols.ttf"),
    "linux": (
        "NotoSans-Regular.ttf",
        "DejaVuSans.ttf",
        "LiberationSans-Regular.ttf",
        "NotoSansCJK-Regular.ttc",
        "NotoSansCJK-VF.ttc",
        "wqy-microhei.ttc",
    ),
}


@cache
def _font_bytes(name: str) -> bytes:
    # FreeType cannot open every Windows path, so Python reads the file.
    return (ASSETS / "fonts" / _FILES[name]).read_bytes()


@cache
def _system_path(name: str) -> str | None:
    with suppress(OSError):
        return str(ImageFont.truetype(name).path)
    return None


@lru_cache(maxsize=64)
def _font(name: str, pixels: float) -> ImageFont.FreeTypeFont:
    """`name` is a style, or the path of a system's font."""
    source = BytesIO(_font_bytes(name)) if name in _FILES else name
    return ImageFont.truetype(source, max(1, pixels), layout_engine=ImageFont.Layout.BASIC)


def font(style: Style, pixels: float) -> ImageFont.FreeTypeFont:
    """The shipped font with an em of `pixels`. "title" has Latin letters only."""
    return _font(style, pixels)


def length_of(text: str, style: Style, pixels: float) -> float:
    """The width of one line, as `write` sets it."""
    return sum(face.getlength(run) for face, run in _runs(text, style, pixels))


def write(
    image: Image.Image, start: Point, text: str, style: Style, pixels: float, **ink: Any
) -> None:
    """Set one line of any script from the left end of its baseline. `ink` goes to Pillow."""
    pen, (x, y) = ImageDraw.Draw(image), start
    for face, run in _runs(text, style, pixels):
        pen.text((x, y), run, font=face, anchor="ls", **ink)
        x += face.getlength(run)


def _runs(text: str, style: Style, pixels: float) -> Iterator[tuple[ImageFont.FreeTypeFont, str]]:
    # A Mac spells é in a file's name as two characters, and the fonts have it only as one.
    whole = unicodedata.normalize("NFC", text)
    for name, run in groupby(whole, lambda character: _font_with(character, style)):
        yield _font(name, pixels), "".join(run)


@lru_cache(maxsize=8192)
def _font_with(character: str, style: Style) -> str:
    if character.isascii() or ord(character) in _characters(style):
        return style
    paths = map(_system_path, _SYSTEM_FILES.get(sys.platform, _SYSTEM_FILES["linux"]))
    return next((path for path in paths if path and ord(character) in _characters(path)), style)


def covers(style: Style, text: str) -> bool:
    """Whether the font has a glyph for every character of `text`, line breaks aside."""
    return _characters(style).issuperset(map(ord, text.replace("\n", "")))


@cache
def _characters(name: str) -> frozenset[int]:
    """The code points that a font has. `name` is a style, or the path of a system's font."""
    from fontTools.ttLib import TTFont

    path = ASSETS / "fonts" / _FILES[name] if name in _FILES else name
    with TTFont(path, fontNumber=0, lazy=True) as opened:
        return frozenset(opened.getBestCmap() or ())
