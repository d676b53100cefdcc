"""The samples here are frozen: every later release must open them with these values."""

import shutil
from pathlib import Path

from sandbox import HouseRule, Obstacle, Outcome, Table, load_record, load_scene
from sandbox.bots.matches import resume_match
from sandbox.files.saves import left_table_path, load_left_table
from sandbox.files.settings import load_settings
from sandbox.model.challenge import Challenge, Zone
from sandbox.model.options import FlipRule, Rules
from sandbox.model.record import Forfeit
from support.coins import heads, tails

HERE = Path(__file__).parent
TABLE = Table(edge="rim", obstacles=[Obstacle("cup", 120, 60, 70, 0.7)])


class AnythingGoes(HouseRule):
    name = "anything-goes"

    def allows(self, state, move):
        return True


RULE = AnythingGoes()


def test_a_scene_with_a_house_rule():
    assert load_scene(HERE / "scene-2-house.toml", plugins=[RULE]).rules == Rules(house=[RULE])


def test_a_record_with_every_newer_option_at_once():
    record = load_record(HERE / "record-2-everything.json", plugins=[RULE])
    flip = FlipRule("mover", toss=True)
    assert record.scene.rules == Rules(
        3, leave="cluster", flip=flip, win="misere", idle_limit=4, house=[RULE]
    )
    assert (record.scene.table, record.players) == (TABLE, ("Zoé", "master", "Ann"))
    assert (record.turns[0].tossed, record.turns[0].standing.flips) == (True, (1, 0, 0))
    assert record.forfeits == (Forfeit(2, "time", 2), Forfeit(0, "resignation", 2))
    match = resume_match(record)
    assert (match.outcome, match.clock.left(0)) == (Outcome(1, "resignation"), 57.5)


def test_settings_with_the_newer_rules_and_tables():
    settings = load_settings(HERE / "settings-2-rules.json")
    setup, scene = settings.setup, settings.setup.scene()
    assert (settings.level, setup.players) == ("master", ("human", "master"))
    assert (setup.house, scene.scatter_heads) == (("anything-goes",), 3)
    assert scene.rules == Rules(leave="cluster", win="misere", idle_limit=4)
    assert (scene.table.has_rim, bool(scene.table.obstacles)) == (True, True)


def test_the_sandbox_as_it_was_left():
    left_table_path().parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / "sandbox-2.toml", left_table_path())
    scene = load_left_table()
    assert scene.coins == (heads("a", 10, -40, 0), tails("b", 100, 30, 0))
    assert (scene.table, scene.rules.refereed) == (TABLE, False)
    assert scene.challenge == Challenge("zone", "a", zone=Zone(60, -40, 50))
