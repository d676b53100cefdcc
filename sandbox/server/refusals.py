"""Why the server says no, and the language in which it answers each device."""

from http import HTTPStatus
from typing import TypeVar

import msgspec
from starlette.requests import HTTPConnection

from sandbox.files.language import LANGUAGES, Language
from sandbox.measure.media import FilmError, PhotoError
from sandbox.model.errors import CoinClustersError
from sandbox.presenters.seating import RefusedError
from sandbox.server.messages import Refused

_ON_EVERY_DEVICE = {
    "hand.none_moves": "server.none_moves",  # nothing hovers after a game's end
    "photo.faces_unknown": "server.faces_unknown",  # the page's photo has no H and T to click
}
_ON_A_TOUCH_SCREEN = {
    "review.step_on": "solo.step_on",
    "hand.selected": "page_touch.selected",
    "refusal.same_neighbour": "page_touch.same_neighbour",
}


class DeviceLanguage(Language):
    """From a code or a browser's tag such as "fr-CA". Any other language gets English.

    The window's sentences speak of a mouse, so some are replaced for a touch screen.
    """

    def __init__(self, tag: str, *, touch: bool = False) -> None:
        code = tag[:2].lower()
        super().__init__(code if code in LANGUAGES else "en")
        self.touch = touch
        self._replaced = _ON_EVERY_DEVICE | (_ON_A_TOUCH_SCREEN if touch else {})

    def __call__(self, key: str, /, **values: object) -> str:
        return super().__call__(self._replaced.get(key, key), **values)


def language_of(request: HTTPConnection) -> DeviceLanguage:
    asked = request.query_params.get("language") or request.headers.get("accept-language", "")
    return DeviceLanguage(asked)


_Decoded = TypeVar("_Decoded")
_MOST_QUOTED = 200  # characters
_STATUSES = {
    HTTPStatus.FORBIDDEN: ("wrong_host", "wrong_origin"),
    HTTPStatus.NOT_FOUND: ("not_found", "no_table", "no_rule", "no_photo", "no_film"),
    HTTPStatus.REQUEST_TIMEOUT: ("too_slow",),
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: ("too_large", "file_too_large"),
    HTTPStatus.TOO_MANY_REQUESTS: ("too_fast", "too_many_new"),
    HTTPStatus.SERVICE_UNAVAILABLE: ("full", "busy", "not_saved", "no_camera", "damaged"),
}


def refused(say: Language, error: CoinClustersError, *, final: bool = False) -> Refused:
    if isinstance(error, RefusedError):
        return Refused(error.reason, say.message(error.message), final)
    if isinstance(error, FilmError):
        reason, cause = "bad_film", say.error(error, place=False)
    elif isinstance(error, PhotoError):
        reason, cause = "bad_photo", say.message(error.message)
    else:
        reason, cause = "impossible", say.message(error.message)[:_MOST_QUOTED]
    return Refused(reason, say(f"server_refusal.{reason}", cause=cause.rstrip(".。")), final)


def status_of(refusal: Refused) -> HTTPStatus:
    listed = (status for status, reasons in _STATUSES.items() if refusal.reason in reasons)
    return next(listed, HTTPStatus.BAD_REQUEST)


def decoded(decoder: "msgspec.json.Decoder[_Decoded]", data: bytes | str) -> _Decoded:
    try:
        return decoder.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RefusedError("malformed", cause=str(error)[:_MOST_QUOTED]) from None
