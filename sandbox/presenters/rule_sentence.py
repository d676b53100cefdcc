"""A single flip rule as one sentence, whose parts each language puts in its own order."""

from string import Formatter

from sandbox.files.language import Language
from sandbox.model.options import AutoFlip, FlipStyle
from sandbox.model.phrase import phrases
from sandbox.model.single_rules import SingleRule, after_key


def rule_sentence(say: Language, rule: SingleRule) -> str:
    return "".join(text for text, _ in sentence_parts(say, rule))


def sentence_parts(say: Language, rule: SingleRule) -> list[tuple[str, str]]:
    """Return each stretch of the sentence with the blank that it fills, or "" if it is fixed."""
    if isinstance(rule, AutoFlip):
        frame = "automatic"
    else:
        frame = "mover" if rule.style is FlipStyle.MOVER else "chosen"
    blanks, parts = blank_words(say, rule), []
    for fixed, blank, _, _ in Formatter().parse(phrases(say.code)[f"sentence.{frame}"]):
        if fixed:
            parts.append((fixed, ""))
        if blank:
            parts.append((blanks[blank], blank))
    return parts


def blank_words(say: Language, rule: SingleRule) -> dict[str, str]:
    """Return the words for each blank that the rule's sentence has."""
    if isinstance(rule, AutoFlip):
        return {
            "when": say(f"sentence_when.{after_key(rule.after)}"),
            "what": say(f"sentence_coin.{rule.coin}"),
        }
    often = {1: "1", 2: "2", None: "unlimited"}.get(rule.tokens, "many")  # type: ignore[arg-type]
    return {
        "when": say(f"sentence_when.{'stuck' if rule.stuck_only else 'turn'}"),
        "how": say(f"sentence_how.{'toss' if rule.toss else 'turn'}"),
        "what": say(f"sentence_style.{rule.style}"),
        "often": say(f"sentence_often.{often}", n=rule.tokens),
    }
