"""Which device holds which seat, what those devices have agreed to, and how one is refused."""

from dataclasses import dataclass, field
from typing import Literal

from sandbox.game.match import Match, Phase
from sandbox.model.errors import CoinClustersError
from sandbox.model.phrase import Phrase

LOCAL = "local"
"""The device that holds every person's seat in a game that is not shared."""

Question = Literal["take_back", "rematch", "seat"]


class RefusedError(CoinClustersError):
    """`reason` names a phrase of [server_refusal], and `values` fill its places."""

    def __init__(self, reason: str, **values: object) -> None:
        super().__init__(Phrase(f"server_refusal.{reason}", **values))
        self.reason = reason


@dataclass
class Offer:
    """`seat` is the one that is asked for, if that is the question."""

    question: Question
    proposer: str
    seat: int | None = None
    agreed: set[str] = field(default_factory=set)


@dataclass
class Seating:
    """A holder is a device, and may have several seats.

    `present` holds the devices that are connected, watchers among them. The players have
    `gathered` once all of them have had the table in view together. A table is `superseded` once
    its rematch has begun. `notices` are the refusals that devices have yet to be told of.
    """

    match: Match
    holders: tuple[str | None, ...]
    present: frozenset[str] = frozenset()
    shared: bool = True
    superseded: bool = False
    gathered: bool = False
    offer: Offer | None = None
    notices: list[tuple[str, RefusedError]] = field(default_factory=list)

    @classmethod
    def local(cls, match: Match) -> "Seating":
        holders = tuple(None if seat.is_bot else LOCAL for seat in match.seats)
        return cls(match, holders, frozenset({LOCAL}), shared=False, gathered=True)

    def seats_of(self, holder: str) -> list[int]:
        return [seat for seat, each in enumerate(self.holders) if each == holder]

    @property
    def open_seats(self) -> list[int]:
        seats = self.match.seats
        return [n for n, each in enumerate(self.holders) if each is None and not seats[n].is_bot]

    @property
    def ended(self) -> bool:
        return self.match.phase in (Phase.OVER, Phase.ABANDONED)

    def attend(self, present: frozenset[str], ready: frozenset[str]) -> None:
        """Those of `present` that are `ready` have the table in view."""
        self.present = present
        self.gathered |= not self.open_seats and self.voters <= ready
        if (offer := self.offer) and offer.seat is not None:
            if offer.proposer not in present:
                self.offer = None
            elif offer.seat not in self.away_seats:
                self.drop_offer("holder_returned", {offer.proposer})

    @property
    def clocks_may_run(self) -> bool:
        """No time is lost by a player who is asking for their seat."""
        return self.gathered and not (self.offer and self.offer.question == "seat")

    @property
    def away_seats(self) -> list[int]:
        return [n for n, each in enumerate(self.holders) if each and each not in self.present]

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
        if not self.shared or self.superseded:
            return False
        if question == "seat":  # it may displace another offer, which those away cannot answer
            asked = self.offer is not None and self.offer.question == "seat"
            return bool(self.away_seats) and not (asked or self.seats_of(holder))
        if self.offer or self.open_seats or holder not in self.voters:
            return False
        if question == "rematch":
            return self.ended
        allowed = self.match.conditions.undo and not self.match.game.tossed
        return allowed and self.turns_kept(holder) is not None

    def may_turn_back(self, holder: str) -> bool:
        """A flip that awaits its slide is no move yet, so taking it back needs no consent."""
        game = self.match.game
        return bool(self.is_to_move(holder) and game.turned_over and not game.tossed)

    @property
    def deciders(self) -> set[str]:
        """Those who must answer the open offer. A seat is given by the players who are here."""
        if self.offer is None:
            return set()
        if self.offer.question == "seat":
            return {holder for holder in self.holders if holder in self.present and holder}
        return self.voters

    @property
    def parties(self) -> set[str]:
        """Those who are shown the open offer, and may end it."""
        return self.deciders | {self.offer.proposer} if self.offer else set()

    def drop_offer(self, reason: str, told: set[str]) -> None:
        self.notices += [(device, RefusedError(reason)) for device in sorted(told)]
        self.offer = None

    def hand_over(self, seat: int, device: str) -> None:
        """The device gets every seat of that one's holder."""
        holder = self.holders[seat]
        self.holders = tuple(device if each == holder else each for each in self.holders)

    def seats_to_leave(self, holder: str) -> list[int]:
        """The device's seats that are still in play, unless nobody else has a seat to play from."""
        seats, own = self.match.seats, self.seats_of(holder)
        alone = all(seat.is_bot or number in own for number, seat in enumerate(seats))
        if alone or self.ended:
            return []
        return [seat for seat in own if seat in self.match.game.state.still_in]

    def turns_kept(self, holder: str) -> int | None:
        """How many turns are left once the device's last one is taken back, if it can be."""
        game = self.match.game
        players = [turn.player for turn in game.undoable]
        own = [n for n, player in enumerate(players) if self.holders[player] == holder]
        return len(game.turns) - len(players) + own[-1] if own else None
