import math
import statistics

import pytest

from sandbox.game.game import Game
from sandbox.game.hand import Hand
from sandbox.game.planner import Shot, find_shots
from sandbox.model.errors import InputError
from sandbox.model.gesture import Drag, Flick, Flip
from sandbox.model.move import Kind
from sandbox.model.options import REFEREES, FlipRule, FlipStyle, Rules
from sandbox.model.scene import Scene
from sandbox.model.table import Surface, Table
from support.coins import heads, tails

PAIR = heads("a", 10, -83.5, 0), tails("b", 10, 0, 0)  # 60 mm between the rims


def game_of(*coins, friction=0.25, referee="flick", size=(400, 300), **rules):
    table = Table(*size, Surface().with_friction(friction))
    return Game(Scene(coins, table, Rules(referee=REFEREES[referee], **rules)))


def move_in(game, coin, *touches):
    return next(move for move in game.moves if (move.coin, move.touches) == (coin, touches))


def test_a_steady_hand_slides_to_the_chosen_place():
    game = game_of(*PAIR, referee="strict")
    move = move_in(game, "a", "b")
    (drag,) = Hand().gestures(game.state, move, 0)
    assert game.play(drag).verdict.kind is Kind.JOIN
    assert game.position.coin("a").centre == pytest.approx(move.at, abs=0.1)


@pytest.mark.parametrize(
    ("style", "flicks", "kinds"),
    [
        (FlipStyle.FREE, False, [Flip]),
        (FlipStyle.CLUSTER, True, [Flip]),
        (FlipStyle.MOVER, False, [Flip, Drag]),
        (FlipStyle.MOVER, True, [Flip, Flick]),
    ],
)
def test_a_flip_comes_first(style, flicks, kinds):
    game = game_of(heads("a", 10, -60, 0), heads("b", 10, 0, 0), flip=FlipRule(style))
    gestures = Hand(flicks=flicks).gestures(game.state, game.moves[0], 0)
    assert [type(gesture) for gesture in gestures] == kinds
    verdict = [game.play(gesture) for gesture in gestures][-1].verdict
    assert verdict.legal
    assert verdict.flip


@pytest.mark.parametrize("friction", [0.05, 0.25, 0.8])
def test_a_steady_flick_stops_at_the_other_coin_on_any_surface(friction):
    game = game_of(*PAIR, friction=friction)
    (flick,) = Hand(flicks=True).gestures(game.state, move_in(game, "a", "b"), 0)
    turn = game.play(flick)
    assert turn.verdict.legal
    assert turn.settled.coin("a").gap(game.position.coin("b")) == pytest.approx(0, abs=2)


@pytest.mark.parametrize("friction", [0.05, 0.5])
def test_flicks_scatter_as_the_module_says(friction):
    game = game_of(*PAIR, friction=friction)
    move, hand = move_in(game, "a", "b"), Hand(tremor=0.05, flicks=True)
    meant = math.sqrt(2 * friction * 9806.65 * 60)
    shot = Shot(move, Flick("a", meant, 0), 1.0, ())
    flicks = [hand.gestures(game.state, shot, seed)[0] for seed in range(600)]
    speeds = [flick.speed for flick in flicks]
    assert statistics.mean(speeds) == pytest.approx(meant, rel=0.015)
    assert statistics.stdev(speeds) == pytest.approx(math.hypot(0.05 * meant, 20), rel=0.1)
    assert statistics.stdev(flick.angle for flick in flicks) == pytest.approx(0.025, rel=0.1)


def test_an_unsteady_hand_fouls_more_on_a_slippery_table():
    def fouls(friction):
        game = game_of(*PAIR, friction=friction)
        (shot,), count = find_shots(game.state, [move_in(game, "a", "b")], 0.03, 1), 0
        for seed in range(60):
            (flick,) = Hand(tremor=0.03, flicks=True).gestures(game.state, shot, seed)
            count += not game.play(flick).verdict.legal
            game.undo()
        return count

    assert fouls(0.03) > 2 * fouls(0.5) > 0


def test_a_shot_goes_past_a_coin_that_hides_the_near_rim():
    game = game_of(*PAIR, heads("c", 1, -45, -14))
    (flick,) = Hand(flicks=True).gestures(game.state, move_in(game, "a", "b"), 0)
    turn = game.play(flick)
    assert (turn.verdict.coin, turn.verdict.touches) == ("a", ("b",))
    assert turn.settled.coin("c").centre == (-45, -14)


def test_a_blocked_shot_gives_way_to_another_with_the_same_coin():
    game = game_of(*PAIR, heads("c", 500, -45, 0), tails("d", 10, -83.5, 90))
    (flick,) = Hand(flicks=True).gestures(game.state, move_in(game, "a", "b"), 0)
    verdict = game.play(flick).verdict
    assert (type(flick), verdict.coin, verdict.touches) == (Flick, "a", ("d",))


def test_a_roll_is_slid_even_by_a_hand_that_flicks():
    game = game_of(heads("a", 10, -23.55, 0), tails("b", 10, 0, 0), tails("c", 10, 35, 0))
    (gesture,) = Hand(flicks=True).gestures(game.state, move_in(game, "a", "b", "c"), 0)
    assert isinstance(gesture, Drag)
    assert game.play(gesture).verdict.kind is Kind.ROLL


def test_with_no_straight_shot_left_the_move_is_slid():
    # Only "c" can move, and "b" hides "a" from it.
    game = game_of(heads("a", 1, -23.3, 0), tails("b", 500, 0, 0), tails("c", 50, 40, 0))
    (gesture,) = Hand(flicks=True).gestures(game.state, move_in(game, "c", "a"), 0)
    assert isinstance(gesture, Drag)
    assert game.play(gesture).verdict.kind is Kind.JOIN


def test_a_trembling_slide_ends_wide():
    game = game_of(*PAIR)
    move = move_in(game, "a", "b")
    ends = [Hand(tremor=0.2).gestures(game.state, move, seed)[0].path[-1] for seed in range(200)]
    assert statistics.stdev(y for _, y in ends) == pytest.approx(2, rel=0.15)


@pytest.mark.parametrize("tremor", [-0.1, 2, math.nan])
def test_a_tremor_out_of_range_is_refused(tremor):
    with pytest.raises(InputError, match="tremor"):
        Hand(tremor)
