import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.files.records import load_record, save_record
from sandbox.model import limits
from sandbox.model.errors import InputError, StorageError
from sandbox.model.gesture import Flip, Stroke
from sandbox.model.move import Foul, Kind, Verdict
from sandbox.model.options import REFEREES, OnFoul
from sandbox.model.position import Position
from sandbox.model.record import Record, Turn
from sandbox.model.table import Table
from support.coins import heads, scattered
from tests.files.strategies import gestures, laid, names, scenes, surfaces

SAMPLE = Path(__file__).parents[1] / "formats" / "record-1.json"


@st.composite
def changed(draw, position):
    moved = draw(st.lists(st.sampled_from(position.coins), max_size=2))
    surface = draw(st.just(position.table.surface) | surfaces)
    return position.with_coins(*(draw(laid(coin)) for coin in moved)).with_surface(surface)


@st.composite
def records(draw):
    scene = draw(scenes(scattered=False))
    scene = replace(scene, rules=replace(scene.rules, on_foul=OnFoul.PASS))
    seats = st.integers(0, scene.rules.players - 1)
    others = st.just((scene.coins[-1].id,))
    position = opening = draw(changed(scene.position()))
    turns = []
    for _ in range(draw(st.integers(0, 3))):
        position = draw(changed(position))
        verdict = Verdict(position, "a", flip=draw(st.booleans()))
        if scene.rules.refereed:
            verdict = draw(
                st.just(Verdict(position))
                | st.builds(replace, st.just(verdict), kind=st.sampled_from(Kind), touches=others)
                | st.builds(replace, st.just(verdict), foul=st.sampled_from(Foul), blamed=others)
            )
        played = tuple(draw(st.lists(gestures("a"), min_size=1, max_size=2)))
        settled, seconds = draw(changed(position)), draw(st.floats(0, 120))
        turns.append(Turn(draw(seats), played, verdict, settled, seconds, ((seconds, 1.5, -2),)))
    winner = draw(st.none() | seats)
    return Record(
        scene,
        opening,
        tuple(draw(names) for _ in range(scene.rules.players)),
        draw(st.integers(-(2**62), 2**62)),
        draw(seats),
        draw(st.floats(0, 120)),
        tuple(turns),
        draw(seats),
        winner is not None,
        winner,
    )


@given(records())
def test_a_record_is_lossless(tmp_path, record):
    save_record(record, tmp_path / "partie 1.json")
    assert load_record(tmp_path / "partie 1.json") == record


def test_each_save_of_a_game_that_changes_is_right(tmp_path):
    record = load_record(SAMPLE)
    foul, join = record.turns
    moved = record.opening.with_coins(heads("b", 100, np.float64(50), 50))
    for each in (
        record,
        replace(record, turns=(foul,)),
        replace(record, turns=(join,)),
        replace(record, turns=(join,), opening=moved),
    ):
        save_record(each, tmp_path / "game.json")
        assert load_record(tmp_path / "game.json") == each


def test_coins_may_come_and_go_in_free_play(tmp_path):
    scene = scattered(3, referee=REFEREES["off"])
    opening = scene.position()
    after = Position(opening.table, (heads("new", 25, 150, 0, "usd"), *opening.coins[:0:-1]))
    turn = Turn(0, (Flip("new"),), Verdict(after, "new"), opening)
    record = Record(scene.showing(opening), opening, ("human", "human"), turns=(turn,))
    save_record(record, tmp_path / "game.json")
    assert load_record(tmp_path / "game.json") == record


def long_game(turns):
    """The most coins that a game may have, and a stroke of two seconds in every turn."""
    scene = scattered(limits.MAX_REFEREED_COINS, table=Table(2000, 2000))
    position = opening = scene.position()
    stroke = Stroke("1", tuple((8 * n, round(n / 7, 3), round(-n / 9, 3)) for n in range(120)), 960)
    played = []
    for number in range(turns):
        coin = position.coins[number % len(position.coins)]
        position = position.with_coins(replace(coin, x=coin.x + 0.01, angle=number / 7))
        played.append(Turn(0, (stroke,), Verdict(position, coin.id), position))
    return Record(scene.showing(opening), opening, ("human", "human"), turns=tuple(played))


def test_a_turn_costs_the_same_however_many_coins_lie_still(tmp_path):
    save_record(long_game(600), tmp_path / "game.json")
    assert (tmp_path / "game.json").stat().st_size < limits.MAX_FILE_BYTES / 5


def test_past_the_size_limit_old_turns_lose_detail_but_no_position(tmp_path, monkeypatch, caplog):
    record = long_game(20)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 40_000)
    save_record(record, tmp_path / "game.json")
    opened = load_record(tmp_path / "game.json")
    assert opened.positions == record.positions
    assert len(opened.turns[0].gestures[0].samples) == 2
    assert opened.turns[-1] == record.turns[-1]
    assert "size limit" in caplog.text


def test_a_game_too_long_to_open_is_neither_saved_nor_opened(tmp_path, monkeypatch):
    record = load_record(SAMPLE)
    monkeypatch.setattr(limits, "MAX_COIN_TURNS", 3)
    with pytest.raises(StorageError, match="turns times"):
        save_record(record, tmp_path / "game.json")
    with pytest.raises(InputError, match="too long"):
        load_record(SAMPLE)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (("format",), 99, "newer"),
        (("winner",), 2, "winner must be from 0 to 1"),
        (("over",), False, "not over"),
        (("players",), ["a", "b", "c"], "for 2 players, but 3"),
        (("scene", "rules", "on_foul"), "lose", "turn 2: the game was over"),
        (("turns", 0, "player"), -1, "turn 1: player must be"),
        (("turns", 0, "blamed"), ["z"], 'turn 1: there is no coin "z"'),
        (("turns", 0, "kind"), "join", "not both"),
        (("turns", 0, "gestures"), [], "gestures cannot be empty"),
        (("turns", 0, "gestures", 0, "coin"), "z", 'gesture 1: there is no coin "z"'),
        (("turns", 0, "trail", 0, 0), 9, "must rise"),
        (("turns", 1, "after", "coins", 0, "x"), 30, 'turn 2: after: coins "a" and "b" overlap'),
        (("turns", 1, "after", "coins", 0, "x"), 900, "off the table"),
        (("turns", 1, "after", "coins", 0, "mass"), 0, "mass must be"),
        (("turns", 1, "after", "coins", 0, "currency"), "gold", "currency"),
        (("turns", 1, "after", "ids"), ["a"], "cannot come or go"),
    ],
)
def test_damage_is_found_on_opening(tmp_path, place, value, message):
    inner = data = json.loads(SAMPLE.read_text(encoding="utf-8"))
    for key in place[:-1]:
        inner = inner[key]
    inner[place[-1]] = value
    (tmp_path / "game.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match=rf"game\.json: .*{message}"):
        load_record(tmp_path / "game.json")


def test_a_scene_is_not_taken_for_a_record():
    with pytest.raises(InputError, match="not a game record"):
        load_record(SAMPLE.with_name("scene-1.toml"))
