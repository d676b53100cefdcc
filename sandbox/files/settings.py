"""What the window remembers between runs."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields, make_dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from sandbox.files.documents import read_document, write_document
from sandbox.files.keys import build, from_data, keys_of
from sandbox.files.language import LANGUAGES
from sandbox.files.locking import locked
from sandbox.files.scenes import scene_data, scene_from_data
from sandbox.files.text import is_file
from sandbox.model import limits
from sandbox.model.currency import CurrencyCode
from sandbox.model.errors import InputError, naming
from sandbox.model.folders import user_folder
from sandbox.model.options import (
    REFEREES,
    SLIDE_KINDS,
    USUAL_ON_FOUL,
    USUAL_REFEREE,
    AutoCoin,
    AutoFlip,
    Conditions,
    FlipRule,
    FlipStyle,
    MovesBy,
    OnFoul,
    Rules,
    TokenCount,
)
from sandbox.model.phrase import Phrase
from sandbox.model.plugins import bot_names, offered_rules
from sandbox.model.record import HUMAN, LEVELS, person_name
from sandbox.model.scene import Scene
from sandbox.model.schema import (
    Checked,
    Limits,
    OneOf,
    fields_of,
)
from sandbox.model.single_rules import AFTERS, after_key
from sandbox.model.table import Edge, Table

FORMAT = 2
PURSES = range(4, 41)
GAME_REFEREES = tuple(name for name, referee in REFEREES.items() if Rules(referee=referee).refereed)


def _options(model: Any, *others: str) -> dict[str, Any]:
    """The annotation and default of each field of `model` but the `others`."""
    kept = (each for each in fields(model) if each.name not in others)
    return {each.name: (each.type, fields_of(model)[each.name].default) for each in kept}


# The rules lie flat among the other choices, under the names of the model's fields. They are
# not a `Rules`, since the form remembers choices that the present flip style has no use for.
_RULES = _options(Rules, "players", "referee", "on_foul", "flip", "auto_flip", "house")
_FLIP = _options(FlipRule, "style", "tokens", "loser_tokens")
_CONDITIONS = _options(Conditions)
_TABLE = _options(
    Table,
    *("width", "height", "surface", "edge", "edge_restitution"),
    *("obstacles", "patches", "slope", "slope_direction"),
)
_Options: Any = make_dataclass(
    "Options",
    [
        (name, hint, usual)
        for name, (hint, usual) in (_RULES | _FLIP | _CONDITIONS | _TABLE).items()
    ],
    frozen=True,
    kw_only=True,
)
_Player = Annotated[str, OneOf(lambda: (HUMAN, *bot_names()))]
_Players = Annotated[tuple[_Player, ...], Limits(limits.MIN_PLAYERS, limits.MAX_PLAYERS)]
_RefereeName = Annotated[str, OneOf(lambda: GAME_REFEREES)]
_EverySeat = Annotated[tuple[TokenCount, ...], Limits(limits.MAX_PLAYERS, limits.MAX_PLAYERS)]
_Pixels = Annotated[int, Limits(least=1)]


@dataclass(frozen=True)
class Setup(_Options, Checked):  # type: ignore[misc]
    """The choices of the new-game form.

    `tokens` of 0 means unlimited, and None that each seat has its `seat_tokens`. `auto_coin` and
    `auto_after` are those of one automatic flip.

    `names` has the name of the person in each seat, and may be short or hold empty ones.
    `house` may name rules that are not loaded in this run: they stay off.
    The flick game has a `flick_referee` and a `flick_on_foul` of its own.
    """

    players: _Players = (HUMAN, HUMAN)
    coins: Annotated[int, Limits(PURSES[0], PURSES[-1])] = 12
    currency: CurrencyCode = "yen"
    surface: str = "wood"
    referee: _RefereeName = USUAL_REFEREE[MovesBy.SLIDE].name
    flip: FlipStyle = FlipStyle.NEVER
    tokens: TokenCount | None = 1
    names: Annotated[tuple[str, ...], Limits(most=limits.MAX_PLAYERS)] = ()
    heads: Annotated[int, Limits(0, PURSES[-1])] | None = None
    cafe_table: bool = False
    rim: bool = False
    house: tuple[str, ...] = ()
    on_foul: OnFoul = USUAL_ON_FOUL[MovesBy.SLIDE]
    flick_referee: _RefereeName = USUAL_REFEREE[MovesBy.FLICK].name
    flick_on_foul: OnFoul = USUAL_ON_FOUL[MovesBy.FLICK]
    seat_tokens: _EverySeat = (1,) * limits.MAX_PLAYERS
    loser_tokens: TokenCount = 0
    auto_coin: AutoCoin | None = None
    auto_after: Annotated[str, OneOf(lambda: AFTERS)] = after_key(SLIDE_KINDS)

    def _check(self) -> None:
        object.__setattr__(self, "names", tuple(map(person_name, self.names)))

    def flip_rule(self) -> FlipRule:
        """The choices, as far as the style and the limit on tokens allow."""
        options = {name: getattr(self, name) for name in _FLIP}
        if self.flip is FlipStyle.NEVER:
            return FlipRule()
        if self.tokens == 0:
            return FlipRule(self.flip, None if self.flip is FlipStyle.MOVER else 1, **options)
        tokens = self.tokens or self.seat_tokens[: len(self.players)]
        most = tokens if isinstance(tokens, int) else max(tokens)
        extra = min(self.loser_tokens, limits.MAX_TOKENS - most)
        return (
            FlipRule(self.flip, tokens, **options, loser_tokens=extra)
            if most + extra
            else FlipRule()
        )

    def auto_flips(self) -> tuple[AutoFlip, ...]:
        after = SLIDE_KINDS if self.auto_coin is AutoCoin.LEFT else AFTERS[self.auto_after]
        return (AutoFlip(self.auto_coin, after),) if self.auto_coin else ()

    @property
    def scatter_heads(self) -> int | None:
        """`heads`, as far as the purse allows. Coins that all show one face need a flip."""
        fewest = 1 if self.flip is FlipStyle.NEVER else 0
        return None if self.heads is None else max(fewest, min(self.heads, self.coins - 1))

    def without_plugin_bots(self, level: str) -> "Setup":
        """What can be remembered, since the next run may not load the same bots."""
        players = (each if each in (HUMAN, *LEVELS) else level for each in self.players)
        return replace(self, players=tuple(players))

    def rules(self) -> Rules:
        flicked = self.moves_by is MovesBy.FLICK
        return Rules(
            players=len(self.players),
            referee=REFEREES[self.flick_referee if flicked else self.referee],
            on_foul=self.flick_on_foul if flicked else self.on_foul,
            flip=self.flip_rule(),
            auto_flip=self.auto_flips(),
            house=tuple(rule for name, rule in offered_rules().items() if name in self.house),
            **{name: getattr(self, name) for name in _RULES},
        )

    def conditions(self) -> Conditions:
        return Conditions(**{name: getattr(self, name) for name in _CONDITIONS})

    def scene(self) -> Scene:
        data = {
            "currency": self.currency,
            "table": {
                "surface": self.surface,
                "edge": Edge.RIM if self.rim else Edge.OPEN,
                **{name: getattr(self, name) for name in _TABLE},
            },
            "obstacles": scene_data("cafe-table")["obstacles"] if self.cafe_table else [],
            "scatter": {"count": self.coins, "heads": self.scatter_heads},
        }
        return replace(scene_from_data(data, Phrase("error_place.new_game")), rules=self.rules())


@dataclass(frozen=True)
class LevelResults:
    won: Annotated[int, Limits(least=0)] = 0
    lost: Annotated[int, Limits(least=0)] = 0


@dataclass(frozen=True)
class Settings:
    """`level` is the computer's last, and `solved` names the finished lessons and puzzles.

    `hinted` names the puzzles that were finished with hints, and which are not `solved` by that.
    `results` are the user's against each level. `window` is the size that it was last given.
    """

    language: Annotated[str, OneOf(lambda: ("system", *LANGUAGES))] = "system"
    muted: bool = False
    show_landings: bool = True
    level: Annotated[str, OneOf(lambda: LEVELS)] = "easy"
    setup: Setup = field(default_factory=Setup)
    solved: tuple[str, ...] = ()
    results: dict[str, LevelResults] = field(default_factory=dict)
    window: tuple[_Pixels, _Pixels] | None = None
    full_screen: bool = False
    hinted: tuple[str, ...] = ()

    def changed(self, **changes: Any) -> "Settings":
        """What is solved stays solved: `solved` and `hinted` only add to what is there."""
        for key in ("solved", "hinted"):
            changes[key] = tuple(dict.fromkeys((*getattr(self, key), *changes.get(key, ()))))
        return replace(self, **changes)

    def with_result(self, level: str, won: bool) -> "Settings":
        before = self.results.get(level, LevelResults())
        after = LevelResults(before.won + won, before.lost + (not won))
        return replace(self, results=self.results | {level: after})


_FILE: Any = keys_of(Settings, format=int)


def settings_path() -> Path:
    return user_folder() / "settings.json"


def load_settings(path: Path) -> Settings:
    """The defaults if there is no file yet."""
    if not is_file(path):
        return Settings()
    try:
        data = read_document(path, FORMAT)
        with naming(path):
            return build(Settings, from_data(data, _FILE))
    except InputError as error:
        raise InputError(Phrase("read_error.settings", cause=error.message)) from None


def update_settings(change: Callable[[Settings], Settings], path: Path) -> Settings:
    """Make one change to the file as it is now, which keeps those of other windows."""
    with locked(path):
        settings = change(load_settings(path))
        save_settings(settings, path)
    return settings


def save_settings(settings: Settings, path: Path) -> None:
    write_document(path, {"format": FORMAT, **asdict(settings)})
