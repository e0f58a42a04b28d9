"""The Python half of `earscore train`: fine-tunes the hearing network on the examples that come on standard input."""

import copy
import random
import sys
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from ..feed import Floats
from ..loop import Run, best_device, mixed_precision, train
from .network import KEYS, HearingNetwork
from .objective import hearing_objective, save_hearing

RATE = 6e-4


def _read_example(_seed: int, features: Floats, targets: Floats) -> None:
    for array in (features, targets):
        if sys.stdin.buffer.readinto(array.data.cast("B")) < array.nbytes:  # type: ignore[union-attr]
            sys.exit(1)  # earscore was stopped


def main() -> None:
    weights, out, minutes, frames, seed = sys.argv[1:]
    run = Run(Path(out).with_suffix(".checkpoint"), Path(weights), float(minutes), RATE, 1, best_device())
    torch.manual_seed(int(seed))
    random.seed(int(seed))
    network = HearingNetwork()
    network.load_state_dict(torch.load(weights, "cpu")["network"])
    teacher = copy.deepcopy(network).to(run.device).eval()
    network.freeze_statistics()
    objective = hearing_objective(network, run, _read_example, int(frames), lambda: "")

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
    save_hearing(network, Path(out))
