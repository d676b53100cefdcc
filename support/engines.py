"""The system's Chromium, Firefox and WebKit, each behind the same few calls.

Playwright drives only its own builds of the last two. So Firefox is driven by WebDriver BiDi,
which it speaks itself, and WebKit by WebKitWebDriver, whose only pointer is a mouse.
"""

import base64
import itertools
import json
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Protocol

import httpx
from websockets.sync.client import ClientConnection, connect

from sandbox.model.coin import Point
from support.browser import PATIENCE, PORTRAIT, Device, chromium
from support.display import virtual_display
from support.serving import http


class Engine(Protocol):
    version: str
    pointer: str

    def open(self, url: str) -> None: ...
    def run(self, function: str) -> Any:
        """Call a JavaScript function, await it, and give its result as plain data."""

    def stroke(self, pixels: Sequence[Point], rest: float = 0.0) -> None:
        """Press at the first pixel, pass through the others, wait `rest` seconds and let go."""

    def screenshot(self) -> bytes: ...


class _Chromium:
    pointer = "touch"

    def __init__(self, device: Device, version: str) -> None:
        self._device, self.version = device, version
        self.open, self.run = device.page.goto, device.page.evaluate
        self.screenshot = device.page.screenshot

    def stroke(self, pixels: Sequence[Point], rest: float = 0.0) -> None:
        for count, pixel in enumerate(pixels):
            self._device.touches("Move" if count else "Start", pixel)
        time.sleep(rest)
        self._device.touches("End")


def _pointer_actions(kind: str, pixels: Sequence[Point], rest: float) -> list[dict[str, Any]]:
    first, *others = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in pixels)
    actions = [
        first,
        {"type": "pointerDown", "button": 0},
        *(each | {"duration": 20} for each in others),
        {"type": "pause", "duration": round(1000 * rest)},
        {"type": "pointerUp", "button": 0},
    ]
    return [
        {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}, "actions": actions}
    ]


class _Firefox:
    pointer = "touch"

    def __init__(self, line: ClientConnection) -> None:
        self._line, self._ids = line, itertools.count(1)
        self.version = self._ask("session.new", capabilities={})["capabilities"]["browserVersion"]
        self._context = self._ask("browsingContext.create", type="tab")["context"]
        size = dict(zip(("width", "height"), PORTRAIT, strict=True))
        self._ask("browsingContext.setViewport", context=self._context, viewport=size)

    def _ask(self, method: str, **parameters: Any) -> Any:
        number = next(self._ids)
        self._line.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (answer := json.loads(self._line.recv(PATIENCE))).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url: str) -> None:
        self._ask("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def run(self, function: str) -> Any:
        answer = self._ask(
            "script.callFunction",
            functionDeclaration=f"async () => JSON.stringify(await ({function})() ?? null)",
            target={"context": self._context},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def stroke(self, pixels: Sequence[Point], rest: float = 0.0) -> None:
        actions = _pointer_actions(self.pointer, pixels, rest)
        self._ask("input.performActions", context=self._context, actions=actions)

    def screenshot(self) -> bytes:
        taken = self._ask("browsingContext.captureScreenshot", context=self._context)
        return base64.b64decode(taken["data"])


class _WebKit:
    pointer = "mouse"

    def __init__(self, driver: str) -> None:
        self._url = f"{driver}/session"
        session = self._ask("POST", "", capabilities={})
        self._url += f"/{session['sessionId']}"
        self.version = session["capabilities"]["browserVersion"]
        self._ask("POST", "/timeouts", script=1000 * PATIENCE)
        self._ask("POST", "/window/rect", width=PORTRAIT[0], height=PORTRAIT[1] + 40)

    def _ask(self, method: str, route: str, **body: Any) -> Any:
        answer = http.request(method, self._url + route, json=body or None)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def open(self, url: str) -> None:
        self._ask("POST", "/url", url=url)

    def run(self, function: str) -> Any:
        return self._ask("POST", "/execute/sync", script=f"return ({function})()", args=[])

    def stroke(self, pixels: Sequence[Point], rest: float = 0.0) -> None:
        self._ask("POST", "/actions", actions=_pointer_actions(self.pointer, pixels, rest))

    def screenshot(self) -> bytes:
        return base64.b64decode(self._ask("GET", "/screenshot"))

    def close(self) -> None:
        self._ask("DELETE", "")


@contextmanager
def _running(*command: str, **streams: Any) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, text=True, **streams) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def _chromium() -> Iterator[Engine]:
    with chromium() as browser:
        yield _Chromium(Device(browser), browser.version)


@contextmanager
def _firefox() -> Iterator[Engine]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"
        with _running("firefox-esr", *options, stderr=subprocess.PIPE) as process:
            address = next(
                found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line))
            )
            with connect(f"{address}/session", proxy=None, max_size=None) as line:
                yield _Firefox(line)


@contextmanager
def _webkit() -> Iterator[Engine]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    driver, deadline = f"http://127.0.0.1:{port}", time.monotonic() + PATIENCE
    with (
        virtual_display(),
        _running("WebKitWebDriver", f"--port={port}", stderr=subprocess.DEVNULL),
    ):
        while time.monotonic() < deadline:
            with suppress(httpx.ConnectError):
                http.get(f"{driver}/status")
                break
            time.sleep(0.2)
        engine = _WebKit(driver)
        try:
            yield engine
        finally:
            engine.close()


ENGINES = {"chromium": _chromium, "firefox": _firefox, "webkit": _webkit}
