"""Random games in the PettingZoo environment, against `legal_moves` with `apply_move`.

Both play the very same random games of twelve yen coins, the scatter included, in turns of 20 games
so that a busy machine slows both alike. The environment is driven by PettingZoo's usual loop, which
builds each observation and draws from its mask. The library lists the moves of each position and
applies the one that was drawn. Times are CPU times.

The library's own random games are timed too. They are shorter, since a draw among classes ends in a
notch more often than a draw among landing places, so their ratio is given but held to no target.
The lab's games between random bots, with no physics, are timed against the environment's.
"""

import argparse
import random
import sys
import time

import sandbox
from sandbox.lab.games import play_task
from sandbox.lab.reading import load_experiment

LEAST_RATIO = 5.0
MOST_LAB_RATIO = 2.0
_BATCH = 20


def in_the_environment(env, seed: int, played: list | None = None) -> int:
    env.reset(seed=seed)
    for space in env.action_spaces.values() if seed % _BATCH == 0 else ():
        space.seed(seed)
    moves = 0
    for agent in env.agent_iter():
        observation, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            env.step(None)
            continue
        action = env.action_space(agent).sample(observation["action_mask"])
        if played is not None:
            played.append(env.move(action))
        env.step(action)
        moves += 1
    return moves


def in_the_library(scene, seed: int, played: list | None = None) -> int:
    rng, state, moves = random.Random(seed), sandbox.GameState(scene.position(seed), scene.rules), 0
    while legal := sandbox.legal_moves(state):
        state = sandbox.apply_move(state, played[moves] if played else rng.choice(legal))
        moves += 1
    return moves


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    games = 100 if parser.parse_args().quick else 400
    scene, env = sandbox.load_scene(), sandbox.env()
    played = [[] for _ in range(games)]
    for seed in range(games):  # this compiles too
        in_the_environment(env, seed, played[seed])
    experiment = load_experiment({"players": "random", "skill": False, "analysis": 0})
    play_task(experiment, (0, 0))
    ways = {
        "the environment": lambda seed: in_the_environment(env, seed),
        "the library, the same games": lambda seed: in_the_library(scene, seed, played[seed]),
        "the library, its own games": lambda seed: in_the_library(scene, seed),
        "the lab": lambda seed: play_task(experiment, (0, seed)).length,
    }
    seconds, moves = dict.fromkeys(ways, 0.0), dict.fromkeys(ways, 0)
    for start in range(0, games, _BATCH):
        for name, play in ways.items():
            began = time.process_time()
            moves[name] += sum(map(play, range(start, start + _BATCH)))
            seconds[name] += time.process_time() - began
    for name in ways:
        rate, length = games / seconds[name], moves[name] / games
        print(f"{name}: {rate:,.0f} games a second, of {length:.1f} moves")
    ours, same, own, lab = seconds.values()
    print(f"{same / ours:.1f} times as fast on the same games (target: at least {LEAST_RATIO:g})")
    print(f"{own / ours:.1f} times as many games as the library plays of its own")
    print(f"The lab takes {lab / ours:.1f} times as long (target: at most {MOST_LAB_RATIO:g})")
    return int(same / ours < LEAST_RATIO or lab / ours > MOST_LAB_RATIO)


if __name__ == "__main__":
    sys.exit(main())
