"""The [rules] table of a file. Its keys are the fields of `Rules`, and three are spelt otherwise.

`referee` is a preset's name, with any allowances of its own beside it. `flip` may be its style
alone. `house` lists the names of plug-ins, and never says where they are.
"""

from dataclasses import replace
from typing import Annotated, Any

from sandbox.files.keys import Keys, among, keys_of, to_data
from sandbox.files.words import match, printable
from sandbox.model import limits
from sandbox.model.errors import InputError, naming
from sandbox.model.options import (
    ALLOWANCES,
    REFEREES,
    USUAL_REFEREE,
    AbsentRule,
    FlipRule,
    FlipStyle,
    MovesBy,
    NamedRule,
    Referee,
    Rules,
)
from sandbox.model.phrase import Phrase
from sandbox.model.plugins import offered_rules
from sandbox.model.schema import (
    Limits,
    OneOf,
    fields_of,
)

SHORT_FORMS = {"flip": "style"}
"""`flip = "free"` is short for `flip.style = "free"`."""
Name = Annotated[str, Limits(1, limits.MAX_ID_LENGTH)]
RULES: Any = keys_of(
    Rules,
    Referee,
    without=["name"],
    optional=ALLOWANCES,
    referee=Annotated[str, OneOf(lambda: REFEREES)],
    flip=keys_of(FlipRule) | FlipStyle,
    house=Annotated[list[Name], Limits(most=limits.MAX_HOUSE_RULES)] | Name,
)


def rules_from(keys: Keys, players: int | None = None) -> Rules:
    """`players` is how many have come to play, if that is known."""
    options = among(keys, fields_of(Rules))
    if players is not None and options.setdefault("players", players) != players:
        raise InputError(Phrase("scene_error.other_players", seats=keys["players"], named=players))
    usual = USUAL_REFEREE[keys.get("moves_by", MovesBy.SLIDE)]
    preset = REFEREES[keys["referee"]] if "referee" in keys else usual
    options["referee"] = replace(preset, **among(keys, ALLOWANCES))
    if isinstance(flip := keys.get("flip"), dict):
        with naming("flip"):
            options["flip"] = FlipRule(**flip)
    names = keys.get("house", ())
    options["house"] = tuple(map(_house_rule, [names] if isinstance(names, str) else names))
    return Rules(**options)


def data_from_rules(rules: Rules) -> Keys:
    data = to_data(rules, without=["referee", "house"], always=["players", "on_foul", "leave"])
    preset = REFEREES.get(rules.referee.name, USUAL_REFEREE[rules.moves_by])
    allowances = among(to_data(rules.referee), ALLOWANCES)
    data["referee"] = preset.name
    data |= {name: each for name, each in allowances.items() if each != getattr(preset, name)}
    if "flip" in data and not rules.flip.loser_tokens:
        del data["flip"]["loser_tokens"]
    if rules.house:
        data["house"] = [rule.name for rule in rules.house]
    return data


def _house_rule(name: str) -> NamedRule:
    rules = offered_rules()
    found = match(name, rules)
    return AbsentRule(printable(name)) if found is None else rules[found]


def require_loaded(rules: Rules) -> None:
    """Refuse rules that need a missing plug-in, and say which are there."""
    try:
        rules.require_house_rules()
    except InputError as error:
        if not (loaded := offered_rules()):
            raise
        raise InputError(
            Phrase("plugin_error.rules_loaded", cause=error.message, loaded=", ".join(loaded))
        ) from None
