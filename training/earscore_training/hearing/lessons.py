"""The hearing network's examples, which the studio makes as training goes on, and its validation."""

from pathlib import Path

import _examples as core
import numpy as np
import torch
from torch import Tensor

from ..feed import ExampleWriter
from ..pack import Audio
from .network import HearingNetwork
from .studio import Recording, build_studio, load_recordings

FRAMES = 288
VALIDATION_SECONDS = 90


def _is_whole(recording: Recording) -> bool:
    """A quartet also comes as its four parts."""
    return recording.name.startswith("maps") or recording.name.endswith("mix")


def example_writer(pack: Path, recorded_share: float, quartet_weight: int = 1) -> ExampleWriter:
    studio = build_studio(pack)
    for recording in load_recordings(pack / "recordings") if recorded_share else ():
        weight = 3 if _is_whole(recording) else 1  # a quartet should weigh about as much as its parts
        for _ in range(weight * (quartet_weight if recording.name.endswith("mix") else 1)):
            studio.add_recording(recording.audio, recording.performance)

    def write_example(seed: int, features: Audio, targets: Audio) -> None:
        is_recorded = np.random.default_rng(seed).random() < recorded_share
        (studio.recorded_example if is_recorded else studio.synthetic_example)(seed, features, targets)

    return write_example


class Validation:
    def __init__(self, pack: Path, device: torch.device) -> None:
        self.takes: list[tuple[str, Tensor, Audio, core.Performance]] = []
        for recording in filter(_is_whole, load_recordings(pack / "recordings-validation")):
            features, levels = core.spectrogram(recording.audio[: VALIDATION_SECONDS * core.hearing_rate])
            truth = recording.performance.excerpt(0, VALIDATION_SECONDS)
            self.takes.append(
                (recording.name.split("_")[0], torch.from_numpy(features[None]).to(device), levels, truth)
            )

    def figures(self, network: HearingNetwork) -> str:
        scores: dict[str, list[tuple[float, ...]]] = {}
        for kind, features, levels, truth in self.takes:
            heard = core.decode_notes(network(features)[0].cpu().numpy(), levels)
            scores.setdefault(kind, []).append(core.score_hearing(truth, heard))
        means = "; ".join(f"{name} {np.round(100 * np.mean(rows, axis=0), 1)}" for name, rows in scores.items())
        return f"onset precision, recall, F1, with offset, frame F1: {means}"
