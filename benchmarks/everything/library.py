"""The rows for `import sandbox`, and for the work that the front ends hand to a thread."""

import json
import os
import random
import tomllib
from dataclasses import replace

import numpy as np
import tomli_w

import sandbox
from benchmarks.everything import floors, inputs
from benchmarks.everything.rows import KERNELS, Rows, Trial
from benchmarks.rl_speed import in_the_environment
from sandbox.art.animation import gif_bytes
from sandbox.bots.env import MAX_COINS
from sandbox.bots.review import Review
from sandbox.files.language import Language
from sandbox.game import fan
from sandbox.game.shot_map import SPEEDS, legal_sectors
from sandbox.lab.games import play_task
from sandbox.lab.reading import load_experiment
from sandbox.lab.rule_test import single_rule_test
from sandbox.measure.discs import disc_named
from sandbox.measure.film.measuring import measure_film
from sandbox.measure.photo.scan import scan_photo
from sandbox.model.options import REFEREES, AutoFlip
from sandbox.model.single_rules import SINGLE_RULES
from sandbox.presenters.bench.sweep import Against, Sweep
from sandbox.presenters.evidence import Evidence, reading_of
from sandbox.presenters.hints import find_hint
from sandbox.presenters.rule_example import example_games
from sandbox.presenters.verdict_card import verdict_card
from support.tracks import calibrate_files

ROWS = row = Rows("library")
PYMUNK = "bare pymunk"


# The rules.


@row("legal_moves", 12, "coins", KERNELS)
def _(rig, coins, seed):
    states = [inputs.state(coins, seed + n) for n in (0, 100)]  # the last one asked about is kept
    return Trial(lambda: [sandbox.legal_moves(replace(state)) for state in states], count=2)


@row("find_path", 12, "coins", KERNELS)
def _(rig, coins, seed):
    state = inputs.state(coins, seed)
    moves = random.Random(seed).choices(sandbox.legal_moves(state), k=20)
    return Trial(lambda: [sandbox.find_path(state.position, move) for move in moves], count=20)


@row("Game.play, a drag", 12, "coins", PYMUNK)
def _(rig, coins, seed):
    game = sandbox.Game(inputs.scene(coins, seed))
    position, move = game.position, random.Random(seed).choice(game.moves)
    drag = sandbox.Drag(move.coin, sandbox.find_path(position, move))
    slippery = position.with_surface(position.table.surface.with_friction(0))
    moving = sandbox.Flick(move.coin, drag.speed, 0)
    return Trial(
        lambda: game.play(drag),
        lambda: floors.bare_pymunk(slippery, game.turns[0].seconds, moving),
    )


@row("env, a random game", MAX_COINS // 10, "coins", KERNELS, least=4)
def _(rig, coins, seed):
    env = sandbox.env(inputs.scene(coins, seed))
    return Trial(lambda: in_the_environment(env, 20 * seed))


# The physics.


@row("World, a flick", 12, "coins", PYMUNK)
def _(rig, coins, seed):
    position, times = inputs.state(coins, seed).position, {}

    def work():
        for flick in inputs.flicks(position, 10, seed):
            world = sandbox.World(position)
            world.flick(flick.coin, flick.speed, flick.angle)
            world.run()
            times[flick] = world.time

    return Trial(work, lambda: [floors.bare_pymunk(position, s, f) for f, s in times.items()], 10)


@row("World, all coins moving", 200, "coins", PYMUNK)
def _(rig, coins, seed):
    position = inputs.melee(coins, seed).position()
    return Trial(
        lambda: sandbox.World(position).step(0.25), lambda: floors.bare_pymunk(position, 0.25)
    )


@row("World.add", 200, "coins", PYMUNK)
def _(rig, coins, seed):
    position = inputs.set_out(coins, seed, referee=REFEREES["off"]).position()

    def work():
        world = sandbox.World(replace(position, coins=()))
        for coin in position.coins:
            world.add(coin)
        world.step()

    return Trial(work, lambda: floors.bare_pymunk(position, floors.STEP))


def _at_once(position, flicks):
    speeds, angles = zip(*((flick.speed, flick.angle) for flick in flicks), strict=True)
    return lambda: sandbox.simulate_flicks(position, flicks[0].coin, speeds, angles)


@row("simulate_flicks, 100 shots", 12, "coins", PYMUNK)
def _(rig, coins, seed):
    position = inputs.state(coins, seed).position
    flicks, braking = inputs.flicks(position, 100, seed), position.table.surface.braking
    return Trial(
        _at_once(position, flicks),
        lambda: [floors.bare_pymunk(position, each.speed / braking, each) for each in flicks],
    )


@row("100 shots on a slope", 4, "patches", "a plain, level table")
def _(rig, patches, seed):
    plain = inputs.state(12, seed).position
    flicks = inputs.flicks(plain, 100, seed)
    return Trial(
        _at_once(inputs.with_terrain(plain, patches, seed), flicks), _at_once(plain, flicks)
    )


@row("the bench's sweep", 600, "mm/s", PYMUNK)
def _(rig, speed, seed):
    position = inputs.scene(2, seed).position()
    coin, surface = replace(position.coins[0], vx=speed), position.table.surface
    sweep, flick = Sweep.of(Against.FRICTION, coin, surface), sandbox.Flick(coin.id, speed, 0)

    def floor():
        for each in map(surface.with_friction, [*sweep.values, sweep.present]):
            alone = replace(position, coins=(coin,)).with_surface(each)
            floors.bare_pymunk(alone, speed / each.braking, flick)

    return Trial(lambda: sweep.run(lambda: False), floor)


# The bots.


def _move(level, state, seed):
    def work():
        fan._kept_fan.cache_clear()
        return sandbox.bot(level).choose(state, seed)

    return work


@row("a move of medium", 12, "coins", KERNELS)
def _(rig, coins, seed):
    return Trial(_move("medium", inputs.state(coins, seed), seed))


@row("a move of strong", 12, "coins", KERNELS)
def _(rig, coins, seed):
    return Trial(_move("strong", inputs.state(coins, seed), seed))


@row("medium under auto_flip", 12, "coins", "the usual rules")
def _(rig, coins, seed):
    state = inputs.state(coins, seed)
    flipping = replace(state, rules=replace(state.rules, auto_flip=(AutoFlip("landed-on"),)))
    return Trial(_move("medium", flipping, seed), _move("medium", state, seed))


class _Idle(sandbox.HouseRule):
    name, sentence = "idle", "Nothing changes."

    def allows(self, state, move):
        return True


@row("easy under a Python rule", 12, "coins", "the usual rules")
def _(rig, coins, seed):
    state = inputs.state(coins, seed)
    ruled = replace(state, rules=inputs.scene(coins, seed).with_house(_Idle()).rules)
    return Trial(_move("easy", ruled, seed), _move("easy", state, seed))


@row("analyse, 5,000 nodes", 12, "coins", KERNELS)
def _(rig, coins, seed):
    state = inputs.state(coins, seed)
    return Trial(lambda: sandbox.analyse(state, nodes=5_000))


@row("a review, 2,000 nodes", 12, "coins", KERNELS)
def _(rig, coins, seed):
    record = inputs.record(coins, seed)
    return Trial(lambda: Review.begin(record, 2_000).finished())


@row("a flick of medium", 12, "coins", KERNELS)
def _(rig, coins, seed):
    return Trial(_move("medium", inputs.state(coins, seed, moves_by="flick"), seed))


@row("a hint in the flick game", 12, "coins", KERNELS)
def _(rig, coins, seed):
    state = inputs.state(coins, seed, moves_by="flick")
    game = sandbox.Game(inputs.scene(coins, seed, moves_by="flick").showing(state.position))
    return Trial(lambda: (fan._kept_fan.cache_clear(), find_hint(game)))


@row("the shot map", 12, "coins", KERNELS)
def _(rig, coins, seed):
    state = inputs.state(coins, seed, moves_by="flick")
    coin = next(move.coin for move in sandbox.legal_moves(state) if state.rules.needs_flick(move))
    return Trial(lambda: legal_sectors(state, coin, range(SPEEDS)))


# The lab.


@row("a lab's random games", 5, "games", "the environment")
def _(rig, games, seed):
    path = inputs.scene_file(rig.folder, inputs.scene(12, None))
    keys = {"scene": str(path), "players": "random", "skill": False, "analysis": 0, "seed": seed}
    experiment, env = load_experiment(keys), sandbox.env(path)
    return Trial(
        lambda: [play_task(experiment, (0, 1000 + n)) for n in range(games)],
        lambda: [in_the_environment(env, 20 * (seed + n)) for n in range(games)],
    )


@row("a rule's test", 2, "openings", KERNELS)
def _(rig, openings, seed):
    experiment = replace(single_rule_test("landed-on.join.roll.leave"), seed=seed)
    return Trial(lambda: [play_task(experiment, (1, n)) for n in range(openings)])


@row("a rule's example", 1, "rule", KERNELS, grows=False)
def _(rig, size, seed):
    rule = SINGLE_RULES[inputs.rule_key(seed)]
    return Trial(lambda: example_games.__wrapped__(rule))


@row("a verdict card", 1_000, "openings", "tallying them in numpy")
def _(rig, openings, seed):
    rng = np.random.default_rng(seed)
    spans = {"first_wins": (0, 2), "skill": (0, 2), "skill_change": (-1, 2), "length": (8, 40)}
    spans |= {"length_change": (-15, 15), "rule_turns": (0, 9), "winner_changed": (0, 2)}
    columns = {name: rng.integers(*span, openings) for name, span in spans.items()}

    def tallies():
        counted = {name: np.unique(each, return_counts=True) for name, each in columns.items()}
        return {name: dict(np.transpose(each).tolist()) for name, each in counted.items()}

    return Trial(
        lambda: verdict_card(Language("en"), reading_of(Evidence(2, 12, openings, **tallies()))),
        tallies,
    )


# Files and pictures.


def _write(path, text):
    with path.open("w") as file:
        file.write(text)
        file.flush()
        os.fsync(file)


@row("load_scene", 200, "coins", "tomllib")
def _(rig, coins, seed):
    path = inputs.scene_file(rig.folder, inputs.melee(coins, seed))
    return Trial(lambda: sandbox.load_scene(path), lambda: tomllib.loads(path.read_text("utf-8")))


@row("save_scene", 200, "coins", "tomli-w")
def _(rig, coins, seed):
    scene = inputs.melee(coins, seed)
    data = tomllib.loads(inputs.scene_file(rig.folder, scene).read_text("utf-8"))
    return Trial(
        lambda: inputs.scene_file(rig.folder, scene),
        lambda: _write(rig.folder / "bare.toml", tomli_w.dumps(data)),
    )


@row("load_record", 12, "coins", "json")
def _(rig, coins, seed):
    path = inputs.record_file(rig.folder, coins, seed)
    return Trial(lambda: sandbox.load_record(path), lambda: floors.parse_json(path))


@row("save_record", 12, "coins", "json")
def _(rig, coins, seed):
    path = inputs.record_file(rig.folder, coins, seed)
    record, data = sandbox.load_record(path), floors.parse_json(path)
    return Trial(
        lambda: sandbox.save_record(record, path.with_suffix(".again.json")),
        lambda: _write(rig.folder / "bare.json", json.dumps(data)),
    )


@row("picture", 12, "coins", "Pillow's PNG encoder")
def _(rig, coins, seed):
    position, made = inputs.state(coins, seed).position, []
    return Trial(
        lambda: made.append(sandbox.picture(position)), lambda: floors.encode(made[0], "PNG")
    )


@row("a GIF", 3, "turns", "Pillow's GIF encoder")
def _(rig, turns, seed):
    game, made = sandbox.Game.from_record(inputs.record(24, seed), turns), []
    return Trial(
        lambda: made.append(gif_bytes(game.record(), (320, 240))),
        lambda: floors.encode_again(made[0]),
    )


# Measuring.


@row("a track", 3, "slides", "numpy.loadtxt")
def _(rig, slides, seed):
    path = inputs.track_file(rig.folder, slides, seed)
    return Trial(
        lambda: calibrate_files([path]), lambda: np.loadtxt(path, delimiter=",", skiprows=1)
    )


@row("a photo", 2, "megapixels", "decoding it")
def _(rig, megapixels, seed):
    path = inputs.photo_file(rig.folder, megapixels, seed)
    return Trial(lambda: scan_photo(path).coins, lambda: floors.decode_photo(path))


@row("a film", 1, "slides", "decoding it")
def _(rig, slides, seed):
    path = inputs.film_file(rig.folder, slides)
    return Trial(
        lambda: measure_film(path, disc_named(inputs.COIN)), lambda: floors.decode_film(path)
    )
