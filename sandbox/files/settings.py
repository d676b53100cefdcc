"""What the window remembers between runs."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from sandbox.files.currencies import CURRENCIES
from sandbox.files.documents import read_document, write_document
from sandbox.files.language import LANGUAGES
from sandbox.files.scenes import scene_from_data
from sandbox.files.text import is_file
from sandbox.files.typed import naming, typed
from sandbox.files.words import choose
from sandbox.folders import user_folder
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.options import REFEREES, FlipStyle, Leave, OnFoul, Rules
from sandbox.model.record import HUMAN, LEVELS
from sandbox.model.scene import Scene

FORMAT = 1
PURSES = range(4, 41)
GAME_REFEREES = tuple(name for name, referee in REFEREES.items() if Rules(referee=referee).refereed)


def _spell(holder: object, key: str, choices: tuple[str, ...]) -> None:
    """Give a frozen field its proper spelling, or refuse it by name."""
    with naming(key):
        object.__setattr__(holder, key, choose(getattr(holder, key), choices))


@dataclass(frozen=True)
class Setup:
    """The choices of the new-game sheet. `tokens` of 0 means unlimited."""

    players: tuple[str, ...] = (HUMAN, HUMAN)
    coins: int = 12
    currency: str = "yen"
    surface: str = "wood"
    referee: str = "cafe"
    on_foul: OnFoul = OnFoul.RETRY
    leave: Leave = Leave.TOUCHED
    flip: FlipStyle = FlipStyle.NEVER
    tokens: int = 1
    stuck_only: bool = False
    toss: bool = False

    def __post_init__(self) -> None:
        limits.require_within("players", len(self.players), limits.MIN_PLAYERS, limits.MAX_PLAYERS)
        limits.require_within("coins", self.coins, PURSES[0], PURSES[-1])
        limits.require_within("tokens", self.tokens, 0, limits.MAX_TOKENS)
        players = tuple(choose(player, (HUMAN, *LEVELS)) for player in self.players)
        object.__setattr__(self, "players", players)
        _spell(self, "currency", CURRENCIES)
        _spell(self, "referee", GAME_REFEREES)

    @property
    def flip_tokens(self) -> int:
        """`tokens`, as far as the flip style allows."""
        return self.tokens if self.flip is FlipStyle.MOVER else max(1, self.tokens)

    def scene(self) -> Scene:
        flip = {
            "style": self.flip.value,
            "tokens": self.flip_tokens or "unlimited",
            "stuck_only": self.stuck_only,
            "toss": self.toss and self.flip is FlipStyle.FREE,
        }
        rules = {
            "players": len(self.players),
            "referee": self.referee,
            "on_foul": self.on_foul.value,
            "leave": self.leave.value,
            "flip": flip,
        }
        data = {
            "currency": self.currency,
            "table": {"surface": self.surface},
            "rules": rules,
            "scatter": {"count": self.coins},
        }
        return scene_from_data(data, "the new game")


@dataclass(frozen=True)
class Settings:
    """`level` is the computer's last, and `solved` names the finished lessons and puzzles."""

    format: int = FORMAT
    language: str = "system"
    muted: bool = False
    show_landings: bool = True
    level: str = "easy"
    setup: Setup = field(default_factory=Setup)
    solved: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _spell(self, "language", ("system", *LANGUAGES))
        _spell(self, "level", LEVELS)


def settings_path() -> Path:
    return user_folder() / "settings.json"


def load_settings(path: Path) -> Settings:
    """The defaults if there is no file yet."""
    if not is_file(path):
        return Settings()
    try:
        data = read_document(path, FORMAT)
        with naming(path):
            return typed(data, Settings)
    except InputError as error:
        raise InputError(
            "Settings will not be remembered until this file is mended or deleted. "
            f"It is left as it is. {error}"
        ) from None


def save_settings(settings: Settings, path: Path) -> None:
    write_document(path, asdict(settings))
