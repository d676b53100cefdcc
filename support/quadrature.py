"""What the physics should do, worked out with no engine and none of its code or tables."""

import cmath
import math
from dataclasses import replace

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

G = 9806.65
_SPOKES = np.exp(2j * np.pi * (np.arange(360) + 0.5) / 360)
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)


def moment(coin):
    return coin.mass * (coin.radius**2 + (coin.hole / 2) ** 2) / 2


def _patch(coin, contact):
    """Points under the coin, as complex numbers, and the share of its weight on each."""
    if contact == "rim":
        return coin.radius * _SPOKES, np.full(len(_SPOKES), 1 / len(_SPOKES))
    radii = coin.hole / 2 + (coin.radius - coin.hole / 2) * (_NODES + 1) / 2
    weights = np.repeat(_WEIGHTS * radii, len(_SPOKES))
    return np.outer(radii, _SPOKES).ravel(), weights / weights.sum()


def slide(coin, surface):
    """The coin at rest after sliding and spinning alone, and the seconds that took."""
    points, weights = _patch(coin, surface.contact)
    braking, heading = surface.friction * G, cmath.phase(complex(coin.vx, coin.vy))
    motion = coin.speed + abs(coin.spin) * coin.radius
    if not coin.spin:
        distance, turned, seconds = coin.speed**2 / (2 * braking), 0.0, coin.speed / braking
    else:

        def change(_, state):
            speed, spin = state[:2]
            slip = speed + 1j * spin * points
            pull = -braking * weights * slip / np.abs(slip)
            torque = coin.mass * (points.conj() * pull).imag.sum()
            return pull.real.sum(), torque / moment(coin), speed, spin

        def stopped(_, state):
            # Signed, so that a long stride cannot step over the stop.
            return state[0] + state[1] * math.copysign(coin.radius, coin.spin) - 1e-4 * motion

        stopped.terminal = True
        start, longest = (coin.speed, coin.spin, 0, 0), 2 * motion / braking
        answer = solve_ivp(change, (0, longest), start, events=stopped, rtol=1e-7, atol=1e-7)
        (distance, turned), seconds = answer.y[2:, -1], answer.t[-1]
    end = complex(coin.x, coin.y) + cmath.rect(distance, heading)
    rest = replace(coin, x=end.real, y=end.imag, angle=coin.angle + turned, vx=0, vy=0, spin=0)
    return rest, seconds


def frictions_at(table, places):
    """The sliding friction at each of some complex places."""
    frictions = np.full(len(places), table.surface.friction)
    for patch in table.patches:
        local = (places - complex(patch.x, patch.y)) / cmath.rect(1, math.radians(patch.angle))
        if patch.diameter:
            inside = (abs(local) <= patch.diameter / 2) & (abs(local) >= patch.inner_diameter / 2)
        else:
            inside = (abs(local.real) <= patch.width / 2) & (abs(local.imag) <= patch.height / 2)
        frictions[inside] = patch.surface.friction
    return frictions


def downhill(table):
    """The gravity along the table, as a complex number."""
    return cmath.rect(G * math.sin(math.radians(table.slope)), math.radians(table.slope_direction))


def glide(coin, table, until=None):
    """The coin at rest after sliding alone over patches and slopes, and the length of its way.

    With `until`, it is left moving where that function of its complex place first turns positive.
    """
    points, weights = _patch(coin, table.surface.contact)
    weights = weights * G * math.cos(math.radians(table.slope))

    def change(state):
        place, velocity, _, spin = state
        slip = velocity + 1j * spin * points
        pull = -frictions_at(table, place + points) * weights * slip / np.abs(slip)
        torque = coin.mass * (points.conj() * pull).imag.sum()
        return np.array([velocity, pull.sum() + downhill(table), spin, torque / moment(coin)])

    def after(state, span):
        first = change(state)
        second = change(state + first * span / 2)
        third = change(state + second * span / 2)
        return state + (first + 2 * second + 2 * third + change(state + third * span)) * span / 6

    state = np.array([complex(coin.x, coin.y), complex(coin.vx, coin.vy), coin.angle, coin.spin])
    roughest = max(each.surface.friction for each in (table, *table.patches))
    stride, way = 0.5 if table.patches else math.inf, 0.0
    while (motion := abs(state[1]) + abs(state[3]) * coin.radius) > 0.5:
        span = min(0.2 * motion / (3 * roughest * G), stride / max(abs(state[1]), 1), 0.01)
        before, state = state, after(state, span)
        if until and until(state[0]) > 0:
            state = after(before, brentq(lambda t, s=before: until(after(s, t)[0]), 0, span))
            break
        way += abs(state[0] - before[0])
    place, velocity, angle, spin = state
    moved = {"x": place.real, "y": place.imag, "vx": velocity.real, "vy": velocity.imag}
    return replace(coin, angle=angle.real, spin=spin.real, **moved), way


def collide(first, second, surface):
    """Two touching coins just after a rigid impact with restitution and Coulomb rim friction."""
    normal = complex(second.x - first.x, second.y - first.y)
    normal /= abs(normal)
    closing = complex(first.vx - second.vx, first.vy - second.vy) / normal
    reduced = first.mass * second.mass / (first.mass + second.mass)
    push = (1 + surface.restitution) * reduced * closing.real
    slip = closing.imag + first.spin * first.radius + second.spin * second.radius
    to_stick = slip / (1 / reduced + sum(c.radius**2 / moment(c) for c in (first, second)))
    rub = math.copysign(min(abs(to_stick), surface.coin_friction * push), slip)

    def after(coin, sign):
        velocity = complex(coin.vx, coin.vy) + sign * complex(push, rub) * normal / coin.mass
        spin = coin.spin - rub * coin.radius / moment(coin)
        return replace(coin, vx=velocity.real, vy=velocity.imag, spin=spin)

    return after(first, -1), after(second, 1)


def energy(coins, states):
    """Kinetic energy for each frame of `states[frame, coin]`."""
    masses, moments = np.array([(coin.mass, moment(coin)) for coin in coins]).T
    *_, vx, vy, spin = np.moveaxis(states, -1, 0)
    return (masses * (vx**2 + vy**2) + moments * spin**2).sum(axis=-1) / 2


def total_energy(position, states):
    """The same, with the energy that the coins have by their height."""
    masses = np.array([coin.mass for coin in position.coins])
    fallen = ((states[..., 0] + 1j * states[..., 1]) * downhill(position.table).conjugate()).real
    return energy(position.coins, states) - (masses * fallen).sum(axis=-1)
