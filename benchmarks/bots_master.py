"""`master` against `strong`: games won, CPU time, how early it solves, and its slowest move.

Games are for two players with twelve yen coins. Every opening is played twice, once with each bot
first, and moves are applied without the physics. Times are CPU seconds. "Moves left" counts the
moves that were still played from the first position that `master` solved, that move included, and
is 0 in a game where it solved none. Memory is the most that Python and numpy had set aside, touched
or not, when the slowest move was made again in a new thread.

In full this takes over an hour, so it keeps each game and each of `strong`'s moves in `--folder`,
and a second run goes on from there. A change to the bots or the rules starts the games afresh.
"""

import argparse
import hashlib
import json
import statistics
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from scipy import stats

import sandbox
from benchmarks.bots_ladder import yen_scene
from sandbox.bots.advice import position_value
from sandbox.bots.analysis import MASTER_NODES
from sandbox.bots.levels import SolverBot, bot_named
from sandbox.bots.search import choose_move
from sandbox.model.move import Kind, Move
from sandbox.model.options import FlipRule, FlipStyle, Rules
from sandbox.model.state import GameState
from sandbox.rules.outcome import outcome
from sandbox.rules.turns import apply_move

MOVES_LEFT = 6.5
SLOWEST_RATIO = 2.0
MEGABYTES = 300
_MASTER, _STRONG = range(2)  # the seats


@dataclass(frozen=True)
class Pairing:
    """`most_time` is the share of `strong`'s CPU time that `master` may use, if any is set."""

    games: int
    target: float
    nodes: int = MASTER_NODES
    style: FlipStyle = FlipStyle.NEVER
    most_time: float | None = None


PAIRINGS = {
    "plain": Pairing(200, 0.85, most_time=1.0),
    "eighth": Pairing(200, 0.60, nodes=50_000, most_time=1 / 8),
    "free": Pairing(100, 0.70, style=FlipStyle.FREE),
    "cluster": Pairing(100, 0.70, style=FlipStyle.CLUSTER),
    "mover": Pairing(100, 0.70, style=FlipStyle.MOVER),
}


class Notebook:
    """Results by key, a line each, so that a run that is stopped loses only its last."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        self._path = path
        lines = [line for line in path.read_text().splitlines() if line.endswith("}]")]
        self.known: dict[str, dict[str, Any]] = dict(map(json.loads, lines))

    def note(self, key: str, result: dict[str, Any]) -> None:
        self.known[key] = result
        with self._path.open("a") as file:
            file.write("\n" + json.dumps([key, result]))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def strong_move(notebook: Notebook, state: GameState, seed: int) -> tuple[Move, float]:
    """With the time that it took when it was first worked out."""
    coins = [(coin.x, coin.y, coin.face) for coin in state.position.coins]
    key = digest(repr((coins, state.rules.flip, state.flips, seed)))
    if key not in notebook.known:
        began = time.process_time()
        move = bot_named("strong").choose(state, seed)
        seconds = time.process_time() - began
        fields = move.coin, move.kind, move.touches, move.at, move.flip
        notebook.note(key, {"move": fields, "seconds": seconds})
    coin, kind, touches, at, flip = notebook.known[key]["move"]
    move = Move(coin, Kind(kind), tuple(touches), at and tuple(at), flip=flip)
    return move, notebook.known[key]["seconds"]


def play(notebook: Notebook, pairing: Pairing, game: int) -> tuple[dict[str, Any], GameState]:
    """The figures of one game, and the position of `master`'s slowest move."""
    rules = Rules(flip=FlipRule(pairing.style))
    state = slowest = GameState(yen_scene().position(game // 2), rules, to_move=game % 2)
    seconds: tuple[list[float], list[float]] = [], []
    moves_left = 0
    while (ended := outcome(state)) is None:
        seed = 1_000 * game + len(seconds[_MASTER]) + len(seconds[_STRONG])
        if state.to_move == _STRONG:
            move, took = strong_move(notebook, state, seed)
            moves_left += moves_left > 0
        else:
            began = time.process_time()
            chosen, solved = choose_move(state, pairing.nodes, seed)
            move, took = chosen, time.process_time() - began
            moves_left += moves_left > 0 or solved
            slowest = state if took > max(seconds[_MASTER], default=0) else slowest
        seconds[state.to_move].append(took)
        state = apply_move(state, move)
    return {"won": ended.winner == _MASTER, "seconds": seconds, "left": moves_left}, slowest


def megabytes_for(state: GameState) -> float:
    tracemalloc.start()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(SolverBot().choose, state, 0).result()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def report(name: str, pairing: Pairing, games: list[dict[str, Any]]) -> bool:
    wins = sum(game["won"] for game in games)
    low, high = stats.binomtest(wins, len(games)).proportion_ci(method="wilson")
    master, strong = (
        statistics.mean(sum(game["seconds"][seat]) for game in games) for seat in range(2)
    )
    limit = f" (target {pairing.most_time:.3g})" if pairing.most_time else ""
    print(
        f"{name}, {pairing.nodes:,} nodes: master wins {wins} of {len(games)}, "
        f"{wins / len(games):.1%} ({low:.0%} to {high:.0%}; target {pairing.target:.0%}), with "
        f"{master:.2f} s a game to strong's {strong:.2f} s, {master / strong:.3f} times{limit}",
        flush=True,
    )
    in_time = pairing.most_time is None or master <= pairing.most_time * strong
    return in_time and wins >= pairing.target * len(games)


def report_solving(notebook: Notebook, games: list[dict[str, Any]]) -> bool:
    left = [game["left"] for game in games]
    mean = statistics.mean(left)
    print(f"first solves with {mean:.2f} ± {stats.sem(left):.2f} moves left (target {MOVES_LEFT})")
    master, strong = ([max(game["seconds"][seat]) for game in games] for seat in range(2))
    megabytes = megabytes_for(play(notebook, PAIRINGS["plain"], master.index(max(master)))[1])
    ratio = max(master) / max(strong)
    print(
        f"slowest move: {max(master):.2f} s to strong's {max(strong):.2f} s, {ratio:.2f} times "
        f"(target {SLOWEST_RATIO}), in {megabytes:.0f} MB (target {MEGABYTES})",
        flush=True,
    )
    return mean >= MOVES_LEFT and ratio <= SLOWEST_RATIO and megabytes <= MEGABYTES


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(PAIRINGS)}; all by default")
    parser.add_argument("--games", type=int, help="for each pairing")
    parser.add_argument("--folder", type=Path, default=Path("build/bots_master"))
    parser.add_argument("--quick", action="store_true", help="2 games each, held to no target")
    options = parser.parse_args()
    package = Path(sandbox.__file__).parent
    sources = sorted([*package.glob("bots/*.py"), *package.glob("rules/*.py")])
    version = digest("".join(path.read_text("utf-8") for path in sources))
    moves = Notebook(options.folder / "strong.jsonl")
    results = Notebook(options.folder / f"games-{version}.jsonl")
    first = GameState(yen_scene().position(), Rules())
    sandbox.analyse(first, 1_000)  # compile the tree search before any timing
    position_value(first, 0, 1_000)  # and the solver, which an opening does not call on
    met = []
    for name in options.names or PAIRINGS:
        pairing = PAIRINGS[name]
        pairing = replace(pairing, games=2 if options.quick else options.games or pairing.games)
        keys = [f"{name} {pairing.nodes} {game}" for game in range(pairing.games)]
        for game, key in enumerate(keys):
            if key not in results.known:
                results.note(key, play(moves, pairing, game)[0])
        games = [results.known[key] for key in keys]
        met.append(report(name, pairing, games))
        if name == "plain":
            met.append(report_solving(moves, games))
    return int(not (options.quick or all(met)))


if __name__ == "__main__":
    sys.exit(main())
