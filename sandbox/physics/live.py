"""A slide as it happens, one fixed step at a time."""

import math
from dataclasses import replace

import numpy as np
import pymunk

from sandbox.model.coin import Point
from sandbox.model.gesture import Flick, Stroke
from sandbox.model.position import Position
from sandbox.model.table import Surface
from sandbox.model.tolerances import FINGER_RADIUS, GRAVITY, STEP
from sandbox.model.trace import Film, Floats, Impact, Trace

V = pymunk.Vec2d


class LiveSlide:
    def __init__(self, position: Position, *, film: bool = False) -> None:
        self._start, self._space = position, pymunk.Space()
        self._bodies, self._joints = [], []
        ground = self._space.static_body
        for coin in position.coins:
            body = pymunk.Body(coin.mass, coin.moment)
            body.position, body.angle = coin.centre, coin.angle
            body.velocity, body.angular_velocity = (coin.vx, coin.vy), coin.spin
            shape = pymunk.Circle(body, coin.radius)
            shape.elasticity = math.sqrt(position.table.surface.restitution)
            joints = pymunk.PivotJoint(ground, body, (0, 0), (0, 0)), pymunk.GearJoint(ground, body, 0, 1)
            joints[0].max_bias = joints[1].max_bias = 0
            self._space.add(body, shape, *joints)
            self._bodies.append(body)
            self._joints.append(joints)
        self.set_surface(position.table.surface)
        self.steps, self.touching, self.mover, self.fingertip = 0, False, None, None
        self._gesture = self._held = None
        self._frames, self._hold = [self.states()], 0
        self._film = film

    def set_surface(self, surface: Surface) -> None:
        self._start = self._start.with_surface(surface)
        for coin, (pivot, gear) in zip(self._start.coins, self._joints, strict=True):
            pivot.max_force = surface.friction * coin.mass * GRAVITY
            gear.max_force = pivot.max_force * coin.radius

    def press(self, point, *, coin=None, careful=True, throw=False, shove_scale=1.0) -> None:
        self.touching, self.mover, self.fingertip, self._cursor = True, coin, point, point
        self._gesture = Stroke(coin, ((self.steps, *point),), 0, careful, throw, shove_scale)
        self._held = None if coin is None else self._start.index(coin)
        if coin is not None:
            self._offset = self._bodies[self._held].position - point

    def move(self, point: Point) -> None:
        self._cursor = self.fingertip = point
        self._gesture = replace(self._gesture, samples=(*self._gesture.samples, (self.steps, *point)))

    def release(self) -> None:
        self.touching, self._hold = False, 0 if self._gesture.throw else 48
        self._gesture = replace(self._gesture, lift=self.steps)

    def flick(self, flick: Flick) -> None:
        index = self._start.index(flick.coin)
        body = self._bodies[index]
        body.velocity = V(flick.speed, 0).rotated(flick.angle)
        body.angular_velocity = 2 * flick.offset * flick.speed / self._start.coins[index].radius
        self.mover, self._gesture, self._held = flick.coin, flick, None
        self._frames[-1] = self.states()

    def step(self, count: int = 1) -> None:
        for _ in range(count):
            if self.touching or self._hold:
                self._hold = max(0, self._hold - 1)
                self._drive()
            self._space.step(STEP)
            self.steps += 1
            self._frames.append(self.states())

    def _drive(self) -> None:
        coins = self._start.coins
        if self._held is None:
            for coin, body in zip(coins, self._bodies, strict=True):
                away = body.position - self._cursor
                if away.length < coin.radius + FINGER_RADIUS:
                    body.velocity = away.normalized() * (coin.radius + FINGER_RADIUS - away.length) * 40
                    self.mover = self.mover or coin.id
            return
        body = self._bodies[self._held]
        want = (self._offset + self._cursor - body.position) / STEP
        for coin, other in zip(coins, self._bodies, strict=True):
            to = other.position - body.position
            if other is not body and self._gesture.careful:
                room = max(0.0, to.length - coin.radius - coins[self._held].radius) / STEP
                want -= to.normalized() * max(0.0, want.dot(to.normalized()) - room)
        body.velocity = want

    @property
    def settled(self) -> bool:
        return not (self.touching or self._hold) and not np.abs(self.states()[:, 3:]).max(initial=0) > 1e-6

    def states(self) -> Floats:
        rows = [(*b.position, b.angle, *b.velocity, b.angular_velocity) for b in self._bodies]
        return np.array(rows).reshape(-1, 6)

    def on_table(self):
        table, states = self._start.table, self.states()
        return (abs(states[:, 0]) <= table.width / 2) & (abs(states[:, 1]) <= table.height / 2)

    def position(self) -> Position:
        states = self.states()
        states[:, 3:][np.abs(states[:, 3:]) < 1e-6] = 0
        coins = tuple(
            replace(coin, x=x, y=y, angle=angle, vx=vx, vy=vy, spin=spin, on_table=on)
            for coin, (x, y, angle, vx, vy, spin), on in zip(
                self._start.coins, states.tolist(), self.on_table().tolist(), strict=True
            )
        )
        return Position(self._start.table, coins)

    def take_impacts(self) -> list[Impact]:
        return []

    def gesture(self) -> Stroke | Flick | None:
        return self._gesture

    def trace(self) -> Trace:
        frames = np.array(self._frames)
        path = np.zeros((0, 2)) if self.mover is None else frames[:, self._start.index(self.mover), :2]
        strays = np.linalg.norm(frames[:, :, :2] - frames[0, :, :2], axis=2).max(axis=0)
        film = Film(np.arange(len(frames)) * STEP, frames) if self._film else None
        return Trace(self.mover, path, strays, self.position(), self.steps * STEP, film)
