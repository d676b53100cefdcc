"""A record from its plain data, checked so that a damaged one fails here and not in play."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Annotated, Any

from msgspec import Meta

from sandbox.files.changes import Change
from sandbox.files.gestures import aimed_at, gestures_from_data
from sandbox.files.rules import without_idle_limit
from sandbox.files.scenes import scene_from_data
from sandbox.files.surfaces import SurfaceKeys
from sandbox.files.typed import naming, plain_keys, typed
from sandbox.files.words import plain_key
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.gesture import HandBack
from sandbox.model.move import Kind
from sandbox.model.options import Conditions, OnFoul, Rules
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.record import Forfeit, Record, Turn
from sandbox.model.state import GameState, Standing
from sandbox.model.verdict import Foul, Verdict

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
    keys = typed(data, _RecordKeys)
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
