"""All the tables of one server: making them, letting devices in, and unloading them."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sandbox.bots.matches import match_of
from sandbox.files.language import Language
from sandbox.files.words import choose
from sandbox.game.match import Match
from sandbox.jit import background
from sandbox.model.record import HUMAN, LEVELS, Record
from sandbox.model.scene import Scene
from sandbox.model.table import preset_surfaces
from sandbox.presenters.game import new_seed
from sandbox.presenters.new_game import checked_setup
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.surfaces import tuned
from sandbox.presenters.warmup import warm_up
from sandbox.server.free_room import FreeRoom
from sandbox.server.game_room import GameRoom
from sandbox.server.limits import ServerLimits, ThreadPools, TokenBucket
from sandbox.server.media import HERE, INVITED
from sandbox.server.messages import NewTable, TableCreated
from sandbox.server.refusals import refused
from sandbox.server.room import Connection, Room, run_room
from sandbox.server.solo import SoloTables
from sandbox.server.store import StoredTable, TableStore, holder_of, new_id, new_token
from sandbox.server.uploads import Uploads

_MOST_ADDRESSES = 10_000


class Lobby:
    """A table is in memory from its first connection until soon after its last.

    Call it only on the event loop. `on_saved` is told of each saved table, in a thread.
    """

    def __init__(self, store: TableStore, limits: ServerLimits) -> None:
        self.store, self.limits = store, limits
        self.pools = ThreadPools(limits)
        self.uploads = Uploads(limits, self.pools)
        self.solo = SoloTables(limits, self.pools, self._record_of)
        self.on_saved: Callable[[str, StoredTable], object] = lambda *_: None
        self.games: dict[str, GameRoom] = {}
        self._running: dict[Room, asyncio.Task[None]] = {}
        self._lingering: dict[Room, asyncio.TimerHandle] = {}
        self._unloading: dict[str, asyncio.Task[None]] = {}
        self._opening = asyncio.Lock()
        self._creation_rates: OrderedDict[str, TokenBucket] = OrderedDict()
        self._warm: asyncio.Future[None] | None = None

    async def ready(self) -> None:
        """Wait until the compiled code is loaded, or asked for. Pages are served meanwhile."""
        self._warm = self._warm or self.pools.hands.run(warm_up)
        await asyncio.shield(self._warm)

    async def close(self) -> None:
        self.uploads.close()
        for room in self._running:
            room.stop()
        with background.stopped():
            await asyncio.gather(self.solo.close(), *self._running.values())
            await asyncio.to_thread(self.pools.close)

    async def create(self, say: Language, wanted: NewTable, address: str) -> TableCreated:
        self._limit_rate(address)
        kinds = [choose(seat.player, (HERE, INVITED, *LEVELS)) for seat in wanted.seats]
        if not {HERE, INVITED} & set(kinds):
            raise RefusedError("no_person")
        if self.pools.thinking_is_full and set(kinds) & set(LEVELS):
            raise RefusedError("busy")
        table = self.uploads.scene(say, wanted.photo) if wanted.photo else None
        await self.ready()
        match = await self.pools.hands.run(partial(_match_for, wanted, kinds, table))
        match.clock.hold()
        token = new_token()
        holders = tuple(holder_of(token) if kind == HERE else None for kind in kinds)
        return TableCreated(await self.add(StoredTable(match.record(), holders)), token)

    async def copy(self, table_id: str, seat: int, address: str) -> TableCreated:
        """A new table with the game as it stands, for a player whom nobody can give their seat.

        The token holds all the seats of that one's holder, and the other people's are free.
        """
        self._limit_rate(address)
        table, token = await self.stored(table_id), new_token()
        if not (seat < len(table.holders) and (holder := table.holders[seat])):
            raise RefusedError("not_allowed")
        holders = tuple(holder_of(token) if each == holder else None for each in table.holders)
        copy = StoredTable(table.record, holders, previous=table.previous)
        return TableCreated(await self.add(copy), token)

    async def add(self, table: StoredTable) -> str:
        """Store a new table, and give its id."""
        async with self._opening:
            await self.pools.disk.run(self.store.tidy)
            self.store.require_room()
            await self.pools.disk.run(partial(self._save, table_id := new_id(), table))
        return table_id

    async def stored(self, table_id: str) -> StoredTable:
        if room := self.games.get(table_id):
            return room.stored
        return await self.pools.disk.run(partial(self.store.load, table_id))

    async def _record_of(self, table_id: str) -> Record:
        return (await self.stored(table_id)).record

    async def enter(self, table_id: str, connection: Connection) -> GameRoom:
        """Watchers and strangers can never keep a player from their seat."""
        await self.ready()
        async with self._opening:
            if unloading := self._unloading.get(table_id):
                await asyncio.shield(unloading)  # its last save comes first
            stored = await self.stored(table_id)
            room = self.games.get(table_id)
            self._admit(connection, room.game.holders if room else stored.holders, room)
            if room is None:
                room = self.games[table_id] = GameRoom(
                    table_id, stored, self._save, self.store.require_space, self.limits, self.pools
                )
                self._start(room, table_id)
            if timer := self._lingering.pop(room, None):
                timer.cancel()
            room.join(connection)
        return room

    async def enter_free(self, connection: Connection) -> FreeRoom:
        await self.ready()
        self._admit(connection, (), None)
        if sum(isinstance(room, FreeRoom) for room in self._running) >= self.limits.free_tables:
            raise RefusedError("full")
        self._start(room := FreeRoom(self.limits, self.pools), "")
        room.join(connection)
        return room

    def leave(self, room: Room, connection: Connection) -> None:
        room.leave(connection)
        if not room.connections and room in self._running and room not in self._lingering:
            seconds = self.limits.linger_seconds if isinstance(room, GameRoom) else 0
            loop = asyncio.get_running_loop()
            self._lingering[room] = loop.call_later(seconds, self._unload, room)

    def _admit(
        self, connection: Connection, holders: tuple[str | None, ...], room: Room | None
    ) -> None:
        present = list(room.connections) if room else []
        tabs = [each for each in present if each.holder == connection.holder]
        if room and len(tabs) >= self.limits.tabs:
            tabs[0].send(refused(tabs[0].say, RefusedError("replaced"), final=True))
            tabs[0].close()
            room.leave(tabs[0])
        elif connection.holder not in holders:
            if sum(len(each.connections) for each in self._running) >= self.limits.connections:
                raise RefusedError("full")
            if sum(each.holder not in holders for each in present) >= self.limits.watchers:
                raise RefusedError("crowded", limit=self.limits.watchers)

    def _start(self, room: Room, table_id: str) -> None:
        def ended(_task: object) -> None:
            del self._running[room]
            if self._unloading.get(table_id) is task:
                del self._unloading[table_id]
            if self.games.get(table_id) is room:
                del self.games[table_id]
            if timer := self._lingering.pop(room, None):
                timer.cancel()

        task = self._running[room] = asyncio.create_task(run_room(room))
        task.add_done_callback(ended)

    def _unload(self, room: Room) -> None:
        for table_id in [table_id for table_id, each in self.games.items() if each is room]:
            del self.games[table_id]
            self._unloading[table_id] = self._running[room]
        room.stop()

    def _save(self, table_id: str, table: StoredTable) -> None:
        self.store.save(table_id, table)
        self.on_saved(table_id, table)

    def _limit_rate(self, address: str) -> None:
        most = self.limits.tables_a_minute
        bucket = self._creation_rates.setdefault(address, TokenBucket(most / 60, most))
        if len(self._creation_rates) > _MOST_ADDRESSES:
            self._creation_rates.popitem(last=False)
        if not bucket.take():
            raise RefusedError("too_many_new")


def _match_for(wanted: NewTable, kinds: list[str], table: Scene | None) -> Match:
    players = [kind if kind in LEVELS else HUMAN for kind in kinds]
    setup = checked_setup(wanted.setup, players, [seat.name for seat in wanted.seats])
    preset = preset_surfaces()[setup.surface]
    ground = tuned(preset, friction=wanted.friction, restitution=wanted.restitution)
    scene = table or setup.scene()
    scene = replace(scene, table=replace(scene.table, surface=ground))
    return match_of(setup, new_seed(), table=scene, first=wanted.first)
