"""How soon Test this rule gives a reading, and what it does to the window's frames.

The rule is one that the shipped study lacks, and the kernels are compiled already. The workshop is
drawn 60 times a second throughout, with its example playing, which is the most that it ever asks
of the machine. A frame is timed from the start of its work to glFinish. It needs Xvfb.
"""

import argparse
import os
import sys
import tempfile
import time

import numpy as np
import pyglet

from support.display import virtual_display
from support.driver import FRAME, Driver

KEY = "mover.stuck.2"
_MOST_WAIT, _MOST_SLOWING = 30.0, 1.5


def frames(driver, seconds):
    """Yield the time that each frame took."""
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end:
        if not driver.screen.busy:
            driver.screen.workshop.example.begin()
        driver.frames()
        driver.draw()
        driver.window.flip()
        pyglet.gl.glFinish()
        yield (took := time.perf_counter() - start)
        time.sleep(max(0.0, FRAME - took))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    seconds = _MOST_WAIT if parser.parse_args().quick else 2 * _MOST_WAIT
    with tempfile.TemporaryDirectory() as home, virtual_display():
        os.environ["COIN_CLUSTERS_HOME"] = home
        with Driver((1280, 800)) as driver:
            tester, say = driver.app.services.tester, driver.app.services.say
            driver.app.go.workshop(KEY)
            driver.settle()
            driver.screenshot()
            idle, testing, reached = list(frames(driver, 5)), [], {}
            tester.start(KEY)
            began = time.perf_counter()
            for took in frames(driver, seconds):
                testing.append(took)
                card = (view := tester.view(say, KEY)).card
                if card.basis:
                    answered = sum(each.mood != "unknown" for each in card.answers)
                    reached.setdefault(answered, (time.perf_counter() - began, view.status))
    for answered, (after, status) in reached.items():
        print(f"{after:5.1f} s: {answered} of the 5 questions have an answer. {status}")
    wait = min((after for answered, (after, _) in reached.items() if answered), default=np.inf)
    print(f"The first answer came after {wait:.1f} s (target: at most {_MOST_WAIT:.0f} s)")
    for name, times in (("before the test", idle), ("during it", testing)):
        median, slow, worst = 1000 * np.percentile(times, (50, 99, 100))
        print(f"A frame {name}: median {median:.1f} ms, 99% {slow:.1f} ms, worst {worst:.1f} ms")
    slowing = np.median(testing) / np.median(idle)
    print(f"The median frame is {slowing:.2f} times as long (target: at most {_MOST_SLOWING})")
    return int(wait > _MOST_WAIT or slowing > _MOST_SLOWING)


if __name__ == "__main__":
    sys.exit(main())
