"""The options that choose the page, and scores as input."""

import json
import os
import re
import struct
import subprocess
import xml.etree.ElementTree as ET

import mido
import pytest

STEPS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
HYMN = [(72, 64, 55, 48), (71, 62, 55, 43), (69, 65, 60, 41), (67, 64, 60, 48), (69, 65, 60, 53), (71, 67, 62, 55)]
HYMN += [(72, 64, 57, 45), (74, 65, 57, 50), (76, 67, 60, 48), (74, 69, 57, 53), (74, 67, 59, 55), (72, 64, 55, 48)]
HYMN += [(69, 65, 60, 53), (67, 64, 60, 52), (65, 62, 59, 43), (64, 60, 55, 48)]


def pitch_of(note):
    alter = int(note.findtext("pitch/alter") or 0)
    return 12 * (int(note.findtext("pitch/octave")) + 1) + STEPS[note.findtext("pitch/step")] + alter


def notes_of(score, staff=None):
    return [note for note in score.iterfind(".//note[pitch]") if staff in (None, int(note.findtext("staff")))]


def write_midi(path, *tracks):
    """Each track is a name, a program, and a pitch (or None, or with a syllable) for each quarter."""
    chunks = [b"\0\xff\x58\4\4\2\x18\x08\0\xff\x51\3\x0b\x71\xb0"]
    for channel, (name, program, quarters) in enumerate(tracks):
        events = b"\0\xff\3" + bytes([len(name)]) + name.encode() + bytes([0, 0xC0 + channel, program])
        for quarter in quarters:
            pitch, syllable = quarter if isinstance(quarter, tuple) else (quarter, "")
            events += b"\0\xff\5" + bytes([len(syllable.encode())]) + syllable.encode()
            events += bytes([0, 0x90 + channel, pitch or 0, 70 if pitch else 0, 96, 0x80 + channel, pitch or 0, 0])
        chunks.append(events)
    body = b"".join(b"MTrk" + struct.pack(">I", len(chunk) + 4) + chunk + b"\0\xff\x2f\0" for chunk in chunks)
    path.write_bytes(b"MThd" + struct.pack(">IHHH", 6, 1, len(chunks), 96) + body)
    return path


@pytest.fixture
def written(earscore, tmp_path):
    def write(source, *options):
        earscore("transcribe", source, "-fo", "page.musicxml", *options)
        return ET.parse(tmp_path / "page.musicxml")

    return write


@pytest.fixture
def trio(tmp_path):
    tune = [(72, "Ly"), (74, "rics "), (76, "<&> "), 77, 79, 77, 76, 74]
    silence = [None] * 12
    tracks = [
        ("Voice", 53, tune + tune[::-1] + [72] * 4),
        ("../Violin", 40, [64, 65, 67, 69, *silence, 67, 65, 65, 64]),
    ]
    return write_midi(tmp_path / "trio.mid", *tracks, ("Cello", 42, [48, 55] * 10))


@pytest.mark.parametrize(
    ("options", "semitones", "fifths"),
    [("--transpose -2", -2, -1), ("--transpose-to Bb", 3, -2), ("--transpose -m2", -1, 6), ("--transpose 12", 12, 1)],
)
def test_a_transposition_moves_notes_key_and_chords(written, midi, options, semitones, fifths):
    before, moved = written(midi, "--chord-symbols"), written(midi, "--chord-symbols", *options.split())
    assert [pitch_of(note) - semitones for note in notes_of(moved)] == [pitch_of(note) for note in notes_of(before)]
    assert int(moved.findtext(".//fifths")) == fifths
    root = moved.find(".//root")
    assert (STEPS[root.findtext("root-step")] + int(root.findtext("root-alter") or 0)) % 12 == (7 + semitones) % 12
    assert len(moved.findall(".//accidental")) == len(before.findall(".//accidental"))


def test_a_reference_pitch_names_a_low_recording_rightly(ffmpeg, transcribed, audio, tmp_path):
    ffmpeg("-i", audio, "-af", "aresample=48000,asetrate=45273", "low.wav")
    assert abs(transcribed("low.wav")["keys"][0]["fifths"]) == 6
    for source in ((tmp_path / "result.json").rename(tmp_path / "low.json"), "low.wav"):
        take = transcribed(source, "--reference-pitch", "415")
        assert (take["keys"][0]["fifths"], take["reference_pitch"]) == (1, 415)
        assert abs(take["tuning_cents"]) < 10


def test_paper_composer_and_lines_reach_the_pdf(earscore, written, midi, tmp_path):
    score = written(midi, "--paper", "Letter", "--composer", "C. <Petzold>", "--bars-a-line", "4", "-o", "page.svg")
    assert len(score.findall(".//print[@new-system]")) == 3
    svg = (tmp_path / "page.svg").read_text()
    assert 'width="215.9mm" height="279.4mm"' in svg
    assert "C. &lt;Petzold&gt;" in svg
    assert svg.count('class="system"') == 4


def test_marks_are_switched_off(written, midi):
    assert written(midi).find(".//dynamics") is not None
    score = written(midi, "--without", "Dynamics, slur,tempo")
    assert [score.find(f".//{name}") for name in ("dynamics", "slur", "metronome")] == [None] * 3


def test_a_lead_sheet_is_the_tune_under_chords(written, transcribed, midi):
    take = transcribed(midi, "--arrangement", "lead sheet")
    assert sum(note["melody"] == (note["hand"] == "right") for note in take["notes"]) > 0.95 * len(take["notes"])
    score = written("result.json")
    assert (score.findtext(".//staves"), score.find(".//chord"), score.findtext(".//root-step")) == ("1", None, "G")
    assert [pitch_of(note) for note in notes_of(score)[:6]] == [74, 67, 69, 71, 72, 74]


def test_a_singer_alone_gets_no_chords_unless_asked(written, tmp_path):
    alone = write_midi(tmp_path / "alone.mid", ("Voice", 53, [60, 64, 67, 64, 65, 69, 67, 62, 60, 60, 64, 60]))
    assert written(alone, "--arrangement", "lead-sheet").find(".//harmony") is None
    assert written(alone, "--arrangement", "lead-sheet", "--chord-symbols").find(".//harmony") is not None


def test_an_easy_left_hand_holds_small_chords_below_the_tune(written, midi):
    score = written(midi, "--arrangement", "easy", "--without", "repeats")
    for measure in score.iter("measure"):
        left, right = ([pitch_of(note) for note in notes_of(measure, staff)] for staff in (2, 1))
        assert len(left) == 3
        assert max(left) - min(left) <= 9
        assert max(left) < min(right)


def test_a_scale_gets_its_usual_fingering(written, tmp_path):
    scale = write_midi(tmp_path / "scale.mid", ("Piano", 0, [72, 74, 76, 77, 79, 81, 83, 84]))
    score = written(scale, "--fingering", "--split", "C4")
    assert [note.findtext(".//fingering") for note in notes_of(score)] == ["1", None, None, "1", None, None, None, None]


def test_tablature_has_each_note_under_its_tuning_and_capo(written, tmp_path):
    pitches = [40, 45, 47, 52, 54, 56, 57, 59, 61, 64, 66, 64]
    riff = write_midi(tmp_path / "riff.mid", ("Guitar", 24, pitches))
    score = written(riff, "--tablature", "--tuning", "drop-d", "--capo", "2", "-o", "page.pdf")
    places = [(int(note.findtext(".//string")), int(note.findtext(".//fret"))) for note in notes_of(score, 2)]
    assert [(64, 59, 55, 50, 45, 38)[string - 1] + 2 + fret for string, fret in places] == pitches
    assert max(fret for _, fret in places) <= 5


def test_each_player_gets_a_part_with_the_tempo_and_long_rests(earscore, written, trio, tmp_path):
    score = written(trio, "--parts", "-o", "page.json")
    assert [name.text for name in score.iter("part-abbreviation")][::2] == ["Vo.", "Vc."]
    assert score.findtext(".//group-symbol") == "bracket"
    assert {path.stem for path in tmp_path.glob("page-*")} == {"page-voice", "page-violin", "page-cello"}
    violin = ET.parse(tmp_path / "page-violin.musicxml")
    assert (violin.findtext(".//multiple-rest"), violin.findtext(".//per-minute")) == ("3", "80")
    (tmp_path / "page.musicxml").unlink()
    assert "exists" in earscore("transcribe", trio, "--parts", "-o", "page.musicxml", status=1).stderr


def test_lyrics_stay_under_their_notes_and_name_the_tune(written, trio):
    for options in ([], ["--arrangement", "lead-sheet"]):
        sung = [
            (n.findtext(".//syllabic"), n.findtext(".//text"), pitch_of(n)) for n in notes_of(written(trio, *options))
        ]
        assert sung[:3] == [("begin", "Ly", 72), ("end", "rics", 74), ("single", "<&>", 76)]


def test_a_hymn_has_four_voices_and_its_repeat(written, tmp_path):
    hymn = write_midi(tmp_path / "hymn.mid", *(("Piano", 0, line * 2) for line in zip(*HYMN, strict=True)))
    score = written(hymn, "--split", "C#4", "--time-signature", "4/4", "--tempo", "80", "--pickup", "0")
    assert (len(score.findall(".//measure")), len(score.findall(".//repeat"))) == (4, 1)
    stems = {(note.findtext("voice"), note.findtext("stem")) for note in notes_of(score.find(".//measure"))}
    assert stems == {("1", "up"), ("2", "down"), ("5", "up"), ("6", "down")}
    assert len(written(hymn, "--without", "repeats").findall(".//measure")) == 8


def test_two_voices_in_unison_are_one_note_even_if_they_are_not_quite_together(written, tmp_path):
    notes = [{"onset": 1 + beat * 0.7, "offset": 1.6 + beat * 0.7, "pitch": 55 + beat % 3 * 2} for beat in range(12)]
    notes.append({**notes[5], "onset": notes[5]["onset"] + 0.04})
    (tmp_path / "unison.json").write_text(json.dumps({"notes": notes}))
    assert len(notes_of(written("unison.json", "--without", "repeats"))) == 12


def test_a_score_is_printed_again_as_it_was(written, midi, trio, tmp_path):
    def content(score):
        signs = ["note", "harmony", "dynamics", "slur", "key", "time", "per-minute", "creator", "work-title"]
        return [re.sub(r"\s", "", ET.tostring(sign, encoding="unicode")) for name in signs for sign in score.iter(name)]

    for source in (midi, trio):
        first = written(source, "--chord-symbols", "--composer", "Anon.")
        (tmp_path / "page.musicxml").rename(tmp_path / "first.musicxml")
        assert content(written("first.musicxml")) == content(first)


def test_every_kind_of_page_is_valid(written, midi, trio, public_files, tmp_path):
    schema = public_files / "schema"
    environment = {**os.environ, "XML_CATALOG_FILES": str(schema / "catalog.xml")}
    for options in (
        [midi, "--fingering", "--staff-size", "7", "--composer", "Anon.", "--bars", "5-8", "--swing", "on"],
        [midi, "--instrument", "guitar", "--tablature", "--capo", "1"],
        [trio, "--part", "2"],
        [trio, "--bars-a-line", "2"],
    ):
        written(*options)
        command = ["xmllint", "--noout", "--nonet", "--schema", schema / "musicxml.xsd", tmp_path / "page.musicxml"]
        assert subprocess.run(command, env=environment, capture_output=True, text=True).stderr.endswith("validates\n")


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("--transpose P3", 2, "is not an interval"),
        ("--without rests", 2, "is not one of pedal, dynamics"),
        ("--tuning E2,X", 2, "is not a tuning"),
        ("--paper B5", 2, "A4 or letter"),
        ("--tablature", 1, "needs a guitar or a bass"),
        ("--part viola", 1, "the score has Piano"),
    ],
)
def test_a_wrong_option_names_the_cause(earscore, midi, options, status, cause):
    assert cause in earscore("transcribe", midi, "-o", "a.musicxml", *options.split(), status=status).stderr


def test_a_low_singers_lead_sheet_keeps_the_bass_clef(earscore, tmp_path):
    song = mido.MidiFile()
    track = song.add_track()
    for pitch in (43, 45, 47, 48, 50, 48, 47, 45) * 2:
        track += [mido.Message("note_on", note=pitch, velocity=70), mido.Message("note_off", note=pitch, time=480)]
    song.save(tmp_path / "low.mid")
    earscore("transcribe", "low.mid", "--instrument", "voice", "--arrangement", "lead-sheet", "-o", "low.musicxml")
    assert "<sign>F</sign>" in (tmp_path / "low.musicxml").read_text()
