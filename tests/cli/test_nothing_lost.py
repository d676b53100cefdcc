"""No output takes the place of an input, and no record, scene or surface is lost to another."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest

import sandbox
from sandbox.files.surfaces import load_surface, save_surface, user_surfaces
from tests.cli.running import coin, run, run_apart

BOT = """
from sandbox import legal_moves

class First:
    name = "first"

    def choose(self, state, seed):
        from picking import first
        return first(legal_moves(state))
"""
COINS = [coin("a", 10, "heads", 0, 0), coin("b", 100, "tails", 50, 0)]


@pytest.fixture
def inputs(write, monkeypatch):
    """A scene that names a surface, and a bot that imports a module."""
    monkeypatch.setattr(sys, "path", list(sys.path))  # a plug-in adds its folder
    write("desk.json", friction=0.31)
    write("scene.json", table={"surface": "desk"}, coins=COINS)
    Path("bot.py").write_text(BOT)
    Path("picking.py").write_text("def first(moves):\n    return next(iter(moves))\n")


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def spelled(name, how):
    if how == "link":
        Path("other").symlink_to(name)
    elif how == "hard link":
        Path("other").hardlink_to(name)
    return {"plain": name, "whole": Path(name).absolute(), "detour": f"new/../{name}"}.get(
        how, "other"
    )


@pytest.mark.parametrize("how", ["plain", "whole", "detour", "link", "hard link"])
@pytest.mark.parametrize("name", ["scene.json", "desk.json", "bot.py", "picking.py"])
@pytest.mark.parametrize(
    "command", [("simulate", "--trace"), ("match", "--record"), ("play", "--record")]
)
def test_no_output_replaces_an_input(inputs, command, name, how):
    output, before = spelled(name, how), contents()
    refusal = run(command[0], "scene", "--plugin", "bot.py", command[1], output).refusal
    assert f"{name} would be overwritten" in refusal
    assert contents() == before


def test_nor_does_a_later_game_of_several(write):
    write("game-3.json", coins=COINS)
    assert "game-3.json" in run("match", "game-3", "--games", 3, "--record", "game.json").refusal
    assert list(contents()) == ["game-3.json"]


def test_a_saved_surface_that_is_used_by_its_name_is_an_input(write):
    path = save_surface(sandbox.Surface("desk", 0.1))
    assert "the input" in run("simulate", "--surface", "desk", "--record", path).refusal


def test_a_different_record_is_kept_once_and_the_same_one_is_not(inputs):
    def record(seed):
        return run("match", "scene", "--seed", seed, "--record", "game.json").err

    assert record(1) == record(1) == ""
    first = Path("game.json").read_bytes()
    for _ in range(2):
        assert "kept as game-2.json" in record(2)
        assert "kept as game-3.json" in record(1)
    assert Path("game-2.json").read_bytes() == first and not Path("game-4.json").exists()


@pytest.mark.parametrize("name", ["mine.toml", "mine"])
def test_a_trace_replaces_a_trace_but_keeps_a_scene(inputs, name):
    Path(name).write_text(text := "scatter.count = 4\n")
    assert "kept as mine-2" in run("simulate", "scene", "--trace", name).err
    assert Path(name).with_stem("mine-2").read_text() == text
    for scene in ("scene", "join"):
        assert run("simulate", scene, "--trace", "trace.csv").err == ""


def test_a_record_that_is_added_to_a_log_keeps_nothing(inputs):
    Path("log").write_text("earlier\n")
    with Path("log").open("ab") as log:
        result = run_apart("simulate", "scene", "--record", "/dev/stdout", "--json", stdout=log)
    assert (result.status, result.err) == (0, "")
    assert Path("log").read_text().startswith("earlier\n{")


def test_the_library_keeps_a_scene_and_says_so(tmp_path, caplog):
    for name in ("join", "roll"):
        sandbox.save_scene(sandbox.load_scene(name), tmp_path / "mine.toml")
    assert sandbox.load_scene(tmp_path / "mine-2.toml") == sandbox.load_scene("join")
    assert sandbox.load_scene(tmp_path / "mine.toml") == sandbox.load_scene("roll")
    assert "mine-2.toml" in caplog.text


def test_a_game_that_is_saved_after_each_turn_stays_one_file(tmp_path):
    (folder := tmp_path / "games").mkdir()
    whole = sandbox.play_match(sandbox.load_scene(), ["random", "random"])

    def save(turns):
        record = replace(whole, turns=whole.turns[:turns], over=False, winner=None)
        sandbox.save_record(record, folder / "game.json")
        return sorted(path.name for path in folder.iterdir())

    assert save(0) == save(1) == save(3) == ["game.json"]
    assert save(2) == ["game-2.json", "game.json"]  # which would have lost a turn


def test_a_saved_surface_that_is_replaced_stays_in_the_list():
    for friction in (0.11, 0.12, 0.13):
        save_surface(sandbox.Surface("desk", friction))
    frictions = {name: surface.friction for name, surface in user_surfaces().items()}
    assert frictions == {"desk": 0.13, "desk (2)": 0.11, "desk (3)": 0.12}


def test_calibrate_may_bring_the_surface_that_it_starts_from_up_to_date(write):
    write("desk.json", friction=0.2, restitution=0.5)
    result = run("calibrate", "--tilt", 17, "--like", "desk.json", "--save", "desk.json")
    assert "kept as desk-2.json" in result.err
    assert load_surface("desk.json").restitution == load_surface("desk-2.json").restitution == 0.5
