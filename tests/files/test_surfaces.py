from dataclasses import replace

import pytest
from hypothesis import given

from sandbox.files.surfaces import load_surface, save_surface, user_surfaces
from sandbox.model.errors import InputError
from sandbox.model.table import Surface, preset_surfaces
from tests.files.strategies import surfaces


def test_the_presets_have_their_own_looks_and_say_where_their_figures_are_from():
    presets = preset_surfaces()
    assert list(presets) == ["ice", "glass", "marble", "laminate", "paper", "wood", "cloth"]
    assert all(surface.look == name and surface.source for name, surface in presets.items())
    assert replace(presets["wood"], source="") == Surface()


@given(surfaces)
def test_a_saved_surface_opens_as_it_was(tmp_path, surface):
    assert load_surface(save_surface(surface, tmp_path / "ma table.toml")) == surface


def test_own_surfaces_are_found_again_whatever_their_names(home):
    names = ["Cuisine", "cuisine", "../up", "a/b", "a:b", "CON", "台所", "x" * 300]
    for number, name in enumerate(names):
        assert save_surface(Surface(name, friction=number / 100)).parent == home / "surfaces"
    save_surface(Surface("a/b", friction=0.2))
    assert sorted(user_surfaces()) == sorted([*names, "a/b (2)"])
    assert [load_surface(name).friction for name in names[:5]] == [0, 0.01, 0.02, 0.2, 0.04]


def test_a_damaged_or_newer_surface_is_skipped_and_never_overwritten(caplog):
    path = save_surface(Surface("desk"))
    path.write_text("format = 2")
    assert user_surfaces() == {}
    assert "newer" in caplog.text
    save_surface(Surface("desk"))
    assert (list(user_surfaces()), path.read_text()) == (["desk"], "format = 2")


def test_friction_is_all_that_a_file_needs(tmp_path):
    (tmp_path / "desk.toml").write_text("friction = 0.5")
    assert load_surface(tmp_path / "desk.toml") == Surface("desk", 0.5, 0.6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('name = "desk"', 'the key "friction" is missing'),
        ('friction = 0.2\nlook = "glas"', 'look: .*Did you mean "glass"'),
        ("friction = 0.2\nrestitution = 1.5", "restitution must be from 0 to 1"),
    ],
)
def test_a_bad_surface_names_the_cause(tmp_path, text, message):
    (tmp_path / "desk.toml").write_text(text)
    with pytest.raises(InputError, match=f"desk.toml: {message}"):
        load_surface(tmp_path / "desk.toml")


def test_a_file_whose_accents_macos_has_set_apart(tmp_path):
    (tmp_path / "cafe\u0301.toml").write_text("friction = 0.5")
    assert load_surface("caf\xe9.toml", tmp_path).friction == 0.5
