"""The rules of the flick game: its defaults, the foul of dragging, and that it ends."""

import math
from dataclasses import replace

import pytest

from sandbox import Drag, Flick, Game, HandBack, InputError, Push, load_record, save_record
from sandbox.files.scenes import scene_from_data
from sandbox.files.settings import Setup
from sandbox.model.options import Rules
from sandbox.presenters.new_game import checked_setup


def scene(*places, **rules):
    coins = [
        {"id": name, "value": 100, "x": x, "y": y, "face": face} for name, x, y, face in places
    ]
    data = {"currency": "yen", "coins": coins, "rules": {"moves_by": "flick", **rules}}
    return scene_from_data(data, "test")


APART = (("a", -60, 0, "heads"), ("b", 40, 0, "tails"), ("c", 0, 120, "heads"))
WIDE = Flick("a", 300, math.pi / 2)


def joining(game):
    a, b = game.position.coin("a"), game.position.coin("b")
    return Flick("a", math.sqrt(2 * game.position.table.surface.braking * (a.gap(b) - 1)), 0)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(moves_by="flick"),
        scene(*APART).rules,
        Setup(moves_by="flick").rules(),
        checked_setup({"moves_by": "flick"}, ["human", "easy"], []).rules(),
    ],
)
def test_the_flick_game_has_its_own_defaults_however_it_is_made(rules):
    assert (rules.referee.name, rules.on_foul) == ("flick", "pass")


def test_what_is_said_outright_wins_over_the_defaults():
    for rules in (
        Rules(moves_by="flick", referee="cafe", on_foul="retry"),
        scene(*APART, referee="cafe", on_foul="retry").rules,
        Setup(moves_by="flick", flick_referee="cafe", flick_on_foul="retry").rules(),
    ):
        assert rules == replace(Rules(), moves_by="flick")
    assert scene(*APART, reach=2).rules.referee == replace(Rules(referee="flick").referee, reach=2)
    with pytest.raises(InputError, match="moves_by"):
        Rules(moves_by=["flick"])


def test_a_join_must_be_flicked():
    at = (40 - 22.7, 0)
    for gesture in (Drag("a", [at]), Push([(-85, 0), (-2, 0)])):
        assert Game(scene(*APART)).play(gesture).verdict.foul == "dragged"
        assert Game(scene(*APART, moves_by="slide", referee="flick")).play(gesture).verdict.legal
    game = Game(scene(*APART))
    assert game.play(joining(game)).verdict.kind == "join"


def test_a_roll_stays_with_the_finger():
    game = Game(scene(("a", -22.61, 0, "heads"), ("b", 0, 0, "tails"), ("c", 0, 35, "tails")))
    roll = next(move for move in game.moves if move.kind == "roll")
    assert game.play(roll).verdict.kind == "roll"


@pytest.mark.parametrize("on_foul", ["retry", "pass", "lose"])
@pytest.mark.parametrize("hands_back", [False, True])
@pytest.mark.parametrize("players", [2, 4])
def test_a_game_of_nothing_but_misses_ends_and_replays(on_foul, hands_back, players, tmp_path):
    game = Game(scene(*APART, on_foul=on_foul, players=players))
    for _ in range(6 * players):
        if not game.over:
            game.play(HandBack() if hands_back and game.state.fouled_by is not None else WIDE)
    assert game.outcome.reason == "fouls"
    save_record(game.record(), tmp_path / "game.json")
    assert Game.from_record(load_record(tmp_path / "game.json")).states == game.states
