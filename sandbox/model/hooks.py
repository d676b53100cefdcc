"""The methods that the program calls on a plug-in, and the slips that leave them uncalled."""

import difflib
import dis
import inspect
import re
from collections.abc import Iterator
from functools import cache
from types import CodeType

from sandbox.model.errors import InputError
from sandbox.model.phrase import Phrase

RULE_HOOKS = ("allows", "after", "outcome")
BOT_HOOKS = ("choose", "hands_back")
_USES = ("LOAD_ATTR", "LOAD_METHOD")
_LIKENESS = 0.75  # "alows", "allowed" and "aftr" are near misses


def require_rule_hooks(rule: object) -> None:
    require_no_near_miss(rule, RULE_HOOKS)
    if not any(_defines(rule, hook) for hook in RULE_HOOKS):
        raise InputError(Phrase("plugin_error.no_hook", kind=type(rule).__name__))


def require_no_near_miss(plugin: object, hooks: tuple[str, ...]) -> None:
    """Refuse a method that is named almost like a hook which the object or class lacks.

    One that the plug-in's own code uses is a helper, whatever its name.
    """
    kind = plugin if isinstance(plugin, type) else type(plugin)
    for method, hook in _near_misses(kind, hooks):
        if not _defines(plugin, hook):
            raise InputError(
                Phrase("plugin_error.near_miss", kind=kind.__name__, method=method, hook=hook)
            )


def code_blocks(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of every function and class inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_blocks(constant)


def _defines(plugin: object, hook: str) -> bool:
    method = getattr(plugin, hook, None)
    return callable(method) and getattr(method, "__module__", "") != "sandbox.model.plugins"


@cache  # rules are checked whenever they are copied, as they are throughout a search
def _near_misses(kind: type, hooks: tuple[str, ...]) -> list[tuple[str, str]]:
    methods = dict(inspect.getmembers(kind, inspect.isroutine))
    unused = set(methods) - set(hooks) - set(_names_used(kind))
    return [
        (method, hook)
        for method in sorted(unused)
        for hook in hooks
        if not method.startswith("_") and resembles(method, hook)
    ]


def _names_used(kind: type) -> Iterator[str]:
    """By the class's methods, and by the functions of its module."""
    members = [each for base in kind.__mro__ for each in vars(base).values()]
    module = next((each.__globals__ for each in members if inspect.isfunction(each)), {})
    for member in (*members, *filter(inspect.isfunction, module.values())):
        function = inspect.unwrap(getattr(member, "fget", member))
        if inspect.isfunction(function):
            for block in code_blocks(function.__code__):
                steps = dis.get_instructions(block)
                yield from (str(step.argval) for step in steps if step.opname in _USES)


def resembles(method: str, hook: str) -> bool:
    """As a whole or in one of its words, as `after_move` and `isAllowed` do."""
    words = [word.lower() for word in (method, *re.findall(r"[A-Z]?[a-z]+", method))]
    alike = [word for word in words if word[0] == hook[0]]
    return bool(difflib.get_close_matches(hook, alike, cutoff=_LIKENESS))
