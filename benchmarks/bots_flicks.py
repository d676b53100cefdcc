"""The bots in the flick game: the ladder, what heeding risk is worth, stated chances, and speed.

Games have two players and twelve yen coins on wood. The seeds are fresh unless `--seed` is given.
`--quick` plays a tenth of the games, and so only says whether it all runs.
"""

import argparse
import random
import sys
from itertools import pairwise

import numpy as np
from scipy.stats import binomtest

from sandbox.files.settings import Setup
from sandbox.model.record import LEVELS, MASTER
from support.flicking import RecklessMaster, Timed, duel, flick_scene, stated_and_real, tables

PARTS = ("ladder", "top", "risk", "chances")
_BANDS = (0, 0.4, 0.6, 0.8, 0.9, 1.01)
_TRIES = 1_000


def wins(title, one, other, games, seed, least) -> bool:
    records = list(duel(flick_scene(), one, other, games, seed))
    won = sum(record.winner == 0 for record in records)
    low, high = binomtest(won, games).proportion_ci(method="wilson")
    fouls = [
        sum(bool(t.verdict.foul) and t.player == seat for r in records for t in r.turns) / games
        for seat in (0, 1)
    ]
    print(
        f"{title}: {won} of {games} ({low:.0%} to {high:.0%}; at least {least:.0%} wanted), "
        f"with {fouls[0]:.1f} and {fouls[1]:.1f} fouls a game",
        flush=True,
    )
    return won >= least * games


def ladder(games, seed) -> bool:
    rungs = pairwise(LEVELS[:-1])
    return min([wins(f"{up} against {down}", up, down, games, seed, 0.65) for down, up in rungs])


def top(games, seed) -> bool:
    """The top rung, and `master`'s slowest move beside that of a few sliding games."""
    flicking, sliding = Timed.of(MASTER), Timed.of(MASTER)
    for scene in (flick_scene(), Setup().scene()):
        list(duel(scene, MASTER, "easy", 1, seed))  # loads the compiled code
    met = wins(f"{MASTER} against {LEVELS[-2]}", flicking, LEVELS[-2], games, seed, 0.65)
    list(duel(Setup().scene(), sliding, "easy", 1 + games // 20, seed))
    slowest = max(flicking.seconds), max(sliding.seconds)
    print("master's slowest move: {:.2f} s flicking, {:.2f} s sliding".format(*slowest), flush=True)
    return met and slowest[0] <= slowest[1]


def risk(games, seed) -> bool:
    title = "master against a copy that ignores risk"
    return wins(title, MASTER, RecklessMaster(), games, seed, 0.6)


def chances(games, seed) -> bool:
    found = {
        name: np.array(list(stated_and_real(scene, seed, _TRIES * games // 200)))
        for name, scene in tables().items()
    }
    stated, real = np.vstack(list(found.values())).T
    groups = {
        f"stated {low:.0%} to {min(high, 1):.0%}": np.column_stack([stated, real])[
            (low <= stated) & (stated < high)
        ]
        for low, high in pairwise(_BANDS)
    }
    for name, shots in (found | groups).items():
        if len(shots):
            print(
                "{}: {} shots, stated {:.1%}, real {:.1%}".format(name, len(shots), *shots.mean(0))
            )
    gaps = abs(stated - real)
    print(f"{len(gaps)} shots: {gaps.mean():.1%} apart on average, and {gaps.max():.1%} at most")
    return bool(gaps.max() <= 0.05)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--seed", type=int, default=random.randrange(10**8))
    parser.add_argument("--only", choices=PARTS)
    asked = parser.parse_args()
    print(f"seed {asked.seed}")
    parts = {"ladder": ladder, "top": top, "risk": risk, "chances": chances}
    met = [
        parts[name](20 if asked.quick else 200, asked.seed)
        for name in PARTS
        if asked.only in (None, name)
    ]
    return int(not (asked.quick or all(met)))


if __name__ == "__main__":
    sys.exit(main())
