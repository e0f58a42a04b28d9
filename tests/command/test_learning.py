import csv
import importlib.util
import os
import shutil
import sys
import wave

import numpy as np
import pytest


@pytest.fixture
def lessons(ffmpeg, audio, midi, score, tmp_path):
    """One recording with a score and some noise in it, and one with exact MIDI."""
    folder = tmp_path / "lessons"
    (folder / "week 2").mkdir(parents=True)
    graph = "[0]volume=0:enable='between(t,10,16)'[a];sine=700:d=6,adelay=10000[b];[a][b]amix"
    ffmpeg("-i", audio, "-filter_complex", graph, "-ar", "16000", folder / "minuet_take1.wav")
    shutil.copy(score, folder / "minuet.musicxml")
    shutil.copy(audio, folder / "week 2/exact.opus")
    shutil.copy(midi, folder / "week 2/exact.mid")
    return folder


def rows_of(path, delimiter=","):
    with path.open() as file:
        return list(csv.DictReader(file, delimiter=delimiter))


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


def test_labels_that_are_older_than_their_score_are_not_taken_for_done(earscore, lessons, tmp_path):
    earscore("dataset", lessons, "-o", "set")
    (lessons / "minuet.musicxml").touch()
    assert "minuet.musicxml: has changed since" in earscore("dataset", lessons, "-o", "set", status=1).stderr
    assert "exact\texact" in (tmp_path / "set/report.tsv").read_text()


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
    assert "onset_f1" in earscore(*arguments, env=environment).stdout
    assert len(transcribed(audio, "--model", "model")["notes"]) == pytest.approx(
        len(transcribed(audio)["notes"]), abs=8
    )
    weights = (tmp_path / "model/hearing.onnx").read_bytes()
    assert "round 1" not in earscore(*arguments, "--rounds", "2", env=environment).stderr
    assert (tmp_path / "model/work/round-1/hearing.onnx").read_bytes() == weights
    assert (tmp_path / "model/hearing.onnx").read_bytes() != weights
