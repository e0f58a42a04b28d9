"""The Python half of `earscore train` for instruments. Only the timbre's own layers learn."""

import sys

import torch
from torch import Tensor

from ..export import save_with_weights
from ..hearing.layers import CHANNELS, KEYS, SEMITONES
from ..loop import Objective, train
from ..piped import asked_run, read_example
from .network import HEARD_KEYS, STRIDE, PlayersNetwork
from .objective import timbre_loss

RATE, CLIPS = 1e-3, 4
LOYALTY = 0.02  # to the first weights, which know the instruments that the set lacks


def main() -> None:
    network = PlayersNetwork()
    run, frames, out = asked_run(network, RATE)
    for name, weight in network.to(run.device).named_parameters():
        weight.requires_grad_("timbre" in name)
    first = [(weight, weight.detach().clone()) for weight in network.parameters() if weight.requires_grad]

    def losses(features: Tensor, targets: Tensor) -> dict[str, Tensor]:
        timbres = targets[:, ::STRIDE, HEARD_KEYS.start : HEARD_KEYS.stop]
        return {
            "timbre": timbre_loss(network, network.logits(features), timbres),
            "change": LOYALTY * torch.stack([(weight - old).square().sum() for weight, old in first]).sum(),
        }

    shapes = (CLIPS, frames, SEMITONES * CHANNELS), (CLIPS, frames, KEYS)
    try:
        train(network, run, Objective(read_example, shapes, losses, lambda: "", weight_decay=0))
    except KeyboardInterrupt:
        sys.exit(1)
    save_with_weights(network, SEMITONES * CHANNELS, out)
