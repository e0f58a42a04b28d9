"""Frames, bends, pictures and streams."""

import json
import select
import subprocess

import mido
import mir_eval
import numpy as np
import pytest
from conftest import COMMAND


def figures_of(earscore, estimate, reference):
    return json.loads(earscore("evaluate", estimate, reference, "--json").stdout)["mean"]


def test_mirex_text_holds_the_notes_frames(earscore, audio, midi, tmp_path):
    earscore("transcribe", audio, "-o", "a.txt", "-o", "b.TXT", "-o", "a.json")
    assert figures_of(earscore, "b.TXT", "a.txt")["frame_f1"] == 1
    times, frequencies = mir_eval.io.load_ragged_time_series(tmp_path / "a.txt")
    assert times[:3].tolist() == [0, 0.01, 0.02]
    assert frequencies[120] == pytest.approx([196, 247, 294, 587], rel=0.01)
    assert figures_of(earscore, "a.txt", midi)["frame_f1"] == pytest.approx(
        figures_of(earscore, "a.json", midi)["frame_f1"], abs=1e-3
    )


def test_average_precision_is_that_of_the_array(earscore, audio, midi, tmp_path):
    earscore("transcribe", audio, "-o", "heard.npy")
    earscore("transcribe", midi, "-o", "true.npy")
    heard, true = np.load(tmp_path / "heard.npy"), np.load(tmp_path / "true.npy")
    true = np.pad(true, ((0, len(heard) - len(true)), (0, 0))).ravel()[np.argsort(-heard.ravel())]
    wanted = (true.cumsum() / np.arange(1, len(true) + 1))[true > 0].mean()
    assert figures_of(earscore, "heard.npy", midi)["average_precision"] == pytest.approx(wanted, abs=1e-3)
    assert wanted > 0.9


def test_an_excerpts_frames_keep_the_inputs_times(earscore, audio, tmp_path):
    earscore("transcribe", audio, "-o", "whole.npy", "-o", "roll.png")
    earscore("transcribe", audio, "-o", "part.npy", "--from", "15", "--to", "20")
    whole, part = np.load(tmp_path / "whole.npy"), np.load(tmp_path / "part.npy")
    assert (len(part), part[:1500].max()) == (2000, 0)
    assert np.abs(part[1500:] - whole[1500:2000]).mean() < 0.002
    assert (tmp_path / "roll.png").stat().st_size > 50_000


def test_vibrato_is_one_note_with_bends_that_return_to_zero(earscore, ffmpeg, tmp_path):
    phase = "2*PI*440*t-440*0.029/5.5*cos(2*PI*5.5*t)"  # half a semitone each way
    tone = "+".join(f"sin({partial}*({phase}))/{5 * partial}" for partial in range(1, 7))
    ffmpeg("-f", "lavfi", "-i", f"aevalsrc='clip(20*min(t-0.3,2.3-t),0,1)*({tone})':d=3", "sung.wav")
    earscore("transcribe", "sung.wav", "--pitch-bends", "--instrument", "voice", "-o", "a.mid", "-o", "a.json")
    messages = list(mido.MidiFile(tmp_path / "a.mid"))
    assert [message.note for message in messages if message.type == "note_on"] == [69]
    cents = [message.pitch * 200 / 8192 for message in messages if message.type == "pitchwheel"]
    assert (np.quantile(cents, 0.05), np.quantile(cents, 0.95), cents[-1]) == pytest.approx((-48, 48, 0), abs=8)
    earscore("transcribe", "a.json", "-o", "b.mid")
    assert [message.pitch for message in mido.MidiFile(tmp_path / "b.mid") if message.type == "pitchwheel"] == [
        round(c * 8192 / 200) for c in cents
    ]


def test_an_instrument_narrows_what_is_heard(transcribed, audio):
    notes = transcribed(audio, "--instrument", "flute")["notes"]
    assert min(note["pitch"] for note in notes) >= 58
    assert all(note["offset"] <= after["onset"] for note, after in zip(notes, notes[1:], strict=False))


@pytest.mark.parametrize("source", ["audio", "midi"])
def test_standard_input_is_transcribed_like_a_file(earscore, transcribed, source, request, tmp_path):
    path = request.getfixturevalue(source)
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        earscore("transcribe", "-", "-o", "piped.json", stdin=cat.stdout)
    assert json.loads((tmp_path / "piped.json").read_text())["notes"] == transcribed(path)["notes"]


def test_listen_prints_notes_while_its_input_is_still_open(ffmpeg, transcribed, audio, tmp_path):
    ffmpeg("-i", audio, "-ar", "16000", "-bitexact", "a.wav")
    samples = (tmp_path / "a.wav").read_bytes()[44:]
    command = [COMMAND, "listen", "--raw", "16000"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(samples[:64000])  # two seconds, in which the first note comes at one
        assert process.stdout.readline().startswith(b"event")
        assert select.select([process.stdout], [], [], 30)[0]
        printed = process.communicate(samples[64000:])[0].decode()
    ended = sorted((float(row[1]), int(row[3])) for row in map(str.split, printed.splitlines()) if row[0] == "off")
    wanted = sorted((note["onset"], note["pitch"]) for note in transcribed("a.wav")["notes"])
    assert np.array(ended) == pytest.approx(np.array(wanted), abs=2e-4)
