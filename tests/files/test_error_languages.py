"""Every error that can reach the window or the page is said in their language."""

import ast
import json
import pickle
import re
from pathlib import Path

import pytest

from sandbox.files.documents import read_document
from sandbox.files.language import LANGUAGES, Language
from sandbox.files.records import load_record
from sandbox.files.scenes import load_scene, save_scene
from sandbox.files.settings import load_settings
from sandbox.files.surfaces import load_surface
from sandbox.model.errors import CoinClustersError, InputError, StorageError
from sandbox.model.folders import ASSETS
from sandbox.model.phrase import Phrase, phrases

PACKAGE = ASSETS.parent / "sandbox"
SAMPLES = Path(__file__).parents[1] / "formats"
# Only a terminal or a program meets the errors of these packages, modules and functions.
ENGLISH_ONLY = (
    *(
        "__init__",
        "cli",
        "lab",
        "bots.env",
        "bots.encoding",
        "bots.environment",
        "server.addresses",
        "server.store",
        "window.launch",
    ),
    *("measure.tracks", "files.traces", "files.documents.json_of", "model.schema", "model.trace"),
    *("art.picture", "bots.analysis", "bots.advice", "bots.levels.bot", "bots.search"),
    *(
        "bots.matches",
        "game.tracing",
        "physics.world",
        "physics.shots",
        "measure.fitting.calibrate",
    ),
    # The film reader words these again, by their cause.
    *("measure.fitting.slide", "measure.film.slides"),
)
PYTHONS_OWN = {"TypeError", "ValueError", "RuntimeError", "OSError", "AttributeError"}
MAKERS = {"Phrase", "placed", "naming", "require_within", "unwritable", "nonsense", "wrong_answer"}
PROSE = re.compile(r"[a-z]{2} | [a-z]{2}")


def calls(node, place, variables):
    """Each call, with the function that it stands in and what that function's variables hold."""
    if isinstance(node, ast.Module | ast.FunctionDef):
        within = node.body if isinstance(node, ast.Module) else ast.walk(node)
        assigned = [each for each in within if isinstance(each, ast.Assign)]
        variables = variables | {ast.unparse(each.targets[0]): each.value for each in assigned}
    if isinstance(node, ast.Call):
        yield place, node, variables
    inner = f"{place}.{node.name}" if isinstance(node, ast.FunctionDef) else place
    for child in ast.iter_child_nodes(node):
        yield from calls(child, inner, variables)


def written_in(node, variables):
    """The text that is written out in an expression, or in the variables that it passes on."""
    if isinstance(node, ast.Constant):
        yield str(node.value)
    held = variables.get(node.id) if isinstance(node, ast.Name) else None
    if held and not isinstance(held, ast.Call):
        yield from written_in(held, {})
    for child in ast.iter_child_nodes(node):
        yield from written_in(child, variables)


def untranslated(tree, module):
    """Where English is written into an error, or a phrase's places do not get their values."""
    for place, call, variables in calls(tree, module, {}):
        name = ast.unparse(call.func).rpartition(".")[2]
        if any(f"{place}.".startswith(f"{each}.") for each in ENGLISH_ONLY):
            continue
        if name not in MAKERS and (not name.endswith("Error") or name in PYTHONS_OWN):
            continue
        if any(map(PROSE.search, written_in(call, variables))):
            yield f"{place}, line {call.lineno}: use a Phrase, with its words in errors.toml"
        elif name == "Phrase" and isinstance(key := call.args[0], ast.Constant):
            given = {each.arg for each in call.keywords}
            english = phrases("en").get(key.value)
            wanted = english and set(re.findall(r"(?<!{){(\w+)", english))
            if english is None or (None not in given and given != wanted):
                yield f"{place}, line {call.lineno}: {key.value} takes {wanted}"


@pytest.fixture(scope="module")
def sources():
    return {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path.read_text("utf-8")
        for path in PACKAGE.rglob("*.py")
    }


def test_no_error_is_written_in_english_alone(sources):
    found = [each for name, text in sources.items() for each in untranslated(ast.parse(text), name)]
    assert found == []


@pytest.mark.parametrize(
    "line",
    [
        'raise InputError(f"{path} is damaged")',
        'cause = f"it holds {n} coins"; raise unwritable(path, cause)',
        'limits.require_within("the size", size, 0, 1)',
        'raise InputError(Phrase("read_error.unreadable", cause="no such luck"))',
        'raise InputError(Phrase("read_error.unreadable"))',
        'raise InputError(Phrase("read_error.unheard_of"))',
    ],
)
def test_that_search_finds_what_it_should(line):
    assert list(untranslated(ast.parse(line), "files.new"))


def test_every_error_phrase_is_used_and_translated(sources):
    source = "".join(sources.values())
    keys = [key for key in phrases("en") if re.match(r"\w+_error\.", key)]
    assert len(keys) > 150
    assert [key for key in keys if f'"{key}"' not in source] == []
    worded = [key for key in keys if PROSE.search(phrases("en")[key])]
    assert [key for key in worded if len({phrases(code)[key] for code in LANGUAGES}) < 3] == []


def damaged(data):
    """The data with each value in turn replaced by each wrong one."""
    for key in data if isinstance(data, dict) else range(min(2, len(data))):
        inner = damaged(data[key]) if isinstance(data[key], dict | list) else ()
        for wrong in (-7.5, 10**7, "?", [], {"zz": 1}, *inner):
            copy = data.copy()
            copy[key] = wrong
            yield copy


@pytest.mark.parametrize(
    ("sample", "read"),
    [
        ("scene-2-obstacles.toml", load_scene),
        ("scene-2-rules.toml", load_scene),
        ("surface-1.toml", load_surface),
        ("settings-2.json", load_settings),
        ("record-2.json", load_record),
    ],
)
def test_a_damaged_file_is_explained_with_no_english(tmp_path, sample, read):
    path, seen = tmp_path / "file.json", set()
    for data in damaged(read_document(SAMPLES / sample, newest=2)):
        path.write_text(json.dumps(data))
        try:
            read(path)
        except CoinClustersError as error:
            seen.add(Language("ja").error(error))
    assert len(seen) > 20
    assert [text for text in seen if str(path) not in text] == []
    assert [text for text in seen if re.search("[a-z]{2} [a-z]{2}", text)] == []


def test_one_error_in_three_languages(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text('[[coins]]\nid = "a"\nvalue = 100\nx = 0\ny = 0\n[table]\nwidth = 1e6\n')
    with pytest.raises(InputError) as caught:
        load_scene(path)
    error = pickle.loads(pickle.dumps(caught.value))  # as it comes back from a worker
    english = f"{path}: table: width must be from 10 to 10,000 mm, not 1000000.0"
    assert error.args == (english,)
    assert [Language(code).error(error).replace("\xa0", " ") for code in LANGUAGES] == [
        english,
        f"{path} : table : width doit être entre 10 et 10 000 mm, et non 1000000.0",
        f"{path}：table：width：10〜10,000 mm の範囲にしてください（今は 1000000.0）",
    ]


def test_a_file_that_cannot_be_written_is_named_with_the_cause(tmp_path):
    with pytest.raises(StorageError) as caught:
        save_scene(load_scene(), tmp_path)
    said = Language("fr").error(caught.value).replace("\xa0", " ")
    assert said.startswith(f"Impossible d’écrire {tmp_path} : c’est un dossier.")


def test_a_users_text_is_left_as_it_is():
    phrase = Phrase("table_error.overlap", first="{x}", second="1.5", depth=1.5, apart=22.6)
    assert '"{x}" et "1.5" se chevauchent de 1,50 mm' in phrase.in_language("fr")
    assert Language("fr").error(InputError("a plug-in's own words")) == "a plug-in's own words"
