"""The shipped results of the study of every single rule, which `benchmarks.rule_study` makes."""

from functools import cache

import msgspec

from sandbox.files.language import Language
from sandbox.model.folders import ASSETS
from sandbox.model.single_rules import SingleRule, key_of
from sandbox.presenters.evidence import Evidence, reading_of
from sandbox.presenters.verdict_card import VerdictCard, verdict_card

STUDY = ASSETS / "rule-study.json"


class KnownRule(msgspec.Struct, frozen=True):
    """With the `seed` of its games, its examples can be played again."""

    seed: int
    evidence: Evidence


class _Study(msgspec.Struct):
    rules: dict[str, KnownRule]


@cache
def known_rules() -> dict[str, KnownRule]:
    """By key."""
    return msgspec.json.decode(STUDY.read_bytes(), type=_Study).rules


def known_card(say: Language, rule: SingleRule) -> VerdictCard | None:
    known = known_rules().get(key_of(rule))
    return verdict_card(say, reading_of(known.evidence)) if known else None
