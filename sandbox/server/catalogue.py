"""What a page needs before it has a table: phrases, colours, art and the new-game form."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Any, Literal

from PIL import Image

from sandbox.art import palette
from sandbox.art.coins import SHADOW_SPREAD
from sandbox.art.finger import finger_image
from sandbox.art.illustrations import ILLUSTRATED, illustration_image, illustration_words
from sandbox.art.marks import pin_image
from sandbox.art.picture import picture
from sandbox.art.tables import swatch
from sandbox.files.language import LANGUAGES, Language
from sandbox.files.scenes import load_scene
from sandbox.files.settings import CLOCKS, GAME_REFEREES, IDLE_LIMITS, INCREMENTS, PURSES, Setup
from sandbox.measure.media import has_camera_extra
from sandbox.model import limits
from sandbox.model.currency import CURRENCIES
from sandbox.model.options import FlipStyle, Leave, OnFoul, Rules, Win
from sandbox.model.phrase import phrases
from sandbox.model.record import LEVELS
from sandbox.model.table import preset_surfaces
from sandbox.presenters.remarks import clock_name
from sandbox.server.limits import ServerLimits
from sandbox.server.media import picture_url
from sandbox.server.messages import (
    PROTOCOL,
    Catalogue,
    FingerArt,
    FormField,
    FormOption,
    RulePicture,
    SurfaceView,
)

HERE, INVITED = "here", "invited"
_FINGER_SHARPNESS = 6.0  # pixels a mm
_SWATCH, _COVER, _PIN_PIXELS = (168, 112), (1000, 800), 64


def catalogue(say: Language, most: ServerLimits) -> Catalogue:
    colours = {
        name.lower(): colour
        for name, colour in vars(palette).items()
        if name.isupper() and isinstance(colour, tuple) and isinstance(colour[0], int)
    }
    players = [FormOption(each, say(f"server.{each}")) for each in (HERE, INVITED)]
    players += [FormOption(n, say("new.computer", level=say(f"level.{n}"))) for n in LEVELS]
    surfaces = [
        SurfaceView(
            name, say(f"surface.{name}"), each.friction, picture_url(swatch, each.look, _SWATCH)
        )
        for name, each in preset_surfaces().items()
    ]
    rules = [
        RulePicture(*illustration_words(say, rule, Rules()), picture_url(illustration_image, rule))
        for rule in ILLUSTRATED
    ]
    return Catalogue(
        protocol=PROTOCOL,
        language=say.code,
        languages={code: Language(code)("language.name") for code in LANGUAGES},
        phrases=phrases(say.code),
        colours=colours,
        seat_colours=palette.PLAYERS,
        players=players,
        form=form_fields(say),
        surfaces=surfaces,
        rules=rules,
        cover=picture_url(_cover),
        finger=_finger_art(),
        pin=picture_url(pin_image, _PIN_PIXELS),
        shadow_spread=SHADOW_SPREAD,
        camera=has_camera_extra(),
        limits={
            "name_length": limits.MAX_NAME_LENGTH,
            "min_players": limits.MIN_PLAYERS,
            "max_players": limits.MAX_PLAYERS,
            "photo_bytes": most.photo_bytes,
            "film_bytes": most.film_bytes,
            "messages_a_second": most.messages_a_second,
        },
    )


def form_fields(say: Language) -> list[FormField]:
    """The new-game sheet's choices, but for the seats. A page may set these and no others."""
    game, table, rules = (partial(_field, say, page) for page in ("game", "table", "rules"))
    unlimited, flipping = say("new.unlimited"), {"flip": list(FlipStyle)[1:]}

    def counts(numbers: Iterable[int]) -> list[FormOption]:
        return [FormOption(number, str(number)) for number in numbers]

    def named(values: Iterable[str], stem: str) -> list[FormOption]:
        return [FormOption(each, say(f"{stem}{each}"), _note(say, stem + each)) for each in values]

    seconds = [FormOption(each, say("unit.time", n=each)) for each in INCREMENTS]
    no_idle_limit = FormOption(None, unlimited, say("new.endless_note"))
    no_last_token = FormOption(0, unlimited, say("server.unlimited_note"))
    return [
        game("clock", [FormOption(each, clock_name(say, each)) for each in CLOCKS]),
        game("increment", seconds, {"clock": list(CLOCKS[1:])}),
        *map(game, ("hints", "undo", "real_hand")),
        table("coins", counts(PURSES)),
        table("currency", named(CURRENCIES, "currency.")),
        table("heads", [FormOption(None, say("new.half")), *counts(range(PURSES[-1] + 1))]),
        table("surface", named(preset_surfaces(), "surface.")),
        *map(table, ("cafe_table", "rim")),
        rules("referee", named(GAME_REFEREES, "referee.")),
        rules("on_foul", named(OnFoul, "on_foul.")),
        rules("leave", named(Leave, "leave.")),
        rules("idle_limit", [*counts(IDLE_LIMITS), no_idle_limit], {"leave": [Leave.CLUSTER]}),
        rules("win", named(Win, "new.win_")),
        rules("flip", named(FlipStyle, "flip.")),
        rules("tokens", [*counts(range(1, limits.MAX_TOKENS + 1)), no_last_token], flipping),
        rules("stuck_only", when=flipping),
        rules("toss", when=flipping),
    ]


def _field(
    say: Language,
    page: Literal["game", "table", "rules"],
    key: str,
    options: list[FormOption] | None = None,
    when: dict[str, list[Any]] | None = None,
) -> FormField:
    label, default, note = say(f"new.{key}"), getattr(Setup(), key), _note(say, f"new.{key}")
    return FormField(key, page, label, default, options or [], note, when or {})


def _note(say: Language, key: str) -> str:
    return phrases(say.code).get(f"{key}_note", "")


def _cover() -> Image.Image:
    return picture(load_scene("title").position(), _COVER)


def _finger(pressed: bool) -> Image.Image:
    return finger_image(_FINGER_SHARPNESS, pressed)[0]


def _finger_art() -> FingerArt:
    width, height, x, y = _finger_measures()
    return FingerArt(
        picture_url(_finger, True), picture_url(_finger, False), (width, height), (x, y)
    )


@cache
def _finger_measures() -> list[float]:
    image, hotspot = finger_image(_FINGER_SHARPNESS, True)
    return [pixels / _FINGER_SHARPNESS for pixels in (*image.size, *hotspot)]
