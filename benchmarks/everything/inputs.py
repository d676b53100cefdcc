"""Seeded inputs of any size. Those that are slow to make are kept for the other rows."""

import math
import random
from dataclasses import replace
from functools import cache

import numpy as np
from PIL import Image

import sandbox
from sandbox.model.options import REFEREES
from sandbox.model.single_rules import SINGLE_RULES
from sandbox.model.table import Edge, Patch, Table
from support import photos, shoots, tracks
from support.coins import scattered
from support.films import render, repeat

COIN = "1 euro"
PLAYERS = "Player 1", "Player 2"
_SMALL_GAME = 24  # coins
_large_seeds = {}


def scene(coins, seed, **rules):
    """Scattered yen, on a table that is as crowded as the usual one."""
    scale = math.sqrt(max(coins, 12) / 12)
    return replace(
        scattered(coins, table=Table(400 * scale, 300 * scale), **rules), scatter_seed=seed
    )


def set_out(coins, seed, **rules):
    """The same with each coin's place given, as in a scene that was saved."""
    dealt = scene(coins, seed, **rules)
    return dealt.showing(dealt.position())


def melee(coins, seed):
    """Free play inside a rim, with every coin thrown and spun."""
    rng, still = random.Random(seed), set_out(coins, seed, referee=REFEREES["off"])
    thrown = tuple(
        replace(c, vx=rng.uniform(-700, 700), vy=rng.uniform(-700, 700), spin=rng.uniform(-50, 50))
        for c in still.coins
    )
    return replace(still, coins=thrown, table=replace(still.table, edge=Edge.RIM))


def with_terrain(position, patches, seed):
    """On a slope, with napkins, beer mats and the like."""
    rng, table = random.Random(seed), position.table
    laid = tuple(
        Patch.usual(
            rng.choice(["napkin", "beer-mat", "wet-ring", "sugar"]),
            rng.uniform(-0.5, 0.5) * table.width,
            rng.uniform(-0.5, 0.5) * table.height,
        )
        for _ in range(patches)
    )
    return replace(
        position, table=replace(table, patches=laid, slope=3, slope_direction=seed % 180)
    )


def state(coins, seed, **rules):
    """A game after a quarter as many random moves as it has coins."""
    dealt, player = scene(coins, seed, **rules), sandbox.bot("random")
    now = sandbox.GameState(dealt.position(), replace(dealt.rules, moves_by="slide"))
    for turn in range(coins // 4):
        after = sandbox.apply_move(now, player.choose(now, seed + turn))
        now = after if sandbox.legal_moves(after) else now
    return replace(now, rules=dealt.rules)


def flicks(position, count, seed):
    """Of the first coin, at 400 to 1,200 mm/s and roughly at another."""
    rng, (coin, *others) = random.Random(seed), position.coins
    angles = (math.atan2(c.y - coin.y, c.x - coin.x) for c in rng.choices(others, k=count))
    return [
        sandbox.Flick(coin.id, rng.uniform(400, 1200), angle + rng.uniform(-0.3, 0.3))
        for angle in angles
    ]


def lesson(seed):
    """One of those that begin with the learner's slide."""
    return "lessons/" + random.Random(seed).choice(["join", "faces", "roll", "leave", "pinned"])


def rule_key(seed):
    return random.Random(seed).choice(list(SINGLE_RULES))


def record(coins, seed):
    """A whole game through the physics. It has about 1.4 turns for each coin.

    A large one is slow to play, so every trial has the first that was asked for.
    """
    return _played(coins, _large_seeds.setdefault(coins, seed) if coins > _SMALL_GAME else seed)


@cache
def _played(coins, seed):
    return sandbox.play_match(scene(coins, seed), ["random", "random"], seed)


def record_file(folder, coins, seed):
    if not (path := folder / f"game-{coins}-{seed}.json").exists():
        sandbox.save_record(record(coins, seed), path)
    return path


def scene_file(folder, made):
    sandbox.save_scene(made, path := folder / f"scene-{random.getrandbits(64):x}.toml")
    return path


def track_file(folder, slides, seed):
    """A CSV file in mm, of slides one after another at 60 frames a second."""
    rng, rows = np.random.default_rng(seed), np.zeros((1, 3))
    for _ in range(slides):
        track, _ = tracks.film(tracks.random_shot(rng, friction=0.25), 60, rng)
        more = np.column_stack([track.times + 1 / 60, track.points - track.points[0]])
        rows = np.vstack([rows, rows[-1] + more])
    path = folder / f"track-{slides}-{seed}.csv"
    np.savetxt(path, rows[1:], "%.4f", ",", header="t (s),x (mm),y (mm)", comments="")
    return path


@cache
def _photograph(seed):
    return photos.photograph(photos.game_position(seed), seed, tilt=10, size=(1200, 900))


def photo_file(folder, megapixels, seed):
    """Twelve euro coins."""
    shot, width = _photograph(seed), round(math.sqrt(megapixels * 1e6 * 4 / 3))
    image = shot.image.resize((width, width * 3 // 4), Image.Resampling.BILINEAR)
    (path := folder / f"photo-{megapixels}-{seed}.jpg").write_bytes(
        replace(shot, image=image).jpeg()
    )
    return path


def film_file(folder, slides):
    """One slide in 720p, over and over. It is slow to render, so every trial has the same."""
    if not (one := folder / "film.mp4").exists():
        render(shoots.Shoot(seed=random.randrange(1_000_000), coin=COIN), one)
    return repeat(one, folder / f"film-{slides}.mp4", slides)
