"""The Python half of `earscore train`: fine-tunes the hearing network on the examples that come on standard input."""

import copy
import sys
from dataclasses import replace

import torch
from torch import Tensor

from ..export import save_with_weights
from ..loop import mixed_precision, train
from ..piped import asked_run, first_weights, read_example
from .layers import CHANNELS, KEYS, SEMITONES
from .network import HearingNetwork, freeze_statistics
from .objective import hearing_objective

RATE = 6e-4


def main() -> None:
    network = HearingNetwork.saved_in(first_weights())
    run, frames, out = asked_run(network, RATE)
    teacher = copy.deepcopy(network).to(run.device).eval()
    freeze_statistics(network)
    objective = hearing_objective(network, run, read_example, frames, lambda: "")

    def losses(features: Tensor, targets: Tensor) -> dict[str, Tensor]:
        """A score says nothing of key releases, velocities or the pedal, so there the network keeps its old answers."""
        if not targets[..., -1].isfinite().all():
            with torch.no_grad(), mixed_precision(features.device):
                earlier = teacher(features).float()
            earlier[..., KEYS : 2 * KEYS] = earlier[..., KEYS : 2 * KEYS].minimum(targets[..., 2 * KEYS : 3 * KEYS])
            targets = targets.where(targets.isfinite(), earlier)
        return objective.losses(features, targets)

    try:
        train(network, run, replace(objective, losses=losses))
    except KeyboardInterrupt:
        sys.exit(1)
    save_with_weights(network, SEMITONES * CHANNELS, out)
