"""Duels of the flick game, a copy of `master` that ignores risk, and shots played for real."""

import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sandbox.bots.levels import SolverBot, bot_named
from sandbox.bots.marksman import Marksman, _is_opening
from sandbox.bots.matches import play_match
from sandbox.files.settings import Setup
from sandbox.game.game import Game
from sandbox.game.planner import chance_of, comes_off, find_shots
from sandbox.game.seat import BuiltInBot
from sandbox.game.tremor import USUAL_TREMOR, trembled
from sandbox.model.table import Patch
from sandbox.physics.perform import perform
from sandbox.rules.referee import judge


def flick_scene(**choices):
    return Setup(moves_by="flick", **choices).scene()


def tables(coins=12):
    """A scene for each kind of table that a planner must cope with."""
    wood = flick_scene(coins=coins)
    patches = Patch.usual("napkin", -70, 20), Patch.usual("ice", 80, -30)
    return {
        "wood": wood,
        "glass": flick_scene(coins=coins, surface="glass"),
        "rim and obstacles": flick_scene(coins=coins, rim=True, cafe_table=True),
        "patches": replace(wood, table=replace(wood.table, patches=patches)),
        "slope": replace(wood, table=replace(wood.table, slope=6, slope_direction=30)),
    }


class _Reckless(Marksman):
    """It aims as well, and believes that every shot comes off, now and later. In the opening, where
    only a few moves are looked at, it draws those by lot and does not take the nearest."""

    def _unweighed(self, state, moves, most, rng):
        options = []
        if _is_opening(moves):
            drawn = [m for m in moves if not state.rules.needs_flick(m)]
            drawn += rng.sample([m for m in moves if m not in drawn], most)
            options = list(super()._unweighed(state, drawn, most, rng))
        options = options or list(super()._unweighed(state, moves, most, rng))
        rng.shuffle(options)
        return [replace(o, shot=o.shot and replace(o.shot, chance=1.0)) for o in options]

    def _chances_in(self, state, nodes, seed):
        return Marksman(0.0, self.shots, self.nodes)._chances_in(state, nodes, seed)


class RecklessMaster(SolverBot):
    @property
    def marksman(self):
        usual = super().marksman
        return _Reckless(usual.tremor, usual.shots, usual.nodes)


@dataclass
class Timed(BuiltInBot):
    """Notes the CPU seconds of each turn's choice."""

    bot: object
    seconds: list = field(default_factory=list)

    @classmethod
    def of(cls, bot):
        return cls(bot_named(bot) if isinstance(bot, str) else bot)

    @property
    def tremor(self):
        return self.bot.tremor

    def choose(self, state, seed):
        return self._timed(self.bot.choose, state, seed)

    def aim(self, state, seed, tremor):
        return self._timed(self.bot.aim, state, seed, tremor)

    def _timed(self, choose, *arguments):
        began = time.process_time()
        chosen = choose(*arguments)
        self.seconds.append(time.process_time() - began)
        return chosen


def duel(scene, one, other, games, seed) -> Iterator:
    """The records of games with `one` in seat 0. Each opening is played with each of them first."""
    for number in range(games):
        opening = scene.showing(scene.position(seed + number // 2))
        yield play_match(opening, [one, other], seed + number, first=number % 2)


def stated_and_real(scene, seed, tries) -> Iterator[tuple[float, float]]:
    """For each position of a game: the stated chance of the best shot or, in turn, the worst, and
    how often each comes off through the full physics and the referee, under random errors."""
    game, rng = Game(scene, seed), random.Random(seed)
    while not game.over:
        state = game.state
        shots = [s for s in find_shots(state, game.moves, USUAL_TREMOR, 16) if comes_off(state, s)]
        if not shots:
            return
        shot = shots[-(len(game.turns) % 2)]
        flicks = (trembled(shot.flick, USUAL_TREMOR, rng) for _ in range(tries))
        made = sum(judge(state, perform(state.position, flick)).legal for flick in flicks)
        yield chance_of(state, shot.flick, USUAL_TREMOR), made / tries
        game.play(rng.choice(shots).flick)
