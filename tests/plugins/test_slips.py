"""A plug-in that would be silently ignored is refused, or said to be off."""

import json
from pathlib import Path

import pytest

from sandbox import HouseRule, InputError, load_scene
from tests.cli.running import ROOT, coin, run

RULE = ROOT / "examples" / "flip_landing.py"
HEAD = "from sandbox import HouseRule\nclass Mine(HouseRule):\n    name = 'mine'\n"
BOT = "class Mine:\n    name = 'mine'\n"


@pytest.fixture(autouse=True)
def scenes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    coins = [coin("a", 10, "heads", -40, 0), coin("b", 100, "tails", 40, 0)]
    for name, house in (("off", []), ("on", ["flip-landing"])):
        Path(f"{name}.json").write_text(json.dumps({"coins": coins, "rules": {"house": house}}))


def method(name, body="return True"):
    return f"    def {name}(self, state, move=None):\n        {body}\n"


def loaded(source):
    Path("mine.py").write_text(source)
    return run("moves", "off", "--plugin", "mine.py")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (HEAD, "mine.py, line 2: the house rule Mine would change nothing"),
        (HEAD + method("twist"), "would change nothing"),
        (HEAD + method("after_move"), "after_move(), which would never be called. Rename it after"),
        (HEAD + method("allows") + method("onAfter"), "Rename it after"),
        (HEAD + method("allows") + method("outcomes"), "Rename it outcome"),
        (HEAD + method("after") + method("is_allowed"), "Rename it allows"),
        (HEAD + method("after") + method("alows"), "Rename it allows"),
        (HEAD.replace("name", "nom") + method("allows"), "Mine needs a name"),
        (BOT + method("allows"), "must be a subclass of sandbox.HouseRule"),
        (BOT + method("choose_move"), "Rename it choose"),
        (BOT + method("choose") + method("hand_back"), "Rename it hands_back"),
    ],
)
def test_a_plugin_whose_method_would_never_be_called_is_refused(source, words):
    assert words in loaded(source).refusal


@pytest.mark.parametrize(
    "source",
    [
        HEAD + method("allows", "return self.after_move(state)") + method("after_move"),
        HEAD + method("allows") + method("_after_move") + method("score"),
        HEAD + method("allows") + method("allowed_coins"),
        HEAD + "    def __init__(self):\n        self.allows = lambda state, move: True\n",
        HEAD.replace("    name = 'mine'\n", method("allows")) + "class B(Mine):\n    name = 'b'\n",
    ],
)
def test_helpers_and_base_classes_are_no_slips(source):
    assert loaded(source).status == 0


def test_the_library_refuses_such_a_rule_too():
    class Mine(HouseRule):
        name = "mine"

        def after_move(self, state, move):
            return state

    with pytest.raises(InputError, match="Rename it after"):
        load_scene("join").with_house(Mine())


@pytest.mark.parametrize("command", ["moves", "match", "simulate"])
def test_a_rule_that_no_scene_names_is_said_to_be_off(command):
    off, on = (run(command, scene, "--plugin", RULE, "--json") for scene in ("off", "on"))
    assert off.json and on.json and on.err == ""
    assert off.err.count("loaded but off") == 1 and 'house = ["flip-landing"]' in off.err
