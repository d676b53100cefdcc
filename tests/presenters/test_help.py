"""Every picture of the help is held against the move generator, the physics and the referee."""

import math
from dataclasses import replace
from itertools import combinations, pairwise, product

import numpy as np
import pytest

from sandbox.art.illustrations import ILLUSTRATIONS, MOVER, SIZE, illustration_image
from sandbox.files.language import LANGUAGES, Language
from sandbox.game.game import Game
from sandbox.model.gesture import Drag, Flick, Flip
from sandbox.model.options import SLIDE_KINDS, AutoCoin, AutoFlip, FlipRule, FlipStyle, Rules
from sandbox.model.scene import Scene
from sandbox.model.table import Obstacle, Patch, Table
from sandbox.physics.perform import perform
from sandbox.presenters.help import GameInPlay, gist_of, help_cards
from sandbox.rules.geometry import pinned

SAY = Language("en")
FURNISHED = Table(
    edge="rim",
    obstacles=(Obstacle.usual("peg", 0, 0),),
    patches=(Patch.usual("napkin", 0, 0),),
    slope=2.5,
)


def card(topic, rules=None, **game):
    cards = help_cards(SAY, GameInPlay(rules or Rules(), **game))
    return next(each for each in cards if each.topic == topic)


def game_in(shown, rules=None, without=""):
    position = shown.position
    coins = tuple(coin for coin in position.coins if coin.id not in without)
    return Game(Scene(coins=coins, table=position.table, rules=rules or Rules()), first=0)


def with_spare_move(game):
    """Two coins out of sight, so that the game is not over before it starts."""
    first = game.position.coins[0]
    spare = [
        replace(first, id=f"spare{n}", face=face, x=x, y=-120)
        for n, (face, x) in enumerate((("heads", -150), ("tails", 150)))
    ]
    position = replace(game.position, coins=(*game.position.coins, *spare))
    return Game(game.scene.showing(position), first=0)


def slide(shown):
    return shown.flick or Drag(MOVER, shown.way[1:], careful=not shown.shoved)


def turned(before, after):
    return "".join(coin.id for coin in before.coins if after.coin(coin.id).face != coin.face)


@pytest.mark.parametrize(
    ("topic", "leave"), [*product(("join", "roll", "leave"), ("touched", "cluster"))]
)
def test_each_slide_is_legal_of_its_kind_and_lands_where_it_is_drawn(topic, leave):
    rules = Rules(leave=leave, referee="strict")
    shown = card(topic, rules).illustration
    game = game_in(shown, rules)
    moves = [move for move in game.moves if (move.coin, move.kind) == (MOVER, topic)]
    end = shown.way[-1]
    assert min(math.dist(arc.nearest(end), end) for move in moves for arc in move.arcs) < 0.1
    verdict = game.play(slide(shown)).verdict
    assert (verdict.legal, verdict.kind) == (True, topic)


def test_the_picture_of_the_cluster_reading_is_illegal_under_the_usual_one():
    assert MOVER not in {move.coin for move in game_in(ILLUSTRATIONS["leave_cluster"]).moves}


@pytest.mark.parametrize("leave", ["touched", "cluster"])
def test_the_stuck_coins_are_stuck_and_for_the_reason_given(leave):
    rules = Rules(leave=leave)
    for topic in ("pinned", "trapped"):
        game = game_in(shown := card(topic, rules).illustration, rules)
        assert MOVER not in {move.coin for move in game.moves}
        assert pinned(game.position) == set(shown.pinned)
        assert shown.trapped == (topic == "trapped") != bool(shown.pinned)
    assert not list(game.position.touches())
    for gate in "bcde":
        assert MOVER in {move.coin for move in game_in(shown, rules, without=gate).moves}
    game = game_in(shown := card("win", rules).illustration, rules)
    assert (game.moves, pinned(game.position)) == ((), set(shown.pinned))


@pytest.mark.parametrize("style", [each for each in FlipStyle if each is not FlipStyle.NEVER])
def test_each_flip_turns_the_coins_that_are_marked(style):
    rules = Rules(flip=FlipRule(style))
    shown = card("flip", rules).illustration
    game = with_spare_move(game_in(shown, rules))
    turn = game.play(Flip(shown.turned[0])) or game.play(slide(shown))
    assert turn.verdict.legal
    assert turned(shown.position, game.position) == shown.turned
    assert shown.first == bool(shown.way)


def test_each_automatic_flip_and_each_pair_turns_the_coins_that_are_marked():
    singles = [
        AutoFlip(coin, (kind,))
        for coin, kind in product(AutoCoin, SLIDE_KINDS)
        if coin is not AutoCoin.LEFT or kind == "leave"
    ]
    for flips in (*combinations(singles, 1), *combinations(singles, 2)):
        rules = Rules(auto_flip=flips)
        shown = card("auto_flip", rules).illustration
        game = game_in(shown, rules)
        moves = [move for move in game.moves if move.coin == MOVER]
        game.play(min(moves, key=lambda move: math.dist(move.at, shown.way[-1])))
        assert turned(shown.position, game.position) == shown.turned != "", flips


@pytest.mark.parametrize("name", [name for name, each in ILLUSTRATIONS.items() if each.flick])
def test_each_flick_follows_its_line_in_the_physics(name):
    shown = ILLUSTRATIONS[name]
    path = perform(shown.position, shown.flick).path
    line = np.vstack([np.linspace(*ends, 400) for ends in pairwise(shown.way)])
    assert np.linalg.norm(path[:, None] - line, axis=2).min(axis=1).max() < 0.6
    assert math.dist(path[-1], shown.way[-1]) < 0.6
    game = game_in(shown, Rules(moves_by="flick"))
    assert game.play(shown.flick).verdict.legal == (name != "patches")


def test_the_rim_the_slope_and_the_patch_are_what_decides_their_shots():
    for name in ("rim", "slope", "patches"):
        shown = ILLUSTRATIONS[name]
        plain = game_in(replace(shown, table=Table(surface=shown.table.surface)))
        assert plain.play(shown.flick).verdict.legal == (name == "patches")


def test_in_the_flick_game_the_join_and_the_leave_can_be_flicked_as_drawn():
    for topic, leave in product(("join", "leave"), ("touched", "cluster")):
        rules = Rules(moves_by="flick", leave=leave)
        shown = card(topic, rules).illustration
        speed = math.sqrt(2 * shown.table.surface.braking * math.dist(*shown.way))
        assert game_in(shown, rules).play(Flick(MOVER, speed, 0)).verdict.kind == topic


def test_the_way_round_the_cup_is_legal_and_the_real_hands_shove_is_a_foul():
    shown = card("obstacles", table=FURNISHED).illustration
    assert game_in(shown).play(slide(shown)).verdict.legal
    shown = card("real_hand", real_hand=True).illustration
    verdict = game_in(shown).play(slide(shown)).verdict
    assert verdict.foul
    assert verdict.blamed == (shown.shoved,)


def test_the_help_tells_of_this_game_and_of_nothing_else():
    usual = help_cards(SAY, GameInPlay())
    assert [each.topic for each in usual] == ["join", "roll", "leave", "pinned", "trapped", "win"]
    rules = Rules(win="misere", leave="cluster", moves_by="flick", auto_flip=(AutoFlip("moved"),))
    cards = help_cards(SAY, GameInPlay(rules, FURNISHED, real_hand=True))
    told = " ".join([gist_of(SAY, rules), *(each.text for each in cards)])
    for words in ("no legal move wins", "cluster that holds", "flick one", "rim", "cups", "2.5°"):
        assert words in told
    for words in ("moved last wins", "over the edge", "slide one coin"):
        assert words not in told


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_picture_is_offered_by_some_game(code):
    games = [GameInPlay(Rules(leave="cluster", moves_by="flick"), FURNISHED, real_hand=True)]
    games += [GameInPlay(Rules(flip=FlipRule(style))) for style in FlipStyle]
    offered = {each.illustration for game in games for each in help_cards(Language(code), game)}
    assert offered == set(ILLUSTRATIONS.values())


def test_a_printed_picture_is_mostly_white():
    image = illustration_image(ILLUSTRATIONS["pinned"], on_white=True)
    assert image.size == SIZE
    assert (np.asarray(image) == 255).all(axis=2).mean() > 0.7
