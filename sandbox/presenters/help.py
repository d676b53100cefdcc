"""The help for the game on the table: which rules to picture, and their words."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sandbox.art.illustrations import ILLUSTRATIONS, MOVER, Illustration
from sandbox.files.language import Language
from sandbox.model.move import Kind
from sandbox.model.options import AutoCoin, Rules
from sandbox.model.table import Table
from sandbox.presenters.rules_in_force import rules_in_force

COMMON_CARDS = 6


@dataclass(frozen=True)
class GameInPlay:
    """All that the help depends on. By default it is the usual game."""

    rules: Rules = field(default_factory=Rules)
    table: Table = field(default_factory=Table)
    real_hand: bool = False


@dataclass(frozen=True)
class HelpCard:
    """Where `rules_in_force` tells of the same rule, the `topic` is the same."""

    topic: str
    title: str
    text: str
    illustration: Illustration


def gist_of(say: Language, rules: Rules) -> str:
    return say("help.gist_flick" if rules.flicked else "help.gist")


def help_cards(say: Language, game: GameInPlay) -> list[HelpCard]:
    """The `COMMON_CARDS` of every game, and then one for each thing that this game adds."""
    return [*_common(say, game), *_options(say, game.rules), *_conditions(say, game)]


def _common(say: Language, game: GameInPlay) -> Iterator[HelpCard]:
    rules = game.rules
    for topic, name, words, shown in (
        ("join", "join", "join", "join"),
        ("roll", "roll", "roll", "roll"),
        ("leave", "leave", f"leave_{rules.leave}", f"leave_{rules.leave}"),
        ("pinned", "pinned", "pinned", "pinned"),
        ("trapped", "trapped", "trapped_rim" if game.table.has_rim else "trapped", "trapped"),
        ("win", "end", f"end_{rules.win}", "end"),
    ):
        yield HelpCard(
            topic, say(f"lesson.{name}_title"), say(f"help.{words}"), ILLUSTRATIONS[shown]
        )


def _options(say: Language, rules: Rules) -> Iterator[HelpCard]:
    for rule in rules_in_force(say, rules):
        if rule.topic == "moves_by":
            yield HelpCard(rule.topic, rule.brief, rule.text, ILLUSTRATIONS["flick"])
        elif rule.topic == "flip" and rules.allows_flips:
            shown = ILLUSTRATIONS[f"flip_{rules.flip.style}"]
            yield HelpCard(rule.topic, rule.title, rule.text, shown)
        elif rule.topic == "auto_flip":
            yield HelpCard(rule.topic, rule.title, rule.text, _auto_flip(rules))


def _auto_flip(rules: Rules) -> Illustration:
    """A slide that the first automatic flip follows, with every coin that then turns."""
    kind = rules.auto_flip[0].after[0]
    slide = ILLUSTRATIONS["leave_touched" if kind is Kind.LEAVE else kind]
    neighbour, landed_on = "b", "b" if kind is Kind.JOIN else "c"
    named = {
        AutoCoin.MOVED: {MOVER},
        AutoCoin.LANDED_ON: {landed_on},
        AutoCoin.LEFT: {neighbour},
        AutoCoin.CLUSTER: {MOVER, landed_on, *([neighbour] if kind is Kind.ROLL else [])},
    }
    turned = {coin for each in rules.auto_flip if kind in each.after for coin in named[each.coin]}
    return replace(slide, turned="".join(sorted(turned)))


def _conditions(say: Language, game: GameInPlay) -> Iterator[HelpCard]:
    if game.real_hand:
        words = say("new.real_hand"), say("new.real_hand_note")
        yield HelpCard("real_hand", *words, ILLUSTRATIONS["real_hand"])
    table = game.table
    present = {
        "rim": table.has_rim,
        "obstacles": table.obstacles,
        "slope": table.slope,
        "patches": table.patches,
    }
    for topic in filter(present.get, present):
        text = say(f"help.{topic}", n=say.figure(table.slope))
        yield HelpCard(topic, say(f"help.{topic}_title"), text, ILLUSTRATIONS[topic])
