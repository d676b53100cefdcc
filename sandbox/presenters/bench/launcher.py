"""A shot that is set by numbers."""

import cmath
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from sandbox.art.palette import AMBER
from sandbox.files.language import Language
from sandbox.model import limits
from sandbox.model.coin import Coin
from sandbox.model.currency import value_label
from sandbox.model.position import Position
from sandbox.presenters import marks
from sandbox.presenters.bench.arrows import velocity_arrow
from sandbox.presenters.forms import FormField, FormOption, FormPresenter, FormSlider
from sandbox.presenters.marks import Mark
from sandbox.presenters.remarks import told_apart

_SLIDERS = {
    "speed": FormSlider(0, 2000, 10, 0, "mm/s", (0, limits.MAX_SPEED)),
    "direction": FormSlider(-180, 180, 1, 0, "°", (-360, 360)),
    "launch_spin": FormSlider(-200, 200, 1, 0, "rad/s", (-limits.MAX_SPIN, limits.MAX_SPIN)),
}
_MOST_LISTED = 40  # coins. Any other is chosen by touching it


def _label(say: Language, coin: Coin, lying: list[Coin]) -> str:
    alike = [each for each in lying if each.value == coin.value and each.currency == coin.currency]
    return told_apart(say, value_label(coin.currency, coin.value), coin, alike)


class Launcher(FormPresenter):
    """`position` gives the table that the shot would be made on.

    While it is `armed`, its numbers have been changed since the last shot, and it is marked.
    """

    def __init__(self, position: Callable[[], Position]) -> None:
        self._position, self.coin_id, self.armed = position, "", False
        self.numbers = {"speed": 600.0, "direction": 0.0, "launch_spin": 0.0}

    @property
    def coin(self) -> Coin | None:
        """The chosen coin, or else the first, as it would set off."""
        lying = [coin for coin in self._position().coins if coin.on_table]
        coin = next(
            (each for each in lying if each.id == self.coin_id), lying[0] if lying else None
        )
        speed, direction, spin = self.numbers.values()
        velocity = cmath.rect(speed, math.radians(direction))
        vx, vy = round(velocity.real, 9) + 0.0, round(velocity.imag, 9) + 0.0
        return replace(coin, vx=vx, vy=vy, spin=spin) if coin else None

    def follow(self, coin: Coin) -> None:
        """Take the numbers of a coin that was launched in another way."""
        direction = math.degrees(math.atan2(coin.vy, coin.vx))
        figures = round(coin.speed), round(direction, 1), round(coin.spin)
        self.coin_id, self.numbers = coin.id, dict(zip(_SLIDERS, map(float, figures), strict=True))

    def marks(self) -> list[Mark]:
        if not (self.armed and (coin := self.coin)):
            return []
        return [marks.halo(coin.centre, coin.radius), *velocity_arrow(coin, AMBER)]

    def _fields(self, say: Language) -> Iterator[FormField]:
        if (chosen := self.coin) is None:
            return
        lying = [coin for coin in self._position().coins if coin.on_table]
        options = {
            coin.id: FormOption(coin.id, _label(say, coin, lying))
            for coin in (*lying[:_MOST_LISTED], chosen)
        }
        yield FormField("shot_coin", say("bench.coin"), chosen.id, list(options.values()))
        for key, slider in _SLIDERS.items():
            yield FormField(key, say(f"bench.{key}"), self.numbers[key], slider=slider)

    def _set(self, key: str, value: Any) -> None:
        self.armed = True
        if key == "shot_coin":
            self.coin_id = value
        else:
            self.numbers[key] = float(value)
