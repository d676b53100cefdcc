"""What a review costs and finds, in games of 12 coins between `easy` and `medium`.

Each marked move is judged again with four times as many landing places. The lean of an estimate
towards the side to move is how far the mover's chance lies above the mean of that player's chances
one turn before and one turn after. `--quick` reviews two games.
"""

import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from statistics import fmean

from sandbox.bots.advice import move_value, position_value
from sandbox.bots.analysis import MASTER_NODES
from sandbox.bots.matches import play_match
from sandbox.bots.review import Chances, Mistake, Review
from sandbox.files.scenes import load_scene
from sandbox.model.move import played_move, same_class

FINENESS = 4
MOST_OVERTURNED = 0.05


def leans(review: Review, chances: Sequence[Chances | None]) -> Iterator[float]:
    for at in range(1, len(chances) - 1):
        if not any(each and each.solved for each in review.analyses[at - 1 : at + 2]):
            seat = review.states[at].to_move
            before, here, after = (each[seat] for each in chances[at - 1 : at + 2] if each)
            yield here - (before + after) / 2


def stands(review: Review, mistake: Mistake) -> bool | None:
    """Whether the better move still wins and the played one still loses. None if too large."""
    before, after = review.states[mistake.index : mistake.index + 2]
    nodes = FINENESS * MASTER_NODES
    better = move_value(before, mistake.line[0], nodes, fineness=FINENESS)
    played = position_value(after, mistake.player, nodes, fineness=FINENESS)
    return None if better is None or played is None else (better, played.chance) == (1, 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    games = 2 if parser.parse_args().quick else 10
    seconds, solved, raw, shown, verdicts, misplaced = [], [], [], [], [], 0
    for seed in range(games):
        record = play_match(load_scene(), ("easy", "medium"), seed)
        start = time.process_time()
        review = Review.begin(record).finished()
        seconds.append(time.process_time() - start)
        solved.append(sum(bool(each and each.solved) for each in review.analyses[:-1]))
        raw += leans(review, [each.chances if each else None for each in review.analyses])
        shown += leans(review, review.chances)
        for mistake in review.mistakes:
            verdicts.append(stands(review, mistake))
            played = played_move(record.turns[mistake.index].verdict)
            misplaced += bool(played and same_class(played, mistake.line[0]))
    print(f"{games} games: {fmean(seconds):.1f} CPU s each, and at most {max(seconds):.1f}")
    print(f"Solved positions a game: {fmean(solved):.1f}")
    print(f"Marked moves: {len(verdicts)}, of which {misplaced} only landed in the wrong place")
    print(
        f"With {FINENESS} times the places: {verdicts.count(True)} stand, {verdicts.count(False)} "
        f"are overturned (target {MOST_OVERTURNED:.0%}) and {verdicts.count(None)} are too large"
    )
    for name, values in (("raw", raw), ("shown", shown)):
        size = fmean(map(abs, values))
        print(f"Lean of {len(values)} {name} estimates: mean {fmean(values):+.3f}, size {size:.3f}")
    return int(verdicts.count(False) > MOST_OVERTURNED * len(verdicts))


if __name__ == "__main__":
    sys.exit(main())
