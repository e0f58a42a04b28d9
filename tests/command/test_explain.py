import json
import re
import shutil
import xml.etree.ElementTree as ET

import pytest


@pytest.fixture
def explained(earscore, tmp_path):
    def run(*arguments):
        earscore("explain", *arguments, "-f", "-o", "why.json", "-o", "why.tsv", "-o", "why.svg")
        ET.parse(tmp_path / "why.svg")
        return json.loads((tmp_path / "why.json").read_text())

    return run


def test_robustness_is_seeded_and_does_not_depend_on_threads(explained, midi):
    result = explained("robustness", midi, "--draws", "2")
    changed = {row["perturbation"]: row for row in result["changed"]}
    assert (len(changed), changed["velocity-64"]["hand"], result["ignores_velocity"]) == (48, 0, True)
    assert changed["pitch-24"]["hand"] > 0.15
    assert explained("robustness", midi, "--draws", "2", "--jobs", "1") == result
    assert explained("robustness", midi, "--draws", "2", "--seed", "1")["changed"] != result["changed"]


def test_tapped_beats_are_explained_as_given(earscore, midi, tmp_path):
    (tmp_path / "taps.txt").write_text("".join(f"{second}\n" for second in range(1, 27)))
    assert "at 60 beats a minute" in earscore("explain", midi, "--bar", "2", "--beats", "taps.txt").stdout


def test_robustness_takes_a_folder_with_recordings(explained, midi, audio, tmp_path):
    (tmp_path / "folder").mkdir()
    shutil.copy(audio, tmp_path / "folder")
    shutil.copy(midi, tmp_path / "folder/<b>&.mid")
    assert explained("robustness", "folder", "--only", "length-0.2", "--draws", "1")["pieces"] == 2


def test_a_notes_length_bears_most_on_its_own_value(explained, midi):
    notes = explained("influence", midi, "--note", "31", "--joint")["notes"]
    assert max(notes, key=lambda note: note["length_on_value"])["note"] == 31
    assert len(explained("influence", midi, "--draws", "5")["sample"]) == 12


def test_f_sharp_speaks_for_g_major_and_against_c(explained, midi):
    def support(*options):
        return sum(note["key"] for note in explained("omission", midi, *options)["notes"] if note["name"][:2] == "F#")

    assert support() > 0 > support("--key", "C")


def test_each_hint_that_a_bar_offers_does_what_it_says(earscore, transcribed, midi):
    told = earscore("explain", midi, "--bar", "7").stdout
    assert "Key: G major" in told
    assert "Metre: 3/4" in told
    assert transcribed(midi, *re.search(r"--key \S+", told)[0].split())["keys"][0]["fifths"] in (0, 2)
    metre = re.search(r"--time-signature (\d+)/\d+ --tempo \d+", told)
    assert transcribed(midi, *metre[0].split())["time_signatures"][0]["numerator"] == int(metre[1])
    name, hand = re.search(r"closest call is (\S+) on .*? for the (\w+) hand", told).groups()
    notes = transcribed(midi, *re.search(r"--split \S+", told)[0].split())["notes"]
    assert hand not in {note["hand"] for note in notes if note["name"] == name}


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("take.mid --bar 99", 1, "run from 1 to 16"),
        ("influence take.mid --note 999", 1, "no note 999"),
        ("take.mid", 2, "robustness, influence or omission"),
        ("omission take.mid -o a.mid", 2, "the format must be"),
    ],
)
def test_a_wrong_request_names_the_cause(earscore, midi, arguments, status, cause):
    assert cause in earscore("explain", *arguments.split(), status=status).stderr
