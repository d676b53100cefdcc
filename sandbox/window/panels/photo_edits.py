"""A photo's scan as the player corrects it, with the slow parts done in threads."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from sandbox.measure.media import PhotoError, require_camera_extra
from sandbox.model.coin import Face, Point
from sandbox.model.errors import naming
from sandbox.presenters.jobs import Latest
from sandbox.window.services import Services

if TYPE_CHECKING:
    from sandbox.measure.photo.scan import NearPair, Scan


class PhotoEdits:
    """`scan` is None until a photo has been read. `chosen` is the coin that the panel shows."""

    def __init__(self, services: Services, on_read: Callable[[], object]) -> None:
        self._services, self._on_read = services, on_read
        self._reading = Latest(services.exporter)
        # Only the painter's thread changes this list, so quick clicks build on each other.
        self._history: list[Scan] = []
        self._offers: dict[str, list[int]] = {}
        self.scan: Scan | None = None
        self.chosen: str | None = None
        self.can_undo = False

    @property
    def reading(self) -> bool:
        return self._reading.running

    def read(self, path: Path) -> None:
        """If the photo is refused, the one before stays as it was."""

        def work() -> "Scan":
            require_camera_extra()
            from sandbox.measure.photo.scan import scan_photo

            with naming(path.name):
                return _fitted(scan_photo(path))

        self._reading.start(work, self._begin)

    def _begin(self, scan: "Scan") -> None:
        self._history, self._offers, self.chosen = [scan], {}, None
        self._show(scan, next_doubt=True)
        self._on_read()

    def _show(self, scan: "Scan", *, next_doubt: bool) -> None:
        self.scan, self.can_undo = scan, scan is not self._history[0]
        doubtful = [each for each in scan.coins if each.doubtful]
        if next_doubt and doubtful:
            self.chosen = min(doubtful, key=lambda each: each.confidence).id
        elif all(each.id != self.chosen for each in scan.coins):
            self.chosen = None

    def _change(
        self, change: Callable[["Scan"], "Scan"] | None, *, next_doubt: bool = False
    ) -> None:
        """None takes back the last change."""
        history = self._history

        def work() -> "Scan":
            if change and (changed := change(history[-1])) is not history[-1]:
                history.append(_fitted(changed))
            elif not change and len(history) > 1:
                history.pop()
            return history[-1]

        def done(scan: "Scan") -> None:
            if history is self._history:
                self._show(scan, next_doubt=next_doubt)

        self._services.painter.submit(work, done)

    def undo(self) -> None:
        self._change(None)

    def set_currency(self, code: str) -> None:
        self._offers = {}
        self._change(lambda scan: scan.with_currency(code), next_doubt=True)

    def set_value(self, coin_id: str, value: int) -> None:
        self._change(lambda scan: scan.with_value(coin_id, value), next_doubt=True)

    def next_value(self, coin_id: str) -> None:
        """Step through the coin's values, from the likeliest before any was given."""
        self.chosen, offers = coin_id, self._offers

        def step(scan: "Scan") -> "Scan":
            coin = scan.coin(coin_id)
            values = [value for value, _ in coin.chances]
            if not coin.value_given or set(offers.get(coin_id, ())) != set(values):
                offers[coin_id] = [
                    value for value, _ in scan.with_value(coin_id, None).coin(coin_id).chances
                ]
            order = offers[coin_id]
            return scan.with_value(coin_id, order[(order.index(coin.coin.value) + 1) % len(order)])

        self._change(step)

    def set_face(self, coin_id: str, face: Face) -> None:
        """Giving the same face again takes it back."""
        self.chosen = coin_id

        def give(scan: "Scan") -> "Scan":
            coin = scan.coin(coin_id)
            again = coin.face_source == "given" and coin.coin.face is face
            return scan.with_face(coin_id, None if again else face)

        self._change(give)

    def toggle_touch(self, pair: "NearPair") -> None:
        def toggle(scan: "Scan") -> "Scan":
            changed = scan.with_touch(*pair.ids, touching=not pair.touching)
            if any(
                each.ids == pair.ids and each.touching == pair.touching
                for each in changed.near_pairs
            ):
                raise PhotoError("same_face")
            return changed

        self._change(toggle)

    def remove(self, coin_id: str) -> None:
        self._change(lambda scan: scan.without(coin_id))

    def click(self, pixel: Point) -> None:
        """Choose the coin there, or add one if the scan has none there."""
        if self.scan is None:
            return
        self.chosen = self.scan.id_at(pixel)
        inside = all(0 <= at <= side for at, side in zip(pixel, self.scan.photo.size, strict=True))
        if inside and self.chosen is None:
            # The second click of a double one finds the coin already there.
            self._change(lambda scan: scan if scan.id_at(pixel) else scan.with_coin_at(pixel))
            self._services.painter.submit(lambda: None, lambda _: self._choose_at(pixel))

    def _choose_at(self, pixel: Point) -> None:
        self.chosen = self.scan.id_at(pixel) if self.scan else None


def _fitted(scan: "Scan") -> "Scan":
    """A scan fits its coins when it is first asked for them, which must not be in a frame."""
    scan.scene()
    return scan
