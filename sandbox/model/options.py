"""The rule options and the playing conditions. House rules must combine, so they are data."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.hooks import require_rule_hooks
from sandbox.model.move import Kind, Move
from sandbox.model.phrase import Phrase, joined
from sandbox.model.schema import Checked, Length, Limit, Limits, Unit, Unlimited, Word, fields_of

Allowance = Annotated[Length, Limits(0, limits.MAX_ALLOWANCE)]
SLIDE_KINDS = (Kind.JOIN, Kind.ROLL, Kind.LEAVE)
TokenCount = Annotated[int, Limits(0, limits.MAX_TOKENS)]
SeatTokens = Annotated[tuple[TokenCount, ...], Limits(limits.MIN_PLAYERS, limits.MAX_PLAYERS)]
FOUL_LIMIT = 3
"""Where fouls are counted, so many in a row by one player put that player out."""
_USUAL: Any = None  # left out, and so whatever `moves_by` has


class MovesBy(Word):
    """How a join or a leave is made. A roll is the finger's in both games."""

    SLIDE = "slide"
    FLICK = "flick"


class OnFoul(Word):
    """What a foul costs. After `PASS`, the next player may move or hand the turn back."""

    RETRY = "retry"
    PASS = "pass"
    LOSE = "lose"


class Leave(Word):
    """Where the coin worth more than the old neighbour must be."""

    TOUCHED = "touched"
    CLUSTER = "cluster"


class Win(Word):
    """Whether making the last move wins or, in misère play, loses."""

    LAST = "last"
    MISERE = "misere"


class FlipStyle(Word):
    """What a player may turn over. Under all but `MOVER`, that is the whole turn."""

    NEVER = "never"
    FREE = "free"
    CLUSTER = "cluster"
    MOVER = "mover"
    PINNED = "pinned"
    ANY = "any"


@dataclass(frozen=True, slots=True)
class FlipRule(Checked):
    """The flips that a player may choose.

    `tokens` is one number for all, a number for each seat, or None for unlimited. Whoever lost the
    last game of a series gets `loser_tokens` more. With `toss`, half of all flips turn nothing
    over. Such a turn is over, and its token spent.
    """

    style: FlipStyle = FlipStyle.NEVER
    tokens: Annotated[TokenCount | SeatTokens | None, Unlimited()] = 1
    stuck_only: bool = False
    toss: bool = False
    loser_tokens: TokenCount = 0

    @classmethod
    def named(cls) -> dict[str, "FlipRule"]:
        return {style: cls(style) for style in FlipStyle}

    def _check(self) -> None:
        if self.tokens is None:
            if self.style not in (FlipStyle.NEVER, FlipStyle.MOVER):
                raise InputError(Phrase("scene_error.endless_flips"))
            if self.loser_tokens:
                raise InputError(Phrase("flip_error.unlimited_loser"))
            return
        most = self.loser_tokens + (
            self.tokens if isinstance(self.tokens, int) else max(self.tokens)
        )
        if not most:
            raise InputError(Phrase("flip_error.no_tokens"))
        if most > limits.MAX_TOKENS:
            raise InputError(Phrase("flip_error.too_many", count=most, most=limits.MAX_TOKENS))

    def tokens_for(self, seat: int, *, lost: bool = False) -> int | None:
        """Return the tokens that a seat starts with, if it `lost` the last game or not."""
        if self.tokens is None:
            return None
        own = self.tokens if isinstance(self.tokens, int) else self.tokens[seat]
        return own + lost * self.loser_tokens


class AutoCoin(Word):
    """Which coins an automatic flip turns over."""

    MOVED = "moved"
    LANDED_ON = "landed-on"
    """Each coin that the mover newly touches, so not the one that it rolled round."""
    LEFT = "left"
    """The neighbour that the mover left."""
    CLUSTER = "cluster"
    """All of the cluster that the mover ends in, itself included."""


@dataclass(frozen=True, slots=True)
class AutoFlip(Checked):
    """A flip that follows these kinds of slide by itself, once the slide has been judged.

    `after` is kept in one order and with only the kinds that can apply, so equal rules are equal.
    """

    coin: AutoCoin
    after: Annotated[tuple[Kind, ...], Limits(least=1)] = SLIDE_KINDS

    def _check(self) -> None:
        if Kind.FLIP in self.after:
            raise InputError(Phrase("flip_error.after_flip"))
        possible = (Kind.LEAVE,) if self.coin is AutoCoin.LEFT else SLIDE_KINDS
        after = tuple(kind for kind in possible if kind in self.after)
        if not after:
            raise InputError(Phrase("flip_error.nothing_left"))
        object.__setattr__(self, "after", after)


@dataclass(frozen=True, slots=True)
class Referee(Checked):
    """What the referee forgives, in mm.

    `reach` is the largest final gap that is closed for the player, `nudge` how far another
    coin may move, and `roll_gap` how far a rolling coin may stray from its neighbour.
    """

    name: str
    reach: Allowance
    nudge: Allowance
    roll_gap: Allowance

    @staticmethod
    def named() -> dict[str, "Referee"]:
        return REFEREES


ALLOWANCES = tuple(name for name, each in fields_of(Referee).items() if each.unit)
"""The fields of a `Referee` that are lengths."""
REFEREES = {
    referee.name: referee
    for referee in (
        Referee("strict", reach=0.3, nudge=0.2, roll_gap=0.5),
        Referee("cafe", reach=1.0, nudge=1.0, roll_gap=2.5),
        Referee("flick", reach=5.0, nudge=5.0, roll_gap=5.0),
        Referee("off", reach=0.0, nudge=0.0, roll_gap=0.0),
    )
}
USUAL_REFEREE = {MovesBy.SLIDE: REFEREES["cafe"], MovesBy.FLICK: REFEREES["flick"]}
USUAL_ON_FOUL = {MovesBy.SLIDE: OnFoul.RETRY, MovesBy.FLICK: OnFoul.PASS}


class NamedRule:
    """What files and the panel know of a house rule in Python. `HouseRule` adds what it does."""

    name: str
    sentence: str = ""


@dataclass(frozen=True)
class AbsentRule(NamedRule):
    """A house rule that a file names, but that is not loaded. Its games can only be replayed."""

    name: str


def require_plugin_name(plugin: object) -> None:
    name, sentence = getattr(plugin, "name", None), getattr(plugin, "sentence", "")
    if not (isinstance(name, str) and name.isprintable() and name == name.strip() and name):
        raise InputError(Phrase("plugin_error.no_name", kind=type(plugin).__name__))
    limits.require_within(Phrase("error_place.name_length"), len(name), 1, limits.MAX_ID_LENGTH)
    if isinstance(plugin, NamedRule) and not isinstance(sentence, str):
        raise InputError(Phrase("plugin_error.sentence", name=name))


@dataclass(frozen=True, slots=True)
class Rules(Checked):
    """Under `leave = "cluster"`, the `touched` reading applies after `idle_limit` moves with no
    new touch, until the next new touch. `house` holds `HouseRule` objects, asked in that order.

    A `referee` or an `on_foul` that is left out is the usual one for `moves_by`.
    """

    players: Annotated[int, Limits(limits.MIN_PLAYERS, limits.MAX_PLAYERS)] = 2
    referee: Referee = _USUAL
    on_foul: OnFoul = _USUAL
    leave: Leave = Leave.TOUCHED
    flip: FlipRule = field(default_factory=FlipRule)
    win: Win = Win.LAST
    idle_limit: Annotated[Limit, Limits(1, limits.MAX_IDLE_LIMIT)] = 10
    house: Annotated[tuple[NamedRule, ...], Limits(most=limits.MAX_HOUSE_RULES)] = field(
        default=(),
        hash=False,  # a user's may have no hash
    )
    moves_by: MovesBy = MovesBy.SLIDE
    auto_flip: Annotated[tuple[AutoFlip, ...], Limits(most=len(AutoCoin) * len(SLIDE_KINDS))] = ()

    def __post_init__(self) -> None:
        flicked = isinstance(self.moves_by, str) and self.moves_by == MovesBy.FLICK
        game = MovesBy.FLICK if flicked else MovesBy.SLIDE  # a wrong word is refused below
        for name, usual in (("referee", USUAL_REFEREE[game]), ("on_foul", USUAL_ON_FOUL[game])):
            if getattr(self, name) is _USUAL:
                object.__setattr__(self, name, usual)
        Checked.__post_init__(self)

    def _check(self) -> None:
        if isinstance(tokens := self.flip.tokens, tuple) and len(tokens) != self.players:
            raise InputError(Phrase("flip_error.seats", count=len(tokens), players=self.players))
        for number, rule in enumerate(self.house):
            require_plugin_name(rule)
            if not isinstance(rule, AbsentRule):
                require_rule_hooks(rule)
            if any(rule.name == other.name for other in self.house[:number]):
                raise InputError(Phrase("scene_error.house_twice", name=rule.name))

    @property
    def absent(self) -> tuple[str, ...]:
        """The names of the house rules that are not loaded."""
        return tuple(rule.name for rule in self.house if isinstance(rule, AbsentRule))

    def require_house_rules(self) -> None:
        if absent := self.absent:
            names = joined("error.both", [f'"{name}"' for name in absent])
            raise InputError(Phrase("plugin_error.not_loaded", names=names))

    @property
    def refereed(self) -> bool:
        return self.referee.name != "off"

    @property
    def flicked(self) -> bool:
        """Whether this is the flick game."""
        return self.moves_by is MovesBy.FLICK

    @property
    def counts_fouls(self) -> bool:
        """Whether a third foul running puts a player out. In the flick game it does so under
        `retry` too, since moves may remain that nobody can shoot."""
        return self.on_foul is OnFoul.PASS or (self.flicked and self.on_foul is OnFoul.RETRY)

    def needs_flick(self, move: Move) -> bool:
        """Whether dragging or pushing this move would be a foul."""
        return self.flicked and move.kind in (Kind.JOIN, Kind.LEAVE)

    @property
    def allows_flips(self) -> bool:
        """Whether a player may choose to flip."""
        return self.flip.style is not FlipStyle.NEVER

    def tosses(self, move: Move) -> bool:
        """Whether chance decides if this move is made."""
        return self.flip.toss and move.spends_token


@dataclass(frozen=True, slots=True)
class Conditions(Checked):
    """With `real_hand`, a person's finger is not assisted, and may shove other coins.

    `clock` is each person's seconds for the game, or 0 for no clock. Each legal move adds
    `increment` seconds. `hints` and `undo` say whether those are allowed.
    """

    real_hand: bool = False
    hints: bool = True
    undo: bool = True
    clock: Annotated[int, Unit("s"), Limits(0, limits.MAX_CLOCK)] = 0
    increment: Annotated[int, Unit("s"), Limits(0, limits.MAX_INCREMENT)] = 0
