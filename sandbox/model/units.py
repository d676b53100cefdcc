"""The units in which people give figures, and the ways in which they spell them."""

import math

PIXELS = "px"
MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "dm": 100.0, "km": 1e6, "in": 25.4, "ft": 304.8}
SECONDS = {"s": 1.0, "ms": 1e-3, "min": 60.0, "us": 1e-6, "ns": 1e-9}
RADIANS_A_SECOND = {"rad/s": 1.0, "deg/s": math.pi / 180, "rev/s": math.tau, "rpm": math.tau / 60}
# The size of each unit among those of its kind, the commonest first.
_KINDS = (
    MILLIMETRES,
    SECONDS,
    RADIANS_A_SECOND,
    {"mm/s": 1.0, "cm/s": 10.0, "m/s": 1000.0, "km/h": 1e6 / 3600},
    {"deg": 1.0, "rad": 180 / math.pi},
    {"g": 1.0, "kg": 1000.0, "mg": 1e-3},
    {"fps": 1.0},
    {"x": 1.0},
    {PIXELS: 1.0},
)
# In lower case, with no accents.
_OTHER_SPELLINGS = {
    "m": "meter meters metre metres metro metros metern メートル",
    "cm": "centimeter centimeters centimetre centimetres zentimeter センチ",
    "mm": "millimeter millimeters millimetre millimetres ミリ",
    "in": "inch inches",
    "ft": "foot feet",
    "s": "sec secs second seconds seconde secondes sekunde sekunden seg segundos 秒",
    "ms": "msec millis millisecond milliseconds milliseconde millisecondes millisekunden",
    "min": "mins minute minutes 分",
    "us": "μs microseconds",
    "ns": "nanoseconds",
    "deg/s": "°/s",
    "deg": "° degree degrees degre degres 度",
    "rad": "radian radians",
    "g": "gram grams gramme grammes",
    "fps": "hz /s frames/s images/s i/s",
    "x": "× times fois 倍",
    PIXELS: "pixel pixels pix",
}
SPELLINGS = {
    **{unit: unit for kind in _KINDS for unit in kind},
    **{word: unit for unit, words in _OTHER_SPELLINGS.items() for word in words.split()},
}


def units_like(unit: str) -> dict[str, float]:
    """Each unit of the same kind, with how many of `unit` it makes."""
    kind = next(kind for kind in _KINDS if unit in kind)
    return {name: size / kind[unit] for name, size in kind.items()}
