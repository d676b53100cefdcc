"""experiment.json: all that decides a folder's games, and how two experiments differ in it.

`as_stored` reads the manifests of formats 1 and 2, which releases 1.0 and 1.1 wrote.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import msgspec

from sandbox.files.keys import among
from sandbox.files.words import quoted
from sandbox.lab.experiment import (
    Experiment,
    Group,
    HandSettings,
    Player,
    Proof,
    Skill,
    Solving,
    Variant,
)
from sandbox.lab.fingerprints import fingerprints
from sandbox.lab.reading import bundled_experiments
from sandbox.lab.release import release
from sandbox.model.coin import Coin, Face
from sandbox.model.hooks import BOT_HOOKS, RULE_HOOKS
from sandbox.model.options import (
    ALLOWANCES,
    AbsentRule,
    FlipRule,
    Leave,
    OnFoul,
    Referee,
    Rules,
    Win,
)
from sandbox.model.plugins import code_of, is_bot
from sandbox.model.table import FIGURES, Edge, Obstacle, Table

FORMAT = 3
"""Of the whole folder. Formats 1 and 2 listed only some of the facts."""

_AS_IN_FILES = {"solving": "solve", "hands": "hand"}
_CoinRow = tuple[str, int, Face, float, float, float, float, float, float, float, float]
_COIN_FIELDS = ("id", "value", "face", "x", "y", "diameter", "mass", "hole", "vx", "vy", "spin")
_SINCE_1_0 = ("ladder", "solving", "recheck", "idle_limit")  # a file of 1.0 now gets these unasked


@dataclass(frozen=True)
class Manifest:
    format: int
    release: str
    name: str
    seed: int
    variants: list[dict[str, Any]]
    plugins: dict[str, Any] | None = None


def manifest_of(experiment: Experiment) -> Manifest:
    plugins = {
        f"the {'bot' if is_bot(each) else 'house rule'} {quoted(each.name)}": each
        for each in experiment.plugins
    }
    return Manifest(
        FORMAT,
        release(),
        experiment.name,
        experiment.seed,
        [facts_of(variant) for variant in experiment.variants],
        {title: fingerprints(plugin) for title, plugin in plugins.items()},
    )


def facts_of(variant: Variant) -> dict[str, Any]:
    """Every field, down to each coin's, less what is only a label. So a new field counts too."""
    scene, table, rules = variant.scene, variant.scene.table, variant.scene.rules
    facts = {
        **_fields(rules, less=("players",)),  # the variant has a bot for each
        **_fields(table),
        **_fields(scene, less=("name", "currency", "table", "rules")),
        **_fields(variant, less=("scene", "plugin_bots")),
        "surface": {name: getattr(table.surface, name) for name in FIGURES},
        "patches": [
            _fields(each) | {"surface": [each.surface.friction, each.surface.static_friction]}
            for each in table.patches
        ],
        "referee": {name: getattr(rules.referee, name) for name in ALLOWANCES},
        "flip": _fields(rules.flip, less=() if rules.flip.loser_tokens else ("loser_tokens",)),
        "house": [rule.name for rule in rules.house],
        "recheck": variant.recheck and _fields(variant.recheck, less=("scene", "plugin_bots")),
    }
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(facts))
    return plain


def difference(stored: Manifest, wanted: Manifest) -> str | None:
    """The first thing that makes them two experiments, in words."""
    names = [[each.get("name") for each in side.variants] for side in (stored, wanted)]
    if names[0] != names[1]:
        return "it has other variants"
    for old, new in zip(stored.variants, wanted.variants, strict=True):
        for key in old:  # a later release may know more
            if old[key] != new.get(key):
                return f"variant {quoted(new['name'])} differs in its {_AS_IN_FILES.get(key, key)}"
    if stored.seed != wanted.seed:
        return f"its seed is {stored.seed}, not {wanted.seed}"
    for title, now in (wanted.plugins or {}).items():
        given = (stored.plugins or {}).get(title)
        then = given if isinstance(given, dict) else {}
        for part in now | then:
            if then.get(part) != now.get(part):
                return f"there has been a change to {part} of {title}"
    return None


def _fields(thing: Any, less: tuple[str, ...] = ()) -> dict[str, Any]:
    return {each.name: getattr(thing, each.name) for each in fields(thing) if each.name not in less}


class _StoredRecheck(msgspec.Struct):
    players: tuple[Player, ...]
    skill: Skill | None


class _Facts(msgspec.Struct):
    """A variant as it was stored. Format 2 added those that have defaults."""

    name: str
    players: tuple[Player, ...]
    analysis: int
    skill: Skill | None
    hand: HandSettings | None
    proof: Proof | None
    table: tuple[float, float]
    surface: dict[str, Any]
    referee: tuple[float, float, float]
    on_foul: OnFoul
    leave: Leave
    flip: FlipRule
    scatter: tuple[bool, int | None]
    coins: list[_CoinRow]
    win: Win = Win.LAST
    idle_limit: int | None = None
    house: tuple[str, ...] = ()
    heads: int | None = None
    edge: tuple[Edge, float] | None = None
    obstacles: tuple[Obstacle, ...] = ()
    hands: tuple[HandSettings, ...] = ()
    proof_nodes: int | None = None
    ladder: tuple[Player, ...] = ()
    solve: Solving | None = None
    recheck: _StoredRecheck | None = None


def as_stored(stored: Manifest, asked: Experiment) -> Experiment | str:
    """The experiment that the folder's games are of, or how it differs from the one `asked` for.

    Raises msgspec.ValidationError for a damaged manifest.
    """
    facts = msgspec.convert(stored.variants, list[_Facts])
    namesakes = {variant.name: variant for variant in asked.variants}
    if not facts or any(each.name not in namesakes for each in facts):
        return "it has other variants"
    asked = _with_stored_analysis(asked, facts)
    variants = tuple(_variant(each, namesakes[each.name]) for each in facts)
    played = replace(asked, games=1, variants=variants, axes=_axes(asked, variants))
    if found := _difference(stored, played, asked):
        return found
    if _plays_alike(stored, played):
        return asked
    same_text = list(map(facts_of, variants)) == list(map(facts_of, asked.variants))
    return replace(played, played_by=stored.release, text=asked.text if same_text else "")


def _with_stored_analysis(asked: Experiment, facts: list[_Facts]) -> Experiment:
    """Those releases ran an `analysis` unasked. Their folders keep it, so all rows stay alike."""
    stored = {each.name: each.analysis for each in facts}
    variants = (
        replace(each, analysis=stored.get(each.name)) if each.analysis is None else each
        for each in asked.variants
    )
    return replace(asked, variants=tuple(variants))


def _by_release_1_0(stored: Manifest) -> bool:
    return stored.format == 1 and not stored.release.startswith("1.1")


def _plays_alike(stored: Manifest, played: Experiment) -> bool:
    """Whether this release is sure to play the games that release 1.1 did.

    The physics and the penalty for a foul have changed since. Nor did that release note all about
    a coin that was laid by hand, or about a plug-in.
    """
    return not (_by_release_1_0(stored) or stored.plugins) and all(
        each.scene.scattered and not each.hands and each.scene.rules.on_foul is not OnFoul.PASS
        for each in played.variants
    )


def _difference(stored: Manifest, played: Experiment, asked: Experiment) -> str | None:
    old, new = ([facts_of(each) for each in side.variants] for side in (played, asked))
    if _by_release_1_0(stored) and asked.source in bundled_experiments():
        new = old if asked.name == stored.name else new  # it is an earlier edition
    elif _by_release_1_0(stored):
        for facts, variant in zip(old, played.variants, strict=True):
            glass = variant.scene.table.surface.name == "glass"  # a preset that has changed
            for key in (*_SINCE_1_0, *["surface"] * glass):
                del facts[key]
    wanted = replace(stored, seed=asked.seed, variants=new, plugins=None)
    if found := difference(replace(stored, variants=old), wanted):
        return found
    for plugin in asked.plugins:
        if (stored.plugins or {}).get(plugin.name) not in ("", None, _file_digest(plugin)):
            return f"there has been a change to the text of the plug-in {quoted(plugin.name)}"
    return None


def _file_digest(plugin: Any) -> str:
    for code in filter(None, (code_of(plugin, hook) for hook in (*RULE_HOOKS, *BOT_HOOKS))):
        with suppress(OSError):
            return hashlib.sha256(Path(code.co_filename).read_bytes()).hexdigest()[:16]
    return ""


def _variant(facts: _Facts, like: Variant) -> Variant:
    """`like` gives what was never stored."""
    scene = replace(
        like.scene,
        coins=_coins(facts, like.scene.coins),
        table=_table(facts, like.scene.table),
        rules=_rules(facts, like.scene.rules),
        scattered=facts.scatter[0],
        scatter_seed=facts.scatter[1],
        scatter_heads=facts.heads,
    )
    variant = Variant(
        facts.name,
        scene,
        facts.players,
        facts.analysis,
        facts.skill,
        facts.hands or ((facts.hand,) * len(facts.players) if facts.hand else ()),
        facts.proof and replace(facts.proof, nodes=facts.proof_nodes),
        facts.ladder,
        facts.solve,
    )
    if facts.recheck is None:
        return variant
    return replace(variant, recheck=variant.weaker(facts.recheck.players, facts.recheck.skill))


def _coins(facts: _Facts, like: tuple[Coin, ...]) -> tuple[Coin, ...]:
    rows = (dict[str, Any](zip(_COIN_FIELDS, row, strict=True)) for row in facts.coins)
    known = {coin.id: coin for coin in like}
    return tuple(
        replace(known[row["id"]], **row) if row["id"] in known else Coin(**row) for row in rows
    )


def _table(facts: _Facts, like: Table) -> Table:
    edge, restitution = facts.edge or (Edge.OPEN, like.edge_restitution)
    return Table(
        *facts.table,
        replace(like.surface, **among(facts.surface, FIGURES)),
        edge,
        restitution,
        facts.obstacles,
    )


def _rules(facts: _Facts, like: Rules) -> Rules:
    return replace(
        like,
        players=len(facts.players),
        referee=Referee(like.referee.name, *facts.referee),
        on_foul=facts.on_foul,
        leave=facts.leave,
        flip=facts.flip,
        auto_flip=(),
        win=facts.win,
        idle_limit=facts.idle_limit if facts.leave is Leave.CLUSTER else like.idle_limit,
        house=tuple(map(AbsentRule, facts.house)),
    )


def _axes(asked: Experiment, variants: tuple[Variant, ...]) -> tuple[tuple[Group, ...], ...]:
    """Those that are asked for, over the stored variants and in their order."""

    def regrouped(group: Group) -> Group:
        names = {asked.variants[member].name for member in group.members}
        return Group(group.name, tuple(n for n, each in enumerate(variants) if each.name in names))

    axes = ([group for group in map(regrouped, axis) if group.members] for axis in asked.axes)
    return tuple(tuple(sorted(axis, key=lambda group: group.members)) for axis in axes)
