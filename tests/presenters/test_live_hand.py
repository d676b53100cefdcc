"""The hand with no window, as any front end drives it."""

import math
import random

import numpy as np
import pytest

from benchmarks import mouse_docking
from sandbox.files.language import LANGUAGES, Language
from sandbox.files.records import load_record, save_record
from sandbox.files.scenes import load_scene
from sandbox.game.game import Game
from sandbox.model.gesture import Drag, Flick, Stroke
from sandbox.model.options import REFEREES, FlipRule, OnFoul, Rules
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.model.table import Obstacle, Table, preset_surfaces
from sandbox.physics.perform import perform
from sandbox.presenters.live_hand import Refusal, RefusalReason, why_none_moves, why_stuck
from sandbox.presenters.pointer import Touch
from support.coins import heads, position_of, tails
from support.mouse import FRAME, Player

OPEN = position_of(
    heads("a", 500, -60, 0), tails("b", 1, 0, 0), heads("c", 10, 60, 40), tails("d", 5, 0, 70)
)
# The 1 yen coins are 20 mm wide: a touches b, and can roll round it to c.
ROLL = position_of(heads("a", 1, -20, 0), tails("b", 1, 0, 0), tails("c", 1, 30, -20))
ROW = position_of(
    heads("a", 1, -20, 0), tails("b", 1, 0, 0), heads("c", 1, 20, 0), tails("d", 1, 0, 90)
)
HARSH = Rules(on_foul=OnFoul.LOSE)


@pytest.mark.parametrize("zoom", mouse_docking.ZOOMS)
@pytest.mark.parametrize("way_of", [mouse_docking.dock, mouse_docking.roll])
def test_a_mouse_that_aims_badly_gets_the_move_that_it_meant(way_of, zoom):
    counts, stirred = mouse_docking.outcomes(way_of, zoom, 20)
    assert (counts["meant"], stirred) == (20, 0)


def test_the_same_mouse_fouls_with_a_real_hand():
    counts, _ = mouse_docking.outcomes(mouse_docking.dock, 2.3, 10, real_hand=True)
    assert counts["disturbed"] >= 8


def test_messages_that_come_in_bursts_of_150_ms_mean_the_same():
    assert mouse_docking.outcomes(mouse_docking.dock, 2.3, 20, burst=9) == ({"meant": 20}, 0)


def test_a_wild_cursor_moves_no_other_coin():
    rng = random.Random(0)
    for seed in range(12):
        position, moves = mouse_docking.crowded(seed)
        player = Player(position)
        player.drag(mouse_docking.scribble(position, moves, rng).way, 8000, rng=rng)
        assert player.stirred == 0


@pytest.mark.parametrize("surface", ["ice", "wood"])
def test_a_wild_push_moves_no_second_coin(surface):
    rng, pushes = random.Random(1), 0
    for seed in range(15):
        position = mouse_docking.crowded(seed)[0].with_surface(preset_surfaces()[surface])
        player, way = Player(position), mouse_docking.wild_push(position, (), rng).way
        player.drag(way, rng.choice((400, 1500, 8000)), rng=rng)
        assert player.stirred <= 0.05
        assert player.verdict is None or player.verdict.foul != "disturbed"
        pushes += player.stirred > 0
    assert pushes


@pytest.mark.parametrize("past", [-17, 0, 25])
def test_an_overshoot_docks_on_the_near_side_and_is_kept_as_it_was_played(past, tmp_path):
    player = Player(OPEN)
    player.drag([(-60, 0), (past, 0)], 1500)
    assert player.game.position.coin("a").centre == pytest.approx((-23.25, 0), abs=1.5)
    save_record(player.match.record(), tmp_path / "game.json")
    (turn,) = load_record(tmp_path / "game.json").turns
    assert isinstance(turn.gestures[0], Stroke)
    again = perform(OPEN, turn.gestures[0]).settled.coin("a")
    assert again.centre == pytest.approx(turn.settled.coin("a").centre, abs=1e-3)


@pytest.mark.parametrize("pause", [0, 0.5])
def test_a_cursor_that_goes_far_past_a_coin_takes_the_mover_round_it(pause):
    player = Player(position_of(*OPEN.coins[:2], tails("e", 5, 90, 0)))
    player.drag([(-60, 1), (90, 1)], 1500, pause=pause)
    assert player.verdict.touches == ("e",)


@pytest.mark.parametrize("start", [(-60, 0), (-60, -25)])
def test_a_drop_on_a_ring_is_no_overshoot_even_through_the_middle_of_the_coin_in_front(start):
    player = Player(position_of(heads("a", 1, *start), *ROLL.coins[1:]))
    drop = (21.5, -1.3)  # 2.3 mm from the notch at (19.8, -2.8), which is on its ring
    player.press(start)
    player.follow([*map(tuple, np.linspace(start, drop, 13)), *[drop] * 20])  # with no tremor
    player.release()
    assert player.verdict.touches == ("b", "c")


def test_a_roll_that_strays_is_played_again_through_the_physics():
    player = Player(ROLL, Rules(referee=REFEREES["strict"]))
    ring = next(move.at for move in player.game.moves if move.coin == "a")
    player.drag([(-20, 0), (-40, 40), (10, 50), ring])
    assert (player.verdict.kind, player.replays) == ("roll", 1)
    assert isinstance(player.game.turns[0].gestures[0], Drag)
    assert math.dist(player.game.position.coin("a").centre, ring) < 0.1


def test_the_coin_waits_at_the_edge_and_does_not_glide_over_it():
    player = Player(position_of(heads("a", 1, -60, 139), heads("b", 500, 0, 136), OPEN.coins[3]))
    player.press((-60, 139))
    player.follow([(60, 400)] * 40)
    held = player.pointer.position.coin("a")
    assert held.x < 0
    assert Table().overhang(held) < 0.05


def test_a_wrong_choice_is_still_a_foul_and_a_coin_put_back_is_none():
    player = Player(OPEN)
    player.drag([(-60, 0), (-90, 30), (-63, 2)])
    assert player.verdict is None
    player.drag([(-60, 0), (-90, 30)])
    assert player.verdict.foul == "no-contact"
    player.drag([(60, 40), (-52, 3)])
    assert player.verdict.foul == "same-face"


def test_a_pinned_coin_stays_where_it_is_and_costs_nothing():
    player = Player(ROW, HARSH)
    player.drag([(0, 0), (0, 40)])
    assert (player.verdict, player.hand.refusal.reason) == (None, "pinned")
    assert player.hand.movable == {"d"}


@pytest.mark.parametrize(
    ("click", "landing"), [((0, 0), (-23.26, 0)), ((0, -8), (0, -23.26)), ((12, 0), (23.26, 0))]
)
def test_two_clicks_land_on_the_side_that_was_clicked(click, landing):
    player = Player(OPEN)
    player.click((-60, 0))
    assert player.hand.selected == "a"
    player.click(click)
    assert player.game.position.coin("a").centre == pytest.approx(landing, abs=0.05)
    assert player.hand.selected is None


def test_two_clicks_reach_every_notch_and_every_coin_that_can_be_touched():
    position, moves = mouse_docking.crowded(9)
    player = Player(position)
    for coin_id in {move.coin for move in moves}:
        player.hand.clear()
        player.click(position.coin(coin_id).centre)
        mover = position.coin(coin_id)
        for move in player.hand.slides_of(coin_id):
            for arc in move.arcs:
                assert arc.radius or player.hand.move_at(arc.centre).touches == move.touches
            for other in map(position.coin, move.touches):
                assert (
                    mover.gap(other) < 0.3 or other.id in player.hand.move_at(other.centre).touches
                )


@pytest.mark.parametrize(
    ("click", "reason"),
    [
        ((100, 0), "same_face"),
        ((0, 0), "same_neighbour"),
        ((0, 90), "low_value"),
        ((-100, -90), "no_contact"),
    ],
)
def test_a_click_where_the_coin_cannot_go_says_why(click, reason):
    coins = *ROLL.coins, tails("d", 1, 0, 90), heads("e", 5, 100, 0)
    player = Player(position_of(*coins), HARSH)
    player.click((-20, 0))
    player.click(click)
    assert (player.verdict, player.hand.refusal.reason) == (None, reason)


def test_a_second_click_on_a_refused_coin_selects_it():
    player = Player(OPEN)
    for place in ((-60, 0), (60, 40), (60, 40)):
        player.click(place)
    assert (player.hand.selected, player.hand.refusal) == ("c", None)


def test_a_flipped_coin_is_in_hand_for_the_next_click():
    player = Player(OPEN, Rules(flip=FlipRule("mover")))
    player.hand.await_flip()
    player.click((-60, 0))
    player.click((60, 40))
    assert (player.verdict.flip, player.verdict.touches) == (True, ("c",))


def test_a_flick_is_not_assisted():
    player = Player(OPEN)
    player.press((-60, 0), flick=True)
    player.pointer.move((-160, 0))
    player.release()
    assert isinstance(player.game.turns[0].gestures[0], Flick)
    assert player.verdict.foul in ("disturbed", "off-table")


@pytest.mark.parametrize("speed", [20, 150])
def test_a_real_hand_warns_before_it_shoves(speed):
    player, warned = Player(OPEN, real_hand=True), 0
    player.press((-60, 0))
    for frame in range(600):
        player.follow([(-60 + frame * speed / 60, 0)])
        if player.pointer.position.coin("b").x:
            break
        warned += player.hand.about_to_shove == ("b",)
    assert 0.1 <= warned / 60 <= 0.5


def test_a_lost_pointer_plays_nothing():
    player = Player(OPEN)
    player.press((-60, 0))
    player.follow([(0, 0)] * 20)
    player.pointer.cancel()
    player.release()
    assert (player.verdict, player.hand.meant, player.hand.may_touch) == (None, None, True)


def test_each_stuck_coin_has_its_reason():
    def reason(coins, coin_id):
        return why_stuck(Game(Scene(coins)), coin_id).reason

    assert reason(ROW.coins, "b") == "pinned"
    assert reason(ROW.coins, "a") == "nothing_higher"
    assert reason(ROW.coins[:3], "a") == "no_opposite"
    assert why_stuck(Game(load_scene("lessons/trapped")), "b").reason == "trapped"
    ring = [
        heads(f"r{n}", 500, 100 + 28 * math.cos(n * math.tau / 6), 28 * math.sin(n * math.tau / 6))
        for n in range(6)
    ]
    assert reason((*ROLL.coins[:2], tails("in", 5, 100, 0), *ring), "a") == "blocked"


def test_the_ending_counts_the_coins_by_reason():
    assert why_none_moves(Game(Scene(ROW.coins)), Language("en")) == ""
    said = why_none_moves(Game(Scene(ROW.coins[:3])), Language("en"))
    assert said == "Coins with no opposite face to meet: 2. Pinned coins: 1."


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_reason_has_its_words(code):
    for reason in RefusalReason:
        assert all(Refusal(reason, OPEN.coins[0]).words(Language(code)))


def test_a_roll_dropped_near_its_ring_is_not_taken_for_a_leave_on_the_way():
    player = Player(mouse_docking.crowded(7)[0], scale=3.6)
    player.press((55.7, -54.5))
    player.follow([(61.4, -26.0)] * 2 + [(90.4, -27.3)] * 3)
    player.release()
    assert (player.verdict.kind, player.verdict.touches) == ("roll", ("tails1", "tails2"))


def test_the_coin_glides_round_an_obstacle():
    table = Table(obstacles=(Obstacle.usual("cup", 0, 0),))
    player = Player(Position(table, (heads("a", 500, -90, 3), tails("b", 1, 110, 0))))
    player.press((-90, 3))
    for _ in range(60):
        player.follow([(110, 0)])
        assert table.obstacles[0].gap(player.pointer.position.coin("a")) > -0.05
    player.release()
    assert (player.verdict.touches, player.replays) == (("b",), 0)


def test_the_coin_slides_along_a_rim():
    coins = heads("a", 500, -90, 100), tails("b", 1, 110, 138)
    player = Player(Position(Table(edge="rim"), coins))
    player.drag([(-90, 100), (-60, 300), (110, 300)], 1500)
    assert (player.verdict.touches, player.stirred) == (("b",), 0)


@pytest.mark.parametrize("frames", range(4))
def test_a_push_goes_all_the_way_however_soon_the_finger_lifts(frames):
    player = Player(position_of(heads("a", 10, 0, 0), tails("b", 10, 60, 0)))
    player.pointer.press(Touch((-40, 0), scale=2.3, time=0))
    player.pointer.move((25, 0))
    player.pointer.advance(frames * FRAME)
    player.release()
    assert player.verdict.legal and player.verdict.touches == ("b",)
