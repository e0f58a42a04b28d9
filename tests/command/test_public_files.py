import csv
import json
import os
import shutil
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest


def assert_valid(files, public_files):
    schema = public_files / "schema"
    environment = {**os.environ, "XML_CATALOG_FILES": str(schema / "catalog.xml")}
    done = subprocess.run(
        ["xmllint", "--noout", "--nonet", "--schema", schema / "musicxml.xsd", *files],
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


NO_NOTES = "no pitched notes were found"
NOT_MIDI = "not audio, video, MIDI or earscore's JSON"
C_MAJOR = [60, 62, 64, 65, 67, 69, 71, 72]

# The table beside the files takes the tenth channel for the drums, and has no figures for odd files. For those, these
# are the number of notes and the last one's end, or the cause of the refusal.
EXPECTED = {
    "test-2-tracks-type-2.mid": (16, 9.0),
    "test-empty-file.mid": "the file is empty",
    "test-gm2-doggy-78-00-38-4c.mid": NO_NOTES,
    "test-not-a-midi-file.mid": NOT_MIDI,
    "test-xg-doggy-7e-00-00-54.mid": NO_NOTES,
    "MIDIBadHeaderChunk.mid": NOT_MIDI,
    "MIDIBadHeaderFormat.mid": "unknown type, 3",
    "MIDIBadHeaderLength.mid": "has no tracks",
    "MIDIBadHeaderSMTPE.mid": (4, 0.25),
    "MIDIBadHeaderTracksNum.mid": (4, 2.0),
    "MIDIBadTrackHdr.mid": "has no tracks",
    "MIDIBadTrackLength.mid": (4, 2.0),
    "MIDIOkFormat2.mid": (8, 3.958),
}


def expected_of(row):
    if (name := Path(row["file"]).name) in EXPECTED:
        return EXPECTED[name]
    if row["notes_not_drums"] == "0":
        return NO_NOTES
    # The files without a time are all the same scale.
    return int(row["notes_not_drums"]), 4.0 if row["last_note_off_s"] == "-" else float(row["last_note_off_s"])


def test_each_midi_file_gives_its_notes_as_valid_musicxml(earscore, public_files, tmp_path):
    done = earscore("transcribe", public_files / "midi", "--out-dir", ".", "--format", "json,musicxml", "-q", status=1)
    with (public_files / "midi/expected.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) > 100
    for row in rows:
        name, expected = row["file"], expected_of(row)
        result = (tmp_path / name).with_suffix(".json")
        if isinstance(expected, str):
            (line,) = [line for line in done.stderr.splitlines() if f"{name}: " in line]
            assert expected in line and not result.exists()
            continue
        notes = json.loads(result.read_text())["notes"]
        assert (len(notes), max(note["offset"] for note in notes)) == pytest.approx(expected, abs=0.002), name
        if "must hear a C-Major scale" in row["source_says"] and len(notes) == len(C_MAJOR):
            assert [note["pitch"] for note in notes] == C_MAJOR, name
        if "channel 9" in row["source_says"] or "Channel 10" in row["source_says"]:
            assert notes[0]["onset"] > 2, f"{name}: the drums come first, and then the tenth channel has the tune"
    assert_valid(list(tmp_path.rglob("*.musicxml")), public_files)


def test_swing_for_a_transposing_duet_is_valid_musicxml(earscore, public_files, tmp_path):
    notes = [
        {
            "onset": beat,
            "offset": beat + 1,
            "pitch": 71,
            "part": part,
            "hand": "right",
            "position": f"{beat}",
            "value": "1",
        }
        for beat in range(8)
        for part in (0, 1)
    ]
    duet = {
        "swing": True,
        "parts": [{"program": 65}, {"program": 0}],
        "notes": notes,
        "beats": [{"time": beat, "downbeat": beat % 4 == 0} for beat in range(8)],
        "keys": [{"time": 0, "fifths": 5}, {"time": 4, "fifths": 1}],
    }
    (tmp_path / "duet.json").write_text(json.dumps(duet))
    earscore("transcribe", "duet.json")
    assert_valid([tmp_path / "duet.musicxml"], public_files)
    assert len(ET.parse(tmp_path / "duet.musicxml").findall(".//sound/swing")) == 2


@pytest.mark.parametrize(
    "options", ["--chord-symbols --pickup 1/2", "--instrument tenor-sax --key F#", "--time-signature 9/16"]
)
def test_options_keep_the_musicxml_valid(earscore, midi, public_files, options):
    earscore("transcribe", midi, "--format", "musicxml", *options.split())
    assert_valid([midi.with_suffix(".musicxml")], public_files)


@pytest.mark.skipif(not shutil.which("mscore3"), reason="MuseScore is not installed")
def test_musescore_opens_the_score_without_complaint(earscore, midi, tmp_path):
    earscore("transcribe", midi, "--format", "mxl")
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "HOME": str(tmp_path)}
    done = subprocess.run(
        ["mscore3", "take.mxl", "-o", "take.mscx"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "error" not in done.stderr.lower()
    assert (tmp_path / "take.mscx").read_text().count("<Measure>") == 2 * 16
