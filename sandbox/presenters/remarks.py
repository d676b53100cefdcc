"""A game in words: verdicts, advice, the move list, the players' names and the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from operator import attrgetter

from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.model.coin import Coin
from sandbox.model.currency import value_label
from sandbox.model.move import Foul, Kind, Move, Verdict
from sandbox.model.options import FOUL_LIMIT, FlipStyle, OnFoul, Rules, Win
from sandbox.model.plugins import bot_names
from sandbox.model.position import Position
from sandbox.model.record import HUMAN, LEVELS, Record, Turn
from sandbox.model.state import GameState
from sandbox.presenters.misses import miss_in_game
from sandbox.rules.geometry import clusters_of, within
from sandbox.rules.house import without_house_rules
from sandbox.rules.moves import legal_moves


@dataclass(frozen=True, slots=True)
class SlideTargets:
    """`met` holds the coins that a slide newly touches, the most valuable first.

    `target` is the coin that makes the slide legal. It is the first of `met`, unless the mover
    left `neighbour` for a cluster whose more valuable coin lies further in.
    """

    neighbour: Coin | None
    met: tuple[Coin, ...]
    target: Coin


def targets_of(before: Position, verdict: Verdict) -> SlideTargets | None:
    """None unless the verdict is of a legal slide."""
    if verdict.kind in (None, Kind.FLIP) or not (verdict.coin and verdict.touches):
        return None
    old = within(before, before.coin(verdict.coin))
    neighbour, value = before.coin(old[0]) if old else None, attrgetter("value")
    new = [each for each in verdict.touches if each not in old] or verdict.touches
    met = tuple(sorted(map(before.coin, new), key=value, reverse=True))
    if verdict.kind is Kind.LEAVE and neighbour and met[0].value <= neighbour.value:
        members = sorted(clusters_of(before, new) - {verdict.coin})
        return SlideTargets(neighbour, met, max(map(before.coin, members), key=value))
    return SlideTargets(neighbour, met, met[0])


_MOST_NAMED = 2  # coins in one sentence; more are counted
_MOST_LISTED = 6  # values, after such a count


@dataclass(frozen=True)
class Remark:
    """A word or two, a sentence or two, and the coin that they are about."""

    headline: str
    text: str
    coin: Coin | None = None
    foul: bool = False


def headline(say: Language, verdict: Verdict) -> str:
    """The kind of move, or the foul."""
    if verdict.kind is None:
        return say(f"headline.{verdict.foul or 'none'}")
    kind = say(f"kind.{verdict.kind}")
    if verdict.flip and verdict.kind is not Kind.FLIP:
        return say("headline.flip_and", flip=say("kind.flip"), kind=kind.lower())
    return kind


def verdict_remark(say: Language, before: GameState, verdict: Verdict) -> Remark:
    """`before` is the state at the start of the turn."""
    coin = verdict.position.coin(verdict.coin) if verdict.coin else None
    if coin and verdict.foul:
        text = _foul(say, before, verdict, coin)
    elif coin and (targets := targets_of(before.position, verdict)):
        text = _slide(say, verdict, coin, targets)
    elif coin and verdict.flip:
        text = _flip(say, before, verdict, coin)
    else:
        text = say("verdict.none")
    return Remark(headline(say, verdict), text, coin, bool(verdict.foul))


def remark_on(say: Language, before: GameState, turn: Turn) -> Remark:
    """The verdict, and what followed: the coins that turned over, or what a foul has cost."""
    if turn.handed_back:
        return Remark(say("headline.hand_back"), say("verdict.hand_back"))
    if turned := turn.auto_flipped:
        made = turn.verdict.position.with_coins(*(coin.flipped() for coin in turned))
        remark = verdict_remark(say, before, replace(turn.verdict, position=made))
        return replace(remark, text=say.sentences([remark.text, _turned(say, turned)]))
    remark, miss = verdict_remark(say, before, turn.verdict), miss_in_game(before, turn)
    if miss and miss.shortfall:  # it says more than the foul's own sentence does
        words = say("miss.sentence", coin=say.coin(miss.stopped), miss=miss.shortfall.words(say))
        remark = replace(remark, text=words)
    if not turn.penalty or not before.rules.counts_fouls:
        return remark
    count = before.fouls[before.to_move] + 1
    if count >= FOUL_LIMIT and turn.penalty is not OnFoul.LOSE:
        return remark  # the game was played before there was a limit
    cost = say(f"penalty.{turn.penalty}", n=count, limit=FOUL_LIMIT)
    return replace(remark, text=say.sentences([remark.text, cost]))


def turn_remark(say: Language, game: Game, index: int = -1) -> Remark:
    """The remark on `game.turns[index]`."""
    return remark_on(say, game.states[:-1][index], game.turns[index])


def opening_remark(say: Language, rules: Rules) -> Remark:
    """What to do, and to what end, before anyone has moved."""
    begin = "advice.flick_begin" if rules.flicked else "advice.begin"
    return Remark(say(f"{begin}_title"), say(f"{begin}_{rules.win}"))


def advice(
    say: Language, state: GameState, coin: Coin, slides: Sequence[Move], *, flicking: bool = False
) -> Remark:
    """What a coin may do with the face that it shows, given its legal `slides`."""
    touching = [state.position.coin(each) for each in within(state.position, coin)]
    kinds = [kind for kind in Kind if any(move.kind is kind for move in slides)]
    if len(touching) > 1 or not kinds:
        case = "pinned" if len(touching) > 1 else "stuck"
        return Remark(say(f"advice.{case}_title"), say(f"advice.{case}"), coin)
    case = "both" if len(kinds) > 1 else kinds[0]
    values = {"face": say(f"coin.{coin.face.opposite}"), "old": "", "value": ""}
    if touching:
        values |= {"old": say.coin(touching[0]), "value": _value(touching[0])}
    target = say(f"advice.target_{state.leave}", **values)
    title = say("advice.both_title") if len(kinds) > 1 else say(f"kind.{case}")
    if flicking and case != Kind.ROLL:
        case = f"flick_{case}"
    return Remark(title, say(f"advice.{case}", target=target, **values), coin)


def _value(coin: Coin) -> str:
    return value_label(coin.currency, coin.value)


def _named(say: Language, coins: Sequence[Coin]) -> str:
    return say("coin.and").join([say.coin(coins[0]), *map(_value, coins[1:_MOST_NAMED])])


def _slide(say: Language, verdict: Verdict, coin: Coin, targets: SlideTargets) -> str:
    further_in = targets.target not in targets.met
    key = "leave_for_cluster" if further_in else verdict.kind
    return say(
        f"verdict.{key}",
        subject=say(
            f"verdict.{'flipped_' if verdict.flip else ''}subject",
            coin=say.coin(coin),
            face=say(f"coin.{coin.face}"),
        ),
        old=say.coin(targets.neighbour) if targets.neighbour else "",
        met=_named(say, targets.met),
        target=say.coin(targets.target),
    )


def _flip(say: Language, before: GameState, verdict: Verdict, coin: Coin) -> str:
    pairs = zip(before.position.coins, verdict.position.coins, strict=True)
    turned = sum(old.face is not new.face for old, new in pairs)
    key = {0: "toss_kept", 1: "flip"}.get(turned, "flip_cluster")
    return say(f"verdict.{key}", coin=say.coin(coin), face=say(f"coin.{coin.face}"), n=turned)


def _turned(say: Language, coins: Sequence[Coin]) -> str:
    if len(coins) == 1:
        return say("turned.one", coin=say.coin(coins[0]), face=say(f"coin.{coins[0].face}"))
    if len(coins) <= _MOST_NAMED:
        return say("turned.two", coins=_named(say, coins))
    values = [*map(_value, coins[:_MOST_LISTED]), *["…"] * (len(coins) > _MOST_LISTED)]
    return say("turned.many", n=len(coins), values=say("games.comma").join(values))


def _foul(say: Language, before: GameState, verdict: Verdict, coin: Coin) -> str:
    blamed = [before.position.coin(each) for each in verdict.blamed]
    key = f"verdict.{verdict.foul}"
    if verdict.foul is Foul.NO_FLIP:
        key = f"no_flip.{_why_no_flip(before, verdict, coin)}"
    elif verdict.foul is Foul.LOW_VALUE:
        key += "_idle" if before.idle_left == 0 else f"_{before.leave}"
    elif verdict.foul is Foul.DISTURBED and len(blamed) > _MOST_NAMED:
        key += "_many"
    elif verdict.foul is Foul.SAME_FACE and blamed and blamed[0].face is not coin.face:
        key += "_flipped"  # the table was put back, so it no longer shows the faces that met
    return say(
        key,
        coin=say.coin(coin),
        face=say(f"coin.{coin.face}"),
        first=say.coin(blamed[0]) if blamed else say("coin.other"),
        others=_named(say, blamed) if blamed else say("coin.other"),
        value=_value(blamed[0]) if blamed else "",
        n=len(blamed),
    )


def _why_no_flip(before: GameState, verdict: Verdict, coin: Coin) -> str:
    style = before.rules.flip.style
    if style is FlipStyle.NEVER:
        return "never"
    if before.tokens(before.to_move) == 0:
        return "spent"
    if style is FlipStyle.PINNED and len(within(before.position, coin)) < 2:
        return "not_pinned"
    if verdict.blamed:
        return "other_coin" if style is FlipStyle.MOVER else "touching"
    if verdict.touches:
        return "roll"
    known = without_house_rules(before) if before.rules.absent else before
    slides = (move for move in legal_moves(known) if move.at and not move.flip)
    return "not_stuck" if before.rules.flip.stuck_only and any(slides) else "nowhere"


@dataclass(frozen=True, slots=True)
class ListedTurn:
    """`game.turns[index]`, which leads to `game.states[index + 1]`.

    `target` is the coin that makes a slide legal. The remark holds the coin that moved.
    """

    index: int
    number: int | None
    player: int
    target: Coin | None
    remark: Remark
    flip: bool


def move_numbers(rules: Rules, turns: Sequence[Turn]) -> list[int | None]:
    """Each turn's number, from 1. A try after which the same player goes again has none."""

    def counts(turn: Turn) -> bool:
        penalised = turn.penalty in (OnFoul.PASS, OnFoul.LOSE)
        return turn.verdict.legal or penalised or turn.handed_back or not rules.refereed

    numbers = count(1)
    return [next(numbers) if counts(turn) else None for turn in turns]


def moves_played(rules: Rules, turns: Sequence[Turn]) -> int:
    """The last number that these turns reach."""
    return sum(number is not None for number in move_numbers(rules, turns))


def move_list(
    say: Language, game: Game, start: int = 0, stop: int | None = None
) -> list[ListedTurn]:
    """A line for each of `game.turns[start:stop]`."""
    states, turns = game.states, game.turns
    numbers, listed = move_numbers(game.state.rules, turns), []
    for index in range(len(turns))[start:stop]:
        before, turn = states[index], turns[index]
        targets = targets_of(before.position, turn.verdict)
        remark = remark_on(say, before, turn)
        target = targets.target if targets else None
        flip = turn.verdict.flip
        listed.append(ListedTurn(index, numbers[index], turn.player, target, remark, flip))
    return listed


_YOU = "\0"  # no person's name can hold it


def is_you(players: Sequence[str], seat: int) -> bool:
    alone = players[seat] == HUMAN and sum(each not in bot_names() for each in players) == 1
    return alone or players[seat] == _YOU


def as_seen_from(say: Language, players: Sequence[str], you: int | None) -> list[str]:
    """The players as one reader at a shared table knows them: only the seat `you` is "you"."""
    named = [
        say("seat.player", n=seat + 1) if name == HUMAN else name
        for seat, name in enumerate(players)
    ]
    return [
        _YOU if seat == you else name if name in LEVELS else seat_name(say, named, seat)
        for seat, name in enumerate(named)
    ]


def told_apart(say: Language, label: str, coin: Coin, alike: Sequence[Coin]) -> str:
    """Coins with one label are told apart by their order from the left. `alike` includes `coin`."""
    if len(alike) < 2:
        return label
    rank = 1 + sum(each.centre < coin.centre for each in alike)
    where = {1: "leftmost", len(alike): "rightmost"}.get(rank, "from_left")
    return say(f"picked.{where}", coin=label, n=rank)


def seat_name(say: Language, players: Sequence[str], seat: int) -> str:
    """A name that two seats share is followed by the seat's number."""
    names = [_bare_name(say, players, each) for each in range(len(players))]
    shared = [name.casefold() for name in names].count(names[seat].casefold()) > 1
    if shared and not is_you(players, seat):
        return say("seat.numbered", name=names[seat], n=seat + 1)
    return names[seat]


def _bare_name(say: Language, players: Sequence[str], seat: int) -> str:
    if is_you(players, seat):
        return say("seat.you")
    if players[seat] == HUMAN:
        return say("seat.player", n=seat + 1)
    if players[seat] not in LEVELS:
        return players[seat]
    alone = sum(player in LEVELS for player in players) == 1
    return say("seat.computer") if alone else say("seat.computer_n", n=seat + 1)


def about_seat(say: Language, key: str, players: Sequence[str], seat: int) -> str:
    """A phrase about a player. Each has a twin, "key_you", since the verb changes."""
    if is_you(players, seat):
        return say(f"{key}_you")
    return say(key, name=seat_name(say, players, seat))


def clock_name(say: Language, seconds: int) -> str:
    """Each person's time for a game."""
    if seconds % 60:
        return say("unit.time", n=seconds)
    return say("new.minutes", n=seconds // 60) if seconds else say("new.no_clock")


def line_up(say: Language, players: Sequence[str]) -> str:
    """Who plays whom, with each computer by its level."""
    names = (
        say(f"level.{player}") if player in LEVELS else seat_name(say, players, seat)
        for seat, player in enumerate(players)
    )
    return say("games.versus" if len(players) == 2 else "games.comma").join(names)


def result(say: Language, record: Record, players: Sequence[str] = ()) -> str:
    """`players` replaces the record's own names."""
    if record.winner is None:
        return say("seat.no_winner")
    wins = about_seat(say, "seat.wins", players or record.players, record.winner)
    if _ended_by_forfeit(record):
        return say(f"seat.by_{record.forfeits[-1].reason}", wins=wins)
    rules = record.scene.rules
    stuck = record.turns and record.turns[-1].verdict.legal and not rules.house
    return say("in_force.misere_won", wins=wins) if stuck and rules.win is Win.MISERE else wins


def _ended_by_forfeit(record: Record) -> bool:
    """Of three or more players, one may leave and so hand the turn to another who is stuck."""
    if not record.forfeits or record.forfeits[-1].after < len(record.turns):
        return False
    out = {forfeit.seat for forfeit in record.forfeits}
    for turn in record.turns:
        out.update(turn.standing.out if turn.standing else ())
        if turn.penalty is OnFoul.LOSE:
            out.add(turn.player)
    return len(out) >= len(record.players) - 1
