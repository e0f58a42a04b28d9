"""Trains the hearing network on examples that the studio makes as it goes."""

from pathlib import Path

import _examples as core
import numpy as np
import torch

from ..export import save_with_weights
from ..loop import Run, train
from ..pack import Audio
from .network import CHANNELS, SEMITONES, HearingNetwork
from .objective import hearing_objective
from .studio import Recording, build_studio, load_recordings

FRAMES = 288
VALIDATION_SECONDS = 90


def validation_figures(network: HearingNetwork, recordings: list[Recording], device: torch.device) -> str:
    scores: dict[str, list[tuple[float, ...]]] = {}
    for recording in recordings:
        features, levels = core.spectrogram(recording.audio[: VALIDATION_SECONDS * core.hearing_rate])
        activations = network(torch.from_numpy(features[None]).to(device))[0].cpu().numpy()
        heard = core.decode_notes(activations, levels)
        truth = recording.performance.excerpt(0, VALIDATION_SECONDS)
        scores.setdefault(recording.name.split("_")[0], []).append(core.score_hearing(truth, heard))
    means = "; ".join(f"{name} {np.round(100 * np.mean(rows, axis=0), 1)}" for name, rows in scores.items())
    return f"onset precision, recall, F1, with offset, frame F1: {means}"


def train_hearing(run: Run, pack: Path, recorded_share: float, out: Path) -> None:
    studio, network = build_studio(pack), HearingNetwork()
    for recording in load_recordings(pack / "recordings") if recorded_share else ():
        # A quartet comes with its four parts, and should weigh about as much as they do.
        for _ in range(3 if recording.name.startswith("maps") or recording.name.endswith("mix") else 1):
            studio.add_recording(recording.audio, recording.performance)
    validation = [
        recording
        for recording in load_recordings(pack / "recordings-validation")
        if recording.name.startswith("maps") or recording.name.endswith("mix")
    ]

    def write_example(seed: int, features: Audio, targets: Audio) -> None:
        is_recorded = np.random.default_rng(seed).random() < recorded_share
        (studio.recorded_example if is_recorded else studio.synthetic_example)(seed, features, targets)

    if run.on_gpu:
        network.compile_for_training()
    train(
        network,
        run,
        hearing_objective(
            network, run, write_example, FRAMES, lambda: validation_figures(network, validation, run.device)
        ),
    )
    save_with_weights(network, SEMITONES * CHANNELS, out)
