"""What each coin is made of and what it shows. The shipped designs are in assets/art/."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from sandbox.art.palette import Colour
from sandbox.art.shapes import FilledShape, shapes_of
from sandbox.model.folders import ASSETS, read_asset


@dataclass(frozen=True, slots=True)
class Metal:
    """Round figures for the alloy: `density` in g/mm³, and `sound_speed`, √(E/ρ), in mm/s."""

    colour: Colour
    density: float
    sound_speed: float


METALS = {
    "aluminium": Metal((212, 219, 228), 2.7e-3, 5.05e6),
    "cupronickel": Metal((200, 202, 202), 8.9e-3, 4.1e6),
    "brass": Metal((226, 184, 80), 8.5e-3, 3.5e6),
    "nickel-brass": Metal((228, 194, 118), 8.6e-3, 3.7e6),
    "bronze": Metal((238, 166, 120), 8.8e-3, 3.6e6),
}
ENAMELS: dict[str, Colour] = {
    "ink": (26, 33, 42),
    "navy": (16, 32, 66),
    "pine": (12, 44, 36),
    "wine": (62, 18, 22),
    "plum": (44, 22, 52),
}

_HOLE_SLACK = 0.02  # how far a coin's hole may be from the one that a picture was drawn round


@dataclass(frozen=True, slots=True)
class Design:
    """Drawings are on a coin of radius 100. `hole` is a share of the diameter.

    `heads` stands on a field of `enamel`. `tails`, if any, replaces the plain number. `ring` is
    the outer metal of a bimetal coin, and `sides` gives the inside of the rim that many flats.
    """

    metal: Metal
    enamel: Colour
    heads: tuple[FilledShape, ...]
    tails: tuple[FilledShape, ...] = ()
    ring: Metal | None = None
    sides: int = 0
    hole: float = 0.0


@lru_cache(maxsize=256)
def design_of(currency: str, value: int, hole: float) -> Design:
    """The shipped design, or a rosette for a value or a hole of the user's own."""
    entry = _catalogue().get((currency, value))
    if entry is None or abs(entry.get("hole", 0.0) - hole) > _HOLE_SLACK:
        return _own_design(value, hole)
    return Design(
        METALS[entry["metal"]],
        ENAMELS[entry["enamel"]],
        shapes_of(entry["heads"]),
        shapes_of(entry.get("tails", ())),
        METALS[entry["ring"]] if "ring" in entry else None,
        entry.get("sides", 0),
        hole,
    )


@cache
def _catalogue() -> dict[tuple[str, int], dict[str, Any]]:
    return {
        (path.stem, entry["value"]): entry
        for path in (ASSETS / "art").glob("*.toml")
        for entry in read_asset(path)["coins"]
    }


def _own_design(value: int, hole: float) -> Design:
    """Metal, enamel and the number of rays follow the value, so that near values differ."""
    metals, enamels = list(METALS.values()), list(ENAMELS.values())
    plain = Design(metals[value % len(metals)], enamels[value // 2 % len(enamels)], (), hole=hole)
    rays = 5 + value % 4
    return replace(plain, heads=_sunrise(rays + 2, 100 * hole) if hole else _rosette(rays))


def _rosette(rays: int) -> tuple[FilledShape, ...]:
    y = -28
    turn = [rays, 360 / rays, 0, y]
    return shapes_of(
        [
            {"ovals": [[0, y, 37]], "tone": 0.6},
            {"ovals": [[0, y, 31]], "tone": 0},
            {"fill": f"M0,{y} L0,{y - 50} 11,{y - 15}", "repeat": turn, "edge": 2, "tone": 0.7},
            {"fill": f"M0,{y} L0,{y - 50} -11,{y - 15}", "repeat": turn},
            {"ovals": [[0, y, 7]], "edge": 2},
        ]
    )


def _sunrise(rays: int, hole_radius: float) -> tuple[FilledShape, ...]:
    """Rays round the top of the hole, which leave room for the value below it."""
    band = 100 - hole_radius
    root, tip = hole_radius + 0.14 * band, hole_radius + 0.72 * band
    ray = f"M{-0.1 * band},{-root} L0,{-tip} {0.1 * band},{-root}"
    half = (rays + 1) // 2
    step = 100 / (half - 1)
    return shapes_of([{"fill": ray, "repeat": [half, way * step, 0, 0]} for way in (-1, 1)])
