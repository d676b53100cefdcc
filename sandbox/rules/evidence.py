"""The facts of one slide, read from its trace."""

import math
from dataclasses import replace

import numpy as np

from sandbox.model.options import Referee
from sandbox.model.position import Position
from sandbox.model.tolerances import OVERLAP, TOUCH, TYPED
from sandbox.model.trace import Floats, Trace
from sandbox.rules.contacts import within
from sandbox.rules.links import Link, as_path, links_of

_NOISE = 1e-6  # mm: less than this is no movement, and no squeeze
_FIDGET = 1.0  # mm: the most that a coin may shift under a finger that only touches it


class Evidence:
    """Every method that names coins gives their sorted ids."""

    def __init__(self, before: Position, trace: Trace, mover: str, referee: Referee) -> None:
        self.before, self._settled, self._referee = before, trace.settled, referee
        self._mover = before.index(mover)
        self._began, self.stopped = before.coins[self._mover], trace.settled.coins[self._mover]
        self._path = as_path(np.vstack([self._began.centre, trace.path, self.stopped.centre]))
        self._strays = {
            coin.id: max(float(stray), math.dist(coin.centre, after.centre))
            if after.on_table
            else math.inf
            for coin, after, stray in zip(
                before.coins, trace.settled.coins, trace.strays, strict=True
            )
            if coin.on_table and coin.id != mover
        }
        self._fidget = min(max(TOUCH, referee.nudge), _FIDGET)
        self.held_by = within(before, self._began)
        self._links = links_of(before, self._mover) if self._began.on_table else []
        self.narrows = [link for link in self._links if link.slack < -_NOISE]
        self.furthest_nudge = max(self._strays.values(), default=0.0)

    def touches(self, gap: float = TOUCH) -> tuple[str, ...]:
        """The coins within `gap` of the mover, on the table as the physics left it."""
        return within(self._settled, self.stopped, gap)

    def alike(self, coin_ids: tuple[str, ...]) -> tuple[str, ...]:
        """Those of the coins that show the mover's face."""
        return tuple(c for c in coin_ids if self._settled.coin(c).face is self.stopped.face)

    def is_let_go_in_place(self) -> bool:
        """Whether the mover ended where it began, on no new coin, with nothing else disturbed."""
        return (
            math.dist(self._began.centre, self.stopped.centre) <= self._fidget
            and set(self.touches()) <= set(self.held_by)
            and not self.disturbed()
        )

    def travelled(self) -> bool:
        """Whether the mover was ever really away from where it began."""
        return bool(self._distances_from(self._began.centre).max() > self._fidget)

    def left_the_table(self) -> bool:
        table = self.before.table
        overhang = (
            abs(self._path) - (table.width / 2, table.height / 2)
        ).max() + self._began.radius
        return bool(overhang > OVERLAP + _NOISE) or not self.stopped.on_table

    def disturbed(self) -> tuple[str, ...]:
        return self._strayed(self._referee.nudge)

    def nudged(self) -> tuple[str, ...]:
        return self._strayed(0.0)

    def squeezed_past(self) -> tuple[str, ...]:
        """The coins beside each gap narrower than the mover that its centre went through.

        A gap that the mover only pushed ahead of itself has not been gone through.
        """
        crossed = (link for link in self.narrows if link.is_crossed_by(self._path))
        return self._beside([link for link in crossed if self._now(link).is_crossed_by(self._path)])

    def scraped_past(self) -> tuple[str, ...]:
        """The coins beside each gap gone through that is too tight to count as a passage."""
        return self._beside([link for link in self._links if link.is_crossed_by(self._path)])

    def kept_to(self, coin_id: str) -> bool:
        """Whether the mover stayed within `roll_gap` of a coin, where that began or ended."""
        began, ended = self.before.coin(coin_id), self._settled.coin(coin_id)
        apart = np.minimum(self._distances_from(began.centre), self._distances_from(ended.centre))
        widest = apart.max() - began.radius - self._began.radius
        return bool(widest <= max(self._referee.roll_gap, TOUCH) + TYPED)

    def _strayed(self, limit: float) -> tuple[str, ...]:
        return tuple(sorted(c for c, stray in self._strays.items() if stray > limit + _NOISE))

    def _distances_from(self, place: tuple[float, float]) -> Floats:
        distances: Floats = np.hypot(*(self._path - place).T)
        return distances

    def _now(self, link: Link) -> Link:
        """The link between its coins as they have settled."""
        first, *second = (self._settled.coins[coin].centre for coin in link.coins)
        return replace(link, start=first, end=second[0] if second else link.end)

    def _beside(self, links: list[Link]) -> tuple[str, ...]:
        return tuple(sorted({self.before.coins[coin].id for link in links for coin in link.coins}))
