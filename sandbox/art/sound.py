"""The sounds of the table, synthesized as mono 16-bit samples. Speeds are in mm/s."""

import math
import wave as wav
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from sandbox.art.coins import look_of
from sandbox.art.designs import design_of
from sandbox.model.coin import Coin

RATE = 44_100

Samples = NDArray[np.int16]
Wave = NDArray[np.float64]

# The lowest bending modes of a free disc: (λ², loudness). Poisson's ratio is a third.
_DISC_MODES = ((5.253, 1.0), (9.084, 0.5), (12.23, 0.45), (20.52, 0.2), (21.6, 0.15))
_POISSON = 1 / 3
# Real coins ring at 8 to 17 kHz, which is piercing or unheard, so all are lowered alike.
_TRANSPOSE = 1 / 3
_LOWEST, _HIGHEST = 180.0, 7_000.0  # Hz, for the first mode of a coin of the user's own
_HIGHEST_PARTIAL = 16_000.0  # Hz
_FREE_COIN = 3_300.0  # Hz: the coin of a toss, a flip or a fall
_SILENT_IMPACT, _LOUDEST_IMPACT = 8.0, 1_500.0
_LOUDEST_SLIDE = 700.0
_LOOP_SECONDS = 2
_SLIDE_LEVEL = 0.075  # RMS


@dataclass(frozen=True, slots=True)
class _Rub:
    """A band of noise round `pitch` Hz, `octaves` wide. `grit` makes it uneven; `ring` is tonal."""

    pitch: float
    octaves: float
    grit: float
    level: float
    ring: float = 0.0


_RUBS = {
    "ice": _Rub(5_600, 0.7, 0.35, 0.55),
    "glass": _Rub(3_900, 0.6, 0.1, 0.65, ring=3.0),
    "marble": _Rub(2_700, 0.9, 0.3, 0.9, ring=1.2),
    "laminate": _Rub(1_700, 0.9, 0.12, 0.8),
    "wood": _Rub(850, 1.1, 0.42, 1.0, ring=0.8),
    "paper": _Rub(2_300, 1.5, 0.3, 0.85),
    "cloth": _Rub(430, 1.3, 0.15, 0.55),
    "napkin": _Rub(1_250, 1.7, 0.2, 0.45),
    "beer-mat": _Rub(620, 1.0, 0.25, 0.8, ring=0.3),
    "wet-ring": _Rub(1_900, 0.35, 0.6, 0.5, ring=4.0),
    "sugar": _Rub(4_600, 1.1, 0.95, 1.15),
}


@dataclass(frozen=True, slots=True)
class _Body:
    """What a coin may strike: its partials (ratio, loudness) and the pitch of the blow itself."""

    pitch: float
    decay: float
    partials: tuple[tuple[float, float], ...]
    knock: float


# Chosen by the kind of thing, not measured: a full cup is a damped bell, and a saucer a plate.
_BODIES = {
    "cup": _Body(1_480, 0.085, ((1, 1.0), (1.007, 0.5), (2.61, 0.6), (4.72, 0.35)), 3_000),
    "saucer": _Body(2_150, 0.05, ((1, 1.0), (1.73, 0.7), (2.33, 0.6), (3.91, 0.4)), 4_200),
    "peg": _Body(620, 0.016, ((1, 1.6), (2.76, 0.5)), 900),
    "rim": _Body(270, 0.022, ((1, 1.8), (2.2, 1.0), (3.6, 0.6)), 700),
}

# (start in seconds, semitones from A4, seconds to die away)
_CHIMES = {
    "legal": ((0.0, 7, 0.1), (0.08, 14, 0.16)),
    "foul": ((0.0, -11, 0.08), (0.13, -15, 0.13)),
    "win": ((0.0, 3, 0.2), (0.12, 7, 0.2), (0.24, 10, 0.2), (0.38, 15, 0.4), (0.38, 7, 0.35)),
}


def ring_pitch(coin: Coin) -> float:
    """The coin's first bending mode in Hz, as a thin plate of its size, mass and metal."""
    look = look_of(coin)
    metal = design_of(look.currency, look.value, look.hole).metal
    thickness = coin.mass / (metal.density * math.pi * coin.radius**2 * (1 - look.hole**2))
    stiffness = thickness * metal.sound_speed / math.sqrt(12 * (1 - _POISSON**2))
    return _DISC_MODES[0][0] * stiffness / (math.tau * coin.radius**2)


def clink(first: Coin, second: Coin) -> Samples:
    """Two coins meet. Play it at `clink_gain`."""
    pitches = (min(_HIGHEST, max(_LOWEST, ring_pitch(c) * _TRANSPOSE)) for c in (first, second))
    return _clink(*sorted(pitches))


@cache
def strike(hit: str) -> Samples:
    """A coin meets a "cup", a "saucer", a "peg" or the "rim". Play it at `clink_gain`."""
    body = _BODIES[hit]
    ring = _partials(body.partials, body.pitch, body.decay)
    parts = (ring, _knock(body.knock, 0.003), 0.25 * _ring(_FREE_COIN, 0.015))
    return _finished(_mixed([(0.0, part) for part in parts]), 0.7)


def clink_gain(speed: float) -> float:
    """From 0, for coins that barely meet, to 1."""
    return _loudness(speed - _SILENT_IMPACT, _LOUDEST_IMPACT - _SILENT_IMPACT)


@cache
def slide_loop(look: str) -> Samples:
    """A coin sliding, to be played in a loop. A look that is not known sounds like wood."""
    rub = _RUBS.get(look, _RUBS["wood"])
    # Noise made from its spectrum is periodic, so the loop has no seam.
    count = _LOOP_SECONDS * RATE
    wave = _noise(count, rub.pitch, rub.octaves, 1)
    for seed, ratio in enumerate((0.62, 1.0, 1.71), 2):
        wave += 0.2 * rub.ring * _noise(count, rub.pitch * ratio, 0.03, seed)
    wave *= 1 + rub.grit * np.tanh(_noise(count, 45, 1.2, 9))
    wave *= _SLIDE_LEVEL * rub.level / wave.std()
    # It starts at its quietest crossing, so that starting it makes no click either.
    return _samples(np.roll(wave, -int(np.argmin(abs(wave) + abs(np.roll(wave, 1))))))


def slide_gain(speed: float) -> float:
    """From 0 at rest to 1."""
    return _loudness(speed, _LOUDEST_SLIDE)


def slide_pitch(speed: float) -> float:
    """How much faster to play the loop: the grain passes sooner under a quicker coin."""
    return 0.75 + 0.6 * _loudness(speed, 2 * _LOUDEST_SLIDE)


@cache
def toss() -> Samples:
    """A thumb's ping, the warble of a spinning coin, and its landing."""
    ringing = _ring(_FREE_COIN, 0.3)[: round(0.8 * RATE)]
    warble = 0.65 + 0.35 * np.cos(math.tau * 19 * np.arange(len(ringing)) / RATE)
    flight = [(0.0, 0.5 * _knock(1_400, 0.004)), (0.0, 0.55 * ringing * warble)]
    return _finished(_mixed([*flight, *_bounces(0.79, 0.085, 0.68, 6, 900)]), 0.6)


@cache
def flip() -> Samples:
    """A coin is lifted, and lands on its other face."""
    lift = [(0.0, 0.25 * _knock(1_800, 0.004)), (0.0, 0.16 * _ring(_FREE_COIN, 0.09))]
    return _finished(_mixed([*lift, *_bounces(0.44, 0.05, 0.65, 4, 900)]), 0.5)


@cache
def fall() -> Samples:
    """A coin tips over the edge and bounces on the tiles."""
    tip = (0.0, 0.2 * _knock(1_100, 0.006))
    return _finished(_mixed([tip, *_bounces(0.36, 0.2, 0.72, 11, 2_000)]), 0.5)


@cache
def chime(kind: str) -> Samples:
    """Soft mallet notes: rising for "legal", low and falling for "foul", a fanfare for "win"."""
    notes = [(start, _bar(440 * 2 ** (note / 12), decay)) for start, note, decay in _CHIMES[kind]]
    return _finished(_mixed(notes), 0.45 if kind == "win" else 0.3)


def wav_bytes(samples: Samples) -> bytes:
    file = BytesIO()
    with wav.open(file, "wb") as writer:
        writer.setparams((1, samples.itemsize, RATE, 0, "NONE", ""))
        writer.writeframes(samples.tobytes())
    return file.getvalue()


def _loudness(speed: float, loudest: float) -> float:
    return float(min(1.0, max(0.0, speed / loudest)) ** 0.6)


@lru_cache(maxsize=128)
def _clink(low: float, high: float) -> Samples:
    # The table damps a coin that lies on it, so the ring is short. No two are quite in tune.
    rings = [(0.0, _ring(low, 0.03)), (0.0, _ring(high * 1.004, 0.026))]
    return _finished(_mixed([*rings, (0.0, 1.1 * _knock(math.sqrt(low * high), 0.002))]), 0.7)


def _clock(decay: float) -> Wave:
    """The times of the samples, until a sound that dies away in `decay` seconds is gone."""
    return np.arange(round(7 * decay * RATE), dtype=np.float64) / RATE


def _partials(partials: Iterable[tuple[float, float]], pitch: float, decay: float) -> Wave:
    """Each (ratio to `pitch`, loudness). The higher die sooner."""
    time = _clock(decay)
    wave = np.zeros_like(time)
    for ratio, loudness in partials:
        if pitch * ratio < _HIGHEST_PARTIAL:
            wave += (
                loudness * np.cos(math.tau * pitch * ratio * time) * np.exp(-time * ratio / decay)
            )
    return wave


def _ring(pitch: float, decay: float) -> Wave:
    first = _DISC_MODES[0][0]
    return _partials(((mode / first, loudness) for mode, loudness in _DISC_MODES), pitch, decay)


def _bar(pitch: float, decay: float) -> Wave:
    wave = _partials(((1, 1.0), (2, 0.18), (4, 0.12)), pitch, decay)
    return wave * np.minimum(1, _clock(decay) / 0.004)


def _knock(pitch: float, decay: float) -> Wave:
    time = _clock(decay)
    return 0.6 * _noise(len(time), pitch, 1.0, 0) * np.exp(-time / decay)


def _bounces(
    start: float, gap: float, keep: float, count: int, surface_pitch: float
) -> list[tuple[float, Wave]]:
    """Each hop is `keep` times as long, and as loud, as the one before."""
    hit = _mixed([(0.0, _knock(surface_pitch, 0.006)), (0.0, 0.6 * _ring(_FREE_COIN, 0.04))])
    return [(start + gap * (1 - keep**hop) / (1 - keep), hit * keep**hop) for hop in range(count)]


def _noise(count: int, pitch: float, octaves: float, seed: int) -> Wave:
    """Periodic noise with an RMS of 1, in a band round `pitch`."""
    pitches = np.maximum(np.fft.rfftfreq(count, 1 / RATE), 1e-3)
    band = np.exp(-0.5 * (np.log2(pitches / pitch) / octaves) ** 2) / np.sqrt(pitches)
    phases = np.random.RandomState(seed).uniform(0, math.tau, len(pitches))
    wave = np.fft.irfft(band * np.exp(1j * phases), count)
    return np.asarray(wave / wave.std())


def _mixed(parts: list[tuple[float, Wave]]) -> Wave:
    """Each (start in seconds, wave) added together."""
    placed = [(round(start * RATE), wave) for start, wave in parts]
    total = np.zeros(max(start + len(wave) for start, wave in placed))
    for start, wave in placed:
        total[start : start + len(wave)] += wave
    return total


def _finished(wave: Wave, peak: float) -> Samples:
    """Scaled to `peak`, and faded at both ends so that it starts and stops without a click."""
    time = np.arange(len(wave)) / RATE
    wave = wave * np.minimum(1, time / 0.0003) * np.minimum(1, time[::-1] / 0.02)
    return _samples(wave * peak / abs(wave).max())


def _samples(wave: Wave) -> Samples:
    return np.asarray(np.rint(wave * np.iinfo(np.int16).max), dtype=np.int16)
