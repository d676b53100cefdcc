"""How often a verdict card that is watched as it grows claims a difference that is not there.

Real games are played once, under a rule that changes nothing. Each run then draws the games of the
rule and of the usual game from those, independently, so that the two part ways as chance would
have them. A toss says which player is the first, so the game is exactly fair. Eight workers finish
the games, the short ones sooner, and the card is read after every twenty.

The same card with ordinary 95% intervals must fail, or the benchmark could not. A second set of
games, under a rule that does change winners, checks that every interval keeps to its true value.
"""

import argparse
import heapq
import math
import sys
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from sandbox.files.language import Language
from sandbox.files.scenes import load_scene
from sandbox.lab.games import play_task
from sandbox.lab.rows import Results
from sandbox.lab.rule_test import rule_test
from sandbox.lab.tallies import evidence_of
from sandbox.model.confidence import Interval
from sandbox.model.options import AutoFlip, Rules
from sandbox.presenters.evidence import RISK, reading_of
from sandbox.presenters.verdict_card import verdict_card

NO_CHANGE = Rules(idle_limit=11)  # nothing is idle under the usual reading of leaving
LANDED_ON = Rules(auto_flip=(AutoFlip("landed-on"),))
_WORKERS = 8


def real_games(rules, count, player="solver 200"):
    experiment = replace(rule_test(load_scene(), {"the rule": rules}, player), games=count)
    results = Results(experiment)
    for game in range(count):
        results.add(play_task(experiment, (1, game)))
    return experiment, results.games[1]


def looks(experiment, pool, openings, every, rng):
    """Yield the evidence of one run, each time that so many more games have finished."""
    games = rng.choice(pool, (2, openings))
    games["game"] = np.arange(openings)
    games["winner"] = rng.integers(2, size=games.shape)
    free, ends = [0.0] * _WORKERS, []
    for length in games["length"].T.flat:
        ends.append(free[0] + float(length) ** 3)
        heapq.heapreplace(free, ends[-1])
    finished = np.argsort(ends)
    seen = Results(replace(experiment, games=openings)).games
    for start in range(0, len(finished), every):
        game, place = np.divmod(finished[start : start + every], 2)
        seen[place, game] = games[place, game]
        if (evidence := evidence_of(experiment, seen, 1)).openings:
            yield evidence


def misses_a_truth(reading, pool):
    truths = [
        (reading.first_wins[0], 0.5),
        (reading.skill, pool["skill_won"].mean()),
        (reading.skill_change, 0),
        (reading.length, pool["length"].mean()),
        (reading.length_change, 0),
        (reading.comes_up, (pool["rule_turns"] > 0).mean()),
        (reading.winner_changed, pool["winner_changed"].mean()),
    ]
    return not all(interval.holds(truth) for interval, truth in truths)


def ordinary_interval(tally, least, most, _risk):
    """Two standard errors either way, after 30 games or more."""
    values = np.repeat(list(tally), list(tally.values()))
    mean = float(values.mean())
    if len(values) < 30:
        return Interval(mean, least, most)
    error = 2 * float(values.std(ddof=1)) / math.sqrt(len(values))
    return Interval(mean, mean - error, mean + error)


def claims(say, reading):
    return any(answer.differs for answer in verdict_card(say, reading).answers)


def watch(experiment, pool, runs, openings, every=20):
    """Return the shares of runs in which the card ever claimed a difference, an interval ever
    missed, and a card of ordinary intervals ever claimed a difference."""
    say, found = Language("en"), np.zeros((runs, 3), bool)
    for run in range(runs):
        for evidence in looks(experiment, pool, openings, every, np.random.default_rng(run)):
            reading = reading_of(evidence)
            with patch("sandbox.presenters.evidence.confidence_sequence", ordinary_interval):
                ordinary = reading_of(evidence)
            found[run] |= claims(say, reading), misses_a_truth(reading, pool), claims(say, ordinary)
    return found.mean(axis=0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    runs, openings, pool = (40, 300, 40) if parser.parse_args().quick else (200, 1_000, 200)
    claimed, missed, ordinary = watch(*real_games(NO_CHANGE, pool), runs, openings)
    print(f"{runs} runs of {openings:,} openings, of a rule that changes nothing:")
    print(f"  the card ever claimed a difference in {claimed:.1%} (target: at most {RISK:.0%})")
    print(f"  an interval ever missed in {missed:.1%}")
    print(f"  with ordinary intervals, it claimed one in {ordinary:.1%}")
    _, other, _ = watch(*real_games(LANDED_ON, pool), runs, openings)
    print(f"Under a rule that changes winners, an interval ever missed in {other:.1%}")
    return int(max(claimed, missed, other) > RISK or ordinary <= RISK)


if __name__ == "__main__":
    sys.exit(main())
