"""The one reader of a number that someone typed: in an option, a field or a file.

It takes decimal points and commas, grouped thousands and full-width digits, and converts units.
A MisfitError says why a text is refused, in words that follow the name of its place.
"""

import math
import re
import unicodedata

from sandbox.model.errors import MisfitError
from sandbox.model.phrase import Phrase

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


LONGEST_NUMBER = 100  # characters
_LISTED_UNITS = 3  # in a message
_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'’_ ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?", re.ASCII)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_WHOLE = re.compile(r"[+-]?\d+", re.ASCII)
_WITH_UNIT = re.compile(r"(.*\d[.,]?) *(\D*)", re.ASCII)
_NOT_FINITE = re.compile(r"[+-]?(nan|inf|infinity)")
# The ordinal sign and the ring are typed for degrees, and an input method gives 、 for a comma.
_LOOK_ALIKES = str.maketrans("−–º˚、。", "--°°,.")


def read_number(text: str, unit: str = "", *, most: float = math.inf) -> float:
    """The number in `unit`, which is also that of a bare number. With no `unit`, none is taken.

    "1,250" is refused as ambiguous, unless 1250 is past the `most` that it could mean.

    >>> read_number("0,05 m", "mm")
    50.0
    """
    digits, written = split_unit(text)
    number = digits_value(digits)
    if math.isnan(number):
        fault = "infinite" if _NOT_FINITE.fullmatch(digits.lower()) else "not_number"
        raise MisfitError(Phrase(f"value_error.{fault}", value=_shown(text)))
    size = _size_of(written, unit, text)
    if "," in digits and _may_be_thousands(digits, most / size):
        raise _ambiguous(digits, text)
    if not math.isfinite(number * size):
        raise MisfitError(Phrase("value_error.infinite", value=_shown(text)))
    # Rounded, so that 0.07 m is 70 mm to the last bit.
    return number if size == 1 else float(f"{number * size:.15g}")


def read_whole(text: str, unit: str = "") -> int:
    """A whole number, read as `read_number` does. "1.250" is ambiguous too."""
    digits, written = split_unit(text)
    if _may_be_thousands(digits, math.inf):
        raise _ambiguous(digits, text)
    number = read_number(text, unit)
    if _WHOLE.fullmatch(digits) and not written:
        return int(digits)  # a float would round a long seed
    if not number.is_integer():
        raise MisfitError(Phrase("value_error.not_whole", value=_shown(text)))
    return int(number)


def split_unit(text: str) -> tuple[str, str]:
    """The digits, and the unit after them in its usual spelling if it has one."""
    plain = plain_signs(text)
    found = _WITH_UNIT.fullmatch(plain) if len(plain) <= LONGEST_NUMBER else None
    if found is None:
        return plain, ""
    written = found[2].casefold().replace("é", "e").replace("è", "e")
    return found[1], SPELLINGS.get(written, written)


def digits_value(digits: str) -> float:
    """NaN if they are no number. A lone comma or point is the decimal mark."""
    if len(digits) > LONGEST_NUMBER:
        return math.nan
    if _PLAIN.fullmatch(digits):
        return float(digits.replace(",", "."))
    if mark := thousands_mark(digits):
        return float(digits.replace(mark, "").replace(",", "."))
    return math.nan


def thousands_mark(digits: str) -> str:
    """The mark that could group these digits in thousands, or nothing."""
    grouped = _GROUPED.fullmatch(digits)
    return grouped[1] if grouped else ""


def plain_signs(text: str) -> str:
    """The text with ordinary digits, signs and spaces, and nothing invisible."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_LOOK_ALIKES))
        text = "".join(sign for sign in text if unicodedata.category(sign) != "Cf")
    return text.strip()


def _size_of(written: str, unit: str, text: str) -> float:
    if not written:
        return 1.0
    if not unit:
        raise MisfitError(Phrase("value_error.not_plain", value=_shown(text)))
    sizes = units_like(unit)
    if written not in sizes:
        units = ", ".join(list(sizes)[:_LISTED_UNITS])
        raise MisfitError(Phrase("value_error.other_unit", unit=_shown(written), units=units))
    return sizes[written]


def _may_be_thousands(digits: str, most: float) -> bool:
    return bool(_THOUSANDS_OR_DECIMALS.fullmatch(digits)) and (
        1000 * abs(digits_value(digits)) <= most
    )


def _ambiguous(digits: str, text: str) -> MisfitError:
    thousands, decimals = re.sub("[.,]", "", digits), digits.replace(",", ".")
    return MisfitError(
        Phrase("value_error.ambiguous", value=_shown(text), thousands=thousands, decimals=decimals)
    )


def _shown(text: str) -> str:
    return '"' + "".join(sign if sign.isprintable() else " " for sign in text[:40]) + '"'
