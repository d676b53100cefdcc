"""Where the rule options, house rules, resigning and the clock meet."""

from dataclasses import replace

import pytest

from sandbox import Game, HouseRule, load_record, load_scene, save_record
from sandbox.bots.matches import resume_match
from sandbox.files.language import Language
from sandbox.files.saves import LeftTable, load_left_table
from sandbox.game.match import Match
from sandbox.game.seat import Seat
from sandbox.model.gesture import Flick, Flip
from sandbox.model.options import FlipRule, Rules
from sandbox.model.scene import Scene
from sandbox.model.state import Outcome
from sandbox.presenters.remarks import result
from support.coins import heads, scattered, tails

PEOPLE = [Seat.person(name) for name in ("Ann", "Bo", "Cy")]


class AnythingGoes(HouseRule):
    name = "anything-goes"

    def allows(self, state, move):
        return True


def test_a_resignation_that_hands_the_turn_to_a_stuck_player_is_not_called_the_reason():
    coins = heads("a", 10, -40, 0), heads("b", 10, 40, 0)
    match = Match(Scene(coins, rules=Rules(flip=FlipRule("free"))), PEOPLE)
    match.play(Flip("a"))
    match.play(Flip("a"))  # no slide is left, and only Cy has a token
    match.resign(2)
    assert match.outcome == Outcome(1, "no-move")
    assert result(Language("en"), match.record()) == "Bo wins"


def test_a_resignation_is_the_reason_once_a_foul_has_put_the_third_player_out():
    coins = heads("a", 10, -40, 0), tails("b", 10, 40, 0)
    match = Match(Scene(coins, rules=Rules(on_foul="lose")), PEOPLE)
    match.play(Flick("a", 200, 3))
    match.resign(2)
    assert result(Language("en"), match.record()) == "Bo wins by resignation"


@pytest.mark.parametrize("reason", ["resignation", "time"])
def test_a_forfeit_keeps_its_reason_where_the_house_rule_is_not_loaded(reason, tmp_path):
    game = Game(scattered(6, house=[AnythingGoes()]))
    game.play(game.moves[0])
    game.forfeit(0, reason)
    save_record(game.record(), tmp_path / "game.json")
    record = load_record(tmp_path / "game.json")
    assert record.scene.rules.absent
    assert Game.from_record(record).outcome == Outcome(1, reason)
    assert not Game.from_record(record, 1).over


def test_a_game_on_the_table_of_a_challenge_can_be_resumed():
    scene = load_scene("challenges/01-circle")
    record = Match(replace(scene, rules=Rules()), PEOPLE).record()
    assert resume_match(record).game.position == record.opening


def test_a_sandbox_that_came_from_a_game_with_a_house_rule_opens_without_that_rule():
    scene = Scene((heads("a", 10, -40, 0),), rules=Rules(house=[AnythingGoes()]))
    LeftTable().save(scene)
    assert load_left_table().coins == scene.coins
