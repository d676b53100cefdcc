"""The tilt test, the ruler test, and the surface that holds what was measured and says how."""

import math
import re
from dataclasses import replace
from pathlib import Path

from sandbox.files.inputs import updating
from sandbox.files.surfaces import load_surface, save_surface
from sandbox.files.text import is_file
from sandbox.model import limits
from sandbox.model.errors import InputError, naming
from sandbox.model.phrase import Phrase
from sandbox.model.table import Standing, Surface

MAX_TILT = math.floor(math.degrees(math.atan(limits.MAX_FRICTION)))
# A surface's `source` has a sentence for each of these figures, which says where it came from.
_TITLES = {
    "friction": "Sliding friction",
    "static_friction": "Static friction",
    "restitution": "Restitution",
}
_OTHERS = "Friction between coins, and contact"
_NEXT_TITLE = "|".join([*_TITLES.values(), _OTHERS])
# How an origin begins.
_MEASURED, _KEPT, _RAISED = "measured", "kept from the measured surface", "raised to the sliding"
_COPIED, _ESTIMATED, _BY_HAND = "copied from", "estimated from", "set by hand"


def static_friction_from_tilt(degrees: float) -> float:
    """Static friction, from the slope at which a resting coin starts to slip."""
    if not 0 < degrees <= MAX_TILT:
        raise InputError(Phrase("physics_error.tilt", most=MAX_TILT, degrees=degrees))
    return math.tan(math.radians(degrees))


def restitution_from_ruler(striker: float, target: float) -> float:
    """Restitution, from how far two equal coins slide on after a head-on hit, in any one unit."""
    if not (0 <= striker < math.inf and 0 < target < math.inf):
        raise InputError(Phrase("physics_error.distances", striker=striker, target=target))
    if striker > target:
        raise InputError(Phrase("physics_error.striker_further", striker=striker, target=target))
    # A slide's length goes as the square of its launch speed.
    slow, fast = math.sqrt(striker), math.sqrt(target)
    return (fast - slow) / (fast + slow)


def friction_from_distances(known: Surface, on_known: float, on_mine: float) -> float:
    """Sliding friction, from how far one launch goes on a `known` surface and on another."""
    friction = known.friction * on_known / on_mine if on_known > 0 and on_mine > 0 else 0.0
    limits.require_within(Phrase("tuning.friction"), friction, 0.001, limits.MAX_FRICTION)
    return friction


def measured_surface(
    base: Surface,
    name: str,
    *,
    friction: float | None = None,
    static_friction: float | None = None,
    restitution: float | None = None,
    restitution_filmed: bool = False,
    suspect: bool = False,
    beside: Surface | None = None,
) -> Surface:
    """`base` with what was measured. Its `source` says where each figure came from.

    A figure of `base` that was measured stays until it is measured again. A friction that never
    was keeps the base's ratio to the other. The standing is that of the sliding friction, and a
    `suspect` one, as from a film that may be slow motion, is only an estimate. So is one
    that was found `beside` another surface, unless that one's was measured.
    """
    figures = {}
    if friction is not None and beside:
        how = _MEASURED if beside.standing == "measured" else "worked out"
        figures["friction"] = friction, f"{how} from a slide beside one on {beside.name}"
    elif friction is not None:
        doubted = "from filmed slides whose figure is in doubt"
        figures["friction"] = friction, doubted if suspect else f"{_MEASURED} from filmed slides"
    if static_friction is not None:
        figures["static_friction"] = static_friction, f"{_MEASURED} by a tilt test"
    if restitution is not None:
        how = "from a filmed collision" if restitution_filmed else "with a ruler"
        figures["restitution"] = restitution, f"{_MEASURED} {how}"
    return _with_figures(base, name, figures)


def with_earlier_measurements(surface: Surface, earlier: Surface, *, newer: bool) -> Surface:
    """`surface`, which is to replace `earlier`, with the figures that were measured for that.

    If it is `newer`, those that it has measured or set by hand stay as they are.
    """
    origins = _origins(surface)
    kept = {
        figure: (getattr(earlier, figure), origin)
        for figure, origin in _origins(earlier).items()
        if _is_measured(origin) and (not newer or origins[figure].startswith((_COPIED, _ESTIMATED)))
    }
    return _with_figures(surface, surface.name, kept) if kept else surface


def set_by_hand(before: Surface, after: Surface) -> Surface:
    """`after`, whose changed figures no longer have the origin that they had `before`."""
    origins = _origins(before)
    for figure in _TITLES:
        if getattr(after, figure) != getattr(before, figure):
            origins[figure] = _BY_HAND
    same = (after.coin_friction, after.contact) == (before.coin_friction, before.contact)
    return _with_origins(after, origins, _others_origin(before) if same else _BY_HAND)


def _measured_figures(surface: Surface) -> dict[str, float]:
    """The figures that were measured, by their titles."""
    return {
        _TITLES[figure]: getattr(surface, figure)
        for figure, origin in _origins(surface).items()
        if _is_measured(origin)
    }


def _with_figures(base: Surface, name: str, figures: dict[str, tuple[float, str]]) -> Surface:
    """`figures` holds the value and the origin of each figure that is given."""
    origins = _origins(base) | {figure: origin for figure, (_, origin) in figures.items()}
    sliding, static, restitution = (
        figures[figure][0] if figure in figures else getattr(base, figure) for figure in _TITLES
    )
    fixed = {figure for figure in _TITLES if figure in figures or _is_measured(origins[figure])}
    if "friction" in figures and "static_friction" not in fixed:
        static = max(_derived(base.with_friction(sliding).static_friction), sliding)
        origins["static_friction"] = (
            f"{_ESTIMATED} the sliding friction, by the ratio of {base.name}"
        )
    elif "static_friction" in figures and "friction" not in fixed and base.static_friction:
        sliding = min(_derived(static * base.friction / base.static_friction), static)
        origins["friction"] = f"{_ESTIMATED} the static friction, by the ratio of {base.name}"
    if static < sliding:
        tilted = " in a tilt test" if "tilt" in origins["static_friction"] else ""
        origins["static_friction"] = f"{_RAISED} friction from {static:.3g}{tilted}"
        static = sliding
    surface = replace(
        base, name=name, friction=sliding, static_friction=static, restitution=restitution
    )
    return _with_origins(surface, origins, _others_origin(base))


def _with_origins(surface: Surface, origins: dict[str, str], others: str) -> Surface:
    sentences = [f"{_TITLES[figure]}: {origin}." for figure, origin in origins.items()]
    standing: Standing = "measured" if _is_measured(origins["friction"]) else "estimate"
    if origins["friction"].startswith(_COPIED):
        standing = surface.standing
    return replace(
        surface, standing=standing, source=" ".join([*sentences, f"{_OTHERS}: {others}."])
    )


def _origins(surface: Surface) -> dict[str, str]:
    """Where each figure came from. Where a measured surface does not say, it may be measured."""
    unsaid = f"{_KEPT if surface.standing == 'measured' else _COPIED} {surface.name}"
    origins = {figure: _origin(surface, title) or unsaid for figure, title in _TITLES.items()}
    if surface.standing == "measured" and not _is_measured(origins["friction"]):
        origins["friction"] = unsaid
    return origins


def _others_origin(surface: Surface) -> str:
    return _origin(surface, _OTHERS) or f"{_COPIED} {surface.name}"


def _origin(surface: Surface, title: str) -> str:
    found = re.search(rf"{title}: (.*?)\.(?: (?:{_NEXT_TITLE}): |$)", surface.source)
    return found[1] if found else ""


def _is_measured(origin: str) -> bool:
    return origin.startswith((_MEASURED, _KEPT, _RAISED))


def _derived(figure: float) -> float:
    """To no more figures than an estimate deserves."""
    return float(f"{figure:.3g}")


def base_surface(save: Path | None, like: str | None) -> Surface:
    """What this run's figures are put into: the surface in `save`, if there is one, or else wood.

    `like` names another, which gives its look and all that `save` has not measured.
    """
    earlier = _surface_in(save)
    if earlier is not None and like is None:
        return earlier
    with naming("--like"), updating(save):
        base = load_surface(like or Surface().name)
    return base if earlier is None else with_earlier_measurements(base, earlier, newer=False)


def save_measured(surface: Surface, path: Path) -> list[str]:
    """Save it under the name that the file has given it. Return a note of the figures kept."""
    earlier = _surface_in(path)
    save_surface(surface if earlier is None else replace(surface, name=earlier.name), path)
    before = {} if earlier is None else _measured_figures(earlier)
    kept = [
        f"{title.lower()} {value:.3f}"
        for title, value in _measured_figures(surface).items()
        if before.get(title) == value
    ]
    return [f"{path} still has its measured {', '.join(kept)}."] if kept else []


def _surface_in(path: Path | None) -> Surface | None:
    """A file that holds none is kept under another name when the new one is saved."""
    if path is None or not is_file(path):
        return None
    try:
        with updating(path):
            return load_surface(path)
    except InputError:
        return None
