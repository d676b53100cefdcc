"""Whether fouling on purpose wins a proven loss, under `on_foul = "pass"`.

The loser fouls in every lost position, twice running, and otherwise plays as `master`. A copy of
`master` that never hands the turn back shows what the fouls would gain. A weaker level may lose a
won game by its own moves, so it only has to hand both fouls back. `--quick` takes 5 positions of
each kind in place of 50.
"""

import argparse
import sys
from itertools import islice

from sandbox.model.options import Win
from sandbox.model.record import LEVELS, MASTER
from support.fouling import Obliging, foul_against, proven_losses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    count, missed = 5 if parser.parse_args().quick else 50, 0
    for win in Win:
        scenes = list(islice(proven_losses(win, nodes=5_000), count))
        print(f'win = "{win}": {count} proven losses with 12 coins')
        stolen = sum(foul_against(scene, Obliging()).game.winner == 0 for scene in scenes)
        print(f"  a master that never hands back: the fouler wins {stolen}")
        for level in reversed(LEVELS):
            games = [foul_against(scene, level).game for scene in scenes]
            returned = sum(
                game.turns[1].handed_back and game.turns[3].handed_back for game in games
            )
            won = sum(game.winner == 0 for game in games)
            print(f"  {level}: hands back both fouls in {returned}, and the fouler wins {won}")
            missed += count - returned + won * (level == MASTER)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
