"""What a run found: each variant's estimates, and which differences are more than noise.

summary.json is a `Summary`, field for field.
"""

import operator
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial, reduce
from pathlib import PurePath
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from sandbox.files.plugins import file_of
from sandbox.files.words import printable
from sandbox.lab import intervals
from sandbox.lab import measures as m
from sandbox.lab.experiment import Experiment, Group
from sandbox.lab.intervals import RISK, Estimate, Sample
from sandbox.lab.rows import Games
from sandbox.model.single_rules import COMPOSED_RULES
from sandbox.presenters.evidence import Reading

SUMMARY_FORMAT = 1
ANSWER = "answer"
"""The topic of the first finding."""


class Significance(StrEnum):
    """CLEAR stands after allowing for every test in the report; a HINT would only stand alone.

    Where weaker bots played too, CLEAR also needs the other strength of play to confirm it.
    A result that stands at one strength alone is a HINT, and `depends` on the players.
    """

    CLEAR = "clear"
    HINT = "hint"
    NOISE = "noise"


class VariantSummary(msgspec.Struct, frozen=True):
    """`seats` has the win rates in the order of play, and `players` as the bots were listed.

    `measures` holds, by key, each figure that applies to the variant.
    """

    name: str
    games: int
    seats: tuple[Estimate, ...]
    players: tuple[Estimate, ...]
    measures: dict[str, Estimate]


class Comparison(msgspec.Struct, frozen=True):
    """The `measure` of a variant, or of a value of a sweep, less that of `baseline`.

    `recheck` is the same difference among the weaker bots.
    """

    measure: str
    subject: str
    baseline: str
    value: float
    baseline_value: float
    difference: Estimate
    p_value: float
    evidence: Significance = Significance.NOISE
    recheck: Estimate | None = None
    recheck_p_value: float | None = None
    depends: bool = False


class Advantage(msgspec.Struct, frozen=True):
    """A win rate against `fair`, that of chance alone: a seat's, or else the stronger bot's.

    `recheck` is the same rate among the weaker bots.
    """

    variant: str
    seat: int | None
    rate: Estimate
    fair: float
    p_value: float
    evidence: Significance = Significance.NOISE
    recheck: Estimate | None = None
    recheck_p_value: float | None = None
    depends: bool = False


class Finding(msgspec.Struct, frozen=True):
    """An answer in plain words. `topic` says which figures it rests on."""

    topic: str
    title: str
    text: str


class VariantVerdict(msgspec.Struct, frozen=True):
    """The figures of a variant's card. `example` is the file of a game whose winner the rule
    changed, in the ending that starts after `example_moves`."""

    variant: str
    baseline: str | None
    reading: Reading
    example: str | None = None
    example_moves: int | None = None


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    """`games` is for each variant. The first of `findings` answers the experiment's question.

    `recheck` has the variants as the weaker bots played them. Where there are several axes,
    `groups` has each value of each, pooled over the variants that have it.
    """

    format: int = SUMMARY_FORMAT
    name: str
    question: str
    command: str
    games: int
    seed: int
    verdicts: tuple[VariantVerdict, ...] = ()
    findings: tuple[Finding, ...] = ()
    variants: tuple[VariantSummary, ...]
    comparisons: tuple[Comparison, ...]
    edges: tuple[Advantage, ...]
    recheck: tuple[VariantSummary, ...] = ()
    groups: tuple[VariantSummary, ...] = ()

    def variant(self, name: str) -> VariantSummary:
        return {variant.name: variant for variant in self.variants}[name]


def is_clear(result: Comparison | Advantage) -> bool:
    return result.evidence is Significance.CLEAR


def default_folder(source: str) -> str:
    """The results folder of an experiment that is given none."""
    name = source if source in COMPOSED_RULES else PurePath(source).stem
    return "lab-" + re.sub(r"[^\w-]+", "-", name)


def command_for(experiment: Experiment) -> str:
    words = ["coin-clusters", "lab", experiment.source, "--games", str(experiment.games)]
    words += ["--seed", str(experiment.seed), "--out", default_folder(experiment.source)]
    for file in dict.fromkeys(filter(None, map(file_of, experiment.plugins))):
        words += ["--plugin", printable(file)]
    return shell_line(words)


def shell_line(words: list[str]) -> str:
    """Quoted for this system's shell: to Windows, a single quote is part of a file's name."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


_Result = TypeVar("_Result", Comparison, Advantage)


@dataclass(frozen=True, slots=True)
class _Strength:
    """An experiment's games at one strength of play."""

    experiment: Experiment
    games: Games

    def seats(self, group: Group) -> list[int]:
        return sorted(self.experiment.variants[member].seats for member in group.members)

    def pooled(self, count: m.Sampler, group: Group) -> Sample | None:
        """None unless every member was measured, since a part of a group is not the group."""
        variants = self.experiment.variants
        samples = [count(self.games[each], variants[each].seats) for each in group.members]
        return reduce(operator.add, samples) if all(each.games for each in samples) else None


def summarise(experiment: Experiment, games: Games, rechecks: Games | None = None) -> Summary:
    """`games` and `rechecks` have a line for each variant. The findings are left to be written."""
    played = _Strength(experiment, games)
    alone = [Group(variant.name, (place,)) for place, variant in enumerate(experiment.variants)]
    pools = [group for axis in experiment.axes for group in axis if len(experiment.axes) > 1]
    comparisons, edges = list(_comparisons(played)), list(_edges(played, alone))
    recheck: tuple[VariantSummary, ...] = ()
    if rechecks is not None:
        weaker = _Strength(experiment, rechecks)
        again = [each for each in alone if experiment.variants[each.members[0]].recheck]
        recheck = tuple(_summary(weaker, each) for each in again)
        comparisons = _rechecked(comparisons, list(_comparisons(weaker)))
        edges = _rechecked(edges, list(_edges(weaker, again)))
    tests = [p for each in (comparisons, edges) for result in each for p in _p_values(result)]
    bar = max((p for p, ok in zip(tests, intervals.holm(tests), strict=True) if ok), default=-1.0)
    return Summary(
        name=experiment.name,
        question=experiment.question,
        command=command_for(experiment),
        games=experiment.games,
        seed=experiment.seed,
        variants=tuple(_summary(played, each) for each in alone),
        comparisons=tuple(_judged(each, bar) for each in comparisons),
        edges=tuple(_judged(each, bar) for each in edges),
        recheck=recheck,
        groups=tuple(_summary(played, each) for each in pools),
    )


def _rechecked(results: list[_Result], weaker: list[_Result]) -> list[_Result]:
    def question(result: _Result) -> tuple[object, ...]:
        if isinstance(result, Advantage):
            return result.variant, result.seat
        return result.measure, result.subject

    def joined(result: _Result, again: _Result) -> _Result:
        estimate = again.rate if isinstance(again, Advantage) else again.difference
        return replace(result, recheck=estimate, recheck_p_value=again.p_value)

    found = {question(each): each for each in weaker}
    return [joined(r, found[question(r)]) if question(r) in found else r for r in results]


def _p_values(result: Comparison | Advantage) -> list[float]:
    return [p for p in (result.p_value, result.recheck_p_value) if p is not None]


def _judged(result: _Result, bar: float) -> _Result:
    """A p-value up to `bar` stands after allowing for all of the tests."""
    p_values = _p_values(result)
    if min(p_values) > bar:
        hinted = min(p_values) < RISK
        return replace(result, evidence=Significance.HINT if hinted else Significance.NOISE)
    ours, even = (
        (result.rate, result.fair) if isinstance(result, Advantage) else (result.difference, 0)
    )
    same_way = result.recheck is None or (ours.value > even) == (result.recheck.value > even)
    if same_way and max(p_values) < RISK:
        return replace(result, evidence=Significance.CLEAR)
    return replace(result, evidence=Significance.HINT, depends=True)


def _summary(played: _Strength, group: Group) -> VariantSummary:
    """Win rates among different numbers of players are not pooled."""
    counts = played.seats(group)
    seats = counts[0] if counts[0] == counts[-1] else 0

    def rates(count: m.SeatSampler) -> tuple[intervals.Estimate, ...]:
        samples = (played.pooled(partial(count, seat=seat), group) for seat in range(seats))
        return tuple(intervals.share(sample) for sample in samples if sample)

    measures = {
        measure.key: measure.estimate(sample, seats)
        for measure in m.MEASURES.values()
        if (seats or not (measure.win_rate or measure is m.SKILL_MARGIN))
        and (sample := played.pooled(measure.count, group))
    }
    games = played.experiment.games * len(counts)
    return VariantSummary(group.name, games, rates(m.seat_wins), rates(m.player_wins), measures)


def _edges(played: _Strength, variants: Sequence[Group]) -> Iterator[Advantage]:
    for variant in variants:
        (seats,) = played.seats(variant)
        # With two players, the second seat's rate is the first's over again.
        for seat in (*range(1 if seats == 2 else seats), None):
            count = m.SKILL.count if seat is None else partial(m.seat_wins, seat=seat)
            if sample := played.pooled(count, variant):
                p_value = intervals.binomial_test(int(sample.counts.sum()), sample.games, 1 / seats)
                yield Advantage(variant.name, seat, intervals.share(sample), 1 / seats, p_value)


def _comparisons(played: _Strength) -> Iterator[Comparison]:
    experiment = played.experiment
    pairs = [(group, axis[0]) for axis in experiment.axes for group in axis[1:]]
    for measure in m.MEASURES.values():
        if not measure.meaning or (measure in m.OPINIONS and not experiment.rests_on_analyst):
            continue
        for group, baseline in pairs:
            # A win in four is not a win in two, and there the margin stands in for the rate.
            alike = played.seats(group) == played.seats(baseline)
            if (measure.win_rate and not alike) or (measure is m.SKILL_MARGIN and alike):
                continue
            ours, theirs = (played.pooled(measure.count, each) for each in (group, baseline))
            if ours and theirs:
                names, values = (group.name, baseline.name), (ours.ratio, theirs.ratio)
                yield Comparison(measure.key, *names, *values, *intervals.difference(ours, theirs))
