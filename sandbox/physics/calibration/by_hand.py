"""Measurements that need only a protractor or a ruler, and the surface that holds them."""

import math
from dataclasses import replace

from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.table import Surface

MAX_TILT = math.floor(math.degrees(math.atan(limits.MAX_FRICTION)))


def static_friction_from_tilt(degrees: float) -> float:
    """Static friction, from the slope at which a resting coin starts to slip."""
    if not 0 < degrees <= MAX_TILT:
        raise InputError(
            f"the tilt must be above 0 and at most {MAX_TILT} degrees from level, not {degrees:g}"
        )
    return math.tan(math.radians(degrees))


def restitution_from_ruler(striker: float, target: float) -> float:
    """Restitution, from how far two equal coins slide on after a head-on hit, in any one unit."""
    if not (0 <= striker < math.inf and 0 < target < math.inf):
        raise InputError(
            "the striker's distance must be 0 or more and the target's above 0, "
            f"not {striker:g} and {target:g}"
        )
    if striker > target:
        raise InputError(
            f"the striker ({striker:g}) cannot slide further than the target ({target:g}) after "
            "a head-on hit between equal coins. Give the striker's distance first"
        )
    # A slide's length goes as the square of its launch speed.
    slow, fast = math.sqrt(striker), math.sqrt(target)
    return (fast - slow) / (fast + slow)


def measured_surface(
    base: Surface,
    name: str,
    *,
    friction: float | None = None,
    static_friction: float | None = None,
    restitution: float | None = None,
) -> Surface:
    """`base` with what was measured. Its `source` says which figures those are.

    A friction that was not measured keeps the base's ratio to the one that was. Static friction
    is raised to the sliding friction if it was measured below it.
    """
    surface = base
    if friction is not None:
        surface = surface.with_friction(friction)
    elif static_friction is not None and base.static_friction:
        surface = surface.with_friction(static_friction * base.friction / base.static_friction)
    if static_friction is not None:
        surface = replace(surface, static_friction=max(static_friction, surface.friction))
    if restitution is not None:
        surface = replace(surface, restitution=restitution)
    methods = {
        "sliding friction from filmed slides": friction,
        "static friction from a tilt test": static_friction,
        "restitution with a ruler": restitution,
    }
    measured = ", ".join(method for method, figure in methods.items() if figure is not None)
    source = f"Measured: {measured or 'nothing'}. The other figures follow {base.name}."
    return replace(surface, name=name, standing="measured", source=source)
