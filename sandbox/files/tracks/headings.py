"""What a column of a track file holds, from its name and its unit."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
    TIME = auto()
    FRAME = auto()
    X = auto()
    Y = auto()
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


PIXELS = "px"
MILLIMETRES = {"m": 1000.0, "cm": 10.0, "mm": 1.0, "dm": 100.0, "km": 1e6, "in": 25.4, "ft": 304.8}
SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "min": 60.0}
_SPELLINGS = {
    "m": "meter meters metre metres metro metros",
    "cm": "centimeter centimeters centimetre centimetres",
    "mm": "millimeter millimeters millimetre millimetres",
    "in": "inch inches",
    "ft": "foot feet",
    "s": "sec secs second seconds seconde secondes sekunden seg segundos 秒",
    "ms": "msec millis millisecond milliseconds millisecondes",
    "us": "μs microseconds",
    PIXELS: "pixel pixels pix",
}
_UNITS = {
    **{unit: unit for unit in (*MILLIMETRES, *SECONDS, PIXELS)},
    **{word: unit for unit, words in _SPELLINGS.items() for word in words.split()},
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
    Role.OTHER: "z angle theta θ ω error uncertainty incertitude sigma delta δ force momentum "
    "energy likelihood width height rate note notes comment date",
    Role.TIME: "t time times timestamp temps zeit tiempo tempo tid tijd 時間 時刻",
    Role.X: "x xpos posx pixelx abscisse x座標",
    Role.Y: "y ypos posy pixely ordonnee y座標",
    Role.FRAME: "frame frames image bild cuadro フレーム",
    Role.DISTANCE: "position pos distance displacement weg strecke ort posicion distancia "
    "posicao posizione 位置 距離",
    Role.OBJECT: "coin id object objet body particle track name label run trial turn",
}
_WORD_SETS = {role: frozenset(words.split()) for role, words in _WORDS.items()}
_LETTERS = {"v": Role.SPEED, "a": Role.ACCELERATION, "s": Role.DISTANCE, "d": Role.DISTANCE}
_BRACKETED = re.compile(r"(.*)[(\[]([^()\[\]]*)[)\]]")
_RATE = re.compile(r"[a-z]+ ?(/ ?s|[. ·*]s\^?[-−])\^?(\d?)")
_JOINED_AXIS = re.compile(r"(?<=[a-z])(?=[XY]\b)|(?<=\b[xy])(?=[A-Z])")
_LONGEST_NAME = 200


@dataclass(frozen=True, slots=True)
class Heading:
    """`owner` is the name of the object that the column belongs to, where the file gives one."""

    text: str
    role: Role
    unit: str = ""
    owner: str = ""

    @property
    def in_pixels(self) -> bool:
        return self.unit == PIXELS or "pixel" in self.text.lower()


def heading_of(name: str, unit_cell: str = "", owner: str = "") -> Heading:
    """`unit_cell` is what stands under the name, in a file with a row of units."""
    text = name.strip()[:_LONGEST_NAME]
    if ":" in text:  # Logger Pro writes "Run 1: Time (s)".
        owner = text.rpartition(":")[0].strip()
    words, unit = _name_and_unit(_plain(text.rpartition(":")[2]))
    unit = unit or unit_of(unit_cell)
    return Heading(text, _role(words, unit), unit, owner)


def unit_of(cell: str) -> str:
    """The cell as a unit in its usual spelling, such as "mm" or "m/s"; nothing if it is none."""
    text = _plain(cell[:_LONGEST_NAME]).strip("()[] ")
    return _UNITS.get(text, text if _RATE.fullmatch(text) else "")


def _plain(text: str) -> str:
    """Lower case, with no accents on Latin letters. "posX" becomes "pos x"."""
    text = _JOINED_AXIS.sub(" ", text.strip(" \t\"'#"))
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold().strip()


def _name_and_unit(text: str) -> tuple[list[str], str]:
    unit = ""
    if bracketed := _BRACKETED.fullmatch(text):
        text, inside = bracketed.groups()
        # In "x(t)" the bracket is no unit. Any other word there is one, known or not.
        unit = unit_of(inside) or (inside.strip() if re.search(r"[^t\W\d]", inside) else "")
    elif (rate := _RATE.search(text)) and rate.start() and rate.end() == len(text):
        text, unit = text[: rate.start()], rate[0]
    words = re.findall(r"[^\W\d_]+", text)
    if not unit and len(words) > 1 and words[-1] in _UNITS:  # "x_mm", "t/s", "x in cm"
        unit = _UNITS[words.pop()]
    return [word for word in words if word not in ("in", "en")], unit


def _role(words: list[str], unit: str) -> Role:
    if words[:1] == ["v"] or words in (["a", "x"], ["a", "y"]):
        return _LETTERS[words[0]]
    role = next((role for role, known in _WORD_SETS.items() if known.intersection(words)), None)
    if role is None and len(words) == 1:
        role = _LETTERS.get(words[0])
    if role is not Role.SPIN and (rate := _RATE.fullmatch(unit)):
        return Role.ACCELERATION if rate[2] == "2" else Role.SPEED
    if role is Role.TIME and unit in ("frame", "frames"):
        return Role.FRAME
    if role is None and (unit or _UNITS.get("".join(words))) in SECONDS:
        return Role.TIME
    if role is None and unit in MILLIMETRES:
        return Role.DISTANCE
    return role or Role.UNKNOWN
