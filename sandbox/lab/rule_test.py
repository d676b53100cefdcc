"""The experiment that tests rules against the usual game, with no experiment file."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from sandbox.files.scenes import find_scene, read_scene, scene_data
from sandbox.files.words import printable
from sandbox.lab.experiment import RUNG_RATIO, Experiment, Group, weakened
from sandbox.lab.reading import (
    PlayKeys,
    SkillBots,
    find_experiment,
    is_scene,
    load_experiment,
    require_playable,
)
from sandbox.model.errors import InputError, naming
from sandbox.model.options import Rules
from sandbox.model.scene import Scene
from sandbox.model.single_rules import COMPOSED_RULES, with_rule

USUAL = "usual rules"
PLAYER = "solver 800"
"""It sees the last four or five moves coming, and is quick enough for a reading in seconds."""


def usual_rules(rules: Rules) -> Rules:
    """Return the usual game for as many players, under the same referee."""
    return Rules(rules.players, rules.referee, rules.on_foul, moves_by=rules.moves_by)


def rule_test(scene: Scene, rules: Mapping[str, Rules], player: str = PLAYER) -> Experiment:
    """Return an experiment on the scene's table: the usual rules, and then each of these."""
    usual = usual_rules(scene.rules)
    named = {USUAL: usual} | {name: each for name, each in rules.items() if each != usual}
    skill = SkillBots(player, str(weakened(player, RUNG_RATIO)))
    keys = PlayKeys(player, analysis=0, skill=skill, ladder=False, recheck=False)
    variants = tuple(keys.variant(name, replace(scene, rules=each)) for name, each in named.items())
    groups = tuple(Group(name, (place,)) for place, name in enumerate(named))
    return Experiment(variants[-1].name, variants, (groups,))


def single_rule_test(key: str) -> Experiment:
    scene = read_scene(None)
    return replace(rule_test(scene, {key: with_rule(scene.rules, COMPOSED_RULES[key])}), source=key)


def load_rule_test(given: str | Path) -> Experiment | None:
    """Return the test of a single rule or of a scene's rules, or None if `given` is neither."""
    try:
        path = find_experiment(given)
    except InputError:
        if given in COMPOSED_RULES:
            return single_rule_test(str(given))
        try:
            path = find_scene(given)
        except InputError:
            return None
    if not (path.is_file() and is_scene(path)):  # a pipe cannot be read twice
        return None
    data = scene_data(path)
    has_coins = data.keys() & {"coins", "scatter"}
    scene = read_scene(given) if has_coins else load_experiment(given).variants[0].scene
    name = printable(str(data.get("name") or path.stem))
    with naming(given):
        # A rule is judged over many openings, so coins that were set out are only a purse.
        scene = replace(scene, scattered=True, scatter_seed=None, goal=None, challenge=None)
        require_playable(scene)
    rules = {f"{name} (this scene)" if name == USUAL else name: scene.rules}
    return replace(rule_test(scene, rules), name=name, source=printable(str(given)))
