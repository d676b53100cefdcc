"""The stopping distance against friction or speed: simulated, and beside the closed form."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sandbox.art.charts import Chart, Curve, chart_of
from sandbox.art.palette import AMBER, CREAM, PLAYERS
from sandbox.files.language import Language
from sandbox.files.traces import csv_bytes
from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.position import Position
from sandbox.model.schema import Word
from sandbox.model.table import Surface, Table
from sandbox.model.tolerances import GRAVITY, STEP
from sandbox.physics.live import LiveSlide

LEAST_FRICTION = 0.01
"""On less, a coin may slide for minutes."""

_POINTS, _CURVE_POINTS = 16, 120
_LEG = round(0.4 * limits.MAX_TABLE_SIDE / limits.MAX_SPEED / STEP)  # steps: none reaches the edge


class Against(Word):
    FRICTION = "friction"
    SPEED = "speed"


@dataclass(frozen=True)
class Sweep:
    """`coin` slides on a level table of `surface` that has no end, and nothing else on it."""

    against: Against
    coin: Coin
    surface: Surface

    @staticmethod
    def of(against: Against, coin: Coin, surface: Surface) -> "Sweep":
        """Where the coin lies and which way it is sent make no difference."""
        sent = replace(coin, x=0.0, y=0.0, angle=0.0, vx=round(coin.speed, 6), vy=0.0)
        return Sweep(against, sent, surface)

    @property
    def possible(self) -> bool:
        return self.coin.vx > 0 and self.surface.friction >= LEAST_FRICTION

    @property
    def present(self) -> float:
        """The value that the table or the shot has now."""
        return self.surface.friction if self.against is Against.FRICTION else self.coin.vx

    @property
    def values(self) -> list[float]:
        if self.against is Against.SPEED:
            most = min(limits.MAX_SPEED, 2 * self.present)
        else:
            most = min(limits.MAX_FRICTION, 0.8 * math.ceil(self.present / 0.8))
        return [round(most * n / _POINTS, 6) for n in range(1, _POINTS + 1)]

    def closed_form(self, value: float) -> float:
        """v² / 2µg, which holds for a coin with no spin."""
        coin, surface = self._with(value)
        return coin.vx**2 / (2 * surface.friction * GRAVITY)

    def _with(self, value: float) -> tuple[Coin, Surface]:
        if self.against is Against.SPEED:
            return replace(self.coin, vx=value), self.surface
        return self.coin, self.surface.with_friction(value)

    def run(self, stopped: Callable[[], bool]) -> list[Point]:
        """Each value with its simulated distance, and last the present one."""
        values = [*self.values, self.present]
        return [(value, _stopping_distance(*self._with(value), stopped)) for value in values]

    def chart(self, say: Language, results: list[Point]) -> Chart:
        values = [*self.values, self.present]
        least = 0.0 if self.against is Against.SPEED else min(values)
        smooth = np.linspace(math.sqrt(least), math.sqrt(max(values)), _CURVE_POINTS) ** 2
        formula = [(value, self.closed_form(value)) for value in smooth.tolist()]
        curves = [
            Curve(formula, PLAYERS[1], "line", say("sweep.formula")),
            Curve(results[:-1], AMBER, "dots", say("sweep.simulated")),
            Curve(results[-1:], CREAM, "rings", say("sweep.present")),
        ]
        return chart_of(say, say(f"sweep.{self.against}_axis"), say("sweep.distance_axis"), curves)

    def note(self, say: Language, results: list[Point]) -> str:
        """What was held fixed, and how the simulation compares with the formula."""
        fixed = say(
            f"sweep.{self.against}_fixed",
            speed=say("unit.speed", n=say.number(self.coin.vx)),
            friction=say.figure(round(self.surface.friction, 4)),
        )
        if not results:
            return fixed
        worst = max(abs(distance / self.closed_form(value) - 1) for value, distance in results)
        if self.coin.spin:
            return say.sentences([fixed, say("sweep.spun", n=say.number(100 * worst, 1))])
        within = say.number(max(1, math.ceil(1e4 * worst)) / 100, 2)
        return say.sentences([fixed, say("sweep.agrees", n=within)])

    def csv(self, results: list[Point]) -> bytes:
        header = "friction", "speed (mm/s)", "spin (rad/s)", "distance (mm)", "closed form (mm)"
        rows = []
        for value, distance in sorted(set(results)):
            coin, surface = self._with(value)
            figures = f"{distance:.4f}", f"{self.closed_form(value):.4f}"
            rows.append((surface.friction, coin.vx, coin.spin, *figures))
        return csv_bytes(header, rows)


def _stopping_distance(coin: Coin, surface: Surface, stopped: Callable[[], bool]) -> float:
    """The largest table is too short for some slides, so the coin is moved back after each leg."""
    table, distance = Table(limits.MAX_TABLE_SIDE, limits.MAX_TABLE_SIDE, surface), 0.0
    while coin.vx > 0 and not stopped():
        slide = LiveSlide(Position(table, (coin.moved_to((0.0, 0.0)),)))
        slide.step(_LEG)
        (coin,) = slide.position().coins
        distance += coin.x
    return distance
