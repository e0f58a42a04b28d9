import csv
import json
import subprocess
import wave

import mido
import numpy as np
import pytest


@pytest.fixture
def aligned(earscore, tmp_path):
    def run(recording, score, *options):
        earscore("align", recording, score, "-f", "-o", "aligned.json", *options)
        return json.loads((tmp_path / "aligned.json").read_text())

    return run


@pytest.fixture
def truth(transcribed, midi):
    return transcribed(midi)["notes"]


def share_on_time(notes, truth, time_of=lambda time: time, reach=0.03):
    def is_found(true):
        onsets = [note["onset"] for note in notes if note["pitch"] == true["pitch"] and note["onset"] is not None]
        return any(abs(onset - time_of(true["onset"])) < reach for onset in onsets)

    return np.mean([is_found(true) for true in truth])


@pytest.mark.parametrize(("cost", "reach"), [("network", 0.02), ("synthesis", 0.05)])
def test_each_note_gets_its_own_onset(aligned, audio, score, truth, cost, reach):
    result = aligned(audio, score, "--cost", cost)
    assert share_on_time(result["notes"], truth, reach=reach) > 0.95
    assert [bar["bar"] for bar in result["bars"]] == [str(number) for number in range(1, 17)]
    assert np.median([point["beats_a_minute"] for point in result["tempo"]]) == pytest.approx(116, abs=4)


def test_every_output(earscore, audio, score, tmp_path):
    formats = ["tsv", "mid", "txt", "svg", "pdf", "wav"]
    earscore("align", audio, score, *(word for format in formats for word in ("-o", f"a.{format}")))
    with (tmp_path / "a.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert [float(row["score_onset"]) for row in rows[3:7]] == [0, 1, 1.5, 2]
    now, strikes = 0, []
    for message in mido.MidiFile(tmp_path / "a.mid"):
        now += message.time
        strikes += [now] * (message.type == "note_on")
    assert strikes == pytest.approx(sorted(float(row["onset"]) for row in rows), abs=0.001)
    assert [line.split("\t")[2] for line in (tmp_path / "a.txt").read_text().splitlines()[2:5]] == ["1.3", "2.1", "2.2"]
    assert b"Beats a minute" in subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"])
    with wave.open(str(tmp_path / "a.wav")) as track:
        sides = np.abs(np.frombuffer(track.readframes(400_000), np.int16).reshape(-1, 400, 2)).mean(1)
    assert np.corrcoef(sides.T)[0, 1] > 0.5


@pytest.mark.parametrize("cost", ["network", "synthesis"])
def test_a_transposed_mistuned_excerpt_between_applause(aligned, ffmpeg, audio, score, truth, cost):
    speed = 2 ** (2.25 / 12)
    music = f"[0]atrim=0:13.4,aresample=48000,asetrate={48000 * speed:.0f},aresample=16000[m]"
    noise = "anoisesrc=d=4:r=16000:a=0.3:seed=1"
    ffmpeg("-i", audio, "-filter_complex", f"{music};{noise}[a];{noise}[b];[a][m][b]concat=3:v=0:a=1", "part.wav")
    result = aligned("part.wav", score, "--cost", cost)
    played = [note for note in truth if note["onset"] < 13]
    assert result["transposition"] == 2
    assert share_on_time(result["notes"], played, lambda time: 4 + time / speed, 0.06) > 0.9
    assert all(note["onset"] is None for note in result["notes"] if note["score_onset"] > 26)


def test_a_written_repeat_that_is_skipped_stays_blank(aligned, audio, score, truth):
    sign = '<barline location="right"><repeat direction="backward"/></barline></measure><measure number="9">'
    head, tail = score.read_text().split('<measure number="9">')
    score.write_text(head.rstrip().removesuffix("</measure>") + sign + tail)
    notes = aligned(audio, score)["notes"]
    assert max(note["score_onset"] for note in notes) > 68
    assert sum(note["onset"] is not None for note in notes) == pytest.approx(len(truth), abs=2)
    assert share_on_time(notes, truth) > 0.97


def test_a_repeat_that_is_not_written_is_listed(aligned, ffmpeg, audio, score, truth):
    ffmpeg("-i", audio, "-filter_complex", "[0]atrim=0:26[a];[a][0]concat=v=0:a=1", "twice.wav")
    result = aligned("twice.wav", score)
    assert share_on_time(result["notes"], truth) > 0.97
    assert share_on_time(result["repeated"], truth, lambda time: time + 26) > 0.97


def test_wrong_notes_are_missed_and_added(aligned, score, truth, tmp_path):
    played = [{key: note[key] for key in ("onset", "offset", "pitch")} for note in truth]
    right = played[40]["pitch"]
    played[40]["pitch"] += 1
    (tmp_path / "slip.json").write_text(json.dumps({"notes": played}))
    result = aligned("slip.json", score)
    assert ([note["pitch"] for note in result["missed"]], [note["pitch"] for note in result["added"]]) == (
        [right],
        [right + 1],
    )


@pytest.mark.parametrize("cost", ["network", "synthesis"])
def test_another_piece_is_refused(earscore, audio, tmp_path, cost):
    track = mido.MidiTrack()
    for pitch in np.random.default_rng(0).choice([55, 57, 59, 60, 62, 64, 66, 67, 69, 71, 72, 74], 100).tolist():
        track += [mido.Message("note_on", note=pitch), mido.Message("note_off", note=pitch, time=240)]
    mido.MidiFile(tracks=[track]).save(tmp_path / "other.mid")
    assert "other.mid: is not the piece" in earscore("align", audio, "other.mid", "--cost", cost, status=1).stderr
    assert not list(tmp_path.glob("*.tsv"))


def test_the_files_in_the_wrong_order_say_so(earscore, audio, score):
    assert "give the recording first" in earscore("align", score, audio, "-o", "a.tsv", status=1).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_score_reads_alike_however_it_was_saved(aligned, midi, score, encoding):
    clean = aligned(midi, score)
    score.write_text(score.read_text().replace("UTF-8", encoding.removesuffix("-sig")), encoding, newline="\r\n")
    assert aligned(midi, score) == clean


def test_a_score_opens_no_other_file(aligned, midi, score, tmp_path):
    (tmp_path / "secret").write_text("classified")
    entity = f'<!DOCTYPE a [<!ENTITY x SYSTEM "file://{tmp_path}/secret">]><score-partwise'
    score.write_text(entity + score.read_text().split("<score-partwise")[1].replace('number="2"', 'number="&x;"'))
    assert aligned(midi, score)["bars"][1]["bar"] == "&x;"


def test_each_public_score_is_read_or_refused_with_the_cause(earscore, midi, public_files):
    causes = {}
    for path in sorted((public_files / "musicxml").glob("*.*l")):
        said = earscore("align", midi, path, "-fo", "a.tsv", status=None).stderr
        if "notes played" not in said and "is not the piece" not in said:
            causes[path.name[:4]] = said.split(": ")[2].strip()
    assert causes.pop("32ad").startswith("the XML is not well formed")
    assert set(causes.values()) == {"the score has no pitched notes"}
    assert {name[:2] for name in causes} <= {"02", "41", "45", "46", "51", "52", "73"}


def test_written_out_repeats_are_gone_through_in_order(aligned, midi, tmp_path):
    def eleven_times(name, slowings):
        track = mido.MidiTrack()
        for slowing in slowings:
            now, notes = 0, []
            for message in mido.MidiFile(midi):
                now += message.time
                notes += [(now, message)] if message.type in ("note_on", "note_off") else []
            gaps = np.diff([round(1000 * slowing * (time - notes[0][0])) for time, _ in notes], prepend=-50)
            track += [message.copy(time=int(gap)) for gap, (_, message) in zip(gaps, notes, strict=True)]
        mido.MidiFile(ticks_per_beat=500, tracks=[track]).save(tmp_path / name)
        return name

    slowings = [0.897, 1.147, 1.117, 0.939, 1.023, 1.007, 1.078, 1.126, 0.883, 0.86, 1.143]
    result = aligned(eleven_times("uneven.mid", slowings), eleven_times("even.mid", [1] * 11))
    assert (len(result["passages"]), result["repeated"]) == (1, [])
    assert None not in [note["onset"] for note in result["notes"]]
