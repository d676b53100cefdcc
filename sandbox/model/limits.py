"""The stated limits on input, and the check that refuses a number outside its range."""

import math

from sandbox.model.errors import InputError
from sandbox.model.phrase import Message, Phrase

MAX_REFEREED_COINS = 200
MAX_COINS = 5_000
MIN_PLAYERS, MAX_PLAYERS = 2, 6
MAX_TOKENS = 9
MAX_IDLE_LIMIT = 100
MAX_VALUE = 1_000_000_000
MIN_TABLE_SIDE, MAX_TABLE_SIDE = 10.0, 10_000.0  # mm
MIN_DIAMETER, MAX_DIAMETER = 5.0, 200.0  # mm
MAX_OBSTACLES = 100
MIN_OBSTACLE_DIAMETER, MAX_OBSTACLE_DIAMETER = 2.0, 1_000.0  # mm
MAX_PATCHES = 50
MIN_PATCH_SIDE, MAX_PATCH_SIDE = 1.0, 30_000.0  # mm: the largest covers any table at any angle
MAX_SLOPE = 80.0  # degrees: just past the angle at which MAX_FRICTION lets go
MIN_MASS, MAX_MASS = 0.1, 1_000.0  # g
MAX_SPEED = 10_000.0  # mm/s
MIN_FINGER_SPEED = 1.0  # mm/s
MAX_SPIN = 2_000.0  # rad/s
MAX_FRICTION = 5.0
MAX_ALLOWANCE = 50.0  # mm, for the referee's reach, nudge and roll_gap
MAX_PATH_POINTS = 10_000
MAX_GESTURES = 10_000
MAX_SECONDS = 120.0  # simulated, for one slide
MAX_CIRCLING = 1_000  # moves in a row with no new touch, before a game of bots is given up
MAX_HOUSE_RULES = 20
MAX_HOUSE_MOVES = 1_000  # before a house rule is taken to let games go on for ever
MAX_GAMES = 1_000_000
MAX_FILE_BYTES = 10_000_000
MAX_NESTING = 32
MAX_TRACK_ROWS = 250_000
MAX_TRACK_COLUMNS = 500
MAX_TRACK_LINE = 50_000  # characters
MAX_TRACKS = 20_000  # objects and runs in one track file
MAX_FRAME_RATE = 100_000.0  # frames/s
MAX_REACH = 1_000_000.0  # mm from the centre, for a recorded cursor or a fallen coin
MAX_PICTURE_SIDE = 4_096  # pixels
MAX_ID_LENGTH = 100  # characters
MAX_NAME_LENGTH = 20  # characters, of a person's name
MAX_COIN_TURNS = 2_000_000  # a record's turns times its coins
MAX_COIN_FRAMES = 2_000_000  # a trace's frames times its coins
MAX_COIN_SHOTS = 20_000_000  # the shots of one call times their coins
MAX_CLOCK, MAX_INCREMENT = 3 * 3600, 180  # s
MAX_PAR = 20
MAX_BANKS = 5
MAX_ROUNDS = 7  # surfaces, in one challenge
MAX_SOLUTION = 100  # flicks
MAX_FILM_SECONDS = 1_800.0  # as it plays
MAX_FILM_FRAMES = 120_000
MAX_FILM_PIXELS = 40_000_000  # in a frame: 8K has 33 million
MAX_SLOWED = 1_000.0  # times, for slow motion
MAX_PHOTO_PIXELS = 250_000_000  # phones make up to 200 million
MAX_PHOTO_BYTES = 300_000_000


def require_within(name: Message, number: float, least: float, most: float, unit: str = "") -> None:
    """Raise InputError unless `number` is finite and from `least` to `most`."""
    if not least <= number <= most or abs(number) == math.inf:
        raise InputError(
            Phrase("error.misfit", place=name, fault=outside(number, least, most, unit))
        )


def outside(number: float, least: float, most: float, unit: str = "") -> Phrase:
    """Why the number is refused, in words that follow the name of its place."""
    value = str(number)
    if isinstance(number, float) and not math.isfinite(number):
        return Phrase("value_error.infinite", value=value)
    if most == math.inf:
        return Phrase("value_error.too_small", least=least, value=value)
    unit = unit and f" {unit}"
    return Phrase("value_error.out_of_range", least=least, most=most, unit=unit, value=value)
