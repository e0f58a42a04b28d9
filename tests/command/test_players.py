"""Who plays what, from sound that is made of partials: see docs/players.md."""

import csv
import json
import xml.etree.ElementTree as ET
from dataclasses import replace

import pytest
from conftest import ROOT
from quality.player import play
from quality.synthesiser import save_sound
from quality.written import PROGRAMS, read_piece

OPENING = 9  # seconds


def opening_of(name, path, *instruments):
    """Saves the sound of those instruments in one of the pinned pieces, and returns their notes."""
    performance = play(read_piece(ROOT / f"tests/quality/pieces/{name}.txt"))
    programs = [PROGRAMS[instrument] for instrument in instruments]
    notes = [note for note in performance.notes if note.onset < OPENING and note.written.program in programs]
    save_sound(replace(performance, notes=notes), path)
    return notes


def assert_is_the_line_of(instrument, played, transcription, part):
    """Repeated notes that are slurred run together, so not all are found; but none may be another player's."""
    heard = [note for note in transcription["notes"] if note.get("part", 0) == part]
    own = [note for note in played if note.written.program == PROGRAMS[instrument]]
    assert len(heard) >= len(own) / 2
    for one in heard:
        assert any(one["pitch"] == note.pitch and abs(one["onset"] - note.onset) < 0.12 for note in own)


def test_a_piano_keeps_the_notes_that_it_has_when_it_is_named(transcribed, audio):
    found, named = transcribed(audio), transcribed(audio, "--instrument", "piano")
    assert found["lineup"] == "piano"
    assert (found["parts"], found["notes"]) == (named["parts"], named["notes"])


def test_named_players_get_a_line_each_in_the_order_given(earscore, tmp_path):
    played = opening_of("ensemble", tmp_path / "trio.wav", "flute", "viola", "cello")
    done = earscore("transcribe", "trio.wav", "--instruments", "cello,flute,viola", "-o", "a.json", "-o", "a.musicxml")
    assert "trio.wav: Cello, Flute and Viola: " in done.stderr
    assert [name.text for name in ET.parse(tmp_path / "a.musicxml").iter("part-name")] == ["Cello", "Flute", "Viola"]
    transcription = json.loads((tmp_path / "a.json").read_text())
    for part, instrument in enumerate(("cello", "flute", "viola")):
        assert_is_the_line_of(instrument, played, transcription, part)
    assert "Cello, Flute and Viola: " in earscore("transcribe", "a.json", "-o", "again.json").stderr


def test_stems_make_one_score(earscore, tmp_path):
    played = {name: opening_of("ensemble", tmp_path / f"{name}.wav", name) for name in ("flute", "cello")}
    earscore("transcribe", "--stems", "flute.wav", "cello.wav", "--instruments", "flute,cello", "-o", "duo.json")
    transcription = json.loads((tmp_path / "duo.json").read_text())
    assert transcription["title"] == "duo"
    for part, (instrument, notes) in enumerate(played.items()):
        assert_is_the_line_of(instrument, notes, transcription, part)


def listened(earscore, path, instruments):
    """The rows of the notes' ends, having checked that each note begins once and ends once."""
    with path.open("rb") as sound:
        lines = earscore("listen", "--instruments", instruments, stdin=sound).stdout.splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t"))
    begun, ended = (
        sorted((row["onset"], row["pitch"], row["instrument"]) for row in rows if row["event"] == event)
        for event in ("on", "off")
    )
    assert begun == ended == sorted(set(begun))
    assert all(float(row["offset"]) > float(row["onset"]) for row in rows if row["event"] == "off")
    return [{"onset": float(onset), "pitch": int(pitch), "part": part} for onset, pitch, part in ended]


def test_listen_says_who_plays(earscore, audio, tmp_path):
    played = opening_of("ensemble", tmp_path / "duo.wav", "flute", "cello")
    notes = listened(earscore, tmp_path / "duo.wav", "flute,cello")
    for instrument in ("flute", "cello"):
        assert_is_the_line_of(instrument, played, {"notes": notes}, instrument.title())
    assert {note["part"] for note in listened(earscore, audio, "auto")} == {"Piano"}
    assert "--instruments: " in earscore("listen", "--instruments", "kazoo", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (["take.mid", "--instruments", "violin,cello"], 1, "who plays in a recording"),
        (["take.mid", "--instruments", "violin,,cello"], 2, "instruments"),
        (["take.mid", "--instruments", "violin", "--instrument", "flute"], 2, "cannot be given with"),
        (["--stems", "take.mid", "take.mid"], 2, "--stems"),
        (["--stems", "take.mid", "-o", "a.json"], 1, "a stem must be a recording"),
        (["--stems", "take.mid", "--instruments", "violin,cello", "-o", "a.json"], 1, "one instrument for each stem"),
    ],
)
def test_what_cannot_be_done_is_explained(earscore, midi, arguments, status, complaint):
    assert complaint in earscore("transcribe", *arguments, status=status).stderr
