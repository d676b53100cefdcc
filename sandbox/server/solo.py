"""The solo tables of one server, and the galleries that lead to them.

They are in memory only, and count towards no limit on games. The device keeps the progress.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

import msgspec
from PIL import Image

from sandbox.art.picture import picture
from sandbox.files.language import Language
from sandbox.files.scenes import load_scene
from sandbox.model.challenge import Score
from sandbox.model.record import Record
from sandbox.presenters.galleries import GALLERIES, BestScore, DeviceProgress, gallery_of, names_in
from sandbox.presenters.seating import LOCAL, RefusedError
from sandbox.server.limits import ServerLimits, ThreadPools
from sandbox.server.media import picture_url
from sandbox.server.messages import PicturedGallery
from sandbox.server.refusals import decoded, refused
from sandbox.server.room import Connection, Room, run_room
from sandbox.server.solo_rooms import ChallengeRoom, CourseRoom, RetryRoom, ReviewRoom

_THUMBNAIL = (400, 300)  # pixels
_best_score = msgspec.json.Decoder(BestScore)
_count = msgspec.json.Decoder(int)


def pictured_gallery(say: Language, name: str, progress: DeviceProgress) -> PicturedGallery:
    if name not in GALLERIES:
        raise RefusedError("not_found")
    gallery = gallery_of(say, name, progress)
    return PicturedGallery(
        gallery, [picture_url(_thumbnail, each.name) for each in gallery.entries]
    )


def _thumbnail(name: str) -> Image.Image:
    scene = load_scene(name)
    return picture(scene.position(), _THUMBNAIL, challenge=scene.challenge)


class SoloTables:
    """A token finds its table again after a reload or a dropped line.

    A table stays until room is needed, and then the one that was opened longest ago, and that
    nobody is at, goes. `record_of` gives the record of a game by its table's id.
    """

    def __init__(
        self,
        limits: ServerLimits,
        pools: ThreadPools,
        record_of: Callable[[str], Awaitable[Record]],
    ) -> None:
        self._limits, self._pools, self._record_of = limits, pools, record_of
        self._rooms: OrderedDict[tuple[str, str, str], Room] = OrderedDict()
        self._running: set[asyncio.Task[None]] = set()
        self._opening = asyncio.Lock()

    async def enter(
        self, kind: str, name: str, query: Mapping[str, str], connection: Connection
    ) -> Room:
        """`kind` is one of `GALLERIES`, or else "review" or "retry" with a table's id as `name`."""
        key = connection.holder, kind, name
        async with self._opening:
            if key not in self._rooms:
                open_room = await self._opener(kind, name, query)
                self._make_room()
                self._start(key, open_room())
        self._rooms.move_to_end(key)
        room = self._rooms[key]
        for earlier in list(room.connections):
            earlier.send(refused(earlier.say, RefusedError("replaced"), final=True))
            earlier.close()
            room.leave(earlier)
        connection.holder = LOCAL
        room.join(connection)
        return room

    async def close(self) -> None:
        for room in self._rooms.values():
            room.stop()
        await asyncio.gather(*self._running)

    async def _opener(self, kind: str, name: str, query: Mapping[str, str]) -> Callable[[], Room]:
        """Refuse what cannot be opened, before any other table is closed for it."""
        limits, pools, scene = self._limits, self._pools, f"{kind}/{name}"
        if kind in GALLERIES and scene in names_in(kind):
            if kind != "challenges":
                return partial(CourseRoom, scene, limits, pools)
            best = Score(*decoded(_best_score, query["best"])) if "best" in query else None
            return partial(ChallengeRoom, scene, best, limits)
        if kind not in ("review", "retry"):
            raise RefusedError("not_found")
        record = await self._record_of(name)
        if not record.over:  # it would be a hint that nobody else could see
            raise RefusedError("not_over")
        if kind == "review":
            return partial(ReviewRoom, record, limits, pools)
        if pools.thinking_is_full:
            raise RefusedError("busy")
        turns = decoded(_count, query.get("turns", ""))
        if turns not in range(len(record.turns)):
            raise RefusedError("not_found")
        return partial(RetryRoom, record, turns, limits, pools)

    def _make_room(self) -> None:
        if len(self._rooms) >= self._limits.solo_tables:
            unused = next((key for key, room in self._rooms.items() if not room.connections), None)
            if unused is None:
                raise RefusedError("full")
            self._rooms.pop(unused).stop()

    def _start(self, key: tuple[str, str, str], room: Room) -> None:
        def ended(task: "asyncio.Task[None]") -> None:
            self._running.remove(task)
            if self._rooms.get(key) is room:
                del self._rooms[key]

        self._rooms[key] = room
        self._running.add(task := asyncio.create_task(run_room(room)))
        task.add_done_callback(ended)
