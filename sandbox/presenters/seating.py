"""Which device holds which seat, what those devices have agreed to, and how one is refused."""

from dataclasses import dataclass, field
from typing import Literal

from sandbox.game.match import Match, Phase
from sandbox.model.errors import CoinClustersError
from sandbox.model.phrase import Phrase

LOCAL = "local"
"""The device that holds every person's seat in a game that is not shared."""

Question = Literal["take_back", "rematch"]


class RefusedError(CoinClustersError):
    """`reason` names a phrase of [server_refusal], and `values` fill its places."""

    def __init__(self, reason: str, **values: object) -> None:
        super().__init__(Phrase(f"server_refusal.{reason}", **values))
        self.reason = reason


@dataclass
class Offer:
    question: Question
    proposer: str
    agreed: set[str] = field(default_factory=set)


@dataclass
class Seating:
    """A holder is a device, and may have several seats. An `offer` lapses with any turn.

    `present` holds the devices that are connected, watchers among them.
    """

    match: Match
    holders: tuple[str | None, ...]
    present: frozenset[str] = frozenset()
    shared: bool = True
    offer: Offer | None = None

    @classmethod
    def local(cls, match: Match) -> "Seating":
        holders = tuple(None if seat.is_bot else LOCAL for seat in match.seats)
        return cls(match, holders, frozenset({LOCAL}), shared=False)

    def seats_of(self, holder: str) -> list[int]:
        return [seat for seat, each in enumerate(self.holders) if each == holder]

    @property
    def open_seats(self) -> list[int]:
        seats = self.match.seats
        return [n for n, each in enumerate(self.holders) if each is None and not seats[n].is_bot]

    @property
    def ended(self) -> bool:
        return self.match.phase in (Phase.OVER, Phase.ABANDONED)

    def is_to_move(self, holder: str) -> bool:
        begun = not self.open_seats and self.match.phase is Phase.PERSON
        return begun and self.holders[self.match.to_move] == holder

    def resigner(self, holder: str) -> int | None:
        """The device's seat that is to move, or else its only seat still in."""
        seats = [seat for seat in self.seats_of(holder) if self.match.may_resign(seat)]
        if self.open_seats or not seats:
            return None
        to_move = self.match.to_move
        return to_move if to_move in seats else seats[0] if len(seats) == 1 else None

    @property
    def voters(self) -> set[str]:
        """Those whose consent an offer needs. A player who is out has no say until the end."""
        seats = range(len(self.holders)) if self.ended else self.match.game.state.still_in
        return {holder for seat in seats if (holder := self.holders[seat])}

    def may_propose(self, holder: str, question: Question) -> bool:
        if not self.shared or self.open_seats or holder not in self.voters:
            return False
        if question == "rematch":
            return self.ended
        return self.match.conditions.undo and self.turns_kept(holder) is not None

    def turns_kept(self, holder: str) -> int | None:
        """How many turns are left once the device's last one is taken back, if it can be."""
        game = self.match.game
        players = [turn.player for turn in game.undoable]
        own = [n for n, player in enumerate(players) if self.holders[player] == holder]
        return len(game.turns) - len(players) + own[-1] if own else None
