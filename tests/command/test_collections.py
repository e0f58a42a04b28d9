import os
import shutil

import pytest


@pytest.fixture
def folder(midi, audio, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    for name in ("a.mid", "deep/a.mid", "deep/b.mid"):
        shutil.copy(midi, tmp_path / "in" / name)
    shutil.copy(audio, tmp_path / "in/a.opus")
    return tmp_path / "in"


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_inputs_with_one_stem_get_outputs_of_their_own(earscore, folder, tmp_path):
    earscore("transcribe", folder, "--out-dir", "out", "--format", "json")
    assert sorted(files_in(tmp_path / "out")) == ["a.mid.json", "a.opus.json", "deep/a.json", "deep/b.json"]
    earscore("transcribe", "in/a.mid", "in/deep/a.mid", "--out-dir", "flat", "--format", "json")
    assert sorted(files_in(tmp_path / "flat")) == ["deep-a.mid.json", "in-a.mid.json"]


def test_the_number_of_jobs_changes_nothing(earscore, folder, tmp_path):
    for jobs in ("1", "3"):
        earscore("transcribe", folder, "--out-dir", jobs, "--format", "json,musicxml,mid,svg", "--jobs", jobs)
    assert files_in(tmp_path / "1") == files_in(tmp_path / "3")


def test_a_rerun_does_only_what_is_missing_and_reports_it(earscore, folder, tmp_path):
    (folder / "=bad.mp3").write_text("no sound")
    arguments = ("transcribe", "in", "--out-dir", "out", "--format", "json,tsv", "--report", "report.tsv")
    earscore(*arguments, status=1)
    whole, kept = files_in(tmp_path / "out"), (tmp_path / "out/deep/b.json").stat().st_mtime_ns
    (tmp_path / "out/deep/b.tsv").unlink()
    assert "1 written, 1 failed, 3 done before" in earscore(*arguments, status=1).stderr
    assert (files_in(tmp_path / "out"), (tmp_path / "out/deep/b.json").stat().st_mtime_ns) == (whole, kept)
    rows = [line.split("\t") for line in (tmp_path / "report.tsv").read_text().splitlines()[1:]]
    assert [row[1] for row in rows] == ["failed", "skipped", "skipped", "skipped", "written"]
    assert rows[0][2].startswith("not audio")


def test_an_output_older_than_its_input_is_not_taken_for_done(earscore, folder, tmp_path):
    earscore("transcribe", folder / "deep", "--format", "json")
    os.utime(folder / "deep/a.json", (0, 0))
    assert "older than its input" in earscore("transcribe", folder / "deep", "--format", "json", status=1).stderr


def test_midi_written_beside_a_recording_is_no_new_input(earscore, audio, tmp_path):
    earscore("transcribe", ".", "--format", "mid,json")
    assert "0 written, 0 failed, 1 done before" in earscore("transcribe", ".", "--format", "mid,json").stderr


def test_the_report_replaces_no_other_file(earscore, midi, tmp_path):
    (tmp_path / "notes.tsv").write_text("mine")
    earscore("transcribe", midi, "--report", "notes.tsv", status=1)
    earscore("transcribe", midi, "--report", midi, "--force", status=1)
    assert ((tmp_path / "notes.tsv").read_text(), midi.read_bytes()[:4]) == ("mine", b"MThd")


def test_one_files_rate_and_channels_do_not_touch_the_next(earscore, ffmpeg, audio, tmp_path):
    for number, (rate, channels) in enumerate([(44100, 2), (44100, 1), (44100, 6), (16000, 2), (48000, 1), (48000, 1)]):
        ffmpeg("-i", audio, "-t", "4", "-ar", str(rate), "-ac", str(channels), f"{number}.wav")
        earscore("transcribe", f"{number}.wav", "--out-dir", "alone", "--format", "json")
    earscore("transcribe", *tmp_path.glob("?.wav"), "--out-dir", "together", "--format", "json", "--jobs", "1")
    assert files_in(tmp_path / "alone") == files_in(tmp_path / "together")
