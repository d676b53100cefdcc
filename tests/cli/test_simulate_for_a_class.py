"""`simulate --surface`, `--friction`, `--rate` and `--impacts`."""

import numpy as np
import pandas as pd
import pytest

from support.quadrature import G
from tests.cli.running import coin, run

PAIR = [coin("a", 10, "heads", -60, 0), coin("=b", 10, "heads", 0, 0), coin("c", 1, "heads", 0, 90)]
FLICK = {"type": "flick", "coin": "a", "speed": 700}


@pytest.fixture
def simulate(write):
    def with_flags(*flags, gestures=(FLICK,), coins=PAIR, **scene):
        files = (
            write("s.json", coins=coins, rules={"referee": "off"}, **scene),
            write("g.json", gestures=gestures),
        )
        return run("simulate", files[0], "--gestures", files[1], "--json", *flags)

    return with_flags


@pytest.mark.parametrize(
    ("flags", "friction"),
    [
        (["--surface", "Cloth"], 0.35),
        (["--friction", "0,5"], 0.5),
        (["--surface", "ice", "--friction", "0.2"], 0.2),
    ],
)
def test_the_surface_and_friction_override_the_scenes(simulate, flags, friction):
    (end,) = simulate(*flags, coins=PAIR[:1], table={"friction": 0.9}).json["coins"]
    assert end["x"] + 60 == pytest.approx(700**2 / (2 * friction * G), abs=0.01)


def test_a_preset_keeps_the_scenes_restitution_and_a_file_brings_its_own(simulate, write):
    def kept(surface):
        simulate("--surface", surface, "--impacts", "i.csv", table={"restitution": 1})
        impact = pd.read_csv("i.csv").iloc[0]
        return impact["energy after (nJ)"] / impact["energy before (nJ)"]

    assert kept("cloth") == pytest.approx(1)
    assert kept(write("desk.json", friction=0.2, restitution=0)) == pytest.approx(0.5)


@pytest.mark.parametrize("rate", [30, 100, 480, 1000])
def test_a_regular_trace_has_every_coin_in_every_frame_of_one_clock(simulate, rate):
    back = {**FLICK, "speed": 300, "angle": 180}
    simulate("--trace", "t.csv", "--rate", str(rate), "--impacts", "i.csv", gestures=[FLICK, back])
    trace, hit = pd.read_csv("t.csv"), pd.read_csv("i.csv").iloc[0]
    frames = len(trace) // 3
    assert trace["coin"].tolist() == ["a", "'=b", "c"] * frames
    assert trace["time (s)"][::3].tolist() == pytest.approx(np.arange(frames) / rate, abs=1e-6)
    totals = trace[trace["turn"] == 1].groupby("time (s)").sum(numeric_only=True)
    assert totals["energy (nJ)"].iloc[[0, -1]].tolist() == [4.5 * 700**2 / 2, 0]
    assert totals["energy (nJ)"].is_monotonic_decreasing
    early = totals[totals.index < hit["time (s)"] - 1 / 480]
    assert early["momentum x (g mm/s)"].tolist() == pytest.approx(
        4.5 * (700 - 0.25 * G * early.index), abs=0.02
    )


def test_a_coin_that_falls_keeps_its_speed_to_its_last_row(simulate):
    simulate(
        "--trace", "t.csv", "--rate", "5000", gestures=[{**FLICK, "speed": 2000}], coins=PAIR[:1]
    )
    assert pd.read_csv("t.csv")["speed (mm/s)"].min() == pytest.approx(
        (2000**2 - 2 * 0.25 * G * 260) ** 0.5, abs=6
    )


def test_the_impacts_name_what_was_hit(simulate):
    scene = {"table": {"edge": "rim"}, "obstacles": [{"kind": "cup", "x": -150, "y": 0}]}
    simulate(
        "--impacts",
        "i.csv",
        "--plot",
        "p.png",
        gestures=[{**FLICK, "speed": 3000, "angle": 180}],
        **scene,
    )
    rows = pd.read_csv("i.csv", keep_default_na=False)[["turn", "coin", "hit", "other"]]
    assert rows.to_numpy().tolist()[:3] == [
        [1, "a", "cup", "1"],
        [1, "a", "coin", "'=b"],
        [1, "'=b", "rim", ""],
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--surface", "glas"], '--surface: there is no surface "glas"'),
        (["--friction", "-1"], "--friction must be from 0 to 5"),
        (["--friction", "nan"], "--friction must be a finite number"),
        (["--rate", "30"], "Add --trace"),
        (["--trace", "t.csv", "--rate", "0"], "--rate must be from 1 to"),
        (["--trace", "t.csv", "--rate", "30 kg"], "--rate"),
        (["--trace", "t.csv", "--rate", "100000", "--surface", "ice"], "Lower --rate"),
        (["--trace", "t.csv", "--impacts", "t.csv"], "named twice"),
    ],
)
def test_a_wrong_option_is_refused(simulate, flags, message):
    assert message in simulate(*flags).refusal
