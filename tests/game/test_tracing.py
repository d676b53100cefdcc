import math
from dataclasses import replace

import pytest

from sandbox.art import sound
from sandbox.art.poses import turn_poses
from sandbox.game.game import Game
from sandbox.game.tracing import motion_of
from sandbox.model.gesture import Flick
from sandbox.model.options import REFEREES, Rules
from sandbox.model.scene import Scene
from sandbox.model.table import Obstacle, Table
from sandbox.presenters.animation import advance, playback
from sandbox.presenters.sounds import SoundCues
from support.coins import heads, tails


@pytest.fixture
def carom():
    """The 'a' strikes 'b' head on, and 'b' glances off 'c', so its way has a corner."""
    game = Game(Scene((heads("a", 10, -100, 0), tails("b", 10, -60, 0), heads("c", 10, 0, 15))))
    return game.position, game.play(Flick("a", 900, 0))


def test_a_struck_coin_goes_straight_until_it_meets_another(carom):
    before, turn = carom
    motion = motion_of(before, turn)
    frames = [turn_poses(before, turn, turn.seconds * at / 200, motion) for at in range(200)]
    corner = -math.sqrt(23.5**2 - 15**2)
    on_the_way = [b for _, b, _ in frames if -55 < b.x < corner - 1]
    assert on_the_way
    assert all(abs(b.y) < 0.01 for b in on_the_way)
    assert all(abs(c.x) < 0.01 for _, b, c in frames if b.x < corner - 1)
    assert frames[-1][1].y == pytest.approx(turn.settled.coin("b").y, abs=0.1)
    assert turn.settled.coin("b").y < -5


def test_a_record_that_this_physics_does_not_repeat_has_no_motion(carom):
    before, turn = carom
    assert motion_of(before, replace(turn, gestures=(Flick("a", 880, 0),))) is None
    assert motion_of(before, replace(turn, gestures=(Flick("gone", 900, 0),))) is None


def test_a_replayed_turn_sounds_the_cup_and_then_the_rim_as_it_meets_them():
    table = Table(240, 200, edge="rim", obstacles=(Obstacle.usual("cup", 0, 0),))
    game = Game(Scene((heads("a", 10, -80, 0),), table, Rules(referee=REFEREES["off"])))
    before, turn = game.position, game.play(Flick("a", 1200, 0))
    shown, sounds = playback(before, turn, turn.gestures, lambda: None), SoundCues()
    heard, places = [], {}
    while shown.age < shown.duration:
        advance(shown, 1 / 480, sounds)
        heard += [(cue.make, *cue.arguments) for cue in sounds.take().cues]
        places.setdefault(len(heard), shown.poses[0].x)
    assert heard[:2] == [(sound.strike, "cup"), (sound.strike, "rim")]
    assert [places[1], places[2]] == pytest.approx([-35 - 11.75, -120 + 11.75], abs=2.5)
