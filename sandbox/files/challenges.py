"""The [challenge] table of a scene file."""

import math
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from sandbox.files.typed import Degrees, Length, Speed, naming
from sandbox.files.words import choose
from sandbox.model.challenge import USUAL_PAR, USUAL_WITHIN, Challenge, Objective, Zone
from sandbox.model.gesture import Flick
from sandbox.model.phrase import Phrase
from sandbox.model.table import preset_surfaces

_USUAL = {each.name: each.default for each in fields(Challenge)}
_ANGLE_DECIMALS = 9


@dataclass(frozen=True)
class ZoneKeys:
    x: Length
    y: Length
    diameter: Length


@dataclass(frozen=True)
class SolutionKeys:
    speed: Speed
    angle: Degrees
    offset: float = 0.0


@dataclass(frozen=True)
class ChallengeKeys:
    goal: Objective
    coin: str
    par: int = USUAL_PAR
    zone: ZoneKeys | None = None
    target: str | None = None
    within: Length = USUAL_WITHIN
    between: list[str] = field(default_factory=list)
    banks: int = 0
    spin: bool = False
    clean: bool = False
    surfaces: list[str] = field(default_factory=list)
    solution: list[SolutionKeys] = field(default_factory=list)

    def challenge(self) -> Challenge:
        with naming("zone"):
            zone = Zone(**asdict(self.zone)) if self.zone else None
        with naming("surfaces"):
            surfaces = [choose(name, preset_surfaces()) for name in self.surfaces]
        solution = []
        for number, each in enumerate(self.solution, 1):
            with naming(Phrase("error_place.flick", number=number)):
                solution.append(Flick(self.coin, each.speed, math.radians(each.angle), each.offset))
        made: dict[str, Any] = {"zone": zone, "surfaces": surfaces, "solution": solution}
        return Challenge(**asdict(self) | made)


def data_from_challenge(challenge: Challenge) -> dict[str, Any]:
    """Only the keys that say something, and the par."""
    pairs = asdict(challenge).items()
    data = {key: each for key, each in pairs if each != _USUAL[key] or key == "par"}
    data = {key: list(each) if isinstance(each, tuple) else each for key, each in data.items()}
    for flick in data.get("solution", ()):
        del flick["coin"]
        flick["angle"] = round(math.degrees(flick["angle"]), _ANGLE_DECIMALS)
    return data | {"goal": challenge.goal.value}
