import csv
import importlib.util
import os
import shutil
import sys
import wave

import mido
import numpy as np
import pytest
from conftest import ROOT


@pytest.fixture
def edition(score):
    """The score, as a notation program has saved it."""
    score.write_text(score.read_text().replace("<software>earscore", "<software>MuseScore"))
    return score


@pytest.fixture
def pair(audio, midi, tmp_path):
    """A folder with one recording and its exact MIDI."""
    (tmp_path / "in").mkdir()
    shutil.copy(audio, tmp_path / "in/etude.opus")
    shutil.copy(midi, tmp_path / "in/etude.mid")
    return tmp_path / "in"


@pytest.fixture
def lessons(ffmpeg, audio, midi, edition, tmp_path):
    """One recording with a score and some noise in it, and one with exact MIDI."""
    folder = tmp_path / "lessons"
    (folder / "week 2").mkdir(parents=True)
    graph = "[0]volume=0:enable='between(t,10,16)'[a];sine=700:d=6,adelay=10000[b];[a][b]amix"
    ffmpeg("-i", audio, "-filter_complex", graph, "-ar", "16000", folder / "minuet_take1.wav")
    shutil.copy(edition, folder / "minuet.musicxml")
    shutil.copy(audio, folder / "week 2/exact.opus")
    shutil.copy(midi, folder / "week 2/exact.mid")
    return folder


def rows_of(path, delimiter=","):
    with path.open() as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def names_in(folder):
    return sorted(
        path.name for path in folder.glob("*/*.*") if path.parent.name in ("data", "labels") and path.is_file()
    )


def notes_of(midi):
    now, notes = 0, []
    for message in mido.MidiFile(midi):
        now += message.time
        if message.type == "note_on" and message.velocity:
            notes.append((now, message.note))
    return sorted(notes)


def write_notes(path, notes):
    """A tick is a millisecond."""
    events = sorted(
        (round(1000 * onset) + late, 64 if late == 0 else 0, pitch) for onset, pitch in notes for late in (0, 150)
    )
    track, now = mido.MidiTrack([mido.MetaMessage("set_tempo")]), 0
    for tick, velocity, pitch in events:
        track.append(mido.Message("note_on", note=pitch, velocity=velocity, time=tick - now))
        now = tick
    mido.MidiFile(tracks=[track], ticks_per_beat=500).save(path)


def test_a_folder_becomes_musicnet_without_its_doubtful_passages(earscore, lessons, transcribed, midi, tmp_path):
    earscore("dataset", lessons, "-o", "set")
    labels = rows_of(tmp_path / "set/labels/minuet_take1.csv")
    assert list(labels[0]) == ["start_time", "end_time", "instrument", "note", "start_beat", "end_beat", "note_value"]
    truth = transcribed(midi)["notes"]
    for label in labels:
        onset = int(label["start_time"]) / 44100
        assert any(abs(onset - note["onset"]) < 0.03 and note["pitch"] == int(label["note"]) for note in truth)
    assert len(labels) > 55
    with wave.open(str(tmp_path / "set/data/minuet_take1.wav")) as sound:
        samples = np.frombuffer(sound.readframes(10**7), np.int16)
    assert not samples[13 * 44100 : 14 * 44100].any()
    report = rows_of(tmp_path / "set/report.tsv", "\t")
    assert [(row["name"], row["labels"]) for row in report] == [("minuet_take1", "aligned"), ("week 2/exact", "exact")]
    assert float(report[0]["seconds_kept"]) < float(report[0]["seconds"]) - 3


def test_a_rerun_keeps_what_is_done_and_a_failure_stops_nothing(earscore, lessons, audio, tmp_path):
    earscore("dataset", lessons, "-o", "set")
    done, report = tmp_path / "set/labels/minuet_take1.csv", (tmp_path / "set/report.tsv").read_text()
    written = done.stat().st_mtime_ns
    (tmp_path / "set/labels/week 2/exact.csv").unlink()
    shutil.copy(audio, lessons / "alone.opus")
    assert "alone.opus: has no MusicXML or MIDI" in earscore("dataset", lessons, "-o", "set", status=1).stderr
    assert done.stat().st_mtime_ns == written
    assert set(report.splitlines()) < set((tmp_path / "set/report.tsv").read_text().splitlines())


# Each edit as a filter, and the times at which it leaves a note that was at t. One that was struck in a gap may be
# heard to begin where the sound returns.
EDITS = {
    "a second cut out": (
        "asplit[a][b];[a]atrim=0:12[c];[b]atrim=13,asetpts=N/SR/TB[d];[c][d]concat=v=0:a=1",
        lambda t: [t if t < 12 else max(12, t - 1)],
    ),
    "0.3% fast": ("aresample=48000,asetrate=48144", lambda t: [t / 1.003]),
    "cut short": ("atrim=0:10", lambda t: [t] if t < 10 else []),
    "a dropout": ("volume=0:enable='between(t,12,13.5)'", lambda t: [t if t < 12 else max(13.5, t)]),
    "played twice": ("apad=whole_dur=30,asplit,concat=v=0:a=1", lambda t: [t, t + 30]),
}


@pytest.mark.parametrize("edit", EDITS)
def test_midi_is_not_exact_for_a_recording_that_differs_in_any_stretch(earscore, ffmpeg, pair, audio, tmp_path, edit):
    graph, times = EDITS[edit]
    (pair / "etude.opus").unlink()
    ffmpeg("-i", audio, "-filter_complex", graph, "-ar", "16000", pair / "etude.wav")
    assert "aligned labels" in earscore("dataset", pair, "-o", "set").stderr
    truth = [(time, pitch) for onset, pitch in notes_of(pair / "etude.mid") for time in times(onset)]
    labels = rows_of(tmp_path / "set/labels/etude.csv")
    for label in labels:
        onset = int(label["start_time"]) / 44100
        assert any(abs(onset - time) < 0.03 and pitch == int(label["note"]) for time, pitch in truth), label
    assert len(labels) > 0.75 * len(truth)
    with wave.open(str(tmp_path / "set/data/etude.wav")) as sound:
        assert max(int(label["end_time"]) for label in labels) <= sound.getnframes()


@pytest.mark.parametrize("extension", ["mid", "musicxml", "mxl"])
def test_earscores_own_output_is_not_the_truth(earscore, pair, tmp_path, extension):
    (pair / "etude.mid").unlink()
    earscore("transcribe", pair / "etude.opus", "--format", extension, "--title", "A study")
    shutil.copytree(pair, tmp_path / "copy", copy_function=shutil.copyfile)  # which has no record of it
    for folder in ("in", "copy"):
        assert "own uncorrected output" in earscore("dataset", folder, "-o", folder + "-set", status=1).stderr


def test_own_output_gives_way_to_another_score_and_counts_once_it_is_corrected(earscore, pair):
    earscore("transcribe", pair / "etude.opus", "--format", "musicxml")
    assert "exact labels" in earscore("dataset", pair, "-o", "set").stderr
    (pair / "etude.musicxml").write_text((pair / "etude.musicxml").read_text().replace("<step>D", "<step>E", 1))
    assert "aligned labels" in earscore("dataset", pair, "-o", "set").stderr


def test_a_renamed_or_removed_recording_leaves_no_labels(earscore, pair, tmp_path):
    earscore("dataset", pair, "-o", "set")
    (pair / "etude.opus").rename(pair / "etude_2.opus")
    earscore("dataset", pair, "-o", "set")
    assert names_in(tmp_path / "set") == ["etude_2.csv", "etude_2.mid", "etude_2.wav"]
    assert not (tmp_path / "set/retired").exists()
    (pair / "etude_2.opus").unlink()
    (pair / "etude_3.wav").write_text("no sound")
    assert "etude_2: is no longer in the folder" in earscore("dataset", pair, "-o", "set", status=1).stderr
    assert (names_in(tmp_path / "set"), len(names_in(tmp_path / "set/retired/1"))) == ([], 3)


def test_a_replaced_recording_leaves_no_labels_whatever_its_age(earscore, ffmpeg, pair, tmp_path):
    earscore("dataset", pair, "-o", "set")
    ffmpeg("-f", "lavfi", "-i", "sine=d=2", pair / "etude.opus")
    os.utime(pair / "etude.opus", (0, 0))
    earscore("dataset", pair, "-o", "set", status=1)
    assert names_in(tmp_path / "set") == []


def test_corrected_labels_are_never_lost(earscore, pair, tmp_path):
    earscore("dataset", pair, "-o", "set")
    labels = tmp_path / "set/labels/etude.csv"
    labels.write_text(corrected := "".join(labels.read_text().splitlines(keepends=True)[:-1]))
    earscore("dataset", pair, "-o", "set", "--confidence", "0.7")
    with (pair / "etude.mid").open("ab") as file:
        file.write(b"\0")
    assert "etude.mid: has changed since" in earscore("dataset", pair, "-o", "set", status=1).stderr
    assert labels.read_text() == corrected
    earscore("dataset", pair, "-o", "set", "--force")
    assert (tmp_path / "set/retired/1/labels/etude.csv").read_text() == corrected != labels.read_text()


def test_a_set_without_records_keeps_the_labels_whose_sound_is_the_same(earscore, ffmpeg, lessons, audio, tmp_path):
    earscore("dataset", lessons, "-o", "set")
    for records in list((tmp_path / "set").rglob(".earscore")):  # version 0.2 wrote all the rest
        shutil.rmtree(records)
    kept = tmp_path / "set/labels/minuet_take1.csv"
    written = kept.stat().st_mtime_ns
    with wave.open(str(tmp_path / "set/data/week 2/exact.wav")) as sound:
        as_long_but_later = f"adelay=500,atrim=0:{sound.getnframes() / 44100}"
    ffmpeg("-i", audio, "-af", as_long_but_later, lessons / "week 2/exact.opus")
    os.utime(lessons / "week 2/exact.opus", (0, 0))
    assert "week 2/exact: aligned labels" in earscore("dataset", lessons, "-o", "set").stderr
    earscore("dataset", lessons, "-o", "set", "--confidence", "0.7")
    assert kept.stat().st_mtime_ns == written
    assert (tmp_path / "set/retired/1/labels/week 2/exact.csv").exists()


def test_exact_labels_without_a_record_are_checked_against_the_sound(earscore, pair, tmp_path):
    earscore("dataset", pair, "-o", "set")
    shutil.rmtree(tmp_path / "set/labels/.earscore")
    assert "retired" not in earscore("dataset", pair, "-o", "set").stderr
    shutil.rmtree(tmp_path / "set/labels/.earscore")
    drifting = [(1.003 * onset, pitch) for onset, pitch in notes_of(pair / "etude.mid")]
    write_notes(tmp_path / "set/labels/etude.mid", drifting)
    assert "etude: its labels do not fit it" in earscore("dataset", pair, "-o", "set").stderr


def test_a_midi_performance_gets_its_places_and_beats_where_it_matches(earscore, midi, edition, tmp_path):
    (tmp_path / "in").mkdir()
    shutil.copy(edition, tmp_path / "in/minuet.musicxml")
    played = notes_of(midi)
    wandering = [(10 + step / 6, 61 + 5 * step % 11) for step in range(36)]
    write_notes(tmp_path / "in/minuet_1.mid", [*played, (3.3, 90)])
    write_notes(tmp_path / "in/minuet_2.mid", [note for note in played if not 10 < note[0] < 16] + wandering)
    earscore("dataset", "in", "-o", "set")
    notes, beats, part_notes, part_beats = (
        rows_of(tmp_path / f"set/labels/minuet_{take}.{table}.tsv", "\t")
        for take in "12"
        for table in ("notes", "beats")
    )
    assert [(row["pitch"], row["score_onset"]) for row in notes if not row["score_duration"]] == [("90", "")]
    assert (len(notes), notes[0]["score_onset"], notes[-1]["score_onset"]) == (len(played) + 1, "0", "47")
    assert [(row["bar"], row["beat"], row["downbeat"]) for row in beats[2:4]] == [("1", "3", "0"), ("2", "1", "1")]
    times = {row["score_onset"]: float(row["time"]) for row in beats}
    assert all(
        abs(times[row["score_onset"]] - float(row["onset"])) < 0.05 for row in notes if row["score_onset"] in times
    )
    assert {row["stretch"] for row in part_beats} == {"1", "2"}
    assert all(abs(times[row["score_onset"]] - float(row["time"])) < 0.05 for row in part_beats)
    assert not [row for row in part_notes if 10.5 < float(row["onset"]) < 15.5]
    assert (tmp_path / "set/data/minuet_1.mid").read_bytes() == (tmp_path / "in/minuet_1.mid").read_bytes()
    assert [row["labels"] for row in rows_of(tmp_path / "set/report.tsv", "\t")] == ["performance"] * 2
    assert "learns nothing from MIDI" in earscore("train", "set", "-o", "model", status=1).stderr


def test_a_midi_score_needs_its_notes_on_its_beats(earscore, tmp_path):
    (tmp_path / "in").mkdir()
    pitches = [60 + step * step % 17 for step in range(48)]
    write_notes(
        tmp_path / "in/tune.mid", [(1 + 0.31 * step + step * step / 999, pitch) for step, pitch in enumerate(pitches)]
    )
    assert "tune.mid: has no MusicXML or MIDI score" in earscore("dataset", "in", "-o", "set", status=1).stderr
    shutil.copy(tmp_path / "in/tune.mid", tmp_path / "in/tune.score.mid")
    assert "do not lie on its beats" in earscore("dataset", "in", "-o", "set", status=1).stderr
    write_notes(tmp_path / "in/tune.score.mid", [(step / 4, pitch) for step, pitch in enumerate(pitches)])
    earscore("dataset", "in", "-o", "set")
    rows = rows_of(tmp_path / "set/labels/tune.notes.tsv", "\t")
    assert [float(row["score_onset"]) for row in rows] == [step / 2 for step in range(48)]


def test_the_seed_decides_the_examples_and_performances_give_none(earscore, ffmpeg, lessons, audio, midi, tmp_path):
    ffmpeg("-i", audio, "-af", "aresample=48000,asetrate=53878", lessons / "minuet_higher.wav")
    shutil.copy(midi, lessons / "minuet_keys.mid")
    assert "minuet_keys: places and beats" in earscore("dataset", lessons, "-o", "set").stderr
    python = tmp_path / "python"
    python.write_text('#!/bin/sh\n[ "$1" = -c ] || { head -c 2000000 | cksum; exit 1; }\n')
    python.chmod(0o700)
    first, again, other = (
        earscore(
            "train", "set", "-o", out, "--seed", seed, status=1, env={**os.environ, "EARSCORE_PYTHON": python}
        ).stderr
        for out, seed in (("a", "7"), ("b", "7"), ("c", "8"))
    )
    assert first == again != other


def test_a_folder_of_other_files_is_not_written_into(earscore, lessons):
    assert "holds other files" in earscore("dataset", lessons, "-o", lessons, status=1).stderr


def test_without_pytorch_the_message_says_how_to_get_it(earscore, lessons, tmp_path):
    said = earscore("train", lessons, "-o", "model", status=1, env={**os.environ, "EARSCORE_PYTHON": "false"}).stderr
    assert 'pip install "torch' in said
    assert not (tmp_path / "model").exists()


@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")
def test_training_gives_a_model_and_resumes(earscore, ffmpeg, lessons, transcribed, audio, score, tmp_path):
    ffmpeg("-i", audio, "-af", "aresample=48000,asetrate=53878", lessons / "minuet_higher.wav")
    arguments, environment = (
        ("train", lessons, "-o", "model", "--minutes", "0.03"),
        {**os.environ, "EARSCORE_PYTHON": sys.executable},
    )
    (tmp_path / "earlier").mkdir()
    for name in ("hearing.pt", "hearing.onnx", "players.onnx"):
        shutil.copy(ROOT / "models" / name, tmp_path / "earlier")
    arguments += ("--model", "earlier")
    assert "onset_f1" in earscore(*arguments, env=environment).stdout
    assert (tmp_path / "model/players.onnx").read_bytes() == (tmp_path / "earlier/players.onnx").read_bytes()
    assert len(transcribed(audio, "--model", "model")["notes"]) == pytest.approx(
        len(transcribed(audio)["notes"]), abs=8
    )
    weights = (tmp_path / "model/hearing.onnx").read_bytes()
    assert "round 1" not in earscore(*arguments, "--rounds", "2", env=environment).stderr
    assert (tmp_path / "model/work/round-1/hearing.onnx").read_bytes() == weights
    assert (tmp_path / "model/hearing.onnx").read_bytes() != weights


@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")
def test_training_learns_the_instruments_that_the_labels_name(earscore, ffmpeg, pair, audio, tmp_path):
    """The sound is a piano's, and the labels call it a guitar."""
    earscore("dataset", pair, "-o", "set")
    labels = rows_of(tmp_path / "set/labels/etude.csv")
    (tmp_path / "set/labels/etude.mid").unlink()
    ffmpeg("-i", audio, "-af", "aresample=48000,asetrate=53878", "-ar", "44100", tmp_path / "set/data/higher.wav")
    for name, semitones in (("etude", 0), ("higher", 2)):
        rows = [
            f"{int(row['start_time']) / 2 ** (semitones / 12):.0f},{int(row['end_time']) / 2 ** (semitones / 12):.0f},"
            f"25,{int(row['note']) + semitones}\n"
            for row in labels
        ]
        (tmp_path / f"set/labels/{name}.csv").write_text("start_time,end_time,instrument,note\n" + "".join(rows))
    earscore("train", "set", "-o", "model", "--minutes", "0.03", env={**os.environ, "EARSCORE_PYTHON": sys.executable})
    figure = rows_of(tmp_path / "model/report.tsv", "\t")[-1]
    assert figure["figure"] == "instrument"
    load = importlib.import_module("torch").load
    old, new = (load(folder / "players.pt")["network"] for folder in (ROOT / "models", tmp_path / "model"))
    assert all("timbre" in name for name in old if not old[name].equal(new[name]))
    piano, _, _, guitar = (new["heads.timbre.bias"] - old["heads.timbre.bias"])[:4]
    assert piano < 0 < guitar
