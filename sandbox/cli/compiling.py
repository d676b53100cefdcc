"""A command's first run: compiling what it needs on every core, with a bar in the terminal."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from sandbox.cli.output import percent_progress
from sandbox.jit.kernels import before_compiling

if TYPE_CHECKING:
    from sandbox.presenters.warmup import Warmup

# What a command will surely need is compiled side by side. The rest waits until it is called.
_NEEDS = {
    "match": ("physics", "paths", "rules", "search"),
    "simulate": ("physics", "rules"),
}
_WITH_OWN_WARMUP = ("play", "serve")
_LABEL = "Compiling, on the first run only"


@contextmanager
def compiling_for(command: str) -> Iterator[None]:
    """It costs nothing until a kernel is missing from the cache."""
    warmups: list[Warmup] = []

    def compile_elsewhere(kernel: str) -> None:
        from sandbox.presenters.warmup import PARTS, Warmup, part_of

        if not warmups:
            warmups.append(Warmup())
            stack.callback(warmups[0].close)
        wanted = (p for p in PARTS if p is part_of(kernel) or p.name in _NEEDS.get(command, ()))
        if parts := [part for part in wanted if not warmups[0].has_tried(part)]:
            with percent_progress(_LABEL) as show:
                warmups[0].compile(parts, show)

    with ExitStack() as stack:
        if command not in _WITH_OWN_WARMUP:
            stack.enter_context(before_compiling(compile_elsewhere))
        yield
