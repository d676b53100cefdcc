"""Drawing a flick that is being aimed."""

import math

from sandbox.art.palette import AMBER, CREAM
from sandbox.presenters.pointer import Aim
from sandbox.window.table.marks import Marker


def draw_aim(marker: Marker, aim: Aim) -> None:
    flick, coin, ends = aim.flick, aim.coin, aim.arrow()
    marker.halo(coin.centre, coin.radius, AMBER)
    if flick is None or ends is None:
        return
    marker.layer.line(marker.at(aim.pressed), marker.at(aim.pulled), 1.5, CREAM, 0.7)
    marker.arrow(*ends, AMBER)
    if flick.offset:
        sweep = 2.2 * flick.offset
        marker.layer.ring(
            marker.at(coin.centre),
            coin.radius * marker.scale + 12,
            2.6,
            CREAM,
            start=flick.angle + math.pi + min(0.0, sweep),
            length=abs(sweep),
        )
