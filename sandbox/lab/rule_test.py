"""The experiment that tests rules against the usual game, with no experiment file."""

from collections.abc import Mapping
from dataclasses import replace

from sandbox.lab.experiment import RUNG_RATIO, Experiment, Group, Skill, Variant, weakened
from sandbox.model.options import Rules
from sandbox.model.scene import Scene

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
    skill = Skill(player, weakened(player, RUNG_RATIO))
    variants = tuple(
        Variant(name, replace(scene, rules=each), (player,) * each.players, 0, skill)
        for name, each in named.items()
    )
    groups = tuple(Group(name, (place,)) for place, name in enumerate(named))
    return Experiment(variants[-1].name, variants, (groups,))
