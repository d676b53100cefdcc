"""The impulses of a group of contacts, solved together.

The impulses that stop every contact from closing are those that leave the least kinetic energy,
so they are the minimum of a quadratic within bounds. Conjugate gradients find it. Unlike a sweep
over the contacts they favour none, and a light coin between heavy ones does not stall them.
"""

import math

from sandbox.jit.kernels import inline_kernel, kernel
from sandbox.model.tolerances import STEP
from sandbox.physics.contacts import Workspace, layer_at_contact
from sandbox.physics.layout import (
    EASED_OVERLAP,
    NONE,
    SLOP,
    ContactRow,
    TableState,
    kinetic_energy,
    length,
)

SKIN_FRICTION = 1.0
"""Between the pad of the finger and a rim. An estimate."""

# An impulse acts along a contact's normal or across it. This is its lever, in radii.
_ALONG, _ACROSS = 0.0, 1.0

_PRECISION = 1e-10  # of the fastest closing speed
_ITERATIONS_PER_CONTACT = 30
_MOST_WORK = 60_000  # iterations times contacts; what is left in a great crowd goes to pymunk
_MOST_PASSES = 16  # between the normal impulses and friction, which limit each other
_PASS_WORK = 128  # passes times stages times contacts
_SETTLED = 1e-5  # of the fastest closing speed: a pass that changes less is the last
_STAGE_WORK = 24  # stages times contacts
_LONGEST_REBOUND = 3  # times the impulse that it would have with no friction
_EASING_SOFTNESS = 1e-6  # keeps the answer finite where coins are jammed and cannot be parted
_EASING_PRECISION = 0.005  # mm
_DEEPEST_SUNK = 0.8 * SLOP
_SINKING_PRECISION = 0.1  # mm/s
_MOST_EASED = 0.5  # mm in a step, since a narrow wedge would shoot a coin out


@inline_kernel
def _axis(contact: ContactRow, lever: float) -> tuple[float, float]:
    return (-contact.ny, contact.nx) if lever else (contact.nx, contact.ny)


@kernel
def _parting(work: Workspace, contact: ContactRow, lever: float) -> float:
    """How fast the two sides of a contact move apart, or slip across each other."""
    ax, ay = _axis(contact, lever)
    first = work.discs[contact.first]
    rate = -first.vx * ax - first.vy * ay - lever * first.radius * first.spin
    if contact.second != NONE:
        second = work.discs[contact.second]
        rate += second.vx * ax + second.vy * ay - lever * second.radius * second.spin
    return rate


@kernel
def _respond(work: Workspace, table: TableState, lever: float) -> None:
    """The kick that the contacts' trial impulses would give each disc, and so each contact."""
    discs = work.discs
    for k in range(table.members):
        disc = discs[work.members[k]]
        disc.kick_x = disc.kick_y = disc.kick_rim = 0.0
    for k in range(table.contacts):
        contact = work.contacts[k]
        ax, ay = _axis(contact, lever)
        for index, sign in ((contact.first, -1.0), (contact.second, 1.0)):
            if index != NONE:
                disc = discs[index]
                disc.kick_x += sign * contact.trial * ax * disc.inverse_mass
                disc.kick_y += sign * contact.trial * ay * disc.inverse_mass
                disc.kick_rim -= lever * contact.trial * disc.inverse_rim_mass
    for k in range(table.contacts):
        contact = work.contacts[k]
        ax, ay = _axis(contact, lever)
        contact.response = 0.0
        for index, sign in ((contact.first, -1.0), (contact.second, 1.0)):
            if index != NONE:
                disc = discs[index]
                contact.response += sign * (disc.kick_x * ax + disc.kick_y * ay)
                contact.response -= lever * disc.kick_rim


@kernel
def _apply(work: Workspace, table: TableState, lever: float) -> float:
    """Bring each contact's impulse to its `value`. Returns the most that a disc's speed changed."""
    for k in range(table.contacts):
        contact = work.contacts[k]
        if lever:
            contact.trial, contact.tangent = contact.value - contact.tangent, contact.value
        else:
            contact.trial, contact.normal = contact.value - contact.normal, contact.value
    _respond(work, table, lever)
    most = 0.0
    for k in range(table.members):
        disc = work.discs[work.members[k]]
        disc.vx += disc.kick_x
        disc.vy += disc.kick_y
        disc.spin += disc.kick_rim / disc.radius
        most = max(most, abs(disc.kick_x), abs(disc.kick_y), abs(disc.kick_rim))
    return most


@inline_kernel
def _is_blocked(contact: ContactRow, slope: float, margin: float) -> bool:
    """Whether going down this slope would take the value past a bound that it is already on."""
    return (contact.value <= contact.least and slope > margin) or (
        contact.value >= contact.most and slope < -margin
    )


@inline_kernel
def _room(contact: ContactRow) -> float:
    """How many times its trial impulse a contact can take before it meets a bound."""
    if contact.trial == 0:
        return math.inf
    return ((contact.most if contact.trial > 0 else contact.least) - contact.value) / contact.trial


@kernel
def _minimise(
    work: Workspace, table: TableState, lever: float, softness: float, precision: float
) -> None:
    """Move each `value` within its bounds until its `slope` is zero or holds it against one."""
    contacts, count = work.contacts, table.contacts
    for k in range(count):
        contact, mobility = contacts[k], 0.0
        for index in (contact.first, contact.second):
            if index != NONE:
                disc = work.discs[index]
                mobility += disc.inverse_mass + lever * disc.inverse_rim_mass
        contact.mass = 1 / mobility
    restart, previous = True, 1.0
    for _ in range(
        _ITERATIONS_PER_CONTACT + min(_ITERATIONS_PER_CONTACT * count, _MOST_WORK // count)
    ):
        inside = outside = worst = 0.0
        stale = False
        for k in range(count):
            contact = contacts[k]
            blocked = _is_blocked(contact, contact.slope, precision)
            if restart:
                contact.active = not blocked and contact.least < contact.most
            stale = stale or (contact.active and blocked)
            if contact.active:
                inside += contact.slope**2 * contact.mass
            elif not blocked:
                outside += contact.slope**2 * contact.mass
            if not blocked:
                worst = max(worst, abs(contact.slope))
        if worst <= precision:
            return
        if (stale or outside > inside) and not restart:
            restart = True
            continue
        for k in range(count):
            contact = contacts[k]
            kept = 0.0 if restart else contact.trial * inside / previous
            contact.trial = kept - contact.slope * contact.mass
            if not contact.active or _is_blocked(contact, -contact.trial, 0.0):
                contact.trial = 0.0
        _respond(work, table, lever)
        descent, curvature, room = 0.0, 0.0, math.inf
        for k in range(count):
            contact = contacts[k]
            contact.response += softness * contact.trial
            descent -= contact.slope * contact.trial
            curvature += contact.response * contact.trial
            room = min(room, _room(contact))
        if descent <= 0 or curvature <= 0:
            if restart:
                return
            restart = True
            continue
        step = min(room, descent / curvature)
        for k in range(count):
            contact = contacts[k]
            if _room(contact) <= step * (1 + _PRECISION):
                contact.value = contact.most if contact.trial > 0 else contact.least
            else:
                contact.value += step * contact.trial
            contact.slope += step * contact.response
        restart, previous = step == room, inside


@kernel
def _solve(
    work: Workspace, table: TableState, lever: float, left: float, precision: float
) -> float:
    """Stop the contacts slipping, or closing at more than `left` of their first speed.

    The impulses stay within their bounds. Returns the most that a disc's speed changed.
    """
    for k in range(table.contacts):
        contact = work.contacts[k]
        given = contact.tangent if lever else contact.normal
        contact.value = min(contact.most, max(contact.least, given))
    change = _apply(work, table, lever)
    for k in range(table.contacts):
        contact = work.contacts[k]
        contact.slope = _parting(work, contact, lever) + left * max(0.0, contact.closing)
    _minimise(work, table, lever, 0.0, precision)
    return change + _apply(work, table, lever)


@kernel
def group_totals(work: Workspace, table: TableState) -> tuple[float, float, float]:
    """The momentum (x, y) and kinetic energy of the group."""
    px = py = energy = 0.0
    for k in range(table.members):
        disc = work.discs[work.members[k]]
        px += disc.mass * disc.vx
        py += disc.mass * disc.vy
        energy += kinetic_energy(disc, disc.vx, disc.vy, disc.spin)
    return px, py, energy


@inline_kernel
def _has_pad(work: Workspace, contact: ContactRow) -> bool:
    return work.discs[contact.first].is_pad or (
        contact.second != NONE and work.discs[contact.second].is_pad
    )


@kernel
def _restitution(work: Workspace, table: TableState, contact: ContactRow) -> float:
    """Of a contact that has just stopped closing."""
    if _has_pad(work, contact) or contact.normal <= 0:
        return 0.0
    restitution = layer_at_contact(work, table, contact).restitution
    if contact.fixture != NONE:
        restitution = table.fixtures[contact.fixture].restitution
    for index, sign in ((contact.first, 1.0), (contact.second, -1.0)):
        if index != NONE and work.discs[index].held:
            # The finger soaks up a rebound, so a held coin is stopped at most.
            held = work.discs[index]
            stopping = held.mass * sign * (held.vx * contact.nx + held.vy * contact.ny)
            restitution = min(restitution, max(0.0, stopping) / table.contacts / contact.normal)
    return restitution


@kernel
def _rub(work: Workspace, table: TableState, precision: float) -> float:
    """Apply the friction that this stage's normal impulses allow. Returns the change."""
    for k in range(table.contacts):
        contact = work.contacts[k]
        most = contact.friction * (contact.normal - contact.earlier_normal)
        contact.least, contact.most = contact.earlier_tangent - most, contact.earlier_tangent + most
    return _solve(work, table, _ACROSS, 0.0, precision)


@kernel
def _begin_stage(work: Workspace, table: TableState) -> None:
    for k in range(table.contacts):
        contact = work.contacts[k]
        contact.earlier_normal, contact.earlier_tangent = contact.normal, contact.tangent


@kernel
def _compress(work: Workspace, table: TableState, stages: int, passes: int, fastest: float) -> None:
    """Stop every contact from closing, and note the energy that each has stored."""
    contacts = work.contacts
    for stage in range(stages):
        _begin_stage(work, table)
        left = 1 - (stage + 1) / stages  # the share of its closing speed that each contact keeps
        for done in range(passes + 1):
            for k in range(table.contacts):
                contacts[k].least, contacts[k].most = contacts[k].earlier_normal, math.inf
            _solve(work, table, _ALONG, left, _PRECISION * fastest)
            if done == passes or _rub(work, table, _PRECISION * fastest) <= _SETTLED * fastest:
                break
        for k in range(table.contacts):
            contact = contacts[k]
            mean_closing = max(0.0, contact.closing) * (left + 0.5 / stages)
            contact.stored += (contact.normal - contact.earlier_normal) * mean_closing


@kernel
def _power(work: Workspace, table: TableState) -> float:
    """The work that one stage of rebound would do if the contacts kept their present speeds."""
    power = 0.0
    for k in range(table.contacts):
        power += work.contacts[k].rebound * _parting(work, work.contacts[k], _ALONG)
    return power


@kernel
def _rebound(work: Workspace, table: TableState, stages: int, fastest: float) -> None:
    """Push the contacts apart until they have given back e² of what they stored (Stronge's rule).

    With no friction and one restitution, each gets e times its impulse of compression.
    """
    contacts, owed = work.contacts, 0.0
    for k in range(table.contacts):
        restitution = _restitution(work, table, contacts[k])
        contacts[k].rebound = restitution * contacts[k].normal / stages
        owed += restitution**2 * contacts[k].stored
    for _ in range(_LONGEST_REBOUND * stages if owed > 0 else 0):
        _begin_stage(work, table)
        first = _power(work, table)
        for k in range(table.contacts):
            contacts[k].value = contacts[k].normal + contacts[k].rebound
        _apply(work, table, _ALONG)
        _rub(work, table, _PRECISION * fastest)
        last = _power(work, table)
        if (first + last) / 2 >= owed * (1 - _PRECISION):
            root = math.sqrt(max(0.0, first**2 + 2 * (last - first) * owed))
            _shorten_stage(work, table, 2 * owed / (first + root))
            return
        owed -= (first + last) / 2


@kernel
def _shorten_stage(work: Workspace, table: TableState, share: float) -> None:
    """Take back all but a share of this stage's impulses."""
    for lever in (_ALONG, _ACROSS):
        for k in range(table.contacts):
            contact = work.contacts[k]
            earlier = contact.earlier_tangent if lever else contact.earlier_normal
            given = contact.tangent if lever else contact.normal
            contact.value = earlier + share * (given - earlier)
        _apply(work, table, lever)


@kernel
def exchange_impulses(work: Workspace, table: TableState, bounce: bool, rough: bool) -> None:
    """Play one impact of the whole group. It may `bounce`, and have friction if it is `rough`."""
    count, fastest, smooth = table.contacts, 1.0, True
    for k in range(table.members):
        disc = work.discs[work.members[k]]
        disc.inverse_mass, disc.inverse_rim_mass = 1 / disc.mass, disc.radius**2 / disc.moment
    for k in range(count):
        contact = work.contacts[k]
        contact.normal = contact.tangent = contact.stored = 0.0
        contact.closing = -_parting(work, contact, _ALONG)
        contact.slip = -_parting(work, contact, _ACROSS)
        friction = layer_at_contact(work, table, contact).coin_friction
        contact.friction = SKIN_FRICTION if _has_pad(work, contact) else friction
        smooth = smooth and friction == 0
        fastest = max(fastest, contact.closing)
    before = group_totals(work, table)[2]
    # Friction at one contact changes the closing of another, and may reverse part way through.
    coupled = bounce and count > 1 and not smooth
    stages = max(1, _STAGE_WORK // count) if coupled else 1
    passes = min(_MOST_PASSES, 1 + _PASS_WORK // (count * stages)) if rough else 0
    _compress(work, table, stages, passes, fastest)
    if bounce:
        _rebound(work, table, stages, fastest)
    _remove_gain(work, table, group_totals(work, table)[2] - before)


@kernel
def _remove_gain(work: Workspace, table: TableState, gain: float) -> None:
    """A solve that was cut short may have added energy. Scale its impulses until it has not."""
    if gain <= 0:
        return
    taken = 0.0  # a share s of the impulses changes the energy by s² (gain + taken) - s taken
    for k in range(table.contacts):
        contact = work.contacts[k]
        taken += contact.normal * contact.closing + contact.tangent * contact.slip
        contact.earlier_normal = contact.earlier_tangent = 0.0
    _shorten_stage(work, table, taken / (gain + taken) if taken > 0 else 0.0)


@kernel
def ease_apart(work: Workspace, table: TableState) -> None:
    """Shift the group's discs as little as will undo their overlaps. No velocity changes."""
    for k in range(table.members):
        work.discs[work.members[k]].inverse_mass = 1.0
    for k in range(table.contacts):
        contact = work.contacts[k]
        contact.value, contact.least, contact.most = 0.0, 0.0, math.inf
        contact.slope = contact.gap + EASED_OVERLAP
    _minimise(work, table, _ALONG, _EASING_SOFTNESS, _EASING_PRECISION)
    _take_values(work, table)
    furthest = _MOST_EASED
    for k in range(table.members):
        disc = work.discs[work.members[k]]
        furthest = max(furthest, length(disc.kick_x, disc.kick_y))
    for k in range(table.members):
        disc = work.discs[work.members[k]]
        disc.x += disc.kick_x * _MOST_EASED / furthest
        disc.y += disc.kick_y * _MOST_EASED / furthest


@kernel
def slow_sinking(work: Workspace, table: TableState) -> None:
    """Slow the group's discs as little as will keep their overlaps from growing too deep.

    The contacts are as they would be at the end of the step.
    """
    discs = work.discs
    for k in range(table.members):
        discs[work.members[k]].inverse_mass = 1 / discs[work.members[k]].mass
    for k in range(table.contacts):
        contact = work.contacts[k]
        first = discs[contact.first]
        parting = -first.mean_vx * contact.nx - first.mean_vy * contact.ny
        if contact.second != NONE:
            second = discs[contact.second]
            parting += second.mean_vx * contact.nx + second.mean_vy * contact.ny
        contact.value, contact.least, contact.most = 0.0, 0.0, math.inf
        contact.slope = max(parting, (contact.gap + _DEEPEST_SUNK) / STEP)
    _minimise(work, table, _ALONG, _EASING_SOFTNESS, _SINKING_PRECISION)
    _take_values(work, table)
    for k in range(table.members):
        disc = discs[work.members[k]]
        disc.mean_vx, disc.mean_vy = disc.mean_vx + disc.kick_x, disc.mean_vy + disc.kick_y


@kernel
def _take_values(work: Workspace, table: TableState) -> None:
    """Work out the kick that the contacts' values give each disc."""
    for k in range(table.contacts):
        work.contacts[k].trial = work.contacts[k].value
    _respond(work, table, _ALONG)
