"""No slip costs a game: second taps, flips that are not allowed, and the toss that binds."""

from dataclasses import replace

import pytest

from sandbox.bots.matches import match_of, resume_match
from sandbox.files.records import load_record, save_record
from sandbox.files.settings import Setup
from sandbox.game.match import Match
from sandbox.game.seat import Seat
from sandbox.model.errors import IllegalMoveError
from sandbox.model.gesture import Drag, Flip
from sandbox.model.options import Conditions, FlipRule, OnFoul, Rules
from sandbox.model.scene import Scene
from sandbox.presenters.game import GamePresenter
from sandbox.presenters.pointer import Touch
from sandbox.presenters.remarks import as_seen_from, line_up
from support.coins import heads, tails
from support.presenting import SAY, HeldJobs

COINS = heads("a", 100, -60, 0), tails("b", 10, 0, 0), tails("c", 10, 23.5, 0), heads("d", 5, 0, 60)


def match_with(coins=COINS, seed=0, **rules):
    return Match(Scene(coins, rules=Rules(**rules)), [Seat(), Seat()], seed)


def presented(match):
    game = GamePresenter(match, (jobs := HeldJobs()).queues)
    game.begin()
    return game, jobs


def tap(game, place, time):
    game.table.press(Touch(place, 2.0, time, room=10))
    game.table.release()


@pytest.mark.parametrize(
    ("second", "after", "turns"), [((5, 9), 0.35, 0), ((7, 10), 0.35, 0), ((7, 10), 2.0, 1)]
)
def test_a_quick_second_tap_neither_flips_nor_plays_a_short_move(second, after, turns):
    near = heads("a", 100, 0, 0), tails("b", 100, 27, 0), *COINS[3:]
    game, jobs = presented(match := match_with(near, flip=FlipRule("free"), on_foul=OnFoul.LOSE))
    tap(game, (5, 9), 1.0)
    tap(game, second, 1.0 + after)
    jobs.settle(game)
    assert (len(match.game.turns), game.table.in_hand) == (turns, None)


def test_a_flip_that_is_not_allowed_is_refused_with_no_foul_and_none_is_offered_without_tokens():
    game, jobs = presented(match := match_with(flip=FlipRule("free"), on_foul=OnFoul.LOSE))
    game.flip()
    assert game.table.hand.flippable == ["a", "d"]
    tap(game, (0, 0), 1.0)
    assert "touches" in game.view(SAY).card.text and not match.game.turns
    for coin in "aa":
        game.flip(coin)
        jobs.settle(game)
    assert "flip" not in game.view(SAY).can
    game.table.hover((-60, 0))
    game.press_key("f")
    assert (game.view(SAY).card.text, len(match.game.turns)) == (SAY("no_flip.spent"), 2)


def tossed_match(**rules):
    matches = (match_with(seed=n, flip=FlipRule("mover", toss=True), **rules) for n in range(30))
    return next(match for match in matches if match.play(Flip("a")) is None)


def test_a_toss_binds_through_keys_taps_undo_and_a_saved_game(tmp_path):
    save_record(tossed_match().record(), tmp_path / "game.json")
    game, jobs = presented(match := resume_match(load_record(tmp_path / "game.json")))
    assert game.view(SAY).can == ["move"]
    assert {(each.coin, each.flip) for each in game.legal_moves(SAY).moves} == {("a", True)}
    match.undo()
    for time, place in enumerate([(-60, 0), (0, 0), (0, 0)]):
        tap(game, place, time)
    game.press_key("f")
    assert game.view(SAY).card.text == SAY("refusal.tossed")
    for action in (Flip("a"), Flip("d"), next(m for m in match.game.moves if not m.flip)):
        with pytest.raises(IllegalMoveError, match="tossed"):
            match.play(action)
    for key in ("right", "right", "enter", "enter"):
        game.press_key(key)
    jobs.settle(game)
    assert (match.game.turns[0].verdict.coin, match.game.state.tokens(0)) == ("a", 0)


def test_a_foul_does_not_undo_a_toss():
    game, _ = presented(match := tossed_match())
    assert match.play(Drag("a", ((-90, -40),))).verdict.foul
    assert match.game.tossed == "a" and game.view(SAY).card.foul


@pytest.mark.parametrize(("chosen", "dealt"), [(3, 3), (15, 11), (0, 1), (None, 6)])
def test_a_game_and_its_rematch_after_a_resume_have_the_heads_that_were_chosen(chosen, dealt):
    first = match_of(Setup(heads=chosen), 1)
    for match in (first, resume_match(first.record()).rematch(2)):
        assert sum(coin.face == "heads" for coin in match.game.position.coins) == dealt
        assert not match.game.over


@pytest.mark.parametrize("resigner", [0, 1])
def test_resigning_leaves_the_clocks_as_they_stood(resigner, tmp_path):
    now = [0.0]
    match = Match(Scene(COINS), [Seat()] * 2, conditions=Conditions(clock=60), now=lambda: now[0])
    now[0] = 25.0
    match.resign(resigner)
    now[0] = 40.0
    save_record(match.record(), tmp_path / "game.json")
    for each in (match, resume_match(load_record(tmp_path / "game.json"))):
        assert [each.clock.left(seat) for seat in (0, 1)] == [35, 60]


def test_the_keys_name_coins_by_what_can_be_seen():
    coins = (replace(coin, id=f"id-{coin.id}") for coin in COINS)
    game, _ = presented(match_with(tuple(coins)))
    labels = " ".join(move.label for move in game.legal_moves(SAY).moves)
    assert "id-" not in labels and "tails (leftmost)" in labels and "tails (rightmost)" in labels


def test_players_who_share_a_name_are_told_apart():
    assert line_up(SAY, ["Ann", "ann"]) == "Ann (1) vs ann (2)"
    assert as_seen_from(SAY, ["Ann", "Ann", "easy"], 0)[1:] == ["Ann (2)", "easy"]
