"""The marks of a refereed game: routes, rings, landing places and contacts."""

import math
from functools import partial
from typing import TYPE_CHECKING

from sandbox.art.palette import AMBER, CREAM, MINT, PLAYERS
from sandbox.art.poses import Pose
from sandbox.model.coin import Coin
from sandbox.ui.table.contacts import ContactMarks
from sandbox.ui.table.marks import Marker

if TYPE_CHECKING:
    from sandbox.ui.screens.play import PlayScreen

_DOCK_SIGHT = 18.0  # mm: the nearest landing place shows once the coin is this close


class GameMarks:
    def __init__(self, screen: "PlayScreen") -> None:
        self._screen = screen
        self._contacts = ContactMarks()

    def draw_under(self, marker: Marker) -> None:
        screen = self._screen
        hint, coin, picker, turns = screen.hint, screen.in_hand, screen.picker, screen.game.turns
        if hint and hint.move.at:
            marker.route(hint.path, AMBER)
            marker.outline(hint.move.at, screen.position.coin(hint.move.coin).radius, AMBER)
        if coin and screen.run:
            marker.outline(coin.centre, coin.radius, CREAM, 0.6)
        elif coin and picker and picker.lifted and (at := picker.move.at):
            marker.coins([Pose.of(coin.moved_to(at))], 0.55)
            marker.outline(at, coin.radius, MINT)
        elif turns and turns[-1].verdict.legal and not (coin or screen.motion or screen.run):
            marker.route([(x, y) for _, x, y in turns[-1].trail], PLAYERS[turns[-1].player], 0.55)

    def draw_over(self, marker: Marker, poses: list[Pose]) -> None:
        screen = self._screen
        if screen.ghost:
            return  # a rehearsal shows an earlier table
        position, held, turns = screen.position, screen.in_hand, screen.game.turns
        lying = {pose.coin.id: pose.coin.moved_to((pose.x, pose.y)) for pose in poses}
        ringed = {*screen.ringed_coins(), *([held.id] if held else [])}
        last = turns[-1].verdict if turns and not ringed else None
        blamed = (last.coin, *last.blamed) if last and last.foul else ()
        for coin in lying.values():
            if coin.id in ringed:
                marker.halo(coin.centre, coin.radius, AMBER)
            elif coin.id in blamed:
                marker.blame(coin.centre, coin.radius)
        if held and held.id in lying and (screen.app.settings.show_landings or screen.picker):
            self._draw_landings(marker, lying[held.id])
        self._contacts.draw(marker, position, lying)

    def _draw_landings(self, marker: Marker, coin: Coin) -> None:
        arcs = [arc for move in self._screen.slides_of(coin.id) for arc in move.arcs]
        marker.landings(coin, arcs)
        places = [arc.nearest(coin.centre) for arc in arcs]
        nearest = min(places, key=partial(math.dist, coin.centre), default=None)
        if self._screen.run and nearest and 1 < math.dist(nearest, coin.centre) < _DOCK_SIGHT:
            marker.outline(nearest, coin.radius, MINT, 0.9)
