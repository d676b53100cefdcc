"""Building a flip rule as a sentence. Each choice for a blank is the whole rule that it leads to,
so the composer has no state but the rule, and no way to reach one that would be refused."""

from dataclasses import replace
from itertools import count
from typing import Any

from msgspec import Struct

from sandbox.files.kept_rules import KeptRules
from sandbox.files.language import Language
from sandbox.model.move import Kind
from sandbox.model.options import (
    SLIDE_KINDS,
    AutoCoin,
    AutoFlip,
    FlipRule,
    FlipStyle,
    MovesBy,
    Rules,
)
from sandbox.model.record import clean_name
from sandbox.model.single_rules import (
    AFTERS,
    COMPOSED_RULES,
    STYLES,
    TOKEN_COUNTS,
    SingleRule,
    after_key,
    key_of,
    with_rule,
)
from sandbox.presenters.help import GameInPlay, HelpCard, help_cards
from sandbox.presenters.rule_sentence import blank_words, rule_sentence, sentence_parts
from sandbox.presenters.rules_in_force import rules_in_force
from sandbox.presenters.seating import RefusedError

FIRST_RULE = AutoFlip(AutoCoin.MOVED)
LONGEST_NAME = 60
# The pairs that name the same coins, which carry over between an automatic flip and a chosen one.
_ALIKE = ((AutoCoin.MOVED, FlipStyle.MOVER), (AutoCoin.CLUSTER, FlipStyle.CLUSTER))


class SentencePart(Struct, frozen=True):
    """`blank` is the key of the blank that it fills, or empty for fixed words."""

    text: str
    blank: str


class BlankOption(Struct, frozen=True):
    """`rule` is the key of the rule that choosing it makes."""

    label: str
    rule: str
    chosen: bool


class Blank(Struct, frozen=True):
    """`note` explains the option that is chosen."""

    key: str
    title: str
    options: list[BlankOption]
    note: str


class ComposerView(Struct, frozen=True):
    """`rule` is the rule's key, and `usual_name` stands for a name that is not given."""

    rule: str
    sentence: str
    parts: list[SentencePart]
    blanks: list[Blank]
    usual_name: str


def rule_with_key(key: str) -> SingleRule:
    if key not in COMPOSED_RULES:
        raise RefusedError("no_rule")
    return COMPOSED_RULES[key]


def composer_view(say: Language, rule: SingleRule) -> ComposerView:
    parts = [SentencePart(*each) for each in sentence_parts(say, rule)]
    blanks = [_blank(say, rule, part.blank) for part in parts if part.blank]
    return ComposerView(
        key_of(rule), rule_sentence(say, rule), parts, blanks, usual_name(say, rule)
    )


def usual_name(say: Language, rule: SingleRule) -> str:
    listed = rules_in_force(say, with_rule(Rules(), rule))
    return next(each.brief for each in listed if each.topic in ("flip", "auto_flip"))


def printed_cards(say: Language, rule: SingleRule, name: str) -> list[HelpCard]:
    """Return the rules card's sections: the usual six, and then this rule under its name."""
    *usual, own = help_cards(say, GameInPlay(with_rule(Rules(), rule)))
    notes = [_note(say, rule, "what")]
    if isinstance(rule, FlipRule) and rule.toss:
        notes.append(_note(say, rule, "how"))
    text = say.sentences([rule_sentence(say, rule), *notes])
    return [*usual, replace(own, title=name, text=text)]


def game_choices(rule: SingleRule) -> dict[str, Any]:
    """Return the new-game form's values for the sliding game, with this as its only flip rule."""
    choices: dict[str, Any] = {
        "moves_by": MovesBy.SLIDE,
        "flip": FlipStyle.NEVER,
        "auto_coin": None,
    }
    if isinstance(rule, AutoFlip):
        return choices | {"auto_coin": rule.coin, "auto_after": after_key(rule.after)}
    options = {"stuck_only": rule.stuck_only, "toss": rule.toss, "loser_tokens": 0}
    return choices | options | {"flip": rule.style, "tokens": rule.tokens or 0}


def with_kept(kept: KeptRules, typed: str, rule: SingleRule) -> KeptRules:
    """Return the list with this rule first. A name that another rule has gets a number."""
    others = {name: each for name, each in kept.items() if each != rule}
    name = clean_name(typed, LONGEST_NAME)
    numbered = (f"{name} {number}" if number > 1 else name for number in count(1))
    return {next(each for each in numbered if each not in others): rule} | others


def _blank(say: Language, rule: SingleRule, blank: str) -> Blank:
    options = [
        BlankOption(blank_words(say, each)[blank], key_of(each), each == rule)
        for each in _alternatives(rule, blank)
    ]
    return Blank(blank, say(f"blank.{blank}"), options, _note(say, rule, blank))


def _alternatives(rule: SingleRule, blank: str) -> list[SingleRule]:
    if blank == "when":
        automatic = [_after(rule, kinds) for kinds in AFTERS.values()]
        return [*automatic, *(replace(_as_chosen(rule), stuck_only=on) for on in (False, True))]
    if isinstance(rule, AutoFlip):
        return [
            AutoFlip(coin, SLIDE_KINDS if coin is AutoCoin.LEFT else rule.after)
            for coin in AutoCoin
        ]
    if blank == "what":
        return [
            replace(rule, style=style, tokens=_tokens_for(style, rule.tokens)) for style in STYLES
        ]
    if blank == "how":
        return [replace(rule, toss=on) for on in (False, True)]
    counts = dict.fromkeys(_tokens_for(rule.style, each) for each in TOKEN_COUNTS)
    return [replace(rule, tokens=each) for each in counts]


def _after(rule: SingleRule, kinds: tuple[Kind, ...]) -> AutoFlip:
    """The nearest rule that follows these moves. Only a leave has a coin that was left."""
    if isinstance(rule, FlipRule):
        coin = next((coin for coin, style in _ALIKE if style is rule.style), AutoCoin.LANDED_ON)
    elif rule.coin is AutoCoin.LEFT and kinds != rule.after:
        coin = AutoCoin.LANDED_ON
    else:
        coin = rule.coin
    return AutoFlip(coin, kinds)


def _as_chosen(rule: SingleRule) -> FlipRule:
    if isinstance(rule, FlipRule):
        return rule
    return FlipRule(next((style for coin, style in _ALIKE if coin is rule.coin), FlipStyle.ANY))


def _tokens_for(style: FlipStyle, tokens: int | tuple[int, ...] | None) -> int | None:
    """Only a flip that comes with a slide may be unlimited."""
    assert not isinstance(tokens, tuple)
    return (
        max(filter(None, TOKEN_COUNTS)) if not tokens and style is not FlipStyle.MOVER else tokens
    )


def _note(say: Language, rule: SingleRule, blank: str) -> str:
    if isinstance(rule, AutoFlip):
        if blank == "what":
            return say(f"blank_note.{rule.coin}")
        if rule.after == SLIDE_KINDS:
            return say("blank_note.automatic")
        return say.sentences(say(f"blank_note.{kind}") for kind in rule.after)
    key = {
        "when": "stuck" if rule.stuck_only else "turn",
        "how": "toss" if rule.toss else "sure",
        "what": f"style_{rule.style}",
        "often": "unlimited" if rule.tokens is None else "tokens",
    }
    return say(f"blank_note.{key[blank]}")
