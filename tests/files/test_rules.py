"""Every field of the rules reaches files and the lab, without being named here or there."""

import json
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from functools import reduce

import pytest

from sandbox.files.keys import from_data
from sandbox.files.rules import RulesKeys, data_from_rules, rules_from_keys
from sandbox.files.scenes import load_scene, save_scene
from sandbox.lab.folder import open_folder
from sandbox.lab.reading import load_experiment
from sandbox.model.errors import InputError
from sandbox.model.options import REFEREES, FlipRule, FlipStyle, Limit, Referee, Rules

BASES = [Rules(leave="cluster", flip=FlipRule(style)) for style in FlipStyle]


def options(model=Rules, path=()):
    for each in fields(model):
        if is_dataclass(each.type):
            yield from options(each.type, (*path, each.name))
        elif each.name != "house":  # tests/plugins has that
            yield pytest.param((*path, each.name), each.type, id=".".join((*path, each.name)))


def values_of(kind):
    if isinstance(kind, type) and issubclass(kind, Enum):
        return list(kind)
    if kind == Limit:
        return [3, None]
    return {bool: [False, True], int: [3], float: [0.75], str: list(REFEREES)}[kind]


def changed(holder, path, value):
    name, *rest = path
    if isinstance(holder, Referee) and name == "name":
        return REFEREES[value]
    return replace(holder, **{name: changed(getattr(holder, name), rest, value) if rest else value})


def pairs(path, kind):
    """Rules that differ in just this option, for each other value that it can have."""
    found = []
    for value in values_of(kind):
        for base in BASES:
            with suppress(InputError):
                if reduce(getattr, path, base) != value:
                    found.append((base, changed(base, path, value)))
                    break
    assert found
    return found


@pytest.mark.parametrize(("path", "kind"), list(options()))
@pytest.mark.parametrize("name", ["scene.toml", "scene.json"])
def test_each_option_survives_a_scene_file(path, kind, name, tmp_path):
    for _, rules in pairs(path, kind):
        save_scene(replace(load_scene("join"), rules=rules), tmp_path / name)
        assert repr(load_scene(tmp_path / name).rules) == repr(rules)
        assert rules_from_keys(from_data(data_from_rules(rules), RulesKeys), None) == rules


@pytest.mark.parametrize(("path", "kind"), list(options()))
def test_the_lab_sets_each_option_and_never_mixes_its_games(path, kind, tmp_path):
    def experiment(rules):
        file = tmp_path / "experiment.json"
        file.write_text(json.dumps({"rules": data_from_rules(rules)}))
        return load_experiment(file)

    base, rules = pairs(path, kind)[0]
    assert experiment(rules).variants[0].scene.rules == rules
    with open_folder(tmp_path / "out", experiment(base)) as folder:
        folder.write("games.csv", b"played")
    with (
        pytest.raises(InputError, match="differs in its"),
        open_folder(tmp_path / "out", experiment(rules)),
    ):
        pass
