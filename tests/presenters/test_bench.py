"""The bench of the free table, against closed forms."""

import csv
import io
import math
from dataclasses import replace

import numpy as np
import pytest

from sandbox.files.language import Language
from sandbox.files.scenes import load_scene
from sandbox.model.errors import InputError
from sandbox.model.options import REFEREES, Rules
from sandbox.model.scene import Scene
from sandbox.model.table import Patch, Surface, Table, preset_surfaces
from sandbox.model.tolerances import GRAVITY
from sandbox.presenters.free_table import FreeTable
from sandbox.presenters.marks import GhostMark, PathMark
from sandbox.presenters.pointer import FRAME
from sandbox.presenters.scene_list import scene_entries
from sandbox.presenters.surfaces import MeasuringForm
from support.coins import heads, tails
from support.presenting import SAY, drag, settle

COIN = heads("a", 10, -100, 0)
BRAKING = 0.25 * GRAVITY


def free(*coins, **table):
    return FreeTable(Scene(coins or (COIN,), Table(**table), Rules(referee=REFEREES["off"])))


def fill(table, tab, **values):
    table.show(tab)
    for key, value in values.items():
        table.set_value(key, value)
    return table


def shoot(table, **numbers):
    fill(table, "play", **numbers).shoot()
    settle(table)
    return table.view(SAY).bench.last


def number(words):
    return float(words.split()[0].replace("−", "-"))


def curves(table, quantity):
    chart = fill(table, "play", experiment="shots", quantity=quantity).view(SAY).bench.chart
    return [np.array(curve.points).T for curve in chart.curves]


def arrows(table):
    drawn = (mark for mark in table.frame().over if getattr(mark, "style", "") == "arrow")
    return [np.subtract(mark.path[1], mark.path[0]) for mark in drawn]


def test_a_shot_by_numbers_goes_where_they_say_and_the_next_starts_from_the_same_place():
    table = free()
    table.type_figure(SAY, "speed", "0.7 m/s")
    table.type_figure(SAY, "direction", "0.5 rad")
    shoot(table)
    reach = 700**2 / (2 * BRAKING)
    end = -100 + reach * math.cos(0.5), reach * math.sin(0.5)
    assert table.position.coin("a").centre == pytest.approx(end, abs=0.01)
    last = shoot(table, speed=350, direction=0)
    assert table.position.coin("a").centre == pytest.approx((-100 + reach / 4, 0), abs=0.01)
    assert number(last.distance) == pytest.approx(reach / 4, abs=0.05)


def test_each_graph_follows_its_closed_form():
    shoot(table := free(), speed=800)
    laws = {
        "distance": lambda speed: (800**2 - speed**2) / (2 * BRAKING),
        "speed": lambda speed: speed,
        "spin": lambda speed: 0 * speed,
        "energy": lambda speed: COIN.mass * speed**2 / 2e6,
        "momentum": lambda speed: COIN.mass * speed / 1e3,
    }
    for quantity, law in laws.items():
        ((times, values),) = curves(table, quantity)
        expected = law(np.maximum(0, 800 - BRAKING * times))
        assert values == pytest.approx(expected, abs=1e-4 * expected.max())
        assert times[-1] == pytest.approx(800 / BRAKING, abs=0.003)


def test_total_momentum_runs_straight_through_a_hit_and_the_struck_coin_gets_a_curve():
    shoot(table := free(COIN, tails("b", 10, -50, 0)), speed=800)
    struck, striker = curves(table, "speed")
    closing = math.sqrt(800**2 - 2 * BRAKING * (50 - COIN.diameter))
    assert struck[1].max() == pytest.approx(0.9 * closing, rel=0.01)
    assert striker[1][0] == 800
    ((times, momenta),) = curves(table, "momentum")
    assert (-np.diff(momenta) / np.diff(times)).max() < 2.1 * COIN.mass * BRAKING / 1e3


def test_six_shots_are_kept_and_neither_a_repeat_nor_a_drag_costs_one_its_place():
    table = fill(free(), "play", experiment="shots")
    for speed in (100, 200, 300, 400, 500, 600, 700, 700):
        shoot(table, speed=speed)
    kept = {1: 700, 2: 200, 3: 300, 4: 400, 5: 500, 6: 600}
    assert sum(isinstance(mark, GhostMark) for mark in table.frame().under) == 5
    x, y = table.position.coin("a").centre
    drag(table, (x, y), (x, y + 15), (x, y + 30))
    view = table.view(SAY).bench
    assert {shot.number: number(shot.speed) for shot in view.shots} == kept
    assert number(view.last.distance) == pytest.approx(30, abs=0.5)
    assert view.last.speed_label == SAY("bench.top_speed")
    table.bench.forget(3)
    assert shoot(table, speed=150).number == 3


def test_a_coin_that_falls_is_said_to_with_its_speed_at_the_edge():
    last = shoot(table := free(), speed=1500)
    assert last.fell and number(last.distance) == pytest.approx(300, abs=2)
    edge_speed = math.sqrt(1500**2 - 2 * BRAKING * 300)
    assert number(last.note.split("at ")[1]) == pytest.approx(edge_speed, rel=0.01)
    assert last.note in table.summary(SAY)
    assert curves(table, "speed")[0][1][-1] == pytest.approx(edge_speed, rel=0.01)
    last = shoot(free(COIN, tails("b", 10, -60, 0)), speed=1500)
    assert (last.fell, last.note) == (False, SAY("bench.others_fell", n=1))


def shown_x(table):
    return table.frame().poses[0].x


def test_scrubbing_shows_the_past_and_changes_nothing():
    shoot(table := free(), speed=800)
    end, bench = table.position, table.bench
    bench.go_to(0.1)
    bench.step(-1)
    time = 0.1 - FRAME
    assert shown_x(table) == pytest.approx(-100 + 800 * time - BRAKING * time**2 / 2, abs=0.01)
    assert arrows(table)[0][0] == pytest.approx(0.1 * (800 - BRAKING * time), abs=0.01)
    assert not table.moving and table.scene().coins == end.coins
    bench.pause()
    settle(table)
    assert (bench.past, table.position, table.finger.paused) == (None, end, False)


def test_a_shot_under_way_can_be_wound_back_and_ends_as_it_would_have():
    table = fill(free(), "play", speed=800)
    table.shoot()
    table.update(0.2)
    table.bench.go_to(0.0)
    view = table.view(SAY).bench
    assert (shown_x(table), view.last.note) == (-100, SAY("bench.unfinished"))
    assert view.timeline.length == pytest.approx(0.2, abs=0.003)
    table.bench.pause()
    settle(table)
    assert shown_x(table) == pytest.approx(-100 + 800**2 / (2 * BRAKING), abs=0.01)
    assert len(table.view(SAY).bench.shots) == 1


def test_a_coin_pressed_in_the_past_is_taken_where_it_shows():
    shoot(table := free(), speed=800)
    table.bench.go_to(0.0)
    drag(table, (-100, 0), (-100, 20), (-100, 40))
    assert table.position.coin("a").centre == pytest.approx((-100, 40), abs=0.5)


def test_the_data_has_every_step_of_every_shot():
    shoot(table := free(), speed=800)
    fill(table, "table", surface="cloth").repeat()
    settle(table)
    rows = list(csv.DictReader(io.StringIO(table.bench.csv()().decode())))
    assert {(row["shot"], row["surface"]) for row in rows} == {("1", "wood"), ("2", "cloth")}
    for row in rows:
        slowed = float(row["friction"]) * GRAVITY * float(row["time (s)"])
        assert float(row["speed (mm/s)"]) == pytest.approx(max(0, 800 - slowed), abs=0.01)
    assert len(rows) == pytest.approx(480 * 800 / GRAVITY * (1 / 0.25 + 1 / 0.35), abs=4)


@pytest.mark.parametrize(("against", "speed"), [("friction", 600), ("speed", 5000)])
def test_a_sweep_meets_the_closed_form_even_past_the_largest_table(against, speed):
    table = fill(free(), "play", speed=speed, experiment="sweep", against=against)
    _, simulated, present = table.view(SAY).bench.chart.curves
    assert len(simulated.points) == 16
    for value, distance in simulated.points + present.points:
        friction, launch = (value, speed) if against == "friction" else (0.25, value)
        assert distance == pytest.approx(launch**2 / (2 * friction * GRAVITY), rel=1e-4)


def test_a_sweep_is_simulated_so_spin_takes_it_off_the_formula():
    view = fill(free(), "play", launch_spin=100, experiment="sweep").view(SAY).bench
    ((_, distance),) = view.chart.curves[-1].points
    assert distance > 1.2 * 600**2 / (2 * BRAKING) and "spin" in view.note
    assert fill(free(), "play", speed=0, experiment="sweep").view(SAY).bench.chart is None


@pytest.mark.parametrize(("sliding", "static"), [(0.25, 0.3), (0.1, 0.1), (0.2, 0.9)])
def test_the_tilt_test_finds_the_static_friction_and_leaves_the_table_alone(sliding, static):
    table = free(surface=Surface(friction=sliding, static_friction=static))
    before = table.position
    settle(fill(table, "play", experiment="tilt"))
    tilt = table.view(SAY).bench.tilt
    assert tilt.slope == pytest.approx(math.degrees(math.atan(static)), abs=0.02)
    assert f"= {static:.3f}" in tilt.result[1] and shown_x(table) > -100
    assert fill(table, "play", experiment=None).position == before and shown_x(table) == -100


def test_the_coin_on_the_slipperiest_patch_goes_first():
    ice = preset_surfaces()["ice"]
    table = free(COIN, tails("b", 10, 0, 60), patches=(Patch(ice, 0, 60, diameter=80),))
    settle(fill(table, "play", experiment="tilt"))
    assert table.view(SAY).bench.tilt.slope == pytest.approx(ice.slip_angle, abs=0.02)
    assert table.bench.coin_id == "b"


def test_the_arrows_of_force_balance_at_rest_and_not_in_a_slide():
    table = fill(free(slope=10, slope_direction=90), "play", forces=True, arrows=False)
    friction, gravity = arrows(table)
    assert friction + gravity == pytest.approx([0, 0], abs=1e-9) and gravity[1] > 0
    shoot(table, speed=500)
    table.bench.go_to(0.0)
    friction, gravity = arrows(table)
    assert -friction[0] / gravity[1] == pytest.approx(0.25 / math.tan(math.radians(10)))
    size = COIN.mass * GRAVITY * math.sin(math.radians(10)) / 1e3
    assert f"downhill pull {size:.1f} mN" in [label.text for label in table.labels(SAY)]


def test_a_patch_is_laid_moved_sized_turned_changed_and_removed_and_each_is_undone():
    table = fill(free(), "build", patch="napkin")
    seen = [table.position]

    def patch():
        seen.append(table.position)
        (only,) = table.position.table.patches
        return only.centre, only.size, only.angle, only.surface.name

    drag(table, (50, 0))
    assert patch() == ((50, 0), (120, 120), 0, "napkin")
    drag(table, (60, 10), (70, 0), let_go=False)
    assert table.position == seen[-1] and any(isinstance(m, PathMark) for m in table.frame().over)
    table.release()
    assert patch() == ((60, -10), (120, 120), 0, "napkin")
    drag(table, (120, 50), (100, -10))
    assert patch() == ((50, -40), (100, 60), 0, "napkin")
    drag(table, (50, 5), (-20, -38))
    assert patch() == ((50, -40), (100, 60), 90, "napkin")
    table.set_value("patch_surface", "ice")
    assert patch()[-1] == "ice"
    table.set_value("patch_shape", "round")
    assert patch()[1] == (60, 60)
    table.remove_selected()
    assert table.position.table.patches == ()
    for earlier in reversed(seen):
        table.undo()
        assert table.position == earlier


def test_patches_and_the_slope_are_saved_and_follow_a_table_that_shrinks():
    table = fill(free(), "build", slope=4.5, slope_direction=200, patch="wet-ring")
    drag(table, (180, 0))
    fill(table, "build", patch_diameter=39, patch_friction=0.5, width=300)
    table.save_as("Wet")
    saved = load_scene("Wet").table
    (ring,) = saved.patches
    assert (saved.slope, saved.slope_direction) == (4.5, 200)
    assert (ring.x, ring.diameter, ring.inner_diameter, ring.surface.friction) == (150, 39, 27, 0.5)


def test_coins_slip_as_soon_as_the_slope_or_the_surface_cannot_hold_them():
    table = fill(free(), "build", slope=16.6)
    assert not table.moving
    settle(fill(table, "build", slope=16.8))
    assert table.view(SAY).bench.last.fell
    with pytest.raises(InputError, match=r"16\.8"):
        table.scene_for_game()
    table.undo()
    assert table.position.coins == (COIN,) and table.position.table.slope == 0
    assert fill(fill(table, "build", slope=10), "table", surface="ice").moving
    assert "set_off" in free(slope=30).view(SAY).can


def test_a_preset_counts_as_chosen_only_with_its_own_figures():
    table = fill(free(), "table")
    assert table.view(SAY).fields["surface"].value == "wood"
    assert fill(table, "table", friction=0.6).view(SAY).fields["surface"].value is None


@pytest.mark.parametrize(("standing", "result"), [("measured",) * 2, ("source", "estimate")])
def test_a_table_matched_by_distances_repeats_them_and_is_no_surer_than_the_other(standing, result):
    known = replace(Surface("Desk").with_friction(0.2), standing=standing)
    form = MeasuringForm({"Desk": known})
    for key, value in {"known": "Desk", "on_known": "21 cm", "on_mine": "120"}.items():
        form.set_value(key, value)
    mine = form.surface(SAY, Surface())
    gone = [number(shoot(free(surface=each), speed=900).distance) for each in (known, mine)]
    assert gone[1] / gone[0] == pytest.approx(120 / 210, rel=1e-3) and mine.standing == result
    form.set_value("on_mine", "0")
    assert not form.view(SAY).can_use and form.view(SAY).tests[0].fault


def test_the_scenes_on_offer_are_sorted_and_leave_out_the_diagrams_of_the_rules():
    for name in ("zebra", "Échelle"):
        free().save_as(name)
    entries = scene_entries(Language("fr"))
    assert [(entry.title, entry.own) for entry in entries[:2]] == [
        ("Échelle", True),
        ("zebra", True),
    ]
    names = {entry.path.stem for entry in entries}
    assert {"incline", "two-surfaces", "impact"} <= names and not names & {"join", "title"}


def played(name):
    table = FreeTable(load_scene(name))
    start = table.position
    table.bench.pause()
    settle(table)
    return {new.id: new.x - start.coin(new.id).x for new in table.position.coins}


def test_the_scenes_of_the_exercises_give_what_the_class_predicts():
    sine, grip = math.sin(math.radians(10)), 0.25 * math.cos(math.radians(10))
    height = 600**2 / (2 * GRAVITY)
    predicted = {"down": height / (grip - sine), "up": -height / (grip + sine)}
    assert played("incline") == pytest.approx(predicted, rel=0.001)
    height = 900**2 / (2 * GRAVITY)
    predicted = {"across": 100 + (height - 0.1269 * 100) / 0.35, "beside": height / 0.1269}
    assert played("two-surfaces") == pytest.approx(predicted, rel=0.001)


def test_the_launcher_names_coins_by_what_can_be_seen():
    table = fill(free(tails("c", 10, 80, 0), heads("b", 100, 0, 0), COIN), "play")
    labels = [each.label for each in table.view(SAY).fields["shot_coin"].options]
    assert labels == ["10 (rightmost)", "100", "10 (leftmost)"]
