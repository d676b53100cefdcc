"""The HTTP routes for photos and films."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from sandbox.files.keys import from_data
from sandbox.measure.discs import disc_typed
from sandbox.model import limits
from sandbox.model.schema import Factor
from sandbox.presenters.film import FilmStatus
from sandbox.server.limits import ServerLimits
from sandbox.server.messages import Correction, FilmChoices
from sandbox.server.refusals import language_of
from sandbox.server.requests import json_body, json_response
from sandbox.server.uploads import Gone, Uploads

_correction: "msgspec.json.Decoder[Correction]" = msgspec.json.Decoder(Correction)
_choices = msgspec.json.Decoder(FilmChoices)


class UploadRoutes:
    def __init__(self, uploads: Uploads, most: ServerLimits) -> None:
        self._uploads, self._limits = uploads, most

    def routes(self) -> list[Route]:
        return [
            Route("/api/photos", self._add_photo, methods=["POST"]),
            Route("/api/photos/{id}", self._photo),
            Route("/api/photos/{id}", self._correct_photo, methods=["POST"]),
            Route("/api/photos/{id}", self._forget, methods=["DELETE"]),
            Route("/api/photos/{id}/picture.jpg", self._photo_picture),
            Route("/api/films", self._add_film, methods=["POST"]),
            Route("/api/films/{id}", self._measure_film, methods=["POST"]),
            Route("/api/films/{id}", self._forget, methods=["DELETE"]),
            Route("/api/films/{id}/{slide:int}.webp", self._clip),
        ]

    async def _add_photo(self, request: Request) -> Response:
        with _watched(request) as (body, gone):
            found = await self._uploads.add_photo(language_of(request), body, _size(request), gone)
        return json_response(found, 201)

    async def _photo(self, request: Request) -> Response:
        return json_response(self._uploads.view(language_of(request), request.path_params["id"]))

    async def _correct_photo(self, request: Request) -> Response:
        say, photo = language_of(request), request.path_params["id"]
        correction = await json_body(request.stream(), _correction, self._limits)
        return json_response(await self._uploads.correct(say, photo, correction))

    async def _photo_picture(self, request: Request) -> Response:
        return Response(self._uploads.picture(request.path_params["id"]), media_type="image/jpeg")

    async def _add_film(self, request: Request) -> Response:
        """With a coin named, it is measured at once and not kept."""
        query = request.query_params
        if "coin" not in query:
            film = await self._uploads.add_film(request.stream(), _size(request))
            return json_response(FilmStatus(False, "", 0, "", None, film), 201)
        coin = query["coin"][: limits.MAX_ID_LENGTH]
        disc_typed(coin)  # so that an unknown coin is refused before the film is sent
        choices = FilmChoices(coin, from_data(query.get("slowed") or 0, Factor, "slowed"))
        with _watched(request) as (body, gone):
            film = await self._uploads.add_film(body, _size(request))
            found = await self._uploads.measure_once(language_of(request), film, choices, gone)
        return json_response(found)

    async def _measure_film(self, request: Request) -> Response:
        say, film = language_of(request), request.path_params["id"]
        with _watched(request) as (body, gone):
            choices = await json_body(body, _choices, self._limits)
            return json_response(await self._uploads.measure(say, film, choices, gone))

    async def _clip(self, request: Request) -> Response:
        clip = await self._uploads.clip(request.path_params["id"], request.path_params["slide"])
        return Response(clip, media_type="image/webp")

    async def _forget(self, request: Request) -> Response:
        self._uploads.forget(request.path_params["id"])
        return Response(status_code=204)


@contextmanager
def _watched(request: Request) -> Iterator[tuple[AsyncIterator[bytes], Gone]]:
    """The body, and whether its sender has gone since. All that can follow a body is that news."""
    news: list[asyncio.Future[object]] = []

    async def body() -> AsyncIterator[bytes]:
        async for piece in request.stream():
            yield piece
        news.append(asyncio.ensure_future(request.receive()))

    try:
        yield body(), lambda: any(each.done() for each in news)
    finally:
        for each in news:
            each.cancel()


def _size(request: Request) -> int:
    declared = request.headers.get("content-length", "")
    return int(declared) if declared.isdecimal() else 0
