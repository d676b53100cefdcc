"""The map of the flicks that would come off, round the coin that is being aimed."""

from collections.abc import Callable
from functools import partial

from sandbox.game.shot_map import SPEEDS, Sector, legal_sectors
from sandbox.model.errors import InputError
from sandbox.model.options import MovesBy, Rules
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.presenters.aiming import Aim
from sandbox.presenters.jobs import JobQueue, Latest
from sandbox.presenters.marks import Mark, ShotMapMark

_RINGS_AT_ONCE = 6  # other jobs get a turn between them, and the soft shots show first
_OFFSET_STEP = 0.25  # a smaller change of spin keeps the map


class ShotMap:
    """It lies where the tip of the aim's arrow would be for each flick."""

    def __init__(self, queue: JobQueue) -> None:
        self._mapping = Latest(queue)
        self._asked: tuple[object, ...] = ()
        self._sectors: list[Sector] = []
        self._mark: ShotMapMark | None = None
        self._drawn_at = 0.0  # the scale of `_mark`

    def marks(
        self, state: GameState | None, aim: Aim | None, *, flipped: bool = False
    ) -> list[Mark]:
        """As much as is known. Asking about another coin or table sets the work going."""
        if state is None or aim is None:
            if self._mapping.running:
                self._mapping.cancel()
                self._asked = ()
            return []
        flick = aim.flick
        offset = _OFFSET_STEP * round(flick.offset / _OFFSET_STEP) if flick else 0.0
        if (asked := (state, aim.coin.id, offset, flipped)) != self._asked:
            self._asked, self._sectors, self._mark = asked, [], None
            self._map_from(
                0, partial(legal_sectors, state, aim.coin.id, offset=offset, flipped=flipped)
            )
        if self._mark is None or self._drawn_at != aim.scale:
            self._mark, self._drawn_at = _mark_of(self._sectors, aim), aim.scale
        return [self._mark] if self._sectors else []

    def _map_from(self, ring: int, sectors_in: Callable[[range], list[Sector]]) -> None:
        rings = range(ring, min(ring + _RINGS_AT_ONCE, SPEEDS))

        def take(sectors: list[Sector]) -> None:
            self._sectors, self._mark = self._sectors + sectors, None
            if rings.stop < SPEEDS:
                self._map_from(rings.stop, sectors_in)

        self._mapping.start(partial(sectors_in, rings), take)


def as_flick_game(position: Position) -> GameState | None:
    """A free table under the flick game's usual rules, or None if no game could start on it."""
    try:
        position.check(refereed=True)
    except InputError:
        return None
    return None if position.moving else GameState(position, Rules(moves_by=MovesBy.FLICK))


def _mark_of(sectors: list[Sector], aim: Aim) -> ShotMapMark:
    reach = {speed: aim.arrow_reach(speed) for speed in {s for each in sectors for s in each[:2]}}
    arcs = [
        (round(reach[slow], 2), round(reach[fast], 2), round(start, 3), round(length, 3))
        for slow, fast, start, length in sectors
    ]
    return ShotMapMark(aim.coin.centre, arcs)
