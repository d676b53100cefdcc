"""What a column of a track file holds, from its name and its unit."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto

from sandbox.model.numbers import MILLIMETRES, PIXELS, SECONDS, SPELLINGS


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


_UNITS = {
    word: unit for word, unit in SPELLINGS.items() if unit in (*MILLIMETRES, *SECONDS, PIXELS)
}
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
_DIFFERENCES = frozenset(["delta", "δ", "step", "diff", "difference"])
_LETTERS = {"v": Role.SPEED, "a": Role.ACCELERATION, "s": Role.DISTANCE, "d": Role.DISTANCE}
_AXES = {"x": Role.X, "y": Role.Y}
_BEFORE_UNIT = frozenset(["in", "en", "em", "unit", "units", "unite", "unites", "einheit"])
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_OWNER = re.compile(r"(.*):(?![^()\[\]]*[)\]])(.*)", re.DOTALL)  # a colon outside brackets
_RATE = re.compile(r"[a-z]+ ?(/ ?s|[. ·*]s\^?[-−])\^?(\d?)")
_JOINED_AXIS = re.compile(r"(?<=[a-z])(?=[XYZ]\b)|(?<=\b[xyz])(?=[A-Z]|px\b|pix)")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_LONGEST_NAME = 200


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
