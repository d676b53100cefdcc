"""What the window remembers between runs."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields, make_dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from sandbox.files.documents import read_document, write_document
from sandbox.files.keys import from_data
from sandbox.files.language import LANGUAGES
from sandbox.files.locking import locked
from sandbox.files.scenes import scene_data, scene_from_data
from sandbox.files.text import is_file
from sandbox.files.words import choose
from sandbox.model import limits
from sandbox.model.currency import CURRENCIES
from sandbox.model.errors import InputError, naming
from sandbox.model.folders import user_folder
from sandbox.model.options import REFEREES, Conditions, FlipRule, FlipStyle, Rules
from sandbox.model.phrase import Phrase
from sandbox.model.plugins import bot_names, offered_rules
from sandbox.model.record import HUMAN, LEVELS, MASTER, person_name
from sandbox.model.scene import Scene
from sandbox.model.table import Edge

FORMAT = 2
# The keys of format 1. A newer key is written only if it is not at its default.
_FIRST_KEYS = {"format", "language", "muted", "show_landings", "level", "setup", "solved"}
_FIRST_SETUP_KEYS = {
    *("players", "coins", "currency", "surface", "referee", "on_foul", "leave"),
    *("flip", "tokens", "stuck_only", "toss"),
}
_Side = Annotated[int, Meta(ge=1)]
PURSES = range(4, 41)
CLOCKS = (0, 30, 60, 120, 180, 300, 600, 900, 1800)  # s
INCREMENTS = (0, 1, 2, 3, 5, 10, 15, 30)  # s
IDLE_LIMITS = (2, 4, 6, 10, 20, 50)  # moves
GAME_REFEREES = tuple(name for name, referee in REFEREES.items() if Rules(referee=referee).refereed)


def _spell(holder: object, key: str, choices: tuple[str, ...]) -> None:
    """Give a frozen field its proper spelling, or refuse it by name."""
    with naming(key):
        object.__setattr__(holder, key, choose(getattr(holder, key), choices))


def _own_options(model: Any, *others: str) -> dict[str, Any]:
    """Each field of `model` but the `others`, as its type and default."""
    kept = (each for each in fields(model) if each.name not in others)
    return {each.name: (each.type, getattr(model(), each.name)) for each in kept}


# The rules lie flat among the other choices, under the names of the model's fields. They are
# not a `Rules`, since the sheet remembers choices that the present flip style has no use for.
_RULES = _own_options(Rules, "players", "referee", "flip", "house")
_FLIP = _own_options(FlipRule, "style", "tokens")
_CONDITIONS = _own_options(Conditions)
_KEYS = {
    "players": (tuple[str, ...], (HUMAN, HUMAN)),
    "coins": (int, 12),
    "currency": (str, "yen"),
    "surface": (str, "wood"),
    "referee": (str, Rules().referee.name),
    **_RULES,
    "flip": (FlipStyle, FlipRule().style),
    "tokens": (int, FlipRule().tokens),
    **_FLIP,
    **_CONDITIONS,
    "names": (tuple[str, ...], ()),
    "heads": (int | None, None),
    "cafe_table": (bool, False),
    "rim": (bool, False),
    "house": (tuple[str, ...], ()),
}
_SetupKeys: Any = make_dataclass(
    "SetupKeys", [(key, kind, default) for key, (kind, default) in _KEYS.items()], frozen=True
)


@dataclass(frozen=True)
class Setup(_SetupKeys):  # type: ignore[misc]
    """The choices of the new-game sheet. `tokens` of 0 means unlimited.

    `names` has the name of the person in each seat, and may be short or hold empty ones.
    `house` may name rules that are not loaded in this run: they stay off.
    """

    def __post_init__(self) -> None:
        limits.require_within("players", len(self.players), limits.MIN_PLAYERS, limits.MAX_PLAYERS)
        limits.require_within("coins", self.coins, PURSES[0], PURSES[-1])
        limits.require_within("heads", self.heads or 0, 0, PURSES[-1])
        limits.require_within("tokens", self.tokens, 0, limits.MAX_TOKENS)
        players = tuple(choose(player, (HUMAN, *bot_names())) for player in self.players)
        object.__setattr__(self, "players", players)
        limits.require_within("names", len(self.names), 0, limits.MAX_PLAYERS)
        object.__setattr__(self, "names", tuple(map(person_name, self.names)))
        self.conditions()
        _spell(self, "currency", CURRENCIES)
        _spell(self, "referee", GAME_REFEREES)

    @property
    def flip_tokens(self) -> int:
        """`tokens`, as far as the flip style allows."""
        return max(0 if self.flip is FlipStyle.MOVER else 1, int(self.tokens))

    @property
    def scatter_heads(self) -> int | None:
        """`heads`, as far as the purse allows."""
        return None if self.heads is None else min(int(self.heads), int(self.coins))

    def without_plugin_bots(self, level: str) -> "Setup":
        """What can be remembered, since the next run may not load the same bots."""
        players = (each if each in (HUMAN, *LEVELS) else level for each in self.players)
        return Setup(**asdict(self) | {"players": tuple(players)})

    def rules(self) -> Rules:
        flip = {name: getattr(self, name) for name in _FLIP}
        flip["toss"] &= self.flip is not FlipStyle.NEVER
        return Rules(
            players=len(self.players),
            referee=REFEREES[self.referee],
            flip=FlipRule(self.flip, self.flip_tokens or None, **flip),
            house=tuple(rule for name, rule in offered_rules().items() if name in self.house),
            **{name: getattr(self, name) for name in _RULES},
        )

    def conditions(self) -> Conditions:
        return Conditions(**{name: getattr(self, name) for name in _CONDITIONS})

    def scene(self) -> Scene:
        data = {
            "currency": self.currency,
            "table": {"surface": self.surface, "edge": Edge.RIM if self.rim else Edge.OPEN},
            "obstacles": scene_data("cafe-table")["obstacles"] if self.cafe_table else [],
            "scatter": {"count": self.coins, "heads": self.scatter_heads},
        }
        return replace(scene_from_data(data, Phrase("error_place.new_game")), rules=self.rules())


@dataclass(frozen=True)
class LevelResults:
    won: Annotated[int, Meta(ge=0)] = 0
    lost: Annotated[int, Meta(ge=0)] = 0


@dataclass(frozen=True)
class Settings:
    """`level` is the computer's last, and `solved` names the finished lessons and puzzles.

    `hinted` names the puzzles that were finished with hints, and which are not `solved` by that.
    `results` are the user's against each level. `window` is the size that it was last given.
    """

    format: int = 1
    language: str = "system"
    muted: bool = False
    show_landings: bool = True
    level: str = "easy"
    setup: Setup = field(default_factory=Setup)
    solved: tuple[str, ...] = ()
    results: dict[str, LevelResults] = field(default_factory=dict)
    window: tuple[_Side, _Side] | None = None
    full_screen: bool = False
    hinted: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _spell(self, "language", ("system", *LANGUAGES))
        _spell(self, "level", LEVELS)

    def changed(self, **changes: Any) -> "Settings":
        """What is solved stays solved: `solved` and `hinted` only add to what is there."""
        for key in ("solved", "hinted"):
            changes[key] = tuple(dict.fromkeys((*getattr(self, key), *changes.get(key, ()))))
        return replace(self, **changes)

    def with_result(self, level: str, won: bool) -> "Settings":
        before = self.results.get(level, LevelResults())
        after = LevelResults(before.won + won, before.lost + (not won))
        return replace(self, results=self.results | {level: after})


def settings_path() -> Path:
    return user_folder() / "settings.json"


def load_settings(path: Path) -> Settings:
    """The defaults if there is no file yet."""
    if not is_file(path):
        return Settings()
    try:
        data = read_document(path, FORMAT)
        with naming(path):
            return from_data(data, Settings)
    except InputError as error:
        raise InputError(Phrase("read_error.settings", cause=error.message)) from None


def update_settings(change: Callable[[Settings], Settings], path: Path) -> Settings:
    """Make one change to the file as it is now, which keeps those of other windows."""
    with locked(path):
        settings = change(load_settings(path))
        save_settings(settings, path)
    return settings


def save_settings(settings: Settings, path: Path) -> None:
    """In format 1 as long as that can hold them, so that release 1.0 still opens the file."""
    data = _used_keys(settings, _FIRST_KEYS)
    data["setup"] = _used_keys(settings.setup, _FIRST_SETUP_KEYS)
    newer = data.keys() - _FIRST_KEYS or data["setup"].keys() - _FIRST_SETUP_KEYS
    newer = newer or MASTER in (settings.level, *settings.setup.players)
    write_document(path, data | {"format": FORMAT if newer else 1})


def _used_keys(chosen: Settings | Setup, always: set[str]) -> dict[str, Any]:
    defaults = asdict(type(chosen)())
    pairs = asdict(chosen).items()
    return {key: each for key, each in pairs if key in always or each != defaults[key]}
