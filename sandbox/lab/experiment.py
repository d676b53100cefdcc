"""An experiment: the variants of the game to compare, and who plays them."""

import re
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from sandbox.bots.analysis import MASTER_NODES, PLAYOUTS
from sandbox.files.keys import to_int
from sandbox.files.words import choose, match
from sandbox.model import limits
from sandbox.model.errors import InputError, MisfitError
from sandbox.model.options import FlipStyle, Rules
from sandbox.model.plugins import bot_names, offered_bots
from sandbox.model.record import MASTER
from sandbox.model.scene import Scene
from sandbox.model.schema import Limits, Share

Player = str | int
"""A level, a plug-in's bot, "solver N" with N nodes a move, or a tree search's playouts a move."""

RANDOM = "random"
DEFAULT_PLAYOUTS = 100
MAX_PLAYOUTS = 1_000_000
MAX_NODES = 10_000_000
MAX_VARIANTS = 100
MAX_RUNGS = 4
RUNG_RATIO = 4  # each bot of a ladder has so many times the budget of the one below
MAX_SEED = 2**63 - 1
_Games = Annotated[int, Limits(1, limits.MAX_GAMES)]
_Nodes = Annotated[int, Limits(1, MAX_NODES)]
_Title = Annotated[str, Limits(most=80)]
_SOLVER = "solver "
_LEAST_EFFORT = 4  # with fewer playouts or nodes, a bot all but moves at random


def player_named(word: str) -> Player:
    solver = re.fullmatch(r"\s*solver[\s:_]*(.*\d.*)", word, re.IGNORECASE)
    if solver and not match(word, offered_bots()):
        return f"{_SOLVER}{_budget(solver[1], 'nodes', MAX_NODES)}"
    # A plug-in's name starts with a letter, and may hold digits.
    if word.strip()[:1].isalpha() or not any(character.isdigit() for character in word):
        try:
            return choose(word, bot_names())
        except InputError as error:
            raise InputError(
                f'{error} A number of playouts will do too, or "solver 3200"'
            ) from None
    return _budget(word, "playouts", MAX_PLAYOUTS)


def _budget(word: str, unit: str, most: int) -> int:
    try:
        count = to_int(word)
    except MisfitError as error:
        raise InputError(f"a number of {unit} {error}") from None
    limits.require_within(f"a bot's {unit}", count, 1, most)
    return count


def nodes_of(player: Player) -> int | None:
    """None unless it is a solver."""
    if isinstance(player, str) and player.startswith(_SOLVER):
        return int(player.removeprefix(_SOLVER))
    return MASTER_NODES if player == MASTER else None


def playouts_of(player: Player) -> int | None:
    """None unless it is a tree search."""
    return player if isinstance(player, int) else PLAYOUTS.get(player)


def effort(player: Player) -> int:
    """Its nodes or its playouts, or 0 if it has neither."""
    return nodes_of(player) or playouts_of(player) or 0


def weakened(player: Player, divisor: int) -> Player:
    """With its budget divided. A bot that has no budget stays as it is."""
    if nodes := nodes_of(player):
        return f"{_SOLVER}{max(1, nodes // divisor)}"
    playouts = playouts_of(player)
    return max(1, playouts // divisor) if playouts else player


@dataclass(frozen=True, slots=True)
class Skill:
    """Each opening is played again by one stronger bot against weaker ones."""

    stronger: Player
    weaker: Player


@dataclass(frozen=True, slots=True)
class HandSettings:
    """The hand that plays each move through the physics, as in `Hand`."""

    tremor: Share = 0.0
    flicks: bool = False
    improvises: bool = False


@dataclass(frozen=True, slots=True)
class Proof:
    """The first `games` openings are cut to `coins` coins and solved with flips and without:
    by the solver if it is given `nodes`, and else by the tree search."""

    games: _Games = 100
    coins: Annotated[int, Limits(2, limits.MAX_REFEREED_COINS)] = 5
    playouts: Annotated[int, Limits(1, MAX_PLAYOUTS)] = 50_000
    nodes: _Nodes | None = None


@dataclass(frozen=True, slots=True)
class Solving:
    """The first `games` games are solved from their ends back, with `nodes` for each position."""

    games: _Games = 50
    nodes: _Nodes = 12_800


@dataclass(frozen=True, slots=True)
class Variant:
    """`analysis` is the playouts spent on judging who leads at each turn, if that is asked for.

    `hands` has one for each seat. With none, moves are made exactly, with no physics. Each bot of
    the `ladder` plays the one before it. `recheck` is the same variant with weaker bots.
    `plugin_bots` are the user's own that it names, which go with it to the workers.
    """

    name: _Title
    scene: Scene
    players: tuple[Player, ...]
    analysis: int | None = None
    skill: Skill | None = None
    hands: tuple[HandSettings, ...] = ()
    proof: Proof | None = None
    ladder: tuple[Player, ...] = ()
    solving: Solving | None = None
    recheck: "Variant | None" = None
    plugin_bots: tuple[Any, ...] = field(default=(), hash=False)

    @property
    def seats(self) -> int:
        return self.scene.rules.players

    @property
    def hand(self) -> HandSettings | None:
        """The first seat's."""
        return self.hands[0] if self.hands else None

    @property
    def flips(self) -> bool:
        return self.scene.rules.flip.style is not FlipStyle.NEVER

    @property
    def among_equals(self) -> bool:
        return len(set(self.players)) == 1 and len(set(self.hands)) <= 1

    @property
    def played_at_random(self) -> bool:
        return all(bot == RANDOM or 0 < effort(bot) < _LEAST_EFFORT for bot in self.players)

    @property
    def can_show_fairness(self) -> bool:
        return self.among_equals and not self.played_at_random

    @property
    def seats_differ(self) -> bool:
        """Whether the rules may treat the seats unequally, whoever starts."""
        rules = self.scene.rules
        return isinstance(rules.flip.tokens, tuple) or bool(rules.house)

    @property
    def judging_playouts(self) -> int:
        """The playouts for judging a position: the `analysis`, or else a player's own."""
        if self.analysis is not None:
            return self.analysis
        return next((bot for bot in self.players if isinstance(bot, int)), DEFAULT_PLAYOUTS)

    def weaker(self, players: tuple[Player, ...], skill: Skill | None) -> "Variant":
        """This variant as other bots play it for a `recheck`, without its costly measures."""
        return replace(self, players=players, skill=skill, analysis=0, proof=None, ladder=())


@dataclass(frozen=True, slots=True)
class Group:
    """Variants that are judged as one, by their places in the experiment."""

    name: str
    members: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Experiment:
    """`games` is for each variant. In each of `axes`, every group is compared with the first.

    `source` is the name or path that the experiment was loaded by, and `text` its file.
    `long_games` takes the place of `games` in a long run. `played_by` names the other release
    that played its games, which are only to be reported.
    """

    name: _Title
    variants: tuple[Variant, ...]
    axes: tuple[tuple[Group, ...], ...]
    games: int = 1_000
    seed: int = 0
    question: Annotated[str, Limits(most=300)] = ""
    source: str = ""
    text: str = ""
    long_games: _Games | None = None
    played_by: str | None = None

    def __post_init__(self) -> None:
        limits.require_within("games", self.games, 1, limits.MAX_GAMES)
        limits.require_within("seed", self.seed, -MAX_SEED, MAX_SEED)
        if self.total > limits.MAX_GAMES:
            raise InputError(
                f"{self.games:,} games for each of {len(self.variants)} variants are too many. "
                f"The limit is {limits.MAX_GAMES:,} games in all"
            )

    @property
    def total(self) -> int:
        return self.games * len(self.variants)

    def baseline_of(self, place: int) -> int:
        """Return the place of the first variant with as many seats: a card compares with that."""
        seats = self.variants[place].seats
        return next(first for first, each in enumerate(self.variants) if each.seats == seats)

    def usual_rules(self, place: int) -> Rules | None:
        """Return the baseline's rules, if they differ in the legal moves or what follows them."""
        own = self.variants[place].scene.rules
        usual = self.variants[self.baseline_of(place)].scene.rules
        if usual is own:
            return None
        usual = replace(usual, referee=own.referee, on_foul=own.on_foul, moves_by=own.moves_by)
        return None if usual == own else usual

    @property
    def plugins(self) -> list[Any]:
        """The house rules and the user's bots that its variants name."""
        return [each for v in self.variants for each in (*v.scene.rules.house, *v.plugin_bots)]

    @property
    def rests_on_analyst(self) -> bool:
        """Whether nothing better than the `analysis` says who led."""
        return not any(each.solving or each.recheck for each in self.variants)
