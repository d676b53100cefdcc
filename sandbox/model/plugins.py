"""Rules and bots that a user wrote: which ones a name may mean, and how their faults are told.

A file can only name a plug-in. The name means something while that plug-in is on offer, which
only `--plugin` or a program's own objects can bring about.
"""

import logging
import reprlib
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import CodeType
from typing import Any

from sandbox.model.errors import InputError, PluginError
from sandbox.model.hooks import BOT_HOOKS, RULE_HOOKS, require_no_near_miss, require_rule_hooks
from sandbox.model.move import Move
from sandbox.model.options import NamedRule, Rules, require_plugin_name
from sandbox.model.phrase import Message, Phrase, placed
from sandbox.model.record import HUMAN, LEVELS
from sandbox.model.state import GameState, Outcome


class HouseRule(NamedRule):
    """Subclass it, give it a `name` and a `sentence` for the panel, and override what you need.

    Bots call the methods many times, for games that never happen, so an answer must depend on the
    arguments alone. The `state` has the usual rules only, so `legal_moves(state)` and
    `apply_move(state, move)` are safe to call here, and say what they would without house rules.
    """

    def allows(self, state: GameState, move: Move) -> bool:
        """Whether the player to move may play this move, which is otherwise legal."""
        return True

    def after(self, state: GameState, move: Move) -> GameState:
        """The state to play on from, given the one that `move` has just reached.

        `state.previous` is the table before the move.
        The answer may differ in its coins, `to_move`, `flips`, `out` and `last_movers`.
        """
        return state

    def outcome(self, state: GameState) -> Outcome | None:
        """How the game has ended here, or None to leave that to the usual rules."""
        return None


_PACKAGE = Path(__file__).resolve().parents[1]
_offered: ContextVar[tuple[Any, ...]] = ContextVar("offered", default=())


def is_bot(thing: object) -> bool:
    chooses = callable(getattr(thing, "choose", None))
    return chooses and not isinstance(thing, NamedRule) and not hasattr(thing, "tolist")  # numpy's


def offered() -> tuple[Any, ...]:
    return _offered.get()


def offered_rules() -> dict[str, NamedRule]:
    return {each.name: each for each in offered() if isinstance(each, NamedRule)}


def offered_bots() -> dict[str, Any]:
    return {each.name: each for each in offered() if is_bot(each)}


def bot_names() -> tuple[str, ...]:
    """All that may stand where a level does."""
    return *LEVELS, *offered_bots()


@contextmanager
def offering(plugins: Iterable[Any]) -> Iterator[None]:
    """Let names mean these house rules and bots too, in this thread."""
    known = {(is_bot(each), each.name): each for each in offered()}
    given: dict[tuple[bool, str], Any] = {}
    for plugin in plugins:
        require_plugin(plugin)
        if given.setdefault((is_bot(plugin), plugin.name), plugin) is not plugin:
            raise InputError(Phrase("plugin_error.same_name", name=plugin.name))
    token = _offered.set(tuple((known | given).values()))
    try:
        yield
    finally:
        _offered.reset(token)


def require_plugin(plugin: Any) -> None:
    if isinstance(plugin, type):
        raise InputError(Phrase("plugin_error.a_class", kind=plugin.__name__))
    if not isinstance(plugin, NamedRule):
        require_no_near_miss(plugin, BOT_HOOKS)
    if not (isinstance(plugin, NamedRule) or is_bot(plugin)):
        if any(hasattr(plugin, hook) for hook in RULE_HOOKS):
            raise InputError(Phrase("plugin_error.no_subclass", kind=type(plugin).__name__))
        raise InputError(Phrase("plugin_error.neither", given=reprlib.repr(plugin)))
    require_plugin_name(plugin)
    if is_bot(plugin):
        name = plugin.name
        if name.casefold() in (HUMAN, *LEVELS):
            raise InputError(Phrase("plugin_error.name_taken", name=name))
        if not name[0].isalpha() or any(each in ",;" or each.isspace() for each in name):
            raise InputError(Phrase("plugin_error.bot_name", name=name))
    else:
        require_rule_hooks(plugin)


def rules_left_off(*in_force: Rules) -> list[str]:
    """The names of the house rules on offer, if none of these rules has any switched on."""
    return [] if any(rules.house for rules in in_force) else list(offered_rules())


def tell_rules_left_off(source: object, *in_force: Rules) -> None:
    """Loading a rule does not switch it on, and an ordinary game would pass for one under it."""
    for name in rules_left_off(*in_force):
        message = Phrase("plugin_error.left_off", name=name, source=source)
        logging.getLogger("sandbox").warning("%s", message)


def by_name(data: Any, found: list[Any]) -> Any:
    """A program's keys with each plug-in object moved to `found`, and its name in its place."""
    if isinstance(data, Mapping):
        return {key: by_name(each, found) for key, each in data.items()}
    if isinstance(data, list | tuple):
        return [by_name(each, found) for each in data]
    if isinstance(data, NamedRule) or is_bot(data):
        require_plugin(data)
        found.append(data)
        return data.name
    return data


def code_of(plugin: Any, method: str) -> CodeType | None:
    """The code of a method that the user wrote, if there is one."""
    code: CodeType | None = getattr(getattr(plugin, method, None), "__code__", None)
    return code if code and not _is_ours(code.co_filename) else None


def call(plugin: Any, method: str, *arguments: Any) -> Any:
    try:
        return getattr(plugin, method)(*arguments)
    except PluginError:
        raise  # a bot has met a rule's fault
    except (Exception, SystemExit) as error:
        code = code_of(plugin, method)
        place = place_of(error, code and code.co_filename) or _place_of_code(code)
        raise PluginError(
            at(
                place,
                Phrase("plugin_error.raised", plugin=_title(plugin), exception=described(error)),
            )
        ) from error


def nonsense(plugin: Any, method: str, fault: Message) -> PluginError:
    """The error for what a method returned. It points at the method's first line."""
    place = _place_of_code(code_of(plugin, method))
    return PluginError(
        at(
            place,
            Phrase("plugin_error.nonsense", plugin=_title(plugin), method=method, fault=fault),
        )
    )


def wrong_answer(answer: object, wanted: Message) -> Phrase:
    return Phrase("plugin_error.wrong_answer", answer=reprlib.repr(answer), wanted=wanted)


def place_of(error: BaseException, filename: str | None) -> Phrase | None:
    """The last line of that file that the error passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == filename]
    return line_of(filename, lines[-1]) if lines else None


def line_of(filename: str | None, line: int | None) -> Phrase:
    return Phrase("error_place.line", file=filename, line=line)


def at(place: Message | None, message: Message) -> Message:
    """The message after its place, where that is known."""
    return placed(place, message) if place else message


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def _place_of_code(code: CodeType | None) -> Phrase | None:
    return line_of(code.co_filename, code.co_firstlineno) if code else None


def _title(plugin: Any) -> Phrase:
    if is_bot(plugin):
        return Phrase("plugin_error.bot", name=plugin.name)
    return Phrase("plugin_error.house_rule", name=plugin.name)


def _is_ours(filename: str) -> bool:
    return Path(filename).is_relative_to(_PACKAGE)
