"""What `earscore train` sends to Python: its settings as arguments, and examples on standard input."""

import random
import sys
from pathlib import Path

import torch
from torch import nn

from .feed import Floats
from .loop import Run, best_device


def read_example(_seed: int, features: Floats, targets: Floats) -> None:
    for array in (features, targets):
        if sys.stdin.buffer.readinto(array.data.cast("B")) < array.nbytes:  # type: ignore[union-attr]
            sys.exit(1)  # earscore was stopped


def first_weights() -> Path:
    return Path(sys.argv[1])


def asked_run(network: nn.Module, rate: float) -> tuple[Run, int, Path]:
    """Gives the network its first weights. Also returns the frames of an example, and the file to write."""
    weights, out, minutes, frames, seed = sys.argv[1:]
    run = Run(Path(out).with_suffix(".checkpoint"), Path(weights), float(minutes), rate, 1, best_device())
    torch.manual_seed(int(seed))
    random.seed(int(seed))
    network.load_state_dict(torch.load(weights, "cpu")["network"])
    return run, int(frames), Path(out)
