"""The options that a game is played under, in words.

To describe another option, write a function like those below and list it in `_TOPICS`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sandbox.files.language import Language
from sandbox.model.options import ALLOWANCES, AutoFlip, FlipRule, Leave, OnFoul, Rules, Win
from sandbox.model.state import GameState
from sandbox.presenters.rule_sentence import rule_sentence

SEPARATOR = " · "


@dataclass(frozen=True, slots=True)
class RuleInForce:
    """`text` explains the rule under its `title`. `brief` stands alone, and may be empty."""

    topic: str
    title: str
    brief: str
    text: str


def rules_in_force(say: Language, rules: Rules) -> list[RuleInForce]:
    return [rule for describe in _TOPICS for rule in describe(say, rules)]


def rules_summary(say: Language, rules: Rules, state: GameState | None = None) -> str:
    """The rules in force on one line. With a `state`, it counts down to the idle limit."""
    briefs = {rule.topic: rule.brief for rule in rules_in_force(say, rules)}
    if state and state.idle and state.idle_left is not None:
        key = "in_force.idle_counting" if state.idle_left else "in_force.idle_reached"
        reading = say(f"in_force.leave_{state.leave}_brief")
        briefs["leave"] = say(key, leave=reading, n=state.idle_left)
    return SEPARATOR.join(filter(None, briefs.values()))


def _rule(say: Language, topic: str, brief: str, *sentences: str) -> RuleInForce:
    return RuleInForce(topic, say(f"in_force.{topic}"), brief, say.sentences(sentences))


def _win(say: Language, rules: Rules) -> Iterator[RuleInForce]:
    brief = say("in_force.win_misere_brief") if rules.win is Win.MISERE else ""
    yield _rule(say, "win", brief, say(f"help.end_{rules.win}"))


def _house(say: Language, rules: Rules) -> Iterator[RuleInForce]:
    """All in one, in their authors' own words. A rule that is not loaded has only its name."""
    if rules.house:
        sentences = [
            rule.sentence or say("in_force.house_named", name=rule.name) for rule in rules.house
        ]
        yield _rule(say, "house", say("in_force.house"), *sentences)


def _moves_by(say: Language, rules: Rules) -> Iterator[RuleInForce]:
    if rules.flicked:
        yield _rule(say, "moves_by", say("in_force.flicked_brief"), say("in_force.flicked"))


def _leave(say: Language, rules: Rules) -> Iterator[RuleInForce]:
    key = f"in_force.leave_{rules.leave}"
    yield _rule(say, "leave", say(f"{key}_brief"), say(key))


def _idle(say: Language, rules: Rules) -> Iterator[RuleInForce]:
    if rules.leave is Leave.CLUSTER and rules.idle_limit is not None:
        yield _rule(say, "idle", "", say("in_force.idle_limit", n=rules.idle_limit))


def _flip(say: Language, rules: Rules) -> Iterator[RuleInForce]:
    flip = rules.flip
    brief, sentences = say(f"in_force.flip_{flip.style}_brief"), [say(f"flip.{flip.style}_note")]
    if rules.allows_flips:
        sentences += _tokens(say, flip)
        for name, chosen in (("stuck_only", flip.stuck_only), ("toss", flip.toss)):
            if chosen:
                sentences.append(say(f"in_force.{name}"))
                brief = say(f"in_force.{name}_brief", flip=brief)
    if rules.allows_flips or not rules.auto_flip:
        yield _rule(say, "flip", brief, *sentences)


def _tokens(say: Language, flip: FlipRule) -> Iterator[str]:
    if isinstance(flip.tokens, tuple):
        seats = (say("in_force.tokens_seat", seat=s, n=n) for s, n in enumerate(flip.tokens, 1))
        yield say("in_force.tokens_by_seat", seats=say("games.comma").join(seats))
    elif flip.tokens != 0:
        count = {None: "unlimited", 1: "one"}.get(flip.tokens, "many")
        yield say(f"in_force.tokens_{count}", n=flip.tokens)
    if flip.loser_tokens:
        who = "only" if flip.tokens == 0 else "extra"
        count = "one" if flip.loser_tokens == 1 else "many"
        yield say(f"in_force.loser_{who}_{count}", n=flip.loser_tokens)


def _auto_brief(say: Language, flip: AutoFlip) -> str:
    brief = say(f"in_force.auto_{flip.coin}_brief")
    if flip == AutoFlip(flip.coin):
        return brief
    kinds = say("games.comma").join(say(f"kind.{kind}").lower() for kind in flip.after)
    return say("in_force.auto_after_brief", flip=brief, kinds=kinds)


def _auto_flip(say: Language, rules: Rules) -> Iterator[RuleInForce]:
    if rules.auto_flip:
        briefs = dict.fromkeys(_auto_brief(say, each) for each in rules.auto_flip)
        sentences = [rule_sentence(say, each) for each in rules.auto_flip]
        if len(briefs) > 1:
            sentences.append(say("in_force.auto_once"))
        yield _rule(say, "auto_flip", SEPARATOR.join(briefs), *sentences)


def _foul(say: Language, rules: Rules) -> Iterator[RuleInForce]:
    key = f"in_force.foul_{rules.on_foul}"
    limited = rules.counts_fouls and rules.on_foul is OnFoul.RETRY
    limit = [say("in_force.foul_limit")] if limited else []
    yield _rule(say, "foul", say(f"{key}_brief"), say(key), *limit)


def _referee(say: Language, rules: Rules) -> Iterator[RuleInForce]:
    allowances = {
        name: say("unit.length", n=say.figure(getattr(rules.referee, name))) for name in ALLOWANCES
    }
    yield _rule(say, "referee", "", say("in_force.allowances", **allowances))


_TOPICS: tuple[Callable[[Language, Rules], Iterator[RuleInForce]], ...] = (
    _house,
    _moves_by,
    _win,
    _leave,
    _idle,
    _flip,
    _auto_flip,
    _foul,
    _referee,
)
