"""A game as it was played. It holds positions, so it reads the same under any physics."""

from dataclasses import dataclass, field, replace
from typing import Annotated

from sandbox.model import limits
from sandbox.model.coin import Coin
from sandbox.model.errors import InputError
from sandbox.model.gesture import Coordinate, Gesture, HandBack
from sandbox.model.move import Verdict
from sandbox.model.options import Conditions, OnFoul, Rules
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.model.schema import Checked, Limits
from sandbox.model.state import Reason, TurnState
from sandbox.model.table import Surface

HUMAN = "human"
MASTER = "master"
LEVELS = ("random", "easy", "medium", "strong", MASTER)

_Seconds = Annotated[float, Limits(0, 7 * 24 * 3600)]  # a finger may hold a coin for long
_JOINERS = "\u200c\u200d"  # invisible, but Persian names and emoji are spelt with them


def clean_name(typed: str, longest: int) -> str:
    """What can be printed of it, on one line."""
    kept = (each for each in typed if each.isprintable() or each.isspace() or each in _JOINERS)
    return " ".join("".join(kept).split())[:longest].rstrip()


def person_name(typed: str) -> str:
    """A name as it goes into a record: on one short line, and never a word that means a kind of
    player. It is empty if nothing is left of it."""
    name = clean_name(typed, limits.MAX_NAME_LENGTH)
    return name.capitalize() if name in (HUMAN, *LEVELS) else name


@dataclass(frozen=True, slots=True)
class Turn(Checked):
    """One gesture, or a flip and the slide that follows it.

    `settled` is the table as the physics left it, before any tidying. `trail` is the mover's
    way as (seconds, x, y), thinned for showing it again. Under house rules, `standing` is what they
    made of the move, and the verdict's position has their changes too. `tossed` says that
    chance decided its flip. `penalty` is what a foul cost, which may differ from the rules'
    `on_foul`: a third foul running has `LOSE`.
    """

    player: int
    gestures: tuple[Gesture, ...]
    verdict: Verdict
    settled: Position
    seconds: _Seconds = 0.0
    trail: tuple[tuple[_Seconds, Coordinate, Coordinate], ...] = ()
    standing: TurnState | None = None
    tossed: bool = field(default=False, compare=False)  # it follows from the rest and the rules
    penalty: OnFoul | None = field(default=None, compare=False)

    def under(self, rules: Rules) -> "Turn":
        """The turn with `tossed` filled in. A flip that was refused was never tossed."""
        made = self.verdict.flip and (self.verdict.legal or len(self.gestures) > 1)
        return replace(self, tossed=True) if made and rules.flip.toss else self

    @property
    def auto_flipped(self) -> tuple[Coin, ...]:
        """The coins that a rule turned over once the move was made, as they then lay."""
        if not self.verdict.legal:
            return ()
        pairs = zip(self.settled.coins, self.verdict.position.coins, strict=True)
        return tuple(after for before, after in pairs if before.face is not after.face)

    @property
    def handed_back(self) -> bool:
        return self.gestures == (HandBack(),)

    @property
    def surface(self) -> Surface:
        """The surface that the turn was played on."""
        return self.settled.table.surface


@dataclass(frozen=True, slots=True)
class Forfeit(Checked):
    """A player resigned or ran out of time, once `after` turns had been played.

    If that ended a turn on the clock, `cut_short` has its seat and the seconds that it had taken.
    """

    seat: int
    reason: Reason
    after: int
    cut_short: tuple[int, Annotated[float, Limits(least=0)]] | None = None

    def _check(self) -> None:
        if self.reason not in (Reason.RESIGNATION, Reason.TIME):
            raise InputError(Phrase("record_error.reason", reason=self.reason))


@dataclass(frozen=True, slots=True)
class Record(Checked):
    """`scene` has its coins as they were dealt, and `opening` as they lay once at rest.

    `players` names who had each seat: "human", a bot's level, or a name of the user's own. `bots`
    lists the seats of bots that are no level. `next_surface` is the surface to play on with, if
    it was changed after the last turn.

    `people` lists the seats of people who play against a level under their own names. With a
    clock, `turn_times` has the seconds that each turn took, and then those of the turn under way.
    `score` has each seat's wins in the games before this rematch, and `losers` lost the last of
    them. A `variation` branches off from
    a finished game against a level, so its result is not counted again. `tossed` is the coin that
    a toss has turned over, and that the player to move must now slide.
    """

    scene: Scene
    opening: Position
    players: tuple[str, ...]
    seed: int = 0
    first: int = 0
    opening_seconds: _Seconds = 0.0
    turns: tuple[Turn, ...] = ()
    to_move: int = 0
    over: bool = False
    winner: int | None = None
    bots: tuple[int, ...] = ()
    next_surface: Surface | None = None
    conditions: Conditions = field(default_factory=Conditions)
    people: tuple[int, ...] = ()
    forfeits: tuple[Forfeit, ...] = ()
    turn_times: tuple[Annotated[float, Limits(least=0)], ...] = ()
    score: tuple[Annotated[int, Limits(0, limits.MAX_GAMES)], ...] = ()
    variation: bool = False
    tossed: str | None = None
    losers: tuple[int, ...] = ()

    def _check(self) -> None:
        seats = {self.first, self.to_move, self.winner or 0, *self.bots, *self.people, *self.losers}
        seats.update(forfeit.seat for forfeit in self.forfeits)
        for seat in seats.union(turn.player for turn in self.turns):
            limits.require_within(Phrase("error_place.seat"), seat, 0, self.scene.rules.players - 1)
        if self.score and len(self.score) != len(self.players):
            raise InputError(Phrase("record_error.score", players=len(self.players)))
        if len(self.turn_times) > len(self.turns) + 1:
            raise InputError(Phrase("record_error.turn_times"))
        usual = self.scene.rules.on_foul  # for a foul that names no penalty
        turns = (
            replace(turn, penalty=usual) if turn.verdict.foul and not turn.penalty else turn
            for turn in self.turns
        )
        object.__setattr__(self, "turns", tuple(turns))

    @property
    def beaten(self) -> tuple[int, ...]:
        """The seats that lost this game, and so are the `losers` of the next in a series."""
        seats = range(len(self.players))
        return () if self.winner is None else tuple(seat for seat in seats if seat != self.winner)

    @property
    def positions(self) -> tuple[Position, ...]:
        """The opening, then the table after each turn."""
        return self.opening, *(turn.verdict.position for turn in self.turns)

    @property
    def seconds(self) -> float:
        return self.opening_seconds + sum(turn.seconds for turn in self.turns)
