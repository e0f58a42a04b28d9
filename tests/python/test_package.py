import locale
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
import wave
from pathlib import Path

import earscore as es
import numpy as np
import pytest


@pytest.fixture
def samples(ffmpeg, audio, tmp_path):
    ffmpeg("-i", audio, "-ar", "22050", "-ac", "2", "a.wav")
    with wave.open(str(tmp_path / "a.wav")) as file:
        return np.frombuffer(file.readframes(10**7), np.int16).reshape(-1, 2)


def test_it_gives_what_the_command_does(earscore, midi, tmp_path):
    earscore("transcribe", midi, "-o", "a.musicxml", "--time-signature", "6/8", "--tuplets", "none", "--to", "20.5")
    take = es.transcribe(midi, time_signature="6/8", tuplets=[], end=20.5, key=None)
    assert take.to_bytes("musicxml") == (tmp_path / "a.musicxml").read_bytes()
    assert take.time_signatures[0].tolist() == (0, 6, 8)


def test_results_are_arrays_and_show_as_a_score(audio):
    take = es.transcribe(audio, frames=True)
    assert sorted(take.notes["pitch"][:4]) == [55, 59, 62, 74]
    assert take.notes["value"][take.notes["name"] == "A4"][0] == 0.5
    assert take.beats["downbeat"].sum() == 16
    assert 0.5 < take.frames[120, 74 - 21] < 1
    assert take._repr_svg_().startswith("<svg")
    assert "G major, 3/4" in repr(take)


def test_a_host_with_decimal_commas_gets_the_same_pages(midi, tmp_path, monkeypatch):
    take = es.transcribe(midi)
    plain = take.to_bytes("svg")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "commas"], check=True)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    locale.setlocale(locale.LC_NUMERIC, "commas")
    try:
        assert take.to_bytes("svg") == plain
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")


def test_any_array_of_samples_gives_the_files_notes(samples, tmp_path):
    wanted = es.transcribe(tmp_path / "a.wav")
    for array in (
        samples,
        samples.T,
        samples[:, 0] / 32768,
        samples[:, 0].tolist(),
        samples.astype(np.int32),
        samples.astype(np.int32) << 16,
        (samples[:, 1].astype(np.int32) + 32768).astype(np.uint16),
    ):
        assert es.evaluate(es.transcribe(array, 22050), wanted)["onset_f1"] == 1


def test_a_result_is_written_again_under_other_hints(midi):
    take = es.transcribe(midi, title="Minuet")
    again = es.transcribe(take, beats=np.arange(1, 24, 0.75), key="Bb")
    assert (again.data["title"], again.keys["fifths"].tolist()) == ("Minuet", [-2])
    assert np.diff(again.beats["time"][:20]) == pytest.approx(0.75)


def test_saving_replaces_a_file_only_with_force_and_an_input_never(midi, tmp_path):
    take = es.transcribe(midi)
    take.save(tmp_path / "a.pdf", tmp_path / "a.json")
    with pytest.raises(es.Error, match="exists"):
        take.save(tmp_path / "a.pdf")
    take.save(tmp_path / "a.pdf", force=True)
    with pytest.raises(es.Error, match="is an input"):
        take.save(midi, force=True)


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("absent.wav", {}, "absent.wav: cannot be read"),
        (np.zeros(100), {}, "needs its sample_rate"),
        (np.zeros(16000), {"sample_rate": 16000}, "no pitched notes"),
        ("absent.wav", {"metre": "3/4"}, '"metre" is not an option'),
        ("absent.wav", {"key": "H"}, "is not a key"),
    ],
)
def test_faults_name_their_cause(source, options, cause):
    with pytest.raises(es.Error, match=cause):
        es.transcribe(source, **options)


def test_align_and_explain(samples, score, midi):
    alignment = es.align(samples[: 13 * 22050], score, 22050)
    assert alignment.notes["onset"][0] == pytest.approx(1, abs=0.05)
    assert np.isnan(alignment.notes["onset"][-1])
    assert alignment.to_bytes("wav").startswith(b"RIFF")
    assert "Weighed for G major" in str(es.explain("omission", midi))
    assert es.explain("robustness", [midi, midi], only="length-0.2", draws=1).data["pieces"] == 2
    assert es.explain_bar(midi, 3).startswith("Bar 3")


def test_results_pickle_with_all_that_they_hold(samples, score, midi):
    start = samples[: 9 * 22050]
    for result, formats in (
        (es.transcribe(start, 22050, frames=True, quantize=True, chord_symbols=True), "json mid musicxml npy png"),
        (es.align(start, score, 22050), "json mid tsv wav"),
        (es.explain("omission", midi), "json svg"),
    ):
        wanted = {format: result.to_bytes(format) for format in formats.split()}
        copy = pickle.loads(pickle.dumps(result))
        del result
        assert {format: copy.to_bytes(format) for format in wanted} == wanted
    with pytest.raises(es.Error, match="is an input"):
        pickle.loads(pickle.dumps(es.transcribe(midi))).save(midi, force=True)
    assert type(pickle.loads(pickle.dumps(es.Error("cause")))) is es.Error


def test_the_packages_command_ends_quietly_when_nobody_reads_it():
    reader, writer = os.pipe()
    os.close(reader)
    folder = Path(es.__file__).parents[1]
    done = subprocess.run(
        [sys.executable, "-m", "earscore", "manual"], stdout=writer, stderr=subprocess.PIPE, cwd=folder
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_ctrl_c_stops_the_work_while_other_threads_run(samples):
    shares = []

    def interrupt():
        while not any(shares):
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts without it
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        es.transcribe(np.tile(samples[:, 0], 40), 22050, progress=shares.append)
    assert max(shares) < 0.9


def test_a_collection_reports_each_file(midi, tmp_path):
    shutil.copy(midi, tmp_path / "b.mid")
    (tmp_path / "c.wav").write_text("no sound")
    assert [one.status for one in es.transcribe_all(tmp_path, tmp_path / "out", "json")] == [
        "written",
        "failed",
        "written",
    ]
    assert [one.status for one in es.transcribe_all(tmp_path, tmp_path / "out", "json")] == [
        "skipped",
        "failed",
        "skipped",
    ]


def test_edits_give_copies_that_keep_their_locks_and_style(midi):
    take = es.transcribe(midi, composer="Petzold", without=["slurs", "dynamics"])
    edited = take.edit("hand", notes=take.notes["id"][4:6], hand="left").edit("hints", bars="5-8", time_signature="4/4")
    edited = pickle.loads(pickle.dumps(edited.edit("hints", taps=take.beats["time"][30:36], tuplets="none")))
    assert (list(take.notes["hand"][4:6]), list(edited.notes["hand"][4:6])) == (["right"] * 2, ["left"] * 2)
    assert list(edited.time_signatures["numerator"]) == [3, 4, 3]
    assert edited.data["hints"] == [{"tuplets": "none"}]
    assert b"Petzold" in edited.to_bytes("musicxml")
    assert b"Petzold" not in edited.edit("style", composer="").to_bytes("musicxml")
    with pytest.raises(es.Error, match="no note with the id 999"):
        take.edit("delete", notes=[999])


def test_a_review_is_the_commands_and_can_be_pickled(earscore, midi, score, tmp_path):
    score.write_text(score.read_text().replace("<step>A</step>", "<step>B</step>", 1))
    printed = earscore("review", midi, score, "-o", "a.svg").stdout
    review = pickle.loads(pickle.dumps(es.review(midi, score)))
    assert (str(review), review.to_bytes("svg")) == (printed, (tmp_path / "a.svg").read_bytes())
    assert review.findings[["kind", "bar", "written", "played"]].tolist() == [("wrong", "1", 71, 69)]


def test_a_follower_gives_the_same_places_for_blocks_of_any_size(ffmpeg, audio, score, tmp_path):
    ffmpeg("-i", audio, "-t", "6", "-ar", "16000", "-ac", "1", "-f", "f32le", "opening.raw")
    sound, follower = np.fromfile(tmp_path / "opening.raw", np.float32), es.Follower(score)
    places = [place for block in np.array_split(sound, 77) for place in follower.hear(block)]
    assert places == es.follow(sound, score, 16000)
    assert places[-1].bar in ("3", "4")
    with pytest.raises(es.Error, match="pitch"):
        follower.strike(7, 128)
