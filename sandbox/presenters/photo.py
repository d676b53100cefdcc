"""A photo of a real table: its scan, the player's corrections, and a game from it."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from sandbox.files.language import Language
from sandbox.files.settings import Setup
from sandbox.files.words import choose
from sandbox.measure.media import PhotoError, has_camera_extra, require_camera_extra
from sandbox.model.coin import Face, Point
from sandbox.model.currency import CURRENCIES, load_currency, value_label
from sandbox.model.errors import naming
from sandbox.model.record import HUMAN, LEVELS
from sandbox.model.scene import Scene
from sandbox.presenters.forms import FormField, FormOption, FormPresenter, worded_options
from sandbox.presenters.jobs import JobQueue, Latest
from sandbox.presenters.seating import RefusedError

if TYPE_CHECKING:
    from sandbox.measure.photo.reading import Photo
    from sandbox.measure.photo.scan import Scan, ScannedCoin

_UNDO_DEPTH = 100


class PhotoCoin(Struct, frozen=True):
    """`face` is None while it is only a guess. What is `given` was set by the player."""

    id: str
    value: int
    label: str
    face: Face | None
    doubtful: bool
    pixel: Point
    radius: float
    outline: tuple[Point, ...]
    value_given: bool
    face_given: bool


class PhotoPair(Struct, frozen=True):
    """Two coins that are near enough to touch. `pixel` is where they meet."""

    coins: tuple[str, str]
    pixel: Point
    touching: bool


class PhotoView(Struct, frozen=True):
    """Pixels run right and down in a photo of `size`.

    `values_note` and `faces_note` say what is left to check, and `guess` is the switch that
    accepts guessed faces. For a page, `photo` is its id and `picture` the URL of a smaller copy.
    """

    size: tuple[int, int]
    currency: str
    values: list[FormOption]
    coins: list[PhotoCoin]
    pairs: list[PhotoPair]
    chosen: str | None
    heaped: bool
    count: str
    values_note: str
    values_doubtful: bool
    faces_note: str
    guess: FormField | None
    can_undo: bool
    can_play: bool
    photo: str = ""
    picture: str = ""


class PhotoPresenter(FormPresenter):
    """Photos are read by `reader`, and each correction is fitted by `fitter`, in order.

    Its form has the currency, the consent to guess faces, who moves first and the opponent.
    `on_read` is called when a new photo shows.
    """

    def __init__(
        self, reader: JobQueue, fitter: JobQueue, on_read: Callable[[], object] = lambda: None
    ) -> None:
        self._reading, self._fitter, self._on_read = Latest(reader), fitter, on_read
        # Only the fitter's thread changes the history, so quick clicks build on each other.
        self._history: deque[Scan] = deque()
        self._value_orders: dict[str, list[int]] = {}
        self._scan: Scan | None = None
        self._coins: list[PhotoCoin] = []
        self._chosen: str | None = None
        self._can_undo = self._guessing = False
        self._first, self._opponent = 0, HUMAN

    def read(self, photo: Path | bytes) -> None:
        """Scan a photo. If it is refused, the one before stays as it was."""
        self._reading.start(partial(_scan_of, photo), self._begin)

    def choose(self, coin_id: str | None) -> None:
        self._chosen = coin_id

    def click(self, pixel: Point) -> None:
        """Choose the coin at this point of the photo, or add one if there is none."""
        scan = self._require_scan()
        self._chosen = scan.id_at(pixel)
        inside = all(0 <= at <= side for at, side in zip(pixel, scan.photo.size, strict=True))
        if inside and self._chosen is None:
            # The second click of a double one finds the coin already there.
            self._correct(
                lambda scan: scan if scan.id_at(pixel) else scan.with_coin_at(pixel),
                then_choose=lambda scan: scan.id_at(pixel),
            )

    def add_coin(self, pixel: Point) -> None:
        self._correct(lambda scan: scan.with_coin_at(pixel), lambda scan: scan.id_at(pixel))

    def remove_coin(self, coin_id: str) -> None:
        self._correct(lambda scan: scan.without(coin_id))

    def set_currency(self, code: str) -> None:
        self._value_orders, known = {}, choose(code, CURRENCIES)
        self._correct(lambda scan: scan.with_currency(known), _most_doubtful)

    def set_coin_value(self, coin_id: str, value: int) -> None:
        self._correct(lambda scan: scan.with_value(coin_id, value), _most_doubtful)

    def next_coin_value(self, coin_id: str) -> None:
        """Step through the coin's values, from the likeliest before any was given."""
        self._chosen, orders = coin_id, self._value_orders

        def step(scan: "Scan") -> "Scan":
            coin = scan.coin(coin_id)
            values = {value for value, _ in coin.chances}
            if not coin.value_given or set(orders.get(coin_id, ())) != values:
                chances = scan.with_value(coin_id, None).coin(coin_id).chances
                orders[coin_id] = [value for value, _ in chances]
            order = orders[coin_id]
            return scan.with_value(coin_id, order[(order.index(coin.coin.value) + 1) % len(order)])

        self._correct(step)

    def set_face(self, coin_id: str, face: Face | None) -> None:
        """None takes back the face that was given."""
        self._correct(lambda scan: scan.with_face(coin_id, face), lambda _: coin_id)

    def toggle_face(self, coin_id: str, face: Face | None) -> None:
        """Give the face, or take it back if it is the one that was given."""
        self._chosen = coin_id

        def give(scan: "Scan") -> "Scan":
            coin = scan.coin(coin_id)
            again = coin.face_source == "given" and coin.coin.face is face
            return scan.with_face(coin_id, None if again else face)

        self._correct(give)

    def set_touch(self, coins: tuple[str, str], *, touching: bool) -> None:
        def change(scan: "Scan") -> "Scan":
            changed = scan.with_touch(*coins, touching=touching)
            pair = next((each for each in changed.near_pairs if {*each.ids} == {*coins}), None)
            if touching and pair and not pair.touching:
                raise PhotoError("same_face")
            return changed

        self._correct(change)

    def accept_guesses(self, accepted: bool) -> None:
        """Say whether a game may start while some faces are only guessed."""
        self._guessing = accepted

    def undo(self) -> None:
        history = self._history

        def take_back() -> None:
            if len(history) > 1:
                history.pop()

        self._submit(take_back, lambda _: None)

    def progress(self, say: Language) -> str:
        """Return what is being done while a photo is read, or else nothing."""
        if not self._reading.running:
            return ""
        return say("photo.reading" if has_camera_extra() else "photo.installing")

    def view(self, say: Language) -> PhotoView | None:
        """Return None until a photo has been read."""
        if (scan := self._scan) is None:
            return None
        doubtful, unknown = sum(each.doubtful for each in scan.coins), len(scan.guessed_faces)
        values_note = say("photo.doubtful", n=doubtful) if doubtful else say("photo.no_doubt")
        values = load_currency(scan.currency).values
        return PhotoView(
            size=scan.photo.size,
            currency=scan.currency,
            values=[FormOption(each, value_label(scan.currency, each)) for each in values],
            coins=self._coins,
            pairs=[PhotoPair(each.ids, each.pixel, each.touching) for each in scan.near_pairs],
            chosen=self._chosen,
            heaped=bool(scan.heaped),
            count=say("photo.count", n=len(scan.coins)),
            values_note=say("photo.heaped") if scan.heaped else values_note,
            values_doubtful=bool(doubtful or scan.heaped),
            faces_note=say("photo.faces_unknown", n=unknown)
            if unknown
            else say("photo.faces_known"),
            guess=self.fields(say).get("guess"),
            can_undo=self._can_undo,
            can_play=self._guessing or not unknown,
        )

    def picture(self) -> "Photo":
        return self._require_scan().photo

    def scene(self, say: Language) -> Scene:
        """Return the coins on a table. Its name says so if any face is only guessed."""
        scan = self._require_scan()
        return scan.scene(say("photo.guessed" if scan.guessed_faces else "photo.title"))

    def game(self, say: Language, last: Setup, *, hint: bool = False) -> tuple[Setup, Scene, int]:
        """Return the setup, the table and the first player of a game from here.

        The rules and the surface are those of the `last` game. A hint needs a person in each seat.
        """
        if self._require_scan().guessed_faces and not self._guessing:
            raise RefusedError("not_allowed")
        scene, surface = self.scene(say), last.scene().table.surface
        players = (HUMAN, HUMAN if hint else self._opponent)
        changes: dict[str, Any] = {"players": players, "clock": 0, "hints": True}
        table = scene.showing(scene.position().with_surface(surface))
        return replace(last, **changes), table, self._first

    def _fields(self, say: Language) -> Iterator[FormField]:
        if scan := self._scan:
            currencies = worded_options(say, "currency", CURRENCIES)
            yield FormField("currency", say("new.currency"), scan.currency, currencies)
            if scan.guessed_faces:
                yield FormField("guess", say("photo.guess"), self._guessing)
            seats = [FormOption(0, say("photo.you")), FormOption(1, say("photo.opponent"))]
            yield FormField("first", say("photo.to_move"), self._first, seats)
            players = worded_options(say, "level", (HUMAN, *LEVELS))
            yield FormField("opponent", say("photo.opponent"), self._opponent, players)

    def _set(self, key: str, value: Any) -> None:
        match key:
            case "currency":
                self.set_currency(value)
            case "guess":
                self.accept_guesses(value)
            case "first":
                self._first = value
            case "opponent":
                self._opponent = value

    def _require_scan(self) -> "Scan":
        if self._scan is None:
            raise RefusedError("not_allowed")
        return self._scan

    def _begin(self, scan: "Scan") -> None:
        self._history, self._value_orders = deque([scan], _UNDO_DEPTH + 1), {}
        self._can_undo = self._guessing = False
        self._show(scan, _most_doubtful(scan))
        self._on_read()

    def _show(self, scan: "Scan", chosen: str | None) -> None:
        self._scan, self._coins = scan, [_coin_view(each, scan.currency) for each in scan.coins]
        self._chosen = chosen if any(coin.id == chosen for coin in self._coins) else None

    def _correct(
        self,
        change: Callable[["Scan"], "Scan"],
        then_choose: Callable[["Scan"], str | None] = lambda _: None,
    ) -> None:
        history = self._history

        def add() -> None:
            if (changed := change(history[-1])) is not history[-1]:
                history.append(_fitted(changed))

        self._submit(add, then_choose)

    def _submit(
        self, edit_history: Callable[[], None], then_choose: Callable[["Scan"], str | None]
    ) -> None:
        """If `then_choose` names no coin, the chosen one stays so, as long as it is there."""
        self._require_scan()
        history = self._history

        def work() -> tuple["Scan", bool]:
            edit_history()
            return history[-1], len(history) > 1

        def done(result: tuple["Scan", bool]) -> None:
            if history is self._history:  # or else another photo has been read meanwhile
                scan, self._can_undo = result
                self._show(scan, then_choose(scan) or self._chosen)

        self._fitter.submit(work, done)


def _scan_of(photo: Path | bytes) -> "Scan":
    require_camera_extra()
    from sandbox.measure.photo.scan import scan_photo

    if isinstance(photo, bytes):
        return _fitted(scan_photo(photo))
    with naming(photo.name):
        return _fitted(scan_photo(photo))


def _fitted(scan: "Scan") -> "Scan":
    """A scan fits its coins when it is first asked for them, which must not be in a frame."""
    scan.scene()
    return scan


def _most_doubtful(scan: "Scan") -> str | None:
    doubtful = [each for each in scan.coins if each.doubtful]
    return min(doubtful, key=lambda each: each.confidence).id if doubtful else None


def _coin_view(scanned: "ScannedCoin", currency: str) -> PhotoCoin:
    return PhotoCoin(
        id=scanned.id,
        value=scanned.coin.value,
        label=value_label(currency, scanned.coin.value),
        face=None if scanned.face_source == "guessed" else scanned.coin.face,
        doubtful=scanned.doubtful,
        pixel=scanned.pixel,
        radius=scanned.pixel_radius,
        outline=tuple((round(x, 1), round(y, 1)) for x, y in scanned.outline),
        value_given=scanned.value_given,
        face_given=scanned.face_source == "given",
    )
