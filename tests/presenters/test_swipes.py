"""One way to flick: swipes, strikes and pulls on every table, and what a miss says."""

import math
import random
from dataclasses import replace

import pytest

from benchmarks import swipes
from sandbox.files.language import LANGUAGES, Language
from sandbox.files.scores import shipped_challenges
from sandbox.game.goals import Attempt
from sandbox.game.match import Match
from sandbox.game.seat import Seat
from sandbox.model.challenge import Challenge, Objective, Zone
from sandbox.model.gesture import Flick
from sandbox.model.options import REFEREES, Conditions, FlipRule, Rules
from sandbox.model.scene import Scene
from sandbox.model.tolerances import GRAVITY
from sandbox.physics.perform import perform
from sandbox.presenters.challenge import FlickingChallenge
from sandbox.presenters.game import GamePresenter
from sandbox.presenters.marks import ContactMarks, GhostMark, RingMark
from sandbox.presenters.misses import miss_in_challenge
from sandbox.presenters.pointer import Touch
from sandbox.presenters.table import still_frame
from support.coins import heads, tails
from support.presenting import SAY, HeldJobs, drag, settle
from support.swiping import deliver, swipe

ON_COIN = (-30.0, -40.0)
PAIR = (heads("a", 100, -60, 0), tails("b", 500, 0, 0))  # their rims are 35.45 mm apart
# "a" may roll round "b" to "c", or leave for "d".
FORK = (
    heads("a", 100, 0, 0),
    tails("b", 10, 0, -23.06),
    tails("c", 5, -38, -30),
    tails("d", 500, 60, 0),
)
each_table = pytest.mark.parametrize("name", swipes.TABLES)


def speed_for(mm):
    return math.sqrt(2 * 0.25 * GRAVITY * mm)


def begin(coins=PAIR, moves_by="flick", **conditions):
    scene, jobs = Scene(coins, rules=Rules(moves_by=moves_by)), HeldJobs()
    match = Match(scene, [Seat.person()] * 2, first=0, conditions=Conditions(**conditions))
    game = GamePresenter(match, jobs.queues)
    game.begin()
    return game, game.table, lambda: jobs.settle(game)


def shoot(table, flick):
    table.finger.pointer.shoot(table.position, flick)
    settle(table)
    return [label.text for label in table.labels(SAY)]


def test_equal_swipes_agree_at_any_frame_rate_and_over_a_late_line():
    for speeds in swipes.simulated(1).values():
        assert speeds == pytest.approx([swipes.SPEED] * 8, rel=0.04)


def test_a_throw_comes_to_rest_in_one_place_however_late_its_moves_are():
    ends = []
    for fps, delay in ((120, 0), (20, 0), (60, 0.3)):
        table = swipes.TABLES["free table"]()
        deliver(table, swipe(ON_COIN, 0, 500), fps=fps, delay=delay, jitter=delay)
        settle(table)
        ends.append(table.position.coin("a").x)
    assert max(ends) - min(ends) < 0.5


@each_table
def test_no_swipe_sends_a_coin_backwards(name):
    rng, flown = random.Random(name), 0
    for _ in range(40):
        angle, speed = rng.uniform(-0.5, 0.5), rng.choice((60, 150, 400, 1500))
        rest, scale = rng.choice((0, 0.03, 0.1, 0.17)), rng.choice((0.7, 2.3, 5))
        made = swipe(ON_COIN, angle, speed, seconds=0.2, scale=scale, rest=rest, rng=rng)
        gesture = deliver(swipes.TABLES[name](), made, flick=rng.random() < 0.5, rng=rng)
        assert swipes.speed_of(gesture) >= 0, (speed, rest, scale)
        flown += swipes.speed_of(gesture) > 0
    assert flown > 8


@pytest.mark.parametrize("name", ["challenge", "flick game"])
def test_a_pull_counts_once_it_is_still_and_an_unclear_one_only_says_so(name):
    table = swipes.TABLES[name]()
    assert deliver(table, swipe(ON_COIN, math.pi, 250, rest=0.12)) is None
    assert [label.text for label in table.labels(SAY)] == [SAY("swipe.unclear")]
    flick = deliver(table, swipe(ON_COIN, math.pi, 250, rest=0.3))
    assert flick.angle == pytest.approx(0) and 380 < flick.speed < 480


def test_a_finger_that_rolls_as_it_lifts_does_not_turn_a_pull_into_a_swipe():
    table, (x, y) = swipes.TABLES["flick game"](), ON_COIN
    table.press(Touch(ON_COIN, 2, 0, room=10, fingertip=True))
    table.move((x - 30, y), 0.3)
    table.move((x - 32, y), 0.99)
    table.move((x - 34, y), 1.0)
    table.release(1.01)
    assert table.finger.run.flick.angle == pytest.approx(0)


@each_table
@pytest.mark.parametrize(("aside", "offset"), [(0, 0), (-9, 0.687), (9, -0.687)])
def test_a_swipe_through_a_coin_strikes_it_and_off_centre_spins_it(name, aside, offset):
    flick = deliver(swipes.TABLES[name](), swipe((-75, -40 + aside), 0, 500))
    assert (flick.coin, flick.angle) == ("a", pytest.approx(0))
    assert flick.offset == pytest.approx(offset, abs=0.01)


def test_on_the_free_table_a_slow_finger_pushes_and_a_held_one_pulls_back():
    table = swipes.TABLES["free table"]()
    deliver(table, swipe((-60, -40), 0, 100, seconds=0.6, rest=0.3))
    settle(table)
    assert table.finger.shot is None and table.position.coin("a").x > -10
    x, y = table.position.coin("a").centre
    table.press(Touch((x, y), 2, 200))
    table.update(0.7)
    assert [label.text for label in table.labels(SAY)] == [SAY("swipe.held")]
    table.move((x + 30, y), 200.7)
    table.release(201.2)
    settle(table)
    assert table.position.coin("a").x < x - 20


@pytest.mark.parametrize("speed", [350, 900])
def test_the_assisted_hand_docks_at_any_speed_and_a_swipe_at_nothing_flies_on(speed):
    _, table, rest = begin(moves_by="slide")
    deliver(table, made := swipe((-60, 0), math.pi / 2, 400))
    rest()
    (turn,) = table.game.turns
    flown = turn.settled.coin("a").y - made.samples[-1][1][1]
    assert speed_for(flown) == pytest.approx(400, rel=0.02)
    assert perform(table.position, turn.gestures[0]).settled == turn.settled
    deliver(table, swipe((-60, 0), 0, speed, seconds=0.02 + 45 / speed))
    rest()
    assert table.game.turns[-1].verdict.kind == "join" and table.position.coin("b") == PAIR[1]


@pytest.mark.parametrize("real_hand", [False, True])
def test_in_the_flick_game_a_coin_is_rolled_by_the_finger_and_leaves_by_a_swipe(real_hand):
    game, table, rest = begin(FORK, real_hand=real_hand)
    (ring,) = (move.at for move in table.slides_of("a") if move.kind == "roll")
    table.press(Touch((0, 0), 3, 0))
    for step in range(1, 21):
        table.move((ring[0] * step / 20, ring[1] * step / 20), step / 40)
        table.update(1 / 40)
    table.release(0.5)
    rest()
    assert table.game.turns[-1].verdict.kind == "roll"
    game.undo()
    rest()
    deliver(table, swipe((0, 0), 0, speed_for(35)))
    rest()
    assert table.game.turns[-1].verdict.kind == "leave"


def test_a_pull_that_goes_the_way_of_a_roll_aims_once_it_halts():
    _, table, _ = begin(FORK)
    drag(table, (0, 0), (-9, 0), let_go=False)
    assert table.finger.aim is None
    table.update(0.5)
    assert table.finger.aim.flick.angle == pytest.approx(0) and table.finger.run is None


def test_no_click_drop_key_or_list_plays_a_join_in_the_flick_game():
    game, table, rest = begin()
    assert [label.text for label in table.labels(SAY)] == [SAY("swipe.how")]
    drag(table, (-60, 0))
    assert game.view(SAY).card.text == SAY("refusal.must_flick")
    drag(table, (0, 0))
    assert game.view(SAY).card.headline == SAY("refusal.must_flick_title")
    game.play_move(0)
    assert game.view(SAY).card.headline == SAY("swipe.keys_title")
    for key in ("escape", "enter", "enter", "enter"):
        game.press_key(key)
    rest()
    assert table.game.turns == () and table.finger.aim.flick.speed == pytest.approx(200, abs=0.1)
    for key in (*["up"] * 21, "enter"):
        game.press_key(key)
    rest()
    (turn,) = table.game.turns
    assert turn.verdict.legal and turn.gestures[0].speed == pytest.approx(410, abs=0.1)


@pytest.mark.parametrize(
    ("mm", "degrees", "words"),
    [
        (21.45, 0, "14 mm short"),
        (120, 0, "too hard: it moved the 500"),
        (100, 45, "18 mm wide"),  # 60 sin 45°, less both radii
        (100, 24.5, "1 mm wide"),  # it passes by 0.3 mm, which is no bounce
        (900, 90, "too hard: it left the table"),
    ],
)
def test_a_miss_in_a_game_says_what_to_change(mm, degrees, words):
    game, table, _ = begin()
    assert shoot(table, Flick("a", speed_for(mm), math.radians(degrees))) == [words]
    assert words in game.view(SAY).card.text
    for code in LANGUAGES:
        assert "{" not in game.view(Language(code)).card.text


def test_a_leave_that_glances_off_its_neighbour_is_off_line():
    _, table, _ = begin(FORK)
    assert shoot(table, Flick("a", 200, -0.3)) == ["off line: it hit the 10"]


def test_a_bounce_is_measured_to_where_the_other_coin_was_nudged():
    _, table, _ = begin((heads("a", 1, -60, 0), PAIR[1]))
    (words,) = shoot(table, Flick("a", speed_for(70), 0))
    mover, target = table.game.turns[0].settled.coins
    assert target.x > 1
    assert words == f"too hard: it bounced {mover.gap(target):.0f} mm off the 500"


def test_a_look_back_at_a_miss_has_its_ghost():
    _, table, _ = begin()
    shoot(table, Flick("a", speed_for(20), 0))
    frame = still_frame(table.game, 1, ContactMarks())
    (ghost,) = (mark for mark in frame.under if isinstance(mark, GhostMark))
    assert ghost.at == pytest.approx((-40, 0), abs=0.1)


def test_a_miss_leaves_a_ghost_and_marks_the_pull_that_repeats_it():
    game, table, rest = begin()
    flick = Flick("a", speed_for(20), 0.1)
    shoot(table, flick)
    (ghost,) = (mark for mark in game.frame().under if isinstance(mark, GhostMark))
    assert ghost.at == pytest.approx((-60 + 20 * math.cos(0.1), 20 * math.sin(0.1)), abs=0.1)
    game.hand_back()
    rest()
    drag(table, (-57, 1), let_go=False)
    ring = min((m for m in game.frame().over if isinstance(m, RingMark)), key=lambda m: m.radius)
    table.move(ring.at)
    again = table.finger.aim.flick
    assert (again.speed, again.angle) == pytest.approx((flick.speed, flick.angle), rel=1e-3)


@pytest.mark.parametrize(("scale", "kept"), [(2.0, False), (4.0, True)])
def test_the_words_of_a_miss_stay_during_the_next_aim_if_there_is_room(scale, kept):
    game, table, rest = begin((heads("a", 100, -120, 0), PAIR[1]))
    assert shoot(table, Flick("a", speed_for(81.45), 0)) == ["14 mm short"]
    game.hand_back()
    rest()
    table.press(Touch((-120, 0), scale, 0.0))
    table.move((-140, 0))
    speed, *others = (label.text for label in table.labels(SAY))
    assert speed.endswith("mm/s") and others == ["14 mm short"] * kept


@pytest.mark.parametrize(
    ("goal", "mm", "degrees", "words"),
    [
        ({"zone": Zone(40, 0, 40)}, 66, 0, "14 mm short"),
        ({"zone": Zone(40, 0, 40)}, 131, 0, "too hard: 11 mm too far"),
        ({"zone": Zone(40, 0, 40)}, 150, -30, "30 mm wide"),
        ({"zone": Zone(40, 0, 40), "clean": True}, 150, 90, "off line: it hit the 500"),
        ({"zone": Zone(-60, 150, 40), "target": "b"}, 30, 90, "25 mm short"),
    ],
)
def test_a_miss_in_a_challenge_says_what_to_change(goal, mm, degrees, words):
    coins, rules = (PAIR[0], tails("b", 500, -60, 80)), Rules(referee=REFEREES["off"])
    scene = Scene(coins, rules=rules, challenge=Challenge(Objective.ZONE, "a", **goal))
    table = FlickingChallenge(scene, {}, lambda *_: None)
    assert shoot(table, Flick("a", speed_for(mm), math.radians(degrees))) == [words]


def test_an_aim_by_keys_does_not_outlast_its_turn():
    scene, jobs = Scene(PAIR, rules=Rules(moves_by="flick", flip=FlipRule("free"))), HeldJobs()
    game = GamePresenter(Match(scene, [Seat.person()] * 2, first=0), jobs.queues)
    game.play_move(next(i for i, move in enumerate(game.table.game.moves) if move.kind == "join"))
    game.flip("a")
    assert game.table.game.to_move == 1 and game.table.finger.aim is None


@pytest.mark.parametrize("name", shipped_challenges())
def test_a_feeble_flick_falls_short_in_every_challenge(name):
    scene = shipped_challenges()[name]
    first, before = scene.challenge.solution[0], Attempt.of(scene)
    distances = []
    for share in (0.2, 0.4):
        flick = replace(first, speed=share * first.speed)
        trace = perform(before.position, flick)
        after = before.after(flick, trace)
        shortfall = miss_in_challenge(before, after, trace).shortfall
        if after.fault:  # it broke a condition, and the banner says which
            assert shortfall is None
            return
        assert shortfall.kind.startswith("short") and shortfall.mm > 0
        distances.append(shortfall.mm)
    assert distances[1] < distances[0]
