"""Scene files: their keys, and finding, reading and saving them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Required

from sandbox.files.documents import SUFFIXES, document_bytes, read_document, require_format
from sandbox.files.keeping import write_work
from sandbox.files.keys import Keys, among, build, from_data, keys_of, plain_keys, to_data
from sandbox.files.rules import RULES, Name, data_from_rules, require_loaded, rules_from
from sandbox.files.surfaces import SURFACE, load_surface, refined, surface_from
from sandbox.files.text import is_file
from sandbox.files.words import match, quoted, suggestion
from sandbox.model import limits
from sandbox.model.challenge import Challenge
from sandbox.model.coin import Coin, Face
from sandbox.model.currency import CurrencyCode, Denomination, load_currency
from sandbox.model.errors import InputError, naming
from sandbox.model.folders import SCENES, user_folder
from sandbox.model.gesture import Flick
from sandbox.model.phrase import Message, Phrase
from sandbox.model.plugins import offering, tell_rules_left_off
from sandbox.model.position import Position, require_coin_count
from sandbox.model.scene import Scene
from sandbox.model.schema import (
    Degrees,
    Limits,
    checked,
    fields_of,
)
from sandbox.model.table import (
    COIN_FIGURES,
    FIGURES,
    Obstacle,
    Patch,
    Surface,
    Table,
    require_obstacle_count,
    require_patch_count,
)

FORMAT = 2
_SHIPPED_FOLDERS = ("", "lessons", "puzzles", "challenges")
_OTHER_FILES = {
    "turns": Phrase("scene_error.a_record"),
    "gestures": Phrase("scene_error.gestures"),
}
_ANGLE_DECIMALS = 9

# Where a file differs from the model. A coin's size follows from its value, and an obstacle's from
# its kind. A table's surface is a name, which figures beside it may refine. Angles are in degrees.
_SIZES = ("diameter", "mass", "hole")
_IDENTITY = ("id", "value", "currency", *_SIZES)  # what a coin is, wherever it lies
_COIN: Any = keys_of(
    Coin, optional=["face", *_SIZES], id=Name, currency=CurrencyCode, angle=Degrees, radians=float
)
_OBSTACLE: Any = keys_of(Obstacle, optional=["diameter", "restitution"])
_DESCRIPTION = {*fields_of(Surface)} - {*FIGURES}
_PATCH: Any = keys_of(Surface, Patch, without=_DESCRIPTION, surface=str | SURFACE)
ON_TABLE: dict[str, Any] = {"obstacles": list[_OBSTACLE], "patches": list[_PATCH]}
"""The lists that stand beside the key `table`, and belong to it."""
TABLE: Any = keys_of(Table, Surface, without={*ON_TABLE, *_DESCRIPTION}, surface=str | SURFACE)
_PURSE_COIN: Any = keys_of(_COIN, without={"radians", *fields_of(Coin)} - {*_IDENTITY})
SCATTER: Any = keys_of(
    values=list[int],
    count=Annotated[int, Limits(least=0)],
    coins=list[_PURSE_COIN],
    seed=int,
    heads=int,
)
_FLICK: Any = keys_of(Flick, without=["coin"], angle=Required[Degrees])
_CHALLENGE: Any = keys_of(
    Challenge, solution=Annotated[list[_FLICK], Limits(most=limits.MAX_SOLUTION)]
)
_SCATTER_FIELDS = ("scattered", "scatter_seed", "scatter_heads")
_SCENE: Any = keys_of(
    Scene,
    without=_SCATTER_FIELDS,
    format=int,
    table=TABLE,
    rules=RULES,
    **ON_TABLE,
    coins=list[_COIN],
    scatter=SCATTER | None,
    challenge=_CHALLENGE | None,
)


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
        return _scene(from_data(data, _SCENE), folder, players)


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
    if isinstance(patches := data.get("patches"), list):
        require_patch_count(len(patches))


def _scene(keys: Keys, folder: Path | None, players: int | None) -> Scene:
    table = table_from(keys, folder)
    with naming("rules"):
        rules = rules_from(keys.get("rules", {}), players)
    if rules.refereed:
        table.require_rest()
    given: Keys = {"table": table, "rules": rules}
    currency = keys.get("currency", fields_of(Scene)["currency"].default)
    if "scatter" in keys and "coins" in keys:
        raise InputError(Phrase("scene_error.coins_and_scatter"))
    if (scatter := keys.get("scatter")) is not None:
        with naming("scatter"):
            require_coin_count(scatter.get("count", 0), refereed=rules.refereed)
            coins = _coins(_purse(scatter, currency), currency)
            _check_purse(coins, refereed=rules.refereed)
        given |= zip(
            _SCATTER_FIELDS, (True, scatter.get("seed"), scatter.get("heads")), strict=True
        )
    elif "coins" in keys:
        coins = _coins(keys["coins"], currency)
        Position(table, coins).check(refereed=rules.refereed)
    else:
        raise InputError(Phrase("scene_error.no_coins"))
    if "goal" in keys and keys["goal"].coin is not None:
        with naming("goal"):
            Position(table, coins).index(keys["goal"].coin)
    if "challenge" in keys:
        with naming("challenge"):
            given["challenge"] = _challenge(keys["challenge"])
            given["challenge"].check(Position(table, coins))
    return build(Scene, keys, coins=coins, **given)


def table_from(keys: Keys, folder: Path | None) -> Table:
    """From the key `table` and those `ON_TABLE`. A surface file is looked for in `folder`."""
    own = keys.get("table", {})
    with naming("table"):
        table = build(Table, own, surface=_surface(own, Surface(), folder))
    obstacles = [
        replace(Obstacle.usual(each["kind"], each["x"], each["y"]), **each)
        for each in keys.get("obstacles", ())
    ]
    patches = []
    for number, entry in enumerate(keys.get("patches", ()), 1):
        with naming(Phrase("error_place.patch", which=number)):
            of_surface = {key: each for key, each in entry.items() if key not in COIN_FIGURES}
            patches.append(build(Patch, entry, surface=_surface(of_surface, table.surface, folder)))
    return replace(table, obstacles=tuple(obstacles), patches=tuple(patches))


def _surface(keys: Keys, usual: Surface, folder: Path | None) -> Surface:
    """The key `surface`, refined by the figures beside it."""
    surface = keys.get("surface", usual)
    if isinstance(surface, str):
        surface = load_surface(surface, folder)
    elif isinstance(surface, dict):
        with naming("surface"):
            surface = surface_from(surface, "custom")
    return refined(surface, among(keys, FIGURES))


def in_radians(keys: Keys) -> Keys:
    """People write an `angle` in degrees. A record writes `radians`, which lose nothing."""
    if "angle" in keys and "radians" in keys:
        raise InputError(Phrase("scene_error.two_angles"))
    keys = keys | {"angle": keys.get("radians", math.radians(keys.get("angle", 0.0)))}
    keys.pop("radians", None)
    return keys


def _challenge(keys: Keys) -> Challenge:
    solution = [Flick(keys["coin"], **in_radians(each)) for each in keys.get("solution", ())]
    return build(Challenge, keys, solution=solution)


def _purse(scatter: Keys, currency: str) -> Sequence[Keys]:
    if len(among(scatter, ("values", "count", "coins"))) > 1:
        raise InputError(Phrase("scene_error.two_purses"))
    money = load_currency(currency)
    values = scatter.get("values", money.purse(scatter.get("count", 2 * len(money.values))))
    purse: Sequence[Keys] = scatter.get("coins", [{"value": value} for value in values])
    return purse


def _coins(entries: Sequence[Keys], currency: str) -> tuple[Coin, ...]:
    coins = []
    for number, entry in enumerate(entries, 1):
        keys: Keys = {"id": str(number), "currency": currency, "face": Face.HEADS, "x": 0, "y": 0}
        keys |= entry
        with naming(Phrase("error_place.coin", which=quoted(keys["id"]))):
            coins.append(_coin(in_radians(keys)))
    return tuple(coins)


def _coin(keys: Keys) -> Coin:
    if "diameter" in keys and "mass" in keys:
        return Coin(**keys)
    minted = load_currency(keys["currency"]).mint(keys["id"], keys["value"], keys["face"])
    return replace(minted, **keys)


def _check_purse(coins: tuple[Coin, ...], *, refereed: bool) -> None:
    """A purse lies nowhere yet, so it is checked as if it were off the table."""
    Position(Table(), tuple(replace(coin, on_table=False) for coin in coins)).check(
        refereed=refereed
    )


def data_from_scene(scene: Scene, *, exact: bool = False) -> Keys:
    """With `exact`, angles are in radians, so that they come back to the last bit."""
    spelt_otherwise = ("coins", "table", "rules", "challenge", *_SCATTER_FIELDS)
    data = {
        "format": FORMAT,
        **to_data(scene, without=spelt_otherwise),
        **data_from_table(scene.table),
        "rules": data_from_rules(scene.rules),
    }
    if scene.challenge is not None:
        data["challenge"] = to_data(scene.challenge, always=["par"])
        for flick in data["challenge"].get("solution", ()):
            del flick["coin"]
            flick["angle"] = round(math.degrees(flick["angle"]), _ANGLE_DECIMALS)
    coins = [_data_from_coin(coin, scene.currency, exact=exact) for coin in scene.coins]
    return data | ({"scatter": _scatter(scene, coins)} if scene.scattered else {"coins": coins})


def data_from_table(table: Table) -> Keys:
    """The key `table`, and `obstacles` and `patches` if there are any.

    A preset goes by its name. Any other surface is written whole, so it needs no other file.
    """
    always = ["width", "height"]
    if table.has_rim or table.edge_restitution != Table().edge_restitution:
        always += ["edge", "edge_restitution"]
    keys = to_data(table, without=["surface", "patches"], always=always)
    surface, whole = table.surface, to_data(table.surface)
    figures, preset = among(whole, FIGURES), Surface.named().get(surface.name)
    if replace(Surface(), **figures) == surface:
        keys |= figures
    elif preset is not None and replace(preset, **figures) == surface:
        keys |= {"surface": preset.name, **figures}
    else:
        keys["surface"] = whole
    obstacles = keys.pop("obstacles", None)
    lists = {"obstacles": obstacles, "patches": [_data_from_patch(each) for each in table.patches]}
    return {"table": keys} | {name: each for name, each in lists.items() if each}


def _data_from_patch(patch: Patch) -> Keys:
    whole = to_data(patch.surface)
    frictions = among(whole, {*FIGURES} - {*COIN_FIGURES})
    preset = Surface.named().get(patch.surface.name)
    keys: Keys = {"surface": whole}
    if preset is not None and replace(preset, **frictions) == patch.surface:
        keys = {"surface": preset.name, **frictions}
    return keys | to_data(patch, without=["surface"], always=())


def _data_from_coin(coin: Coin, currency: str, *, exact: bool) -> Keys:
    """Less what follows from the scene's currency and the coin's value."""
    size = Denomination(coin.value, coin.diameter, coin.mass, coin.hole)
    minted = size in load_currency(coin.currency).denominations
    data: Keys = {"id": coin.id, "value": coin.value}
    if coin.currency != currency:
        data["currency"] = coin.currency
    if not minted:
        data |= among(to_data(coin, always=()), _SIZES)
    for name, each in to_data(coin, without=_IDENTITY, always=()).items():
        if name == "angle":
            data |= {"radians": each} if exact else {"angle": _degrees(each)}
        else:
            data[name] = each
    return data


def _degrees(angle: float) -> float:
    """30 rather than 29.999999999999996, where both are the same angle."""
    short = round(math.degrees(angle), _ANGLE_DECIMALS)
    return short if math.radians(short) == angle else math.degrees(angle)


def _scatter(scene: Scene, coins: list[Keys]) -> Keys:
    purse = [among(coin, _IDENTITY) for coin in coins]
    values = [coin.value for coin in scene.coins]
    plain = purse == [{"id": str(n), "value": value} for n, value in enumerate(values, 1)]
    data: Keys = {"values": values} if plain else {"coins": purse}
    if scene.scatter_seed is not None:
        data["seed"] = scene.scatter_seed
    if scene.scatter_heads is not None:
        data["heads"] = scene.scatter_heads
    return data
