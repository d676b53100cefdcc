"""Names, resignation, the clock, the switches and the score, with no display."""

import json
from dataclasses import replace

import pytest

from sandbox.bots.matches import match_of, resume_match
from sandbox.cli.outcome import result_of
from sandbox.files.records import load_record, save_record
from sandbox.files.settings import Setup
from sandbox.game.match import Phase
from sandbox.model.errors import IllegalMoveError, InputError
from sandbox.model.gesture import Flick
from sandbox.model.record import person_name
from sandbox.model.state import Outcome, Reason
from support.coins import scattered


class Time:
    seconds = 0.0

    def __call__(self):
        return self.seconds


def begin(players=("human", "human"), now=None, **choices):
    return match_of(Setup(players, 8, **choices), 3, first=0, now=now or Time())


def move(match):
    return match.play(match.game.moves[0])


@pytest.fixture
def stored(tmp_path):
    def through_a_file(match):
        save_record(match.record(), tmp_path / "game.json")
        assert load_record(tmp_path / "game.json") == match.record()
        return match.record()

    return through_a_file


@pytest.mark.parametrize(
    ("typed", "name"),
    [(" Ann \n\tLee\0", "Ann Lee"), ("easy", "Easy"), ("human", "Human"), ("é" * 99, "é" * 20)],
)
def test_a_name_is_one_short_line_and_never_a_kind_of_player(typed, name):
    assert person_name(typed) == name


@pytest.mark.parametrize("name", ["Zoé", "strong", "", "<b>{x}"])
def test_a_named_person_is_still_a_person_when_the_game_is_resumed(stored, name):
    match = begin(("human", "easy"), names=(name, "not a bot's"))
    seats = resume_match(stored(match)).seats
    assert [(seat.name, seat.is_bot) for seat in seats] == [
        (person_name(name) or "human", False),
        ("easy", True),
    ]
    assert "is to move" in result_of(match.record())


@pytest.mark.parametrize("seat", [0, 1])
def test_either_player_may_resign_and_that_is_final(stored, seat):
    move(match := begin())
    match.resign(seat)
    assert match.outcome == Outcome(1 - seat, Reason.RESIGNATION)
    assert not match.can_undo
    assert match.game.undo() is None
    assert resume_match(stored(match)).outcome == match.outcome
    assert resume_match(match.record(), 1).phase is Phase.PERSON
    assert f"Player {seat + 1} resigned" in result_of(match.record())
    with pytest.raises(IllegalMoveError):
        match.resign(1 - seat)


def test_the_others_play_on_after_a_resignation(stored):
    match = begin(("human",) * 3, on_foul="lose")
    match.resign(1)
    move(match)
    assert (match.outcome, match.to_move) == (None, 2)
    match.undo()
    match.redo()
    assert resume_match(stored(match)).game.states == match.game.states
    assert match.play(Flick(match.game.moves[0].coin, 5000, 0)).verdict.foul
    assert match.outcome == Outcome(0, Reason.FOULS)
    stored(match)


def test_a_bots_turn_that_was_planned_before_a_resignation_is_refused():
    move(match := begin(("human", "random")))
    turn = match.plan()()
    with pytest.raises(IllegalMoveError):
        match.resign(1)
    match.resign(0)
    with pytest.raises(IllegalMoveError):
        match.commit(turn)


def test_the_clock_adds_up(stored):
    match = begin(now=(now := Time()), clock=60, increment=2)

    def left(match):
        return [match.clock.left(seat) for seat in (0, 1)]

    now.seconds += 10
    assert match.play(Flick(match.game.moves[0].coin, 5000, 0)).verdict.foul  # it gains nothing
    now.seconds += 5
    move(match)
    now.seconds += 7
    assert left(match) == [60 - 15 + 2, 60 - 7]
    match.clock.pause()
    now.seconds += 1000
    match.clock.start()
    assert left(resume_match(stored(match), now=now)) == left(match) == [47, 53]
    assert left(resume_match(match.record(), 1, now=now)) == [50, 60]
    match.undo()
    assert left(match) == [50, 60]
    match.redo()
    assert left(match) == [47, 60]


def test_a_move_that_comes_too_late_loses_on_time(stored):
    match = begin(now=(now := Time()), clock=30)
    now.seconds = 29.9
    assert not match.check_clock()
    now.seconds = 30
    with pytest.raises(IllegalMoveError, match="out of time"):
        move(match)
    assert (match.outcome, match.game.turns) == (Outcome(1, Reason.TIME), ())
    now.seconds = 99
    assert [resume_match(stored(match)).clock.left(seat) for seat in (0, 1)] == [0, 30]


def test_a_late_move_is_not_played_for_the_next_player():
    match = begin(("human",) * 3, now=(now := Time()), clock=30)
    now.seconds = 45
    with pytest.raises(IllegalMoveError):
        move(match)
    assert (match.to_move, match.clock.left(1), match.game.turns) == (1, 30, ())


def test_a_bot_has_no_clock_and_its_thinking_costs_the_person_nothing():
    move(match := begin(("human", "random"), now=(now := Time()), clock=30))
    now.seconds = 500
    match.play_out()
    assert [match.clock.left(seat) for seat in (0, 1)] == [30, None]


def test_hints_and_undo_stay_off(stored):
    move(match := begin(hints=False, undo=False))
    for each in (match, resume_match(stored(match)), match.rematch(1)):
        before = each.game.turns
        each.undo()
        assert (each.may_hint, each.can_undo, each.game.turns) == (False, False, before)


def test_rematches_keep_the_score_and_take_turns_to_start(stored):
    match, starters = begin(), []
    for seed, loser in enumerate((0, 1, 0)):
        starters.append(match.to_move)
        match.resign(loser)
        match = resume_match(stored(match)).rematch(seed)
    assert (match.score, starters) == ((1, 2), [0, 1, 0])


def test_a_result_counts_once_however_the_ending_is_replayed(stored):
    results = []

    def finish(match):
        match.on_over = lambda ended: results.append(ended.result_against_level)
        while not match.play_out().outcome:
            move(match)
        return match

    match = finish(begin(("human", "random")))
    first = ("random", match.outcome.winner == 0)
    finish(resume_match(match.record(), 1))
    match.undo()
    finish(resume_match(stored(match)))
    finish(match)
    assert results == [first]


def test_anyone_may_start_from_a_built_position():
    scene = scattered(6)
    table = scene.showing(scene.position(1))
    chosen = match_of(Setup(), 0, table=table, first=1)
    assert (chosen.to_move, chosen.game.position) == (1, table.position())
    assert chosen.rematch(5).game.position == table.position()
    assert {match_of(Setup(), seed, table=table).to_move for seed in range(9)} == {0, 1}


GONE = {"seat": 0, "reason": "time", "after": 1}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"forfeits": [GONE | {"seat": 2}]}, "seat must be from 0 to 1"),
        ({"forfeits": [GONE | {"after": 2}]}, "after must be from 0 to 1"),
        ({"forfeits": [GONE | {"after": 0}]}, "in the game later"),
        ({"forfeits": [GONE | {"after": 0, "seat": 1}]}, "the game was over"),
        ({"forfeits": [GONE | {"reason": "fouls"}]}, "reason must be"),
        ({"forfeits": [GONE, GONE | {"seat": 1}]}, "no player is left"),
        ({"score": [1]}, "score needs"),
        ({"turn_times": [1, 2, 3]}, "more times"),
        ({"turn_times": [-1]}, "at least 0"),
        ({"conditions": {"clock": -5}}, "clock must be"),
        ({"people": [7]}, "people must be"),
    ],
)
def test_an_impossible_record_is_refused(tmp_path, keys, cause):
    move(match := begin())
    save_record(replace(match.record(), variation=True), path := tmp_path / "game.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | keys))
    with pytest.raises(InputError, match=f"game.json.*{cause}"):
        load_record(path)
