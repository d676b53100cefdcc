"""A game clock. It keeps the time that each turn took, so undo and resuming need no bookkeeping."""

from collections.abc import Callable, Collection, Sequence

from sandbox.game.game import Game
from sandbox.model.errors import PluginError
from sandbox.model.options import Conditions
from sandbox.model.state import Reason

TimeSource = Callable[[], float]
"""Gives seconds that never run backwards, as `time.monotonic` does."""


class Clock:
    """Only the seats in `timed` have a clock. `times` is a record's `turn_times`."""

    def __init__(
        self,
        game: Game,
        conditions: Conditions,
        timed: Collection[int],
        now: TimeSource,
        times: Sequence[float] = (),
    ) -> None:
        self._game, self._conditions, self._now = game, conditions, now
        self._timed = frozenset(timed if conditions.clock else ())
        played = len(game.turns)
        *self._times, self._banked = [*times, *[0.0] * (played + 1)][: played + 1]
        self._since: float | None = now()

    @property
    def running(self) -> int | None:
        """The seat whose time is passing."""
        return self.to_move if self._since is not None else None

    def left(self, seat: int) -> float | None:
        """The seat's seconds, or None if it has no clock."""
        game, conditions = self._game, self._conditions
        if seat not in self._timed:
            return None
        if any(each.seat == seat and each.reason is Reason.TIME for each in game.forfeits):
            return 0.0
        gained = sum(
            conditions.increment * turn.verdict.legal - seconds
            for turn, seconds in zip(game.turns, self._times, strict=False)
            if turn.player == seat
        )
        unfinished = [self.turn_under_way, *(each.cut_short for each in game.forfeits)]
        thinking = sum(seconds for mover, seconds in filter(None, unfinished) if mover == seat)
        return max(0.0, conditions.clock + gained - thinking)

    @property
    def turn_under_way(self) -> tuple[int, float] | None:
        """The timed seat that is to move, and the seconds that its turn has taken so far."""
        return None if (seat := self.to_move) is None else (seat, self._elapsed())

    def pause(self) -> None:
        self._banked, self._since = self._elapsed(), None

    def hold(self) -> None:
        """Pause a new clock, with no charge for the time since it was made."""
        self._since = None

    def start(self) -> None:
        """Run on after a pause. A new clock is already running."""
        if self._since is None:
            self._since = self._now()

    def end_turn(self) -> None:
        """The game has just taken on a turn."""
        if self._timed:
            *earlier, turn = self._game.turns
            seconds = self._elapsed() if turn.player in self._timed else 0.0
            self._times[len(earlier) :] = [round(seconds, 3)]
            self.begin_turn()

    def begin_turn(self) -> None:
        self._banked, self._since = 0.0, None if self._since is None else self._now()

    def turn_times(self) -> tuple[float, ...]:
        if not self._timed:
            return ()
        thinking = 0.0 if self.to_move is None else round(self._elapsed(), 3)
        return *self._times[: len(self._game.turns)], thinking

    @property
    def to_move(self) -> int | None:
        """The seat whose time passes, unless the clock is paused."""
        game = self._game
        try:
            return game.to_move if game.to_move in self._timed and not game.over else None
        except PluginError:  # no time passes in a game that a house rule has halted
            return None

    def _elapsed(self) -> float:
        return self._banked + (0.0 if self._since is None else self._now() - self._since)
