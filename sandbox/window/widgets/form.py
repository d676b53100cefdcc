"""A form collects the controls of one frame, and sets its text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from sandbox.art.fonts import Style
from sandbox.art.palette import AMBER, CREAM, MUTED, Colour
from sandbox.files.language import Language
from sandbox.model.coin import Point
from sandbox.window.draw import text as lettering
from sandbox.window.draw.icons import paint_icon
from sandbox.window.draw.layer import Layer, Sprite
from sandbox.window.draw.rect import Rect

Action = Callable[[], object]
Align = Literal["left", "centre", "right"]
_ALIGNMENT = {"left": 0.0, "centre": 0.5, "right": 1.0}


@dataclass(frozen=True, slots=True)
class Control:
    """Something to click or focus.

    `slide` gets the pointer while it is held, `nudge` gets -1 or 1 from the arrow keys, and
    `edit` gets typed text, with a backspace as "\\b". `scroll` gets the wheel's notches, even
    through a control that lies on it. With none of them, it only stops clicks.
    """

    rect: Rect
    click: Action | None = None
    slide: Callable[[Point], object] | None = None
    nudge: Callable[[int], object] | None = None
    edit: Callable[[str], object] | None = None
    enter: Action | None = None
    scroll: Callable[[float], object] | None = None
    tip: str = ""
    takes_keys: bool = True

    @property
    def takes_focus(self) -> bool:
        return self.takes_keys and bool(self.click or self.nudge or self.edit)


class Form:
    """`say` gives phrases in the player's language. `clipped` lists text that did not fit."""

    def __init__(
        self, layer: Layer, say: Language, hovered: str | None, focused: str | None
    ) -> None:
        self.layer, self.say = layer, say
        self.hovered, self.focused = hovered, focused
        self.controls: dict[str, Control] = {}
        self.written: list[str] = []
        self.clipped: list[str] = []

    def add(self, name: str, control: Control) -> bool:
        """Register a control, ring it if it has the focus, and say if the pointer is on it."""
        self.controls[name] = control
        if name == self.focused:
            self.layer.box(control.rect.inset(-3), AMBER, radius=12, stroke=1.5)
        return name == self.hovered

    def control_at(self, point: Point) -> str | None:
        names = (name for name in reversed(self.controls) if self.controls[name].rect.holds(point))
        return next(names, None)

    def width_of(self, text: str, size: float = 14, style: Style = "text") -> float:
        scale = self.layer.scale
        return (lettering.width_of(text, style, round(size * scale)) + 1) / scale

    def text(
        self,
        rect: Rect,
        text: str,
        size: float = 14,
        colour: Colour = CREAM,
        *,
        style: Style = "text",
        align: Align = "left",
        wrap: bool = False,
        middle: bool = False,
        alpha: float = 1.0,
    ) -> None:
        """One line in the middle of `rect`'s height or, with `wrap`, lines from its top."""
        if not text:
            return
        scale = self.layer.scale
        room = round(rect.width * scale), round(rect.height * scale)
        lines, pixels, cut = lettering.fit(text, style, round(size * scale), room, wrap)
        self.written.append(text)
        if cut:
            self.clipped.append(text)
        step = lettering.LINE_HEIGHT * pixels / scale
        top = rect.y + ((rect.height - step * len(lines)) / 2 if middle or not wrap else 0)
        for number, line in enumerate(lines):
            extent = lettering.line_size(line, style, pixels)
            spare = rect.width - (extent[0] - 2 * lettering.MARGIN) / scale
            left = rect.x + spare * _ALIGNMENT[align] - lettering.MARGIN / scale
            picture = Sprite(lettering.paint_line, (line, style, pixels))
            self.layer.crisp((left, top + number * step), extent, picture, colour, alpha)

    def heading(self, rect: Rect, text: str) -> None:
        self.text(rect, text, 12, MUTED, style="bold")

    def icon(
        self, centre: Point, name: str, colour: Colour = CREAM, size: float = 18, alpha: float = 1.0
    ) -> None:
        pixels = round(size * self.layer.scale)
        corner = centre[0] - size / 2, centre[1] - size / 2
        picture = Sprite(paint_icon, (name, pixels))
        self.layer.crisp(corner, (pixels, pixels), picture, colour, alpha)
