import shutil
import subprocess

import pytest
from PIL import Image

from sandbox.art.fonts import covers, font, length_of, write


@pytest.mark.parametrize("style", ["text", "bold", "title"])
def test_a_character_is_covered_unless_it_draws_as_the_missing_glyph(style):
    def drawn(character):
        face = font(style, 24)
        return face.getlength(character), bytes(face.getmask(character))

    codes = [*range(0x20, 0x200), *range(0x2000, 0x2070), *range(0x3000, 0xD000, 61), 0x1F600]
    missing = drawn("\uffff")
    assert [c for c in map(chr, codes) if covers(style, c) != (drawn(c) != missing)] == []


@pytest.mark.parametrize("style", ["text", "bold"])
def test_the_three_languages_and_their_signs_are_covered(style):
    assert covers(style, "Œuf « déjà\u202f» …’\n×−±°µ€£¥¢←↑→↓ 表と裏、コイン！（硬貨）")


def test_titles_have_lining_figures():
    _, cap_top, _, baseline = font("title", 100).getbbox("H")
    for digit in "0123456789":
        _, top, _, bottom = font("title", 100).getbbox(digit)
        assert top <= cap_top + 1
        assert bottom <= baseline + 2


def written(text):
    paper = Image.new("L", (200, 40))
    write(paper, (2, 30), text, "text", 24, fill=255)
    return paper.tobytes()


def test_a_combining_accent_is_set_as_the_accented_letter():
    assert written("Cafe\u0301") == written("Café") != written("Cafe")


@pytest.mark.parametrize("character", "Ж₹珈檜한")
def test_a_character_that_is_not_shipped_comes_from_the_system(character):
    assert not covers("text", character)
    lister = shutil.which("fc-list")
    query = f":charset={ord(character):x}"
    holders = subprocess.check_output([lister, query, "file"], text=True) if lister else ""
    if not any(name in holders for name in ("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc")):
        pytest.skip("no usual font of this system has it")
    assert written(f"A{character}B") != written("A\uffffB")
    assert length_of(f"A{character}", "text", 24) > length_of("A", "text", 24)
