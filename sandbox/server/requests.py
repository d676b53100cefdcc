"""Reading a request's body within the limits, and answering in JSON."""

import asyncio
from collections.abc import AsyncIterator
from typing import TypeVar

import msgspec
from starlette.responses import Response

from sandbox.presenters.seating import RefusedError
from sandbox.server.limits import ServerLimits
from sandbox.server.refusals import decoded

_Body = TypeVar("_Body")


def json_response(content: msgspec.Struct, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


async def within(
    body: AsyncIterator[bytes], most: int, error: RefusedError
) -> AsyncIterator[bytes]:
    """The body's pieces, until they come to more than `most` bytes."""
    async for piece in body:
        most -= len(piece)
        if most < 0:
            raise error
        yield piece


async def json_body(
    body: AsyncIterator[bytes], decoder: "msgspec.json.Decoder[_Body]", limits: ServerLimits
) -> _Body:
    most = limits.request_bytes
    pieces = within(body, most, RefusedError("too_large", limit=most))
    try:
        async with asyncio.timeout(limits.hello_seconds):
            return decoded(decoder, b"".join([piece async for piece in pieces]))
    except TimeoutError:
        raise RefusedError("too_slow") from None
