import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from sandbox.files.language import LANGUAGES, Language
from sandbox.files.settings import Settings, Setup
from sandbox.model.folders import ASSETS
from sandbox.model.options import AutoFlip, FlipRule
from sandbox.model.table import Surface, preset_surfaces
from sandbox.presenters.forms import SettingsForm
from sandbox.presenters.new_game import NewGameForm, checked_setup, setup_fields
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.surfaces import MeasuringForm, TuningForm

EN = Language("en")


def filled(form, **values):
    for key, value in values.items():
        form.set_value(key, value)
    return form


def offered(form, key):
    return [option.value for option in form.fields(EN)[key].options]


def test_a_field_shows_only_while_it_matters():
    form, hidden = NewGameForm(Settings()), {"increment", "idle_limit", "tokens", "toss"}
    assert not hidden & form.fields(EN).keys()
    assert hidden <= filled(form, clock=60, leave="cluster", flip="free").fields(EN).keys()
    assert "table" not in NewGameForm(Settings(), has_table=True).view(EN).pages


@pytest.mark.parametrize(
    ("key", "value"), [("toss", True), ("heads", 13), ("hints", 1), ("first", 2), ("size", 3)]
)
def test_what_is_not_offered_is_refused(key, value):
    with pytest.raises(RefusedError):
        NewGameForm(Settings()).set_value(key, value)


def test_a_choice_that_no_longer_fits_shows_as_it_will_be_played_and_is_remembered():
    form = filled(NewGameForm(Settings()), heads=11, flip="mover", tokens=0)
    shown = filled(form, coins=6, flip="free").fields(EN)
    assert (
        shown["heads"].value == 5 and shown["tokens"].value == form.setup.rules().flip.tokens == 1
    )
    assert sum(coin.face == "heads" for coin in form.setup.scene().position(1).coins) == 5
    assert offered(form, "heads") == [None, *range(6)] and 0 not in offered(form, "tokens")
    shown = filled(form, coins=20, flip="mover").fields(EN)
    assert (shown["heads"].value, shown["tokens"].value) == (11, 0)


def test_a_stored_choice_is_offered_unless_its_surface_is_gone():
    stored = Settings(setup=Setup(clock=45, surface="My desk"))
    form = NewGameForm(stored, ["My desk"])
    assert offered(form, "clock")[:4] == [0, 30, 45, 60] and "increment" in form.fields(EN)
    assert (form.setup.surface, NewGameForm(stored).setup.surface) == ("My desk", "wood")


def test_seats_and_names():
    form = filled(NewGameForm(Settings()), **{"seat.1": "medium", "name.0": "Ann "}, players=4)
    assert len(form.view(EN).seats) == 4
    view = filled(form, first=3, players=3).view(EN)
    assert [seat.player.value for seat in view.seats] == ["human", "medium", "medium"]
    assert [seat.name and seat.name.value for seat in view.seats] == ["Ann ", None, None]
    assert (form.first, view.first.options[1].label) == (0, "Ann")
    assert form.to_remember()["level"] == "medium"


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_server_takes_every_option_that_the_form_offers(code):
    for field in setup_fields(Language(code), Setup()):
        for value in [option.value for option in field.options] or [not field.value]:
            setup = checked_setup({field.key: value}, ["human"] * 2, [])
            key, _, seat = field.key.partition(".")
            assert (getattr(setup, key)[int(seat)] if seat else getattr(setup, key)) == value


def test_the_form_gives_each_seat_its_tokens_and_adds_an_automatic_flip():
    form = filled(NewGameForm(Settings()), players=3, flip="pinned", tokens=None, loser_tokens=2)
    filled(form, **{"seat_tokens.0": 0, "seat_tokens.2": 4}, auto_coin="moved", auto_after="roll")
    assert "seat_tokens.3" not in form.fields(EN)
    assert form.setup.rules().flip == FlipRule("pinned", (0, 1, 4), loser_tokens=2)
    assert form.setup.rules().auto_flip == (AutoFlip("moved", ["roll"]),)
    filled(form, tokens=8, auto_coin="left")
    assert form.fields(EN)["loser_tokens"].value == form.setup.rules().flip.loser_tokens == 1
    assert form.setup.rules().auto_flip == (AutoFlip("left"),)


def test_a_field_declared_on_the_model_needs_only_its_phrases(tmp_path):
    """A copy of the program gains three rule options and a table property."""
    ignore = shutil.ignore_patterns("__pycache__", "fonts", "web")
    for folder in ("sandbox", "assets", "scenes"):
        shutil.copytree(ASSETS.parent / folder, tmp_path / folder, ignore=ignore)

    def add(file, after, lines):
        text = (path := tmp_path / file).read_text("utf-8")
        assert text.count(after) == 1
        path.write_text(text.replace(after, f"{after}\n{lines}"), "utf-8")

    imports = "from typing import Annotated\nfrom sandbox.model.schema import Limits"
    for file in ("sandbox/model/options.py", "sandbox/model/table.py"):
        add(file, "from sandbox.model import limits", imports)
    rules = ("by: Win = Win.LAST", "blind: bool = False", "lives: Annotated[int, Limits(1, 3)] = 2")
    add("sandbox/model/options.py", "Win = Win.LAST", "\n".join(f"    {each}" for each in rules))
    wobble = "    wobble: Annotated[float, Limits(0, 30)] = 0.0"
    add("sandbox/model/table.py", "Edge = Edge.OPEN", wobble)
    phrases = '[new]\nby = "By"\nblind = "Blind"\nlives = "Lives"\nwobble = "Wobble"\n'
    (tmp_path / "assets/languages/en/more.toml").write_text(
        phrases + '[by]\nlast = "L"\nmisere = "M"\n'
    )
    script = """
from sandbox.files.language import Language
from sandbox.files.settings import Settings
from sandbox.presenters.new_game import NewGameForm, checked_setup

form, values = NewGameForm(Settings()), {"by": "misere", "blind": True, "lives": 3, "wobble": 2.5}
for key, value in values.items():
    form.set_value(key, value)
    field = form.fields(Language("en"))[key]
    limits = field.slider and (field.slider.least, field.slider.most, field.slider.step)
    print(field.page, field.label, [option.label for option in field.options], limits)
scene = form.setup.scene()
print(scene.rules.by, scene.rules.blind, scene.rules.lives, scene.table.wobble)
print(checked_setup(values, ["human"] * 2, []) == form.setup)
"""
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.stdout.splitlines() == [
        "rules By ['L', 'M'] None",
        "rules Blind [] None",
        "rules Lives ['1', '2', '3'] None",
        "table Wobble [] (0, 30, 0.1)",
        "misere True 3 2.5",
        "True",
    ], ran.stderr


def test_the_settings_form_remembers_each_change():
    changes = []
    form = SettingsForm(Settings, lambda **change: changes.append(change))
    filled(form, sound=False, language="ja", full_screen=True)
    assert changes == [{"muted": True}, {"language": "ja"}, {"full_screen": True}]


def test_static_friction_follows_sliding_friction_and_is_never_the_smaller():
    surfaces = [replace(preset_surfaces()["wood"], friction=0.2, static_friction=0.3)]
    form = TuningForm(lambda: surfaces[-1], surfaces.append)
    filled(form, friction=0.4, static_friction=0.1, contact="disc")
    figures = [(each.friction, round(each.static_friction, 9)) for each in surfaces[1:]]
    assert figures == [(0.4, 0.6), (0.1, 0.1), (0.1, 0.1)] and surfaces[-1].contact == "disc"
    assert form.standing(EN) == EN("standing.tuned", name="Wood")


def test_a_saved_surface_takes_no_name_of_another():
    form, saved = TuningForm(lambda: Surface("Desk"), print), {"Desk": Surface(), "Bar": Surface()}
    names = [form.renamed(EN, name, saved).name for name in ("Desk", "Bar", "Ice")]
    assert names == ["Desk", "Bar 2", "My Ice"]


def test_the_hand_tests_give_figures_only_when_every_field_can_be_read():
    form = filled(MeasuringForm(), degrees="45°", striker="4 rods", target="36 cm")
    _, tilt, ruler = form.view(EN).tests
    assert (tilt.result, ruler.result) == ("1.00", "") and "flicked coin" in ruler.fault
    with pytest.raises(RefusedError):
        form.surface(EN, Surface())
    surface = filled(form, striker="40").surface(EN, Surface())
    assert (surface.static_friction, surface.restitution) == pytest.approx((1, 0.5))
