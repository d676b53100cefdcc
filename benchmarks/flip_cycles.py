"""A search for endless play under the flip rules, through the whole game tree of small tables.

Every single rule is tried under both readings of leaving, and then random mixtures of a chosen
flip with several automatic ones. A state is known by its faces, touches, tokens and turn, and
not by its places, so a cycle is found even if the coins drift as they go round it. A toss that
turns nothing over is left out where tokens are unlimited: it repeats only by chance.
"""

import random
import sys
from dataclasses import replace

from sandbox.model.options import Leave, Rules
from sandbox.model.single_rules import COMPOSED_RULES, SINGLE_RULES, with_rule
from sandbox.model.state import GameState
from sandbox.rules.moves import legal_moves
from sandbox.rules.turns import after_legal_move, pattern_of
from support.games import random_auto_flips, random_flip_rule, scattered_position


class CycleError(Exception):
    """Its argument is the state that play came back to."""


def explore(opening, after=after_legal_move):
    """The number of states that can be reached, and the most moves that a game can last."""
    longest = {}

    def visit(state):
        left = tuple(map(state.tokens, state.still_in))
        key = pattern_of(state.position), state.to_move, left, state.idle, state.seen
        if key not in longest:
            longest[key] = None  # while it is on the path
            longest[key] = max((1 + visit(each) for each in _following(state, after)), default=0)
        if longest[key] is None:
            raise CycleError(state)
        return longest[key]

    moves = visit(opening)
    return len(longest), moves


def _following(state, after):
    for move in legal_moves(state):
        yield after(state, move)
        if state.rules.tosses(move) and state.rules.flip.tokens is not None:
            yield after(state, move, lands_turned=False)


def single_rules():
    unlimited = [rule for key, rule in COMPOSED_RULES.items() if key.endswith("unlimited")]
    for rule in (*SINGLE_RULES.values(), *unlimited):
        yield with_rule(Rules(), rule)
        yield with_rule(Rules(leave=Leave.CLUSTER, idle_limit=2), rule)


def mixed_rules(count):
    rng = random.Random("mixed flips")
    for _ in range(count):
        rules = Rules(flip=random_flip_rule(rng, 2), auto_flip=random_auto_flips(rng, (1, 2, 3)))
        yield replace(rules, leave=rng.choice(list(Leave)), idle_limit=rng.choice([1, 2]))


def search(rule_sets, coins):
    """The states and the longest game under all of these, each on a table of its own."""
    found = [
        explore(GameState(scattered_position(random.Random(seed), coins), rules, losers={1}))
        for seed, rules in enumerate(rule_sets)
    ]
    return sum(states for states, _ in found), max(moves for _, moves in found)


def main():
    quick = "--quick" in sys.argv
    for name, rule_sets in (
        ("single", single_rules()),
        ("mixed", mixed_rules(10 if quick else 60)),
    ):
        rule_sets = list(rule_sets)
        states, moves = search(rule_sets, 3 if quick else 4)
        print(
            f"{len(rule_sets)} {name} rule sets: {states:,} states, no cycle, at most {moves} moves"
        )


if __name__ == "__main__":
    main()
