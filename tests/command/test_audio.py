import json
import os
import random
import subprocess
import wave

import numpy as np
import pytest


def assert_same_notes(heard, wanted, delay=0.0):
    def found(note):
        return any(
            other["pitch"] == note["pitch"] and abs(other["onset"] - delay - note["onset"]) < 0.015
            for other in heard["notes"]
        )

    assert sum(map(found, wanted["notes"])) >= 0.97 * max(len(wanted["notes"]), len(heard["notes"]))


@pytest.mark.parametrize(
    "encoding",
    [
        "-ar 44100 -ac 2 a.m4a",
        "-ar 44100 -q:a 4 a.mp3",
        "-ar 96000 -ac 6 -c:a pcm_s24le a.wav",
        "-ar 22050 a.flac",
        "-af pan=stereo|c0=c0|c1=-1*c0 inverted.wav",
        "-af pan=stereo|c0=0*c0|c1=c0 one-sided.wav",
        "-af channelmap=0|0:BL+BR rear.wav",
        "-af pan=LFE|c0=c0 one-odd-channel.wav",
        "-af pan=quad|c0=c0|c2=-1*c0 inverted-rear.flac",
        "-f lavfi -i color=size=32x32:rate=5 -shortest video.mp4",
    ],
)
def test_any_encoding_gives_the_same_notes_at_the_same_times(transcribed, ffmpeg, audio, encoding):
    ffmpeg("-i", audio, *encoding.split())
    assert_same_notes(transcribed(encoding.split()[-1]), transcribed(audio))


def test_the_last_of_seventy_channels_is_heard(transcribed, ffmpeg, audio, tmp_path):
    ffmpeg("-i", audio, "-t", "5", "-ar", "8000", "mono.wav")
    with wave.open(str(tmp_path / "mono.wav")) as mono, wave.open(str(tmp_path / "many.wav"), "wb") as many:
        many.setparams(mono.getparams()._replace(nchannels=70))
        many.writeframes(np.pad(np.frombuffer(mono.readframes(10**6), np.int16)[:, None], ((0, 0), (69, 0))).tobytes())
    assert_same_notes(transcribed("many.wav"), transcribed("mono.wav"))


@pytest.mark.parametrize(
    ("unused", "volume"), [("anullsrc", 1), ("anoisesrc=amplitude=0.003", 1), ("anoisesrc=amplitude=0.00005", 0.01)]
)
def test_a_track_with_nothing_on_it_is_passed_over(transcribed, ffmpeg, audio, unused, volume):
    ffmpeg("-i", audio, "-t", "6", "-af", f"volume={volume}", "music.flac")
    tracks = ["-map", "0", "-map", "1", "-map", "0", "-disposition:0", "default"]
    ffmpeg("-f", "lavfi", "-t", "6", "-i", unused, "-i", "music.flac", *tracks, "-c:a", "pcm_s24le", "camera.mov")
    assert_same_notes(transcribed("camera.mov"), transcribed("music.flac"))


@pytest.mark.parametrize(
    ("sound", "name", "is_clipped"),
    [
        ("volume=12,asoftclip=hard", "a.wav", True),
        ("volume=12,asoftclip=hard,volume=0.1", "a.opus", True),
        ("volume=0.5", "a.wav", False),
        ("aeval=sin(2*PI*220*t)", "a.wav", False),
        ("aeval=exp(-t/3)*(sin(2*PI*220*t)+sin(2*PI*660*t)/3+sin(2*PI*1100*t)/5)", "a.wav", False),
    ],
)
def test_clipping_is_named_at_any_level(earscore, ffmpeg, audio, sound, name, is_clipped):
    ffmpeg("-i", audio, "-t", "8", "-af", sound, name)
    assert ("clipped" in earscore("transcribe", name, "-o", "a.tsv").stderr) == is_clipped


def test_sound_that_starts_after_the_picture_keeps_the_players_time(transcribed, ffmpeg, audio):
    ffmpeg("-i", audio, "plain.flac")
    ffmpeg("-f", "lavfi", "-t", "5", "-i", "color=size=32x32:rate=5", "picture.mkv")
    ffmpeg("-i", "picture.mkv", "-itsoffset", "2", "-i", "plain.flac", "-c", "copy", "late.mkv")
    assert_same_notes(transcribed("late.mkv"), transcribed(audio), delay=2)


def test_a_video_without_sound_says_so(earscore, ffmpeg):
    ffmpeg("-f", "lavfi", "-t", "1", "-i", "color=size=32x32", "mute.mp4")
    assert "mute.mp4: has no sound" in earscore("transcribe", "mute.mp4", status=1).stderr


@pytest.mark.parametrize(
    "encoding",
    [
        "a.flac",
        "a.wav",
        "a.ogg",
        "-movflags +faststart a.m4a",
        "-f lavfi -i color=size=32x32:rate=5 -shortest a.mkv",
        "-f lavfi -i color=size=32x32:rate=1:duration=1 -map 0 -map 1 -c:v png a.mp3",
    ],
)
def test_a_cut_download_is_transcribed_as_far_as_it_goes(earscore, ffmpeg, audio, tmp_path, encoding):
    ffmpeg("-i", audio, *encoding.split())
    path = tmp_path / encoding.split()[-1]
    assert earscore("transcribe", path, "-qo", "whole.tsv").stderr == ""
    os.truncate(path, path.stat().st_size // 2)
    assert "cut off" in earscore("transcribe", path, "-o", "cut.tsv").stderr
    assert len((tmp_path / "cut.tsv").read_text().splitlines()) > 30


def test_a_playlist_does_not_open_the_files_it_names(earscore, audio, tmp_path):
    (tmp_path / "list.mp3").write_text(f"ffconcat version 1.0\nfile {audio.name}\n")
    assert "list.mp3: not audio" in earscore("transcribe", "list.mp3", status=1).stderr


def test_a_flat_recording_keeps_its_notes_and_reports_its_tuning(transcribed, ffmpeg, audio):
    ffmpeg("-i", audio, "-af", "aresample=48000,asetrate=47312", "flat.wav")  # by 25 cents
    flat, true = transcribed("flat.wav"), transcribed(audio)
    assert flat["tuning_cents"] - true["tuning_cents"] == pytest.approx(-25, abs=2)
    assert flat["keys"][0]["fifths"] == 1


def test_range_length_and_sensitivity_narrow_the_notes(transcribed, audio):
    notes = transcribed(audio)["notes"]
    assert {note["pitch"] for note in transcribed(audio, "--lowest", "G4", "--highest", "71")["notes"]} == {67, 69, 71}
    assert 0 < len(transcribed(audio, "--min-length", "0.8")["notes"]) < len(notes) / 2
    assert len(transcribed(audio, "--sensitivity", "0")["notes"]) < len(
        transcribed(audio, "--sensitivity", "1")["notes"]
    )


def test_channels_that_drift_out_of_phase_make_no_new_attack(transcribed, ffmpeg):
    def channel(lag):
        return (
            "exp(-t/2)*(" + "+".join(f"sin({partial}*2*PI*220*t+{lag})/{4 * partial}" for partial in range(1, 6)) + ")"
        )

    ffmpeg("-f", "lavfi", "-i", f"aevalsrc='{channel(0)}|{channel('min(2.6,1.5+8*t)')}':d=2", "wide.wav")
    assert [note["pitch"] for note in transcribed("wide.wav")["notes"]] == [57]


@pytest.mark.parametrize("name", ["a.m4a", "a.ogg", "a.flac", "a.mka"])
def test_the_notes_after_a_damaged_stretch_keep_their_times(earscore, transcribed, ffmpeg, audio, tmp_path, name):
    ffmpeg("-i", audio, name)
    last, data = transcribed(name)["notes"][-1], (tmp_path / name).read_bytes()
    middle, hole = len(data) // 2, len(data) // 16
    (tmp_path / name).write_bytes(data[:middle] + bytes(hole) + data[middle + hole :])
    assert "damaged" in earscore("transcribe", name, "-o", "a.json").stderr
    assert transcribed("a.json")["notes"][-1]["onset"] == pytest.approx(last["onset"], abs=0.015)


@pytest.mark.parametrize(
    ("encoding", "error"),
    [("a.mp3", 0.005), ("a.ac3", 0.005), ("a.eac3", 0.005), ("a.aac", 0.08), ("-q:a 4 a.mp3", 0.15)],
)
def test_a_bare_streams_bit_rate_tells_how_much_is_lost(
    earscore, transcribed, ffmpeg, audio, tmp_path, encoding, error
):
    ffmpeg("-i", audio, "-t", "12", *encoding.split())
    path = tmp_path / encoding.split()[-1]
    last, data = transcribed(path)["notes"][-1], path.read_bytes()
    for junk in (bytes(700), random.Random(1).randbytes(6000)):
        path.write_bytes(data[: len(data) // 2] + junk + data[len(data) // 2 + len(junk) :])
        said = earscore("transcribe", path, "-fo", "a.json").stderr
        assert "damaged" in said
        assert ("estimates" in said) == (error > 0.005)
        assert json.loads((tmp_path / "a.json").read_text())["notes"][-1]["onset"] == pytest.approx(
            last["onset"], abs=error
        )


def test_the_tag_between_joined_mp3_files_is_no_gap(earscore, transcribed, ffmpeg, audio, tmp_path):
    ffmpeg("-i", audio, "-t", "4", "-metadata", "comment=" + "long " * 9000, "-write_xing", "0", "one.mp3")
    (tmp_path / "two.mp3").write_bytes((tmp_path / "one.mp3").read_bytes() * 2)
    assert earscore("transcribe", "two.mp3", "-qo", "a.json").stderr == ""
    last = transcribed("one.mp3")["notes"][-1]["onset"]
    assert transcribed("a.json")["notes"][-1]["onset"] == pytest.approx(4 + last, abs=0.08)


def test_a_wav_file_that_was_written_to_a_pipe_is_not_taken_for_cut(earscore, audio, tmp_path):
    with (tmp_path / "a.wav").open("wb") as file:
        file.write(subprocess.check_output(["ffmpeg", "-v", "error", "-i", audio, "-f", "wav", "-"]))
    assert earscore("transcribe", "a.wav", "-o", "a.mid", "-q").stderr == ""


def test_a_wav_file_whose_recorder_died_is_heard_past_its_header(earscore, transcribed, ffmpeg, audio, tmp_path):
    ffmpeg("-i", audio, "whole.wav")
    ffmpeg("-i", audio, "-t", "5", "start.wav")
    whole, start = (tmp_path / "whole.wav").read_bytes(), (tmp_path / "start.wav").read_bytes()
    (tmp_path / "died.wav").write_bytes(start + whole[len(start) :])
    assert transcribed("died.wav")["notes"] == transcribed("whole.wav")["notes"]
    (tmp_path / "tagged.wav").write_bytes(start + b"ID3" + whole[len(start) :])
    assert earscore("transcribe", "tagged.wav", "-qo", "a.tsv").stderr == ""
    assert transcribed("tagged.wav")["notes"] == transcribed("start.wav")["notes"]


def test_an_m4a_file_without_its_index_says_so(earscore, ffmpeg, audio, tmp_path):
    ffmpeg("-i", audio, "a.m4a")
    os.truncate(tmp_path / "a.m4a", 50_000)
    assert "a.m4a: is cut off" in earscore("transcribe", "a.m4a", status=1).stderr
