import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.files.text import read_text
from sandbox.model import limits
from sandbox.model.errors import InputError

FRENCH = 'name = "Café du marché, à côté"\nface = "pile"\n'
JAPANESE = 'name = "コインのゲーム"\nface = "表"\n'
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def read(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    return read_text(tmp_path / "file")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_reads_alike_with_any_line_ending(tmp_path, encoding, newline):
    text = FRENCH + JAPANESE
    assert read(tmp_path, text.replace("\n", newline).encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FRENCH, "latin-1"),
        (FRENCH, "mac_roman"),
        ("vitesse créée (m/s²), 20 °C, µ", "latin-1"),
        ("“Été” – 2 € l’œuf", "cp1252"),
        (JAPANESE, "cp932"),
        (JAPANESE, "euc-jp"),
        ("durée,x,y\n" + "0.1,2,3\n" * 200, "cp1252"),
        ("時間,x,y\n" + "0.1,2,3\n" * 200, "cp932"),
        ("時間,位置", "cp932"),
    ],
    ids=lambda each: each[:12],
)
def test_older_encodings(tmp_path, text, encoding):
    assert read(tmp_path, text.encode(encoding)) == text


def test_accents_as_macos_splits_them_are_composed(tmp_path):
    assert read(tmp_path, "cafe\u0301".encode()) == "café"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04rest", "workbook"),
        (bytes(range(256)) * 4, "not a text file"),
        (FRENCH.encode("utf-16")[:-1], "cut short"),
    ],
)
def test_what_is_not_text_is_named(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, data)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="absent: there is no such file"):
        read_text(tmp_path / "absent")
    with pytest.raises(InputError, match="this is a folder"):
        read_text(tmp_path)


def test_the_size_limit_is_exact(tmp_path):
    assert len(read(tmp_path, b"x" * limits.MAX_FILE_BYTES)) == limits.MAX_FILE_BYTES
    with pytest.raises(InputError, match="The limit is 10 MB"):
        read(tmp_path, b"x" * (limits.MAX_FILE_BYTES + 1))


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]), st.binary())
def test_any_bytes_give_clean_text_or_a_clear_error(tmp_path, mark, data):
    try:
        text = read(tmp_path, mark + data)
    except InputError as error:
        assert str(error).startswith(str(tmp_path))
    else:
        assert not {"\r", "\0"} & set(text)


def test_a_name_that_no_file_can_have():
    with pytest.raises(InputError, match="no such file"):
        read_text("a\0b")
