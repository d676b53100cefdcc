"""The HTTP routes, and the guard that every request passes first."""

import asyncio
import mimetypes
from functools import partial
from io import BytesIO
from typing import TypeVar

import msgspec
import segno
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import FileResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from sandbox.files.language import Language
from sandbox.files.records import record_bytes
from sandbox.model.errors import CoinClustersError
from sandbox.model.folders import ASSETS
from sandbox.model.single_rules import SingleRule
from sandbox.presenters.composer import FIRST_RULE, rule_with_key
from sandbox.presenters.galleries import DeviceProgress
from sandbox.presenters.seating import RefusedError
from sandbox.server import media
from sandbox.server.addresses import ServerAddress
from sandbox.server.game_list import game_list
from sandbox.server.lobby import Lobby
from sandbox.server.media import catalogue
from sandbox.server.messages import (
    PROTOCOL,
    CopyTable,
    KnownTables,
    NamedAddress,
    NewTable,
    OtherLink,
    Welcome,
)
from sandbox.server.refusals import language_of, refused, status_of
from sandbox.server.requests import json_body, json_response
from sandbox.server.room import Connection, Room
from sandbox.server.sockets import serve_socket
from sandbox.server.solo import pictured_gallery
from sandbox.server.store import TABLE_ID
from sandbox.server.upload_routes import UploadRoutes
from sandbox.server.workshop import example_view, workshop_view

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "media-src 'self'",
    "manifest-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}


def _is_navigation(request: HTTPConnection) -> bool:
    """Whether a person will see the answer itself, and not a script."""
    return "text/html" in request.headers.get("accept", "")


def refusal_response(request: HTTPConnection, error: CoinClustersError) -> Response:
    refusal = refused(language_of(request), error)
    if _is_navigation(request):
        return PlainTextResponse(refusal.text, status_of(refusal))
    return json_response(refusal, status_of(refusal))


class Guard:
    """Checks the host and origin, follows a proxy's prefix, and adds the security headers.

    A browser always names the origin of a socket or a POST. Another program need name none.
    """

    def __init__(self, app: ASGIApp, address: ServerAddress) -> None:
        self._app, self._address = app, address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("cache-control", "no-cache")
            await send(message)

        app, prefix = self._app, self._address.prefix
        if error := self._fault(Headers(scope=scope)):
            if scope["type"] == "websocket":
                await send({"type": "websocket.close"})  # before the handshake, this is a 403
                return
            app = refusal_response(HTTPConnection(scope), error)
        elif prefix and scope["path"] == prefix and scope["type"] == "http":
            app = RedirectResponse(f"{prefix}/")
        elif prefix and scope["path"].startswith(f"{prefix}/"):  # the proxy left it on
            scope = {**scope, "root_path": prefix}
        await app(scope, receive, send_guarded)

    def _fault(self, headers: Headers) -> RefusedError | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._address.answers_to(host):
            return RefusedError("wrong_host")
        if origin is not None and not self._address.trusts(origin, host):
            return RefusedError("wrong_origin")
        return None


_Body = TypeVar("_Body")
_WEB = ASSETS / "web"
_CACHE_FOR_A_DAY = {"cache-control": "public, max-age=86400"}
# A system's own table of types may be wrong, and a module with the wrong type does not load.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_new_table = msgspec.json.Decoder(NewTable)
_copy_table = msgspec.json.Decoder(CopyTable)
_known_tables = msgspec.json.Decoder(KnownTables)
_progress = msgspec.json.Decoder(DeviceProgress)


def make_app(lobby: Lobby, address: ServerAddress) -> ASGIApp:
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    catalogue(Language("en"), lobby.limits)  # names its art, for pages left open over a restart
    api = _Api(lobby, address)
    routes = [
        Route("/", lambda _: FileResponse(_WEB / "index.html")),
        Mount("/web", StaticFiles(directory=_WEB, check_dir=False)),
        Mount("/fonts", StaticFiles(directory=ASSETS / "fonts", check_dir=False)),
        Route("/art/{name}", partial(api.media, "art", "image/webp")),
        Route("/sounds/{name}", partial(api.media, "sounds", "audio/wav")),
        Route("/api/catalogue", api.catalogue),
        Route("/api/tables", api.create_table, methods=["POST"]),
        Route("/api/address", api.named_address),
        Route("/api/games", api.list_games, methods=["POST"]),
        Route("/api/tables/{id}/copy", api.copy_table, methods=["POST"]),
        Route("/api/tables/{id}/record.json", api.record),
        Route("/api/tables/{id}/qr.svg", api.qr_code),
        WebSocketRoute("/api/tables/{id}/socket", api.game_socket),
        WebSocketRoute("/api/free/socket", api.free_socket),
        Route("/api/galleries/{name}", api.gallery, methods=["POST"]),
        WebSocketRoute("/api/solo/{kind}/{name}/socket", api.solo_socket),
        Route("/api/workshop", api.workshop),
        Route("/api/workshop/example", api.rule_example),
        *UploadRoutes(lobby.uploads, lobby.limits).routes(),
    ]
    handled = dict.fromkeys((CoinClustersError, HTTPException, ClientDisconnect), api.refuse)
    app = Starlette(routes=routes, exception_handlers=handled)
    app.router.redirect_slashes = False  # the redirect would lose a proxy's prefix
    return Guard(GZipMiddleware(app, compresslevel=1), address)


class _Api:
    def __init__(self, lobby: Lobby, address: ServerAddress) -> None:
        self._lobby, self._address = lobby, address

    async def refuse(self, request: Request, error: Exception) -> Response:
        """A mistyped path leads to the page, and to its table if a messenger has escaped the #."""
        if isinstance(error, CoinClustersError):
            return refusal_response(request, error)
        if _is_navigation(request) and request.method == "GET":
            table = TABLE_ID.search(request.scope["path"].lower())
            fragment = f"#table={table[0]}" if table else ""
            return RedirectResponse(f"{self._address.prefix}/{fragment}")
        return refusal_response(request, RefusedError("not_found"))

    async def named_address(self, request: Request) -> Response:
        return json_response(NamedAddress(self._address.named_url))

    async def list_games(self, request: Request) -> Response:
        known = await self._body(request, _known_tables)
        work = partial(game_list, language_of(request), self._lobby.store, known.tables)
        return json_response(await self._lobby.pools.disk.run(work))

    async def copy_table(self, request: Request) -> Response:
        wanted, table_id = await self._body(request, _copy_table), request.path_params["id"]
        return json_response(await self._lobby.copy(table_id, wanted.seat, _client(request)), 201)

    async def catalogue(self, request: Request) -> Response:
        return json_response(catalogue(language_of(request), self._lobby.limits))

    async def media(self, folder: str, kind: str, request: Request) -> Response:
        if (recipe := media.recipe_at(f"{folder}/{request.path_params['name']}")) is None:
            raise RefusedError("not_found")
        content = await self._lobby.pools.painting.run(partial(media.file_of, recipe))
        return Response(content, 200, _CACHE_FOR_A_DAY, kind)

    async def create_table(self, request: Request) -> Response:
        wanted = await self._body(request, _new_table)
        made = await self._lobby.create(language_of(request), wanted, _client(request))
        return json_response(made, 201)

    async def record(self, request: Request) -> Response:
        table, name = await self._lobby.stored(request.path_params["id"]), "coin-clusters-game.json"
        content = await self._lobby.pools.disk.run(partial(record_bytes, table.record, name))
        download = {"content-disposition": f'attachment; filename="{name}"'}
        return Response(content, 200, download, "application/json")

    async def qr_code(self, request: Request) -> Response:
        if (table_id := request.path_params["id"]) not in self._lobby.store:
            raise RefusedError("no_table")
        links = self._address.links(table_id, request.headers["host"])
        numbered = {str(number): link for number, link in enumerate(links)}
        link = numbered.get(request.query_params.get("link", ""), links[0])
        content = await self._lobby.pools.painting.run(partial(_qr_svg, link))
        return Response(content, media_type="image/svg+xml")

    async def game_socket(self, socket: WebSocket) -> None:
        table_id = socket.path_params["id"]
        link, *others = self._address.links(table_id, socket.headers["host"])
        qr = f"api/tables/{table_id}/qr.svg"
        welcome = partial(
            Welcome,
            PROTOCOL,
            link=link,
            qr=qr,
            other_links=tuple(OtherLink(it, f"{qr}?link={n}") for n, it in enumerate(others, 1)),
            record=f"api/tables/{table_id}/record.json",
        )
        await serve_socket(socket, self._lobby, partial(self._lobby.enter, table_id), welcome)

    async def free_socket(self, socket: WebSocket) -> None:
        await serve_socket(socket, self._lobby, self._lobby.enter_free, partial(Welcome, PROTOCOL))

    async def gallery(self, request: Request) -> Response:
        say, progress = language_of(request), await self._body(request, _progress)
        listed = partial(pictured_gallery, say, request.path_params["name"], progress)
        return json_response(await asyncio.to_thread(listed))

    async def solo_socket(self, socket: WebSocket) -> None:
        async def enter(connection: Connection) -> Room:
            await self._lobby.ready()
            kind, name = socket.path_params["kind"], socket.path_params["name"]
            return await self._lobby.solo.enter(kind, name, socket.query_params, connection)

        await serve_socket(socket, self._lobby, enter, partial(Welcome, PROTOCOL))

    async def workshop(self, request: Request) -> Response:
        page_url = self._address.urls_for(request.headers["host"])[0]
        name = request.query_params.get("name", "")
        return json_response(workshop_view(language_of(request), _rule(request), name, page_url))

    async def rule_example(self, request: Request) -> Response:
        work = partial(example_view, language_of(request), _rule(request))
        await self._lobby.ready()
        return json_response(await self._lobby.pools.hands.run(work))

    async def _body(self, request: Request, decoder: "msgspec.json.Decoder[_Body]") -> _Body:
        return await json_body(request.stream(), decoder, self._lobby.limits)


def _client(request: Request) -> str:
    return request.client.host if request.client else ""


def _rule(request: Request) -> SingleRule:
    key = request.query_params.get("rule")
    return rule_with_key(key) if key else FIRST_RULE


def _qr_svg(link: str) -> bytes:
    file = BytesIO()
    segno.make_qr(link).save(file, "svg", light="white", omitsize=True)
    return file.getvalue()
