"""Measuring, wrapping and painting text. Sizes here are in pixels."""

import math
import re
from functools import lru_cache

from PIL import Image

from sandbox.art.fonts import Style, covers, length_of, write

LINE_HEIGHT = 1.4  # in ems
MARGIN = 2  # pixels each side of a line, for glyphs that overhang
_BASELINE = 1.06  # ems from the top of a line
_ELLIPSIS = "…"
_LONGEST = 600  # characters: no place holds more, and a user's name may be any length

# Japanese has no spaces: it may break between any two characters, except before closing marks
# and small kana, after opening marks, or inside a katakana word.
_CLOSING = "、。，．）」』！？：・ーぁぃぅぇぉっゃゅょ…"
_UNIT_SPACE = r"(?<=\d) (?=mm)"  # a length stays with its unit
_WORD = re.compile(
    rf"[（「『]*(?:[ァ-ヺー]{{1,12}}|[\u3000-\u9fff\uff00-\uffef]"
    rf"|(?:[^ \u3000-\u9fff\uff00-\uffef]|{_UNIT_SPACE})+)"
    rf"[{_CLOSING}]* *| +"
)


@lru_cache(maxsize=1024)
def _usable(style: Style, text: str) -> Style:
    return "bold" if style == "title" and not covers(style, text) else style


@lru_cache(maxsize=8192)
def width_of(text: str, style: Style, pixels: int) -> int:
    return math.ceil(length_of(text, _usable(style, text), pixels))


def line_size(text: str, style: Style, pixels: int) -> tuple[int, int]:
    return width_of(text, style, pixels) + 2 * MARGIN, math.ceil(LINE_HEIGHT * pixels)


def paint_line(text: str, style: Style, pixels: int) -> Image.Image:
    """White text on nothing, to be tinted."""
    mask = Image.new("L", line_size(text, style, pixels))
    write(mask, (MARGIN, round(_BASELINE * pixels)), text, _usable(style, text), pixels, fill=255)
    image = Image.new("RGBA", mask.size, "white")
    image.putalpha(mask)
    return image


@lru_cache(maxsize=2048)
def fit(
    text: str, style: Style, pixels: int, room: tuple[int, int], wrap: bool
) -> tuple[tuple[str, ...], int, bool]:
    """The lines, their size, and whether text was cut. Text shrinks a little before it is cut."""
    width, height = room
    text = "".join(c if c >= " " else " " for c in text[:_LONGEST])
    for size in range(pixels, math.ceil(0.82 * pixels) - 1, -1):
        lines = _wrapped(text, style, size, width) if wrap else [text]
        most = max(1, int(height / (LINE_HEIGHT * size) + 0.2))
        if len(lines) <= most and all(width_of(line, style, size) <= width for line in lines):
            return tuple(lines), size, False
    lines = [*lines[: most - 1], " ".join(lines[most - 1 :])]
    return tuple(_shortened(line, style, size, width) for line in lines), size, True


def _wrapped(text: str, style: Style, pixels: int, width: int) -> list[str]:
    lines = [""]
    for word in _WORD.findall(text):
        # A word too long for any line, such as a path, breaks where it must.
        for piece in [word] if width_of(word.rstrip(), style, pixels) <= width else word:
            if lines[-1] and width_of((lines[-1] + piece).rstrip(), style, pixels) > width:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]


def _shortened(line: str, style: Style, pixels: int, width: int) -> str:
    if width_of(line, style, pixels) <= width:
        return line
    line = line[: len(line) * width // width_of(line, style, pixels) + 4]
    while line and width_of(line + _ELLIPSIS, style, pixels) > width:
        line = line[:-1]
    return line + _ELLIPSIS
