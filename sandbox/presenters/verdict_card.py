"""The verdict on a rule: five questions, worded once for every front end."""

import math
from typing import Literal, NamedTuple

from msgspec import Struct

from sandbox.files.language import Language
from sandbox.model.confidence import Interval
from sandbox.model.phrase import Message, Phrase
from sandbox.presenters.evidence import Reading

Fill = Literal["sure", "doubtful", "empty"]
Mood = Literal["good", "bad", "plain", "unknown"]

_COINS = 20  # in a picture
_FAIR, _ROUGHLY_FAIR = 0.10, 0.15  # from an even share of the games
_MOSTLY_LUCK = 0.10  # of the games, above an even share
_WIDEST_SHARE = 0.4  # a wider range of the games tells nothing yet
_WIDEST_LENGTH = 0.5  # times the length
_TOPICS = ("fair", "skill", "length", "comes_up", "changed")


class CoinRow(Struct, frozen=True):
    """A figure as a row of coins. `mark` is a figure to compare with, as a share of the row."""

    coins: tuple[Fill, ...]
    mark: float | None = None
    mark_label: str = ""


class Answer(Struct, frozen=True):
    """`detail` says how sure the `answer` is. One that `differs` claims that a seat has an edge,
    or that the game is not the usual one."""

    question: str
    answer: str
    detail: str
    mood: Mood
    picture: CoinRow | None
    differs: bool


class VerdictCard(Struct, frozen=True):
    answers: tuple[Answer, ...]
    basis: str
    legend: str


class _Finding(NamedTuple):
    """An answer in no language. The picture shows `interval` out of `whole`."""

    answer: Phrase
    mood: Mood = "unknown"
    details: tuple[Phrase, ...] = ()
    interval: Interval | None = None
    mark: tuple[float, str] | None = None
    differs: bool = False
    whole: float = 1.0


_EARLY, _UNMEASURED = Phrase("verdict.early"), Phrase("verdict.unmeasured")


def verdict_card(say: Language, reading: Reading) -> VerdictCard:
    """The last two questions are left out where the variant changes no rule."""
    findings = dict.fromkeys(_TOPICS, _Finding(_EARLY))
    if reading.length:
        findings = {
            "fair": _fairness(reading),
            "skill": _skill(reading),
            "length": _length(reading, reading.length),
        }
    if reading.comes_up and reading.winner_changed:
        findings["comes_up"] = _comes_up(reading, reading.comes_up)
        findings["changed"] = _changed(reading.winner_changed)
    return VerdictCard(
        tuple(_worded(say, topic, finding) for topic, finding in findings.items()),
        say.message(Phrase("verdict.basis", n=reading.openings)) if reading.openings else "",
        say("verdict.legend"),
    )


def _worded(say: Language, topic: str, finding: _Finding) -> Answer:
    return Answer(
        say(f"verdict_{topic}.question"),
        say.message(finding.answer),
        say.sentences(map(say.message, finding.details)),
        finding.mood,
        _picture(say, finding),
        finding.differs,
    )


def _picture(say: Language, finding: _Finding) -> CoinRow | None:
    if finding.interval is None:
        return (
            CoinRow(tuple[Fill, ...](["doubtful"] * _COINS)) if finding.answer is _EARLY else None
        )
    low, high = finding.interval.low, finding.interval.high
    middles = (finding.whole * (coin + 0.5) / _COINS for coin in range(_COINS))
    coins = tuple[Fill, ...](
        "sure" if middle < low else "doubtful" if middle <= high else "empty" for middle in middles
    )
    if finding.mark is None:
        return CoinRow(coins)
    return CoinRow(coins, finding.mark[0] / finding.whole, say(f"verdict.mark_{finding.mark[1]}"))


def _range(topic: str, interval: Interval, scale: int = 100, **values: Message) -> Phrase:
    """Rounded outwards, so that the words claim no more than the interval."""
    low, high = math.floor(scale * interval.low), math.ceil(scale * interval.high)
    return Phrase(f"verdict_{topic}.range", low=low, high=high, **values)


def _direction(change: Interval | None) -> int:
    """Return 1 or -1 if the change is surely up or down, and else 0."""
    return (change.low > 0) - (change.high < 0) if change else 0


def _fairness(reading: Reading) -> _Finding:
    even = 1 / reading.seats
    shares = [
        (Phrase(f"verdict_fair.order_{n}"), each) for n, each in enumerate(reading.first_wins, 1)
    ]
    shares += [
        (Phrase("verdict_fair.seat", n=n), each) for n, each in enumerate(reading.seat_wins, 1)
    ]
    if not shares:
        return _Finding(Phrase("verdict_fair.unmeasured"))
    bias = max(max(each.high - even, even - each.low) for _, each in shares)
    uneven = [(player, each) for player, each in shares if not each.holds(even)]
    player, wins = max(uneven, key=lambda share: share[1].value, default=shares[0])
    mood: Mood
    if uneven:
        slight, favoured = bias <= _FAIR, wins.value > even
        keys = ("edge", "slight") if favoured else ("handicap", "slight_handicap")
        answer = Phrase(f"verdict_fair.{keys[slight]}", player=player)
        mood = "plain" if slight else "bad"
    elif bias <= _ROUGHLY_FAIR:
        answer, mood = Phrase(f"verdict_fair.{'yes' if bias <= _FAIR else 'roughly'}"), "good"
    else:
        answer, mood = _EARLY, "unknown"
    details = (_range("fair", wins, player=player),)
    return _Finding(answer, mood, details, wins, (even, "even"), bool(uneven))


def _skill(reading: Reading) -> _Finding:
    wins, even, direction = reading.skill, 1 / reading.seats, _direction(reading.skill_change)
    if wins is None:
        return _Finding(_UNMEASURED)
    mood: Mood
    if wins.high < even + _MOSTLY_LUCK:
        answer, mood = Phrase("verdict_skill.luck"), "bad"
    elif direction < 0:
        answer, mood = Phrase("verdict_skill.less"), "bad"
    elif wins.low > even:
        answer, mood = Phrase(f"verdict_skill.{'more' if direction else 'yes'}"), "good"
    else:
        answer, mood = _EARLY, "unknown"
    details, mark = [_range("skill", wins)], (even, "luck")
    if reading.usual_skill is not None:
        details.append(Phrase("verdict_skill.usual", n=round(100 * reading.usual_skill)))
        mark = reading.usual_skill, "usual"
    return _Finding(answer, mood, tuple(details), wins, mark, bool(direction))


def _length(reading: Reading, moves: Interval) -> _Finding:
    direction, usual = _direction(reading.length_change), reading.usual_length
    key = {1: "longer", -1: "shorter", 0: "about"}[direction]
    known = direction or moves.high - moves.low <= _WIDEST_LENGTH * moves.value
    details = [_range("length", moves, 1)]
    if reading.very_long:
        details = [Phrase("verdict_length.least", low=math.floor(moves.low))]
    if usual is not None:
        details.append(Phrase("verdict_length.usual", n=round(usual)))
    return _Finding(
        Phrase(f"verdict_length.{key}", n=round(moves.value)) if known else _EARLY,
        "plain" if known else "unknown",
        tuple(details),
        moves,
        None if usual is None else (usual, "usual"),
        bool(direction),
        whole=_COINS * max(1, math.ceil(1.25 * max(moves.value, usual or 0) / _COINS)),
    )


def _how_often(topic: str, games: Interval) -> _Finding:
    details = (_range(topic, games),)
    if games.high - games.low > _WIDEST_SHARE:
        return _Finding(_EARLY, "unknown", details, games)
    key = {0.0: "never", 1.0: "always"}.get(games.value, "about")
    percent = min(99, max(1, round(100 * games.value)))
    return _Finding(Phrase(f"verdict_{topic}.{key}", n=percent), "plain", details, games)


def _comes_up(reading: Reading, games: Interval) -> _Finding:
    finding, times = _how_often("comes_up", games), round(reading.times or 0)
    if times < 2:
        return finding
    return finding._replace(details=(*finding.details, Phrase("verdict_comes_up.times", n=times)))


def _changed(games: Interval) -> _Finding:
    return _how_often("changed", games)._replace(differs=games.value > 0)
