"""From an experiment file to its variants: its keys and defaults, their layers, and its sweeps."""

import itertools
import logging
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Annotated, Any

from sandbox.files.documents import SUFFIXES, json_of, parse_document, read_document
from sandbox.files.keys import Keys, among, from_data, keys_of, plain_keys
from sandbox.files.rules import SHORT_FORMS, require_loaded
from sandbox.files.scenes import SCATTER, find_scene, scene_data, scene_from_data
from sandbox.files.surfaces import find_surface_file
from sandbox.files.text import is_file, read_text
from sandbox.files.words import match, plain_key, printable, quoted, suggestion
from sandbox.game.tremor import USUAL_TREMOR
from sandbox.lab.experiment import (
    DEFAULT_PLAYOUTS,
    MAX_NODES,
    MAX_PLAYOUTS,
    MAX_RUNGS,
    MAX_VARIANTS,
    RANDOM,
    RUNG_RATIO,
    Experiment,
    Group,
    HandSettings,
    Player,
    Proof,
    Skill,
    Solving,
    Variant,
    effort,
    player_named,
    weakened,
)
from sandbox.lab.patch_settings import changed_patches
from sandbox.model import limits
from sandbox.model.currency import load_currency
from sandbox.model.errors import InputError, naming
from sandbox.model.folders import SCENES
from sandbox.model.options import ALLOWANCES
from sandbox.model.plugins import offered_bots
from sandbox.model.scene import Scene
from sandbox.model.schema import Limits, fields_of
from sandbox.model.table import FIGURES, Surface

FORMAT = 2
"""Format 2 adds solver bots, `ladder`, `solve`, `recheck`, `long_games` and each seat's hand."""
AS_GIVEN = "as given"
"""The name of the one variant of a file that lists none."""

# Keys that say one thing in different ways: setting one takes the others away.
_RIVALS = {"": ("coins", "scatter"), "scatter": ("values", "count", "coins")}
# A scene's own figures refine its preset. Left in, they would hide a change of preset.
_REFINEMENTS = {
    ("table", "surface"): FIGURES,
    ("table", "friction"): ("static_friction",),
    ("rules", "referee"): ALLOWANCES,
}
_MOST_KEYS = 10
_LONGEST_LABEL = 60  # characters
_LABELS = {"rules.players": "{} players", "scatter.count": "{} coins", "table.surface": "{}"}
_BUNDLED = SCENES / "experiments"
_UNSAVED = "my-experiment.json"  # the report shows a dict as this file, to run it again by


@dataclass(frozen=True)
class SkillBots:
    stronger: str | None = None
    weaker: str = RANDOM


@dataclass(frozen=True)
class _Ladder:
    top: str | None = None
    rungs: Annotated[int, Limits(1, MAX_RUNGS)] = 3


@dataclass(frozen=True)
class _Weakening:
    divisor: Annotated[int, Limits(2, MAX_NODES)] = RUNG_RATIO


@dataclass(frozen=True)
class PlayKeys:
    """A measure is `true` for its defaults, `false`, or a table. Left unset, `ladder` follows
    `skill` and `solve` follows `analysis`, so a file that has switched those off to save time does
    not pay for these."""

    players: str | Annotated[list[str], Limits(least=1)] = str(DEFAULT_PLAYOUTS)
    analysis: Annotated[int, Limits(0, MAX_PLAYOUTS)] | None = None
    skill: SkillBots | bool = True
    hand: HandSettings | Annotated[tuple[HandSettings, ...], Limits(least=1)] | bool = False
    proof: Proof | bool = False
    ladder: _Ladder | bool | None = None
    solve: Solving | bool | None = None
    recheck: _Weakening | bool = True

    def bots(self) -> tuple[Player, ...]:
        """One bot stands for every seat."""
        words = self.players.split(",") if isinstance(self.players, str) else self.players
        with naming("players"):
            if len(words) > limits.MAX_PLAYERS:
                raise InputError(f"{len(words):,} are named. The limit is {limits.MAX_PLAYERS}")
            if isinstance(self.players, str) and re.search(r"\d,\d", self.players):
                raise InputError(
                    f"{quoted(self.players)} could be one number or several. Write one with no "
                    "comma, or several as a list, as in [100, 1000]"
                )
            return tuple(map(player_named, words))

    def variant(self, name: str, scene: Scene) -> Variant:
        return (self._for_flicks() if scene.rules.flicked else self)._variant(name, scene)

    def _for_flicks(self) -> "PlayKeys":
        """The flick game needs hands. The measures that search it as if no shot missed are off."""
        usual = HandSettings(USUAL_TREMOR, flicks=True, improvises=True)
        hand = usual if isinstance(self.hand, bool) else self.hand
        return replace(self, hand=hand, analysis=0, solve=False, proof=False)

    def _variant(self, name: str, scene: Scene) -> Variant:
        bots, seats = self.bots(), scene.rules.players
        skill = self._skill(bots)
        named = {*bots, *((skill.stronger, skill.weaker) if skill else ())}
        variant = Variant(
            name,
            scene,
            bots * seats if len(bots) == 1 else bots,
            self.analysis,
            skill,
            self._hands(seats),
            self._proof(seats),
            self._ladder(bots),
            self._solving(),
            plugin_bots=tuple(bot for each, bot in offered_bots().items() if each in named),
        )
        return replace(variant, recheck=self._recheck(variant))

    def _skill(self, bots: tuple[Player, ...]) -> Skill | None:
        keys = SkillBots() if self.skill is True else self.skill
        if not keys:
            return None
        with naming("skill"):
            weaker = player_named(keys.weaker)
            usual = next((bot for bot in bots if bot not in (weaker, RANDOM)), DEFAULT_PLAYOUTS)
            return Skill(usual if keys.stronger is None else player_named(keys.stronger), weaker)

    def _hands(self, seats: int) -> tuple[HandSettings, ...]:
        keys = HandSettings() if self.hand is True else self.hand
        if not keys:
            return ()
        hands = keys if isinstance(keys, tuple) else (keys,) * seats
        if len(hands) != seats:
            raise InputError(f"hand: a list needs one for each of {seats} seats, not {len(hands)}")
        return hands

    def _proof(self, seats: int) -> Proof | None:
        proof = Proof() if self.proof is True else self.proof
        # Among three or more, a player who must lose picks the winner, so there is none to prove.
        return proof if proof and seats <= 2 else None

    def _ladder(self, bots: tuple[Player, ...]) -> tuple[Player, ...]:
        asked = bool(self.skill and not self.hand) if self.ladder is None else self.ladder
        keys = _Ladder() if asked is True else asked
        if not keys:
            return ()
        with naming("ladder"):
            tops = bots if keys.top is None else (player_named(keys.top),)
            steps = [bot for bot in tops if effort(bot) >= RUNG_RATIO][:1]
            if not steps and self.ladder is not None:
                raise InputError('its top needs a budget to divide, as in top = "solver 3200"')
        while 0 < len(steps) <= keys.rungs and effort(steps[0]) >= RUNG_RATIO:
            steps.insert(0, weakened(steps[0], RUNG_RATIO))
        return tuple(steps)

    def _solving(self) -> Solving | None:
        asked = self.analysis != 0 if self.solve is None else self.solve
        return Solving() if asked is True else asked or None

    def _recheck(self, variant: Variant) -> Variant | None:
        keys = _Weakening() if self.recheck is True else self.recheck
        if not keys:
            return None
        players = tuple(weakened(bot, keys.divisor) for bot in variant.players)
        if players == variant.players:
            return None
        if skill := variant.skill:
            pair = weakened(skill.stronger, keys.divisor), weakened(skill.weaker, keys.divisor)
            skill = Skill(*pair) if pair[0] != pair[1] else None
        return variant.weaker(players, skill)


# What the file, a variant or a sweep may set. Each is checked once the layers are merged.
_SCENE_KEYS = ("currency", "table", "rules", "obstacles", "patches", "coins", "scatter")
_SETTINGS: dict[str, Any] = dict.fromkeys((*_SCENE_KEYS, *fields_of(PlayKeys)), Any)
_SWEEP: Any = keys_of(**_SETTINGS)
_VARIANT: Any = keys_of(
    Variant, without=fields_of(Variant).keys() - {"name"}, optional=["name"], **_SETTINGS
)
_FILE: Any = keys_of(
    Experiment,
    without=["axes", "source", "text", "played_by"],
    optional=["name"],
    format=int,
    scene=Annotated[str, Limits(least=1)],
    variants=Annotated[list[_VARIANT], Limits(most=MAX_VARIANTS)],
    sweep=Keys,
    **_SETTINGS,
)


def _nested(data: Keys) -> Keys:
    """The table with plain keys, and a quoted "rules.players" as TOML reads it unquoted."""
    tree: Keys = {}
    for key, value in data.items():
        parts = [plain_key(part) for part in key.split(".")]
        if len(parts) > limits.MAX_NESTING:
            raise InputError(f"the key {quoted(key)} is nested too deeply")
        value = _nested(value) if isinstance(value, dict) else value
        _graft(tree, _under(parts, value))
    return tree


def _under(path: list[str] | tuple[str, ...], value: Any) -> Keys:
    """A table that sets just the key at `path`."""
    return {path[0]: _under(path[1:], value) if path[1:] else value}


def _graft(tree: Keys, branch: Keys) -> None:
    for key, value in branch.items():
        if key not in tree:
            tree[key] = value
        elif isinstance(tree[key], dict) and isinstance(value, dict):
            _graft(tree[key], value)
        else:
            raise InputError(f"the key {quoted(key)} is given twice. Keep one")


def _overlay(below: Keys, above: Keys, table: str = "") -> Keys:
    """Tables are merged key by key; any other value of `above` replaces the one below."""
    rivals = _RIVALS.get(table, ())
    replaced = rivals if any(key in above for key in rivals) else ()
    merged = {key: each for key, each in below.items() if key in above or key not in replaced}
    for key, value in above.items():
        old, new = _in_full(key, merged.get(key)), _in_full(key, value)
        if key == "patches" and isinstance(old, list) and isinstance(new, dict):
            new = changed_patches(old, new)
        both_tables = isinstance(old, dict) and isinstance(new, dict)
        merged[key] = _overlay(old, new, key) if both_tables else new
    return merged


def _in_full(key: str, value: Any) -> Any:
    return {SHORT_FORMS[key]: value} if key in SHORT_FORMS and isinstance(value, str) else value


def _over_scene(scene: Keys, settings: Keys) -> Keys:
    scene = dict(scene)
    for (table, key), refinements in _REFINEMENTS.items():
        if _sets(settings, table, key) and isinstance(scene.get(table), dict):
            scene[table] = {k: each for k, each in scene[table].items() if k not in refinements}
    if isinstance(currency := settings.get("currency"), str) and "scatter" in scene:
        scene["scatter"] = _purse_in(currency, scene["scatter"])
    return _overlay({"patches": []} | scene, settings)


def _purse_in(currency: str, scatter: Keys) -> Keys:
    """A scene's purse, or as many coins of a currency that does not mint its values."""
    keys = from_data(scatter, SCATTER)
    coins = keys.get("coins") or [{"value": value} for value in keys.get("values", ())]
    values = {coin["value"] for coin in coins if "diameter" not in coin}
    if values <= set(load_currency(currency).values):
        return scatter
    return _overlay(scatter, {"count": len(coins)}, "scatter")


def _sets(settings: Keys, table: str, key: str) -> bool:
    return isinstance(settings.get(table), dict) and key in settings[table]


@dataclass(frozen=True, slots=True)
class _AxisValue:
    """One value along an axis."""

    label: str
    settings: Keys


def _listed_axis(variants: list[Keys]) -> list[_AxisValue]:
    axis = []
    for number, keys in enumerate(variants, 1):
        label = _one_line(keys.get("name", "")) or f"variant {number}"
        with naming(f"variant {quoted(label)}"):
            axis.append(_AxisValue(label, _nested(among(keys, _SETTINGS))))
    return axis


def _swept_axes(sweep: Keys) -> list[list[_AxisValue]]:
    with naming("sweep"):
        from_data(sweep, _SWEEP)
        swept = dict(_leaves(sweep, ()))
        if len(swept) > _MOST_KEYS:
            raise InputError(f"{len(swept):,} keys are too many. The limit is {_MOST_KEYS}")
        last_words = [path[-1] for path in swept]
        axes = []
        for path, values in swept.items():
            key = ".".join(path)
            with naming(printable(key)):
                word = path[-1] if last_words.count(path[-1]) == 1 else key
                axes.append(_axis(path, values, word))
        return axes


def _leaves(table: Keys, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*path, key))
        else:
            yield (*path, key), value


def _axis(path: tuple[str, ...], values: Any, word: str) -> list[_AxisValue]:
    if not isinstance(values, list) or not values:
        raise InputError("give a list of the values to try, as in table.friction = [0.1, 0.3]")
    if len(values) > MAX_VARIANTS:
        raise InputError(f"{len(values):,} values are too many. The limit is {MAX_VARIANTS}")
    axis = []
    for number, value in enumerate(values, 1):
        form = _LABELS.get(".".join(path))
        label = form.format(_spelled(value)) if form else f"{word} = {_spelled(value)}"
        if len(label) > _LONGEST_LABEL:
            label = f"{word[:_LONGEST_LABEL]} no. {number}"
        axis.append(_AxisValue(_one_line(label), _nested(_under(path, value))))
    return axis


def _spelled(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key}: {_spelled(each)}" for key, each in value.items())
    if isinstance(value, list):
        return "/".join(map(_spelled, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value).strip()


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def bundled_experiments() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.toml"))


def load_experiment(given: str | Path | Mapping[str, Any]) -> Experiment:
    """An experiment file, a bundled experiment by its bare name, or the keys of such a file."""
    if isinstance(given, Mapping):
        path, source = Path(_UNSAVED), _UNSAVED
        with naming("experiment"):
            text = json_of(given)
            data = parse_document(text, FORMAT)
    else:
        path = find_experiment(given)
        source = path.stem if path.parent == _BUNDLED else str(given)
        data = read_document(path, FORMAT)
        text = read_text(path) if path.is_file() else ""  # a pipe cannot be read twice
    with naming("experiment" if isinstance(given, Mapping) else source):
        return _experiment(from_data(_with_nested_keys(data), _FILE), path, source, text)


def is_scene(path: Path) -> bool:
    """Whether the file has rules or coins, and no key that only an experiment has."""
    keys = {plain_key(key.split(".")[0]) for key in read_document(path, FORMAT)}
    own = {*fields_of(PlayKeys), *fields_of(Experiment), "scene", "sweep"} - {"name"}
    return keys.isdisjoint(own) and not keys.isdisjoint(("rules", "coins", "scatter"))


def find_experiment(name_or_path: str | Path) -> Path:
    if is_file(Path(name_or_path)):
        return Path(name_or_path)
    name, bundled = str(name_or_path).strip(), bundled_experiments()
    if found := match(name, bundled):
        return _BUNDLED / f"{found}.toml"
    for suffix in SUFFIXES:
        if is_file(path := Path(name + suffix)):
            return path
    raise InputError(
        f"{name_or_path}: there is no such experiment file or scene.{suggestion(name, bundled)} "
        f"The bundled experiments are {', '.join(bundled)}"
    )


def _with_nested_keys(data: Keys) -> Keys:
    data = _nested(data)
    if isinstance(variants := data.get("variants"), list):
        data["variants"] = [_nested(each) if isinstance(each, dict) else each for each in variants]
    return data


@dataclass(frozen=True, slots=True)
class _Base:
    """The base scene's keys, and the folder of any file that a variant names."""

    data: Keys
    folder: Path

    def variant(self, name: str, settings: Keys) -> Variant:
        place = f"variant {quoted(name)}"
        keys = from_data(among(settings, fields_of(PlayKeys)), PlayKeys, place)
        changes = among(settings, _SCENE_KEYS)
        with naming(place):
            named = len(keys.bots())
            data = _over_scene(self.data, changes)
        scene = scene_from_data(data, place, self.folder, players=named if named > 1 else None)
        with naming(place):
            require_playable(scene)
            return keys.variant(name, scene)


def require_playable(scene: Scene) -> None:
    if not scene.rules.refereed:
        raise InputError('bots need a referee, and this scene has referee = "off"')
    if scene.rules.flip.loser_tokens:
        raise InputError(
            "the lab's games are no series, so flip.loser_tokens would do nothing. To test that "
            "handicap, give each seat its tokens, as in flip.tokens = [1, 2]"
        )
    require_loaded(scene.rules)
    scene.position()  # a purse that does not fit is refused now, not in mid-run


def _base(scene: str | None, folder: Path) -> _Base:
    with naming("scene"):
        name = (scene or "").replace("\\", "/")
        beside = (folder / (name + suffix) for suffix in ("", *SUFFIXES))
        path = SCENES / "default.toml"
        if scene is not None:
            path = next(filter(is_file, beside), None) or find_scene(name)
        data = scene_data(path)
        scene_from_data(data, scene or "default", path.parent)
        data["patches"] = [
            _located(plain_keys(each), path.parent) for each in data.get("patches") or ()
        ]
        data["table"] = _located(data.get("table") or {}, path.parent)
        return _Base(data, folder)


def _located(keys: Keys, folder: Path) -> Keys:
    """The keys of a table or a patch, with the whole path of any surface file that they name."""
    name = keys.get("surface")
    if not isinstance(name, str) or match(name, Surface.named()):
        return keys
    path = find_surface_file(name, folder)
    return keys | {"surface": str(path.absolute())} if path else keys


def _experiment(keys: Keys, path: Path, source: str, text: str) -> Experiment:
    axes = [_listed_axis(keys["variants"])] if keys.get("variants") else []
    axes = axes + _swept_axes(keys.get("sweep", {})) or [[_AxisValue(AS_GIVEN, {})]]
    if (count := math.prod(map(len, axes))) > MAX_VARIANTS:
        many = f"{count:,}" if count < 10**9 else "over a billion"
        raise InputError(f"the sweep makes {many} variants. The limit is {MAX_VARIANTS}")
    _require_distinct(option.label for axis in axes for option in axis)
    combinations = list(itertools.product(*axes))
    names = [", ".join(option.label for option in each) for each in combinations]
    _require_distinct(names)
    base, shared = _base(keys.get("scene"), path.parent), among(keys, _SETTINGS)
    variants = [
        base.variant(name, reduce(_overlay, (option.settings for option in options), shared))
        for name, options in zip(names, combinations, strict=True)
    ]
    unfelt = [variant.scene.table for variant in variants if variant.hand is None]
    if len({(t.surface, t.patches, t.slope, t.slope_direction) for t in unfelt}) > 1:
        logging.getLogger("sandbox").warning(
            f"{source}: the variants differ in their surface, patches or slope, which changes "
            "nothing while moves are made exactly. "
            "Add hand = { tremor = 0.05, flicks = true } to use the physics."
        )
    return Experiment(
        name=_one_line(keys.get("name") or path.stem),
        variants=tuple(variants),
        axes=tuple(tuple(_group(option, combinations) for option in axis) for axis in axes),
        question=_one_line(keys.get("question", "")),
        source=printable(source),
        text=text,
        **among(keys, ("games", "long_games", "seed")),
    )


def _group(option: _AxisValue, combinations: list[tuple[_AxisValue, ...]]) -> Group:
    members = (place for place, options in enumerate(combinations) if option in options)
    return Group(option.label, tuple(members))


def _require_distinct(names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(
                f"{quoted(name)} comes {times} times. Give each variant its own name, "
                "and each value of a sweep once"
            )
