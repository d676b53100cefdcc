"""A foul that passes the turn: handing it back, the third foul, and what is kept of both."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox import (
    Flip,
    Game,
    HandBack,
    HouseRule,
    IllegalMoveError,
    InputError,
    OnFoul,
    Outcome,
    Reason,
    apply_move,
    load_record,
    save_record,
)
from sandbox.bots.matches import bot_seat
from sandbox.files.language import Language
from sandbox.game.match import Match
from sandbox.game.seat import Seat
from sandbox.model.options import Conditions, FlipRule
from sandbox.presenters.remarks import move_list
from tests.game.test_game import join, pairs, played, stray

FOUL, BACK = stray(0), HandBack()


def passing(count=4, **rules):
    return pairs(count, on_foul="pass", **rules)


def stored(game, folder):
    save_record(game.record(), folder / "game.json")
    return Game.from_record(load_record(folder / "game.json"))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_next_player_moves_or_hands_the_turn_back(players):
    scene = passing(players=players)
    game = played(scene, FOUL)
    assert (game.to_move, game.state.fouled_by) == (1, 0)
    back = apply_move(game.state, BACK)
    assert game.play(BACK).handed_back
    assert (game.state, game.to_move, game.position) == (back, 0, scene.position())
    game.play(join(1))
    assert game.to_move == 1
    moved = played(scene, FOUL, join(1))
    assert (moved.to_move, moved.state.fouled_by) == (2 % players, None)


@pytest.mark.parametrize(
    ("scene", "before"),
    [
        (passing(), []),
        (passing(), [FOUL, BACK]),
        (passing(), [FOUL, join(1)]),
        (passing(players=3), [FOUL, BACK, FOUL, BACK, FOUL]),
        (pairs(4), [FOUL]),
        (pairs(4, players=3, on_foul="lose"), [FOUL]),
        (passing(referee="off"), [FOUL]),
    ],
)
def test_a_hand_back_is_never_a_pass(scene, before):
    game = played(scene, *before)
    with pytest.raises(IllegalMoveError, match="only just after another player's foul"):
        game.play(BACK)
    assert len(game.turns) == len(before)


def test_a_foul_in_reply_is_handed_back_to_whoever_made_it():
    assert played(passing(players=3), FOUL, FOUL, BACK).to_move == 1


@pytest.mark.parametrize("reply", [lambda _: BACK, join, lambda _: FOUL])
def test_the_third_foul_running_loses_whatever_the_replies(reply):
    game = played(passing(), FOUL, reply(1), FOUL, reply(2))
    assert not game.over
    assert game.play(FOUL).penalty is OnFoul.LOSE
    assert game.outcome == Outcome(1, Reason.FOULS)


def test_only_a_legal_move_of_ones_own_clears_the_count():
    game = played(passing(), FOUL, BACK, FOUL, FOUL, BACK)
    assert game.state.fouls == (2, 1)
    game.play(join(1))
    assert game.state.fouls == (2, 0)
    for gesture in (join(2), FOUL, FOUL):
        game.play(gesture)
    assert (game.state.fouls, game.over) == ((1, 1), False)


def test_of_four_players_three_play_on_and_undo_brings_the_fourth_back():
    game = played(passing(players=4), FOUL, BACK, FOUL, BACK, FOUL)
    after = game.state
    assert (after.still_in, game.to_move, game.over) == ((1, 2, 3), 1, False)
    game.undo()
    assert (game.state.out, game.state.fouls, game.to_move) == (set(), (2, 0, 0, 0), 0)
    game.undo()
    assert game.state.fouled_by == 0
    game.redo(), game.redo()
    assert game.state == after


@pytest.mark.parametrize(("leaver", "to_move", "fouled_by"), [(0, 1, None), (1, 2, 0), (2, 1, 0)])
def test_the_choice_outlasts_any_resignation_but_the_foulers(leaver, to_move, fouled_by):
    game = played(passing(players=3), FOUL)
    game.forfeit(leaver)
    assert (game.to_move, game.state.fouled_by) == (to_move, fouled_by)


class OnlySeat0MovesLast(HouseRule):
    name = "seat-0"

    def allows(self, state, move):
        return state.to_move == 0 or move.coin[1] != "0"


def test_a_foul_does_not_win_a_misere_game_by_leaving_the_last_mover_stuck(tmp_path):
    scene = passing(2, win="misere").with_house(OnlySeat0MovesLast())
    game = played(scene, join(1), FOUL, first=1)
    assert (game.over, game.to_move, game.state.fouls) == (False, 0, (1, 0))
    assert stored(game, tmp_path).to_move == 0  # with the house rule not loaded
    game.play(join(0))
    assert game.winner == 1


def test_a_player_who_wins_by_being_stuck_after_a_foul_need_not_hand_back():
    game = played(passing(2).with_house(OnlySeat0MovesLast()), join(1), FOUL, first=1)
    assert game.winner == 1


def test_a_foul_buys_no_second_toss():
    rule, tossed = FlipRule("mover", toss=True), 0
    scene = passing(flip=rule)
    scene = replace(scene, coins=(scene.coins[0].flipped(), *scene.coins[1:]))
    for seed in range(16):
        game = played(scene, Flip("h0"), seed=seed)
        if game.turned_over:
            tossed += 1
            for gesture in (FOUL, BACK, Flip("h0")):
                game.play(gesture)
            assert game.turned_over == "h0"
    assert tossed > 4


def test_a_hand_back_takes_its_time_and_earns_no_increment():
    now = [0.0]
    conditions = Conditions(clock=60, increment=5)
    match = Match(passing(), [Seat()] * 2, conditions=conditions, now=lambda: now[0])
    for seconds, gesture in ((2, FOUL), (9, BACK), (12, join(1))):
        now[0] = seconds
        match.play(gesture)
    assert [match.clock.left(seat) for seat in (0, 1)] == [60 - 2 - 3 + 5, 60 - 7]


def test_one_undo_takes_back_a_foul_and_the_bots_hand_back():
    match = Match(passing(), [Seat(), bot_seat("easy")])
    match.play(FOUL)
    assert match.play_out().game.turns[-1].handed_back
    match.undo()
    assert (match.game.turns, match.game.state.fouls) == ((), (0, 0))
    match.redo()
    assert (len(match.game.turns), match.to_move, match.game.state.fouls) == (2, 0, (1, 0))


def test_the_move_list_counts_the_fouls():
    listed = move_list(Language("en"), played(passing(), FOUL, BACK, FOUL, BACK, FOUL))
    assert [(each.number, each.player) for each in listed] == [(n + 1, n % 2) for n in range(5)]
    assert listed[1].remark.headline == "Turn handed back"
    assert "2 of 3" in listed[2].remark.text
    assert listed[4].remark.text.endswith("out.")


@given(st.integers(2, 4), st.lists(st.sampled_from("fffbbmr"), max_size=24))
def test_any_game_of_fouls_keeps_to_a_tally_and_is_stored_whole(tmp_path, players, steps):
    game, tally = Game(passing(6, players=players, win="misere")), [0] * players
    for step in steps:
        seat, offered = game.to_move, game.state.fouled_by is not None
        if game.over:
            break
        if step == "f":
            game.play(Flip("h0"))
            tally[seat] += 1
        elif step == "m":
            game.play_exactly(game.moves[0])
            tally[seat] = 0
        elif step == "r":
            game.forfeit(seat)
        elif offered:
            game.play(BACK)
    resigned = {each.seat for each in game.forfeits}
    assert game.state.out == resigned | {seat for seat in range(players) if tally[seat] == 3}
    again = stored(game, tmp_path)
    assert (again.states, again.outcome) == (game.states, game.outcome)


@pytest.mark.parametrize(
    ("turn", "keys", "message"),
    [
        (0, {"penalty": "retry"}, "turn 2: the turn can be handed back only"),
        (1, {"penalty": "pass"}, 'turn 2: the penalty "pass" does not fit'),
        (1, {"foul": "pinned"}, "turn 2: a hand-back is a whole turn"),
        (0, {"penalty": "lose"}, "turn 2: the game was over"),
    ],
)
def test_a_damaged_record_is_refused_at_its_turn(tmp_path, turn, keys, message):
    save_record(played(passing(), FOUL, BACK).record(), path := tmp_path / "game.json")
    data = json.loads(path.read_text())
    data["turns"][turn] |= keys
    path.write_text(json.dumps(data))
    with pytest.raises(InputError, match=message):
        load_record(path)
