"""A server with nothing in it. It sends as many bytes as it is asked for."""

import socket
import threading
from contextlib import contextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute


async def _answer(request):
    await request.body()
    return Response(bytes(request.path_params["size"]))


async def _converse(line):
    await line.accept()
    async for sizes in line.iter_json():
        for size in sizes:
            await line.send_text("0" * size)


@contextmanager
def echo_server():
    """On loopback, in a thread. It gives its host and port."""
    routes = [Route("/{size:int}", _answer, methods=["POST"]), WebSocketRoute("/", _converse)]
    server = uvicorn.Server(uvicorn.Config(Starlette(routes=routes), log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
