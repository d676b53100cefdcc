"""A track file's columns: what each holds, which object it belongs to, and its scale.

All three come from the headings where they say. Otherwise the scale comes from the user.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from sandbox.files.words import quoted
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.numbers import MILLIMETRES, PIXELS, RADIANS_A_SECOND, SECONDS, SPELLINGS
from sandbox.model.trace import Floats

_UNITS = {
    word: unit for word, unit in SPELLINGS.items() if unit in (*MILLIMETRES, *SECONDS, PIXELS)
}
_DIFFERENCES = frozenset(["delta", "δ", "step", "diff", "difference"])
_BEFORE_UNIT = frozenset(["in", "en", "em", "unit", "units", "unite", "unites", "einheit"])
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_OWNER = re.compile(r"(.*):(?![^()\[\]]*[)\]])(.*)", re.DOTALL)  # a colon outside brackets
_RATE = re.compile(r"[a-z]+ ?(/ ?s|[. ·*]s\^?[-−])\^?(\d?)")
_JOINED_AXIS = re.compile(r"(?<=[a-z])(?=[XYZ]\b)|(?<=\b[xyz])(?=[A-Z]|px\b|pix)")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_LONGEST_NAME = 200

Axes = tuple[int, ...]  # an object's columns: its x and y and perhaps z, or one distance

_PIXEL_SIZES = (0.001, 100.0)  # mm


class Role(Enum):
    TIME = auto()
    INTERVAL = auto()
    FRAME = auto()
    X = auto()
    Y = auto()
    Z = auto()
    DISTANCE = auto()
    OBJECT = auto()
    SPIN = auto()
    DIAMETER = auto()
    HOLE = auto()
    CONTACT = auto()
    FREE = auto()
    SPEED = auto()
    ACCELERATION = auto()
    OTHER = auto()
    UNKNOWN = auto()


# The first role with a word in the name wins: "x velocity" is a speed.
_WORDS = {
    Role.ACCELERATION: "ax ay az acc accel acceleration beschleunigung aceleracion 加速度",
    Role.SPEED: "vx vy vz vel velocity speed vitesse geschwindigkeit velocidad velocidade 速度",
    Role.SPIN: "spin",
    Role.HOLE: "hole",
    Role.DIAMETER: "diameter",
    Role.CONTACT: "contact",
    Role.FREE: "free",
    Role.OTHER: "angle theta θ ω error uncertainty incertitude sigma delta δ force momentum "
    "energy likelihood width height rate note notes comment date dx dy dz ds δx δy δs",
    Role.Z: "z rz cz zpos posz z座標",
    Role.INTERVAL: "dt δt interval intervalle timestep period",
    Role.TIME: "t time times timestamp temps zeit tiempo tempo tid tijd 時間 時刻",
    Role.X: "x rx cx xpos posx pixelx abscisse x座標",
    Role.Y: "y ry cy ypos posy pixely ordonnee y座標",
    Role.FRAME: "frame frames image bild cuadro フレーム",
    Role.DISTANCE: "position pos distance displacement weg strecke ort posicion distancia "
    "posicao posizione 位置 距離",
    Role.OBJECT: "coin id object objet body particle track name label run trial turn",
}
_WORD_SETS = {role: frozenset(words.split()) for role, words in _WORDS.items()}
_LETTERS = {"v": Role.SPEED, "a": Role.ACCELERATION, "s": Role.DISTANCE, "d": Role.DISTANCE}
_AXES = {"x": Role.X, "y": Role.Y}


@dataclass(frozen=True, slots=True)
class Heading:
    """`owner` and `label` say which object or run the column belongs to, where the file does:
    the first from above or before the name, and the second from what else is in the name.

    `axis` is set where the name could also be that of a position, as "a x" can.
    """

    text: str
    role: Role
    unit: str = ""
    owner: str = ""
    label: str = ""
    axis: Role | None = None

    @property
    def in_pixels(self) -> bool:
        return self.unit == PIXELS


def heading_of(name: str, unit_cell: str = "", owner: str = "") -> Heading:
    """`unit_cell` is what stands under the name, in a file with a row of units."""
    text = bare = name.strip()[:_LONGEST_NAME]
    if owned := _OWNER.fullmatch(text):  # Logger Pro writes "Run 1: Time (s)".
        owner, bare = owned[1].strip(), owned[2]
    bare, unit, aside = _without_brackets(unicodedata.normalize("NFKC", bare))
    typed, named_unit = _words_and_unit(bare, unit_known=bool(unit))
    # An unknown word in brackets may be a unit, as in "x (rods)", or a name, as in "x (Dime)".
    unit = unit or named_unit or unit_of(unit_cell) or _plain(aside)
    words = [word for word in map(_plain, typed) if not word.isdigit()]
    role = _role(words, unit)
    own = _WORD_SETS.get(role, frozenset()) | _WORD_SETS[Role.DISTANCE]
    axis = _other_reading(words, role)
    label = [
        word for word in typed if _plain(word) not in own and not (axis and word.lower() in _AXES)
    ]
    return Heading(text, role, unit, owner, " ".join([*label, aside]).strip(), axis)


def unit_of(cell: str) -> str:
    """The cell as a unit in its usual spelling, such as "mm" or "m/s"; nothing if it is none."""
    text = _plain(cell[:_LONGEST_NAME]).strip("()[] .")
    first, *rest = re.split(r"[ :=]+", text, maxsplit=1)
    if rest and first in _BEFORE_UNIT:
        text = rest[0]
    return _UNITS.get(text, text if _RATE.fullmatch(text) else "")


def units_in_remark(text: str) -> set[str]:
    """The units that a line such as "time in s, positions in mm" gives to times and positions."""
    found = set()
    measured = (Role.TIME, Role.X, Role.Y, Role.DISTANCE)
    listing = False
    for clause in re.split(r"[;,.]\s|;|\t", _plain(text[: 5 * _LONGEST_NAME])):
        if re.search(r"\d *[^\W\d_]|/", clause):  # "a 23 mm coin", "speeds in m/s"
            continue
        marks = re.findall(r"[^\W\d_]+|[:=(\[]", clause)
        roles = [_role([word.removesuffix("s") or word], "") for word in marks if len(word) > 1]
        roles += [_role([word], "") for word in marks if word not in _UNITS]
        listing = listing or any(word.startswith(("unit", "einheit")) for word in marks)
        if Role.DIAMETER not in roles and (listing or any(role in measured for role in roles)):
            for before, word, after in zip(["", *marks], marks, [*marks[1:], ""], strict=False):
                stated = listing or before in _BEFORE_UNIT or before in ":=(["
                if stated and word in _UNITS and not (word == "in" and after):
                    found.add(_UNITS[word])
    return found


def _plain(text: str) -> str:
    """Lower case, with no accents on Latin letters."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.strip(" \t\"'#")))
    return unicodedata.normalize("NFC", bare).casefold().strip()


def _without_brackets(text: str) -> tuple[str, str, str]:
    """The name, the unit in its brackets, and any other word there. "x(t)" has neither."""
    unit = aside = ""
    for inside in _BRACKETED.findall(text):
        words = _WORD.findall(_plain(inside))
        named = [_UNITS[word] for word in words if word in _UNITS and word != "in"]
        plain = len(named) == 1 and not re.search(r"[\d/]", inside)  # "ms since start"
        if found := unit_of(inside) or (named[0] if plain else ""):
            unit = found
        elif re.search(r"[^t\W\d]", _plain(inside)):
            aside = inside.strip()
    return _BRACKETED.sub(" ", text), unit, aside


def _words_and_unit(text: str, *, unit_known: bool) -> tuple[list[str], str]:
    """The words as they were typed, and a unit among them: "x_mm", "t/s", "x in cm", "px_x"."""
    text = _JOINED_AXIS.sub(" ", text.strip(" \t\"'#"))
    unit = ""
    if (rate := _RATE.search(text.lower())) and rate.start() and rate.end() == len(text):
        text, unit = text[: rate.start()], rate[0]
    typed = _WORD.findall(text)
    words = [_plain(word) for word in typed]
    letters = [index for index, word in enumerate(words) if not word.isdigit()]
    if not unit and not unit_known and len(letters) > 1:
        # A unit of one letter could be an object's name, unless it comes after the quantity.
        for index in reversed(letters):
            word, last = words[index], index == letters[-1]
            follows = index > 0 and _role([words[index - 1]], "") is not Role.UNKNOWN
            follows = follows or (index > 0 and words[index - 1] in _BEFORE_UNIT)
            clear = word not in ("in", "min") and (
                len(word) > 1 or (follows and typed[index] == word)
            )
            if word in _UNITS and (last or clear):
                unit = _UNITS[word]
                del typed[index], words[index]
                break
    if not unit and any("pixel" in word for word in words):
        unit = PIXELS
    return [each for each, word in zip(typed, words, strict=True) if word not in _BEFORE_UNIT], unit


def _other_reading(words: list[str], role: Role) -> Role | None:
    """The axis, if only a lone letter keeps the name from being a position: "a x", "x T"."""
    others = [word for word in words if word not in ("a", "v", "t", "z")]
    axis = _role(others, "")
    return axis if axis is not role and axis in _AXES.values() else None


def _role(words: list[str], unit: str) -> Role:
    if words[:1] == ["v"] or words in (["a", "x"], ["a", "y"]):
        return _LETTERS[words[0]]
    role = next((role for role, known in _WORD_SETS.items() if known.intersection(words)), None)
    if _WORD_SETS[Role.TIME].intersection(words) and _DIFFERENCES.intersection(words):
        return Role.INTERVAL
    if role is None and len(words) == 1:
        role = _LETTERS.get(words[0])
    if role is not Role.SPIN and (rate := _RATE.fullmatch(unit)):
        return Role.ACCELERATION if rate[2] == "2" else Role.SPEED
    if role is Role.TIME and unit in ("frame", "frames"):
        return Role.FRAME
    if role in (None, Role.OBJECT) and (unit or _UNITS.get("".join(words))) in SECONDS:
        return Role.TIME
    if role is None and unit in MILLIMETRES:
        return Role.DISTANCE
    return role or Role.UNKNOWN


def paired_axes(xs: Sequence[int], ys: Sequence[int], headings: Sequence[Heading]) -> list[Axes]:
    """By the object's name where each y has an x of that name, and otherwise in order."""
    named = {_whose(headings[index]): index for index in ys}
    across = {_whose(headings[index]) for index in xs}
    if len(named) == len(ys) and len(across) == len(xs) and named.keys() <= across:
        whose = [_whose(headings[x]) for x in xs]
        return [(x, named[key]) if key in named else (x,) for x, key in zip(xs, whose, strict=True)]
    return [*zip(xs, ys, strict=False), *((x,) for x in xs[len(ys) :])]


def clocks_for(
    objects: Sequence[Axes], clocks: Sequence[int], headings: Sequence[Heading]
) -> list[int]:
    """Each object's column of time: the one of its name, or its turn, or the nearest before it."""
    chosen = []
    for turn, (first, *_) in enumerate(objects):
        owner, label = _whose(headings[first])
        named = [each for each in clocks if label and _whose(headings[each])[1] == label]
        owned = [each for each in named or clocks if _whose(headings[each])[0] == owner]
        likely = owned or named or clocks
        if len(likely) == len(objects):
            chosen.append(likely[turn])
        else:
            chosen.append(max((each for each in likely if each < first), default=likely[0]))
    return chosen


def names_of(objects: Sequence[Axes], headings: Sequence[Heading]) -> list[str]:
    """What tells each object from the others. A lone object needs no name."""
    if len(objects) == 1:
        return [""]
    firsts = [headings[axes[0]] for axes in objects]
    parts = ([each.owner for each in firsts], [each.label for each in firsts])
    telling = [part for part in parts if len(set(part)) > 1]
    names = [" ".join(part[at] for part in telling).strip() for at in range(len(objects))]
    return [
        name if name and not name.isdigit() else f"object {name or number}"
        for number, name in enumerate(names, 1)
    ]


def _whose(heading: Heading) -> tuple[str, str]:
    return heading.owner.casefold(), heading.label.casefold()


@dataclass(frozen=True, slots=True)
class Units:
    """What the user says of a file. Where it goes unused, a line is added to `notes`."""

    length: str | None = None
    time: str | None = None
    fps: float | None = None
    pixel: float | None = None  # mm

    def __post_init__(self) -> None:
        for given, known in ((self.length, MILLIMETRES), (self.time, SECONDS)):
            if given is not None and given not in known:
                raise InputError(f"there is no unit {quoted(given)}. Use one of {', '.join(known)}")
        if self.fps is not None:
            limits.require_within("the frame rate", self.fps, 1, limits.MAX_FRAME_RATE, "frames/s")
        if self.pixel is not None:
            limits.require_within("the size of a pixel", self.pixel, *_PIXEL_SIZES, "mm")

    def millimetres(
        self, heading: Heading, axes: Sequence[Heading], remarked: str, notes: list[str]
    ) -> float:
        """The millimetres in one unit of a column. `axes` are all the object's columns, and
        `remarked` is the unit that a comment gives."""
        stated = heading.unit or next((axis.unit for axis in axes if axis.unit), "")
        if stated in MILLIMETRES:
            if self.length not in (None, stated):
                notes.append(f"the file gives lengths in {stated}, so --unit was not used")
            if self.pixel is not None:
                notes.append(f"the file gives lengths in {stated}, so --pixel was not used")
            return MILLIMETRES[stated]
        if stated == PIXELS or (remarked == PIXELS and not stated):
            if self.pixel is None:
                raise InputError(
                    "the positions are in pixels, whose size is unknown. Give it with --pixel MM: "
                    "a length in the picture in mm, divided by the same length in pixels"
                )
            return self.pixel
        if self.pixel is not None and self.length is not None:
            raise InputError("--unit and --pixel both give the scale of its positions. Keep one")
        if given := self.pixel or MILLIMETRES.get(self.length or ""):
            if remarked not in ("", self.length):
                notes.append(f"a comment gives lengths in {remarked}, but the option was followed")
            return given
        if remarked and not stated:
            notes.append(f"lengths were read in {remarked}, as a comment says")
            return MILLIMETRES[remarked]
        unknown = f"{quoted(stated)} is unknown" if stated else "is unknown"
        raise InputError(
            f"the unit of length {unknown}. Give it with --unit m, cm or mm, or with --pixel MM"
        )

    def seconds(self, heading: Heading, stamps: Floats, remarked: str, notes: list[str]) -> float:
        """The seconds in one unit of a column of times or frame numbers."""
        if heading.role is Role.FRAME:
            return self.frame_seconds()
        unit = heading.unit if heading.unit in SECONDS else self.time or remarked or None
        known = stamps[~np.isnan(stamps)]
        if unit is None and len(known) > 2 and (known == np.round(known)).all():
            # Nobody films a slide at one frame a second.
            if self.fps is None:
                raise InputError(
                    "the times are whole numbers with no unit. Give --time-unit ms if they are "
                    "milliseconds, or the frame rate with --fps if they count frames"
                )
            return self.frame_seconds()
        if unit is None and heading.unit:
            notes.append(f"{quoted(heading.unit)} is no known unit of time, so seconds were taken")
        if self.fps is not None:
            notes.append("the file gives times and no frame numbers, so --fps was not used")
        if self.time not in (None, unit):
            notes.append(f"the file gives times in {unit}, so --time-unit was not used")
        return SECONDS[unit or "s"]

    def frame_seconds(self) -> float:
        if self.fps is None:
            raise InputError(
                'no column holds times. Name one "t", or give the frame rate with --fps'
            )
        return 1 / self.fps

    def radians_a_second(self, heading: Heading) -> float:
        if heading.unit and heading.unit not in RADIANS_A_SECOND:
            raise InputError(f"the unit of spin {quoted(heading.unit)} is unknown. Use rad/s")
        return RADIANS_A_SECOND[heading.unit or "rad/s"]
