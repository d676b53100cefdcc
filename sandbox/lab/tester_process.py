"""The process behind `RuleTester`. Given a rule's key, it plays. Given a language too, it reports.

It ends the moment that its pipe closes, so it never outlives the window.
"""

import os
import sys
import threading
import time
from dataclasses import replace
from typing import BinaryIO

from sandbox.jit.processes import take_pipes
from sandbox.model.errors import CoinClustersError


def main(key: str, language: str | None = None) -> None:
    threading.Thread(target=_end_with, args=(take_pipes()[0],), daemon=True).start()
    try:
        if language is None:
            _play(key)
        else:
            _report(key, language)
    except CoinClustersError as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)  # the interpreter cannot shut down while a thread reads the pipe


def _end_with(pipe: BinaryIO) -> None:
    pipe.read()
    os._exit(0)


def _play(key: str) -> None:
    import msgspec

    from sandbox.jit.processes import spare_cores
    from sandbox.lab.folder import open_folder
    from sandbox.lab.rows import Results
    from sandbox.lab.rule_test import single_rule_test
    from sandbox.lab.run import play_missing
    from sandbox.lab.tallies import evidence_of
    from sandbox.lab.tester import EVIDENCE, LOOK_SECONDS, MOST_OPENINGS, folder_of

    plan = replace(single_rule_test(key), games=MOST_OPENINGS)
    results, due = Results(plan), 0.0

    def publish() -> None:
        nonlocal due
        if time.monotonic() >= due or results.finished == plan.total:
            folder.write(EVIDENCE, msgspec.json.encode(evidence_of(plan, results.games, 1)))
            due = time.monotonic() + LOOK_SECONDS

    with open_folder(folder_of(key), plan) as folder:
        play_missing(folder, results, publish, spare_cores())


def _report(key: str, language: str) -> None:
    from sandbox.lab.run import run_experiment
    from sandbox.lab.tester import folder_of, stored_evidence

    evidence = stored_evidence(key)
    games = max(1, evidence.openings if evidence else 0)
    run_experiment(key, folder_of(key), games=games, language=language)


if __name__ == "__main__":
    main(*sys.argv[1:])
