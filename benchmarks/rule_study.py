"""Try every single flip rule against the usual game, and write the results that ship.

    python -m benchmarks.rule_study lab-rules

The games are kept in that folder, so the same command goes on where it stopped. It writes
assets/rule-study.json and docs/flip-rules.png.

1. Screening. Every rule plays the same openings, in rounds. After each round, a rule is dropped if
   its 95% intervals show it to be clearly bad: unfair, much longer, less skilful, or idle.
2. The finalists are the three that are left with the most wins for the better player, among those
   whose figures meet the bars below.
3. Confirming. They play fresh openings, at the same strength and at four times the nodes.

The best rule is the finalist with the greatest gain in the better player's wins, over the fresh
openings of both strengths. It is "better" than the usual game if that gain's interval, widened for
three finalists, is above zero. It is "as good" if the interval rules out a loss of five points. In
both cases it must still meet the bars at each strength.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from scipy import stats

from benchmarks.rule_study_picture import draw
from sandbox.files.atomic import write_bytes
from sandbox.files.scenes import load_scene
from sandbox.jit.processes import available_cores
from sandbox.lab import intervals
from sandbox.lab import measures as m
from sandbox.lab.folder import open_folder
from sandbox.lab.pool import play_in_pool
from sandbox.lab.rows import Results
from sandbox.lab.rule_test import PLAYER, rule_test
from sandbox.lab.tallies import evidence_of
from sandbox.model.single_rules import COMPOSED_RULES, SINGLE_RULES, with_rule
from sandbox.presenters.known_rules import STUDY

RULES = [*SINGLE_RULES, "mover.stuck.unlimited"]
ROUNDS = (60, 120, 240)  # openings played by the end of each
FINALISTS = 3
CONFIRMING = {PLAYER: 600, "solver 3200": 400}  # fresh openings at each strength

MOST_BIAS = 0.05  # of the first player's wins, from a half
MOST_LENGTH = 1.5  # times the usual game's
MOST_SKILL_LOST = 0.05
LEAST_CHANGED = 0.05  # the share of games whose winner the rule changes


class Stage:
    """One experiment's folder. Variant 0 is the usual game."""

    def __init__(self, folder, keys, player, openings, seed, workers):
        scene = load_scene()
        rules = {key: with_rule(scene.rules, COMPOSED_RULES[key]) for key in keys}
        self.plan = replace(rule_test(scene, rules, player), games=openings, seed=seed)
        self.places = {key: place for place, key in enumerate(keys, 1)}
        self.results, self._folder, self._workers = Results(self.plan), folder, workers

    def play(self, keys, openings):
        places = [0, *(self.places[key] for key in keys)]
        with open_folder(self._folder, self.plan) as folder:
            for row in folder.rows():
                self.results.add(row)

            def keep(row):
                folder.append(row)
                self.results.add(row)

            tasks = [(place, game) for game in range(openings) for place in places]
            if missing := [task for task in tasks if not self.results.has(task)]:
                play_in_pool(self.plan, iter(missing), keep, self._workers)

    def games(self, key, openings=None):
        """The rule's games, and the usual game's from the same openings."""
        return self.results.games[[self.places[key], 0], :openings]

    def evidence(self, key):
        return evidence_of(self.plan, self.results.games, self.places[key])


def figures(games):
    """Ordinary 95% intervals: each round is a look that was fixed beforehand."""
    ours, usual = games
    changed = intervals.Sample(ours["winner_changed"] * 1.0, np.ones(len(ours)))
    return {
        "first": intervals.share(m.FIRST_WINS.count(ours, 2)),
        "gain": intervals.difference(m.SKILL.count(ours, 2), m.SKILL.count(usual, 2))[0],
        "length": intervals.mean(m.LENGTH.count(ours, 2)),
        "changed": intervals.share(changed),
    }


def fault(games, *, clearly):
    """Why the rule misses the bars, if it does: by its whole interval, or by its figure alone."""
    found = figures(games)
    low = {key: each.low if clearly else each.value for key, each in found.items()}
    high = {key: each.high if clearly else each.value for key, each in found.items()}
    faults = {
        "unfair": low["first"] > 0.5 + MOST_BIAS or high["first"] < 0.5 - MOST_BIAS,
        "long": low["length"] > MOST_LENGTH * games[1]["length"].mean(),
        "luck": high["gain"] < -MOST_SKILL_LOST,
        "idle": high["changed"] < LEAST_CHANGED,
    }
    return next((name for name, found in faults.items() if found), None)


def screen(stage):
    """Return why each rule was dropped, and the finalists."""
    dropped, left = {}, list(stage.places)
    for openings in ROUNDS:
        stage.play(left, openings)
        faults = {key: fault(stage.games(key, openings), clearly=True) for key in left}
        dropped |= {key: found for key, found in faults.items() if found}
        left = [key for key in left if key not in dropped]
        print(f"After {openings} openings, {len(left)} rules are left.", flush=True)
    fit = [key for key in left if not fault(stage.games(key), clearly=False)]
    fit.sort(key=lambda key: -figures(stage.games(key))["gain"].value)
    return dropped, fit[:FINALISTS]


def pooled_gain(stages, key):
    """Over both strengths, with an interval that allows for there being several finalists."""
    pairs = np.concatenate([stage.games(key)["skill_won"] for stage in stages], axis=1)
    low, high = stats.ttest_rel(*pairs).confidence_interval(1 - intervals.RISK / FINALISTS)
    gain = (pairs[0] - pairs[1]).mean()
    return intervals.Estimate(float(gain), float(low), float(high), pairs.shape[1])


def confirm(stages, finalists):
    """Return each finalist's figures, the best one, and how good it is."""
    found = {
        key: {
            "gain": pooled_gain(stages, key),
            "faults": [f for stage in stages if (f := fault(stage.games(key), clearly=False))],
            "strengths": {
                stage.plan.variants[0].players[0]: figures(stage.games(key)) for stage in stages
            },
        }
        for key in finalists
    }
    fit = [key for key in finalists if not found[key]["faults"]]
    best = max(fit, key=lambda key: found[key]["gain"].value, default=None)
    if best is None or (low := found[best]["gain"].low) < -MOST_SKILL_LOST:
        return found, None, "none"
    return found, best, "better" if low > 0 else "as good"


def study(folder, workers):
    screening = Stage(folder / "screening", RULES, PLAYER, ROUNDS[-1], 1, workers)
    dropped, finalists = screen(screening)
    print(f"The finalists are {', '.join(finalists)}.", flush=True)
    stages = []
    for seed, (player, openings) in enumerate(CONFIRMING.items(), 2):
        place = folder / player.replace(" ", "-")
        stages.append(Stage(place, finalists, player, openings, seed, workers))
        stages[-1].play(finalists, openings)
    confirmed, best, grade = confirm(stages, finalists)
    # A finalist's screening games flatter it, so its card has only the fresh ones.
    sources = {key: stages[0] if key in finalists else screening for key in RULES}
    return {
        "best": best,
        "grade": grade,
        "finalists": confirmed,
        "dropped": dropped,
        "rules": {
            key: {"seed": stage.plan.seed, "evidence": stage.evidence(key)}
            for key, stage in sources.items()
        },
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--workers", type=int, default=available_cores())
    options = parser.parse_args()
    found = study(options.folder, options.workers)
    rules = (f'"{key}":'.encode() + msgspec.json.encode(v) for key, v in found.pop("rules").items())
    head = msgspec.json.encode(found).removesuffix(b"}")
    write_bytes(STUDY, head + b',\n"rules":{\n' + b",\n".join(rules) + b"\n}}\n")  # a rule a line
    draw(found["finalists"], found["dropped"])
    print(f"The best rule is {found['best']}. Against the usual game, it is: {found['grade']}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
