import csv
import math
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import Image

from tests.cli.running import coin, run

G = 9806.65
FREE = {"referee": "off"}
THREE = [
    coin("a", 10, "heads", -40, 0),
    coin("b", 10, "tails", 30, 0),
    coin("c", 10, "heads", 0, 90),
]
DOCK = {"type": "drag", "coin": "a", "path": [[6.4, 0]]}


@pytest.fixture
def simulate(write):
    def with_scene(gestures, *flags, coins=THREE, **scene):
        files = write("s.json", coins=coins, **scene), write("g.json", gestures=gestures)
        return run("simulate", files[0], "--gestures", files[1], "--json", *flags)

    return with_scene


def test_a_legal_move(simulate):
    result = simulate([DOCK]).json
    (turn,) = result["turns"]
    settled = turn.pop("settled")
    assert turn == {
        "player": 0,
        "coin": "a",
        "legal": True,
        "kind": "join",
        "touches": ["b"],
        "foul": None,
        "flip": False,
    }
    assert settled[0] == {"id": "a", "x": pytest.approx(6.4, abs=0.1), "y": pytest.approx(0)}
    assert [each["id"] for each in settled] == ["a", "b", "c"]
    assert result["coins"][1] == {**THREE[1], "turned": 0, "on_table": True}
    assert (result["to_move"], result["over"], result["winner"]) == (1, False, None)
    assert result["seconds"] > 46 / 150


def test_a_foul_is_a_result_and_the_coins_go_back(simulate):
    result = simulate([{"type": "drag", "coin": "a", "path": [[-40, -50]]}]).json
    (turn,) = result["turns"]
    assert (turn["legal"], turn["kind"], turn["foul"]) == (False, None, "no-contact")
    assert turn["settled"][0]["y"] == pytest.approx(-50, abs=0.2)
    assert (result["coins"][0]["y"], result["to_move"]) == (0, 0)


def test_a_free_flick_slides_as_far_and_as_long_as_friction_says(simulate):
    flick = {"type": "flick", "coin": "a", "speed": 600, "angle": 270}
    result = simulate([flick], rules=FREE, table={"friction": 0.2}).json
    assert [result["turns"][0][key] for key in ("legal", "kind", "foul")] == [None] * 3
    assert result["coins"][0]["y"] == pytest.approx(-(600**2) / (2 * 0.2 * G), rel=0.005)
    assert result["seconds"] == pytest.approx(600 / (0.2 * G), abs=0.005)


def test_free_play_still_says_what_the_mover_touches(simulate):
    assert simulate([DOCK], rules=FREE).json["turns"][0]["touches"] == ["b"]


def test_turned_counts_from_the_scenes_start_and_is_not_wrapped(simulate):
    spinning = [coin("a", 10, "heads", 0, 0, angle=90, spin=-100)]
    (final,) = simulate([], coins=spinning, rules=FREE).json["coins"]
    braking = 0.25 * G * 2 / 11.75  # a disc of radius 11.75 mm on its rim
    assert final["turned"] == pytest.approx(-(100**2) / (2 * braking), rel=0.005)
    assert final["turned"] < -math.tau


def test_a_refereed_scenes_coins_come_to_rest_first(simulate):
    result = simulate([], coins=[{**THREE[0], "vy": 400}, *THREE[1:]]).json
    assert result["turns"] == []
    assert result["coins"][0]["y"] == pytest.approx(400**2 / (2 * 0.25 * G), rel=0.005)


def test_a_mover_flip_and_its_slide_are_one_turn(simulate):
    flip = {"type": "flip", "coin": "a"}
    scene = {"coins": [{**THREE[0], "face": "tails"}, *THREE[1:]], "rules": {"flip": "mover"}}
    result = simulate([flip, DOCK], **scene).json
    assert [(turn["kind"], turn["flip"]) for turn in result["turns"]] == [("join", True)]
    assert result["coins"][0]["face"] == "heads"
    assert "never slid" in simulate([flip], **scene).err


def test_gestures_after_the_end_are_reported_and_not_played(simulate):
    result = simulate([DOCK, DOCK, DOCK], coins=THREE[:2])
    assert (len(result.json["turns"]), result.json["winner"]) == (1, 0)
    assert "2 gestures went unplayed" in result.err


def test_bad_gestures_are_named(simulate):
    unknown = simulate([DOCK, {**DOCK, "coin": "z"}]).refusal
    assert 'g.json: gesture 2: there is no coin "z"' in unknown
    off = {"type": "flick", "coin": "a", "speed": 3000, "angle": 180}
    assert "g.json: gesture 2" in simulate([off, off], rules=FREE).refusal


def test_a_table_with_no_friction_is_refused(simulate):
    spinning = [coin("a", 10, "heads", 0, 0, spin=5)]
    assert "friction" in simulate([], coins=spinning, rules=FREE, table={"friction": 0}).refusal


def test_the_trace_follows_the_closed_form_and_keeps_ids_text(simulate):
    coins = [coin("=表", 10, "heads", -100, 0, vx=700), coin("still", 1, "tails", 0, 80)]
    off = {"type": "flick", "coin": "=表", "speed": 2000, "angle": 0}
    assert simulate([off], "--trace", "t.csv", coins=coins, rules=FREE).status == 0
    rows = list(csv.DictReader(Path("t.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert {row["coin"] for row in rows} == {"'=表", "still"}
    assert sum(row["coin"] == "still" for row in rows) == 4
    mover = [row for row in rows if row["coin"] != "still"]
    assert all(float(a["time (s)"]) < float(b["time (s)"]) for a, b in pairwise(mover))
    assert 190 < float(mover[-1]["x (mm)"]) <= 200
    sliding = [row for row in mover if row["turn"] == "0" and float(row["speed (mm/s)"])]
    assert len(sliding) > 100
    for row in sliding:
        time, braking = float(row["time (s)"]), 0.25 * G
        assert float(row["speed (mm/s)"]) == pytest.approx(700 - braking * time, abs=3.5)
        assert float(row["x (mm)"]) == pytest.approx(
            -100 + 700 * time - braking * time**2 / 2, abs=0.1
        )


@pytest.mark.parametrize("offset", [0, 0.6])
def test_calibrate_gives_back_the_friction_of_a_trace(simulate, offset):
    flick = {"type": "flick", "coin": "a", "speed": 700, "angle": 250, "offset": offset}
    simulate([flick, DOCK], "--trace", "t.csv", rules=FREE, table={"friction": 0.31})
    assert run("calibrate", "t.csv", "--json").json["friction"] == pytest.approx(0.31, rel=0.01)


def test_the_trace_tells_calibrate_enough_about_a_spinning_washer(simulate):
    washer = coin("a", 7, "heads", -100, 0, diameter=30, mass=5, hole=20, vx=700, spin=60)
    simulate([], "--trace", "t.csv", coins=[washer], rules=FREE, table={"contact": "disc"})
    assert run("calibrate", "t.csv", "--json").json["friction"] == pytest.approx(0.25, rel=0.01)


def test_the_plot_draws_a_line_only_for_a_coin_that_moved(simulate):
    def blue_pixels(gestures):
        coins = [coin("$\\x$ ᚠ", 10, "heads", 0, 0)]
        assert simulate(gestures, "--plot", "p.png", coins=coins, rules=FREE).err == ""
        with Image.open("p.png") as plot:
            counts = {colour: n for n, colour in plot.convert("RGB").getcolors(10**6)}
        return counts.get((0x00, 0x72, 0xB2), 0)

    assert blue_pixels([{"type": "flick", "coin": "$\\x$ ᚠ", "speed": 500}]) > 500
    assert blue_pixels([]) == 0


def test_a_trace_past_its_limit_is_refused(simulate, monkeypatch):
    monkeypatch.setattr("sandbox.model.limits.MAX_COIN_FRAMES", 100)
    assert "gesture 1: the trace is too long" in simulate([DOCK], "--trace", "t.csv").refusal


def test_an_output_never_replaces_an_input(simulate):
    assert "would be overwritten" in simulate([DOCK], "--record", "g.json").refusal
    assert "gestures" in Path("g.json").read_text()


def test_the_demonstrations_show_what_they_say():
    def travel(scene):
        return {each["id"]: each["x"] for each in run("simulate", scene, "--json").json["coins"]}

    row, spin = travel("row"), travel("spin")
    assert row["d"] > 60 and row["c"] == pytest.approx(7, abs=1)
    assert spin["plain"] < spin["spinning"] < spin["whirling"] < 200
    assert all(each["on_table"] for each in run("simulate", "impact", "--json").json["coins"])


@pytest.mark.parametrize("command", ["simulate", "match"])
def test_an_output_never_replaces_a_scene_given_by_its_bare_name(write, command):
    before = Path(write("mine.json", coins=THREE)).read_bytes()
    assert "would be overwritten" in run(command, "mine", "--record", "mine.json").refusal
    assert Path("mine.json").read_bytes() == before


def test_an_output_never_replaces_an_input_under_its_other_name(write):
    """A second link stands in for another letter case on Windows or macOS."""
    Path("other.json").hardlink_to(write("s.json", coins=THREE))
    assert "would be overwritten" in run("simulate", "s.json", "--record", "other.json").refusal


@pytest.mark.parametrize("decimals", [2, 15])
def test_the_top_speed_is_within_the_limit_in_every_direction(simulate, decimals):
    def launched(speed, degrees):
        vx, vy = (speed * part(math.radians(degrees)) for part in (math.cos, math.sin))
        coins = [coin("a", 10, "heads", 0, 0, vx=round(vx, decimals), vy=round(vy, decimals))]
        return simulate([], coins=coins, rules=FREE)

    assert {launched(10_000, degrees).status for degrees in range(0, 90, 5)} == {0}
    assert "speed must be" in launched(10_000.1, 15).refusal


def test_only_a_careless_push_drives_its_coin_into_the_next(simulate):
    def verdict(**hand):
        push = {"type": "push", "path": [[-70, 0], [6.5 - 11.75 - 6 + 3, 0]], **hand}
        turn = simulate([push]).json["turns"][0]
        return turn["kind"], turn["foul"]

    assert verdict() == verdict(careful=True) == ("join", None)
    assert verdict(careful=False) == (None, "disturbed")


def test_a_trace_too_large_to_read_back_is_thinned(simulate, monkeypatch):
    monkeypatch.setattr("sandbox.model.limits.MAX_FILE_BYTES", 20_000)
    coins = [coin(str(n), 10, "heads", -150, 40 * n, vx=800 + 100 * n) for n in range(3)]
    result = simulate([], "--trace", "t.csv", coins=coins, rules=FREE)
    assert "keeps one frame in 4" in result.err
    assert 10_000 < Path("t.csv").stat().st_size <= 20_000
    last = {row["coin"]: row for row in csv.DictReader(Path("t.csv").read_text().splitlines())}
    for each in result.json["coins"]:
        assert float(last[each["id"]]["x (mm)"]) == pytest.approx(each["x"], abs=1e-5)
    assert run("calibrate", "t.csv", "--json").json["friction"] == pytest.approx(0.25, rel=0.01)


def test_calibrate_reads_the_trace_of_a_coin_that_flies_off_ice(simulate):
    coins = [coin("a", 10, "heads", 0, 0, vx=10_000)]
    simulate([], "--trace", "t.csv", coins=coins, rules=FREE, table={"friction": 0.04})
    assert run("calibrate", "t.csv", "--json").json["friction"] == pytest.approx(0.04, rel=0.01)
