"""Trains the hearing network on lessons that the studio makes as it goes."""

import _earscore as core
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..loop import Run, export, train
from .material import Recording, build_studio, training_recordings
from .network import CHANNELS, KEYS, SEMITONES, HearingNetwork

CLIPS, FRAMES = 3, 180
VALIDATION_SECONDS = 60


def hearing_losses(network: HearingNetwork, features: Tensor, targets: Tensor) -> dict[str, Tensor]:
    with torch.autocast(features.device.type, torch.bfloat16):
        keys, pedal = network.logits(features)
    onset, held, sounding, velocity = targets[..., : 4 * KEYS].unflatten(2, (4, KEYS)).unbind(2)
    struck = onset * velocity.isfinite()
    return {
        "onset": 20 * binary_cross_entropy_with_logits(keys[:, :, 0], onset),
        "held": 2 * binary_cross_entropy_with_logits(keys[:, :, 1], held),
        "sounding": 3 * binary_cross_entropy_with_logits(keys[:, :, 2], sounding),
        "velocity": 20 * (struck * (keys[:, :, 3] - velocity.nan_to_num()).square()).mean(),
        "pedal": 0.08 * binary_cross_entropy_with_logits(pedal, targets[..., -1]),
    }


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


def is_for_validation(recording: Recording, recordings: list[Recording]) -> bool:
    """Every fifth piece."""
    return recording.piece in sorted({other.piece for other in recordings})[1::5]


def train_hearing(run: Run, recorded_share: float) -> None:
    studio, recordings = build_studio(run.shared, run.data), training_recordings(run.shared)
    for recording in recordings:
        if not is_for_validation(recording, recordings):
            # Bach10 comes as five short files a piece; a piano piece should weigh as much.
            for _ in range(4 if recording.name.startswith("maps") or recording.name.endswith("mix") else 1):
                studio.add_recording(recording.audio, recording.performance)
    validation = [r for r in recordings if is_for_validation(r, recordings) and r.name.startswith("maps")]
    validation += [r for r in recordings if is_for_validation(r, recordings) and r.name.endswith("mix")]
    network = HearingNetwork()

    def losses(step: int) -> dict[str, Tensor]:
        seeds = range(step * CLIPS, (step + 1) * CLIPS)
        recorded = np.random.default_rng(step).random(CLIPS) < recorded_share
        lessons = [
            (studio.recorded_lesson if real else studio.synthetic_lesson)(seed, FRAMES)
            for seed, real in zip(seeds, recorded, strict=True)
        ]
        features, targets = (torch.from_numpy(np.stack(part)).to(run.device) for part in zip(*lessons, strict=True))
        return hearing_losses(network, features, targets)

    train(network, run, losses, lambda: validation_figures(network, validation, run.device))
    export(network, torch.zeros(1, 64, SEMITONES * CHANNELS), run.out)
