"""The flip rules that the user has kept in the workshop, each under a name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Required

from sandbox.files.documents import read_document, write_document
from sandbox.files.keys import Keys, from_data, keys_of, to_data
from sandbox.files.locking import locked
from sandbox.files.rules import Name
from sandbox.files.text import is_file
from sandbox.model.errors import InputError, naming
from sandbox.model.folders import user_folder
from sandbox.model.limits import MAX_ID_LENGTH
from sandbox.model.options import AutoFlip, FlipRule
from sandbox.model.phrase import Phrase
from sandbox.model.record import clean_name
from sandbox.model.single_rules import COMPOSED_RULES, SingleRule

FORMAT = 1
KeptRules = dict[str, SingleRule]
"""By name, the newest first."""

_RULE: Any = keys_of(name=Required[Name], flip=FlipRule, auto_flip=list[AutoFlip])
_FILE: Any = keys_of(format=int, rules=list[_RULE])


def kept_rules_path() -> Path:
    return user_folder() / "rules.json"


def load_kept_rules() -> KeptRules:
    if not is_file(path := kept_rules_path()):
        return {}
    kept: KeptRules = {}
    try:
        data = read_document(path, FORMAT)
        with naming(path):
            for entry in from_data(data, _FILE).get("rules", ()):
                if (name := clean_name(entry["name"], MAX_ID_LENGTH)) in kept:
                    raise InputError(Phrase("flip_error.name_twice", name=name))
                kept[name] = _single_rule(name, entry)
    except InputError as error:
        raise InputError(Phrase("flip_error.unreadable", cause=error.message)) from None
    return kept


def update_kept_rules(change: Callable[[KeptRules], KeptRules]) -> KeptRules:
    """Make one change to the file as it is now. One that cannot be read is left as it is."""
    with locked(path := kept_rules_path()):
        kept = change(load_kept_rules())
        entries = [{"name": name, **_data_from_rule(rule)} for name, rule in kept.items()]
        write_document(path, {"format": FORMAT, "rules": entries})
    return kept


def _single_rule(name: str, keys: Keys) -> SingleRule:
    given = [*keys.get("auto_flip", ()), *([keys["flip"]] if "flip" in keys else [])]
    if len(given) != 1 or given[0] not in COMPOSED_RULES.values():
        raise InputError(Phrase("flip_error.not_single", name=name))
    rule: SingleRule = given[0]
    return rule


def _data_from_rule(rule: SingleRule) -> Keys:
    if isinstance(rule, AutoFlip):
        return {"auto_flip": [to_data(rule)]}
    return {"flip": to_data(rule, without=["loser_tokens"])}
