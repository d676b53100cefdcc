"""The records that the compiled parts of the physics share."""

from typing import Annotated, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sandbox.jit.kernels import inline_kernel, kernel
from sandbox.jit.structs import Array, Records, Struct
from sandbox.model.limits import MAX_OBSTACLES, MAX_PATCHES
from sandbox.model.tolerances import OVERLAP, STEP

Indices: TypeAlias = NDArray[np.int64]

SKIN = 0.001
"""mm. Added to each radius in pymunk, which would take an exact touch for no contact at all."""

TOUCHING = 2 * SKIN
"""mm. The gap within which pymunk sees a contact."""

RESIDUE = 1e-3
"""mm/s. A speed below this is what a solve leaves over, and not a motion."""

SLOP = OVERLAP + 5e-10
"""mm. Coins may overlap as far as a scene lets them. Any deeper and they are eased apart."""

EASED_OVERLAP = 0.6 * SLOP
"""mm. Easing apart nears this but never gets there, so it is less than the slop."""

NONE = -1
"""In place of an index: no disc, no row."""

# What moves a disc during the present step.
IDLE = 0  # nothing: it is at rest and no force can reach it
FREE = 1  # it presses on nothing, so the friction law alone brakes it
JOINTED = 2  # it is held or in contact, so pymunk's solver and joints do

STATE = ("x", "y", "angle", "vx", "vy", "spin")


class Disc(Struct):
    """A coin, or the pad of the finger. `STATE` comes first, as it is `clock` s into the step."""

    x: float
    y: float
    angle: float
    vx: float
    vy: float
    spin: float
    clock: float
    radius: float
    mass: float
    moment: float
    hole: float  # as a share of the diameter
    mean_vx: float  # over the rest of the step
    mean_vy: float
    mean_spin: float
    end_vx: float  # at the end of the step, if it stays free
    end_vy: float
    end_spin: float
    solved_vx: float  # as pymunk last left it
    solved_vy: float
    solved_spin: float
    energy: float  # on a slope: that of its motion and its height, as the step began
    braking: float  # the means of those of the layers under it; 0 for the pad
    holding: float
    force: float  # the limits last given to its joints; negative before the first
    torque: float
    steer_x: float  # what an edge adds to the friction of its joints
    steer_y: float
    steer_torque: float
    start_x: float
    start_y: float
    stray: float  # the furthest that it has been from its start
    inverse_mass: float  # the solver's working values
    inverse_rim_mass: float  # how far a unit impulse across the rim changes the rim's speed
    kick_x: float
    kick_y: float
    kick_rim: float
    mode: int
    row: int  # in pymunk's batch of bodies
    hits: int  # counts its impacts, to tell a stale prediction from a fresh one
    bounces: int  # its impacts in this step
    struck_in: int  # the last round of impacts that it took part in
    group: int  # the last group that it was gathered into, and its place there
    member: int
    cell_x: int
    cell_y: int
    next_in_cell: int
    on_table: bool
    awake: bool  # it has a body in the pymunk space
    is_pad: bool  # the fingertip that pushes, which no table brakes
    held: bool
    on_rim: bool  # it rests on its rim, and not on its whole face
    stuck: bool  # static friction holds it
    slips: bool  # static friction alone could not hold it on the slope
    penetrating: bool  # it overlaps another by more than the slop
    pressed: bool  # pymunk solved it in the last step
    visited: bool  # by this step's search for contacts
    staggered: bool  # it moves at pymunk's velocity, which is half a step ahead of its position


class Fixture(Struct):
    """An obstacle, or a side of the rim. A side lies `radius` away along the unit vector (x, y)."""

    x: float
    y: float
    radius: float
    restitution: float
    is_side: bool


SIDES = ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))


class TableLayer(Struct):
    """The table's own surface, which has no shape, or a patch."""

    x: float
    y: float
    cos: float  # of its angle
    sin: float
    half_width: float  # or the radius
    half_height: float
    inner_radius: float
    is_round: bool
    braking: float  # sliding friction times the gravity across the table, mm/s²
    holding: float  # the same of static friction
    restitution: float
    coin_friction: float
    on_rim: bool


class TableState(Struct):
    """What all discs have in common, and the lengths of the lists that the kernels keep."""

    half_width: float
    half_height: float
    pull_x: float  # the gravity along the table, mm/s²
    pull_y: float
    pull: float
    cell: float  # the side of a cell of the spatial hash
    largest_radius: float
    top_speed: float  # of any disc in this step
    room: float  # no disc that moves is nearer than this to anything; 0 if that is not known
    steps: int
    awake: int
    impacts: int
    first_pushed: int
    rounds: int  # of impacts at one instant, so far
    groups: int  # gathered so far
    members: int  # of the last group
    contacts: int
    fixture_count: int
    fixtures: Annotated[Array, Fixture, MAX_OBSTACLES + len(SIDES)]  # the obstacles come first
    layer_count: int
    layers: Annotated[Array, TableLayer, 1 + MAX_PATCHES]  # from the bottom up
    uneven: bool  # it has a slope or a patch


class ContactRow(Struct):
    """Where a disc meets a second one or a fixture; the other of those is NONE."""

    first: int
    second: int
    fixture: int
    nx: float  # the normal, which points away from the first disc
    ny: float
    gap: float
    closing: float  # before the impact
    slip: float
    friction: float
    normal: float  # the impulses so far
    tangent: float
    earlier_normal: float  # as they were when this stage of the impact began
    earlier_tangent: float
    stored: float  # the energy of its compression
    rebound: float  # the impulse that it gives back in each stage
    value: float  # the impulse that is being solved for, and its bounds
    least: float
    most: float
    slope: float  # of the energy against `value`, which is the speed of parting
    mass: float
    trial: float
    response: float
    active: bool


class ImpactEvent(Struct):
    """As `Impact` has it, but by indices."""

    time: float
    first: int
    second: int
    fixture: int
    speed: float
    impulse: float
    x: float
    y: float
    px_before: float
    py_before: float
    energy_before: float
    px_after: float
    py_after: float
    energy_after: float


class BodyRow(Struct):
    """A body in a batch, in pymunk's packing order."""

    angle: float
    x: float
    y: float
    vx: float
    vy: float
    spin: float


Discs: TypeAlias = Records[Disc]

StepArrays: TypeAlias = tuple[
    Discs,
    Records[TableState],
    Indices,  # the cells of the spatial hash
    Indices,  # the discs that are awake
    Indices,  # those that a search has found
    Indices,  # those that pymunk must be told of, and then the members of a group
    Records[ContactRow],
    Records[ImpactEvent],
    Records[BodyRow],
]
"""All that a step works on. A named tuple would take twice as long to pass from Python."""


@inline_kernel
def length(x: float, y: float) -> float:
    """Several times quicker than hypot, whose guard against overflow a table never needs."""
    return float(np.sqrt(x * x + y * y))


@inline_kernel
def place_at(disc: Disc, time: float) -> tuple[float, float]:
    """Where a disc is `time` seconds into the step."""
    since = time - disc.clock
    return disc.x + disc.mean_vx * since, disc.y + disc.mean_vy * since


@inline_kernel
def offset_at_end(first: Disc, second: Disc) -> tuple[float, float]:
    """From the centre of `first` to that of `second`, when the step is over."""
    x, y = place_at(first, STEP)
    other_x, other_y = place_at(second, STEP)
    return other_x - x, other_y - y


@kernel
def is_over_edge(disc: Disc, table: TableState, time: float) -> bool:
    """Whether a coin has fallen by `time` seconds into the step."""
    x, y = place_at(disc, time)
    return not disc.is_pad and (abs(x) > table.half_width or abs(y) > table.half_height)


@inline_kernel
def kinetic_energy(disc: Disc, vx: float, vy: float, spin: float) -> float:
    return (disc.mass * (vx * vx + vy * vy) + disc.moment * spin * spin) / 2


@inline_kernel
def blocks(fixture: Fixture, disc: Disc) -> bool:
    """A finger reaches over the rim."""
    return not (fixture.is_side and disc.is_pad)


@kernel
def fixture_bearing(
    fixture: Fixture, x: float, y: float, radius: float
) -> tuple[float, float, float]:
    """From a disc at (x, y): the unit vector towards the fixture, and the gap."""
    if fixture.is_side:
        return fixture.x, fixture.y, fixture.radius - x * fixture.x - y * fixture.y - radius
    dx, dy = fixture.x - x, fixture.y - y
    distance = length(dx, dy)
    if distance == 0:
        return 1.0, 0.0, -fixture.radius - radius
    return dx / distance, dy / distance, distance - fixture.radius - radius


@inline_kernel
def wake(discs: Discs, table: TableState, awake: Indices, index: int) -> None:
    if not discs[index].awake:
        discs[index].awake = True
        awake[table.awake] = index
        table.awake += 1
