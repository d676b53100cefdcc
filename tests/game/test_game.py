from collections import Counter
from dataclasses import replace

import pytest

from sandbox.files.records import load_record, save_record
from sandbox.game.game import Game, toss_for_first
from sandbox.model.coin import Face
from sandbox.model.errors import IllegalMoveError, InputError
from sandbox.model.gesture import Drag, Flick, Flip
from sandbox.model.move import Foul, Kind
from sandbox.model.options import REFEREES, FlipRule, FlipStyle, OnFoul, Rules
from sandbox.model.scene import Scene
from sandbox.model.table import Surface, Table
from support.coins import heads, scattered, tails


def lane(number):
    """Far enough apart that no coin can roll from one pair to the next."""
    return 50 * number - 150


def pairs(count, **rules):
    """Equal coins in pairs, so that the game is over once each pair is joined."""
    coins = [
        coin
        for n in range(count)
        for coin in (heads(f"h{n}", 10, -30, lane(n)), tails(f"t{n}", 10, 10, lane(n)))
    ]
    return Scene(tuple(coins), Table(400, 400), Rules(**rules))


def join(number):
    return Drag(f"h{number}", ((-13.6, lane(number)),))


def stray(number):
    return Drag(f"h{number}", ((-40, lane(number)),))


def played(scene, *gestures, **options):
    game = Game(scene, **options)
    for gesture in gestures:
        game.play(gesture)
    return game


@pytest.mark.parametrize("players", range(2, 7))
def test_the_turn_goes_round_and_the_last_to_move_wins(players):
    game = played(pairs(7, players=players), *map(join, range(6)), first=1)
    assert (game.over, game.winner) == (False, None)
    game.play(join(6))
    assert [turn.player for turn in game.turns] == [n % players for n in range(1, 8)]
    assert (game.over, game.winner, game.moves) == (True, 7 % players, ())
    with pytest.raises(IllegalMoveError, match="over"):
        game.play(stray(0))


def test_a_scene_with_no_move_is_over_with_no_winner():
    game = Game(Scene((heads("a", 1, 0, 0), heads("b", 1, 50, 0))))
    assert (game.over, game.winner) == (True, None)


def test_a_toss_picks_who_starts_only_where_the_coins_are_scattered():
    starts = Counter(toss_for_first(scattered(players=3), seed) for seed in range(600))
    assert [starts[seat] for seat in range(3)] == pytest.approx([200] * 3, abs=45)
    assert {toss_for_first(pairs(1), seed) for seed in range(20)} == {0}


@pytest.mark.parametrize(
    ("on_foul", "to_move", "out"),
    [(OnFoul.RETRY, 0, set()), (OnFoul.PASS, 1, set()), (OnFoul.LOSE, 1, {0})],
)
def test_after_a_foul_the_coins_go_back(on_foul, to_move, out):
    scene = pairs(2, players=3, on_foul=on_foul)
    game = played(scene, stray(0))
    assert game.turns[0].verdict.foul is Foul.NO_CONTACT
    assert (game.position, game.to_move, game.state.out) == (scene.position(), to_move, out)


def test_a_player_who_is_out_is_skipped_and_the_last_one_in_wins():
    game = played(pairs(4, players=3, on_foul=OnFoul.LOSE), stray(0), join(0), join(1), stray(2))
    assert [turn.player for turn in game.turns] == [0, 1, 2, 1]
    assert (game.over, game.winner) == (True, 2)


def test_a_coin_let_go_where_it_was_costs_nothing():
    game = played(pairs(1, on_foul=OnFoul.LOSE), Drag("h0", ((-30, lane(0)),)))
    verdict = game.turns[0].verdict
    assert (verdict.kind, verdict.foul, game.to_move, game.over) == (None, None, 0, False)


def test_undo_and_redo_walk_through_the_same_states():
    game = played(pairs(2, on_foul=OnFoul.PASS), join(0), stray(1), join(1))
    states, record = game.states, game.record()
    for state in reversed(states[:-1]):
        game.undo()
        assert (game.state, game.over, game.winner) == (state, False, None)
    assert game.undo() is None
    while game.can_redo:
        game.redo()
    assert (game.states, game.record(), game.redo()) == (states, record, None)


def test_a_new_turn_ends_what_could_be_redone():
    game = played(pairs(2), join(0))
    game.undo()
    game.play(join(1))
    assert not game.can_redo


def test_a_new_surface_outlasts_undo_and_redo():
    game, slick = played(pairs(2), join(0)), Surface().with_friction(0.1)
    game.resurface(slick)
    game.undo()
    assert game.position.table.surface == slick
    game.redo()
    assert game.position.table.surface == slick


def test_each_turn_keeps_the_surface_that_it_was_played_on(tmp_path):
    game = played(pairs(3), join(0))
    (first,) = game.turns
    game.resurface("ice")
    game.play(join(1))
    game.resurface("cloth")
    save_record(game.record(), tmp_path / "game.json")
    record = load_record(tmp_path / "game.json")
    assert record == game.record()
    assert record.turns[0] == first
    assert [turn.surface.name for turn in record.turns] == ["wood", "ice"]
    resumed = [Game.from_record(record, count).position.table.surface.name for count in range(3)]
    assert resumed == ["wood", "ice", "cloth"]


@pytest.mark.parametrize("style", FlipStyle)
def test_every_listed_move_can_be_played_by_hand_and_saved(style, tmp_path):
    game = played(pairs(2, flip=FlipRule(style)), join(0))
    for move in game.moves:
        fork = game.fork()
        verdict = fork.play(move).verdict
        assert (verdict.coin, verdict.kind, verdict.touches) == (move.coin, move.kind, move.touches)
        assert verdict.flip == (move.flip or move.kind is Kind.FLIP)
        save_record(fork.record(), tmp_path / "game.json")
        assert load_record(tmp_path / "game.json") == fork.record()


def test_a_stale_move_and_a_thing_that_is_no_move_are_refused():
    game = Game(pairs(2))
    move = game.moves[0]
    game.play(move)
    with pytest.raises(IllegalMoveError):
        game.play(move)
    with pytest.raises(InputError, match="gesture must be"):
        game.play("h1")
    assert len(game.turns) == 1


def test_a_free_flip_is_a_turn_and_costs_a_token():
    game = played(pairs(3, flip=FlipRule(FlipStyle.FREE)), Flip("h0"), Flip("h1"), Flip("t0"))
    assert [turn.verdict.kind or turn.verdict.foul for turn in game.turns] == [
        Kind.FLIP,
        Kind.FLIP,
        Foul.NO_FLIP,
    ]
    assert [coin.id for coin in game.position.coins if coin.face is Face.HEADS] == ["h2"]
    assert (game.state.tokens(0), game.state.tokens(1)) == (0, 0)


def test_the_seed_decides_a_tossed_flip():
    def faces():
        scene = pairs(1, flip=FlipRule(FlipStyle.FREE, toss=True))
        return [played(scene, Flip("h0"), seed=n).position.coin("h0").face for n in range(20)]

    assert faces() == faces()
    assert set(faces()) == set(Face)


def test_a_mover_flip_waits_for_its_slide_and_can_be_taken_back():
    scene = pairs(2, flip=FlipRule(FlipStyle.MOVER))
    scene = scene.showing(scene.position().with_coins(scene.coins[0].flipped()))
    game = Game(scene)
    assert game.play(Flip("h0")) is None
    assert (game.turned_over, game.position.coin("h0").face, game.turns) == ("h0", Face.HEADS, ())
    game.play(Flip("h0"))
    assert (game.turned_over, game.position) == (None, scene.position())

    game = played(scene, Flip("h0"), stray(0))
    assert (game.position, game.state.tokens(0)) == (scene.position(), 1)

    game = played(scene, Flip("h0"), join(0))
    (turn,) = game.turns
    assert (turn.gestures, turn.verdict.kind) == ((Flip("h0"), join(0)), Kind.JOIN)
    assert (game.position.coin("h0").face, game.state.tokens(0)) == (Face.HEADS, 0)


def test_free_play_has_no_turns_to_take_and_no_end():
    scene = pairs(1, referee=REFEREES["off"])
    game = played(scene, Flip("t0"), Flick("h0", 3000, -1.5))
    assert (game.position.coin("t0").face, game.position.coin("h0").on_table) == (Face.HEADS, False)
    assert (game.to_move, game.over, game.moves) == (0, False, ())
    with pytest.raises(IllegalMoveError, match="fallen"):
        game.play(Flip("h0"))


def test_a_game_goes_on_from_any_turn_of_its_record():
    scene = pairs(3, players=3, on_foul=OnFoul.LOSE, flip=FlipRule(FlipStyle.FREE))
    gestures = (Flip("h0"), stray(1), Flip("h0"), join(0), join(1), join(2))
    whole = played(scene, *gestures)
    assert whole.over
    for count in range(len(gestures) + 1):
        game = Game.from_record(whole.record(), count)
        assert game.states == whole.states[: count + 1]
        for gesture in gestures[count:]:
            game.play(gesture)
        assert game.record() == whole.record()


def test_moving_coins_come_to_rest_before_the_first_turn():
    scene = pairs(1)
    scene = scene.showing(scene.position().with_coins(replace(scene.coins[0], vy=300)))
    record = Game(scene).record()
    assert (record.scene.coins[0].vy, record.opening.moving) == (300, False)
    assert record.opening_seconds == pytest.approx(300 / (0.25 * 9806.65), abs=0.005)


def test_the_seats_must_fit_the_scene():
    with pytest.raises(InputError, match="for 2 players, but 3"):
        Game(pairs(1), players="abc")
    with pytest.raises(InputError, match="first player"):
        Game(pairs(1), first=2)
