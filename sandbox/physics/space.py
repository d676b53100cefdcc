"""The pymunk space: a body for each disc that is awake, the table's joints and the finger's."""

import math
import weakref
from dataclasses import dataclass
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import pymunk
from pymunk import batch

from sandbox.jit.structs import Array
from sandbox.model.table import Table
from sandbox.model.tolerances import STEP
from sandbox.physics.impulses import SKIN_FRICTION
from sandbox.physics.layout import (
    EASED_OVERLAP,
    NONE,
    SIDES,
    SKIN,
    SLOP,
    TOUCHING,
    BodyRow,
    Indices,
)

_BODY = batch.BodyFields
_STATE = _BODY.ANGLE | _BODY.POSITION | _BODY.VELOCITY | _BODY.ANGULAR_VELOCITY
_STATE_AND_ID = _STATE | _BODY.BODY_ID
# pymunk reads only `value`, and an enum is so slow to give it that a flick would take 3% longer.
_FIELDS: Any = SimpleNamespace(value=_STATE.value)
_CENTRE = (0.0, 0.0)
_ITERATIONS = 20  # twice the default, for a light coin pressed against a heavy one
_OVERLAP_KEPT = 0.8  # the share of an overlap beyond the slop that is left after a step
_RIM_RADIUS = 50.0  # mm: each side is a rounded bar, too thick to be pushed through
_RIM_AND_PAD = pymunk.ShapeFilter(group=1)  # shapes of one group pass through each other
_LEAST_COIN_FRICTION = 1e-12  # pymunk multiplies two shapes' friction, and the pad needs its own
_OTHER_BODIES = 2  # the table and the finger have rows in a batch too

# A crowd needs new limits at every step, and pymunk's `__setattr__` would treble their cost.
_set_max_force = vars(pymunk.Constraint)["max_force"].fset

# pymunk never frees a Buffer's own memory, so they are used again.
_spare_buffers: list[tuple[batch.Buffer, ...]] = []


def _ranks(discs: Array) -> list[int]:
    """The order in which discs join the space, which is the order in which pymunk solves them.

    Its answer depends a little on that order, and a pushed crowd magnifies the difference. So the
    order goes by place and not by the list of coins, and is the same in a mirrored scene.
    """
    x, y = discs["start_x"], discs["start_y"]
    ranks: list[int] = np.lexsort((y, x, np.abs(y), np.abs(x))).argsort().tolist()
    return ranks


def _fixture_shapes(space: pymunk.Space, table: Table) -> list[pymunk.Shape]:
    """pymunk makes the table's body on its first use. Until then, a batch is a row shorter."""
    shapes: list[pymunk.Shape] = [
        pymunk.Circle(space.static_body, each.radius + SKIN, each.centre)
        for each in table.obstacles
    ]
    across, up = table.width / 2 + _RIM_RADIUS, table.height / 2 + _RIM_RADIUS
    for x, y in SIDES if table.has_rim else ():
        ends = [((x - way * y) * across, (y + way * x) * up) for way in (-1, 1)]
        side = pymunk.Segment(space.static_body, ends[0], ends[1], _RIM_RADIUS + SKIN)
        side.filter = _RIM_AND_PAD
        shapes.append(side)
    return shapes


def _rub_as_on_patch(arbiter: pymunk.Arbiter, _space: pymunk.Space, table: Table) -> None:
    """A shape has one friction wherever it is, so a patch's own is given to each contact."""
    if not any(isinstance(s, pymunk.Circle) and s.filter == _RIM_AND_PAD for s in arbiter.shapes):
        place = arbiter.contact_point_set.points[0].point_a
        arbiter.friction = table.surface_at((place.x, place.y)).coin_friction


class _FrictionJoints:
    """Two joints that try to make one body move as another does, with limited force and torque."""

    def __init__(self, leader: pymunk.Body, follower: pymunk.Body) -> None:
        self.pivot = pymunk.PivotJoint(leader, follower, _CENTRE, _CENTRE)
        self.gear = pymunk.GearJoint(leader, follower, 0.0, 1.0)
        # With no bias they match velocities and never pull towards a place.
        self.pivot.max_bias = self.gear.max_bias = 0.0

    def limit(self, force: float, torque: float) -> None:
        """A negative or NaN `max_force` would abort the process."""
        _set_max_force(self.pivot, force if force > 0 else 0.0)
        _set_max_force(self.gear, torque if torque > 0 else 0.0)


@dataclass(slots=True)
class _BodyParts:
    body: pymunk.Body
    shape: pymunk.Circle | None = None
    on_table: _FrictionJoints | None = None
    on_finger: _FrictionJoints | None = None


class Space:
    """`rows` is the batch in which the bodies' states go to pymunk and come back."""

    def __init__(self, discs: Array, table: Table, rows: Array | None = None) -> None:
        self.rows = BodyRow.array(len(discs) + _OTHER_BODIES) if rows is None else rows
        self._discs, self._row_of = discs, discs["row"]
        self._bodies = discs[["x", "y", "mass", "moment"]]
        self._needs = discs[["awake", "row", "force", "torque", "steer_torque"]]  # a live view
        self._space = pymunk.Space()
        self._space.iterations = _ITERATIONS
        self.set_separating(False)
        self._space.collision_bias = _OVERLAP_KEPT ** (1 / STEP)
        self._members: dict[int, _BodyParts] = {}
        self._index_of: dict[int, int] = {}
        self._finger: pymunk.Body | None = None
        self._coin_friction = 1.0
        self._fixtures = _fixture_shapes(self._space, table)
        self._space.add(*self._fixtures)
        try:
            buffers = _spare_buffers.pop()
        except IndexError:
            buffers = batch.Buffer(), batch.Buffer()
        weakref.finalize(self, _spare_buffers.append, buffers)
        # pymunk reallocates a buffer that it fills, so only the one it reads may be our memory.
        sent, self._received = buffers
        self._floats = self.rows.view(np.float64)
        sent.set_float_buf(self._floats)
        self.send = partial(batch.set_space_bodies, self._space, _FIELDS, sent)
        self._row_bytes = self._floats.data.cast("B")
        self._rows_in_use = self._received_bytes = self._row_bytes[:0]

    @cached_property
    def _ranks(self) -> list[int]:
        return _ranks(self._discs)

    def set_top(self, table: Table) -> None:
        """Take the table's slope, and the friction between coins on it."""
        self._space.gravity = table.downhill_gravity
        if any(patch.coin_friction is not None for patch in table.patches):
            self._space.on_collision(pre_solve=_rub_as_on_patch, data=table)
        friction = table.surface.coin_friction
        self._coin_friction = math.sqrt(max(friction, _LEAST_COIN_FRICTION))
        for shape in self._fixtures:
            shape.friction = self._coin_friction
        for index, member in self._members.items():
            if member.shape is not None:
                member.shape.friction = self._shape_friction(index)

    def set_separating(self, separating: bool) -> None:
        """pymunk nears its slop but never gets there, so separating uses a smaller one."""
        self.separating = separating
        self._space.collision_slop = TOUCHING + (EASED_OVERLAP if separating else SLOP)

    def update(self, changed: Indices) -> bool:
        """Bring bodies and limits into line with these discs. True if rows have changed places."""
        reordered = False
        indices = changed.tolist()
        if len(indices) > 1:
            indices = sorted(set(indices), key=self._ranks.__getitem__)
        for index in indices:
            awake, row, force, torque, steering = self._needs.item(index)
            reordered = reordered or not awake or row == NONE
            if not awake:
                self._remove(index)
                continue
            member = self._members.get(index) or self._member(index)
            if force >= 0:
                if member.on_table is None:
                    self._shape(index)
                    member.on_table = self._join(self._space.static_body, member)
                    reordered = True  # the table's body may be new
                member.on_table.limit(force, torque)
                if steering:
                    disc = self._discs[index]
                    member.body.force, member.body.torque = (disc.steer_x, disc.steer_y), steering
        if reordered:
            self._number_rows()
        return reordered

    def step(self) -> None:
        space, received = self._space, self._received
        space.step(STEP)
        received.clear()
        batch.get_space_bodies(space, _FIELDS, received)
        self._rows_in_use[:] = self._received_bytes

    def grip(self, index: int, force: float, torque: float) -> None:
        """Let the finger drive a disc, with at most this force and torque."""
        if self._finger is None:
            self._finger = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
            self._space.add(self._finger)
            self._number_rows()
        member = self._member(index)
        if member.on_finger is None:
            self._shape(index)
            member.on_finger = self._join(self._finger, member)
        member.on_finger.limit(force, torque)

    def let_go(self, index: int) -> None:
        member = self._members.get(index)
        if member is not None and member.on_finger is not None:
            self._space.remove(member.on_finger.pivot, member.on_finger.gear)
            member.on_finger = None

    def drive(self, vx: float, vy: float) -> None:
        """Set the velocity that the finger tries to give what it grips."""
        if self._finger is not None:
            self._finger.velocity = vx, vy

    def finger_force(self, index: int) -> float:
        """The force that the finger put on a disc in the last step."""
        grip = self._members[index].on_finger
        return 0.0 if grip is None else grip.pivot.impulse / STEP

    def resize(self, index: int, radius: float) -> None:
        self._shape(index).unsafe_set_radius(radius + SKIN)

    def _shape_friction(self, index: int) -> float:
        if self._discs["is_pad"][index]:
            return SKIN_FRICTION / self._coin_friction
        return self._coin_friction

    def _member(self, index: int) -> _BodyParts:
        member = self._members.get(index)
        if member is None:
            x, y, mass, moment = self._bodies.item(index)
            body = pymunk.Body(mass, moment)
            body.position = x, y
            self._space.add(body)
            self._index_of[body.id] = index
            member = self._members[index] = _BodyParts(body)
        return member

    def _shape(self, index: int) -> pymunk.Circle:
        """Given only when a contact is near: pymunk's own search for contacts is its main cost."""
        member = self._member(index)
        if member.shape is None:
            member.shape = pymunk.Circle(member.body, self._discs["radius"][index] + SKIN)
            member.shape.friction = self._shape_friction(index)
            if self._discs["is_pad"][index]:
                member.shape.filter = _RIM_AND_PAD
            self._space.add(member.shape)
        return member.shape

    def _join(self, leader: pymunk.Body, member: _BodyParts) -> _FrictionJoints:
        joints = _FrictionJoints(leader, member.body)
        self._space.add(joints.pivot, joints.gear)
        return joints

    def _remove(self, index: int) -> None:
        self.let_go(index)
        member = self._members.pop(index, None)
        if member is not None:
            if member.on_table is not None:
                self._space.remove(member.on_table.pivot, member.on_table.gear)
            if member.shape is not None:
                self._space.remove(member.shape)
            del self._index_of[member.body.id]
            self._space.remove(member.body)
        self._row_of[index], self._discs["force"][index] = NONE, -1.0

    def _number_rows(self) -> None:
        """Adding or removing a body may reorder pymunk's batch, so ask it who is where."""
        self._received.clear()
        batch.get_space_bodies(self._space, _STATE_AND_ID, self._received)
        bodies = memoryview(self._received.int_buf()).cast("P").tolist()
        rows, index_of = self._row_of, self._index_of
        for row, body in enumerate(bodies):
            if body in index_of:
                rows[index_of[body]] = row
        # The buffer moves only when it grows, so these views hold until the bodies change again.
        self._received_bytes = memoryview(self._received.float_buf())
        self._rows_in_use = self._row_bytes[: len(self._received_bytes)]
        self._rows_in_use[:] = self._received_bytes
