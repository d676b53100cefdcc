"""Impacts, at their exact time within a step.

pymunk looks for overlaps only between steps, so it misses fast grazes, and it solves a row of
touching coins as one block. It is left the slow and lasting contacts, which it does well.

Impacts are played in rounds. A round solves together the contacts that are closing at one
instant, and the next takes those that this has set closing. That keeps both symmetry and Newton's
cradle. Coins that no longer bounce go on together, by one solve over all that touch.
"""

import heapq
import math

import numpy as np

from sandbox.jit.kernels import inline_kernel, kernel
from sandbox.jit.structs import Records
from sandbox.model.tolerances import STEP
from sandbox.physics.coasting import advance, plan_coasting
from sandbox.physics.contacts import (
    Workspace,
    bearing_at,
    bounce_threshold,
    closing_reach,
    creep,
    gather,
    is_lone_pair,
    layer_at_contact,
    time_at_fixture,
    time_of_impact,
)
from sandbox.physics.impulses import SKIN_FRICTION, exchange_impulses, group_totals
from sandbox.physics.layout import (
    NONE,
    TOUCHING,
    Disc,
    ImpactEvent,
    TableLayer,
    TableState,
    length,
    wake,
)
from sandbox.physics.spatial_hash import find_near

PAD_FLAT = 5.0
"""mm. A soft pad flattens against a rim, and resists its rolling with this lever."""

_SAME_INSTANT = 5e-6  # s. Metal coins stay in contact for longer than this
_ROUNDING = 1e-12  # s
_CROWD = 48.0  # contacts: more are not solved as one while rounds or pymunk can do the work
# In one step. The lightest coin between two of the heaviest takes π √10,000 elastic bounces.
_MOST_BOUNCES = 400

# The kinds of impact. A press is too slow to be listed, and leaves friction to pymunk.
_BOUNCE, _DEAD, _PRESS = np.arange(3, dtype=np.int64)

# (time, first disc, second disc, fixture, and the hits that each disc had taken by then)
Prediction = tuple[float, int, int, int, int, int]


@kernel
def _predict(
    work: Workspace, table: TableState, predictions: list[Prediction], index: int, now: float
) -> bool:
    """Queue the disc's next impacts. Returns whether it presses on a disc, too slowly to bounce."""
    discs, found, pressing = work.discs, work.found, False
    for k in range(find_near(discs, table, work.cells, found, index, closing_reach(table))):
        first, second = min(index, found[k]), max(index, found[k])
        one, other = discs[first], discs[second]
        least = bounce_threshold(one, other, table)
        time = time_of_impact(one, other, table, now, min(least, creep(table)))
        if time >= STEP:
            continue
        if time_of_impact(one, other, table, now, least) < STEP:
            heapq.heappush(predictions, (time, first, second, NONE, one.hits, other.hits))
        elif bearing_at(one, other, now)[2] <= TOUCHING:
            pressing = True
    for k in range(table.fixture_count):
        # A fixture never gives way, so even a slow approach is stopped where it meets it.
        disc = discs[index]
        least = min(bounce_threshold(disc, disc, table), creep(table))
        time = time_at_fixture(disc, table.fixtures[k], table, now, least)
        if time < STEP:
            heapq.heappush(predictions, (time, index, index, k, disc.hits, disc.hits))
    return pressing


@inline_kernel
def _resist_rolling(coin: Disc, pad: Disc, sideways: float, normal_impulse: float) -> None:
    """Turn a coin as the pad's flat does: against the spin that gripping its rim would give."""
    gripping = sideways / (1 / coin.mass + 1 / pad.mass)
    needed = gripping * coin.radius - coin.spin * coin.moment
    most = PAD_FLAT * normal_impulse
    coin.spin += max(-most, min(most, needed)) / coin.moment


@kernel
def _collide(first: Disc, second: Disc, layer: TableLayer, bounce: bool) -> tuple[float, float]:
    """A lone impact with rim friction, in closed form. Returns the closing speed and impulse."""
    distance = length(second.x - first.x, second.y - first.y)
    nx, ny = (second.x - first.x) / distance, (second.y - first.y) / distance
    vx, vy = first.vx - second.vx, first.vy - second.vy
    closing, sideways = max(0.0, vx * nx + vy * ny), vy * nx - vx * ny
    restitution = layer.restitution if bounce and not second.is_pad else 0.0
    friction = SKIN_FRICTION if second.is_pad else layer.coin_friction

    inverse_mass = 1 / first.mass + 1 / second.mass
    normal_impulse = (1 + restitution) * closing / inverse_mass
    if first.held or second.held:
        # The finger soaks up a rebound. Else a held coin would hammer on a heavier one.
        held, forward = (first, 1.0) if first.held else (second, -1.0)
        stopping = held.mass * forward * (held.vx * nx + held.vy * ny)
        normal_impulse = max(closing / inverse_mass, min(normal_impulse, stopping))
    if second.is_pad:
        _resist_rolling(first, second, sideways, normal_impulse)
    slip = sideways + first.radius * first.spin + second.radius * second.spin
    inverse_inertia = first.radius**2 / first.moment + second.radius**2 / second.moment
    tangent_impulse = max(
        -friction * normal_impulse,
        min(friction * normal_impulse, slip / (inverse_mass + inverse_inertia)),
    )

    impulse_x, impulse_y = (
        normal_impulse * nx - tangent_impulse * ny,
        normal_impulse * ny + tangent_impulse * nx,
    )
    first.vx -= impulse_x / first.mass
    first.vy -= impulse_y / first.mass
    first.spin -= tangent_impulse * first.radius / first.moment
    second.vx += impulse_x / second.mass
    second.vy += impulse_y / second.mass
    second.spin -= tangent_impulse * second.radius / second.moment
    return closing, normal_impulse


@kernel
def _strike(
    work: Workspace, table: TableState, impacts: Records[ImpactEvent], now: float, kind: np.int64
) -> None:
    """Play the impact of the group that was last gathered."""
    discs, bounce, heard = work.discs, kind == _BOUNCE, kind != _PRESS
    for k in range(table.members):
        disc = discs[work.members[k]]
        advance(disc, table, max(now, disc.clock))
    before = group_totals(work, table)
    if is_lone_pair(work, table):
        contact = work.contacts[0]
        first, second = min(contact.first, contact.second), max(contact.first, contact.second)
        layer = layer_at_contact(work, table, contact)
        contact.closing, contact.normal = _collide(discs[first], discs[second], layer, bounce)
    else:
        exchange_impulses(work, table, bounce, heard)
    after = group_totals(work, table)

    for k in range(table.contacts):
        contact = work.contacts[k]
        if contact.normal <= 0 and table.contacts > 1:
            continue
        disc = discs[contact.first]
        other = disc if contact.second == NONE else discs[contact.second]
        if heard:
            disc.stuck = other.stuck = False
        if disc.is_pad or other.is_pad:
            if table.first_pushed == NONE:
                table.first_pushed = min(contact.first, contact.second)
        elif heard and contact.normal > 0:
            if table.impacts < len(impacts):
                event = impacts[table.impacts]
                event.time = table.steps * STEP + now
                event.first, event.second = contact.first, contact.second
                event.fixture = contact.fixture
                event.speed, event.impulse = max(0.0, contact.closing), contact.normal
                event.x = disc.x + disc.radius * contact.nx
                event.y = disc.y + disc.radius * contact.ny
                event.px_before, event.py_before, event.energy_before = before
                event.px_after, event.py_after, event.energy_after = after
            table.impacts += 1

    for k in range(table.members):
        disc = discs[work.members[k]]
        wake(discs, table, work.awake, work.members[k])
        disc.hits += 1
        disc.bounces += 1
        disc.struck_in, disc.staggered = table.rounds, False
        plan_coasting(disc, table)


@kernel
def _gather_impact(
    work: Workspace, table: TableState, seed: int, now: float, until: float
) -> np.int64:
    """Gather the discs that strike together with `seed`. Returns the kind of their impact."""
    gather(work, table, seed, now, until, -math.inf, math.inf)
    if table.contacts == 0:
        return _BOUNCE
    # Where coins do not bounce, rounds only creep towards the answer of one solve over all.
    for k in range(table.members):
        if work.discs[work.members[k]].bounces >= _MOST_BOUNCES:
            gather(work, table, seed, now, until, TOUCHING, math.inf)
            return _DEAD
    dead = True
    for k in range(table.contacts):
        restitution = layer_at_contact(work, table, work.contacts[k]).restitution
        dead = dead and restitution == 0 and work.contacts[k].fixture == NONE
    if dead and not gather(work, table, seed, now, until, TOUCHING, _CROWD):
        gather(work, table, seed, now, until, -math.inf, math.inf)
    return _DEAD if dead else _BOUNCE


@kernel
def resolve_impacts(
    work: Workspace, table: TableState, impacts: Records[ImpactEvent], now: float, end: float
) -> None:
    """Play out the impacts from `now` to `end` in order, waking each coin that is struck."""
    discs = work.discs
    predictions = [(0.0, NONE, NONE, NONE, 0, 0) for _ in range(0)]  # empty, but typed for numba
    for k in range(table.awake):
        if discs[work.awake[k]].mean_vx != 0 or discs[work.awake[k]].mean_vy != 0:
            _predict(work, table, predictions, work.awake[k], now)
    if len(predictions) == 0:
        return
    due = [predictions[0] for _ in range(0)]
    pressing = [NONE for _ in range(0)]
    played = 0
    while len(predictions) + len(pressing) > 0 and played < 2 * _MOST_BOUNCES * table.awake:
        table.rounds += 1
        if len(pressing) > 0 and (len(predictions) == 0 or predictions[0][0] > now + _SAME_INSTANT):
            played += _press(work, table, impacts, predictions, pressing, now)
            continue
        if predictions[0][0] > end:
            return
        until = predictions[0][0] + _SAME_INSTANT
        while len(predictions) > 0 and predictions[0][0] <= until:
            due.append(heapq.heappop(predictions))
        for time, first, second, fixture, first_hits, second_hits in due:
            if discs[first].hits != first_hits or discs[second].hits != second_hits:
                continue
            now = time
            kind = _gather_impact(work, table, first, now, until + _ROUNDING)
            if table.contacts == 0:
                if fixture != NONE:
                    pressing.append(first)
                continue
            played += table.contacts
            _strike(work, table, impacts, now, kind)
            for k in range(table.members):
                if _predict(work, table, predictions, work.members[k], now):
                    pressing.append(work.members[k])
        due.clear()


@kernel
def _press(
    work: Workspace,
    table: TableState,
    impacts: Records[ImpactEvent],
    predictions: list[Prediction],
    pressing: list[int],
    now: float,
) -> int:
    """Stop what is left closing once an instant's bounces are over. Counts the contacts played.

    pymunk would take many steps over it, and could leave the coins with more energy than they had.
    """
    played, earlier = 0, table.groups
    for index in pressing:
        if work.discs[index].group > earlier:
            continue
        whole = gather(work, table, index, now, -math.inf, TOUCHING, _CROWD)
        played += max(1, table.contacts)
        if whole and table.contacts > 0 and not is_lone_pair(work, table):
            _strike(work, table, impacts, now, _PRESS)
            for k in range(table.members):
                _predict(work, table, predictions, work.members[k], now)
    pressing.clear()
    return played
