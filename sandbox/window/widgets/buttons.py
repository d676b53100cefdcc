"""Buttons, switches and choices."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal, TypeVar

from sandbox.art.palette import AMBER, CREAM, INK, MUTED, PANEL_LINE, PANEL_RAISED, WHITE, mix
from sandbox.window.draw.rect import Rect
from sandbox.window.widgets.form import Action, Control, Form

Option = TypeVar("Option")
Tone = Literal["plain", "main", "quiet", "chosen"]
CORNER = 9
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
    form.layer.box(rect, mix(fill, WHITE, 0.09 * hovered), alpha, radius=CORNER)
    if tone in ("plain", "chosen"):
        edge = AMBER if tone == "chosen" else PANEL_LINE
        form.layer.box(rect, edge, alpha, radius=CORNER, stroke=1)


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
    form.layer.box(rect, PANEL_RAISED, radius=CORNER)
    cells = rect.inset(3).columns(len(options), 2)
    for (option, label), cell in zip(options.items(), cells, strict=True):
        hovered = form.add(f"{name}.{option}", Control(cell, partial(choose, option)))
        if option == chosen:
            form.layer.box(cell, CREAM, radius=CORNER - 2)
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
    form.layer.box(rect, PANEL_RAISED, radius=CORNER)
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
