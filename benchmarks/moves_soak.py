"""Whole games between bots, with every move played through the finger and the physics.

First 200 games of the default scene between random bots under the strict referee. Then 2,000
games across currencies and odd coins, surfaces, referees, flips, readings of leaving, 2 to 6
players and crowded or awkward tables; the easy bot has a seat in one game in ten. Last come 300
such games among obstacles, half of them with a rim. A game fails on
a foul, on a stall (a turn that is no move, or no end), or when the referee names another move than
the bot chose from the generator's list, or tidies it wrongly. A game that legally reaches the limit
on moves with no new touch is named, and is no failure.
"""

import random
import sys

from sandbox.bots.levels import bot_named
from sandbox.bots.matches import play_match
from sandbox.game.game import Game
from sandbox.model.options import REFEREES
from sandbox.model.scene import Scene
from sandbox.model.table import preset_surfaces
from support.coins import scattered
from support.games import class_of, random_opening
from support.hands import faults_of


class Witness:
    """A bot that notes each state that it is shown and the move that it chooses there."""

    def __init__(self, level, notes):
        self._bot, self._notes = bot_named(level), notes

    def choose(self, state, seed):
        self._notes.append((state, self._bot.choose(state, seed)))
        return self._notes[-1][1]


def default_game(seed):
    return scattered(referee=REFEREES["strict"]), ["random", "random"]


def varied_game(seed, obstacles=False):
    rng = random.Random(f"soak {seed}")
    state = random_opening(rng, 20, rng.choice(["strict", "strict", "cafe", "flick"]), obstacles)
    position = state.position.with_surface(rng.choice(list(preset_surfaces().values())))
    levels = ["easy" if seed % 10 == 0 else "random", *["random"] * (state.rules.players - 1)]
    return Scene(position.coins, position.table, state.rules), levels


def furnished_game(seed):
    return varied_game(seed, obstacles=True)


def soak(make_game, seeds):
    """The number of turns played, and a line for each failure."""
    turns, failures = 0, []
    for seed in seeds:
        (scene, levels), notes = make_game(seed), []
        record = play_match(scene, [Witness(level, notes) for level in levels], seed)
        turns += len(record.turns)
        faults = [] if record.over else ["the game did not end"]
        if faults and Game.from_record(record).state.circling:
            faults = []
            print(f"  game {seed} was given up, going round in circles", file=sys.stderr)
        for turn, (state, move) in zip(record.turns, notes, strict=True):
            verdict = turn.verdict
            meant = {class_of(move)[:3]}
            if state.rules.tosses(move):
                meant.add((move.coin, "flip", ()))
            if (verdict.coin, verdict.kind, verdict.touches) not in meant:
                faults.append(f"{class_of(move)} was called {verdict.foul or verdict.touches}")
            faults += faults_of(state, verdict)
        failures += [f"{make_game.__name__} {seed}: {fault}" for fault in faults]
        if seed % 100 == 99:
            print(f"  {seed + 1:,} games so far, {len(failures)} failures", file=sys.stderr)
    return turns, failures


def main():
    share = 20 if "--quick" in sys.argv else 1
    failed = False
    for name, make_game, games in (
        ("default", default_game, 200),
        ("varied", varied_game, 2000),
        ("furnished", furnished_game, 300),
    ):
        turns, failures = soak(make_game, range(games // share))
        line = f"{games // share:,} {name} games, {turns:,} turns: {len(failures)} failures"
        print(f"{line} (target 0)", *failures, sep="\n", flush=True)
        failed = failed or bool(failures)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
