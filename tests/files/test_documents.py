from dataclasses import dataclass, field
from typing import Annotated

import pytest

from sandbox.files.documents import read_document, write_document
from sandbox.files.keys import from_data
from sandbox.files.words import printable, spreadsheet_text
from sandbox.model import limits
from sandbox.model.coin import Face
from sandbox.model.errors import InputError, StorageError
from sandbox.model.schema import Limit, Limits


@dataclass
class Sample:
    size: float = 1.0
    whole_number: Annotated[int, Limits(0, 10**6)] = 0
    ready: bool = False
    name: str = ""
    face: Face = Face.HEADS
    tokens: Limit = 1
    path: list[tuple[float, float]] = field(default_factory=list)


@pytest.mark.parametrize(
    ("key", "given", "meant"),
    [
        ("size", " 12.5 ", 12.5),
        ("size", "12,5", 12.5),
        ("size", "0,250", 0.25),
        ("size", "1.250", 1.25),
        ("size", "−4e1", -40),
        ("size", "１２．５", 12.5),
        ("size", "1\u202f250,5", 1250.5),
        ("size", None, 1),
        ("whole_number", 10.0, 10),
        ("whole_number", "+10", 10),
        ("ready", "TRUE ", True),
        ("ready", "yes", True),
        ("ready", 0, False),
        ("name", 3, "3"),
        ("name", "a\xa0b", "a b"),
        ("name", " Cafe\u0301\xa0", "Café"),
        ("face", " Tails", Face.TAILS),
        ("face", "PILE", Face.TAILS),
        ("face", "裏", Face.TAILS),
        ("face", "face", Face.HEADS),
        ("face", "表", Face.HEADS),
        ("tokens", "2", 2),
        ("tokens", "Unlimited", None),
        ("tokens", None, None),
    ],
)
def test_values_as_people_type_them(key, given, meant):
    assert getattr(from_data({key: given}, Sample), key) == meant


@pytest.mark.parametrize("key", ["Whole_Number", " whole number", "whole-number"])
def test_keys_as_people_type_them(key):
    assert from_data({key: 4}, Sample) == Sample(whole_number=4)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"size": "1,250"}, "size is ambiguous.*1250 or 1.250"),
        ({"whole_number": "1.000"}, "whole_number is ambiguous"),
        ({"size": "12 cm"}, "size must be a plain number, with no unit"),
        ({"size": True}, "size must be a number, not true"),
        ({"size": float("nan")}, "size must be a finite number"),
        ({"size": "Infinity"}, "size must be a finite number"),
        ({"size": 10**400}, "size must be a finite number"),
        ({"whole_number": 2.5}, "must be a whole number, not 2.5"),
        ({"whole_number": -1}, "must be from 0 to 1,000,000, not -1"),
        ({"ready": "perhaps"}, "ready must be true or false"),
        ({"name": "\ud800"}, "half of a character"),
        ({"face": "haeds"}, 'must be heads or tails, not "haeds". Did you mean "heads"'),
        ({"path": [[0, 0], [1]]}, "path: entry 2 must be a list of 2 values"),
        ({"szie": 1}, 'unknown key "szie". Did you mean "size"'),
        ({"zzz": 1}, "The keys here are size, whole_number"),
        ({"size": 1, "Size": 2}, '"size" is given twice'),
    ],
)
def test_an_error_names_the_place_and_the_cause(data, message):
    with pytest.raises(InputError, match=f"^here: .*{message}"):
        from_data(data, Sample, "here")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.toml", " \n", "the file is empty"),
        ("a.toml", "x = 1\nface = heads", "line 2, column 8.*Put words in quotes"),
        ("a.toml", "x = 0,25", "decimals with a point"),
        ("a.toml", "x = .25", "digit on each side"),
        ("a.toml", "x = 25 mm", "without a unit"),
        ("a.toml", "x = True", "small letters"),
        ("a.toml", "x = “a”", "straight quotes"),
        ("a.toml", 'x = "C:\\Users"', "write / in place"),
        ("a.toml", "x = 1\nx = 2\n", "line 2.*given twice"),
        ("a.toml", "x = " + "9" * 5000, "too many digits"),
        ("a.json", '{"id": "a", "x": 1, "x": 2}', '"x" is given twice for "a"'),
        ("a.json", '{"x": [1,]}', "Remove the comma"),
        ("a.json", '{"x": [1', "cut off"),
        ("a.json", '{"x": 1 // one\n}', "no comments"),
        ("a.json", '// one\n{"x": 1}', "not valid JSON.*no comments"),
        ("a.json", '[{"x": 1}]', "must hold keys"),
        ("a.toml", "```toml\nx = 1\n```\n", "line 1.*Remove the lines of ```"),
        ("a.toml", "{\\rtf1\\ansi x = 1}", "rich-text"),
        ("a.json", '{"Format": "2", "future": 1}', "format 2, from a newer.*Upgrade"),
        ("a.toml", "format = 0", "no format 0"),
    ],
)
def test_a_broken_file_says_what_to_do(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_document(tmp_path / name)


@pytest.mark.parametrize("name", ["a.toml", "a.json", "a.JSON", "a.toml.txt", "a"])
@pytest.mark.parametrize("text", ['\n{"x": 1}', "x = 1"])
def test_the_contents_decide_between_toml_and_json(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_document(tmp_path / name) == {"x": 1}


@pytest.mark.parametrize("text", ['x\u3000=\xa0"a\u3000b"', '\xa0{"x":\xa0"a\u3000b"}'])
def test_spaces_that_only_look_plain_are_plain_outside_quotes(tmp_path, text):
    (tmp_path / "a.toml").write_text(text, encoding="utf-8")
    assert read_document(tmp_path / "a.toml") == {"x": "a\u3000b"}


def test_too_little_japanese_to_tell_its_encoding_by_is_named(tmp_path):
    (tmp_path / "a.toml").write_bytes('face = "表"\n'.encode("cp932"))
    with pytest.raises(InputError, match="Save the file as UTF-8"):
        read_document(tmp_path / "a.toml")


def test_the_nesting_limit_is_exact(tmp_path):
    path = tmp_path / "a.json"
    path.write_text('{"x":' * limits.MAX_NESTING + "1" + "}" * limits.MAX_NESTING)
    assert list(read_document(path)) == ["x"]
    path.write_text('{"x":' + path.read_text() + "}")
    with pytest.raises(InputError, match="nested too deeply"):
        read_document(path)


def test_a_file_too_large_to_open_again_is_not_written(tmp_path):
    write_document(tmp_path / "a.json", {"x": 1})
    with pytest.raises(StorageError, match="10 MB"):
        write_document(tmp_path / "a.json", {"x": "x" * limits.MAX_FILE_BYTES})
    assert read_document(tmp_path / "a.json") == {"x": 1}


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1", "\tx"])
def test_no_name_becomes_a_formula(text):
    assert spreadsheet_text(text) == "'" + text


def test_plain_names_stay_as_they_are():
    assert spreadsheet_text("a-1") == "a-1"
    assert printable("é表\x1b[31m") == "é表\\x1b[31m"
