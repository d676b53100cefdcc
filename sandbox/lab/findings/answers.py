"""The answer to an experiment's question. Each axis gets its part, by what changes along it."""

from collections.abc import Iterator
from dataclasses import replace

from sandbox.bots.tree_search import MOST_SLOW_PLAYOUTS
from sandbox.lab import measures as m
from sandbox.lab.experiment import Group, Variant
from sandbox.lab.findings import phrases as say
from sandbox.lab.findings.phrases import listing, named, number, paragraph
from sandbox.lab.findings.results import changes, differences, meaning, seats
from sandbox.lab.findings.study import ENOUGH_GAMES, Study, clear, played_at_random
from sandbox.lab.players import nodes_of, playouts_of
from sandbox.lab.summary import ANSWER, Finding
from sandbox.model.options import FlipRule
from sandbox.model.table import Surface

_Groups = tuple[Group, ...]
_Answer = tuple[str, str]
"""A clause for the headline, and its paragraph."""

_MORE_GAMES = "Run it again with a larger --games to see smaller differences."
# Enough games make any difference clear, so these are the least that a player might notice.
_FELT_SKILL = 1 / 30  # of the games
_FELT_MOVES = 1.0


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
    if all(map(played_at_random, study.experiment.variants)):
        title = f"between random players, {title}"
    texts = dict.fromkeys(text for _, text in parts)
    return Finding(ANSWER, say.heading(title), say.paragraphs(*texts, paragraph(*_doubts(study))))


def _doubts(study: Study) -> Iterator[str]:
    variants = study.experiment.variants
    bots = {bot for variant in variants for bot in variant.players}
    if any(map(played_at_random, variants)):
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
    rest = replace(scene, table=table, rules=replace(rules, flip=FlipRule(), players=2))
    others = rest, set(variant.players), set(variant.hands), variant.skill
    return {"seats": rules.players, "flip": rules.flip, "table": scene.table, "rest": others}


def _known_question(study: Study, axis: _Groups) -> _Answer | None:
    first, others = study.members(axis[0]), study.members(*axis[1:])
    if any(map(played_at_random, first + others)):
        return None
    pairs = zip(map(_aspects, first * len(axis)), map(_aspects, others), strict=False)
    changed = {key for old, new in pairs for key in old if old[key] != new[key]}
    if changed == {"flip"} and all(v.flips for v in others) and not any(v.flips for v in first):
        return _on_flips(study, axis)
    if changed == {"seats"}:
        return _on_players(study, axis)
    return _on_friction(study) if changed == {"table"} else None


def _enough(study: Study, axis: _Groups) -> bool:
    return study.pooled(axis[0]).games >= ENOUGH_GAMES


def _in_general(study: Study, axis: _Groups) -> _Answer:
    """Measures come in the order in which they matter: fairness and skill before length."""
    compared = [c for each in m.MEASURES.values() for c in study.comparisons(each, *axis[1:])]
    if found := list(filter(clear, compared)):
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
    if found := list(filter(clear, compared)):
        alike = {each.subject for each in found if meaning(each) == meaning(found[0])}
        which = listing((count for name, count in counts.items() if name in alike), "or")
        clauses.append(f"with {which} players, {meaning(found[0])}")
    elif any(each.depends for each in compared):
        clauses.append(f"with {more} players, how much skill counts depends on their strength")
    if any(map(clear, study.seat_edges(*axis))):
        clauses.append("the order of play can give an advantage")
    verdict = (
        "nothing is clearly worse with"
        if _enough(study, axis)
        else "too few games to judge play with"
    )
    title = ", and ".join(clauses) or f"{verdict} {more} players"

    def by_count(measure: m.Measure) -> str:
        found = ((counts[g.name], study.pooled(g).measures.get(measure.key)) for g in axis)
        return listing(f"{say.with_interval(measure, e)} among {n}" for n, e in found if e)

    skill, kings = by_count(m.SKILL_MARGIN), by_count(m.KINGMAKING)
    return title, paragraph(
        skill and f"From chance (0) to certainty (1), the stronger bot gets to {skill}.",
        kings and f"The share of games whose winner is picked by a loser is at least {kings}.",
        seats(study.seat_edges(*axis)),
    )


def _on_flips(study: Study, axis: _Groups) -> _Answer:
    """A flip earns its place by making skill count for more, at no cost in fairness or length."""
    skill, solved = (study.comparisons(each, *axis[1:]) for each in (m.SKILL, m.SOLVED_MOVES))
    costs = [c for c in skill if clear(c) and c.difference.value <= -_FELT_SKILL]
    costs += [c for c in solved if clear(c) and c.difference.value >= _FELT_MOVES]
    # A rule that is unfair at one strength of play is not recommended to players of any.
    uneven = [edge for edge in study.seat_edges(*axis[1:]) if clear(edge) or edge.depends]
    costly, unfair = {c.subject for c in costs}, {edge.variant for edge in uneven}
    harmless = [g for g in axis[1:] if g.name not in costly]
    harmless = [g for g in harmless if unfair.isdisjoint(v.name for v in study.members(g))]
    against = paragraph(changes(costs), uneven and seats(uneven))
    gains = [c for g in harmless for c in study.comparisons(m.SKILL, g) if clear(c)]
    if gains := [each for each in gains if each.difference.value >= _FELT_SKILL]:
        best = max(gains, key=lambda each: each.difference.value)
        return f"{named(best.subject)} has the best case", paragraph(changes(gains), against)
    if not _enough(study, axis):
        return "too few games to judge the flip rules", paragraph(against, _MORE_GAMES)
    turned = {g.name: e for g in harmless if (e := study.pooled(g).measures.get(m.TURNED.key))}
    lively = max(turned, key=lambda name: turned[name].value, default=None)
    gain = max((each.difference.high or 0 for each in skill), default=0)
    return "keep the rules as they are: no flip clearly improves the game", paragraph(
        skill and "No flip is shown to reward skill more at no cost, though a gain of up to",
        skill and f"{100 * max(0, gain):.0f} points in the stronger bot's wins is not ruled out.",
        not skill and "Skill was not measured, so no flip could show a gain.",
        differences([each for each in skill if each.depends]),
        against,
        lively
        and turned[lively].value
        and f"For variety, try {named(lively)}: it shows no clear harm, and turns "
        f"{say.with_interval(m.TURNED, turned[lively])} of games.",
    )


def _on_friction(study: Study) -> _Answer | None:
    frictions, (measure, things) = study.frictions(), study.foul_measure()
    rates, found = study.estimates(measure), list(filter(clear, study.comparisons(measure)))
    if len(study.experiment.axes) > 1 or not found or set(rates) != set(frictions):
        return None
    rougher = {c.subject for c in found if frictions[c.subject] > frictions[c.baseline]}
    rises = {(c.subject in rougher) == (c.value > c.baseline_value) for c in found}
    title = "friction changes how often a hand fouls"
    if len(rises) == 1:
        title = f"a {'rough' if rises.pop() else 'slippery'} table brings more fouls"
    by_friction = sorted(frictions, key=frictions.__getitem__)
    ends = listing(
        f"{say.with_interval(measure, rates[at])} on {named(at)} (friction {frictions[at]:.3g})"
        for at in (by_friction[0], by_friction[-1])
    )
    return title, (
        f"The share of {things} that are fouls is {ends}. The hand's errors are assumed, not "
        "measured on people, so trust the trend more than the rates."
    )
