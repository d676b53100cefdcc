"""Whether the lab's bots waste their flip tokens: a bot that only saves its own must not gain.

The saver is the lab's bot itself, made to play as if there were no flips until six plain moves or
fewer are on offer. Each opening of the bundled `flip` experiment is played twice, once with each
bot first. The rules are those of its variants that allow a flip before a player is stuck.

The last line is a control: the bot of release 1.0, which a saver does beat.
"""

import argparse
import sys
from dataclasses import dataclass, replace

from scipy import stats

from sandbox.bots.matches import bot_seat
from sandbox.bots.search import without_flips
from sandbox.game.match import Match
from sandbox.game.seat import Bot, BuiltInBot
from sandbox.lab.games import bot_for, opening_seed
from sandbox.lab.reading import load_experiment
from sandbox.model.move import Move
from sandbox.model.state import GameState
from sandbox.rules.moves import count_moves

MOST_WINS = 0.55
RULES = ("mover, 1 token", "mover, 2 tokens", "free, 1 token", "cluster, 1 token")
_FEW_MOVES = 6
_FIRST_RELEASE_PLAYOUTS = 40


@dataclass(frozen=True)
class Saver(BuiltInBot):
    bot: Bot

    def choose(self, state: GameState, seed: int) -> Move:
        plain = without_flips(state)
        return self.bot.choose(plain if count_moves(plain) > _FEW_MOVES else state, seed)


def saver_wins(variant, player, games: int) -> int:
    seats, wins = [bot_seat(Saver(bot_for(player))), bot_seat(bot_for(player))], 0
    for game in range(games):
        seed = opening_seed(0, game // 2)
        scene = replace(variant.scene, scatter_seed=seed)
        wins += Match(scene, seats, game, first=game % 2, exact=True).play_out().game.winner == 0
    return wins


def report(what: str, wins: int, games: int) -> float:
    low, high = stats.binomtest(wins, games).proportion_ci(method="wilson")
    print(f"{what}: the saver wins {wins} of {games}, {wins / games:.1%} ({low:.0%} to {high:.0%})")
    sys.stdout.flush()
    return wins / games


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", help="variants of `flip`; by default, four of them")
    parser.add_argument("--games", type=int, default=600, help="for each rule and strength")
    parser.add_argument("--quick", action="store_true", help="10 games each, held to no target")
    options = parser.parse_args()
    games = 10 if options.quick else options.games
    variants = {variant.name: variant for variant in load_experiment("flip").variants}
    print(f"Target: at most {MOST_WINS:.0%}")
    rates = []
    for variant in (variants[name] for name in options.rules or RULES):
        for player in (variant.recheck.players[0], variant.players[0]):
            wins = saver_wins(variant, player, games)
            rates.append(report(f"{variant.name}, {player}", wins, games))
    wins = saver_wins(variants[RULES[0]], _FIRST_RELEASE_PLAYOUTS, games)
    control = report(f"{RULES[0]}, {_FIRST_RELEASE_PLAYOUTS} playouts (control)", wins, games)
    return int(not (options.quick or max(rates) <= MOST_WINS < control))


if __name__ == "__main__":
    sys.exit(main())
