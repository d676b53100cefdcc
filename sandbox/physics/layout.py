"""The records that the compiled parts of the physics share."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sandbox.compiled import inline_kernel
from sandbox.model.tolerances import STEP

Record: TypeAlias = Any
Records: TypeAlias = NDArray[Any]
Indices: TypeAlias = NDArray[np.int64]

NONE = -1
"""In place of an index: no disc, no row."""

# What moves a disc during the present step.
IDLE = 0  # nothing: it is at rest and no force can reach it
FREE = 1  # it touches nothing, so the friction law alone brakes it
JOINTED = 2  # it is held or in contact, so pymunk's solver and joints do

STATE = ("x", "y", "angle", "vx", "vy", "spin")


def _record(floats: tuple[str, ...], ints: tuple[str, ...], flags: tuple[str, ...]) -> Any:
    kinds = ((floats, np.float64), (ints, np.int64), (flags, np.bool_))
    fields = [(name, kind) for names, kind in kinds for name in names]
    return np.dtype((np.record, np.dtype(fields, align=True)))


DISC = _record(
    floats=(
        *STATE,  # as it is `clock` seconds into the step
        "clock",
        *("radius", "mass", "moment", "hole"),  # the hole as a share of the diameter
        *("mean_vx", "mean_vy", "mean_spin"),  # over the rest of the step
        *("end_vx", "end_vy", "end_spin"),  # at the end of the step, if it stays free
        *("force", "torque"),  # the limits last given to its joints; negative before the first
        *("home_x", "home_y", "stray"),  # where it began, and the furthest it has been from there
    ),
    ints=(
        "mode",
        "row",  # in pymunk's batch of bodies
        "hits",  # counts its impacts, to tell a stale forecast from a fresh one
        *("cell_x", "cell_y", "next_in_cell"),
    ),
    flags=(
        "on_table",
        "awake",  # it has a body in the pymunk space
        "is_pad",  # the fingertip that pushes, which no table brakes
        "held",
        "stuck",  # static friction holds it
        "squeezed",  # it overlaps another too deeply to be left so
        "reached",  # the search for contacts has come to it in this step
        "leads",  # its velocity is pymunk's, which is half a step ahead of its position
    ),
)
"""A coin, or the pad of the finger."""

TABLE = _record(
    floats=(
        *("half_width", "half_height"),
        *("braking", "holding"),  # sliding and static friction times gravity, mm/s²
        *("restitution", "coin_friction"),
        *("cell", "largest_radius"),
        "top_speed",  # of any disc in this step
    ),
    ints=("steps", "awake", "impacts", "first_pushed"),
    flags=("on_rim",),
)
"""What all discs have in common, and the lengths of the lists that the kernels keep."""

IMPACT = _record(floats=("speed",), ints=("first", "second"), flags=())

# The columns of a batch of bodies, in pymunk's packing order.
ROW_ANGLE, ROW_X, ROW_Y, ROW_VX, ROW_VY, ROW_SPIN = range(6)
ROW_WIDTH = 6


@inline_kernel
def length(x: float, y: float) -> float:
    """Several times quicker than hypot, whose guard against overflow a table never needs."""
    return float(np.sqrt(x * x + y * y))


@inline_kernel
def place_at(disc: Record, time: float) -> tuple[float, float]:
    """Where a disc is `time` seconds into the step."""
    since = time - disc.clock
    return disc.x + disc.mean_vx * since, disc.y + disc.mean_vy * since


@inline_kernel
def offset_at_end(first: Record, second: Record) -> tuple[float, float]:
    """From the centre of `first` to that of `second`, when the step is over."""
    x, y = place_at(first, STEP)
    other_x, other_y = place_at(second, STEP)
    return other_x - x, other_y - y


@inline_kernel
def is_moving(disc: Record) -> bool:
    return bool(disc.vx != 0 or disc.vy != 0 or disc.spin != 0)


@inline_kernel
def wake(discs: Records, table: Record, awake: Indices, index: int) -> None:
    if not discs[index].awake:
        discs[index].awake = True
        awake[table.awake] = index
        table.awake += 1
