"""Whatever a score holds lies on its pages."""

import json
import os
import re
import subprocess

import pytest

LONG = "Sonata for Pianoforte in F major, Opus 123 Number 4, First Movement: Allegro ma non troppo e molto cantabile"


def words_in(pdf):
    """Each with its left, top, right and bottom, in points."""
    text = subprocess.check_output(["pdftotext", "-bbox", "-l", "1", pdf, "-"], text=True)
    found = re.findall(r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.+?)<', text)
    return [(word, *map(float, box)) for *box, word in found]


def assert_within_the_margins(words):
    assert [word for word in words if not (25 < word[1] < word[3] < 572 and 8 < word[2] < word[4] < 825)] == []


def music_on(pdf):
    """The first page's pixels, from the tempo mark down."""
    return subprocess.check_output(["pdftoppm", "-gray", "-r", "72", "-l", "1", "-y", "48", "-H", "790", pdf])


@pytest.mark.parametrize("players", [27, 90])
def test_any_number_of_staves_fits_the_page(earscore, tmp_path, players):
    parts = [{"program": 73, "name": f"Flute{part}"} for part in range(players)]
    notes = [
        {"onset": beat / 2, "offset": beat / 2 + 0.45, "pitch": 72 + beat % 3 * 2, "part": part}
        for beat in range(4)
        for part in range(players)
    ]
    (tmp_path / "band.json").write_text(json.dumps({"parts": parts, "notes": notes}))
    earscore("transcribe", "band.json", "-o", "a.pdf")
    words = words_in(tmp_path / "a.pdf")
    assert {word[0] for word in words} >= {"band", *(part["name"] for part in parts)}
    assert_within_the_margins(words)


@pytest.mark.parametrize("title", [LONG, "W" * 115, (LONG + " ") * 40], ids=["long", "one word", "endless"])
def test_any_title_fits_above_the_same_music(earscore, midi, tmp_path, title):
    earscore("transcribe", midi, "-o", "plain.pdf", "--title", "".join(set(title)))  # as tall, but short
    earscore("transcribe", midi, "-o", "a.pdf", "--title", title)
    words = words_in(tmp_path / "a.pdf")
    assert "".join(word[0] for word in words if word[2] < 40).startswith(title[:500].replace(" ", ""))
    assert_within_the_margins(words)
    assert music_on(tmp_path / "a.pdf") == music_on(tmp_path / "plain.pdf")


def test_letters_that_no_font_has_become_small_squares(earscore, midi, tmp_path):
    latin = subprocess.check_output(["fc-match", "--format=%{file}", "Liberation Serif"], text=True)
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts/latin.ttf").symlink_to(latin)
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{tmp_path}/fonts</dir></fontconfig>")
    bare = {**os.environ, "FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    earscore("transcribe", midi, "-o", "a.pdf", "-o", "a.svg", "--title", "봄노래 & Šuk", env=bare)
    assert [word[0] for word in words_in(tmp_path / "a.pdf") if word[2] < 45][-3:] == ["□□□", "&amp;", "Šuk"]
    assert "봄노래 &amp; Šuk" in (tmp_path / "a.svg").read_text()
