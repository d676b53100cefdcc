"""The marks of a refereed game: routes, rings, landing places and contacts."""

import math
from collections.abc import Iterable
from functools import partial

from sandbox.art.palette import AMBER, CREAM, MINT
from sandbox.art.poses import Pose
from sandbox.model.coin import Coin, Point
from sandbox.model.move import Kind
from sandbox.presenters import marks
from sandbox.presenters.game import GamePlay, TablePhase
from sandbox.presenters.marks import ContactMarks, Mark
from sandbox.rules.effect import position_after

_DOCK_SIGHT = 18.0  # mm: the nearest landing place shows once the coin is this close


def _as_shown(pose: Pose) -> Coin:
    """Most coins lie still, and making a coin checks all its fields."""
    place = pose.x, pose.y
    return pose.coin if place == pose.coin.centre else pose.coin.moved_to(place)


class GameMarks:
    def __init__(self, play: GamePlay) -> None:
        self._play = play
        self._contacts = ContactMarks()

    def under(self) -> list[Mark]:
        play = self._play
        hint, coin, picker, turns = play.hints.shown, play.in_hand, play.picker, play.game.turns
        under: list[Mark] = []
        if hint and hint.path:
            under.append(marks.route(hint.path, AMBER, to_arrow=True))
        if coin and play.finger.run and not self._is_clicking():
            under.append(marks.outline(coin.centre, coin.radius, CREAM, 0.6))
        elif coin and (at := picker.move.at if picker and picker.lifted else self._pointed()):
            under += [marks.ghost(Pose.of(coin.moved_to(at))), marks.outline(at, coin.radius, MINT)]
        elif (
            turns
            and turns[-1].verdict.legal
            and not (coin or hint or play.view.animation or play.finger.run)
        ):
            under += marks.turn_marks(turns[-1])
        return under

    def _is_clicking(self) -> bool:
        down = self._play.hand.pointer.down
        return down is not None and not down.moved

    def _pointed(self) -> Point | None:
        """Where a click would land the selected coin."""
        place = self._play.view.pointed_at
        waiting = self._play.may_touch or self._is_clicking()
        move = self._play.hand.move_at(place) if place and waiting else None
        return move.at if move else None

    def over(self, poses: list[Pose], *, landings: bool) -> list[Mark]:
        play = self._play
        if play.phase is TablePhase.REHEARSING:
            return []  # a rehearsal shows an earlier table
        position, held, turns = play.game.position, play.in_hand, play.game.turns
        lying = {pose.coin.id: _as_shown(pose) for pose in poses}
        ringed = {*self._ringed(), *([held.id] if held else [])}
        last = turns[-1].verdict if turns and not ringed else None
        blamed = (last.coin, *last.blamed) if last and last.foul else ()
        if refusal := play.hand.refusal:
            blamed = ((refusal.other or refusal.coin).id,)
        movable = play.hand.movable if landings and play.may_touch and not ringed else ()
        over: list[Mark] = []
        for coin in lying.values():
            if coin.id in ringed:
                over.append(marks.halo(coin.centre, coin.radius))
            elif coin.id in blamed:
                over.append(marks.blame(coin))
            elif coin.id in movable:
                over.append(marks.movable(coin))
        if held and held.id in lying and (landings or play.picker):
            over += self._landings(lying[held.id])
        at = play.hand.meant.at if play.hand.meant else None
        if at and held and held.id in lying and math.dist(at, lying[held.id].centre) > 1:
            over.append(marks.outline(at, held.radius, MINT))
        over += [marks.blame(lying[coin_id]) for coin_id in play.hand.about_to_shove]
        over += self._contacts.of(position, lying)
        if (hint := play.hints.shown) and hint.path and (move := play.hints.move):
            over += marks.destination(hint.path, position.coin(move.coin).radius)
        return over

    def _ringed(self) -> Iterable[str]:
        play, game, hint = self._play, self._play.game, self._play.hints.move
        if hint is None and play.goal and play.goal.coin and not game.turns:
            return [play.goal.coin]
        if hint is None:
            return [move.coin for move in game.moves] if play.must_flip else []
        if hint.kind is Kind.FLIP:
            after = position_after(game.state, hint)
            return [coin.id for coin in game.position.coins if coin != after.coin(coin.id)]
        return [hint.coin]

    def _landings(self, coin: Coin) -> list[Mark]:
        arcs = [arc for move in self._play.slides_of(coin.id) for arc in move.arcs]
        landings: list[Mark] = [marks.landing(coin, arc) for arc in arcs]
        places = [arc.nearest(coin.centre) for arc in arcs]
        nearest = min(places, key=partial(math.dist, coin.centre), default=None)
        real = self._play.finger.run and not self._play.hand.assisted
        if real and nearest and 1 < math.dist(nearest, coin.centre) < _DOCK_SIGHT:
            landings.append(marks.outline(nearest, coin.radius, MINT, 0.9))
        return landings
