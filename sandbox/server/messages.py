"""All that the server and a page say to each other. docs/protocol.md explains it.

Places are in table mm, x right and y up. Every URL is relative to the page.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from sandbox.art.palette import Colour
from sandbox.model import limits
from sandbox.model.coin import Face, Point
from sandbox.presenters import free_table
from sandbox.presenters.bench.bench import BenchView
from sandbox.presenters.challenge import ChallengeView
from sandbox.presenters.forms import FormField, FormOption
from sandbox.presenters.galleries import DeviceProgress, Gallery
from sandbox.presenters.game_views import GameHistory, GameView, LegalMoves, RuleView
from sandbox.presenters.marks import Label, Mark
from sandbox.presenters.review import ReviewView
from sandbox.presenters.seating import Question
from sandbox.presenters.views import Tagged

PROTOCOL = 1

_Mm = Annotated[float, Meta(ge=-limits.MAX_TABLE_SIDE, le=limits.MAX_TABLE_SIDE)]
_Count = Annotated[int, Meta(ge=0, le=2**53)]
_Seconds = Annotated[float, Meta(ge=0, le=1e12)]
_Word = Annotated[str, Meta(max_length=limits.MAX_ID_LENGTH)]
_Token = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{22,64}\Z")]
_Friction = Annotated[float, Meta(ge=0.01, le=limits.MAX_FRICTION)]
_Share = Annotated[float, Meta(ge=0, le=1)]

Key = Literal["left", "right", "up", "down", "enter", "escape", "f"]


# From the page, on a WebSocket.


class Hello(Tagged, frozen=True):
    """With `touch`, advice speaks of taps and not of clicks. See `SetReady` for `ready`."""

    protocol: int
    language: _Word = "en"
    token: _Token | None = None
    touch: bool = False
    ready: bool = True


class Request(Tagged, frozen=True):
    """One whose `seq` is no higher than an earlier one's on this connection is dropped."""

    seq: _Count


class Act(Request, frozen=True):
    """It counts only while the table is at this `revision`."""

    revision: _Count


class PointerDown(Act, frozen=True):
    """`scale` is the zoom in pixels a mm, and `room` the pixels that a tap may wander.

    A real `fingertip` takes a coin that it misses by no more than `reach` pixels.
    """

    x: _Mm
    y: _Mm
    time: _Seconds
    scale: Annotated[float, Meta(ge=0.05, le=200)]
    flick: bool = False
    room: Annotated[float, Meta(ge=0, le=40)] = 10.0
    fingertip: bool = False
    reach: Annotated[float, Meta(ge=0, le=40)] = 0.0


class PointerMove(Request, frozen=True):
    """`earlier` has the (x, y, time) of the samples since the last message, oldest first."""

    x: _Mm
    y: _Mm
    time: _Seconds
    earlier: Annotated[tuple[tuple[_Mm, _Mm, _Seconds], ...], Meta(max_length=16)] = ()


class PointerUp(Request, frozen=True):
    """With no `time`, the pointer had come to rest."""

    time: _Seconds | None = None


class PointerCancel(Request, frozen=True):
    pass


class PressKey(Act, frozen=True):
    key: Key


class FlipCoin(Act, frozen=True):
    """In a game, no `coin` means the one in hand, or else the next one that is tapped."""

    coin: _Word | None = None


class PlayMove(Act, frozen=True):
    """`index` is a place in `LegalMoves.moves`."""

    index: _Count


class HandTurnBack(Act, frozen=True):
    """After a foul, make the player who fouled play again."""


class Resign(Act, frozen=True):
    seat: _Count


class Propose(Act, frozen=True):
    """Ask for it, or agree to it if someone else has asked."""

    question: Question


class Agree(Act, frozen=True):
    """Unlike `Propose`, it asks for nothing if the offer has been withdrawn meanwhile."""

    question: Question


class Decline(Request, frozen=True):
    """Refuse the open offer, or withdraw one's own."""


class Sit(Request, frozen=True):
    seat: _Count
    name: _Word = ""


class AskSeat(Request, frozen=True):
    """Ask the other players for a seat whose holder is away."""

    seat: _Count


class LeaveSeat(Request, frozen=True):
    pass


class SetReady(Request, frozen=True):
    """Whether the player has the table in view. The clocks wait until all have."""

    ready: bool


class AskHint(Request, frozen=True):
    pass


class AskMoves(Request, frozen=True):
    pass


class AskPast(Request, frozen=True):
    turn: _Count


class SetLanguage(Request, frozen=True):
    language: _Word


class Ping(Request, frozen=True):
    pass


class SetSurface(Request, frozen=True):
    """On the free table: a preset by `name`, then the figures that are given."""

    name: _Word | None = None
    friction: _Friction | None = None
    restitution: _Share | None = None


class SetField(Request, frozen=True):
    """On the free table: a field of its view, or "tab" or "experiment"."""

    key: _Word
    value: _Word | bool | float | None


class TypeFigure(Request, frozen=True):
    """On the free table: a slider's figure as it was typed, with any unit."""

    key: _Word
    text: _Word


class LayPatch(Request, frozen=True):
    """On the free table: a patch of a shipped surface, with the keys that a scene gives it."""

    surface: _Word
    friction: float
    static_friction: float
    x: float
    y: float
    width: float | None = None
    height: float | None = None
    angle: float = 0.0
    diameter: float | None = None
    inner_diameter: float = 0.0


class FreeCommand(Request, frozen=True):
    command: Literal["shoot", "shoot_again", "undo", "remove_selected", "deselect"]


class ForgetShot(Request, frozen=True):
    number: _Count


class AskShotData(Request, frozen=True):
    pass


class ResetTable(Request, frozen=True):
    """On the free table: scatter the coins afresh."""

    currency: _Word | None = None


class Command(Request, frozen=True):
    """At a solo table: the presenter's command of that name."""

    name: Literal[
        "undo",
        "restart",
        "show_solution",
        "back",
        "forward",
        "play_or_pause",
        "hint",
        "next_mistake",
        "show_better",
        "leave_line",
        "retry",
    ]


class GoTo(Request, frozen=True):
    """In a review: show the table after that many turns."""

    played: _Count


PageMessage = (
    Hello
    | PointerDown
    | PointerMove
    | PointerUp
    | PointerCancel
    | PressKey
    | FlipCoin
    | PlayMove
    | HandTurnBack
    | Resign
    | Propose
    | Agree
    | Decline
    | Sit
    | AskSeat
    | LeaveSeat
    | SetReady
    | AskHint
    | AskMoves
    | AskPast
    | SetLanguage
    | Ping
    | SetSurface
    | SetField
    | TypeFigure
    | LayPatch
    | FreeCommand
    | ForgetShot
    | AskShotData
    | ResetTable
    | Command
    | GoTo
)

# From the server, on a WebSocket.


class OtherLink(Struct, frozen=True):
    link: str
    qr: str


class Welcome(Tagged, frozen=True):
    """Where the server had to guess its address, `other_links` has the other guesses."""

    protocol: int
    token: str
    link: str = ""
    qr: str = ""
    record: str = ""
    other_links: tuple[OtherLink, ...] = ()


class Series(Tagged, frozen=True):
    """The table that keeps the game before this rematch, and the one where play has gone on."""

    previous: str | None
    latest: str | None


class CoinArt(Struct, frozen=True):
    id: str
    label: str
    diameter: float
    heads: str
    tails: str
    shadow: str


class Stage(Tagged, frozen=True):
    """`ground` shows the floor, the table and its obstacles, and covers `box`.

    On a sloping table, `level` shows a spirit level, and `slope` is the angle in words.
    """

    width: float
    height: float
    ground: str
    box: tuple[float, float, float, float]  # left, bottom, right, top
    coins: list[CoinArt]
    hiss: str
    surface: str
    friction: float
    restitution: float
    level: str = ""
    slope: str = ""


class CoinPose(Struct, frozen=True):
    coin: str
    x: float
    y: float
    angle: float
    face: Face
    squash: float
    lift: float
    scale: float
    opacity: float
    shadow: tuple[float, float, float]  # x, y, opacity


class FrameMessage(Tagged, frozen=True, tag="frame"):
    """The whole table at one instant. `time` is that of the last pointer message that it shows."""

    poses: list[CoinPose]
    under: list[Mark]
    over: list[Mark]
    finger: Point | None = None
    pressed: bool = False
    moving: bool = False
    sounds: tuple[tuple[str, float], ...] = ()
    hiss: tuple[float, float] | None = None  # gain, playback rate
    hiss_sound: str = ""  # of the surface that the coin is on
    speed: float = 0.0  # mm/s, of the coin that hisses
    time: float = 0.0
    labels: tuple[Label, ...] = ()


class FreeView(Tagged, frozen=True):
    """`fields` are those of the `tab`, and `figures` has the sliders' values in words.

    `restore` holds the requests that lay this table again on a new connection.
    """

    text: str
    tab: free_table.Tab
    fields: list[FormField]
    figures: dict[str, str]
    can: list[free_table.Command]
    bench: BenchView
    restore: list[SetField | LayPatch]


class ShotData(Tagged, frozen=True):
    csv: str


class Past(Tagged, frozen=True):
    turn: int
    frame: FrameMessage


class RulePicture(Struct, frozen=True):
    title: str
    text: str
    picture: str


class HelpView(Tagged, frozen=True):
    """The rules of the game on the table: those with `pictures`, and the `others`."""

    gist: str
    pictures: list[RulePicture]
    others: list[RuleView]
    gestures: list[RuleView]


class CourseOrder(Tagged, frozen=True):
    """`following` names the next scene. The last lesson on the rules `ends_rules`."""

    following: str | None
    ends_rules: bool


class RetryAfter(Tagged, frozen=True):
    """The answer to a review's "retry": the game is to go on after that many `turns`."""

    turns: int


class Pong(Tagged, frozen=True):
    seq: int


class Refused(Tagged, frozen=True):
    """`reason` is a key and `text` a sentence. It is also the body of every HTTP error."""

    reason: str
    text: str
    final: bool = False


ServerMessage = (
    Welcome
    | Series
    | Stage
    | FrameMessage
    | GameView
    | GameHistory
    | FreeView
    | ShotData
    | LegalMoves
    | Past
    | DeviceProgress
    | ChallengeView
    | ReviewView
    | HelpView
    | CourseOrder
    | RetryAfter
    | Pong
    | Refused
)

# Over HTTP.


class SeatChoice(Struct, frozen=True, forbid_unknown_fields=True):
    """`player` is "here", "invited" or a level."""

    player: _Word
    name: _Word = ""


class NewTable(Struct, frozen=True, forbid_unknown_fields=True):
    """`setup` has the keys of the catalogue's `form`. With no `first`, a toss decides."""

    seats: Annotated[
        list[SeatChoice], Meta(min_length=limits.MIN_PLAYERS, max_length=limits.MAX_PLAYERS)
    ]
    setup: dict[str, _Word | bool | int | float | None] = {}
    first: _Count | None = None
    photo: _Word | None = None
    friction: _Friction | None = None
    restitution: _Share | None = None


class FilmChoices(Struct, frozen=True, forbid_unknown_fields=True):
    """A `slowed` of 0 goes by the film's tag. `left_out` numbers slides from 0."""

    coin: _Word
    slowed: Annotated[float, Meta(ge=0, le=limits.MAX_SLOWED)] = 0
    left_out: list[_Count] | None = None


class TableCreated(Struct, frozen=True):
    table: str
    token: str


class PicturedGallery(Struct, frozen=True):
    """`pictures` has one for each entry."""

    gallery: Gallery
    pictures: list[str]


class CopyTable(Struct, frozen=True, forbid_unknown_fields=True):
    seat: _Count


class KnownTable(Struct, frozen=True, forbid_unknown_fields=True):
    table: _Word
    token: Annotated[str, Meta(max_length=64)] = ""


class KnownTables(Struct, frozen=True, forbid_unknown_fields=True):
    tables: list[KnownTable]


class ListedGame(Struct, frozen=True):
    """`changed` is in seconds since 1970. A lower `rank` comes first, and then the newer game.

    `with_friends` marks an unfinished game that the device plays with other people.
    """

    table: str
    title: str
    status: str
    changed: float
    rank: int
    started: bool
    over: bool = False
    your_move: bool = False
    with_friends: bool = False
    previous: str | None = None


class GameList(Struct, frozen=True):
    games: list[ListedGame]


class NamedAddress(Struct, frozen=True):
    url: str | None


class SurfaceView(Struct, frozen=True):
    name: str
    label: str
    friction: float
    swatch: str


class FingerArt(Struct, frozen=True):
    """In mm: the pictures' `size`, and the middle of the pad from their top left."""

    pressed: str
    raised: str
    size: Point
    hotspot: Point


class Catalogue(Struct, frozen=True):
    protocol: int
    language: str
    languages: dict[str, str]
    phrases: dict[str, str]
    colours: dict[str, Colour]
    seat_colours: tuple[Colour, ...]
    players: list[FormOption]
    form: list[FormField]
    film_form: list[FormField]
    surfaces: list[SurfaceView]
    rules: list[RulePicture]
    cover: str
    finger: FingerArt
    pin: str
    obstacles: dict[str, str]
    shadow_spread: float
    camera: bool
    limits: dict[str, int]


class SetValue(Tagged, frozen=True):
    coin: _Word
    value: _Count


class SetFace(Tagged, frozen=True):
    coin: _Word
    face: Face | None


class SetTouch(Tagged, frozen=True):
    coins: tuple[_Word, _Word]
    touching: bool


class SetCurrency(Tagged, frozen=True):
    currency: _Word


class AddCoin(Tagged, frozen=True):
    pixel: Point


class RemoveCoin(Tagged, frozen=True):
    coin: _Word


class AcceptGuesses(Tagged, frozen=True):
    accepted: bool


class UndoCorrection(Tagged, frozen=True):
    pass


Correction = (
    SetValue
    | SetFace
    | SetTouch
    | SetCurrency
    | AddCoin
    | RemoveCoin
    | AcceptGuesses
    | UndoCorrection
)
