import ctypes
import json
import os
import shutil

import mido
import pytest
from conftest import ROOT


@pytest.fixture
def folder(midi, audio, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    for name in ("a.mid", "deep/a.mid", "deep/b.mid"):
        shutil.copy(midi, tmp_path / "in" / name)
    shutil.copy(audio, tmp_path / "in/a.opus")
    return tmp_path / "in"


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != ".earscore")
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def transposed(midi, semitones, path):
    """Of the same size and age, as `cp -p` may leave it."""
    file = mido.MidiFile(midi)
    for message in (message for track in file.tracks for message in track if hasattr(message, "note")):
        message.note += semitones
    path.parent.mkdir(exist_ok=True)
    file.save(path)
    os.utime(path, (1e9, 1e9))


def first_pitch(path):
    return json.loads(path.read_text())["notes"][0]["pitch"]


@pytest.fixture
def collect(earscore, midi, tmp_path):
    """Transcribes a folder, and returns what is said. "mon" and "fri" each hold a take.mid of their own."""
    transposed(midi, 0, tmp_path / "mon/take.mid")
    transposed(midi, 2, tmp_path / "fri/take.mid")
    return lambda *words, out="o", status=0: (
        earscore("transcribe", *words, "--out-dir", out, "--format", "json,tsv", status=status).stderr
    )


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


def test_another_input_of_the_same_name_is_a_clash(collect, tmp_path):
    collect("mon")
    (tmp_path / "o/take.tsv").unlink()
    mondays = files_in(tmp_path / "o")
    assert "fri/take.mid: o/take.json: made from another input, mon/take.mid" in collect("fri", status=1)
    shutil.rmtree(tmp_path / "mon")
    collect("fri", status=1)
    assert files_in(tmp_path / "o") == mondays
    collect("fri", "--force")
    assert "1 done before" in collect("fri")


def test_content_and_not_age_tells_that_an_input_has_changed(collect, midi, tmp_path):
    collect("mon")
    before = first_pitch(tmp_path / "o/take.json")
    (tmp_path / "mon/take.mid").touch()
    assert "1 done before" in collect("mon")
    transposed(midi, 5, tmp_path / "mon/take.mid")
    collect("mon")
    assert first_pitch(tmp_path / "o/take.json") == before + 5


def test_other_hints_taps_or_weights_redo_the_outputs(collect, tmp_path):
    (tmp_path / "model").mkdir()
    shutil.copy(ROOT / "models/notes.onnx", tmp_path / "model")
    collect("mon")
    assert "1 done before" in collect("mon", "--model", "model", "-j", "1")
    with (tmp_path / "model/notes.onnx").open("ab") as file:
        file.write(b"\x32\x01a")  # the model's doc_string
    assert "->" in collect("mon", "--model", "model")
    assert "F major" in collect("mon", "--key", "F")
    for first in (0.5, 0.6):
        (tmp_path / "taps.txt").write_text("".join(f"{first + beat / 2}\n" for beat in range(9)))
        assert "->" in collect("mon", "--beats", "taps.txt")
    assert "1 done before" in collect("mon", "--beats", "taps.txt")


def test_folders_may_be_moved_or_copied(collect, midi, tmp_path):
    collect("mon")
    (tmp_path / "mon").rename(tmp_path / "monday")
    assert "1 done before" in collect("monday")
    shutil.copytree(tmp_path / "o", tmp_path / "far/away", copy_function=shutil.copyfile)
    assert "1 done before" in collect("monday", out="far/away")
    transposed(midi, 1, tmp_path / "monday/take.mid")
    assert "->" in collect("monday", out="far/away")


def test_a_file_that_earscore_did_not_write_is_kept_and_not_named_as_written(earscore, collect, tmp_path):
    (tmp_path / "mon/take.musicxml").write_text("by hand")
    for force in ((), ("--force",)):
        refusal, result = earscore(
            "transcribe", "mon", "--format", "musicxml,tsv", *force, status=1
        ).stderr.splitlines()
        assert "mon/take.musicxml: not on record" in refusal
        assert "--force" not in refusal
        assert result.endswith("-> mon/take.tsv")
    assert (tmp_path / "mon/take.musicxml").read_text() == "by hand"


def test_an_output_that_the_user_has_changed_is_never_replaced(collect, tmp_path):
    collect("mon")
    with (tmp_path / "o/take.tsv").open("a") as file:
        file.write("mine")
    assert "o/take.tsv: changed since" in collect("mon")
    for further in (("--key", "F"), ("--force",)):
        said = collect("mon", *further, status=1)
        assert "o/take.tsv: changed since" in said
        assert "-> o/take.json\n" in said
    assert (tmp_path / "o/take.tsv").read_text().endswith("mine")
    (tmp_path / "o/take.tsv").unlink()
    assert "-> o/take.tsv\n" in collect("mon")


def test_a_collection_knows_the_outputs_of_a_run_on_one_file(collect, tmp_path):
    collect("mon/take.mid")
    assert sorted(path.name for path in (tmp_path / "o").iterdir()) == ["take.json", "take.tsv"]
    assert "1 done before" in collect("mon")
    assert "F major" in collect("mon", "--key", "F")


def test_an_unreadable_subfolder_stops_nothing_else(earscore, folder, tmp_path):
    def obey_permissions():
        for capability in (1, 2):  # with which root overrides them
            ctypes.CDLL(None).prctl(24, capability, 0, 0, 0)  # PR_CAPBSET_DROP

    (folder / "closed").mkdir(0)
    arguments = ("transcribe", "in", "--out-dir", "out", "--format", "json")
    said = earscore(*arguments, status=1, preexec_fn=obey_permissions).stderr
    assert "in/closed: cannot be read (Permission denied)" in said
    assert len(files_in(tmp_path / "out")) == 4


def test_midi_written_beside_a_recording_is_no_new_input(earscore, audio, tmp_path):
    earscore("transcribe", ".", "--format", "mid,json")
    assert "0 written, 0 failed, 1 done before" in earscore("transcribe", ".", "--format", "mid,json").stderr
    audio.unlink()
    assert "holds only earlier outputs" in earscore("transcribe", ".", "--format", "mid,json", status=1).stderr


def test_an_earlier_output_folder_is_searched_only_if_it_is_the_one_given(earscore, midi, tmp_path):
    earscore("transcribe", ".", "--out-dir", "first", "--format", "mid")
    earscore("transcribe", ".", "--out-dir", "second", "--format", "tsv")
    earscore("transcribe", "first", "--out-dir", "third", "--format", "tsv")
    assert (list(files_in(tmp_path / "second")), list(files_in(tmp_path / "third"))) == (["take.tsv"], ["take.tsv"])


def test_a_collections_report_replaces_only_its_unchanged_self(collect, tmp_path):
    collect("mon", "--report", "report.tsv")
    collect("mon", "--report", "report.tsv")
    with (tmp_path / "report.tsv").open("a") as file:
        file.write("mine")
    collect("mon", "--report", "report.tsv", "--force", status=1)
    assert (tmp_path / "report.tsv").read_text().endswith("done before\nmine")
    assert "is an output of" in collect("mon", "--report", "o/take.tsv", status=1)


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
