"""The marks of a refereed game: routes, rings, landing places and contacts."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

from sandbox.art.palette import AMBER, CREAM, MINT, PLAYERS, RED
from sandbox.art.poses import Pose
from sandbox.model.coin import Coin, Point
from sandbox.model.move import Kind
from sandbox.model.record import Turn
from sandbox.presenters.contacts import ContactMarks
from sandbox.presenters.game import GamePlay, TablePhase
from sandbox.presenters.outputs import MarkOutput
from sandbox.rules.turns import after_flip

_DOCK_SIGHT = 18.0  # mm: the nearest landing place shows once the coin is this close


def draw_turn(marker: MarkOutput, turn: Turn) -> None:
    """Where a turn's coin came from, and the way that it went. Coins are drawn over this."""
    verdict, path = turn.verdict, [(x, y) for _, x, y in turn.trail]
    colour = RED if verdict.foul else PLAYERS[turn.player]
    if verdict.coin and verdict.legal and path:  # the coin hides all the dots of a short move
        marker.outline(path[0], verdict.position.coin(verdict.coin).radius, colour)
    marker.route(path, colour)


def arrow_start(path: Sequence[Point], length: float) -> Point | None:
    """Where an arrow of this length begins, if it is to end as the path does."""
    end = path[-1]
    behind = next((p for p in reversed(path) if math.dist(p, end) > length / 2), path[0])
    if not (distance := math.dist(behind, end)):
        return None
    x, y = (a + (b - a) * length / distance for a, b in zip(end, behind, strict=True))
    return x, y


def _as_shown(pose: Pose) -> Coin:
    """Most coins lie still, and making a coin checks all its fields."""
    place = pose.x, pose.y
    return pose.coin if place == pose.coin.centre else pose.coin.moved_to(place)


class GameMarks:
    def __init__(self, play: GamePlay) -> None:
        self._play = play
        self._contacts = ContactMarks()

    def draw_under(self, marker: MarkOutput) -> None:
        play = self._play
        hint, coin, picker, turns = play.hints.shown, play.in_hand, play.picker, play.game.turns
        if hint and hint.path:
            marker.route(hint.path, AMBER, to_arrow=True)
        if coin and play.finger.run and not self._is_clicking():
            marker.outline(coin.centre, coin.radius, CREAM, 0.6)
        elif coin and (at := picker.move.at if picker and picker.lifted else self._pointed()):
            marker.coins([Pose.of(coin.moved_to(at))], 0.55)
            marker.outline(at, coin.radius, MINT)
        elif (
            turns
            and turns[-1].verdict.legal
            and not (coin or hint or play.view.animation or play.finger.run)
        ):
            draw_turn(marker, turns[-1])

    def _is_clicking(self) -> bool:
        down = self._play.hand.pointer.down
        return down is not None and not down.moved

    def _pointed(self) -> Point | None:
        """Where a click would land the selected coin."""
        place = self._play.view.pointed_at
        waiting = self._play.may_touch or self._is_clicking()
        move = self._play.hand.move_at(place) if place and waiting else None
        return move.at if move else None

    def draw_over(self, marker: MarkOutput, poses: list[Pose], *, landings: bool) -> None:
        play = self._play
        if play.phase is TablePhase.REHEARSING:
            return  # a rehearsal shows an earlier table
        position, held, turns = play.game.position, play.in_hand, play.game.turns
        lying = {pose.coin.id: _as_shown(pose) for pose in poses}
        ringed = {*self._ringed(), *([held.id] if held else [])}
        last = turns[-1].verdict if turns and not ringed else None
        blamed = (last.coin, *last.blamed) if last and last.foul else ()
        if refusal := play.hand.refusal:
            blamed = ((refusal.other or refusal.coin).id,)
        movable = play.hand.movable if landings and play.may_touch and not ringed else ()
        for coin in lying.values():
            if coin.id in ringed:
                marker.halo(coin.centre, coin.radius, AMBER)
            elif coin.id in blamed:
                marker.blame(coin.centre, coin.radius)
            elif coin.id in movable:
                marker.movable(coin.centre, coin.radius)
        if held and held.id in lying and (landings or play.picker):
            self._draw_landings(marker, lying[held.id])
        at = play.hand.meant.at if play.hand.meant else None
        if at and held and held.id in lying and math.dist(at, lying[held.id].centre) > 1:
            marker.outline(at, held.radius, MINT)
        for coin_id in play.hand.about_to_shove:
            marker.blame(lying[coin_id].centre, lying[coin_id].radius)
        self._contacts.draw(marker, position, lying)
        if (hint := play.hints.shown) and hint.path and (move := play.hints.move):
            marker.hint(hint.path, position.coin(move.coin).radius)

    def _ringed(self) -> Iterable[str]:
        play, game, hint = self._play, self._play.game, self._play.hints.move
        if hint is None and play.goal and play.goal.coin and not game.turns:
            return [play.goal.coin]
        if hint is None:
            return [move.coin for move in game.moves] if play.must_flip else []
        if hint.kind is Kind.FLIP:
            after = after_flip(game.state, hint.coin, lands_turned=True)
            return [coin.id for coin in game.position.coins if coin != after.coin(coin.id)]
        return [hint.coin]

    def _draw_landings(self, marker: MarkOutput, coin: Coin) -> None:
        arcs = [arc for move in self._play.slides_of(coin.id) for arc in move.arcs]
        marker.landings(coin, arcs)
        places = [arc.nearest(coin.centre) for arc in arcs]
        nearest = min(places, key=partial(math.dist, coin.centre), default=None)
        real = self._play.finger.run and not self._play.hand.assisted
        if real and nearest and 1 < math.dist(nearest, coin.centre) < _DOCK_SIGHT:
            marker.outline(nearest, coin.radius, MINT, 0.9)
