"""Moving the keyboard's focus among the controls of a form."""

from collections.abc import Mapping

from sandbox.model.coin import Point
from sandbox.window.widgets.form import Form

ARROWS: dict[str, Point] = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_SIDEWAYS_COST = 2.5  # prefer what lies straight ahead to what is merely near


def following(form: Form, focused: str | None, step: int) -> str | None:
    """The control `step` places on in the order of layout, going round at the ends."""
    names = [name for name, control in form.controls.items() if control.takes_focus]
    if not names:
        return None
    if focused not in names:
        return names[0 if step > 0 else -1]
    return names[(names.index(focused) + step) % len(names)]


def towards(form: Form, focused: str | None, arrow: str) -> str | None:
    """The nearest control in the arrow's direction, or the same one if there is none."""
    places = {name: c.rect.centre for name, c in form.controls.items() if c.takes_focus}
    if focused not in places:
        return following(form, None, 1)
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
