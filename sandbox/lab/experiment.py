"""An experiment: the variants of the game to compare, and who plays them."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from sandbox.lab.players import MAX_NODES, MAX_PLAYOUTS, Player
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.options import FlipStyle
from sandbox.model.scene import Scene
from sandbox.model.schema import Limits, Share

MAX_VARIANTS = 100
MAX_RUNGS = 4
RUNG_RATIO = 4  # each bot of a ladder has so many times the budget of the one below
MAX_SEED = 2**63 - 1
_Games = Annotated[int, Limits(1, limits.MAX_GAMES)]
_Nodes = Annotated[int, Limits(1, MAX_NODES)]
_Title = Annotated[str, Limits(most=80)]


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
    """`analysis` is the playouts spent on judging who leads at each turn; 0 leaves that out.

    `hands` has one for each seat. With none, moves are made exactly, with no physics. Each bot of
    the `ladder` plays the one before it. `recheck` is the same variant with weaker bots.
    `plugin_bots` are the user's own that it names, which go with it to the workers.
    """

    name: _Title
    scene: Scene
    players: tuple[Player, ...]
    analysis: int = 0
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

    @property
    def plugins(self) -> list[Any]:
        """The house rules and the user's bots that its variants name."""
        return [each for v in self.variants for each in (*v.scene.rules.house, *v.plugin_bots)]

    @property
    def rests_on_analyst(self) -> bool:
        """Whether nothing better than the `analysis` says who led."""
        return not any(each.solving or each.recheck for each in self.variants)
