"""The samples here are frozen: every later release must open them with these values."""

import math
from dataclasses import replace
from pathlib import Path

import pytest

from sandbox.files.gestures import load_gestures
from sandbox.files.records import load_record
from sandbox.files.scenes import load_scene
from sandbox.files.surfaces import load_surface
from sandbox.model.coin import Coin, Face
from sandbox.model.gesture import Drag, Flick, Flip, Push, Stroke
from sandbox.model.move import Foul, Kind, Verdict
from sandbox.model.options import FlipRule, FlipStyle, Leave, OnFoul, Referee, Rules
from sandbox.model.position import Position
from sandbox.model.record import Turn
from sandbox.model.scene import Goal
from sandbox.model.table import Contact, Surface, Table
from support.coins import heads

HERE = Path(__file__).parent


def test_a_scene_of_format_1():
    scene = load_scene(HERE / "scene-1.toml")
    assert (scene.name, scene.currency, scene.scattered) == ("Café du marché", "euro", False)
    assert (scene.table.width, scene.table.height) == (1200, 320.5)
    surface = scene.table.surface
    assert (surface.look, surface.friction, surface.contact) == ("glass", 0.11, Contact.DISC)
    assert (surface.restitution, surface.coin_friction) == (0.7, 0.15)
    assert surface.static_friction == pytest.approx(0.13)
    assert scene.rules == Rules(
        3,
        Referee("strict", reach=0.3, nudge=0.4, roll_gap=0.5),
        OnFoul.PASS,
        Leave.CLUSTER,
        FlipRule(FlipStyle.MOVER, tokens=None, stuck_only=True),
    )
    assert scene.goal == Goal("win", "a", moves=2, grade=3)
    assert scene.coins == (
        Coin("a", 200, Face.HEADS, -40, 12.5, 25.75, 8.5, 0, "euro", angle=math.pi / 2),
        Coin("2", 5, Face.TAILS, 30, 0, 22, 3.75, 5, "yen", vx=1250.5, vy=-20, spin=3),
        Coin("jeton", 7, Face.TAILS, 0, -80, 30, 2.5, 6, "euro"),
    )


def test_a_scattered_scene_of_format_1():
    scene = load_scene(HERE / "scatter-1.json")
    assert (scene.name, scene.scattered, scene.scatter_seed) == ("Pocket change", True, 7)
    assert scene.table == Table(250, 300, Surface("Desk", 0.2, 0.35, look="paper"))
    assert scene.rules == Rules(flip=FlipRule(FlipStyle.FREE, tokens=2, toss=True))
    assert [(coin.id, coin.value, coin.diameter) for coin in scene.coins] == [
        ("1", 1, 19.05),
        ("2", 5, 21.21),
        ("3", 25, 24.26),
        ("4", 25, 24.26),
    ]


def test_a_surface_of_format_1():
    assert load_surface(HERE / "surface-1.toml") == Surface(
        "Table de la cuisine, côté fenêtre",
        friction=0.251,
        static_friction=0.31,
        contact=Contact.DISC,
        restitution=0.75,
        coin_friction=0.18,
        look="laminate",
        standing="measured",
        source="Three filmed slides",
    )


def test_gestures_of_format_1():
    assert load_gestures(HERE / "gestures-1.json") == (
        Drag("a", ((0, 0), (30, 5.5)), speed=120, careful=False),
        Push(((-70, 0), (-20, 0)), speed=90),
        Flick("a", 1600, math.pi / 4, offset=-0.5),
        Flip("a"),
    )


def test_a_record_of_format_1():
    record = load_record(HERE / "record-1.json")
    assert (record.players, record.seed, record.first) == (("human", "Zoé"), 5, 1)
    assert (record.to_move, record.over, record.winner) == (1, True, 0)
    assert record.scene.rules == Rules(on_foul=OnFoul.PASS, flip=FlipRule(FlipStyle.MOVER))
    a, b = replace(heads("a", 10, -40, 0), angle=0.5), heads("b", 100, 30, 0)
    assert record.scene.coins == (replace(a, x=-42, vx=100), b)
    opening = Position(record.scene.table, (a, b))
    assert (record.opening, record.opening_seconds) == (opening, 0.04)
    scattered = opening.with_coins(
        replace(a, x=12, y=20, angle=2), replace(b, x=200.5, on_table=False)
    )
    rougher = opening.with_surface(opening.table.surface.with_friction(0.5))
    joined = rougher.with_coins(replace(a, face=Face.TAILS, x=6.94))
    assert record.turns == (
        Turn(
            1,
            (Flick("a", 900, 0.125, 0.25),),
            Verdict(opening, "a", foul=Foul.DISTURBED, blamed=("b",)),
            scattered,
            0.5,
            ((0, -40, 0), (0.5, 12, 20)),
        ),
        Turn(
            0,
            (Flip("a"), Stroke("a", ((0, -41, 1), (96, 5.5, 1)), 120, shove_scale=1.5)),
            Verdict(joined, "a", Kind.JOIN, ("b",), flip=True),
            joined.with_coins(replace(joined.coins[0], x=6.5)),
            0.25,
            ((0, -40, 0), (0.25, 6.5, 0)),
        ),
    )
