"""Game records as JSON: the scene, then a line for each turn with what it changed."""

import logging
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Required

import msgspec

from sandbox.files.atomic import is_replaced, unwritable
from sandbox.files.documents import read_document, write_readable
from sandbox.files.gestures import aimed_at, data_from_gesture, gestures_from_data
from sandbox.files.keeping import write_work
from sandbox.files.keys import Keys, build, from_data, keys_of, plain_keys, to_data
from sandbox.files.rules import Name
from sandbox.files.scenes import (
    ON_TABLE,
    TABLE,
    data_from_scene,
    data_from_table,
    scene_from_data,
    table_from,
)
from sandbox.files.surfaces import SURFACE, surface_from
from sandbox.files.words import plain_key, quoted
from sandbox.model import limits
from sandbox.model.coin import Coin
from sandbox.model.currency import CurrencyCode
from sandbox.model.errors import InputError, naming
from sandbox.model.gesture import Gesture, HandBack, Stroke
from sandbox.model.move import Kind, Verdict
from sandbox.model.options import Leave, OnFoul, Rules
from sandbox.model.phrase import Phrase
from sandbox.model.plugins import offering
from sandbox.model.position import Position, require_coin_count
from sandbox.model.record import Record, Turn
from sandbox.model.scene import Scene
from sandbox.model.schema import (
    Limits,
    checked,
    fields_of,
)
from sandbox.model.state import GameState

FORMAT = 3
_DEEPEST_OVERLAP = 1.0  # mm: the physics leaves coins far less deep in each other than this
# The file's key for each field of a coin. In other files an `angle` is in degrees.
_COIN_KEYS = {name: "radians" if name == "angle" else name for name in fields_of(Coin)}
_NEW_COIN = ("value", "face", "x", "y", "diameter", "mass")

# A position is written as its changes from another, which keeps a long record small. `ids` lists
# every coin, and is there only when coins came, went or changed their order. `obstacles` and
# `patches` are all those on `table`, and are there only with it.
_COIN_CHANGE: Any = keys_of(
    Coin,
    without=["angle"],
    optional=_NEW_COIN,
    id=Required[Name],
    currency=CurrencyCode,
    radians=float,
)
_CHANGE: Any = keys_of(table=TABLE | None, **ON_TABLE, coins=list[_COIN_CHANGE], ids=list[Name])
_NOT_WRITTEN = ("verdict", "position", "tossed")
_TURN: Any = keys_of(
    Turn,
    Verdict,
    without=_NOT_WRITTEN,
    gestures=Required[Annotated[list[Keys], Limits(least=1)]],
    after=_CHANGE,
    settled=_CHANGE,
)
_RECORD: Any = keys_of(
    Record,
    format=int,
    scene=Required[Keys],
    opening=_CHANGE,
    turns=Required[list[_TURN]],
    next_surface=SURFACE | None,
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


def _head(record: Record) -> Keys:
    always = ("seed", "first", "to_move", "over", "winner", "opening_seconds")
    return {
        "format": FORMAT,
        **to_data(record, without=["scene", "opening", "turns"], always=always),
        "scene": data_from_scene(record.scene, exact=True),
        "opening": _change_between(record.scene.position(record.seed), record.opening),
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
    changes = {
        "after": _change_between(before, turn.verdict.position),
        "settled": _change_between(turn.verdict.position, turn.settled),
    }
    data = {
        "player": turn.player,
        "gestures": [data_from_gesture(gesture) for gesture in turn.gestures],
        **to_data(turn.verdict, without=_NOT_WRITTEN, always=()),
        **to_data(turn, without=("gestures", "settled", *_NOT_WRITTEN), always=()),
    }
    return _encode(data | {key: each for key, each in changes.items() if each})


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


def _change_between(before: Position, after: Position) -> Keys:
    data = {} if after.table == before.table else data_from_table(after.table)
    old = {coin.id: coin for coin in before.coins}
    if (ids := [coin.id for coin in after.coins]) != list(old):
        data["ids"] = ids
    pairs = ((old.get(coin.id), coin) for coin in after.coins)
    if coins := [_coin_change(was, now) for was, now in pairs if was is not now and was != now]:
        data["coins"] = coins
    return data


def _coin_change(was: Coin | None, now: Coin) -> Keys:
    return {
        key: getattr(now, name)
        for name, key in _COIN_KEYS.items()
        if name == "id" or was is None or getattr(was, name) != getattr(now, name)
    }


def looks_like_record(data: Keys) -> bool:
    return bool({"scene", "turns"} & {plain_key(key) for key in data})


def record_from_data(data: Keys) -> Record:
    """It is checked in full, so that a damaged record fails here and not in play."""
    if not looks_like_record(data):
        raise InputError(Phrase("record_error.not_a_record"))
    keys = from_data(data, _RECORD)
    scene = _scene(keys)
    for name in ("first", "to_move", "winner"):
        _require_seat(name, keys.get(name, 0), scene.rules)
    for name in ("bots", "people"):
        for seat in keys.get(name, ()):
            _require_seat(name, seat, scene.rules)
    with naming("forfeits"):
        _check_forfeits(keys, scene.rules)
    if "next_surface" in keys:
        with naming("next_surface"):
            keys["next_surface"] = surface_from(keys["next_surface"], "")
    if "winner" in keys and not keys.get("over"):
        raise InputError(Phrase("record_error.early_winner"))
    with naming("opening"):
        dealt = scene.position(keys.get("seed", 0))
        opening = _changed(dealt, keys.get("opening"))
        _check_play_can_go_on(dealt, opening, scene.rules)
    turns = _turns(keys, opening, scene.rules)
    if keys.get("tossed"):
        with naming("tossed"):
            opening.index(keys["tossed"])
    return build(Record, keys, scene=scene, opening=opening, turns=turns)


def _scene(record: Keys) -> Scene:
    """Release 1.0 had no idle limit, so a record before format 3 that names none has none."""
    scene = scene_from_data(record["scene"], "scene", players=len(record["players"]))
    named = plain_keys(plain_keys(record["scene"]).get("rules") or {})
    unlimited = record.get("format", 1) < 3 and "idle_limit" not in named
    if unlimited and scene.rules.leave is Leave.CLUSTER:
        return replace(scene, rules=replace(scene.rules, idle_limit=None))
    return scene


def _turns(record: Keys, position: Position, rules: Rules) -> tuple[Turn, ...]:
    turns = []
    coin_turns = fouled_out = 0
    fouler: int | None = None  # whom the turn may be handed back to
    for number, entry in enumerate(record["turns"], 1):
        with naming(Phrase("error_place.turn", which=number)):
            gone = [each.seat for each in record.get("forfeits", ()) if each.after < number]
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


def _penalty(turn: Keys, rules: Rules) -> OnFoul | None:
    """Formats 1 and 2 name none, since every foul then cost just what `on_foul` says."""
    return turn.get("penalty", rules.on_foul) if "foul" in turn else None


def _turn(keys: Keys, before: Position, rules: Rules) -> Turn:
    _require_seat("player", keys["player"], rules)
    with naming("after"):
        after = _changed(before, keys.get("after"))
        _check_play_can_go_on(before, after, rules)
    with naming("settled"):
        settled = _changed(after, keys.get("settled"))
        _require_same_coins(after, settled, rules)
    verdict = build(Verdict, keys, position=after)
    _check_verdict(verdict, rules)
    if any(later[0] < earlier[0] for earlier, later in pairwise(keys.get("trail", ()))):
        raise InputError(Phrase("record_error.trail_order"))
    gestures = aimed_at(after, gestures_from_data(keys["gestures"]))
    if HandBack() in gestures and (len(gestures) > 1 or verdict != Verdict(after)):
        raise InputError(Phrase("record_error.hand_back_alone"))
    penalty = _penalty(keys, rules)
    possible = penalty is rules.on_foul or (penalty and rules.counts_fouls)
    if "penalty" in keys and not possible:
        raise InputError(Phrase("record_error.penalty", penalty=keys["penalty"]))
    if standing := keys.get("standing"):
        with naming("standing"):
            if GameState(after, rules).with_turn_state(standing).to_move in standing.out:
                raise InputError(Phrase("record_error.mover_out"))
    return build(Turn, keys, gestures=gestures, verdict=verdict, settled=settled, penalty=penalty)


def _changed(before: Position, change: Keys | None) -> Position:
    if not change:
        return before
    table = before.table
    if "table" in change:
        table = table_from(change, None)
    elif change.get("obstacles"):
        raise InputError(Phrase("record_error.obstacles_alone"))
    elif change.get("patches"):
        raise InputError(Phrase("patch_error.alone"))
    coins = {coin.id: coin for coin in before.coins}
    ids = change.get("ids", list(coins))
    require_coin_count(len(ids), refereed=False)
    changed = []
    for keys in change.get("coins", ()):
        coin_id = keys["id"]
        if coin_id not in coins and "ids" not in change:
            raise InputError(Phrase("record_error.no_such_coin", id=quoted(coin_id)))
        with naming(Phrase("error_place.coin", which=quoted(coin_id))):
            coins[coin_id] = _changed_coin(coins.get(coin_id), keys)
        changed.append(coins[coin_id])
    if "ids" in change and len(set(ids) & coins.keys()) < len(ids):
        raise InputError(Phrase("record_error.ids"))
    after = Position(table, tuple(coins[coin_id] for coin_id in ids))
    for coin in after.coins if "table" in change else changed:
        _check_coin(coin, after)
    return after


def _changed_coin(coin: Coin | None, keys: Keys) -> Coin:
    given = {name: keys[key] for name, key in _COIN_KEYS.items() if key in keys}
    if coin is not None:
        return replace(coin, **given)
    if not all(name in given for name in _NEW_COIN):
        raise InputError(Phrase("record_error.new_coin", keys=", ".join(_NEW_COIN)))
    return Coin(**given)


def _check_coin(coin: Coin, position: Position) -> None:
    if not coin.on_table:
        with naming(Phrase("error_place.coin", which=quoted(coin.id))):
            distance = max(abs(coin.x), abs(coin.y))
            limits.require_within(
                Phrase("error_place.distance"), distance, 0, limits.MAX_REACH, "mm"
            )
        coin = coin.at_rest()  # a hit may have sent it off past the limit
    # A coin that was still being pressed may lie a little deeper in a cup than a scene's may.
    Position(position.table.bare(), (coin,)).check(refereed=False)


def _check_forfeits(record: Keys, rules: Rules) -> None:
    turns, forfeits = record["turns"], record.get("forfeits", ())
    fouled = [turn["player"] for turn in turns if _penalty(turn, rules) is OnFoul.LOSE]
    out = [*fouled, *(forfeit.seat for forfeit in forfeits)]
    for forfeit in forfeits:
        _require_seat("seat", forfeit.seat, rules)
        limits.require_within("after", forfeit.after, 0, len(turns))
        later = (turn["player"] for turn in turns[forfeit.after :])
        if out.count(forfeit.seat) > 1 or forfeit.seat in later:
            raise InputError(Phrase("record_error.came_back", seat=forfeit.seat))
        if len(out) >= rules.players:
            raise InputError(Phrase("record_error.nobody_left"))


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
