"""The hearing network's two trainings: of a teacher, on labels, and of a quicker student, on what the teacher hears."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ..export import save_with_weights
from ..loop import Run, mixed_precision, train
from ..pack import Audio
from .layers import CHANNELS, SEMITONES
from .lessons import FRAMES, Validation, example_writer
from .network import HearingNetwork, freeze_statistics
from .objective import hearing_objective, losses_of

TEMPERATURE = 2
# core/following/quick_ear.cpp hears windows of so many frames, so each example ends in a few of those.
WINDOW_FRAMES, WINDOWS = 13, 3
WHOLE_FRAMES = FRAMES - WINDOWS * WINDOW_FRAMES
# A student falls behind most in velocities, and in the soft attacks of quartets.
VELOCITY_WEIGHT, QUARTET_WEIGHT = 10, 2
SOONER = 0.3  # off its logits of sounding and of the pedal, which fall more slowly; chosen on validation


def train_hearing(run: Run, pack: Path, recorded_share: float, out: Path) -> None:
    network = HearingNetwork.saved_in(run.start_from) if run.start_from else HearingNetwork()
    validation, write_example = Validation(pack, run.device), example_writer(pack, recorded_share)
    if run.on_gpu:
        network.compile_for_training()
    train(network, run, hearing_objective(network, run, write_example, FRAMES, lambda: validation.figures(network)))
    save_with_weights(network, SEMITONES * CHANNELS, out)


def train_student(run: Run, pack: Path, recorded_share: float, teacher: Path, out: Path) -> None:
    """Labels are left out: they would pull the student away from its teacher on sound that the pack lacks."""
    from _sources import Teacher  # earscore runs the teacher three times as fast as PyTorch does

    network, models = HearingNetwork.saved_in(teacher / "hearing.pt").as_student(), Teacher(teacher)
    for layers in (network.front, network.harmonics):
        layers.requires_grad_(False)
    freeze_statistics(network)
    validation, write_labelled = Validation(pack, run.device), example_writer(pack, recorded_share, QUARTET_WEIGHT)

    def write_example(seed: int, features: Audio, targets: Audio) -> None:
        write_labelled(seed, features, targets)
        parts = np.split(features, range(WHOLE_FRAMES, FRAMES, WINDOW_FRAMES))
        np.concatenate([models.hear(part) for part in parts], out=targets)

    def losses(features: Tensor, targets: Tensor) -> dict[str, Tensor]:
        with mixed_precision(features.device):
            keys, pedal = network.logits(features[:, :WHOLE_FRAMES])
            glimpses = network.logits(features[:, WHOLE_FRAMES:].reshape(-1, WINDOW_FRAMES, features.shape[2]))
        keys, pedal = (
            torch.cat([whole, windows.reshape(len(whole), -1, *whole.shape[2:])], 1)
            for whole, windows in zip((keys, pedal), glimpses, strict=True)
        )
        parts = losses_of((keys, pedal), targets, TEMPERATURE)
        return parts | {"velocity": VELOCITY_WEIGHT * parts["velocity"]}

    objective = hearing_objective(network, run, write_example, FRAMES, lambda: validation.figures(network))
    train(network, run, replace(objective, losses=losses, weight_decay=0))
    with torch.no_grad():
        network.heads.bias[2] -= SOONER
        network.pedal[-1].bias -= SOONER
    save_with_weights(network, SEMITONES * CHANNELS, out)
