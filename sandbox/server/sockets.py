"""A WebSocket's life: the greeting, the limits on what it sends, and delivery to it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from sandbox.model.errors import CoinClustersError
from sandbox.presenters.seating import RefusedError
from sandbox.server import messages
from sandbox.server.frames import LiveFrame
from sandbox.server.limits import TokenBucket
from sandbox.server.lobby import Lobby
from sandbox.server.messages import PROTOCOL, Hello, PageMessage, Welcome
from sandbox.server.refusals import DeviceLanguage, decoded, language_of, refused
from sandbox.server.room import Connection, Room
from sandbox.server.store import holder_of, new_token

_decoder: "msgspec.json.Decoder[PageMessage]" = msgspec.json.Decoder(PageMessage)
_encode = msgspec.json.Encoder().encode
# Their answers take long to word, so each counts as this many messages.
_COSTS: dict[type, int] = {
    messages.AskMoves: 10,
    messages.SetLanguage: 20,
    messages.ResetTable: 20,
    messages.Command: 4,
}
_TRANSIENT = ("too_fast", "too_slow")  # refusals after which a page may connect again


async def serve_socket(
    socket: WebSocket,
    lobby: Lobby,
    enter: Callable[[Connection], Awaitable[Room]],
    welcome: Callable[[str], Welcome],
) -> None:
    """`welcome` is handed the device's token."""
    await socket.accept()
    connection, room = Connection("", language_of(socket)), None
    writer = asyncio.create_task(_write(socket, connection, lobby.limits.send_seconds))
    reader = None
    try:
        token = await _greet(socket, connection, lobby)
        room = await enter(connection)
        connection.send(welcome(token))
        reader = asyncio.create_task(_read(socket, connection, room, lobby))
        await asyncio.wait((reader, writer), return_when=asyncio.FIRST_COMPLETED)
        if reader.done():
            reader.result()
    except CoinClustersError as error:
        transient = isinstance(error, RefusedError) and error.reason in _TRANSIENT
        connection.send(refused(connection.say, error, final=not transient))
    except WebSocketDisconnect:
        writer.cancel()
    finally:
        if reader:
            reader.cancel()
        if room:
            lobby.leave(room, connection)
        connection.close()
    await asyncio.wait([writer])


async def _greet(socket: WebSocket, connection: Connection, lobby: Lobby) -> str:
    try:
        async with asyncio.timeout(lobby.limits.hello_seconds):
            hello = decoded(_decoder, await _next(socket, lobby.limits.message_bytes))
    except TimeoutError:
        raise RefusedError("too_slow") from None
    if not isinstance(hello, Hello):
        raise RefusedError("malformed", cause="hello")
    connection.say = DeviceLanguage(hello.language, touch=hello.touch)
    if hello.protocol != PROTOCOL:
        raise RefusedError("protocol")
    connection.ready = hello.ready
    token = hello.token or new_token()
    connection.holder = holder_of(token)
    return token


async def _next(socket: WebSocket, most: int) -> bytes:
    event = await socket.receive()
    if event["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    data: bytes = event.get("bytes") or (event.get("text") or "").encode()
    if len(data) > most:
        raise RefusedError("too_large", limit=most)
    return data


async def _read(socket: WebSocket, connection: Connection, room: Room, lobby: Lobby) -> None:
    rate = lobby.limits.messages_a_second
    bucket = TokenBucket(rate, 2 * rate)
    while True:
        data, request = await _next(socket, lobby.limits.message_bytes), None
        try:
            request = decoded(_decoder, data)
        except RefusedError as error:
            connection.send(refused(connection.say, error))
        if not bucket.take(_COSTS.get(type(request), 1)):
            raise RefusedError("too_fast")
        if isinstance(request, messages.Request) and not connection.closed:
            room.receive(connection, request)


async def _write(socket: WebSocket, connection: Connection, timeout: float) -> None:
    with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):  # it has gone, or does not read
        while message := await connection.next_message():
            sent = message.message if isinstance(message, LiveFrame) else message
            async with asyncio.timeout(timeout):
                await socket.send_text(_encode(sent).decode())
        async with asyncio.timeout(timeout):
            await socket.close()
