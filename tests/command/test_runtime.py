"""The networks' runtime: its kernels agree with each other and with PyTorch, and a bad model is named."""

import json
import os
import platform
import random
import sys

import pytest
from conftest import COMMAND, ROOT


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has several sets of instructions")
@pytest.mark.parametrize("instructions", ["avx2", "ssse3"])
def test_older_instructions_hear_the_same_notes(earscore, transcribed, audio, tmp_path, instructions):
    best = transcribed(audio)["notes"]
    earscore("transcribe", audio, "-o", "a.json", env={**os.environ, "EARSCORE_INSTRUCTIONS": instructions})
    notes = json.loads((tmp_path / "a.json").read_text())["notes"]
    assert sorted(note["pitch"] for note in notes) == sorted(note["pitch"] for note in best)
    assert [note["onset"] for note in notes] == pytest.approx([note["onset"] for note in best], abs=0.003)


def test_unknown_instructions_are_refused(earscore, midi):
    done = earscore("transcribe", midi, status=1, env={**os.environ, "EARSCORE_INSTRUCTIONS": "mmx"})
    assert "EARSCORE_INSTRUCTIONS must be" in done.stderr


@pytest.mark.parametrize("network", ["beats", "hearing"])
def test_a_model_with_a_few_wrong_bytes_works_or_is_named(earscore, ffmpeg, midi, audio, tmp_path, network):
    ffmpeg("-i", audio, "-t", "2", "short.wav")
    whole, draw, refusals = (ROOT / f"models/{network}.onnx").read_bytes(), random.Random(0), 0
    (tmp_path / "model").mkdir()
    for _ in range(12):
        damaged = bytearray(whole)
        for _ in range(4):
            damaged[draw.randrange(8000)] = draw.randrange(256)  # the layers come before the weights
        (tmp_path / f"model/{network}.onnx").write_bytes(damaged)
        source = midi if network == "beats" else "short.wav"
        done = earscore("transcribe", source, "--model", "model", "-fo", "a.mid", status=None)
        assert done.returncode == 0 or f"{network}.onnx" in done.stderr
        refusals += done.returncode
    assert refusals > 0


@pytest.fixture
def training(ffmpeg, audio, tmp_path):
    """PyTorch, the binding, the shipped hearing network, and the spectrogram of short.wav."""
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    import numpy as np

    sys.path += [str(ROOT / "training"), str(COMMAND.parents[1] / "lib/earscore")]
    core = pytest.importorskip("_examples", reason="PyTorch is not installed")
    from earscore_training.hearing.network import HearingNetwork

    ffmpeg("-i", audio, "-t", "6", "-ac", "1", "-ar", "16000", "-c:a", "pcm_f32le", "short.wav")
    ffmpeg("-i", "short.wav", "-f", "f32le", "short.raw")
    network = HearingNetwork.saved_in(ROOT / "models/hearing.pt").eval()
    return torch, core, network, core.spectrogram(np.fromfile(tmp_path / "short.raw", np.float32))


@pytest.mark.parametrize("periods", ["EVERY_FRAME", "STUDENT_PERIODS"])
def test_a_saved_network_gives_pytorchs_frames_at_any_length(training, tmp_path, periods):
    from _sources import Teacher
    from earscore_training.export import save_with_weights
    from earscore_training.hearing import network as hearing

    torch, _, shipped, (features, _) = training
    network = hearing.HearingNetwork(getattr(hearing, periods))
    network.load_state_dict(shipped.state_dict(), strict=False)
    save_with_weights(network, features.shape[1], tmp_path / "hearing.onnx")
    saved = hearing.HearingNetwork.saved_in(tmp_path / "hearing.pt").eval()
    for frames in range(200, 204):
        with torch.no_grad():
            expected = saved(torch.from_numpy(features[None, :frames]))[0, :, : 3 * 88]
        heard = torch.from_numpy(Teacher(tmp_path).hear(features[:frames]))[:, : 3 * 88]
        assert (heard - expected).abs().sum() < 0.05 * expected.sum()


def test_the_heard_frames_are_pytorchs(earscore, training, tmp_path):
    torch, core, network, (features, levels) = training
    with torch.no_grad():
        expected = core.decode_notes(network(torch.from_numpy(features[None]))[0].numpy(), levels).notes
    earscore("transcribe", "short.wav", "--instrument", "piano", "-o", "a.json")
    notes = json.loads((tmp_path / "a.json").read_text())["notes"]
    assert sorted(note["pitch"] for note in notes) == sorted(note.pitch for note in expected)
    assert [note["onset"] for note in notes] == pytest.approx([note.onset for note in expected], abs=0.004)
