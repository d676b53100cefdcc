"""The marks of a flicking challenge, chalked on the table under the coins."""

from sandbox.art.marks import band_depth, zone_wash
from sandbox.art.palette import AMBER, MINT, NIGHT
from sandbox.model.challenge import Challenge, Objective
from sandbox.model.position import Position
from sandbox.window.layout import Rect
from sandbox.window.table.marks import Marker


def draw_chalk(marker: Marker, challenge: Challenge, position: Position) -> None:
    layer = marker.layer
    if zone := challenge.zone:
        centre, radius = marker.at(zone.centre), zone.radius * marker.scale
        colour, opacity = zone_wash(challenge)
        layer.disc(centre, radius, colour, opacity)
        layer.ring(centre, radius, 5, NIGHT, 0.4)
        layer.ring(centre, radius, 2.4, colour)
        if challenge.goal is Objective.ZONE:
            layer.ring(centre, radius / 2, 1.2, MINT, 0.7)
            layer.disc(centre, 2.5, MINT)
    elif challenge.goal is Objective.EDGE:
        _draw_band(marker, challenge, position)
    else:
        first, second = (position.coin(each) for each in challenge.between)
        marker.route([first.centre, second.centre], MINT)


def _draw_band(marker: Marker, challenge: Challenge, position: Position) -> None:
    table, depth = position.table, band_depth(challenge, position) * marker.scale
    top = Rect.around(marker.at((0, 0)), table.width * marker.scale, table.height * marker.scale)
    inner = top.inset(depth)
    for strip in (
        top._replace(height=depth),
        top._replace(y=inner.bottom, height=depth),
        inner._replace(x=top.x, width=depth),
        inner._replace(x=inner.right, width=depth),
    ):
        marker.layer.box(strip, *zone_wash(challenge))
    marker.layer.box(inner, MINT, stroke=2)


def draw_parts(marker: Marker, challenge: Challenge, position: Position) -> None:
    """Ring the coin to flick in amber, and the target in red. This goes over the coins."""
    coin = position.coin(challenge.coin)
    marker.halo(coin.centre, coin.radius, AMBER)
    if challenge.target is not None and (target := position.coin(challenge.target)).on_table:
        marker.blame(target.centre, target.radius)
