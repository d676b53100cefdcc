"""Scene files: their keys, and finding, reading and saving them."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from sandbox.files.documents import SUFFIXES, document_bytes, read_document, require_format
from sandbox.files.keeping import write_work
from sandbox.files.keys import Degrees, Length, Mass, Speed, Spin, from_data, plain_keys
from sandbox.files.rules import (
    RulesKeys,
    data_from_rules,
    require_loaded,
    rules_format,
    rules_from_keys,
)
from sandbox.files.surfaces import FIGURES, Figures, SurfaceKeys, data_from_surface, load_surface
from sandbox.files.text import is_file
from sandbox.files.words import choose, match, quoted, suggestion
from sandbox.model import limits
from sandbox.model.challenge import USUAL_PAR, USUAL_WITHIN, Challenge, Objective, Zone
from sandbox.model.coin import Coin, Face
from sandbox.model.currency import CURRENCIES, Denomination, load_currency
from sandbox.model.errors import InputError, naming
from sandbox.model.folders import SCENES, user_folder
from sandbox.model.gesture import Flick
from sandbox.model.phrase import Message, Phrase
from sandbox.model.plugins import offering, tell_rules_left_off
from sandbox.model.position import Position, require_coin_count
from sandbox.model.scene import Goal, Scene
from sandbox.model.schema import checked
from sandbox.model.table import (
    Edge,
    Obstacle,
    ObstacleKind,
    Surface,
    Table,
    preset_surfaces,
    require_obstacle_count,
)

_USUAL = {each.name: each.default for each in fields(Challenge)}
_ANGLE_DECIMALS = 9


@dataclass(frozen=True)
class ZoneKeys:
    x: Length
    y: Length
    diameter: Length


@dataclass(frozen=True)
class SolutionKeys:
    speed: Speed
    angle: Degrees
    offset: float = 0.0


@dataclass(frozen=True)
class ChallengeKeys:
    goal: Objective
    coin: str
    par: int = USUAL_PAR
    zone: ZoneKeys | None = None
    target: str | None = None
    within: Length = USUAL_WITHIN
    between: list[str] = field(default_factory=list)
    banks: int = 0
    spin: bool = False
    clean: bool = False
    surfaces: list[str] = field(default_factory=list)
    solution: list[SolutionKeys] = field(default_factory=list)

    def challenge(self) -> Challenge:
        with naming("zone"):
            zone = Zone(**asdict(self.zone)) if self.zone else None
        with naming("surfaces"):
            surfaces = [choose(name, preset_surfaces()) for name in self.surfaces]
        solution = []
        for number, each in enumerate(self.solution, 1):
            with naming(Phrase("error_place.flick", number=number)):
                solution.append(Flick(self.coin, each.speed, math.radians(each.angle), each.offset))
        made: dict[str, Any] = {"zone": zone, "surfaces": surfaces, "solution": solution}
        return Challenge(**asdict(self) | made)


def data_from_challenge(challenge: Challenge) -> dict[str, Any]:
    """Only the keys that say something, and the par."""
    pairs = asdict(challenge).items()
    data = {key: each for key, each in pairs if each != _USUAL[key] or key == "par"}
    data = {key: list(each) if isinstance(each, tuple) else each for key, each in data.items()}
    for flick in data.get("solution", ()):
        del flick["coin"]
        flick["angle"] = round(math.degrees(flick["angle"]), _ANGLE_DECIMALS)
    return data | {"goal": challenge.goal.value}


FORMAT = 2
CoinId = Annotated[str, Meta(min_length=1, max_length=limits.MAX_ID_LENGTH)]
_SHIPPED_FOLDERS = ("", "lessons", "puzzles", "challenges")
_OTHER_FILES = {
    "turns": Phrase("scene_error.a_record"),
    "gestures": Phrase("scene_error.gestures"),
}


def currency_code(word: str) -> str:
    with naming("currency"):
        return choose(word, CURRENCIES)


def angle_from(degrees: float | None, radians: float | None) -> float:
    """People write degrees. A record writes radians, which come back to the last bit."""
    if degrees is not None and radians is not None:
        raise InputError(Phrase("scene_error.two_angles"))
    return math.radians(degrees or 0.0) if radians is None else radians


@dataclass(frozen=True)
class TableKeys(Figures):
    width: Length = Table().width
    height: Length = Table().height
    surface: str | SurfaceKeys | None = None
    edge: Edge = Table().edge
    edge_restitution: float = Table().edge_restitution

    def table(self, folder: Path | None) -> Table:
        base = Surface()
        if isinstance(self.surface, str):
            base = load_surface(self.surface, folder)
        elif self.surface is not None:
            with naming("surface"):
                base = self.surface.surface("custom")
        return Table(self.width, self.height, self.over(base), self.edge, self.edge_restitution)


@dataclass(frozen=True)
class ObstacleKeys:
    kind: ObstacleKind
    x: Length
    y: Length
    diameter: Length | None = None
    restitution: float | None = None

    def obstacle(self) -> Obstacle:
        given = {name: each for name, each in asdict(self).items() if each is not None}
        return replace(Obstacle.usual(self.kind, self.x, self.y), **given)


def with_obstacles(table: Table, entries: Sequence[ObstacleKeys]) -> Table:
    obstacles = []
    for number, entry in enumerate(entries, 1):
        with naming(Phrase("error_place.obstacle", which=number)):
            obstacles.append(entry.obstacle())
    return replace(table, obstacles=tuple(obstacles))


@dataclass(frozen=True, kw_only=True)
class PurseCoinKeys:
    """What a coin is, wherever it lies."""

    id: CoinId | None = None
    value: int
    currency: str | None = None
    diameter: Length | None = None
    mass: Mass | None = None
    hole: Length | None = None

    def coin(self, number: int, currency: str) -> Coin:
        code = currency if self.currency is None else currency_code(self.currency)
        coin_id = self.id or str(number)
        if self.diameter is not None and self.mass is not None:
            coin = Coin(coin_id, self.value, Face.HEADS, 0, 0, self.diameter, self.mass, 0.0, code)
        else:
            coin = load_currency(code).mint(coin_id, self.value, Face.HEADS)
        sizes = {name: getattr(self, name) for name in ("diameter", "mass", "hole")}
        return replace(coin, **{name: size for name, size in sizes.items() if size is not None})


@dataclass(frozen=True, kw_only=True)
class CoinKeys(PurseCoinKeys):
    face: Face = Face.HEADS
    x: Length
    y: Length
    vx: Speed = 0.0
    vy: Speed = 0.0
    spin: Spin = 0.0
    angle: Degrees | None = None
    radians: float | None = None
    on_table: bool = True

    def coin(self, number: int, currency: str) -> Coin:
        lying = replace(
            super().coin(number, currency),
            face=self.face,
            x=self.x,
            y=self.y,
            angle=angle_from(self.angle, self.radians),
            on_table=self.on_table,
        )
        return replace(lying, vx=self.vx, vy=self.vy, spin=self.spin)


@dataclass(frozen=True)
class ScatterKeys:
    values: list[int] | None = None
    count: Annotated[int, Meta(ge=0)] | None = None
    coins: list[PurseCoinKeys] | None = None
    seed: int | None = None
    heads: int | None = None

    def __post_init__(self) -> None:
        if sum(each is not None for each in (self.values, self.count, self.coins)) > 1:
            raise InputError(Phrase("scene_error.two_purses"))

    def purse(self, currency: str) -> list[PurseCoinKeys]:
        if self.coins is not None:
            return self.coins
        money = load_currency(currency)
        count = 2 * len(money.values) if self.count is None else self.count
        values = money.purse(count) if self.values is None else self.values
        return [PurseCoinKeys(value=value) for value in values]


@dataclass(frozen=True)
class GoalKeys:
    kind: Literal["join", "roll", "leave", "flick", "win"]
    coin: CoinId | None = None
    moves: Annotated[int, Meta(ge=1)] = 1
    grade: Annotated[int, Meta(ge=1, le=5)] = 1

    def goal(self) -> Goal:
        return Goal(self.kind, self.coin, self.moves, self.grade)


@dataclass(frozen=True)
class SceneKeys:
    format: int = FORMAT
    name: str = ""
    currency: str = "yen"
    table: TableKeys = field(default_factory=TableKeys)
    rules: RulesKeys = field(default_factory=RulesKeys)
    obstacles: list[ObstacleKeys] = field(default_factory=list)
    coins: list[CoinKeys] | None = None
    scatter: ScatterKeys | None = None
    goal: GoalKeys | None = None
    challenge: ChallengeKeys | None = None


@checked
def load_scene(
    name_or_path: str | Path | None = None,
    *,
    players: int | None = None,
    plugins: Sequence[Any] = (),
) -> Scene:
    """A scene file, or a shipped or saved scene by its bare name; with neither, the default game.

    `players` is how many have come to play. It sets the count in a scene that names none, and
    is an error in a scene that names another. `plugins` holds the house rules that it may name.
    """
    with offering(plugins):
        scene = read_scene(name_or_path, players)
        with naming(name_or_path):
            require_loaded(scene.rules)
        if plugins:
            tell_rules_left_off(name_or_path or "default", scene.rules)
    return scene


def read_scene(name_or_path: str | Path | None, players: int | None = None) -> Scene:
    """The same for a scene that is only to be looked at, so its house rules need not be loaded."""
    path = SCENES / "default.toml" if name_or_path is None else find_scene(name_or_path)
    source = "default" if name_or_path is None else str(name_or_path)
    return scene_from_data(scene_data(path), source, path.parent, players=players)


@checked
def save_scene(scene: Scene, path: str | Path) -> None:
    """Write TOML, or JSON if the name ends in .json. A scene that would not open is refused.

    A different file of that name is first kept beside it, with a number added to its name.
    """
    write_work(path, scene_bytes(scene, path))


def scene_bytes(scene: Scene, path: str | Path) -> bytes:
    """The content of a scene's file of that name."""
    data = data_from_scene(scene)
    scene_from_data(data, Phrase("scene_error.not_saved", path=path))
    return document_bytes(path, data)


def user_scene_folder() -> Path:
    """Scenes saved here open by their bare names."""
    return user_folder() / "scenes"


def shipped_scenes(folder: str = "") -> list[str]:
    """The bare names of the shipped scenes, or of those in a folder such as "puzzles"."""
    paths = (SCENES / folder).glob("*.toml")
    return sorted(path.relative_to(SCENES).with_suffix("").as_posix() for path in paths)


def find_scene(name_or_path: str | Path) -> Path:
    """The first of: that file, a shipped scene, a saved one, that file with a suffix added."""
    if is_file(Path(name_or_path)):
        return Path(name_or_path)
    name = str(name_or_path).strip().replace("\\", "/")
    shipped = [each for folder in _SHIPPED_FOLDERS for each in shipped_scenes(folder)]
    if found := match(name.removesuffix(".toml"), shipped):
        return SCENES / f"{found}.toml"
    for folder in (user_scene_folder(), Path()):
        for suffix in ("", *SUFFIXES):
            if is_file(path := folder / (name + suffix)):
                return path
    raise InputError(
        Phrase(
            "scene_error.missing",
            name=name_or_path,
            hint=suggestion(name, shipped),
            known=", ".join(shipped_scenes()),
        )
    )


def scene_data(name_or_path: str | Path) -> dict[str, Any]:
    """A scene's file as plain data, with its tables' keys in their plain spelling."""
    path = find_scene(name_or_path)
    data = read_document(path, FORMAT)
    with naming(path):
        return _plain_tables(data)


def scene_from_data(
    data: dict[str, Any], source: Message, folder: Path | None = None, *, players: int | None = None
) -> Scene:
    """`source` starts each error's message, and a surface file is looked for in `folder`."""
    with naming(source):
        require_format(data, FORMAT)
        _refuse_early(data)
        return _scene(from_data(data, SceneKeys), folder, players)


def _plain_tables(data: dict[str, Any]) -> dict[str, Any]:
    plain = plain_keys(data)
    return {k: _plain_tables(each) if isinstance(each, dict) else each for k, each in plain.items()}


def _refuse_early(data: dict[str, Any]) -> None:
    """What can be told without reading every coin."""
    for key, what in _OTHER_FILES.items():
        if key in data:
            raise InputError(Phrase("scene_error.other_kind", what=what))
    scatter = data.get("scatter")
    for each in (data.get("coins"), *(scatter.values() if isinstance(scatter, dict) else ())):
        if isinstance(each, list):
            require_coin_count(len(each), refereed=False)
    if isinstance(obstacles := data.get("obstacles"), list):
        require_obstacle_count(len(obstacles))


def _scene(keys: SceneKeys, folder: Path | None, players: int | None) -> Scene:
    currency = currency_code(keys.currency)
    with naming("table"):
        table = keys.table.table(folder)
    table = with_obstacles(table, keys.obstacles)
    with naming("rules"):
        rules = rules_from_keys(keys.rules, players)
    scatter = keys.scatter
    if scatter is not None and keys.coins is not None:
        raise InputError(Phrase("scene_error.coins_and_scatter"))
    if scatter is not None:
        with naming("scatter"):
            require_coin_count(scatter.count or 0, refereed=rules.refereed)
            coins = _coins(scatter.purse(currency), currency)
            _check_purse(coins, refereed=rules.refereed)
    elif keys.coins is not None:
        coins = _coins(keys.coins, currency)
        Position(table, coins).check(refereed=rules.refereed)
    else:
        raise InputError(Phrase("scene_error.no_coins"))
    goal = keys.goal.goal() if keys.goal else None
    if goal is not None and goal.coin is not None:
        with naming("goal"):
            Position(table, coins).index(goal.coin)
    seed, heads = (scatter.seed, scatter.heads) if scatter else (None, None)
    scene = Scene(coins, table, rules, keys.name, currency, scatter is not None, seed, goal, heads)
    if keys.challenge is None:
        return scene
    with naming("challenge"):
        challenge = keys.challenge.challenge()
        challenge.check(Position(table, coins))
    return replace(scene, challenge=challenge)


def _coins(entries: Sequence[PurseCoinKeys], currency: str) -> tuple[Coin, ...]:
    coins = []
    for number, entry in enumerate(entries, 1):
        with naming(Phrase("error_place.coin", which=quoted(entry.id or str(number)))):
            coins.append(entry.coin(number, currency))
    return tuple(coins)


def _check_purse(coins: tuple[Coin, ...], *, refereed: bool) -> None:
    """A purse lies nowhere yet, so it is checked as if it were off the table."""
    Position(Table(), tuple(replace(coin, on_table=False) for coin in coins)).check(
        refereed=refereed
    )


def scene_format(scene: Scene) -> int:
    """The oldest format that can hold the scene, so that older releases open all that they can."""
    own_format = 1 if scene.scatter_heads is None and scene.challenge is None else 2
    return max(table_format(scene.table), rules_format(scene.rules), own_format)


def table_format(table: Table) -> int:
    return 1 if table == table.bare() else 2


def data_from_scene(scene: Scene, *, exact: bool = False) -> dict[str, Any]:
    """With `exact`, angles are in radians, so that they come back to the last bit."""
    data: dict[str, Any] = {
        "format": scene_format(scene),
        "name": scene.name,
        "currency": scene.currency,
        "table": data_from_table(scene.table),
        "rules": data_from_rules(scene.rules),
    }
    if scene.goal is not None:
        data["goal"] = {key: each for key, each in asdict(scene.goal).items() if each is not None}
    if scene.challenge is not None:
        data["challenge"] = data_from_challenge(scene.challenge)
    if scene.table.obstacles:
        data["obstacles"] = data_from_obstacles(scene.table)
    if scene.scattered:
        data["scatter"] = _scatter(scene)
    else:
        data["coins"] = [data_from_coin(coin, scene.currency, exact=exact) for coin in scene.coins]
    return data


def data_from_table(table: Table) -> dict[str, Any]:
    """A preset goes by its name. Any other surface is written whole, so it needs no other file."""
    surface = table.surface
    shape: dict[str, Any] = {"width": table.width, "height": table.height}
    if table.has_rim or table.edge_restitution != TableKeys.edge_restitution:
        shape |= {"edge": table.edge.value, "edge_restitution": table.edge_restitution}
    whole = data_from_surface(surface)
    figures = {name: whole[name] for name in FIGURES}
    if replace(Surface(), **figures) == surface:
        return {**shape, **figures}
    preset = preset_surfaces().get(surface.name)
    if preset is not None and replace(preset, **figures) == surface:
        return {**shape, "surface": preset.name, **figures}
    return {**shape, "surface": whole}


def data_from_obstacles(table: Table) -> list[dict[str, Any]]:
    return [{**asdict(each), "kind": each.kind.value} for each in table.obstacles]


def data_from_coin(coin: Coin, currency: str, *, exact: bool) -> dict[str, Any]:
    data = {**_what_it_is(coin, currency), "face": coin.face.value, "x": coin.x, "y": coin.y}
    if coin.angle:
        data |= {"radians": coin.angle} if exact else {"angle": _degrees(coin.angle)}
    data |= {name: getattr(coin, name) for name in ("vx", "vy", "spin") if getattr(coin, name)}
    if not coin.on_table:
        data["on_table"] = False
    return data


def _degrees(angle: float) -> float:
    """30 rather than 29.999999999999996, where both are the same angle."""
    short = round(math.degrees(angle), 9)
    return short if math.radians(short) == angle else math.degrees(angle)


def _what_it_is(coin: Coin, currency: str) -> dict[str, Any]:
    data: dict[str, Any] = {"id": coin.id, "value": coin.value}
    if coin.currency != currency:
        data["currency"] = coin.currency
    minted = load_currency(coin.currency).denominations
    if Denomination(coin.value, coin.diameter, coin.mass, coin.hole) not in minted:
        data |= {"diameter": coin.diameter, "mass": coin.mass}
        if coin.hole:
            data["hole"] = coin.hole
    return data


def _scatter(scene: Scene) -> dict[str, Any]:
    purse = [_what_it_is(coin, scene.currency) for coin in scene.coins]
    values = [coin.value for coin in scene.coins]
    plain = purse == [{"id": str(n), "value": value} for n, value in enumerate(values, 1)]
    data: dict[str, Any] = {"values": values} if plain else {"coins": purse}
    if scene.scatter_seed is not None:
        data["seed"] = scene.scatter_seed
    if scene.scatter_heads is not None:
        data["heads"] = scene.scatter_heads
    return data
