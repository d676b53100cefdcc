"""The rules in a file. Their keys are the fields of `Rules`, so an option is spelt only there.

An option is written by its type: an enum as its word, a `Limit` as a number or "unlimited", and
a dataclass as a table, or as the value of its first field alone. The referee is the exception:
it is a preset's name, with any allowances of its own beside it. So is `house`: it lists the names
of plug-ins, and never says where they are.
"""

from dataclasses import fields, is_dataclass, make_dataclass, replace
from enum import Enum
from typing import Annotated, Any, Literal, cast

from msgspec import Meta

from sandbox.files.keys import Length
from sandbox.files.words import choose, match, printable
from sandbox.model import limits
from sandbox.model.errors import InputError, naming
from sandbox.model.options import (
    ALLOWANCES,
    REFEREES,
    UNLIMITED,
    AbsentRule,
    FlipStyle,
    Leave,
    Limit,
    NamedRule,
    Referee,
    Rules,
)
from sandbox.model.phrase import Phrase
from sandbox.model.plugins import offered_rules

SHORT_FORMS = {
    each.name: fields(each.type)[0].name
    for each in fields(Rules)
    if is_dataclass(each.type) and each.type is not Referee
}
"""`flip = "free"` is short for `flip.style = "free"`."""
NEWER_OPTIONS = ("win", "idle_limit", "house")
"""Format 1 lacks these, so each is written only where it is not the default."""


_Name = Annotated[str, Meta(min_length=1, max_length=limits.MAX_ID_LENGTH)]


def _keys_of(model: Any) -> type:
    """A dataclass of the keys that stand for `model`. Each is None where a file leaves it out."""
    kinds: dict[str, Any] = {}
    for each in fields(model):
        if each.type is Referee:
            kinds |= {each.name: str, **dict.fromkeys(ALLOWANCES, Length)}
        elif each.name == "house":
            kinds[each.name] = (
                Annotated[list[_Name], Meta(max_length=limits.MAX_HOUSE_RULES)] | _Name
            )
        elif is_dataclass(each.type):
            kinds[each.name] = _keys_of(each.type) | fields(each.type)[0].type
        else:
            kinds[each.name] = int | Literal["unlimited"] if each.type == Limit else each.type
    keys = [(name, kind | None, None) for name, kind in kinds.items()]
    return make_dataclass(f"{model.__name__}Keys", keys, frozen=True)


RulesKeys: Any = _keys_of(Rules)


def rules_from_keys(keys: RulesKeys, players: int | None) -> Rules:
    """The rules of a [rules] table. `players` is how many have come to play, if that is known."""
    if None not in (players, keys.players) and players != keys.players:
        raise InputError(Phrase("scene_error.other_players", seats=keys.players, named=players))
    with naming("referee"):
        name = Rules().referee.name if keys.referee is None else choose(keys.referee, REFEREES)
    referee = replace(REFEREES[name], **_options(Referee, keys))
    names = [keys.house] if isinstance(keys.house, str) else keys.house or []
    house = tuple(map(_house_rule, names))
    seats: dict[str, Any] = {} if players is None else {"players": players}
    return Rules(**seats | _options(Rules, replace(keys, referee=referee, house=house)))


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


def _options(model: Any, keys: Any) -> dict[str, Any]:
    """The arguments for `model` that `keys` gives."""
    given = {}
    for each in fields(model):
        value, kind = getattr(keys, each.name, None), cast(Any, each.type)
        if value is not None and is_dataclass(each.type) and not isinstance(value, kind):
            with naming(each.name):
                value = kind(**_options(kind, value)) if is_dataclass(value) else kind(value)
        if value is not None:
            given[each.name] = None if value == UNLIMITED else value
    return given


def rules_format(rules: Rules) -> int:
    """The oldest format that can hold the rules."""
    newer_toss = rules.flip.toss and rules.flip.style in (FlipStyle.CLUSTER, FlipStyle.MOVER)
    return 2 if newer_toss or data_from_rules(rules).keys() & NEWER_OPTIONS else 1


def without_idle_limit(rules: Rules) -> Rules:
    """The rules as release 1.0 played them. The limit means nothing under the touched reading."""
    return replace(rules, idle_limit=None) if rules.leave is Leave.CLUSTER else rules


def data_from_rules(options: Any) -> dict[str, Any]:
    """The table of a `Rules`, or of an option in it. One that has only defaults is left out."""
    data: dict[str, Any] = {}
    for each in fields(options):
        value = getattr(options, each.name)
        if each.name in NEWER_OPTIONS and value == each.default:
            continue
        if each.name == "house":
            data[each.name] = [rule.name for rule in value]
        elif isinstance(value, Referee):
            preset = REFEREES.get(value.name, Rules().referee)
            own = (name for name in ALLOWANCES if getattr(value, name) != getattr(preset, name))
            data |= {each.name: preset.name, **{name: getattr(value, name) for name in own}}
        elif isinstance(value, Enum):
            data[each.name] = value.value
        elif not is_dataclass(value):
            data[each.name] = UNLIMITED if value is None else value
        elif value != getattr(type(options)(), each.name):
            data[each.name] = data_from_rules(value)
    return data
