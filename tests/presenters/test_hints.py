import math
from dataclasses import replace

import pytest

from sandbox.bots.advice import best_defence
from sandbox.bots.analysis import Analysis
from sandbox.files.language import LANGUAGES, Language
from sandbox.files.scenes import load_scene
from sandbox.game.game import Game
from sandbox.presenters.game_views import card_of
from sandbox.presenters.hints import (
    Hint,
    Outlook,
    find_hint,
    hint_from,
    hint_remark,
    refutation_of,
)
from sandbox.rules.turns import apply_move
from sandbox.window.layer import Layer
from sandbox.window.layout import Rect
from sandbox.window.panels.game import CARD_HEIGHT, draw_card
from sandbox.window.widgets import Form
from support.exhaustive import loses_within, wins_within
from support.mistakes import thrown_away


@pytest.mark.parametrize(
    ("chance", "solved", "proven", "words"),
    [
        (1, True, True, "proven to win"),
        (1, True, False, "wins against every reply tried"),
        (0, True, True, "proven to lose"),
        (0, True, False, "Every move tried loses"),
        (0.75, True, False, "75% of the time"),
        (0.9, False, False, "estimated at 90%"),
    ],
)
def test_a_hint_claims_what_the_analysis_does(chance, solved, proven, words):
    game = Game(load_scene("puzzles/07"))
    hint = hint_from(game.state, Analysis(game.moves[0], (chance, 1 - chance), solved, proven))
    text = hint_remark(Language("en"), game.position, hint).text
    assert words in text
    assert ("proven" in text) == proven


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_hint_fits_the_referees_card(code):
    game, form = Game(load_scene("puzzles/07")), Form(Layer(600 / 720), Language(code), None, None)
    for outlook in Outlook:
        hint = Hint(replace(game.moves[0], coin="6", flip=True), (), 0.75, outlook)
        card = card_of(hint_remark(form.say, game.position, hint))
        draw_card(form, Rect(0, 0, 260, CARD_HEIGHT), card)
    assert (len(form.written), form.clipped) == (2 * len(Outlook), [])


def test_a_hint_leaves_a_hand_room_to_each_side():
    game = Game(load_scene("lessons/close"))
    hint = find_hint(game)
    assert hint.outlook is Outlook.LAST_MOVE
    arc = min(hint.move.arcs, key=lambda each: math.dist(each.nearest(hint.move.at), hint.move.at))
    for aside in (-3, 3):
        at = arc.point(arc.nearest_share(hint.move.at) + aside / (arc.radius * arc.length))
        assert loses_within(apply_move(game.state, replace(hint.move, at=at)), 0)


def test_a_puzzles_hint_says_when_it_is_too_late():
    scene = load_scene("puzzles/07")
    assert find_hint(Game(scene), scene.goal).outlook is Outlook.WIN
    assert find_hint(Game(scene), replace(scene.goal, moves=1)).outlook is Outlook.TOO_LATE


@pytest.mark.parametrize("turns", [1, 2])
def test_the_refutation_answers_the_first_move_that_failed(turns):
    game = Game.from_record(thrown_away(), turns)
    refutation = refutation_of(game, load_scene("puzzles/07").goal)
    assert (refutation.number, refutation.game.winner) == (1, 1)


def test_a_right_first_move_is_not_blamed_for_a_wrong_second():
    scene = load_scene("puzzles/19")
    game = Game(scene)
    game.play(find_hint(game, scene.goal).move)
    game.play(best_defence(game.state, 2))
    game.play(next(m for m in game.moves if not loses_within(apply_move(game.state, m), 1)))
    refutation = refutation_of(game, scene.goal)
    assert (refutation.number, len(refutation.game.turns)) == (2, 4)
    assert not wins_within(refutation.game.state, 1)
