"""Odd but ordinary inputs, limits, and things that go wrong."""

import json
import os
import resource
import shutil
import signal
import struct
import subprocess
import time
import zipfile
from pathlib import Path

import mido
import numpy as np
import pytest
from conftest import COMMAND


def write_midi(path, *messages):
    mido.MidiFile(tracks=[mido.MidiTrack(messages)], ticks_per_beat=500).save(path)
    return path


def note(pitch, wait=0, velocity=64):
    return mido.Message("note_on", note=pitch, velocity=velocity, time=wait)


def test_odd_playing_loses_no_note(transcribed, tmp_path):
    half_pedal = [mido.Message("control_change", control=64, value=depth, time=10) for depth in (40, 70, 100, 70, 50)]
    overlapping = [note(60, 240_000), note(60, 300), note(60, 200, 0), note(60, 200, 0)]
    never_ended = [note(3, 100), note(126, 500), *half_pedal]
    result = transcribed(write_midi(tmp_path / "odd.mid", *overlapping, *never_ended))
    assert [(n["pitch"], n["onset"], n["offset"]) for n in result["notes"]] == [
        (60, 240, 240.5), (60, 240.3, 240.7), (3, 240.8, 241.35), (126, 241.3, 241.35),
    ]  # fmt: skip
    assert result["pedal"] == [{"down": 241.32, "up": 241.35}]


@pytest.mark.parametrize(
    "name", ["two words", "Dvořák – 練習曲", "-dash", "100% \"$HOME\" 'a';b", os.fsdecode(b"caf\xe9")]
)
def test_any_name_works(earscore, audio, tmp_path, name):
    shutil.copy(audio, tmp_path / f"{name}.opus")
    earscore("transcribe", "--format", "json,pdf,png", "--to", "4", "--", f"{name}.opus")
    assert json.loads((tmp_path / f"{name}.json").read_text())["title"] == os.fsencode(name).decode(errors="replace")


@pytest.mark.parametrize(
    "encoding", ["-ar 8000 -c:a pcm_u8", "-ar 192000 -c:a pcm_f64le", "-ar 11025 -ac 8 -c:a pcm_s32le"]
)
def test_any_rate_and_depth_gives_the_notes(earscore, ffmpeg, audio, midi, encoding):
    ffmpeg("-i", audio, *encoding.split(), "a.wav")
    earscore("transcribe", "a.wav", "-o", "a.mid")
    assert json.loads(earscore("evaluate", "a.mid", midi, "--json").stdout)["mean"]["onset_f1"] > 0.95


def test_an_mp3_with_cover_art_is_not_taken_for_damaged(earscore, ffmpeg, audio):
    ffmpeg("-f", "lavfi", "-i", "color=size=64x64", "-frames:v", "1", "cover.png")
    ffmpeg("-i", audio, "-i", "cover.png", "-map", "0", "-map", "1", "-q:a", "7", "-c:v", "copy", "a.mp3")
    assert earscore("transcribe", "a.mp3", "-o", "a.mid", "-q").stderr == ""


def test_samples_that_are_no_numbers_harm_nothing_else(transcribed, ffmpeg, audio, tmp_path):
    ffmpeg("-i", audio, "-c:a", "pcm_f32le", "a.wav")
    clean, data = transcribed("a.wav")["notes"], bytearray((tmp_path / "a.wav").read_bytes())
    at = data.index(b"data") + 8 + 4 * 9000
    data[at : at + 8] = struct.pack("ff", np.nan, np.inf)
    (tmp_path / "a.wav").write_bytes(data)
    assert [note["pitch"] for note in transcribed("a.wav")["notes"]] == [note["pitch"] for note in clean]


def test_a_full_disk_harms_no_earlier_file(earscore, midi, tmp_path):
    earscore("transcribe", midi, "-o", "a.tsv", "-o", "a.musicxml", "--key", "F")
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    said = earscore("transcribe", midi, "-fo", "a.tsv", "-o", "a.musicxml", status=1, preexec_fn=fill_the_disk).stderr
    assert "cannot write a.musicxml" in said
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_private_file_stays_private_when_it_is_replaced(earscore, midi, tmp_path):
    (tmp_path / "a.tsv").touch(0o600)
    earscore("transcribe", midi, "-fo", "a.tsv")
    written = (tmp_path / "a.tsv").stat()
    assert (written.st_mode & 0o777, written.st_size > 0) == (0o600, True)


def test_an_excerpt_past_the_end_is_named_as_the_cause(earscore, midi):
    assert 'between "from" and "to"' in earscore("transcribe", midi, "--from", "9:00", "-o", "a.tsv", status=1).stderr


def test_a_folder_that_cannot_be_written_is_named(earscore, midi):
    assert "cannot write /proc/a.pdf" in earscore("transcribe", midi, "-o", "/proc/a.pdf", status=1).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_at_any_moment_leaves_only_whole_files(earscore, midi, tmp_path, stop):
    (tmp_path / "in").mkdir()
    for number in range(60):
        shutil.copy(midi, tmp_path / f"in/{number}.mid")
    arguments, out = (
        ["transcribe", "in", "--out-dir", "out", "--format", "json,musicxml", "--title", "a", "-q"],
        tmp_path / "out",
    )
    for wanted in (1, 20, 45):
        with subprocess.Popen([COMMAND, *arguments], cwd=tmp_path) as process:
            while process.poll() is None and len(list(out.glob("[0-9]*"))) < wanted:
                time.sleep(0.001)
            process.send_signal(stop)
    earscore(*arguments)
    files = [path for path in out.iterdir() if path.name != ".earscore"]
    assert (len(files), len({path.read_bytes() for path in files})) == (120, 2)


def test_inputs_past_the_limits_are_refused_within_little_memory(earscore, ffmpeg, midi, tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        if "ASAN_OPTIONS" not in os.environ:
            resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))

    def refusal(*arguments):
        return earscore(*arguments, "-o", "a.tsv", status=1, preexec_fn=cap).stderr

    with (tmp_path / "long.wav").open("wb") as file:  # 13 hours, which take no room on the disk
        size = 13 * 3600 * 16000
        file.write(
            struct.pack(
                "<4sI8sIHHIIHH4sI", b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 1, 8000, 16000, 2, 16, b"data", size
            )
        )
        file.truncate(size + 44)
    assert "more than 12 hours" in refusal("transcribe", "long.wav")
    assert "more than 12 hours" in refusal("transcribe", write_midi(tmp_path / "late.mid", note(60, 50_000_000)))
    track = b"\0\x90\x3c\x40" + b"\1\x3c\x40" * 2_100_000
    (tmp_path / "many.mid").write_bytes(struct.pack(">4sIHHH4sI", b"MThd", 6, 0, 1, 500, b"MTrk", len(track)) + track)
    assert "two million notes" in refusal("transcribe", "many.mid")
    with (tmp_path / "large.xml").open("wb") as file:
        file.write(b"<")
        file.truncate(600_000_000)
    assert "larger than 500 MB" in refusal("align", midi, "large.xml")
    with zipfile.ZipFile(tmp_path / "bomb.mxl", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("META-INF/container.xml", bytes(520_000_000))
    assert "unpacks to more than 500 MB" in refusal("align", midi, "bomb.mxl")


def test_the_manual_and_the_completion_know_every_option(earscore):
    assert r"\-\-time\-signature" in earscore("manual").stdout
    script = (
        earscore("completion").stdout
        + 'COMP_WORDS=(earscore align --c); COMP_CWORD=2; _earscore; echo "${COMPREPLY[@]}"'
    )
    assert subprocess.check_output(["bash", "-c", script], text=True) == "--cost\n"


def test_figures_that_cannot_be_printed_are_a_failure(midi):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([COMMAND, "evaluate", midi, midi], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "cannot write" in done.stderr) == (1, True)
