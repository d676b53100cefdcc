"""Game records as JSON: the scene, then a line for each turn with what it changed."""

import logging
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from sandbox.files.atomic import is_replaced, unwritable
from sandbox.files.documents import read_document, write_readable
from sandbox.files.gestures import aimed_at, data_from_gesture, gestures_from_data
from sandbox.files.keeping import write_work
from sandbox.files.keys import from_data, plain_keys
from sandbox.files.rules import without_idle_limit
from sandbox.files.scenes import (
    CoinId,
    ObstacleKeys,
    TableKeys,
    currency_code,
    data_from_obstacles,
    data_from_scene,
    data_from_table,
    scene_from_data,
    with_obstacles,
)
from sandbox.files.surfaces import SurfaceKeys, data_from_surface
from sandbox.files.words import plain_key, quoted
from sandbox.model import limits
from sandbox.model.coin import Coin, Face
from sandbox.model.errors import InputError, naming
from sandbox.model.gesture import Gesture, HandBack, Stroke
from sandbox.model.move import Foul, Kind, Verdict
from sandbox.model.options import Conditions, OnFoul, Rules
from sandbox.model.phrase import Phrase
from sandbox.model.plugins import offering
from sandbox.model.position import Position, require_coin_count
from sandbox.model.record import Forfeit, Record, Turn
from sandbox.model.schema import checked
from sandbox.model.state import GameState, Standing

# The file's key for each field of a coin. In other files an `angle` is in degrees.
_KEYS = {each.name: "radians" if each.name == "angle" else each.name for each in fields(Coin)}
_REQUIRED = ("value", "face", "x", "y", "diameter", "mass")


@dataclass(frozen=True)
class CoinChange:
    id: CoinId
    value: int | None = None
    face: Face | None = None
    x: float | None = None
    y: float | None = None
    diameter: float | None = None
    mass: float | None = None
    hole: float | None = None
    currency: str | None = None
    radians: float | None = None
    vx: float | None = None
    vy: float | None = None
    spin: float | None = None
    on_table: bool | None = None

    def applied_to(self, coin: Coin | None) -> Coin:
        given = {name: getattr(self, key) for name, key in _KEYS.items()}
        given = {name: each for name, each in given.items() if each is not None}
        if self.currency is not None:
            given["currency"] = currency_code(self.currency)
        if coin is not None:
            return replace(coin, **given)
        if not all(name in given for name in _REQUIRED):
            raise InputError(Phrase("record_error.new_coin", keys=", ".join(_REQUIRED)))
        return Coin(**given)


@dataclass(frozen=True)
class Change:
    """`ids` lists every coin, and is there only when coins came, went or changed their order.

    `obstacles` are all those that stand on `table`, and are there only with it.
    """

    table: TableKeys | None = None
    obstacles: list[ObstacleKeys] = field(default_factory=list)
    coins: list[CoinChange] = field(default_factory=list)
    ids: list[CoinId] | None = None

    def applied_to(self, before: Position) -> Position:
        if self == Change():
            return before
        table = before.table
        if self.table is not None:
            with naming("table"):
                table = with_obstacles(self.table.table(None), self.obstacles)
        elif self.obstacles:
            raise InputError(Phrase("record_error.obstacles_alone"))
        coins = {coin.id: coin for coin in before.coins}
        ids = list(coins) if self.ids is None else self.ids
        require_coin_count(len(ids), refereed=False)
        for change in self.coins:
            if change.id not in coins and self.ids is None:
                raise InputError(Phrase("record_error.no_such_coin", id=quoted(change.id)))
            with naming(Phrase("error_place.coin", which=quoted(change.id))):
                coins[change.id] = change.applied_to(coins.get(change.id))
        if self.ids is not None and len(set(ids) & coins.keys()) < len(ids):
            raise InputError(Phrase("record_error.ids"))
        after = Position(table, tuple(coins[coin_id] for coin_id in ids))
        changed = [coins[change.id] for change in self.coins]
        for coin in changed if self.table is None else after.coins:
            _check(coin, after)
        return after


def change_between(before: Position, after: Position) -> dict[str, Any]:
    """The data of the Change that makes `after` from `before`."""
    data: dict[str, Any] = {}
    if after.table != before.table:
        data["table"] = data_from_table(after.table)
        if after.table.obstacles:
            data["obstacles"] = data_from_obstacles(after.table)
    old = {coin.id: coin for coin in before.coins}
    if (ids := [coin.id for coin in after.coins]) != list(old):
        data["ids"] = ids
    pairs = ((old.get(coin.id), coin) for coin in after.coins)
    if coins := [_coin_change(was, now) for was, now in pairs if was is not now and was != now]:
        data["coins"] = coins
    return data


def _coin_change(was: Coin | None, now: Coin) -> dict[str, Any]:
    return {
        key: getattr(now, name)
        for name, key in _KEYS.items()
        if name == "id" or was is None or getattr(was, name) != getattr(now, name)
    }


def _check(coin: Coin, position: Position) -> None:
    if not coin.on_table:
        with naming(Phrase("error_place.coin", which=quoted(coin.id))):
            distance = max(abs(coin.x), abs(coin.y))
            limits.require_within(
                Phrase("error_place.distance"), distance, 0, limits.MAX_REACH, "mm"
            )
        coin = coin.at_rest()  # a hit may have sent it off past the limit
    # A coin that was still being pressed may lie a little deeper in a cup than a scene's may.
    Position(position.table.bare(), (coin,)).check(refereed=False)


FORMAT = 3
_DEEPEST_OVERLAP = 1.0  # mm: the physics leaves coins far less deep in each other than this
_Seconds = Annotated[float, Meta(ge=0, le=7 * 24 * 3600)]  # a finger may hold a coin for long
_Place = Annotated[float, Meta(ge=-limits.MAX_REACH, le=limits.MAX_REACH)]


@dataclass(frozen=True)
class _TurnKeys:
    player: int
    gestures: Annotated[list[dict[str, Any]], Meta(min_length=1)]
    coin: str | None = None
    kind: Kind | None = None
    touches: tuple[str, ...] = ()
    foul: Foul | None = None
    penalty: OnFoul | None = None
    blamed: tuple[str, ...] = ()
    flip: bool = False
    seconds: _Seconds = 0.0
    after: Change = field(default_factory=Change)
    settled: Change = field(default_factory=Change)
    trail: tuple[tuple[_Seconds, _Place, _Place], ...] = ()
    standing: Standing | None = None


@dataclass(frozen=True)
class _RecordKeys:
    scene: dict[str, Any]
    players: tuple[str, ...]
    turns: list[_TurnKeys]
    format: int = 1
    seed: int = 0
    first: int = 0
    to_move: int = 0
    over: bool = False
    winner: int | None = None
    opening: Change = field(default_factory=Change)
    opening_seconds: _Seconds = 0.0
    bots: tuple[int, ...] = ()
    next_surface: SurfaceKeys | None = None
    conditions: Conditions = field(default_factory=Conditions)
    people: tuple[int, ...] = ()
    forfeits: tuple[Forfeit, ...] = ()
    turn_times: tuple[Annotated[float, Meta(ge=0)], ...] = ()
    score: tuple[Annotated[int, Meta(ge=0, le=limits.MAX_GAMES)], ...] = ()
    variation: bool = False


def looks_like_record(data: dict[str, Any]) -> bool:
    return bool({"scene", "turns"} & {plain_key(key) for key in data})


def record_from_data(data: dict[str, Any]) -> Record:
    if not looks_like_record(data):
        raise InputError(Phrase("record_error.not_a_record"))
    keys = from_data(data, _RecordKeys)
    scene = scene_from_data(keys.scene, "scene", players=len(keys.players))
    named = plain_keys(plain_keys(keys.scene).get("rules") or {})
    if keys.format < 3 and "idle_limit" not in named:  # release 1.0 had none
        scene = replace(scene, rules=without_idle_limit(scene.rules))
    for name in ("first", "to_move", "winner"):
        if getattr(keys, name) is not None:
            _require_seat(name, getattr(keys, name), scene.rules)
    for name in ("bots", "people"):
        for seat in getattr(keys, name):
            _require_seat(name, seat, scene.rules)
    with naming("forfeits"):
        _check_forfeits(keys, scene.rules)
    with naming("next_surface"):
        surface = keys.next_surface.surface("") if keys.next_surface else None
    if keys.winner is not None and not keys.over:
        raise InputError(Phrase("record_error.early_winner"))
    with naming("opening"):
        dealt = scene.position(keys.seed)
        opening = keys.opening.applied_to(dealt)
        _check_play_can_go_on(dealt, opening, scene.rules)
    return Record(
        scene,
        opening,
        keys.players,
        keys.seed,
        keys.first,
        keys.opening_seconds,
        _turns(keys, opening, scene.rules),
        keys.to_move,
        keys.over,
        keys.winner,
        keys.bots,
        surface,
        conditions=keys.conditions,
        people=keys.people,
        forfeits=keys.forfeits,
        turn_times=keys.turn_times,
        score=keys.score,
        variation=keys.variation,
    )


def _check_forfeits(keys: _RecordKeys, rules: Rules) -> None:
    fouled = [turn.player for turn in keys.turns if _penalty(turn, rules) is OnFoul.LOSE]
    out = [*fouled, *(forfeit.seat for forfeit in keys.forfeits)]
    for forfeit in keys.forfeits:
        _require_seat("seat", forfeit.seat, rules)
        limits.require_within("after", forfeit.after, 0, len(keys.turns))
        later = (turn.player for turn in keys.turns[forfeit.after :])
        if out.count(forfeit.seat) > 1 or forfeit.seat in later:
            raise InputError(Phrase("record_error.came_back", seat=forfeit.seat))
        if len(out) >= rules.players:
            raise InputError(Phrase("record_error.nobody_left"))


def _turns(keys: _RecordKeys, position: Position, rules: Rules) -> tuple[Turn, ...]:
    turns = []
    coin_turns = fouled_out = 0
    fouler: int | None = None  # whom the turn may be handed back to
    for number, entry in enumerate(keys.turns, 1):
        with naming(Phrase("error_place.turn", which=number)):
            gone = [each.seat for each in keys.forfeits if each.after < number]
            if fouled_out + len(gone) >= rules.players - 1:
                raise InputError(Phrase("record_error.already_over"))
            turn = _turn(entry, position, rules).under(rules)
            if turn.handed_back and fouler in (None, turn.player, *gone):
                raise InputError(Phrase("play_error.no_hand_back"))
        turns.append(turn)
        position = turn.verdict.position
        fouled_out += turn.penalty is OnFoul.LOSE
        if turn.verdict.legal or turn.penalty or turn.handed_back:
            fouler = turn.player if turn.penalty is OnFoul.PASS else None
        coin_turns += len(position.coins)
        if coin_turns > limits.MAX_COIN_TURNS:
            raise InputError(Phrase("record_error.too_long", limit=limits.MAX_COIN_TURNS))
    return tuple(turns)


def _penalty(keys: _TurnKeys, rules: Rules) -> OnFoul | None:
    """Formats 1 and 2 name none, since every foul then cost just what `on_foul` says."""
    return (keys.penalty or rules.on_foul) if keys.foul else None


def _turn(keys: _TurnKeys, before: Position, rules: Rules) -> Turn:
    _require_seat("player", keys.player, rules)
    with naming("after"):
        after = keys.after.applied_to(before)
        _check_play_can_go_on(before, after, rules)
    with naming("settled"):
        settled = keys.settled.applied_to(after)
        _require_same_coins(after, settled, rules)
    verdict = Verdict(after, keys.coin, keys.kind, keys.touches, keys.foul, keys.blamed, keys.flip)
    _check_verdict(verdict, rules)
    if any(later[0] < earlier[0] for earlier, later in pairwise(keys.trail)):
        raise InputError(Phrase("record_error.trail_order"))
    gestures = aimed_at(after, gestures_from_data(keys.gestures))
    if HandBack() in gestures and (len(gestures) > 1 or verdict != Verdict(after)):
        raise InputError(Phrase("record_error.hand_back_alone"))
    penalty = _penalty(keys, rules)
    possible = penalty is rules.on_foul or (penalty and rules.on_foul is OnFoul.PASS)
    if keys.penalty and not possible:
        raise InputError(Phrase("record_error.penalty", penalty=keys.penalty))
    if keys.standing is not None:
        with naming("standing"):
            if GameState(after, rules).with_standing(keys.standing).to_move in keys.standing.out:
                raise InputError(Phrase("record_error.mover_out"))
    return Turn(
        keys.player,
        gestures,
        verdict,
        settled,
        keys.seconds,
        keys.trail,
        keys.standing,
        penalty=penalty,
    )


def _check_verdict(verdict: Verdict, rules: Rules) -> None:
    mover = () if verdict.coin is None else (verdict.coin,)
    for coin_id in (*mover, *verdict.touches, *verdict.blamed):
        verdict.position.index(coin_id)
    if verdict.legal and verdict.foul is not None:
        raise InputError(Phrase("record_error.kind_and_foul"))
    if verdict.legal and not mover:
        raise InputError(Phrase("value_error.missing_key", key="coin"))
    if verdict.kind not in (None, Kind.FLIP) and not verdict.touches:
        raise InputError(Phrase("value_error.missing_key", key="touches"))
    if not rules.refereed and (verdict.legal or verdict.foul is not None):
        raise InputError(Phrase("record_error.unrefereed"))


def _require_seat(name: str, seat: int, rules: Rules) -> None:
    limits.require_within(name, seat, 0, rules.players - 1)


def _require_same_coins(before: Position, after: Position, rules: Rules) -> None:
    if rules.refereed and [c.id for c in before.coins] != [c.id for c in after.coins]:
        raise InputError(Phrase("record_error.coins_changed"))


def _check_play_can_go_on(before: Position, after: Position, rules: Rules) -> None:
    if after is before or not rules.refereed:
        return
    _require_same_coins(before, after, rules)
    lying = [coin for coin in after.coins if coin.on_table]
    for was, coin in zip(before.coins, after.coins, strict=True):
        if coin is not was and coin.on_table:
            for other in lying:
                if other is not coin and coin.gap(other) < -_DEEPEST_OVERLAP:
                    raise InputError(Phrase("record_error.overlap", first=coin.id, second=other.id))
            for index, obstacle in enumerate(after.table.obstacles):
                if obstacle.gap(coin) < -_DEEPEST_OVERLAP:
                    raise InputError(
                        Phrase(
                            "record_error.in_obstacle",
                            id=coin.id,
                            obstacle=after.table.obstacle_name(index),
                        )
                    )


# numpy's numbers are the only other kind that a record may hold.
_encode = msgspec.json.Encoder(enc_hook=lambda number: number.item()).encode
# The window saves after every turn, so the lines of the last record are kept. They are found by
# identity, since hashing a turn costs as much as writing it; holding the objects keeps ids unique.
_kept: dict[tuple[int, int], tuple[Position, Turn, bytes]] = {}


@checked
def load_record(path: str | Path, *, plugins: Sequence[Any] = ()) -> Record:
    """The game in a record file. No physics is run: the file holds every position.

    Its house rules are needed in `plugins` only to play on.
    """
    data = read_document(path, FORMAT)
    with naming(path), offering(plugins):
        return record_from_data(data)


def is_record(path: Path) -> bool:
    """Whether the file is a record and not a scene. Its own reader will judge its format."""
    return looks_like_record(read_document(path, sys.maxsize))


@checked
def save_record(record: Record, path: str | Path) -> None:
    """Write all of the record. Only past the size limit do the oldest turns lose detail.

    A different file of that name is first kept beside it, unless it is this game, earlier on.
    """
    data = record_bytes(record, path)
    (write_readable if _continues(data, path) else write_work)(path, data)


def _continues(data: bytes, path: str | Path) -> bool:
    """Whether the file holds an unfinished game, which `data` has too with more turns."""
    try:
        if not is_replaced(path) or Path(path).stat().st_size >= len(data):
            return False
        old, new = msgspec.json.decode(Path(path).read_bytes()), msgspec.json.decode(data)
        alike = all(old[key] == new[key] for key in ("scene", "players", "seed", "first"))
        return alike and not old["over"] and old["turns"] == new["turns"][: len(old["turns"])]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):  # it is no record
        return False


def record_bytes(record: Record, path: str | Path) -> bytes:
    """The content of a record's file. `path` is only named in messages."""
    if len(record.turns) * len(record.opening.coins) > limits.MAX_COIN_TURNS:
        cause = Phrase("write_error.too_long", limit=limits.MAX_COIN_TURNS)
        raise unwritable(path, cause)
    head = _encode(_head(record)).removesuffix(b"}") + b',"turns":[\n'
    lines = _lines(record)
    excess = len(head) + sum(len(line) + 4 for line in lines) - limits.MAX_FILE_BYTES
    for index, (before, turn) in enumerate(zip(record.positions, record.turns, strict=False)):
        if excess <= 0:
            break
        _tell_of_thinning(str(path))
        short = _line(before, _thinned(turn))
        excess -= len(lines[index]) - len(short)
        lines[index] = short
    return head + b",\n".join(lines) + b"\n]}\n"


def _head(record: Record) -> dict[str, Any]:
    surface = record.next_surface
    names = ("bots", "people", "forfeits", "turn_times", "score", "variation")
    optional = {
        "next_surface": surface and data_from_surface(surface),
        "conditions": record.conditions != Conditions() and record.conditions,
        **{name: getattr(record, name) for name in names},
    }
    return {
        "format": FORMAT,
        **{key: each for key, each in optional.items() if each},
        "players": record.players,
        "seed": record.seed,
        "first": record.first,
        "to_move": record.to_move,
        "over": record.over,
        "winner": record.winner,
        "scene": data_from_scene(record.scene, exact=True),
        "opening": change_between(record.scene.position(record.seed), record.opening),
        "opening_seconds": record.opening_seconds,
    }


def _lines(record: Record) -> list[bytes]:
    global _kept
    kept, lines = {}, []
    for before, turn in zip(record.positions, record.turns, strict=False):
        key = id(before), id(turn)
        kept[key] = _kept.get(key) or (before, turn, _line(before, turn))
        lines.append(kept[key][-1])
    _kept = kept
    return lines


def _line(before: Position, turn: Turn) -> bytes:
    verdict = turn.verdict
    details = {
        "gestures": [data_from_gesture(gesture) for gesture in turn.gestures],
        "coin": verdict.coin,
        "kind": verdict.kind,
        "touches": verdict.touches,
        "foul": verdict.foul,
        "penalty": turn.penalty,
        "blamed": verdict.blamed,
        "flip": verdict.flip,
        "seconds": turn.seconds,
        "after": change_between(before, verdict.position),
        "settled": change_between(verdict.position, turn.settled),
        "trail": turn.trail,
        "standing": turn.standing,
    }
    return _encode({"player": turn.player, **{key: each for key, each in details.items() if each}})


def _thinned(turn: Turn) -> Turn:
    """The turn with its positions and verdict, but only the ends of the finger's way."""
    gestures = tuple(_ends_of(gesture) for gesture in turn.gestures)
    return replace(turn, gestures=gestures, trail=turn.trail[:1] + turn.trail[1:][-1:])


def _ends_of(gesture: Gesture) -> Gesture:
    if isinstance(gesture, Stroke):
        return replace(gesture, samples=gesture.samples[:1] + gesture.samples[1:][-1:])
    return gesture


@cache
def _tell_of_thinning(path: str) -> None:
    logging.getLogger("sandbox").warning(
        "%s has reached the size limit: its oldest turns keep their positions, "
        "but not the finger's way.",
        path,
    )
