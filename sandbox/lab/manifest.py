"""experiment.json: all that decides a folder's games, and how two experiments differ in it."""

from dataclasses import dataclass, fields
from typing import Any

import msgspec

from sandbox.files.words import quoted
from sandbox.lab.experiment import Experiment, Variant
from sandbox.lab.fingerprints import fingerprints
from sandbox.lab.release import release
from sandbox.model.options import ALLOWANCES
from sandbox.model.plugins import is_bot
from sandbox.model.table import FIGURES

FORMAT = 3
"""Of the whole folder. Formats 1 and 2 listed only some of the facts: see `older_folders`."""

_AS_IN_FILES = {"solving": "solve", "hands": "hand"}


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
        "referee": {name: getattr(rules.referee, name) for name in ALLOWANCES},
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
