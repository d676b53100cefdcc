"""The move generator against the polygon oracle, on every position of seeded random games.

The games have 4 to 14 coins of every currency and of odd sizes, on roomy, small and crowded
tables, under random rules. Four in ten open with coins set round holes that only just fit. A
position agrees when both give the same classes, and the same faces and touches after each.
The oracle's circles are polygons, so where they
differ it is asked again with every limit moved 0.003 mm each way, and the generator's answer must
lie between those two. A second run, of up to 10 coins, turns some into obstacles and adds more,
from pegs to saucers.
"""

import sys
from collections import Counter

from sandbox.rules import turns
from sandbox.rules.board import Board
from sandbox.rules.effect import play, position_after
from sandbox.rules.loading import load_board, spare, spare_board
from sandbox.rules.moves import all_rows, move_of
from support.games import class_of, classes, random_game
from support.oracle import BRACKET, oracle_moves, pattern_after, pattern_of


def wrong_effects(state):
    """Each legal move whose table, by the library or by a search's board, is not the oracle's."""
    board = Board.new()
    for row in all_rows(spare_board(state)).copy():
        move = move_of(state, row)
        after = position_after(state, move)
        play(load_board(state, board), spare.scratch, row, 0.5, True)
        if pattern_of(after.coins) != pattern_after(state, class_of(move)):
            yield f"{class_of(move)} turns the wrong coins"
        if not row["pattern"] == board.position.pattern == turns.pattern_of(after):
            yield f"{class_of(move)} gives a search another table"


def compare(seeds, most_coins=14, obstacles=False):
    """A tally of what was compared, and a line for each disagreement."""
    tally, disagreements = Counter(), []
    for seed in seeds:
        states = random_game(seed, most_coins, obstacles=obstacles)
        for turn, state in enumerate(states):
            earlier = [each.position for each in states[:turn]]
            listed = classes(state)
            tally["positions"] += 1
            tally["classes"] += len(listed)
            tally.update(kind for _, kind, _, _ in listed)
            tally["under automatic flips"] += bool(state.rules.auto_flip)
            tally["under pinned or any"] += state.rules.flip.style in ("pinned", "any")
            tally["with tokens by seat"] += isinstance(state.rules.flip.tokens, tuple)
            disagreements += [f"seed {seed}, turn {turn}: {each}" for each in wrong_effects(state)]
            tally["three touches or more"] += sum(len(move[2]) > 2 for move in listed)
            if listed == oracle_moves(state, earlier):
                continue
            tally["within the polygons' error"] += 1
            missing = oracle_moves(state, earlier, -BRACKET) - listed
            extra = listed - oracle_moves(state, earlier, BRACKET)
            if missing or extra:
                disagreements.append(f"seed {seed}, turn {turn}: missing {missing}, extra {extra}")
        if seed % 50 == 49:
            so_far = f"{tally['positions']:,} positions so far, {len(disagreements)} disagreements"
            print(f"  {so_far}", file=sys.stderr)
    return tally, disagreements


def main():
    seeds, failed = range(20 if "--quick" in sys.argv else 500), False
    for title, obstacles in (("Bare tables", False), ("With obstacles", True)):
        tally, disagreements = compare(seeds, 10 if obstacles else 14, obstacles)
        print(title)
        for name, count in tally.items():
            print(f"{count:9,} {name}")
        print(f"{len(disagreements):9,} disagreements (target 0)", *disagreements, sep="\n")
        failed = failed or bool(disagreements)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
