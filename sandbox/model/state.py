"""The state of a game, which is all that decides the legal moves, and how a game ended."""

from dataclasses import dataclass, field, replace
from typing import Annotated

from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.options import Leave, Rules
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.schema import Checked, Limits, Word, checked


class Reason(Word):
    NO_MOVE = "no-move"
    """The player to move has no legal move."""
    FOULS = "fouls"
    """All players but one are out, the last of them by a foul."""
    RESIGNATION = "resignation"
    """All players but one are out, the last of them by resigning."""
    TIME = "time"
    """All players but one are out, the last of them by running out of time."""
    HOUSE_RULE = "house-rule"
    """A house rule written in Python has ended the game."""


@dataclass(frozen=True, slots=True)
class Outcome(Checked):
    """`winner` is a seat, or None where the game ended before anyone still in it had moved."""

    winner: int | None
    reason: Reason = Reason.HOUSE_RULE


@dataclass(frozen=True, slots=True)
class TurnState(Checked):
    """The fields of a `GameState`, apart from its coins, that a house rule may change."""

    to_move: int
    flips: tuple[int, ...]
    out: tuple[int, ...]
    last_movers: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class GameState(Checked):
    """`flips` counts each player's flips so far, and `out` holds those who have lost already.

    `seen` holds a key for each earlier pattern of faces and touches, where the rules forbid
    repeating one. The present pattern counts as seen whether it is listed or not.
    `last_movers` holds the players who have made a legal move, the most recent first.
    `out_by` says how a player has just gone out.
    `idle` counts the moves since the last new touch, under `leave = "cluster"` and up to its limit.
    Where fouls are counted, `fouls` has each player's since their last legal move, and
    `fouled_by` is the seat that the player to move may hand the turn back to, if there is one.
    `losers` lost the game before this one in a series, and `previous` is the table before the last
    legal move.
    """

    position: Position
    rules: Rules
    to_move: int = 0
    flips: tuple[int, ...] = ()
    out: frozenset[int] = frozenset()
    seen: frozenset[int] = frozenset()
    last_movers: tuple[int, ...] = ()
    out_by: Reason = Reason.FOULS
    idle: Annotated[int, Limits(0, limits.MAX_COIN_TURNS)] = 0
    fouls: tuple[int, ...] = ()
    fouled_by: int | None = None
    losers: frozenset[int] = frozenset()
    previous: Position | None = field(default=None, compare=False, repr=False)

    def _check(self) -> None:
        players = self.rules.players
        for name, fault in (("flips", "record_error.flips"), ("fouls", "record_error.fouls")):
            if len(counts := getattr(self, name)) != players:
                if any(counts):
                    raise InputError(Phrase(fault, players=players))
                object.__setattr__(self, name, (0,) * players)
        limits.require_within("to_move", self.to_move, 0, players - 1)
        for seat in (*self.out, *self.last_movers, *self.losers, self.fouled_by or 0):
            limits.require_within(Phrase("error_place.seat"), seat, 0, players - 1)

    @property
    def idle_left(self) -> int | None:
        """The moves with no new touch that may still be made under the cluster reading.

        None where nothing is counted down.
        """
        if self.rules.leave is Leave.TOUCHED or self.rules.idle_limit is None:
            return None
        return max(0, self.rules.idle_limit - self.idle)

    @property
    def leave(self) -> Leave:
        """The reading that applies to this turn."""
        return Leave.TOUCHED if self.idle_left == 0 else self.rules.leave

    @property
    def circling(self) -> bool:
        """Whether play has gone on so long with no new touch that bots should give it up.

        Only with no idle limit: where several coins can each go round a cluster, their patterns
        multiply into millions.
        """
        return len(self.seen) >= limits.MAX_CIRCLING

    @property
    def turn_state(self) -> TurnState:
        return TurnState(self.to_move, self.flips, tuple(sorted(self.out)), self.last_movers)

    def with_turn_state(self, turn: TurnState) -> "GameState":
        out = frozenset(turn.out)
        return replace(
            self,
            to_move=turn.to_move,
            flips=turn.flips,
            out=out,
            last_movers=turn.last_movers,
            out_by=self.out_by if out == self.out else Reason.HOUSE_RULE,
        )

    @property
    def still_in(self) -> tuple[int, ...]:
        return tuple(seat for seat in range(self.rules.players) if seat not in self.out)

    @checked
    def tokens(self, player: int) -> int | None:
        """The flips that `player` has left; None means unlimited."""
        limits.require_within("player", player, -self.rules.players, self.rules.players - 1)
        if not self.rules.allows_flips:
            return 0
        given = self.rules.flip.tokens_for(player, lost=player % self.rules.players in self.losers)
        return None if given is None else given - self.flips[player]

    def next_player(self) -> int:
        count = self.rules.players
        for ahead in range(1, count):
            if (seat := (self.to_move + ahead) % count) not in self.out:
                return seat
        return self.to_move
