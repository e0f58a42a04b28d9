"""What the hearing network is asked to get right."""

from collections.abc import Callable
from functools import partial

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..feed import ExampleWriter
from ..loop import Objective, Run, mixed_precision
from .network import CHANNELS, KEYS, SEMITONES, HearingNetwork

CLIPS_ON_CPU, CLIPS_ON_GPU = 2, 24


def _cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """A target that is NaN is not known."""
    return binary_cross_entropy_with_logits(logits, targets.nan_to_num(), weight=targets.isfinite().float())


def _losses(network: HearingNetwork, features: Tensor, targets: Tensor) -> dict[str, Tensor]:
    with mixed_precision(features.device):
        keys, pedal = network.logits(features)
    onset, held, sounding, velocity = targets[..., : 4 * KEYS].unflatten(2, (4, KEYS)).unbind(2)
    struck = onset * velocity.isfinite()
    return {
        "onset": 20 * _cross_entropy(keys[:, :, 0], onset),
        "held": 2 * _cross_entropy(keys[:, :, 1], held),
        "sounding": 3 * _cross_entropy(keys[:, :, 2], sounding),
        "velocity": 20 * (struck * (keys[:, :, 3] - velocity.nan_to_num()).square()).mean(),
        "pedal": 0.08 * _cross_entropy(pedal, targets[..., -1]),
    }


def hearing_objective(
    network: HearingNetwork, run: Run, write_example: ExampleWriter, frames: int, validate: Callable[[], str]
) -> Objective:
    clips = CLIPS_ON_GPU if run.on_gpu else CLIPS_ON_CPU
    shapes = (clips, frames, SEMITONES * CHANNELS), (clips, frames, 4 * KEYS + 1)
    return Objective(write_example, shapes, partial(_losses, network), validate, weight_decay=0.02)
