"""`--plugin` on each command, the shipped examples, and the lab's workers."""

import csv
import json
from pathlib import Path

import pytest

from sandbox import HouseRule, legal_moves, load_record, run_experiment
from sandbox.files.plugins import load_plugins
from sandbox.lab.journal import read_journal
from tests.cli.running import ROOT, coin, run
from tests.lab.test_cluster import dask  # noqa: F401

RULE, BOT = ROOT / "examples" / "flip_landing.py", ROOT / "examples" / "miser.py"
HOUSE = {"house": ["flip-landing"]}
PAIR = [coin("a", 10, "heads", -40, 0), coin("b", 100, "tails", 40, 0)]
SMALL = {"games": 4, "scatter": {"count": 4}, "analysis": 0, "skill": False}


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sandbox.lab.report.report_html", lambda *run: "")

    def write_file(name, content):
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return name

    return write_file


@pytest.mark.parametrize("example", [RULE, BOT])
def test_each_example_is_short(example):
    assert len(example.read_text("utf-8").splitlines()) < 25


def test_the_example_rule_flips_the_coin_that_is_landed_on(write):
    scene = write("s.json", {"coins": PAIR, "rules": HOUSE})
    script = write("g.json", {"gestures": [{"type": "drag", "coin": "a", "path": [[16.9, 0]]}]})
    played = run("simulate", scene, "--gestures", script, "--plugin", RULE, "--json").json
    assert [each["face"] for each in played["coins"]] == ["heads", "heads"]
    assert len(run("moves", scene, "--json", "--plugin", RULE).json["moves"]) == 2


def test_a_bots_name_stands_for_a_level_and_the_record_replays_with_no_plugin(write):
    scene = write("s.json", {"scatter": {"count": 6}, "rules": HOUSE})
    flags = "--players", "Miser,easy", "--plugin", RULE, "--plugin", BOT, "--record", "r.json"
    played = run("match", scene, *flags, "--json").json
    assert (played["players"], played["over"]) == (["miser", "easy"], True)
    assert run("replay", "r.json", "--json").json == played
    assert run("replay", "r.json", "--gif", "r.gif").status == 0
    assert run("render", scene, "--out", "s.png").status == 0
    assert load_record("r.json").bots == (0,)
    assert "flip-landing" in run("play", "r.json").refusal


@pytest.mark.parametrize("command", ["moves", "match", "simulate", "play", "lab"])
def test_a_file_that_needs_a_missing_rule_says_which_and_no_name_runs_code(write, command):
    write("rule.py", "open('ran', 'w')")
    file = write("s.json", {"scatter": {}, "rules": {"house": ["rule.py", "rule"]}})
    assert 'needs the house rule "rule.py" and "rule"' in run(command, file).refusal
    assert not Path("ran").exists()


BOT_HEAD = "class B:\n    name = 'b'\n    def choose(self, state, seed):\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ndef f(:\n", "p.py, line 2: this is not valid Python"),
        ("\n\nimport nowhere\n", "p.py, line 3: loading the plug-in raised ModuleNotFoundError"),
        ("raise SystemExit(0)", "p.py, line 1: loading the plug-in raised SystemExit"),
        ("class B:\n    name = 'b'\n", "p.py has no plug-in"),
        (BOT_HEAD.replace("'b'", "'easy'") + "        pass", 'line 1: the name "easy" is taken'),
        (BOT_HEAD.replace("'b'", "3") + "        pass", "line 1: B needs a name"),
        (BOT_HEAD + "        pass\n    def __init__(self, x): pass", "line 1: making B() raised"),
        (BOT_HEAD + "        pass\nclass C(B):\n    name = 'b'", 'two plug-ins have the name "b"'),
        (BOT_HEAD + "        x = 1\n        [][x]", 'p.py, line 5: the bot "b" raised IndexError'),
        (BOT_HEAD + "        return 3", 'p.py, line 3: the bot "b": choose() returned 3'),
        (
            "from sandbox import Move\n" + BOT_HEAD + "        return Move('1', 'flip')",
            'p.py, line 4: the bot "b": choose() returned a move that cannot be played',
        ),
    ],
)
def test_a_faulty_plugin_is_named_with_its_line(write, source, message):
    assert message in run("match", "--plugin", write("p.py", source), "--players", "b,b").refusal


def test_a_plugin_is_read_as_people_save_it(write):
    Path("p.py").write_bytes(BOT.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    scene = write("s.json", {"coins": PAIR})
    assert run("match", scene, "--plugin", "p.py", "--players", "miser,miser").status == 0
    assert "nowhere.py" in run("match", "--plugin", "nowhere.py").refusal


ONE_MOVE = """
import functools, sandbox

@functools.cache
def winner(seat):
    return sandbox.Outcome(seat)

class OneMove(sandbox.HouseRule):
    name = "one move"

    def outcome(self, state):
        assert not (FAILS and state.last_movers == (1,))
        return winner(state.last_movers[0]) if state.last_movers else None
"""


def lengths(folder):
    with (Path(folder) / "games.csv").open(encoding="utf-8-sig") as file:
        return [int(row["length"]) for row in csv.DictReader(file)]


def test_the_lab_keeps_its_games_when_a_rule_fails_and_never_adds_those_of_the_mended_one(write):
    write("e.json", SMALL | {"players": "miser", "rules": {"house": "one move"}})
    flags = "lab", "e.json", "--out", "out", "--workers", 1, "--plugin", "p.py", "--plugin", BOT
    write("p.py", ONE_MOVE + "FAILS = True")
    assert 'p.py, line 12: the house rule "one move" raised AssertionError' in run(*flags).refusal
    assert len(list(read_journal(Path("out/games.log")))) == 1
    write("p.py", ONE_MOVE + "FAILS = False")
    refusal = run(*flags).refusal
    assert 'change to the text of the house rule "one move"' in refusal and "new folder" in refusal
    for games in (3, 5):
        assert run(*flags, "--out", "new", "--games", games).status == 0
    assert lengths("new") == [1] * 5
    command = json.loads(Path("new/summary.json").read_bytes())["command"]
    assert "--plugin p.py --plugin" in command and "miser.py" in command


def test_the_lab_says_that_a_rule_which_no_variant_names_is_off(write):
    experiment = write("e.json", SMALL | {"players": "random", "games": 1})
    assert "loaded but off" in run("lab", experiment, "--workers", 1, "--plugin", RULE).err


def test_the_library_takes_objects_that_no_worker_could_import(write):
    class TwoMoves(HouseRule):
        name = "two moves"

        def allows(self, state, move):
            return len(state.last_movers) < 2

    class First:
        name = "first"

        def choose(self, state, seed):
            return legal_moves(state)[0]

    keys = SMALL | {"players": [First(), 5], "rules": {"house": [TwoMoves()]}}
    run_experiment(keys, "out", workers=1)
    assert lengths("out") == [2] * 4


def test_a_dask_worker_is_sent_the_plugin_and_needs_no_file(write, dask):  # noqa: F811
    write("e.json", SMALL | {"players": "miser", "rules": {"house": "one move"}})
    plugins = [*load_plugins(Path(write("p.py", ONE_MOVE + "FAILS = False"))), *load_plugins(BOT)]
    Path("p.py").unlink()
    dask.start_worker()
    run_experiment("e.json", "out", scheduler=dask.address, plugins=plugins)
    assert lengths("out") == [1] * 4
