"""What a page needs before it has a table: phrases, colours, art and the new-game form."""

from functools import cache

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
from sandbox.files.settings import Setup
from sandbox.measure.media import has_camera_extra
from sandbox.model import limits
from sandbox.model.options import Rules
from sandbox.model.phrase import phrases
from sandbox.model.table import preset_surfaces
from sandbox.presenters.film import film_fields
from sandbox.presenters.forms import FormOption
from sandbox.presenters.new_game import level_options, setup_fields
from sandbox.server.limits import ServerLimits
from sandbox.server.media import picture_url
from sandbox.server.messages import (
    PROTOCOL,
    Catalogue,
    FingerArt,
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
        players=players + level_options(say),
        form=setup_fields(say, Setup()),
        film_form=film_fields(say),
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
