"""How well `scan` finds coins, names them and places them.

With no argument it renders its own photos. Given a folder, it reads the real photos that the
folder's INDEX.json lists, as {"photos": [{"file", "currency", "coins": [{"x", "y", "value"}]}]}
with x and y in pixels.
"""

import argparse
import json
import sys
import time
from pathlib import Path

import numpy as np

from sandbox.measure.photo.scan import scan_photo
from sandbox.model.currency import CURRENCIES
from sandbox.model.position import Position
from support.photos import LIGHTS, TABLES, game_position, paired, photograph, position_errors


def rendered(count, first_seed, shadow, joined, light):
    errors, worst, right, coins, false, touches, wrong_touches = [], [], 0, 0, 0, 0, 0
    for seed in range(first_seed, first_seed + count):
        rng = np.random.default_rng(seed)
        currency, tilt = CURRENCIES[seed % 4], min(30, rng.uniform(0, 36))
        table = list(TABLES)[seed // 4 % 4]
        shot = photograph(
            game_position(seed, currency, joined=joined),
            seed,
            tilt,
            table,
            shadow=shadow,
            light=light,
        )
        scan = scan_photo(shot.jpeg(state_lens=rng.random() < 0.5), currency)
        pairs = paired(shot, scan)
        ids = {coin.id: seen.id for coin, seen in pairs if seen}
        coins += len(pairs)
        false += len(scan.coins) - len(ids)
        right += sum(seen.coin.value == coin.value for coin, seen in pairs if seen)
        errors += position_errors(pairs).tolist()
        worst.append(position_errors(pairs).max())
        true = Position(scan.scene().table, tuple(shot.coins)).touches()
        true = {frozenset((ids.get(a.id), ids.get(b.id))) for a, b in true}
        touches += len(true)
        wrong_touches += len(true ^ {frozenset(p.ids) for p in scan.near_pairs if p.touching})
        if worst[-1] > 1:
            print(
                f"  seed {seed}, {table}, {tilt:.0f}° read as {scan.tilt:.0f}°: {worst[-1]:.2f} mm"
            )
    print(
        f"{count} rendered photos, {coins} coins: {len(errors)} found, {false} false, {right} "
        f"values right, {wrong_touches} errors in {touches} touches\n"
        f"position: median {np.median(errors):.2f} mm, 95% within {np.quantile(errors, 0.95):.2f}, "
        f"worst {max(worst):.2f}; {np.mean(np.array(errors) <= 1):.1%} within 1 mm"
    )
    return len(errors) >= 0.98 * coins and np.quantile(errors, 0.99) <= 1


def real(folder):
    photos = json.loads((folder / "INDEX.json").read_text(encoding="utf-8"))["photos"]
    coins = found = false = guessed = 0
    named, helped, seconds = [], [], []
    for photo in photos:
        start = time.process_time()
        scan = scan_photo(folder / photo["file"], photo["currency"])
        seen = {scan.id_at((coin["x"], coin["y"])): coin["value"] for coin in photo["coins"]}
        seen.pop(None, None)
        false += len(scan.coins) - len(seen)
        seconds.append(time.process_time() - start)
        coins += len(photo["coins"])
        found += len(seen)
        guessed += scan_photo(scan.photo).currency == photo["currency"]
        truth = {coin: value for coin, value in seen.items() if value}
        named += [(scan.coin(c).coin.value == v, scan.coin(c).doubtful) for c, v in truth.items()]
        # Each coin takes its turn to be the one named, and does not count as right itself.
        for given, value in truth.items():
            after = scan.with_value(given, value)
            others = [after.coin(c).coin.value == v for c, v in truth.items() if c != given]
            helped += [np.mean(others)] if others else []
    right, doubtful = np.array(named).T
    print(
        f"{len(photos)} photos, {coins} coins: {found} found, {false} false\n"
        f"values: {right.mean():.1%} right; {np.mean(helped):.1%} of the rest once one is named\n"
        f"{doubtful.sum()} marked doubtful, among them {(doubtful & ~right).sum()} of the "
        f"{(~right).sum()} wrong\ncurrency: told rightly in {guessed}\n"
        f"CPU time: median {np.median(seconds):.1f} s, worst {max(seconds):.1f} s"
    )
    return found >= 0.98 * coins and false <= 3 and right.mean() >= 0.85 and np.mean(helped) >= 0.9


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--shadow", type=float, default=0.4, help="over a coin's thickness")
    parser.add_argument("--joined", type=float, default=0.6, help="the share laid against another")
    parser.add_argument("--light", choices=LIGHTS, default="white")
    options = parser.parse_args()
    if options.folder:
        return int(not real(options.folder))
    return int(
        not rendered(
            16 if options.quick else 64, options.seed, options.shadow, options.joined, options.light
        )
    )


if __name__ == "__main__":
    sys.exit(main())
