"""A single flip rule, as one sentence can say it: one automatic flip, or one that players choose.

Each has a short key, such as "landed-on.join.leave" or "mover.stuck.2", for links and results.
"""

from dataclasses import replace
from itertools import combinations, product

from sandbox.model.move import Kind
from sandbox.model.options import SLIDE_KINDS, AutoCoin, AutoFlip, FlipRule, FlipStyle, Rules
from sandbox.model.schema import UNLIMITED

SingleRule = AutoFlip | FlipRule
STYLES = (FlipStyle.FREE, FlipStyle.PINNED, FlipStyle.ANY, FlipStyle.CLUSTER, FlipStyle.MOVER)
TOKEN_COUNTS = (1, 2, 3, None)


def after_key(kinds: tuple[Kind, ...]) -> str:
    return "_".join(kinds)


AFTERS = {after_key(kinds): kinds for n in (3, 1, 2) for kinds in combinations(SLIDE_KINDS, n)}
"""Every set of slides that an automatic flip may follow."""


def with_rule(rules: Rules, rule: SingleRule | None) -> Rules:
    """Return the rules with this as their only flip rule, or with none."""
    if isinstance(rule, AutoFlip):
        return replace(rules, flip=FlipRule(), auto_flip=(rule,))
    return replace(rules, flip=rule or FlipRule(), auto_flip=())


def key_of(rule: SingleRule) -> str:
    if isinstance(rule, AutoFlip):
        return ".".join((rule.coin, *rule.after))
    options = ["stuck"] * rule.stuck_only + ["toss"] * rule.toss
    return ".".join((rule.style, *options, str(rule.tokens or UNLIMITED)))


def _automatic() -> list[SingleRule]:
    coins = (AutoCoin.MOVED, AutoCoin.LANDED_ON, AutoCoin.CLUSTER)
    return [
        *(AutoFlip(coin, after) for coin in coins for after in AFTERS.values()),
        AutoFlip(AutoCoin.LEFT),
    ]


def _chosen(*counts: int | None) -> list[SingleRule]:
    return [
        FlipRule(style, tokens, stuck_only, toss)
        for style, tokens, stuck_only, toss in product(STYLES, counts, (False, True), (False, True))
        if tokens or style is FlipStyle.MOVER
    ]


SINGLE_RULES: dict[str, SingleRule] = {key_of(rule): rule for rule in (*_automatic(), *_chosen(1))}
"""Every distinct single rule, by its key. A flip that players choose has one token."""
COMPOSED_RULES = SINGLE_RULES | {key_of(rule): rule for rule in _chosen(*TOKEN_COUNTS)}
"""Those, and the other numbers of tokens that the composer offers."""
