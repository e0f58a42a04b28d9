import csv
import json
import os
import shutil
import subprocess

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


def test_each_midi_file_gives_its_notes_as_valid_musicxml(earscore, public_files, tmp_path):
    done = earscore("transcribe", public_files / "midi", "--out-dir", ".", "--format", "json,musicxml", "-q", status=1)
    with (public_files / "midi/expected.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            result = (tmp_path / row["file"]).with_suffix(".json")
            if row["notes_not_drums"] not in ("-", "0"):
                assert len(json.loads(result.read_text())["notes"]) == int(row["notes_not_drums"]), row["file"]
            elif result.with_suffix(".mid").name == row["file"].split("/")[-1]:
                assert result.exists() or row["file"] in done.stderr
    assert_valid(list(tmp_path.rglob("*.musicxml")), public_files)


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
