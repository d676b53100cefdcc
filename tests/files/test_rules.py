"""Every field of the rules reaches files and the lab, without being named here or there."""

import json
from contextlib import suppress
from dataclasses import is_dataclass, replace
from functools import reduce

import pytest

from sandbox.files.keys import from_data
from sandbox.files.rules import RULES, data_from_rules, rules_from
from sandbox.files.scenes import load_scene, save_scene
from sandbox.lab.folder import open_folder
from sandbox.lab.reading import load_experiment
from sandbox.model.errors import InputError
from sandbox.model.options import REFEREES, AutoFlip, FlipRule, FlipStyle, Referee, Rules
from sandbox.model.schema import fields_of

BASES = [Rules(leave="cluster", flip=FlipRule(style)) for style in FlipStyle]
LISTS = {
    "tokens": [(0, 2), 3, None],
    "auto_flip": [(AutoFlip("landed-on", ["leave", "join"]), AutoFlip("left"))],
}


def options(model=Rules, path=()):
    for each in fields_of(model).values():
        if is_dataclass(each.type) and not each.many:
            yield from options(each.type, (*path, each.name))
        elif each.name != "house":  # tests/plugins has that
            yield pytest.param((*path, each.name), each, id=".".join((*path, each.name)))


def values_of(field):
    if field.name in LISTS:
        return LISTS[field.name]
    usual = {bool: [False, True], int: [3], float: [0.75], str: list(REFEREES)}
    return [*(field.choices or usual[field.type]), *[None] * field.unlimited]


def changed(holder, path, value):
    name, *rest = path
    if isinstance(holder, Referee) and name == "name":
        return REFEREES[value]
    return replace(holder, **{name: changed(getattr(holder, name), rest, value) if rest else value})


def pairs(path, field):
    """Rules that differ in just this option, for each other value that it can have."""
    found = []
    for value in values_of(field):
        for base in BASES:
            with suppress(InputError):
                if reduce(getattr, path, base) != value:
                    found.append((base, changed(base, path, value)))
                    break
    assert found
    return found


@pytest.mark.parametrize(("path", "field"), list(options()))
@pytest.mark.parametrize("name", ["scene.toml", "scene.json"])
def test_each_option_survives_a_scene_file(path, field, name, tmp_path):
    for _, rules in pairs(path, field):
        save_scene(replace(load_scene("join"), rules=rules), tmp_path / name)
        assert repr(load_scene(tmp_path / name).rules) == repr(rules)
        assert rules_from(from_data(data_from_rules(rules), RULES)) == rules


@pytest.mark.parametrize(("path", "field"), list(options()))
def test_the_lab_sets_each_option_and_never_mixes_its_games(path, field, tmp_path):
    def experiment(rules):
        file = tmp_path / "experiment.json"
        file.write_text(json.dumps({"rules": data_from_rules(rules)}))
        return load_experiment(file)

    base, rules = pairs(path, field)[0]
    if field.name == "loser_tokens":
        with pytest.raises(InputError, match="no series"):
            experiment(rules)
        return
    assert experiment(rules).variants[0].scene.rules == rules
    with open_folder(tmp_path / "out", experiment(base)) as folder:
        folder.write("games.csv", b"played")
    with (
        pytest.raises(InputError, match="differs in its"),
        open_folder(tmp_path / "out", experiment(rules)),
    ):
        pass
