"""The answer to an experiment's question. What its variants differ in says which question it is."""

from dataclasses import dataclass, replace

from sandbox.lab import measures as m
from sandbox.lab.differences import against, meaning, seat_sentence
from sandbox.lab.experiment import Variant
from sandbox.lab.phrases import (
    change_interval,
    counted,
    figure,
    listing,
    named,
    number,
    paragraph,
    span,
    with_interval,
)
from sandbox.lab.study import Study, beats_chance, clear, possible_bias
from sandbox.lab.summary import Comparison, Evidence, Finding

TOPIC = "answer"
ENOUGH_GAMES = 200
"""With fewer, finding no difference says more about the sample than about the game."""

_VIRTUES = (m.SKILL, m.DECIDED, m.LEAD_CHANGES)  # a game is taken to be better for more of each
_SMALL_BIAS = 0.05  # of a win rate: players would not feel a seat's advantage below this
_MORE_GAMES = "Run it again with a larger --games to see smaller differences."


def answer(study: Study) -> Finding:
    if not study.seat_edges():
        text = "In each one there was no legal move at the start, or the hand could not play one."
        return Finding(TOPIC, "No game had a winner", text)
    return _on_flips(study) or _on_players(study) or _on_friction(study) or _in_general(study)


@dataclass(frozen=True, slots=True)
class _Case:
    """The clear evidence for a flip rule and against it."""

    variant: Variant
    gains: list[Comparison]
    losses: list[Comparison]
    uneven: bool


def _case(study: Study, variant: Variant) -> _Case:
    compared = (study.comparison(measure, variant.name) for measure in _VIRTUES)
    changes = [each for each in compared if each is not None and clear(each)]
    gains = [each for each in changes if each.difference.value > 0]
    uneven = any(clear(edge) and edge.variant == variant.name for edge in study.seat_edges())
    return _Case(variant, gains, [each for each in changes if each not in gains], uneven)


def _on_flips(study: Study) -> Finding | None:
    plain, *others = study.experiment.variants
    if len(study.experiment.axes) > 1 or plain.flips or not others:
        return None
    for other in others:
        scene = replace(other.scene, rules=replace(other.scene.rules, flip=plain.scene.rules.flip))
        if not other.flips or replace(other, name=plain.name, scene=scene) != plain:
            return None
    cases = [_case(study, variant) for variant in others]
    good = [case for case in cases if case.gains and not case.losses and not case.uneven]
    if good:
        return _recommend(study, good, cases)
    if study.summary.games < ENOUGH_GAMES:
        text = f"{counted(study.summary.games, 'game')} for each variant cannot rank them."
        return Finding(
            TOPIC, "Too few games to judge the flip rules", f"{text.capitalize()} {_MORE_GAMES}"
        )
    text = paragraph(
        "A flip would earn its place by making skill count for more, keeping games open for "
        "longer or changing the lead more often, at no clear cost to any of these or to fairness. "
        f"None of the {counted(len(cases), 'rule')} tried does that beyond noise.",
        _objections(cases),
    )
    return Finding(TOPIC, "Keep the rules as they are: no flip clearly improves the game", text)


def _recommend(study: Study, good: list[_Case], cases: list[_Case]) -> Finding:
    def merit(case: _Case) -> tuple[int, bool, float]:
        needs_no_tokens = case.variant.scene.rules.flip.tokens is None
        return len(case.gains), needs_no_tokens, -min(each.p_value for each in case.gains)

    best = max(good, key=merit)
    name = best.variant.name
    skill, length = study.comparison(m.SKILL, name), study.comparison(m.LENGTH, name)
    rivals = [named(case.variant.name) for case in good if case is not best]
    sentences = [f"With it, {_changes(best.gains)}, and no seat has a clear advantage."]
    if skill is not None and not clear(skill):
        bounds = change_interval(m.SKILL, skill.difference)
        sentences.append(f"It makes no clear difference to the stronger bot ({bounds} points).")
    if length is not None:
        sentences.append(f"A game lasts {against(length).replace(' against', ' moves, against')}.")
    if best.variant.scene.rules.flip.tokens is None:
        sentences.append("It needs no tokens, so there is nothing to keep count of.")
    if rivals:
        sentences.append(f"Clear gains at no clear cost also come with {listing(rivals)}.")
    text = paragraph(*sentences, _objections(cases))
    return Finding(TOPIC, f"A flip is worth trying, and {named(name)} has the best case", text)


def _changes(comparisons: list[Comparison]) -> str:
    return listing(f"{meaning(each)} ({against(each)})" for each in comparisons)


def _objections(cases: list[_Case]) -> str:
    blamed: dict[str, list[str]] = {}
    for case in cases:
        faults = [*map(meaning, case.losses), *["the seats are uneven"] * case.uneven]
        for fault in faults:
            blamed.setdefault(fault, []).append(named(case.variant.name))
    clauses = [f"{fault} with {listing(names, most=2)}" for fault, names in blamed.items()]
    return f"Against the others: {'; '.join(clauses)}." if clauses else ""


def _on_players(study: Study) -> Finding | None:
    seats = {variant.name: variant.seats for variant in study.experiment.variants}
    counts = sorted(set(seats.values()))
    edges = [edge for edge in study.seat_edges() if seats[edge.variant] > counts[0]]
    skills = [edge for edge in study.skill_edges() if seats[edge.variant] > counts[0]]
    if not edges or not skills:
        return None
    more = listing(map(number, counts[1:]), "or")
    uneven = [edge for edge in edges if clear(edge)]
    if uneven and abs(uneven[0].rate.value - uneven[0].fair) > _SMALL_BIAS:
        title = f"With {more} players, the order of play can give a real advantage"
    elif study.summary.games < ENOUGH_GAMES:
        title = f"Too few games to judge play with {more}"
    elif not all(map(beats_chance, skills)):
        title = f"With {more} players, skill does not always stand out from luck"
    else:
        title = f"The game holds up with {more} players"
    rates = [
        f"{span(m.SKILL, rates)} among {number(count)} (chance gives {1 / count:.0%})"
        for count in counts
        if (rates := [e.rate.value for e in study.skill_edges() if seats[e.variant] == count])
    ]
    bias = f"{100 * possible_bias(edges):.0f}"
    text = paragraph(
        seat_sentence(uneven[0]) + " No other seat is clearly further from its share."
        if uneven
        else f"Every seat is within noise of an even share, and none is likely to be more than "
        f"{bias} points from it.",
        f"A stronger bot wins {listing(rates)}.",
        _MORE_GAMES * (study.summary.games < ENOUGH_GAMES),
    )
    return Finding(TOPIC, title, text)


def _on_friction(study: Study) -> Finding | None:
    frictions, (measure, things) = study.frictions(), study.foul_measure()
    rates, stands = study.estimates(measure), study.comparisons(measure, Evidence.CLEAR)
    if len(study.experiment.axes) > 1 or not stands or set(rates) != set(frictions):
        return None
    slopes = {
        (frictions[c.subject] > frictions[c.baseline]) == (c.difference.value > 0) for c in stands
    }
    title = "Friction changes how often a hand fouls"
    if len(slopes) == 1:
        title = f"A {'rough' if slopes.pop() else 'slippery'} table brings more fouls"
    slick, rough = (
        min(frictions, key=frictions.__getitem__),
        max(frictions, key=frictions.__getitem__),
    )
    turns, lengths = study.estimates(m.TURNS), study.estimates(m.LENGTH)
    moves = span(m.LENGTH, (each.value for each in lengths.values()))
    steady = not study.comparisons(m.LENGTH, Evidence.CLEAR)
    text = paragraph(
        f"On {named(slick)} (friction {frictions[slick]:g}), "
        f"{with_interval(measure, rates[slick])} of {things} are fouls, and on {named(rough)} "
        f"({frictions[rough]:g}), {with_interval(measure, rates[rough])}.",
        f"A game takes {figure(m.TURNS, turns[slick].value)} turns on the one and "
        f"{figure(m.TURNS, turns[rough].value)} on the other.",
        f"Its legal moves number {moves}" + ", with no clear difference" * steady + ".",
        "The hand's errors are assumed, not measured on people, so trust the trend more than the "
        "rates.",
    )
    return Finding(TOPIC, title, text)


def _in_general(study: Study) -> Finding:
    comparisons = study.summary.comparisons
    if not comparisons:
        variant = study.summary.variants[0]
        title = f"A game lasts {figure(m.LENGTH, variant.measures[m.LENGTH.key].value)} moves"
        return Finding(TOPIC, title, seat_sentence(study.seat_edges()[0]))
    stands = sorted(filter(clear, comparisons), key=lambda each: each.p_value)
    if not stands:
        text = (
            f"None of the {counted(len(comparisons), 'comparison')} shows more than luck can "
            f"explain in {counted(study.summary.games, 'game')} for each variant. {_MORE_GAMES}"
        )
        return Finding(TOPIC, "Every difference is within noise", text)
    by_subject: dict[str, list[Comparison]] = {}
    for each in stands:
        by_subject.setdefault(each.subject, []).append(each)
    sentences = [
        f"With {named(subject)} in place of {named(found[0].baseline)}, {_changes(found)}."
        for subject, found in list(by_subject.items())[:3]
    ]
    rest = len(comparisons) - len(stands)
    noise = f"Of {len(comparisons):,} comparisons, {rest:,} may be no more than noise." * bool(rest)
    title = f"With {named(stands[0].subject)}, {meaning(stands[0])}"
    return Finding(TOPIC, title, paragraph(*sentences, noise))
