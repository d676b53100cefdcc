"""A run's findings: the answer to its question, and then each topic.

Every sentence follows from the figures and their evidence. Each axis gets its part of the answer,
by what changes along it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import msgspec

from sandbox.bots.tree_search import MOST_SLOW_PLAYOUTS
from sandbox.lab import measures as m
from sandbox.lab.experiment import Experiment, Group, Variant, nodes_of, playouts_of
from sandbox.lab.intervals import Estimate
from sandbox.lab.measures import Measure
from sandbox.lab.summary import (
    ANSWER,
    Advantage,
    Comparison,
    Finding,
    Summary,
    VariantSummary,
    is_clear,
)
from sandbox.lab.wording import (
    bot_words,
    changes,
    differences,
    heading,
    listing,
    meaning,
    named,
    number,
    paragraph,
    paragraphs,
    seats,
    span,
    with_interval,
)
from sandbox.model.single_rules import with_rule
from sandbox.model.table import Surface

ENOUGH_GAMES = 100
"""With fewer, finding no difference says more about the sample than about the game."""

# What is said of a measure. The gap is for its figures.
_SENTENCES = {
    m.SKILL: "Each opening was played again by a stronger bot against weaker ones. It wins {}",
    m.SKILL_MARGIN: "On one scale for any number of players, from chance (0) to certainty (1), "
    "that is {}",
    m.SOLVED_MOVES: "Games were solved from the last move back. On average the solver sees the end "
    "from a distance, in moves, of {}",
    m.REVERSALS: "A reversal is a move that throws away a solved win. In the last six moves, as "
    "far as they were solved, a game has {}",
    m.KEEPS_WIN: "In a won position there, the share of the moves that keep the win is {}",
    m.KINGMAKING: "A kingmaker cannot win, and has two moves that make different players win. "
    "Counting only the solved endings, the share of games with one is {}",
    m.DECIDED: "These figures are a small search's opinion, and a deeper one sees more changes "
    "of lead. The share of a game that is played when it last changes its mind is {}",
    m.LEAD_CHANGES: "The changes of lead that it sees in a game number {}",
    m.FLIP_GAMES: "The share of games with a flip is {}",
    m.AFTER_FLIP: "After a flip, the moves left in that game average {}",
    m.TURNED: "A flip turns a game when the first player to flip from a position that would be "
    "lost without flips goes on to win. The share of games turned is {}",
    m.WINNER_CHANGED: "Openings were cut down to a few coins, and solved with the flip rule and "
    "without. Of those solved both ways, the share whose winner changed, or was left to a toss, "
    "is {}",
    m.FLICK_FOULS: "The share of flicks that are fouls is {}",
    m.FOUL_RATE: "The share of all turns that are fouls is {}",
    m.TURNS: "With its fouls, a game's length in turns is {}",
    m.FLICKED: "A hand slides what it cannot flick. The share of turns that are flicked is {}",
    m.OTHER_MOVE: "The share of legal moves that were not the one that the bot chose is {}",
    m.OTHER_PLACE: "The share that were, but landed over 5 mm from the chosen place, is {}",
    m.LENGTH: "A game's average length in moves is {}",
    m.CHOICES: "Counting all the places that touch the same coins as one, the moves on offer "
    "average {}",
}

_Groups = tuple[Group, ...]
_Answer = tuple[str, str]
"""A clause for the headline, and its paragraph."""

_MORE_GAMES = "Run it again with a larger --games to see smaller differences."
# Enough games make any difference clear, so these are the least that a player might notice.
_FELT_SKILL = 1 / 30  # of the games
_FELT_MOVES = 1.0


@dataclass(frozen=True, slots=True)
class Study:
    """An experiment beside its figures: what the findings and the report look things up in."""

    experiment: Experiment
    summary: Summary

    def estimates(self, measure: Measure, *, weaker: bool = False) -> dict[str, Estimate]:
        """By name, for each variant that the measure applies to."""
        variants = self.summary.recheck if weaker else self.summary.variants
        return {v.name: v.measures[measure.key] for v in variants if measure.key in v.measures}

    def pooled(self, group: Group) -> VariantSummary:
        return {v.name: v for v in self.summary.groups or self.summary.variants}[group.name]

    def members(self, *groups: Group) -> list[Variant]:
        return [self.experiment.variants[place] for group in groups for place in group.members]

    def range(self, measure: Measure, *, weaker: bool = False) -> str:
        """One variant's figure with its interval, or the least and the greatest of several."""
        found = list(self.estimates(measure, weaker=weaker).values())
        if len(found) == 1:
            return with_interval(measure, found[0])
        return span(measure, (each.value for each in found))

    def comparisons(self, measure: Measure, *groups: Group) -> list[Comparison]:
        """For some groups or for all. The surest first."""
        names = {group.name for group in groups}
        found = (each for each in self.summary.comparisons if each.measure == measure.key)
        found = (each for each in found if not names or each.subject in names)
        return sorted(found, key=lambda c: (c.p_value, -abs(c.difference.value)))

    def seat_edges(self, *groups: Group) -> list[Advantage]:
        """Where equals played to win, the furthest from an even share first."""
        variants = self.members(*groups) or self.experiment.variants
        fair = {each.name for each in variants if each.can_show_fairness}
        edges = [e for e in self.summary.edges if e.seat is not None and e.variant in fair]
        return sorted(edges, key=lambda edge: -abs(edge.rate.value - edge.fair))

    def frictions(self) -> dict[str, float]:
        """Each variant's friction, if they are played by hand and each has its own. Else empty."""
        variants = self.experiment.variants
        frictions = {v.name: v.scene.table.surface.friction for v in variants if v.hand}
        return frictions if 1 < len(set(frictions.values())) == len(variants) else {}

    def foul_measure(self) -> tuple[Measure, str]:
        """The foul rate that tells most, and what it is a share of. Rolls are never flicked."""
        flicked = self.estimates(m.FLICK_FOULS)
        return (m.FLICK_FOULS, "flicks") if flicked else (m.FOUL_RATE, "turns")


def with_findings(experiment: Experiment, summary: Summary) -> Summary:
    study = Study(experiment, summary)
    fouls, things = study.foul_measure()
    counts = {variant.seats for variant in experiment.variants}
    skills = (m.SKILL, m.SKILL_MARGIN) if len(counts) > 1 else (m.SKILL,)
    opinions = m.OPINIONS if experiment.rests_on_analyst else ()
    strays = m.OTHER_MOVE, m.OTHER_PLACE, m.FLICKED
    details = (
        _topic(study, "fouls", f"{{}} of {things} are fouls", fouls, m.TURNS),
        _topic(study, "hand", "The hand makes another move {} of the time", *strays),
        _fairness(study),
        _topic(study, "skill", "The stronger bot wins {} of games", *skills),
        _ladder(study),
        _topic(study, "kingmaking", "The solver finds a kingmaker in {} of games", m.KINGMAKING),
        _topic(study, "depth", "A game is solved with {} moves left", m.SOLVED_MOVES, m.KEEPS_WIN),
        _topic(study, "suspense", "The solver finds {} reversals in a game", m.REVERSALS),
        _topic(study, "suspense", "The analyst calls a game after {} of its moves", *opinions),
        _topic(study, "flips", "A flip turns {} of games", m.TURNED, m.FLIP_GAMES, m.AFTER_FLIP),
        _topic(study, "proof", "A flip changes the winner of {} of small games", m.WINNER_CHANGED),
        _topic(study, "length", "A game lasts {} moves", m.LENGTH),
        _topic(study, "choices", "A turn offers {} choices", m.CHOICES),
    )
    findings = answer(study), *(finding for each in details for finding in each)
    return msgspec.structs.replace(summary, findings=findings)


def _topic(study: Study, topic: str, title: str, *measures: Measure) -> Iterator[Finding]:
    """The surest clear difference takes the place of `title`, which has a gap for the figures."""
    if not measures or not study.estimates(measures[0]):
        return
    found = [c for measure in measures for c in study.comparisons(measure) if is_clear(c)]
    title = title.format(study.range(measures[0]))
    if found:
        title = f"{heading(meaning(found[0]))} with {named(found[0].subject)}"
    texts = (_measured(study, measure) for measure in measures if study.estimates(measure))
    yield Finding(topic, title, paragraphs(*texts))


def _measured(study: Study, measure: Measure) -> str:
    figures = study.range(measure)
    if study.estimates(measure, weaker=True):
        figures += f", and {study.range(measure, weaker=True)} among the weaker bots"
    sentence = _SENTENCES[measure].format(figures)
    return paragraph(f"{sentence}.", differences(study.comparisons(measure)))


def _fairness(study: Study) -> Iterator[Finding]:
    edges, variants = study.seat_edges(), study.summary.variants
    if not any(variant.seats for variant in variants):
        return
    favoured = [
        each.variant
        for each in study.summary.verdicts
        if not all(wins.holds(1 / each.reading.seats) for wins in each.reading.seat_wins)
    ]
    title = "No seat has a clear advantage"
    if uneven := {edge.variant for edge in edges if is_clear(edge)}:
        title = "The order of play matters"
        if len(variants) > 1:
            title += f" in {number(len(uneven))} of the {number(len(variants))} variants"
    elif favoured:
        title = f"The rules favour one seat with {named(favoured[0])}"
    elif any(edge.depends for edge in edges):
        title = "Whether the order of play matters depends on the players"
    elif not edges:
        title = "These players cannot show whether the game is fair"
    elif study.summary.games < ENOUGH_GAMES:
        title = "Too few games to show a small advantage of one seat"
    unequal = [
        f"With {named(found.name)}, the seats as listed win "
        f"{listing(with_interval(m.FIRST_WINS, rate) for rate in found.players)}."
        for variant, found in zip(study.experiment.variants, variants, strict=True)
        if found.players and (variant.seats_differ or not variant.among_equals)
    ]
    sentences = [seats(edges)]
    if len({edge.variant for edge in edges}) < len(variants):
        sentences.append("Only games among equal bots that play to win can test the order of play.")
    yield Finding("fairness", title, paragraphs(paragraph(*sentences), *unequal[:3]))


def _ladder(study: Study) -> Iterator[Finding]:
    rungs = [rung for rung in m.RUNGS if study.estimates(rung)]
    if not rungs:
        return
    ladders = {variant.ladder for variant in study.experiment.variants if variant.ladder}
    lowest = bot_words(ladders.pop()[0]) if len(ladders) == 1 else "the weakest"
    rates = [each.value for rung in rungs for each in study.estimates(rung).values()]
    text = (
        f"Starting from {lowest}, each bot met one with about four times its budget. From the "
        f"lowest rung up, the larger budget wins {'; '.join(map(study.range, rungs))}. A game is "
        "deep for as long as that stays above chance."
    )
    yield Finding("ladder", f"Four times the budget wins {span(m.SKILL, rates)} of games", text)


def answer(study: Study) -> Finding:
    if not any(variant.seats for variant in study.summary.variants):
        text = "In each one there was no legal move at the start, or the hand could not play one."
        return Finding(ANSWER, "No game had a winner", text)
    axes = [axis for axis in study.experiment.axes if len(axis) > 1]
    known = [_known_question(study, axis) for axis in axes]
    parts = [part for part in known if part]
    parts += [_in_general(study, axis) for axis, part in zip(axes, known, strict=True) if not part]
    parts = parts or [(f"a game lasts {study.range(m.LENGTH)} moves", seats(study.seat_edges()))]
    title = "; ".join(dict.fromkeys(clause for clause, _ in parts))
    if all(each.played_at_random for each in study.experiment.variants):
        title = f"between random players, {title}"
    texts = dict.fromkeys(text for _, text in parts)
    return Finding(ANSWER, heading(title), paragraphs(*texts, paragraph(*_doubts(study))))


def _doubts(study: Study) -> Iterator[str]:
    variants = study.experiment.variants
    bots = {bot for variant in variants for bot in variant.players}
    if any(each.played_at_random for each in variants):
        yield "Bots that move at random cannot show whether a game is fair or a rule is good."
    elif not all(variant.recheck for variant in variants):
        yield "Not every variant was played at two strengths, so this may depend on the players."
    tokens = [v for v in variants if v.flips and v.scene.rules.flip.tokens]
    if any(playouts_of(bot) for variant in tokens for bot in variant.players):
        yield 'A tree search wastes its flip tokens, and players = "solver 3200" saves them.'
    if any(map(nodes_of, bots)) and len({variant.seats > 2 for variant in variants}) > 1:
        yield "A solver plays differently among three or more, which may explain a difference."
    slowed = any(nodes_of(bot) or (playouts_of(bot) or 0) > MOST_SLOW_PLAYOUTS for bot in bots)
    if slowed and len({bool(variant.scene.rules.house) for variant in variants}) > 1:
        yield "These bots are weaker under a rule in Python, which may explain a difference."


def _aspects(variant: Variant) -> dict[str, object]:
    scene, rules = variant.scene, variant.scene.rules
    table = replace(scene.table, surface=Surface())
    rest = replace(scene, table=table, rules=replace(with_rule(rules, None), players=2))
    others = rest, set(variant.players), set(variant.hands), variant.skill
    flips = rules.flip, rules.auto_flip
    return {"seats": rules.players, "flip": flips, "table": scene.table, "rest": others}


def _has_flip(variant: Variant) -> bool:
    return variant.flips or bool(variant.scene.rules.auto_flip)


def _known_question(study: Study, axis: _Groups) -> _Answer | None:
    first, others = study.members(axis[0]), study.members(*axis[1:])
    if any(each.played_at_random for each in first + others):
        return None
    pairs = zip(map(_aspects, first * len(axis)), map(_aspects, others), strict=False)
    changed = {key for old, new in pairs for key in old if old[key] != new[key]}
    if changed == {"flip"} and all(map(_has_flip, others)) and not any(map(_has_flip, first)):
        return _on_flips(study, axis)
    if changed == {"seats"}:
        return _on_players(study, axis)
    return _on_friction(study) if changed == {"table"} else None


def _enough(study: Study, axis: _Groups) -> bool:
    return study.pooled(axis[0]).games >= ENOUGH_GAMES


def _in_general(study: Study, axis: _Groups) -> _Answer:
    """Measures come in the order in which they matter: fairness and skill before length."""
    compared = [c for each in m.MEASURES.values() for c in study.comparisons(each, *axis[1:])]
    if found := list(filter(is_clear, compared)):
        return f"with {named(found[0].subject)}, {meaning(found[0])}", changes(found[:6])
    enough = _enough(study, axis)
    names = listing(map(named, dict.fromkeys(c.subject for c in compared if c.depends)))
    if names:
        text = "A difference is clear at one strength of play, and the other does not confirm it."
        return f"the effect of {names} depends on the players", f"{text} {_MORE_GAMES}"
    verdict = "nothing differs clearly from" if enough else "too few games to tell anything from"
    return f"{verdict} {named(axis[0].name)}", f"Luck can explain each difference. {_MORE_GAMES}"


def _on_players(study: Study, axis: _Groups) -> _Answer:
    counts = {group.name: number(study.members(group)[0].seats) for group in axis}
    compared = study.comparisons(m.SKILL_MARGIN, *axis[1:])
    more = listing(list(counts.values())[1:], "or")
    clauses = []
    if found := list(filter(is_clear, compared)):
        alike = {each.subject for each in found if meaning(each) == meaning(found[0])}
        which = listing((count for name, count in counts.items() if name in alike), "or")
        clauses.append(f"with {which} players, {meaning(found[0])}")
    elif any(each.depends for each in compared):
        clauses.append(f"with {more} players, how much skill counts depends on their strength")
    if any(map(is_clear, study.seat_edges(*axis))):
        clauses.append("the order of play can give an advantage")
    if clauses:
        title = ", and ".join(clauses)
    elif _enough(study, axis):
        title = f"nothing is clearly worse with {more} players"
    else:
        title = f"too few games to judge play with {more} players"

    def by_count(measure: m.Measure) -> str:
        found = ((counts[g.name], study.pooled(g).measures.get(measure.key)) for g in axis)
        return listing(f"{with_interval(measure, e)} among {n}" for n, e in found if e)

    sentences = []
    if skill := by_count(m.SKILL_MARGIN):
        sentences.append(f"From chance (0) to certainty (1), the stronger bot gets to {skill}.")
    if share := by_count(m.KINGMAKING):
        sentences.append(
            f"The share of games whose winner is picked by a loser is at least {share}."
        )
    return title, paragraph(*sentences, seats(study.seat_edges(*axis)))


@dataclass(frozen=True, slots=True)
class _FlipCase:
    """What speaks for and against the flip rules along an axis.

    A rule is harmless if it has none of the `costs` and no `uneven` seat. `gains` are the harmless
    rules' clear gains in skill, and `turned` has the share of games that each of those turns.
    """

    skill: list[Comparison]
    costs: list[Comparison]
    uneven: list[Advantage]
    gains: list[Comparison]
    turned: dict[str, Estimate]


def _flip_case(study: Study, rules: _Groups) -> _FlipCase:
    """A flip earns its place by making skill count for more, at no cost in fairness or length."""
    skill, solved = (study.comparisons(each, *rules) for each in (m.SKILL, m.SOLVED_MOVES))
    costs = [c for c in skill if is_clear(c) and c.difference.value <= -_FELT_SKILL]
    costs += [c for c in solved if is_clear(c) and c.difference.value >= _FELT_MOVES]
    # A rule that is unfair at one strength of play is not recommended to players of any.
    uneven = [edge for edge in study.seat_edges(*rules) if is_clear(edge) or edge.depends]
    costly, unfair = {c.subject for c in costs}, {edge.variant for edge in uneven}
    harmless = [g for g in rules if g.name not in costly]
    harmless = [g for g in harmless if unfair.isdisjoint(v.name for v in study.members(g))]
    gains = [c for g in harmless for c in study.comparisons(m.SKILL, g) if is_clear(c)]
    gains = [each for each in gains if each.difference.value >= _FELT_SKILL]
    turned = {g.name: e for g in harmless if (e := study.pooled(g).measures.get(m.TURNED.key))}
    return _FlipCase(skill, costs, uneven, gains, turned)


def _on_flips(study: Study, axis: _Groups) -> _Answer:
    case = _flip_case(study, axis[1:])
    against = paragraph(changes(case.costs), seats(case.uneven))
    if case.gains:
        best = max(case.gains, key=lambda each: each.difference.value)
        return f"{named(best.subject)} has the best case", paragraph(changes(case.gains), against)
    if not _enough(study, axis):
        return "too few games to judge the flip rules", paragraph(against, _MORE_GAMES)
    return "keep the rules as they are: no flip clearly improves the game", paragraph(
        _gain_not_ruled_out(case.skill),
        differences([each for each in case.skill if each.depends]),
        against,
        _liveliest(case.turned),
    )


def _gain_not_ruled_out(skill: list[Comparison]) -> str:
    if not skill:
        return "Skill was not measured, so no flip could show a gain."
    gain = max(0, *(each.difference.high or 0 for each in skill))
    return (
        "No flip is shown to reward skill more at no cost, though a gain of up to "
        f"{100 * gain:.0f} points in the stronger bot's wins is not ruled out."
    )


def _liveliest(turned: dict[str, Estimate]) -> str:
    name = max(turned, key=lambda each: turned[each].value, default=None)
    if name is None or not turned[name].value:
        return ""
    share = with_interval(m.TURNED, turned[name])
    return f"For variety, try {named(name)}: it shows no clear harm, and turns {share} of games."


def _on_friction(study: Study) -> _Answer | None:
    frictions, (measure, things) = study.frictions(), study.foul_measure()
    rates, found = study.estimates(measure), list(filter(is_clear, study.comparisons(measure)))
    if len(study.experiment.axes) > 1 or not found or set(rates) != set(frictions):
        return None
    rougher = {c.subject for c in found if frictions[c.subject] > frictions[c.baseline]}
    rises = {(c.subject in rougher) == (c.value > c.baseline_value) for c in found}
    title = "friction changes how often a hand fouls"
    if len(rises) == 1:
        title = f"a {'rough' if rises.pop() else 'slippery'} table brings more fouls"
    by_friction = sorted(frictions, key=frictions.__getitem__)
    ends = listing(
        f"{with_interval(measure, rates[at])} on {named(at)} (friction {frictions[at]:.3g})"
        for at in (by_friction[0], by_friction[-1])
    )
    return title, (
        f"The share of {things} that are fouls is {ends}. The hand's errors are assumed, not "
        "measured on people, so trust the trend more than the rates."
    )
