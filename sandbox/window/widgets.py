"""The window's controls and cards. They are laid out afresh on a `Form` for each frame."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple, TypeVar

from sandbox.art.fonts import Style
from sandbox.art.palette import (
    AMBER,
    CORAL,
    CREAM,
    INK,
    MUTED,
    NIGHT,
    PANEL,
    PANEL_LINE,
    PANEL_RAISED,
    PLAYERS,
    WHITE,
    Colour,
    mix,
)
from sandbox.files.language import Language
from sandbox.model.coin import Point
from sandbox.window import lettering
from sandbox.window.icons import paint_icon
from sandbox.window.layer import Layer, Sprite
from sandbox.window.layout import Rect, Stack

Action = Callable[[], object]
Align = Literal["left", "centre", "right"]
_ALIGNMENT = {"left": 0.0, "centre": 0.5, "right": 1.0}


@dataclass(frozen=True, slots=True)
class Control:
    """Something to click or focus.

    `slide` gets the pointer while it is held, `nudge` gets -1 or 1 from the arrow keys, and
    `edit` gets typed text, with a backspace as "\\b". `scroll` gets the wheel's notches, even
    through a control that lies on it. `commit` gets a figure once it has been typed in full, and
    `entry` names the control that takes the digits typed at this one. With none of them, it only
    stops clicks.
    """

    rect: Rect
    click: Action | None = None
    slide: Callable[[Point], object] | None = None
    nudge: Callable[[int], object] | None = None
    edit: Callable[[str], object] | None = None
    enter: Action | None = None
    scroll: Callable[[float], object] | None = None
    commit: Callable[[str], object] | None = None
    entry: str = ""
    tip: str = ""
    takes_keys: bool = True

    @property
    def takes_focus(self) -> bool:
        return self.takes_keys and bool(self.click or self.nudge or self.edit or self.commit)


class Form:
    """`say` gives phrases in the player's language. `clipped` lists text that did not fit.

    `typed` is what has been typed so far into the entry that has the focus.
    """

    def __init__(
        self,
        layer: Layer,
        say: Language,
        hovered: str | None,
        focused: str | None,
        typed: str | None = None,
    ) -> None:
        self.layer, self.say = layer, say
        self.hovered, self.focused, self.typed = hovered, focused, typed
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


ARROWS: dict[str, Point] = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_SIDEWAYS_COST = 2.5  # prefer what lies straight ahead to what is merely near


def next_focus(form: Form, focused: str | None, step: int) -> str | None:
    """The control `step` places on in the order of layout, going round at the ends."""
    names = [name for name, control in form.controls.items() if control.takes_focus]
    if not names:
        return None
    if focused not in names:
        return names[0 if step > 0 else -1]
    return names[(names.index(focused) + step) % len(names)]


def focus_towards(form: Form, focused: str | None, arrow: str) -> str | None:
    """The nearest control in the arrow's direction, or the same one if there is none."""
    places = {name: c.rect.centre for name, c in form.controls.items() if c.takes_focus}
    if focused not in places:
        return next_focus(form, None, 1)
    return _nearest(places, places[focused], ARROWS[arrow]) or focused


def _nearest(places: Mapping[str, Point], start: Point, direction: Point) -> str | None:
    costs = {}
    for name, (x, y) in places.items():
        across, down = x - start[0], y - start[1]
        ahead = across * direction[0] + down * direction[1]
        aside = abs(across * direction[1] - down * direction[0])
        if ahead > 1:
            # Rows are wide and low, so going up or down should not skip a row of small controls.
            costs[name] = ahead + aside * (_SIDEWAYS_COST if direction[0] else 0.2)
    return min(costs, key=costs.__getitem__, default=None)


Option = TypeVar("Option")
Tone = Literal["plain", "main", "quiet", "chosen"]
_CORNER = 9
DISABLED = 0.32  # opacity
_ICON_ROOM = 25


def plate(
    form: Form, name: str, rect: Rect, action: Action | None, tone: Tone = "plain", tip: str = ""
) -> None:
    """A button with nothing on it. With no `action` it is disabled."""
    hovered = action is not None and form.add(name, Control(rect, action, tip=tip))
    alpha, tone = (1.0, tone) if action else (DISABLED, "plain")
    if tone == "quiet" and not hovered:
        return
    fill = {"main": AMBER, "chosen": mix(PANEL_RAISED, AMBER, 0.16)}.get(tone, PANEL_RAISED)
    form.layer.box(rect, mix(fill, WHITE, 0.09 * hovered), alpha, radius=_CORNER)
    if tone in ("plain", "chosen"):
        edge = AMBER if tone == "chosen" else PANEL_LINE
        form.layer.box(rect, edge, alpha, radius=_CORNER, stroke=1)


def button(
    form: Form,
    name: str,
    rect: Rect,
    label: str,
    action: Action | None,
    *,
    icon: str = "",
    tone: Tone = "plain",
    tip: str = "",
) -> None:
    plate(form, name, rect, action, tone, tip)
    colour = INK if tone == "main" and action else CREAM
    alpha = 1.0 if action else DISABLED
    room = rect.inset(7, 0)
    if icon and label:
        width = min(room.width, _ICON_ROOM + form.width_of(label, 14, "bold"))
        mark, room = Rect.around(rect.centre, width, rect.height).split(_ICON_ROOM)
        form.icon((mark.x + 9, mark.centre[1]), icon, colour, alpha=alpha)
    elif icon:
        form.icon(rect.centre, icon, colour, alpha=alpha)
    form.text(room, label, 14, colour, style="bold", align="centre", alpha=alpha)


def button_row(form: Form, rect: Rect, actions: Mapping[str, Action], prefix: str = "") -> None:
    """The first is the main one. `prefix` and a key name both a control and its phrase."""
    cells = rect.columns(len(actions))
    for number, ((key, action), cell) in enumerate(zip(actions.items(), cells, strict=True)):
        name = prefix + key
        button(form, name, cell, form.say(name), action, tone="plain" if number else "main")


def switch(form: Form, name: str, rect: Rect, label: str, on: bool, toggle: Action) -> None:
    hovered = form.add(name, Control(rect, toggle))
    words, place = rect.split(-36, 8)
    form.text(words, label, 13.5, WHITE if hovered else CREAM)
    track = Rect.around(place.centre, 36, 20)
    form.layer.box(track, AMBER if on else PANEL_LINE, radius=10)
    knob = track.right - 10 if on else track.x + 10, track.centre[1]
    form.layer.disc(knob, 7, INK if on else MUTED)


def choice(
    form: Form,
    name: str,
    rect: Rect,
    options: Mapping[Option, str],
    chosen: Option,
    choose: Callable[[Option], object],
) -> None:
    """All the options side by side. Each is a control named "name.option"."""
    form.layer.box(rect, PANEL_RAISED, radius=_CORNER)
    cells = rect.inset(3).columns(len(options), 2)
    for (option, label), cell in zip(options.items(), cells, strict=True):
        hovered = form.add(f"{name}.{option}", Control(cell, partial(choose, option)))
        if option == chosen:
            form.layer.box(cell, CREAM, radius=_CORNER - 2)
        colour = INK if option == chosen else WHITE if hovered else MUTED
        form.text(cell.inset(4, 0), label, 13, colour, style="bold", align="centre")


def stepper(
    form: Form,
    name: str,
    rect: Rect,
    options: Mapping[Option, str],
    chosen: Option,
    choose: Callable[[Option], object],
) -> None:
    """One option at a time, between two arrows. It goes round at the ends."""
    order = list(options)

    def step(by: int) -> None:
        choose(order[(order.index(chosen) + by) % len(order)])

    form.add(name, Control(rect, partial(step, 1), nudge=step))
    form.layer.box(rect, PANEL_RAISED, radius=_CORNER)
    back, rest = rect.split(30)
    label, on = rest.split(-30)
    for side, place, by in (("previous", back, -1), ("next", on, 1)):
        arrow = Control(place, partial(step, by), takes_keys=False)
        form.icon(place.centre, side, AMBER if form.add(f"{name}.{side}", arrow) else MUTED, 15)
    form.text(label, options[chosen], 13.5, style="bold", align="centre")


def pager(form: Form, rect: Rect, page: int, pages: int, turn_to: Callable[[int], object]) -> None:
    """The stepper of a sheet's list, unless that fits on one page. Pages count from 0."""
    if pages > 1:
        labels = {each: f"{each + 1} / {pages}" for each in range(pages)}
        stepper(form, "sheet.page", rect, labels, page, turn_to)


BACKSPACE = "\b"
_LONGEST_ENTRY = 40
_KNOB = 8
_ENTRY_WIDTH = 84


class Span(NamedTuple):
    least: float
    most: float
    step: float

    def nearest(self, value: float) -> float:
        return round(min(self.most, max(self.least, round(value / self.step) * self.step)), 9)


def track(
    form: Form,
    name: str,
    rect: Rect,
    value: float,
    span: Span,
    change: Callable[[float], object],
    entry: str = "",
) -> None:
    """A bare slider. A value outside the span shows at its end and stays as it is."""
    rail = Rect.around(rect.centre, rect.width - 2 * _KNOB, 4)
    length = span.most - span.least

    def slide(point: Point) -> None:
        change(span.nearest(span.least + length * (point[0] - rail.x) / rail.width))

    def nudge(by: int) -> None:
        change(span.nearest(value + by * span.step))

    hovered = form.add(name, Control(rect, slide=slide, nudge=nudge, entry=entry))
    share = min(1.0, max(0.0, (value - span.least) / length)) if length else 0.0
    form.layer.box(rail, PANEL_LINE, radius=2)
    form.layer.box(rail._replace(width=rail.width * share), AMBER, radius=2)
    knob = rail.x + rail.width * share, rail.centre[1]
    form.layer.disc(knob, _KNOB - 1 + hovered, WHITE if hovered else CREAM)


def slider(
    form: Form,
    name: str,
    rect: Rect,
    caption: tuple[str, str],
    value: float,
    span: Span,
    change: Callable[[float], object],
    commit: Callable[[str], object],
) -> None:
    """A slider under its caption: the name on the left and the value, to type over, beside it."""
    rows = Stack(rect)
    label, figure = rows.top(22, 0).split(-_ENTRY_WIDTH, 2)
    form.text(label, caption[0], 13)
    entry(form, f"{name}.figure", figure, caption[1], commit)
    track(form, name, rows.rest, value, span, change, f"{name}.figure")


def entry(form: Form, name: str, rect: Rect, figure: str, commit: Callable[[str], object]) -> None:
    """A figure that typing replaces. It counts on Enter, or when the focus leaves."""
    hovered = form.add(name, Control(rect, commit=commit))
    form.layer.box(rect, NIGHT, radius=6)
    form.layer.box(rect, MUTED if hovered else PANEL_LINE, radius=6, stroke=1)
    room, focused = rect.inset(6, 0), form.focused == name
    if focused and form.typed is not None:
        shown = form.typed
        while form.width_of(shown, 13, "bold") > room.width:
            shown = shown[1:]
        form.text(room, shown, 13, WHITE, style="bold", align="right")
        caret = room.right + 1
        form.layer.line((caret, rect.y + 5), (caret, rect.bottom - 5), 1.5, AMBER)
        return
    if focused:
        width = min(room.width, form.width_of(figure, 13, "bold")) + 4
        form.layer.box(room.inset(-2, 3).split(-width)[1], AMBER, radius=3)
    form.text(room, figure, 13, INK if focused else AMBER, style="bold", align="right")


def edited(text: str, typed: str) -> str:
    """The text of a field after a character or a backspace."""
    return text[:-1] if typed == BACKSPACE else (text + typed)[:_LONGEST_ENTRY]


def field(
    form: Form,
    name: str,
    rect: Rect,
    text: str,
    change: Callable[[str], object],
    enter: Action | None = None,
) -> None:
    form.add(name, Control(rect, edit=lambda typed: change(edited(text, typed)), enter=enter))
    form.layer.box(rect, NIGHT, radius=_CORNER)
    form.layer.box(rect, PANEL_LINE, radius=_CORNER, stroke=1)
    room = rect.inset(12, 0)
    form.text(room, text, 15)
    if form.focused == name:
        caret = room.x + min(room.width, form.width_of(text, 15)) + 1
        form.layer.line((caret, rect.y + 10), (caret, rect.bottom - 10), 1.5, AMBER)


_CARD_CORNER = 14


def card(form: Form, name: str, rect: Rect) -> None:
    """A raised card. Clicks on it do not reach the table beneath."""
    form.add(name, Control(rect))
    form.layer.box(rect._replace(y=rect.y + 5), (0, 0, 0), 0.5, radius=_CARD_CORNER, blur=16)
    form.layer.box(rect, PANEL, radius=_CARD_CORNER)
    form.layer.box(rect, PANEL_LINE, radius=_CARD_CORNER, stroke=1)


def pill(
    form: Form,
    centre: Point,
    text: str,
    colour: Colour = CREAM,
    size: float = 13,
    *,
    within: Rect | None = None,
) -> None:
    """A few words on a dark ground, readable on any surface. It moves to stay `within` an area."""
    rect = Rect.around(centre, form.width_of(text, size, "bold") + 22, 2 * size)
    if within:
        room = within.inset(4)
        x = max(room.x, min(rect.x, room.right - rect.width))
        rect = rect._replace(x=x, y=max(room.y, min(rect.y, room.bottom - rect.height)))
    form.layer.box(rect, NIGHT, 0.86, radius=size)
    form.text(rect.inset(10, 0), text, size, colour, style="bold", align="centre")


def draw_badge(form: Form, centre: Point, seat: int, radius: float = 10) -> None:
    """A seat's colour with its number, so that colour is never the only sign."""
    form.layer.disc(centre, radius, PLAYERS[seat])
    rect = Rect.around(centre, 2 * radius, 2 * radius)
    form.text(rect, str(seat + 1), 1.25 * radius, INK, style="bold", align="centre")


def draw_character_disc(form: Form, centre: Point, character: str, colour: Colour) -> None:
    form.layer.disc(centre, 7.5, colour)
    form.text(Rect.around(centre, 15, 15), character, 11, INK, style="bold", align="centre")


def draw_mistake_mark(form: Form, centre: Point) -> None:
    draw_character_disc(form, centre, "?", CORAL)


def plot_point(rect: Rect, shares: Point) -> Point:
    """Where (across, up), each from 0 to 1, lies in a plot."""
    return rect.x + shares[0] * rect.width, rect.bottom - shares[1] * rect.height


def curve(
    form: Form, rect: Rect, shares: Sequence[Point], colour: Colour, width: float = 2
) -> None:
    for start, end in pairwise(plot_point(rect, each) for each in shares):
        form.layer.line(start, end, width, colour)


def progress_bar(form: Form, rect: Rect, share: float) -> None:
    form.layer.box(rect, PANEL_LINE, radius=rect.height / 2)
    form.layer.box(rect._replace(width=rect.width * share), AMBER, radius=rect.height / 2)


def task_box(form: Form, rect: Rect, task: str) -> None:
    """What a lesson, a puzzle or a challenge asks of the player."""
    form.layer.box(rect, mix(PANEL, AMBER, 0.12), radius=12)
    form.layer.box(rect, AMBER, radius=12, stroke=1.4)
    form.text(rect.inset(14, 8), task, 14, AMBER, style="bold", wrap=True, middle=True)


def ending_banner(form: Form, area: Rect) -> tuple[Rect, Rect]:
    """A card at the top of `area`. It returns the places for the result and for the buttons."""
    rect = Rect.around((area.centre[0], area.y + 46), 740, 64)
    card(form, "banner", rect)
    words, buttons = rect.inset(12).split(-290, 8)
    return words.inset(10, 0), buttons
