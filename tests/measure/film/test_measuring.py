from dataclasses import replace

import av
import numpy as np
import pytest

from sandbox.files.surfaces import load_surface
from sandbox.measure.discs import FilmedDisc, disc_named
from sandbox.measure.film.frames import Footage
from sandbox.measure.film.measuring import FilmCancelledError, measure_film
from sandbox.measure.media import FilmError, is_film
from sandbox.model import limits
from support.films import render, repeat, write_film
from support.shoots import Shoot
from tests.cli.running import run
from tests.measure.tracks.tables import PLAIN, saved

# Small frames, which are quick to render.
SHOOT = Shoot(size=(800, 448), coin_pixels=60, tail=0.15)
EURO = disc_named("1 euro")
FILMS = {
    "tilted, shaken and blurred": {"tilt": 25, "shake": 5, "exposure": 1 / 35, "others": 2},
    "a variable rate, turned": {"variable_rate": True, "rotation": 90, "table": "cloth"},
    "HEVC in 10 bits": {"hevc": True, "coin": "50 yen", "table": "stone"},
    "tagged slow motion": {"rate": 120, "slowed": 4, "tagged": True, "exposure": 1 / 250},
    "put down and flicked twice": {"put_down": True, "flicks": 2, "coin": "50p"},
    "copper with a card": {
        "coin": "10 yen",
        "card": True,
        "tilt": 15,
        "size": (1280, 720),
    },
}


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return render(SHOOT, tmp_path_factory.mktemp("films") / "glissé 表.mp4")


def refusal_of(path, disc=EURO):
    with pytest.raises(FilmError) as refusal:
        measure_film(path, disc)
    assert str(refusal.value).startswith(f"{path}: ")
    return refusal.value.phrase.cause.name


@pytest.mark.parametrize(("seed", "name"), list(enumerate(FILMS, 1)))
def test_a_film_gives_its_friction(tmp_path, seed, name):
    shoot = replace(SHOOT, seed=seed, friction=0.18 + 0.015 * seed, **FILMS[name])
    path = render(shoot, tmp_path / ("film.mov" if shoot.hevc else "film.mp4"))
    found = measure_film(path, disc_named(shoot.coin))
    assert found.friction == pytest.approx(shoot.friction, rel=0.03)
    low, high = found.interval
    assert low < shoot.friction < high
    # A coin alone is never trusted to better than 5%.
    assert (found.scale, high / found.friction < 1.05) == (
        ("card", True) if shoot.card else ("coin", False)
    )
    assert len(found.fit.tracks[0].slides) == shoot.flicks
    assert found.picture.size == (shoot.size[::-1] if shoot.rotation else shoot.size)
    assert found.restitution is None
    assert found.tilt == pytest.approx(shoot.tilt, abs=5)


def test_a_card_overrules_a_wrongly_named_coin(tmp_path):
    shoot = replace(SHOOT, card=True, size=(1280, 720))
    found = measure_film(render(shoot, tmp_path / "film.mp4"), disc_named("2 euro"))
    assert found.friction == pytest.approx(0.25, rel=0.03)
    assert "card_disagrees" in [warning.name for warning in found.warnings]


def test_untagged_slow_motion_is_asked_about(tmp_path):
    path = render(replace(SHOOT, rate=60, slowed=4), tmp_path / "film.mp4")
    found = measure_film(path, EURO)
    assert found.suspect
    assert "--slowed 4" in found.warnings[0].in_language("fr")
    corrected = measure_film(path, EURO, slowed=4)
    assert not corrected.suspect
    assert corrected.friction == pytest.approx(0.25, rel=0.03)


@pytest.mark.parametrize(("rate", "tag"), [(30, 60), (20, 30), (60, 120)])
def test_an_ordinary_android_film_is_not_taken_for_slow_motion(film, tmp_path, rate, tag):
    shoot = replace(SHOOT, rate=rate, tagged=True, tag=tag)
    write_film(tmp_path / "film.mp4", [(n / rate, frames_of(film)[0][1]) for n in range(3)], shoot)
    with Footage(tmp_path / "film.mp4", None) as footage:
        assert (footage.slowed, footage.tagged) == (1, None)


def test_dropped_frames_do_not_change_a_tagged_slowing(film, tmp_path):
    picture = frames_of(film)[0][1]
    frames = [(n / 120, picture) for n in range(30) if n % 7 != 3]
    write_film(tmp_path / "film.mp4", frames, replace(SHOOT, rate=120, slowed=4, tagged=True))
    with Footage(tmp_path / "film.mp4", None) as footage:
        assert footage.slowed == 4


def test_a_high_friction_is_doubted_and_saved_as_an_estimate(film, tmp_path):
    options = ("--coin", "1 euro", "--slowed", 2, "--save", tmp_path / "table.toml")
    assert "very high for a table" in run("calibrate", film, *options).err
    assert load_surface(tmp_path / "table.toml").standing == "estimate"


def test_a_tag_in_another_encoding_does_no_harm(film, tmp_path):
    data = film.read_bytes()
    assert b"Lavf" in data
    (tmp_path / "latin.mp4").write_bytes(data.replace(b"Lavf", "Café".encode("latin-1")))
    assert measure_film(tmp_path / "latin.mp4", EURO).friction == measure_film(film, EURO).friction


def test_a_rare_colour_tag_does_no_harm(film, tmp_path):
    write_film(path := tmp_path / "film.mp4", frames_of(film), replace(SHOOT, matrix=10))
    with av.open(str(path)) as container:
        assert next(container.decode()).colorspace == 10
    assert measure_film(path, EURO).friction == pytest.approx(0.25, rel=0.03)


@pytest.mark.parametrize("matrix", range(3, 15))
def test_every_colour_tag_can_be_decoded(tmp_path, matrix):
    frames = [(n / 30, np.full((128, 128, 3), 40 * n, np.uint8)) for n in range(3)]
    write_film(tmp_path / "film.mp4", frames, Shoot(size=(128, 128), matrix=matrix))
    with Footage(tmp_path / "film.mp4", None) as footage:
        stamps = [frame.stamp for frame in footage.frames()]
        assert footage.sharp(stamps[1]).mean() == pytest.approx(40, abs=3)


def test_a_refused_film_does_not_end_a_run(film, tmp_path):
    (cut := tmp_path / "cut.mp4").write_bytes(film.read_bytes()[:900])
    result = run("calibrate", cut, film, tmp_path / "absent.csv", "--coin", "1 euro", "--json")
    assert result.json["friction"] == pytest.approx(0.25, rel=0.03)
    assert {each["file"] for each in result.json["refused"]} == {
        str(cut),
        str(tmp_path / "absent.csv"),
    }
    assert f"Left out: {cut}: This is not a whole film" in result.err


def test_progress_and_cancelling(film):
    shares = []
    measure_film(film, EURO, progress=shares.append)
    assert (shares == sorted(shares), shares[0], shares[-1]) == (True, 0, 1)
    shares.clear()
    with pytest.raises(FilmCancelledError):
        measure_film(film, EURO, progress=shares.append, cancelled=lambda: len(shares) == 3)
    assert len(shares) == 3


def test_the_command_pools_a_film_with_a_track(film, tmp_path):
    outputs = ("--save", tmp_path / "table.toml", "--plot", tmp_path / "fit.png")
    found = run("calibrate", film, saved(tmp_path, PLAIN), "--coin", "€1", "--json", *outputs).json
    assert found["friction"] == pytest.approx(0.25, rel=0.01)
    assert (len(found["tracks"]), found["films"][0]["scale"]) == (2, "coin")
    assert load_surface(tmp_path / "table.toml").friction == found["friction"]
    assert (tmp_path / "fit.png").stat().st_size > 200_000  # with the frame in it


def test_the_diameter_sets_the_scale(film):
    assert measure_film(film, FilmedDisc(46.5)).friction == pytest.approx(0.5, rel=0.03)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ((), '--coin "1 euro"'),
        (("--coin", "10 cents"), "10 US cent"),
        (("--coin", "dime", "--diameter", 20), "not both"),
        (("--diameter", "2,3"), "from 5 to 200 mm"),
        (("--coin", "dime", "--slowed", 0), "--slowed"),
        (("--coin", "dime", "--fps", 240), "--slowed"),
    ],
)
def test_bad_options(film, options, words):
    assert words in run("calibrate", film, *options).refusal


def test_a_renamed_film_is_known_by_its_bytes(film, tmp_path):
    (tmp_path / "download").write_bytes(film.read_bytes())
    assert is_film(tmp_path / "download")
    assert not is_film(saved(tmp_path, PLAIN))


@pytest.mark.parametrize("share", [0, 0.001, 0.05, 0.5])
def test_a_film_that_is_cut_off(film, tmp_path, share):
    data = film.read_bytes()
    (tmp_path / "cut.mp4").write_bytes(data[: int(share * len(data))])
    assert refusal_of(tmp_path / "cut.mp4") == "damaged"


def test_a_film_with_noise_in_it_gives_its_friction_or_a_refusal(film, tmp_path):
    rng = np.random.default_rng(0)
    for _ in range(4):
        data = np.frombuffer(film.read_bytes(), np.uint8).copy()
        data[rng.integers(len(data), size=12)] ^= 0x55
        (tmp_path / "noisy.mp4").write_bytes(data.tobytes())
        try:
            low, high = measure_film(tmp_path / "noisy.mp4", EURO).interval
        except FilmError:
            continue
        assert low < 0.25 < high


def test_files_that_are_no_film(film, tmp_path):
    assert refusal_of(tmp_path / "absent.mp4") == "missing"
    playlist = tmp_path / "list.mp4"
    playlist.write_text("ffconcat version 1.0\nfile slide.mp4\n")
    (tmp_path / "slide.mp4").write_bytes(film.read_bytes())
    assert refusal_of(playlist) == "damaged"


def frames_of(film):
    with av.open(str(film)) as container:
        return [(each.time, each.to_ndarray(format="bgr24")) for each in container.decode()]


def test_a_film_exported_at_twice_its_rate(film, tmp_path):
    twice = [(time + late, frame) for time, frame in frames_of(film) for late in (0, 1 / 60)]
    write_film(tmp_path / "twice.mp4", twice, replace(SHOOT, rate=60))
    assert measure_film(tmp_path / "twice.mp4", EURO).friction == pytest.approx(0.25, rel=0.03)


def test_a_film_with_no_slide_says_what_to_change(film, tmp_path):
    frames = frames_of(film)
    parts = {
        "nothing_moves": [(time, frames[0][1]) for time, _ in frames[:8]],
        "no_rest": frames[:11],
        "picture": frames[:1],
    }
    for key, part in parts.items():
        write_film(tmp_path / "part.mp4", part, SHOOT)
        assert refusal_of(tmp_path / "part.mp4") == key


@pytest.mark.parametrize(
    ("limit", "value", "key"),
    [
        ("MAX_FILM_SECONDS", 2, "too_long"),
        ("MAX_FILM_FRAMES", 50, "too_long"),
        ("MAX_FILM_PIXELS", 300_000, "too_large"),
    ],
)
def test_a_film_past_a_limit_is_refused_unread(film, tmp_path, monkeypatch, limit, value, key):
    monkeypatch.setattr(limits, limit, value)
    shares = []
    with pytest.raises(FilmError) as refusal:
        measure_film(repeat(film, tmp_path / "long.mp4", 5), EURO, progress=shares.append)
    assert (refusal.value.phrase.cause.name, shares) == (key, [])
