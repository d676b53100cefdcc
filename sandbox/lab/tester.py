"""Testing a single rule in the background, for the workshop.

All the work is in another process, `tester_process.py`, so the window only ever reads one small
file. Each rule has an ordinary results folder, which is why a test can go on later.
"""

import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Literal

import msgspec

from sandbox.files.language import Language
from sandbox.jit.processes import spawn
from sandbox.lab.release import release
from sandbox.model.errors import WorkerError
from sandbox.model.folders import user_folder
from sandbox.model.phrase import Phrase
from sandbox.presenters.evidence import Evidence, Reading, reading_of
from sandbox.presenters.jobs import JobQueue, Latest
from sandbox.presenters.known_rules import known_rules
from sandbox.presenters.verdict_card import VerdictCard, verdict_card

if TYPE_CHECKING:
    from sandbox.lab.examples import Example

EVIDENCE = "evidence.json"
MOST_OPENINGS = 10_000
LOOK_SECONDS = 1.0
Command = Literal["start", "stop", "watch", "report"]


class RuleTestView(msgspec.Struct, frozen=True):
    """`begun` says that the rule has games of the user's own. `working` that it is being tested."""

    card: VerdictCard
    status: str
    begun: bool
    working: bool
    can: tuple[Command, ...]


def folder_of(key: str) -> Path:
    """Another release's bots may play differently, so each release has its own folders."""
    return user_folder() / "lab" / release() / key


@dataclass
class _Run:
    """Before the bots' code is compiled there is no `process` yet. A run with `on_report` writes
    the report, and then goes on testing if it `resumes`."""

    key: str
    on_report: Callable[[Path], object] | None = None
    resumes: bool = False
    process: "subprocess.Popen[bytes] | None" = None
    errors: IO[bytes] | None = None


class RuleTester:
    """It tests one rule at a time, by its key. `solver` has the bots' code ready for its jobs."""

    def __init__(self, solver: JobQueue) -> None:
        self._starting, self._replaying = Latest(solver), Latest(solver)
        self._run: _Run | None = None
        self._own: dict[str, Evidence | None] = {}
        self._readings: dict[str, Reading] = {}
        self._next_look = 0.0

    @property
    def wakes_in(self) -> float | None:
        """The seconds until `update` is due, while a process is at work."""
        running = self._run and self._run.process
        return max(0.0, self._next_look - time.monotonic()) if running else None

    def view(self, say: Language, key: str) -> RuleTestView:
        own, known = self._own_evidence(key), known_rules().get(key)
        played, shipped = own.openings if own else 0, known.evidence.openings if known else 0
        run = self._run if self._run and self._run.key == key else None
        if run:
            state = "reporting" if run.on_report else "running" if played else "starting"
        elif self._run:
            state = "elsewhere"
        elif played:
            state = "stopped" if played < MOST_OPENINGS else "finished"
        else:
            state = "known" if known else "untested"
        allowed: dict[Command, object] = {
            "start": not run and played < MOST_OPENINGS,
            "stop": run,
            "watch": (own and own.examples) or (known and known.evidence.examples),
            "report": played and state != "reporting",
        }
        card = verdict_card(say, self._reading(key))
        if played and shipped:
            note = say.message(Phrase("rule_test.with_known", n=shipped))
            card = msgspec.structs.replace(card, basis=say.sentences((card.basis, note)))
        return RuleTestView(
            card,
            say.message(Phrase(f"rule_test.{state}", n=played + shipped)),
            bool(played),
            run is not None,
            tuple(command for command, can in allowed.items() if can),
        )

    def start(self, key: str) -> None:
        self._begin(_Run(key))

    def report(self, key: str, language: str, done: Callable[[Path], object]) -> None:
        """Write the report of the games so far. The rule's test, if it is running, waits."""
        resumes = self._run is not None and self._run.key == key
        self._begin(_Run(key, done, resumes), language)

    def stop(self) -> None:
        """Every finished game is stored already. The workers end with the process that fed them."""
        self._starting.cancel()
        run, self._run = self._run, None
        if run and run.process and run.errors:
            with run.process, run.errors:
                run.process.kill()
            self._forget(run.key)

    def watch(self, key: str, show: "Callable[[Example | None], object]") -> None:
        """Play again a game whose winner the rule changed."""
        own, known = self._own_evidence(key), known_rules().get(key)
        games = {0: own.examples} if own else {}
        games |= {known.seed: known.evidence.examples} if known else {}
        self._replaying.start(partial(_example, key, games), show)

    def stop_watching(self) -> None:
        self._replaying.cancel()

    def update(self) -> None:
        """Take in what the process has found. Raises WorkerError if it failed."""
        run = self._run
        if not (run and run.process and run.errors):
            return
        self._next_look = time.monotonic() + LOOK_SECONDS
        status = run.process.poll()
        self._forget(run.key)
        if status is None:
            return
        run.errors.seek(0)
        said = run.errors.read().decode(errors="replace").strip().splitlines()
        self.stop()
        if status:
            raise WorkerError(Phrase("rule_test.failed", cause=said[-1] if said else status))
        if run.resumes:
            self.start(run.key)
        if run.on_report:
            from sandbox.lab.folder import REPORT

            run.on_report(folder_of(run.key) / REPORT)

    def _begin(self, run: _Run, *arguments: str) -> None:
        def launch(_: None) -> None:
            self._run = None  # in case it cannot be started
            run.errors = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the process)
            run.process = spawn(
                "sandbox.lab.tester_process", run.key, *arguments, errors=run.errors
            )
            self._run = run

        self.stop()
        self._run = run
        self._starting.start(lambda: None, launch)

    def _forget(self, key: str) -> None:
        self._own.pop(key, None)
        self._readings.pop(key, None)

    def _own_evidence(self, key: str) -> Evidence | None:
        if key not in self._own:
            self._own[key] = stored_evidence(key)
        return self._own[key]

    def _reading(self, key: str) -> Reading:
        if key not in self._readings:
            own, known = self._own_evidence(key), known_rules().get(key)
            evidence = own + known.evidence if own and known else known.evidence if known else own
            self._readings[key] = reading_of(evidence) if evidence else Reading(2, 0)
        return self._readings[key]


def stored_evidence(key: str) -> Evidence | None:
    """A missing or damaged file loses nothing: the next run writes it again from the games."""
    try:
        return msgspec.json.decode((folder_of(key) / EVIDENCE).read_bytes(), type=Evidence)
    except (OSError, ValueError):
        return None


def _example(key: str, games: dict[int, tuple[int, ...]]) -> "Example | None":
    """`games` has their numbers by the experiment's seed."""
    from sandbox.lab.examples import find_example
    from sandbox.lab.rule_test import single_rule_test

    test = single_rule_test(key)
    found = (find_example(replace(test, seed=seed), 1, numbers) for seed, numbers in games.items())
    return next(filter(None, found), None)
