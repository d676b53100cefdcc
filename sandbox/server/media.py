"""What a page loads: the window's pictures and sounds as files, and the catalogue.

A URL exists only once the server has named it in a message, so no request chooses what is drawn.
"""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache, lru_cache
from io import BytesIO
from typing import Any, NamedTuple

from PIL import Image

from sandbox.art import palette, sound
from sandbox.art.coins import SHADOW_SPREAD, coin_image, look_of, shadow_image
from sandbox.art.finger import finger_image
from sandbox.art.illustrations import illustration_image
from sandbox.art.level import bubble_of, level_image
from sandbox.art.marks import pin_image
from sandbox.art.obstacles import obstacle_image
from sandbox.art.picture import picture
from sandbox.art.tables import as_seen, swatch
from sandbox.art.view import Box, View
from sandbox.files.language import LANGUAGES, Language
from sandbox.files.scenes import load_scene
from sandbox.files.settings import Setup
from sandbox.measure.media import has_camera_extra
from sandbox.model import limits
from sandbox.model.coin import Coin, Face
from sandbox.model.phrase import phrases
from sandbox.model.position import Position
from sandbox.model.table import ObstacleKind, Table, preset_surfaces
from sandbox.presenters.film import film_fields
from sandbox.presenters.forms import FormOption
from sandbox.presenters.help import GameInPlay, HelpCard, help_cards
from sandbox.presenters.new_game import level_options, setup_fields
from sandbox.server.limits import DAY, ServerLimits
from sandbox.server.messages import (
    PROTOCOL,
    Catalogue,
    FingerArt,
    RulePicture,
    SurfaceView,
)

_COIN_PIXELS = 224
_SHADOW_PIXELS = 96
_LEVEL_PIXELS = 144
_GROUND_SHARPNESS = 3.0  # pixels a mm
_MOST_GROUND = 2_048  # pixels
_FLOOR = 60.0  # mm round the table
_QUALITY = 86
_MOST_RECIPES = 4_096


class Recipe(NamedTuple):
    make: Callable[..., Any]
    arguments: tuple[Hashable, ...]


_recipes: OrderedDict[str, Recipe] = OrderedDict()
_lock = threading.Lock()


def picture_url(make: Callable[..., Image.Image], *arguments: Hashable) -> str:
    return _register(Recipe(make, arguments), "art/{}.webp")


def sound_url(make: Callable[..., sound.Samples], *arguments: Hashable) -> str:
    return _register(Recipe(make, arguments), "sounds/{}.wav")


def recipe_at(url: str) -> Recipe | None:
    return _recipes.get(url)


@lru_cache(maxsize=256)
def file_of(recipe: Recipe) -> bytes:
    made = recipe.make(*recipe.arguments)
    return encoded(made, "WEBP") if isinstance(made, Image.Image) else sound.wav_bytes(made)


def encoded(image: Image.Image, kind: str) -> bytes:
    file = BytesIO()
    image.save(file, kind, quality=_QUALITY)
    return file.getvalue()


def coin_url(coin: Coin, face: Face) -> str:
    return picture_url(coin_image, replace(look_of(coin), face=face), _COIN_PIXELS)


def shadow_url(coin: Coin) -> str:
    return picture_url(shadow_image, round(look_of(coin).hole, 2), _SHADOW_PIXELS)


def rule_picture(card: HelpCard, *, on_white: bool = False) -> RulePicture:
    url = picture_url(illustration_image, card.illustration, on_white)
    return RulePicture(card.title, card.text, url)


def ground_url(table: Table) -> str:
    return picture_url(ground_image, as_seen(table))


def level_url(table: Table) -> str:
    return picture_url(level_image, _LEVEL_PIXELS, bubble_of(table)) if table.slope else ""


def ground_box(table: Table) -> Box:
    across, up = table.width / 2 + _FLOOR, table.height / 2 + _FLOOR
    return -across, -up, across, up


def ground_image(table: Table) -> Image.Image:
    _, _, across, up = ground_box(table)
    scale = min(_GROUND_SHARPNESS, _MOST_GROUND / (2 * max(across, up)))
    size = round(2 * across * scale), round(2 * up * scale)
    return picture(Position(table, ()), view=View((0, 0), scale, size))


def _register(recipe: Recipe, pattern: str) -> str:
    url = pattern.format(_stem(recipe))
    with _lock:
        _recipes[url] = recipe
        _recipes.move_to_end(url)
        if len(_recipes) > _MOST_RECIPES:
            _recipes.popitem(last=False)
    return url


@lru_cache(maxsize=_MOST_RECIPES)
def _stem(recipe: Recipe) -> str:
    """The same in every run, so that a browser's cache outlasts a restart."""
    digest = hashlib.sha256(repr(recipe.arguments).encode()).hexdigest()
    return f"{recipe.make.__name__.strip('_')}-{digest[:12]}"


HERE, INVITED = "here", "invited"
_FINGER_SHARPNESS = 6.0  # pixels a mm
_SWATCH, _COVER, _PIN_PIXELS = (168, 112), (1000, 800), 64


def catalogue(say: Language, most: ServerLimits) -> Catalogue:
    """Return what a page needs before it has a table: phrases, colours, art and forms."""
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
    rules = [rule_picture(card, on_white=True) for card in help_cards(say, GameInPlay())]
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
        obstacles={kind: picture_url(obstacle_image, kind, _COIN_PIXELS) for kind in ObstacleKind},
        shadow_spread=SHADOW_SPREAD,
        camera=has_camera_extra(),
        limits={
            "name_length": limits.MAX_NAME_LENGTH,
            "min_players": limits.MIN_PLAYERS,
            "max_players": limits.MAX_PLAYERS,
            "photo_bytes": most.photo_bytes,
            "film_bytes": most.film_bytes,
            "finished_days": int(most.finished_seconds // DAY),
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
