"""A bot's move under a house rule in Python that changes nothing, beside its usual move.

The bots are `easy` and `medium`, which have the same playouts with and without the rule. They move
in every other position of random games of twelve yen coins. The two ways take turns, position by
position, and their CPU times are summed. `--seed` gives other games.
"""

import argparse
import gc
import random
import sys
import time
from dataclasses import replace

import sandbox

MOST_RATIO = 30.0


class Allows(sandbox.HouseRule):
    name, sentence = "allows", "Nothing changes."

    def allows(self, state, move):
        return True


class EveryMethod(Allows):
    name = "allows, after and outcome"

    def after(self, state, move):
        return state

    def outcome(self, state):
        return None


def positions(seed):
    scene, rng, states = sandbox.load_scene(), random.Random(seed), []
    state = sandbox.GameState(scene.position(seed), scene.rules)
    while moves := sandbox.legal_moves(state):
        states.append(state)
        state = sandbox.apply_move(state, rng.choice(moves))
    return states[::2]


def seconds(bot, state, seed):
    began = time.process_time()
    bot.choose(state, seed)
    return time.process_time() - began


def mean_seconds(level, rule, states):
    """For one move, without the rule and with it."""
    bot, usual, ruled = sandbox.bot(level), 0.0, 0.0
    rules = sandbox.load_scene().with_house(rule).rules
    for state in (states[0], states[-1]):  # loads the compiled code
        bot.choose(state, 0)
        bot.choose(replace(state, rules=rules), 0)
    gc.collect()  # what loading has left, or the first moves pay for it
    for seed, state in enumerate(states):
        usual += seconds(bot, state, seed)
        ruled += seconds(bot, replace(state, rules=rules), seed)
    return usual / len(states), ruled / len(states)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--seed", type=int, default=7000)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + (1 if options.quick else 6))
    states, worst = [state for seed in seeds for state in positions(seed)], 0.0
    print(f"{len(states)} positions")
    for level in ("easy", "medium"):
        for rule in (Allows(), EveryMethod()):
            usual, ruled = mean_seconds(level, rule, states)
            worst = max(worst, ruled / usual)
            print(
                f"{level}, a rule with {rule.name}: {ruled * 1e3:.1f} ms beside {usual * 1e3:.2f} "
                f"ms, {ruled / usual:.0f} times (target {MOST_RATIO:g})"
            )
    return int(worst > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
