"""The new-game form. Its fields are those of `Setup`, which takes them from the model.

A new rule option or table property needs only its phrases: "new.KEY" for its label, "KEY.WORD"
for each choice, and "…_note" after either for a sentence below it. A line in `_PLACES` can
move it, or say when it shows.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import Struct, structs

from sandbox.bots.matches import seats_named
from sandbox.files.keys import from_data
from sandbox.files.language import Language
from sandbox.files.settings import Settings, Setup
from sandbox.files.words import choose
from sandbox.model import limits
from sandbox.model.options import AutoCoin, Conditions, FlipRule, FlipStyle, Leave, MovesBy, Rules
from sandbox.model.plugins import offered_bots, offered_rules
from sandbox.model.record import HUMAN, LEVELS
from sandbox.model.schema import Field, fields_of
from sandbox.model.table import Table, preset_surfaces
from sandbox.presenters.forms import (
    FormField,
    FormOption,
    FormPresenter,
    When,
    note_on,
    slider_for,
    worded_options,
)
from sandbox.presenters.remarks import clock_name, seat_name


class _Place(NamedTuple):
    page: str
    column: int
    when: When | None = None


_FLIPPING: When = {"flip": [style for style in FlipStyle if style is not FlipStyle.NEVER]}
_TOKENS = range(1, limits.MAX_TOKENS + 1)
_MOST_FOR_LOSER = 3
_SLIDING: When = {"moves_by": [MovesBy.SLIDE]}
_FLICKING: When = {"moves_by": [MovesBy.FLICK]}
# In the order in which they show. Any other field follows them, at its model's place.
_PLACES = {
    "moves_by": _Place("game", 1),
    "clock": _Place("game", 1),
    "increment": _Place("game", 1),
    "hints": _Place("game", 1),
    "undo": _Place("game", 1),
    "real_hand": _Place("game", 1),
    "coins": _Place("table", 0),
    "currency": _Place("table", 0),
    "heads": _Place("table", 0),
    "surface": _Place("table", 1),
    "cafe_table": _Place("table", 1),
    "rim": _Place("table", 1),
    "referee": _Place("rules", 0, _SLIDING),
    "on_foul": _Place("rules", 0, _SLIDING),
    "flick_referee": _Place("rules", 0, _FLICKING),
    "flick_on_foul": _Place("rules", 0, _FLICKING),
    "leave": _Place("rules", 1),
    "idle_limit": _Place("rules", 1, {"leave": [Leave.CLUSTER]}),
    "win": _Place("rules", 1),
    "flip": _Place("flips", 0),
    "stuck_only": _Place("flips", 0, _FLIPPING),
    "toss": _Place("flips", 0, _FLIPPING),
    "auto_coin": _Place("flips", 0),
    "auto_after": _Place(
        "flips", 0, {"auto_coin": [c for c in AutoCoin if c is not AutoCoin.LEFT]}
    ),
    "tokens": _Place("flips", 1, _FLIPPING),
    "loser_tokens": _Place("flips", 1, _FLIPPING | {"tokens": [None, *_TOKENS]}),
}
_MODELS_PLACES = {
    Conditions: _Place("game", 1),
    Table: _Place("table", 1),
    Rules: _Place("rules", 0),
    FlipRule: _Place("flips", 0, _FLIPPING),
}
# A whole number is chosen from all that its limits allow, unless it has a shorter list here.
_USUAL_NUMBERS = {
    "clock": (0, 30, 60, 120, 180, 300, 600, 900, 1800),  # s
    "increment": (0, 1, 2, 3, 5, 10, 15, 30),  # s
    "idle_limit": (2, 4, 6, 10, 20, 50),  # moves
}
_MOST_OPTIONS = 50  # a number with more gets a slider


def setup_fields(say: Language, setup: Setup, own_surfaces: Iterable[str] = ()) -> list[FormField]:
    """Return the fields that the window and the page share: all but the seats and house rules."""
    declared = {key: each for key, each in fields_of(Setup).items() if not each.many}
    keys = [*_PLACES, *(key for key in declared if key not in _PLACES)]
    fields = {key: _field(say, declared[key], getattr(setup, key)) for key in keys}

    def amend(key: str, **changes: Any) -> None:
        fields[key] = structs.replace(fields[key], **changes)

    clocks, purses = ([each.value for each in fields[key].options] for key in ("clock", "coins"))
    amend("clock", options=[FormOption(each, clock_name(say, each)) for each in clocks])
    amend("increment", when={"clock": [each for each in clocks if each]})
    heads = [
        FormOption(count, str(count), when={"coins": [each for each in purses if each > count]})
        for count in range(1, purses[-1])
    ]
    no_heads = FormOption(0, "0", when=_FLIPPING)
    amend("heads", options=[FormOption(None, say("new.half")), no_heads, *heads])
    presets = worded_options(say, "surface", preset_surfaces())
    own = [FormOption(name, name) for name in own_surfaces if name not in preset_surfaces()]
    amend("surface", options=presets + own)
    unlimited = FormOption(0, say("new.unlimited"), when={"flip": [FlipStyle.MOVER]})
    by_seat = FormOption(None, say("new.by_seat"))
    amend("tokens", options=[*(FormOption(n, str(n)) for n in _TOKENS), unlimited, by_seat])
    extras = [
        FormOption(n, str(n), when={"tokens": [None, *_TOKENS[: limits.MAX_TOKENS - n]]})
        for n in range(max(_MOST_FOR_LOSER, setup.loser_tokens) + 1)
    ]
    amend("loser_tokens", options=extras)
    amend(
        "auto_coin", options=[FormOption(None, say("auto_coin.none")), *fields["auto_coin"].options]
    )
    listed = list(fields.values())
    after_tokens = list(fields).index("tokens") + 1
    return [*listed[:after_tokens], *_seat_token_fields(say, setup), *listed[after_tokens:]]


def _seat_token_fields(say: Language, setup: Setup) -> Iterator[FormField]:
    """Each shows while the game has its seat, which the field "players" says."""
    for seat, tokens in enumerate(setup.seat_tokens):
        counts = sorted({*range(limits.MAX_TOKENS - _MOST_FOR_LOSER + 1), tokens})
        seated = list(range(seat + 1, limits.MAX_PLAYERS + 1))
        yield FormField(
            f"seat_tokens.{seat}",
            say("seat.player", n=seat + 1),
            tokens,
            [FormOption(n, str(n)) for n in counts],
            when=_FLIPPING | {"tokens": [None], "players": seated},
            page="flips",
            column=1,
        )


def _field(say: Language, declared: Field, value: Any) -> FormField:
    key, options, slider = declared.name, [], None
    topic = key.removeprefix("flick_")  # the flick game's own choices are worded as the others
    if declared.choices:
        options = worded_options(say, topic, declared.choices)
    elif declared.type in (int, float):
        if numbers := _numbers_offered(declared):
            # A number from the settings file is offered too, even if it is not a usual one.
            numbers = sorted({*numbers, value} - {None})
            options = [FormOption(each, _with_unit(say, each, declared.unit)) for each in numbers]
        else:
            slider = slider_for(declared)
        if declared.unlimited:
            note = note_on(say, f"new.{key}_unlimited")
            options.append(FormOption(None, say("new.unlimited"), note))
    page, column, when = _PLACES.get(key) or next(
        place for model, place in _MODELS_PLACES.items() if key in fields_of(model)
    )
    label, note = say(f"new.{topic}"), note_on(say, f"new.{topic}")
    return FormField(key, label, value, options, slider, note, when or {}, page, column)


def _numbers_offered(declared: Field) -> list[int]:
    """Return the numbers to choose from, or none if a slider suits the field better."""
    if declared.name in _USUAL_NUMBERS:
        return list(_USUAL_NUMBERS[declared.name])
    few = declared.most - declared.least < _MOST_OPTIONS
    if declared.type is int and (few or declared.optional):  # a slider cannot show None
        return list(range(int(declared.least), int(declared.most) + 1))
    return []


def _with_unit(say: Language, number: int, unit: str) -> str:
    return say("unit.time", n=number) if unit == "s" else f"{number} {unit}".strip()


def checked_setup(values: Mapping[str, Any], players: list[str], names: list[str]) -> Setup:
    """Return the setup that a page asks for, or raise InputError.

    Only the form's keys are taken, and a surface only as a preset, so no file can be named.
    """
    keys = [field.key for field in setup_fields(Language("en"), Setup())]
    chosen = {choose(key, keys): value for key, value in values.items()}
    seats = range(limits.MAX_PLAYERS)
    chosen["seat_tokens"] = [chosen.pop(f"seat_tokens.{seat}", 1) for seat in seats]
    surface = choose(str(chosen.get("surface", Setup().surface)), preset_surfaces())
    return from_data(chosen | {"surface": surface, "players": players, "names": names}, Setup)


class SeatFields(Struct, frozen=True):
    """Only a person has a `name`."""

    player: FormField
    name: FormField | None


class NewGameView(Struct, frozen=True):
    """`pages` has the title of each tab, and `results` the user's against the computer."""

    pages: dict[str, str]
    players: FormField
    seats: list[SeatFields]
    first: FormField
    fields: list[FormField]
    results: str


class NewGameForm(FormPresenter):
    """The whole form, with the seats at one computer and the house rules that it has loaded.

    With `has_table`, the game is played on coins that lie ready, so no purse is asked for.
    `setup` and `first` are what has been chosen. A `first` of None leaves it to a toss.
    """

    def __init__(
        self,
        settings: Settings,
        own_surfaces: Iterable[str] = (),
        *,
        players: tuple[str, ...] | None = None,
        has_table: bool = False,
    ) -> None:
        self._settings, self._has_table = settings, has_table
        self._own_surfaces = tuple(own_surfaces)
        self.setup = replace(settings.setup, players=players or settings.setup.players)
        if self.setup.surface not in (*preset_surfaces(), *self._own_surfaces):
            self.setup = replace(self.setup, surface=Setup().surface)
        self.first = 0 if has_table else None
        # As typed: `Setup` trims a name, which would swallow the space before its next word.
        self._names = [*self.setup.names, *[""] * limits.MAX_PLAYERS][: limits.MAX_PLAYERS]
        self._views: dict[Language, NewGameView] = {}  # kept until a change, to spare each frame

    def view(self, say: Language) -> NewGameView:
        if say not in self._views:
            self._views[say] = self._view(say)
        return self._views[say]

    def to_remember(self) -> dict[str, Any]:
        """Return the settings that make these choices the next form's first ones."""
        levels = (player for player in self.setup.players if player in LEVELS)
        level = next(levels, self._settings.level)
        return {"setup": self.setup.without_plugin_bots(level), "level": level}

    def _view(self, say: Language) -> NewGameView:
        fields = self.fields(say)
        placed = [field for field in fields.values() if field.page]
        seats = [
            SeatFields(fields[f"seat.{seat}"], fields.get(f"name.{seat}"))
            for seat in range(len(self.setup.players))
        ]
        results = [
            say("new.result", level=say(f"level.{level}"), won=each.won, lost=each.lost)
            for level in LEVELS
            if (each := self._settings.results.get(level))
        ]
        pages = {field.page: say(f"new.page_{field.page}") for field in placed}
        return NewGameView(
            pages, fields["players"], seats, fields["first"], placed, "  ·  ".join(results)
        )

    def _fields(self, say: Language) -> Iterator[FormField]:
        yield from self._seat_fields(say)
        for field in setup_fields(say, self.setup, self._own_surfaces):
            if not (self._has_table and field.page == "table"):
                yield field
        for name, rule in offered_rules().items():
            on = name in self.setup.house
            yield FormField(f"house.{name}", name, on, note=rule.sentence, page="house")

    def _seat_fields(self, say: Language) -> Iterator[FormField]:
        players = self.setup.players
        counts = [FormOption(n, str(n)) for n in range(limits.MIN_PLAYERS, limits.MAX_PLAYERS + 1)]
        yield FormField("players", say("new.players"), len(players), counts)
        kinds = [FormOption(HUMAN, say("level.human")), *level_options(say)]
        kinds += [FormOption(name, say("new.computer", level=name)) for name in offered_bots()]
        for seat, player in enumerate(players):
            yield FormField(f"seat.{seat}", say("seat.player", n=seat + 1), player, kinds)
            if player == HUMAN:
                yield FormField(f"name.{seat}", say("new.name"), self._names[seat])
        seated = [seat.name for seat in seats_named(players, self.setup.names)]
        starters = [FormOption(seat, seat_name(say, seated, seat)) for seat in range(len(players))]
        by_toss = FormOption(None, say("new.by_toss"))
        yield FormField("first", say("new.first"), self.first, [by_toss, *starters])

    def _set(self, key: str, value: Any) -> None:
        players = list(self.setup.players)
        changes: dict[str, Any] = {}
        match key.split(".", 1):
            case ["first"]:
                self.first = value
            case ["players"]:
                changes["players"] = (*players, *[players[-1]] * value)[:value]
                if self.first is not None and self.first >= value:
                    self.first = 0
            case ["seat", seat]:
                players[int(seat)] = value
                changes["players"] = tuple(players)
            case ["name", seat]:
                self._names[int(seat)] = value[: limits.MAX_NAME_LENGTH]
                changes["names"] = tuple(self._names) if any(self._names) else ()
            case ["seat_tokens", seat]:
                tokens = list(self.setup.seat_tokens)
                tokens[int(seat)] = value
                changes["seat_tokens"] = tuple(tokens)
            case ["house", name]:
                others = set(self.setup.house) - {name}
                changes["house"] = tuple(sorted(others | {name} if value else others))
            case _:
                changes[key] = value
        self.setup, self._views = replace(self.setup, **changes), {}


def level_options(say: Language) -> list[FormOption]:
    return [FormOption(each, say("new.computer", level=say(f"level.{each}"))) for each in LEVELS]
