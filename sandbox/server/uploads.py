"""Photos and films from a phone's camera."""

import asyncio
import base64
import tempfile
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Generic, TypeVar

from msgspec.structs import replace

from sandbox.files.language import Language
from sandbox.measure.media import has_camera_extra
from sandbox.model.scene import Scene
from sandbox.presenters.film import PLAYED_SLOWER, FilmPresenter, FilmReading, FilmStatus, FilmView
from sandbox.presenters.jobs import ImmediateQueue
from sandbox.presenters.photo import PhotoPresenter, PhotoView
from sandbox.presenters.seating import RefusedError
from sandbox.server import messages
from sandbox.server.limits import MB, ServerLimits, ThreadPools
from sandbox.server.media import encoded
from sandbox.server.messages import Correction, FilmChoices
from sandbox.server.requests import within
from sandbox.server.store import new_id

_MOST_FILM_PICTURE, _MOST_CLIP = 1_280, 640  # pixels
_LAST_FRAME_MS = 1_200

Gone = Callable[[], bool]
"""Whether the sender has stopped waiting for the answer."""


@contextmanager
def _on_disk() -> Iterator[None]:
    """Only a failure to store an upload means that the server is full."""
    try:
        yield
    except OSError:
        raise RefusedError("full") from None


def _temporary_folder() -> "tempfile.TemporaryDirectory[str]":
    with _on_disk():
        # On Windows, a virus scanner or a cancelled reader may still hold the file.
        return tempfile.TemporaryDirectory(prefix="coin-clusters-", ignore_cleanup_errors=True)


@dataclass(frozen=True)
class _KeptPhoto:
    presenter: PhotoPresenter
    jpeg: bytes

    def close(self) -> None:
        """It is only in memory."""


@dataclass
class _KeptFilm:
    """`must_stop` belongs to the request that is having it read. `version` counts its results."""

    folder: "tempfile.TemporaryDirectory[str]" = field(default_factory=_temporary_folder)
    must_stop: Gone = bool
    closed: bool = False
    version: int = 0

    def __post_init__(self) -> None:
        self.path = Path(self.folder.name) / "upload"
        self.presenter = FilmPresenter(
            ImmediateQueue(), self.path, lambda: self.closed or self.must_stop()
        )

    def close(self) -> None:
        self.closed = True
        self.folder.cleanup()


_Kept = TypeVar("_Kept", _KeptPhoto, _KeptFilm)


class _Shelf(Generic[_Kept]):
    """It keeps the `most` that were used last, each until it has lain unused for `seconds`."""

    def __init__(self, most: int, seconds: float, missing: str) -> None:
        self._most, self._seconds, self._missing = most, seconds, missing
        self._kept: OrderedDict[str, tuple[_Kept, asyncio.TimerHandle]] = OrderedDict()

    def add(self, upload: _Kept, name: str = "") -> str:
        name = name or new_id()
        timer = asyncio.get_running_loop().call_later(self._seconds, self.forget, name)
        self._kept[name] = upload, timer
        if len(self._kept) > self._most:
            self.forget(next(iter(self._kept)))
        return name

    def get(self, name: str) -> _Kept:
        if name not in self._kept:
            raise RefusedError(self._missing)
        upload, timer = self._kept.pop(name)
        timer.cancel()
        self.add(upload, name)
        return upload

    def forget(self, name: str) -> None:
        if kept := self._kept.pop(name, None):
            kept[1].cancel()
            kept[0].close()

    def clear(self) -> None:
        for name in list(self._kept):
            self.forget(name)


class Uploads:
    """A photo is kept in memory and a film in a temporary folder, so neither outlasts a restart."""

    def __init__(self, limits: ServerLimits, pools: ThreadPools) -> None:
        self._limits, self._pools = limits, pools
        self._photos = _Shelf[_KeptPhoto](limits.photos, limits.upload_kept_seconds, "no_photo")
        self._films = _Shelf[_KeptFilm](limits.films, limits.upload_kept_seconds, "no_film")
        self._under_way = 0

    def close(self) -> None:
        self._photos.clear()
        self._films.clear()

    def forget(self, upload_id: str) -> None:
        self._photos.forget(upload_id)
        self._films.forget(upload_id)

    async def add_photo(
        self, say: Language, body: AsyncIterator[bytes], size: int, gone: Gone
    ) -> PhotoView:
        with self._slot(), _temporary_folder() as folder:
            path = Path(folder) / "upload"
            await self._receive(body, size, self._limits.photo_bytes, path)
            photo = await self._pools.photos.run(partial(_scanned, path, gone))
        return _photo_view(say, self._photos.add(photo), photo.presenter)

    async def correct(self, say: Language, photo_id: str, correction: Correction) -> PhotoView:
        photo = self._photos.get(photo_id).presenter
        if self._pools.photos.pending > self._limits.photos:
            raise RefusedError("busy")
        await self._pools.photos.run(partial(_correct, photo, correction))
        return _photo_view(say, photo_id, photo)

    def view(self, say: Language, photo_id: str) -> PhotoView:
        return _photo_view(say, photo_id, self._photos.get(photo_id).presenter)

    def picture(self, photo_id: str) -> bytes:
        return self._photos.get(photo_id).jpeg

    def scene(self, say: Language, photo_id: str) -> Scene:
        return self._photos.get(photo_id).presenter.scene(say)

    async def add_film(self, body: AsyncIterator[bytes], size: int) -> str:
        with self._slot():
            film = _KeptFilm()
            try:
                await self._receive(body, size, self._limits.film_bytes, film.path)
            except BaseException:
                film.close()
                raise
        return self._films.add(film)

    async def measure(
        self, say: Language, film_id: str, choices: FilmChoices, gone: Gone
    ) -> FilmStatus:
        """The film is read again only if the coin or the slowing has changed."""
        film = self._films.get(film_id)
        with self._slot():
            work = partial(self._measured, say, film_id, film, choices, gone)
            return await self._pools.films.run(work)

    async def measure_once(
        self, say: Language, film_id: str, choices: FilmChoices, gone: Gone
    ) -> FilmView:
        """Raise the film's refusal, and delete it in any case."""
        try:
            presenter = self._films.get(film_id).presenter
            found = (await self.measure(say, film_id, choices, gone)).result
            presenter.result(say)
        finally:
            self._films.forget(film_id)
        assert found is not None
        return replace(found, slides=[replace(each, clip="") for each in found.slides])

    async def clip(self, film_id: str, slide: int) -> bytes:
        reading = self._films.get(film_id).presenter.reading
        if not reading.frame_count(slide):
            raise RefusedError("not_found")
        return await self._pools.painting.run(partial(_animation, reading, slide))

    @contextmanager
    def _slot(self) -> Iterator[None]:
        if not has_camera_extra():
            raise RefusedError("no_camera")
        if self._under_way >= self._limits.uploads:
            raise RefusedError("busy")
        self._under_way += 1
        try:
            yield
        finally:
            self._under_way -= 1

    async def _receive(self, body: AsyncIterator[bytes], size: int, most: int, path: Path) -> None:
        """`size` is what the sender declared, which allows a refusal before the file has come."""
        too_large = RefusedError("file_too_large", limit=f"{most / MB:g}")
        if size > most:
            raise too_large
        with _on_disk():
            try:
                async with asyncio.timeout(self._limits.upload_seconds):
                    with path.open("wb") as file:
                        async for piece in within(body, most, too_large):
                            await self._pools.disk.run(partial(file.write, piece))
            except TimeoutError:
                raise RefusedError("too_slow") from None

    def _measured(
        self, say: Language, film_id: str, film: _KeptFilm, choices: FilmChoices, gone: Gone
    ) -> FilmStatus:
        deadline, presenter = time.monotonic() + self._limits.upload_seconds, film.presenter
        film.must_stop = lambda: gone() or time.monotonic() > deadline
        presenter.measure_as(choices.coin, choices.slowed)
        if film.closed:
            raise RefusedError("no_film")
        if choices.left_out is not None and presenter.view(say).result:
            presenter.leave_out(choices.left_out)
        status = replace(presenter.view(say), film=film_id)
        if status.refusal:
            return status
        if status.result is None:
            raise RefusedError("film_too_long")
        film.version += 1
        reading, url = presenter.reading, f"api/films/{film_id}/{{}}.webp?{film.version}"
        frame = reading.found.picture.convert("RGB")
        frame.thumbnail((_MOST_FILM_PICTURE, _MOST_FILM_PICTURE))
        picture = f"data:image/jpeg;base64,{base64.b64encode(encoded(frame, 'JPEG')).decode()}"
        slides = [
            replace(slide, clip=url.format(at) if reading.frame_count(at) else "")
            for at, slide in enumerate(status.result.slides)
        ]
        return replace(status, result=replace(status.result, picture=picture, slides=slides))


def _animation(reading: FilmReading, slide: int) -> bytes:
    frames = [reading.picture(slide, at) for at in range(reading.frame_count(slide))]
    for frame in frames:
        frame.thumbnail((_MOST_CLIP, _MOST_CLIP))
    times = reading.clips[slide].times.tolist()
    lasts = [round(1000 * PLAYED_SLOWER * (end - start)) for start, end in pairwise(times)]
    file = BytesIO()
    frames[0].save(
        file, "WEBP", append_images=frames[1:], duration=[*lasts, _LAST_FRAME_MS], method=0
    )
    return file.getvalue()


def _scanned(path: Path, gone: Gone) -> _KeptPhoto:
    if gone():  # while it waited for its turn
        raise RefusedError("too_slow")
    photo = PhotoPresenter(ImmediateQueue(), ImmediateQueue())
    photo.read(path.read_bytes())
    return _KeptPhoto(photo, encoded(photo.picture().image(), "JPEG"))


def _correct(photo: PhotoPresenter, correction: Correction) -> None:
    match correction:
        case messages.SetValue(coin, value):
            photo.set_coin_value(coin, value)
        case messages.SetFace(coin, face):
            photo.set_face(coin, face)
        case messages.SetTouch(coins, touching):
            photo.set_touch(coins, touching=touching)
        case messages.SetCurrency(currency):
            photo.set_currency(currency)
        case messages.AddCoin(pixel):
            photo.add_coin(pixel)
        case messages.RemoveCoin(coin):
            photo.remove_coin(coin)
        case messages.AcceptGuesses(accepted):
            photo.accept_guesses(accepted)
        case messages.UndoCorrection():
            photo.undo()


def _photo_view(say: Language, photo_id: str, photo: PhotoPresenter) -> PhotoView:
    view = photo.view(say)
    assert view is not None  # only a photo that was read is kept
    return replace(view, photo=photo_id, picture=f"api/photos/{photo_id}/picture.jpg")
