"""Each variant's verdict card under its name, as the report and the terminal lead with them."""

from typing import NamedTuple

from sandbox.files.language import Language
from sandbox.lab.rule_test import USUAL
from sandbox.lab.summary import Summary, VariantVerdict
from sandbox.model.single_rules import COMPOSED_RULES
from sandbox.presenters.rule_sentence import rule_sentence
from sandbox.presenters.verdict_card import VerdictCard, verdict_card


class NamedCard(NamedTuple):
    """`against` says what "usual" means. `example` is a record's file in the results folder."""

    title: str
    card: VerdictCard
    against: str
    example: str | None
    example_note: str


def named_cards(say: Language, summary: Summary) -> list[NamedCard]:
    """The variants that others are compared with come last."""
    verdicts = sorted(summary.verdicts, key=lambda each: each.baseline is None)
    return [_named(say, each) for each in verdicts]


def _named(say: Language, verdict: VariantVerdict) -> NamedCard:
    name, baseline, moves = verdict.variant, verdict.baseline, verdict.example_moves
    title = say("verdict.usual") if name == USUAL else name
    if name in COMPOSED_RULES:
        title = rule_sentence(say, COMPOSED_RULES[name])
    return NamedCard(
        title,
        verdict_card(say, verdict.reading),
        "" if baseline in (None, USUAL) else say("verdict.against", name=f"“{baseline}”"),
        verdict.example,
        "" if moves is None else say("verdict.example", n=moves + 1),
    )
