"""Figures and the results of tests, in words."""

from collections.abc import Iterable, Sequence

from sandbox.lab import measures as m
from sandbox.lab.experiment import RANDOM, Player, nodes_of
from sandbox.lab.intervals import Estimate
from sandbox.lab.measures import Measure
from sandbox.lab.summary import Advantage, Comparison, Significance, is_clear
from sandbox.model.record import MASTER

SEATS = ("first", "second", "third", "fourth", "fifth", "sixth")
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MOST_LISTED = 4

_EXAMPLES = 3


def figure(measure: Measure, value: float) -> str:
    form = f".{value not in (0, 1):d}%" if measure.share else f",.{measure.decimals}f"
    return format(value, form).replace("-", "−")


def interval(measure: Measure, estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return "no interval"
    return f"{figure(measure, estimate.low).rstrip('%')} to {figure(measure, estimate.high)}"


def with_interval(measure: Measure, estimate: Estimate) -> str:
    return f"{figure(measure, estimate.value)} ({interval(measure, estimate)})"


def change(measure: Measure, value: float) -> str:
    """A signed difference. That of two shares is in percentage points."""
    number = f"{100 * value:+.1f}" if measure.share else f"{value:+,.{measure.decimals}f}"
    return number.replace("-", "−")


def change_interval(measure: Measure, difference: Estimate) -> str:
    if difference.low is None or difference.high is None:
        return "no interval"
    return f"{change(measure, difference.low)} to {change(measure, difference.high)}"


def span(measure: Measure, values: Iterable[float]) -> str:
    """The least and the greatest, or one figure if they read alike."""
    ordered = sorted(values)
    low, high = figure(measure, ordered[0]), figure(measure, ordered[-1])
    return low if low == high else f"{low} to {high}"


def heading(words: str) -> str:
    return words[:1].upper() + words[1:]


def named(name: str) -> str:
    return f"“{name}”"


def listing(items: Iterable[str], word: str = "and", most: int = _MOST_LISTED) -> str:
    parts = list(items)
    if len(parts) > most + 1:
        parts[most:] = [f"{number(len(parts) - most)} more"]
    return "".join(parts) if len(parts) < 2 else f"{', '.join(parts[:-1])} {word} {parts[-1]}"


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else f"{count:,}"


def paragraph(*sentences: str) -> str:
    return " ".join(each for each in sentences if each)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(each for each in parts if each)


def bot_words(player: Player) -> str:
    if player != MASTER and (nodes := nodes_of(player)):
        return f"a solver with {nodes:,} node{'s' * (nodes > 1)} a move"
    if player == RANDOM:
        return "a bot that moves at random"
    if isinstance(player, str):
        return f"the {player} bot"
    return f"a bot with {player:,} playout{'s' * (player > 1)} a move"


def meaning(comparison: Comparison) -> str:
    words = m.MEASURES[comparison.measure].meaning
    assert words is not None, "only a measure with a meaning is compared"
    return words[comparison.difference.value < 0]


def changes(comparisons: Sequence[Comparison]) -> str:
    """Each clear difference once, with the variants that show it."""
    alike: dict[str, dict[str, list[str]]] = {}
    for each in filter(is_clear, comparisons):
        measure = m.MEASURES[each.measure]
        baseline = f"{named(each.baseline)} ({figure(measure, each.baseline_value)})"
        subjects = alike.setdefault(baseline, {}).setdefault(meaning(each), [])
        subjects.append(f"{named(each.subject)} ({figure(measure, each.value)})")
    sentences = []
    for baseline, ways in alike.items():
        clauses = (
            f"{words} with {listing(found, most=_EXAMPLES)}" for words, found in ways.items()
        )
        sentences.append(f"Compared with {baseline}, {'; '.join(clauses)}.")
    return paragraph(*sentences)


def differences(comparisons: Sequence[Comparison]) -> str:
    """Say which comparisons of one measure are clear, depend on the players, hint, or are noise."""
    depends = [each for each in comparisons if each.depends and each.recheck]
    hints = [c for c in comparisons if c.evidence is Significance.HINT and not c.depends]
    noise = sum(each.evidence is Significance.NOISE for each in comparisons)
    sentences = [changes(comparisons)]
    if depends:
        examples = listing(map(_at_both_strengths, depends), most=_EXAMPLES)
        sentences.append(f"It depends on the players with {examples}.")
    if hints:
        examples = listing((named(each.subject) for each in hints), most=_EXAMPLES)
        sentences.append(f"A hint of a difference with {examples} may be luck among so many tests.")
    if noise:
        which = "The other" if noise < len(comparisons) else "The"
        subject = "difference is" if noise == 1 else f"{number(noise)} differences are"
        sentences.append(f"{which} {subject} within noise.")
    return paragraph(*sentences)


def _at_both_strengths(comparison: Comparison) -> str:
    assert comparison.recheck is not None
    measure = m.MEASURES[comparison.measure]
    stronger = change(measure, comparison.difference.value)
    weaker = change(measure, comparison.recheck.value)
    subject = named(comparison.subject)
    return f"{subject} ({stronger} among the stronger bots, {weaker} among the weaker)"


def seats(edges: Sequence[Advantage]) -> str:
    """Name the seats that are off an even share or, with none, say how far one might still be."""
    if uneven := [edge for edge in edges if is_clear(edge) or edge.depends]:
        return paragraph(*map(_seat, uneven[:_EXAMPLES]))
    biases = [
        abs(end - e.fair) for e in edges for end in (e.rate.low, e.rate.high) if end is not None
    ]
    if not biases:
        return ""
    return (
        "No seat is clearly off an even share, though a bias of up to "
        f"{100 * max(biases):.0f} points is not ruled out."
    )


def _seat(edge: Advantage) -> str:
    wins = (
        f"With {named(edge.variant)}, the {SEATS[edge.seat or 0]} player wins "
        f"{with_interval(m.FIRST_WINS, edge.rate)}, where an even share is {edge.fair:.0%}"
    )
    if not edge.depends or edge.recheck is None:
        return f"{wins}."
    weaker = figure(m.FIRST_WINS, edge.recheck.value)
    return f"{wins}, but {weaker} among the weaker bots, so it depends on the players."
